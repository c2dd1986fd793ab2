//! Deprecated items of the public API. Nothing in the crate uses them.

use std::borrow::Cow;
use std::iter;

use super::{Line, Lines, split_line};
use crate::Result;

/// Splits `line` at each `delimiter` outside double quotes, and trims and unquotes the fields.
///
/// Inside quotes, `""` is one quote. Returns `None` if a quote is left open, or if text follows a
/// closing quote.
#[deprecated(note = "use `Lines::entries`, or the `csv` crate")]
pub fn split_fields(line: &str, delimiter: char) -> Option<Vec<Cow<'_, str>>> {
    // The parser takes an ASCII delimiter, so the two change places while it runs.
    let ascii = if delimiter.is_whitespace() { '\t' } else { ',' };
    let swap = |text: &str| -> String {
        let parts = text.split(delimiter).map(|part| part.replace(ascii, &delimiter.to_string()));
        parts.collect::<Vec<_>>().join(&ascii.to_string())
    };
    Some(split_line(&swap(line), ascii).ok()?.iter().map(|field| swap(field).into()).collect())
}

impl Lines<'_> {
    /// Makes `line` the next to come, after a look at it.
    #[deprecated(note = "use `Iterator::peekable`")]
    pub fn put_back(&mut self, line: Result<Line>) {
        self.unread(iter::once(line));
    }
}
