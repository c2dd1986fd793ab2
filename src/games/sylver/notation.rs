//! A position as text: `16 23`, `16,23`, `{16, 23}` or `<16,23>`, or as GAP prints it.

use std::fmt;
use std::str::FromStr;

use super::gap;
use super::position::{MOST_NUMBER, Position, too_large};
use crate::input::Column;
use crate::{Error, Result};

const BRACKETS: [(char, char); 5] = [('{', '}'), ('<', '>'), ('⟨', '⟩'), ('[', ']'), ('(', ')')];

/// The most characters of a faulty word that a message repeats.
const QUOTED_CHARS: usize = 24;

impl Position {
    /// The column of a file of positions, for [`Lines::entries`](crate::input::Lines::entries).
    pub const COLUMN: Column = Column::named(&["generators", "position"]).with_lists();
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let column =
            |part: &str| text[..part.as_ptr().addr() - text.as_ptr().addr()].chars().count() + 1;
        let mut list = gap::generators_in(text.trim())?;
        if let Some(&(open, close)) = BRACKETS.iter().find(|(open, _)| list.starts_with(*open)) {
            let unclosed =
                || Error::input(format!("`{open}` is never closed")).at_column(column(list));
            list = list[open.len_utf8()..].strip_suffix(close).ok_or_else(unclosed)?;
        }
        let numbers = |list: &str| -> Result<Vec<u32>> {
            list.split(|c: char| c.is_whitespace() || c == ',' || c == ';')
                .filter(|word| !word.is_empty())
                .map(|word| generator(word).map_err(|error| error.at_column(column(word))))
                .collect()
        };
        Self::new(match list.split_once("..") {
            Some((starts, ends)) if !ends.starts_with('.') => {
                gap::range(&numbers(starts)?, &numbers(ends)?)?
            }
            _ => numbers(list)?,
        })
    }
}

pub(super) fn generator(word: &str) -> Result<u32> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let quoted = || match word.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &word[..end]),
        None => word.to_owned(),
    };
    let refuse = |cause: &str| Err(Error::input(format!("`{}` {cause}", quoted())));
    if word.strip_prefix(['-', '−', '–']).is_some_and(is_digits) {
        return refuse("is negative: generators are positive");
    }
    if !is_digits(word) {
        return refuse("is not a whole number");
    }
    match word.parse() {
        Ok(0) => refuse("is not a move: generators are positive"),
        // `1,024` would otherwise be read, without a word, as 1 and 24.
        Ok(_) if word.len() == 3 && word.starts_with('0') => {
            refuse("starts with 0: write a large number without separators")
        }
        Ok(number) if number <= MOST_NUMBER => Ok(number),
        _ => Err(too_large(quoted())),
    }
}

/// Writes the minimal generators, as `{16,23}`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generators: Vec<String> = self.generators().iter().map(u32::to_string).collect();
        write!(f, "{{{}}}", generators.join(","))
    }
}
