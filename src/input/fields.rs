//! The fields of one line of a table.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

use crate::{Error, Result};

/// What may separate columns. Where a line has several, the earliest here is the likeliest: a comma
/// may be a decimal point.
pub(crate) const DELIMITERS: [char; 3] = ['\t', ';', ','];

thread_local! {
    /// A parser for each delimiter, since building one costs far more than splitting a line.
    static PARSERS: RefCell<BTreeMap<char, Reader>> = const { RefCell::new(BTreeMap::new()) };
}

/// Splits `line` at each ASCII `delimiter` outside double quotes, and trims and unquotes the fields.
///
/// It differs from plain CSV in two ways: spaces may stand round a quoted field, and a quote that
/// is left open or followed by text is an error.
pub(crate) fn split_line(line: &str, delimiter: char) -> Result<Vec<Cow<'_, str>>> {
    PARSERS.with_borrow_mut(|parsers| {
        let parser = parsers.entry(delimiter).or_insert_with(|| {
            // UTF-8 has no byte 0xff, so nothing ends the record early.
            let never = Terminator::Any(0xff);
            ReaderBuilder::new().delimiter(delimiter as u8).terminator(never).build()
        });
        parser.reset();
        // After an empty read the parser no longer looks for a byte-order mark.
        parser.read_field(&[], &mut []);
        let (mut fields, mut unquoted) = (Vec::with_capacity(8), vec![0; line.len()]);
        let mut rest = line;
        loop {
            rest = rest.trim_start_matches(|c: char| c != delimiter && c.is_whitespace());
            let (end, read, written) = parser.read_field(rest.as_bytes(), &mut unquoted);
            let has_delimiter = end == ReadFieldResult::Field { record_end: false };
            let raw = rest[..read - usize::from(has_delimiter)].trim_end();
            fields.push(match raw.strip_prefix('"') {
                None => raw.into(),
                Some(quoted) if ends_at_closing_quote(quoted) => {
                    String::from_utf8_lossy(&unquoted[..written]).trim().to_owned().into()
                }
                Some(_) => return Err(broken_quotes()),
            });
            if !has_delimiter {
                return Ok(fields);
            }
            rest = &rest[read..];
        }
    })
}

/// Whether the text after an opening quote ends in a quote, and has all its others doubled.
fn ends_at_closing_quote(text: &str) -> bool {
    let Some(inside) = text.strip_suffix('"') else { return false };
    !inside.contains('"') || !inside.replace("\"\"", "").contains('"')
}

pub(super) fn broken_quotes() -> Error {
    Error::input("a quote is not closed, or text follows it")
}
