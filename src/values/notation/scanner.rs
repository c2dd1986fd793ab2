//! The text of an expression as ASCII symbols, each of which knows its column.

use crate::Error;

/// What [`Scanner::peek`] gives at the end.
pub(super) const END: u8 = 0;
/// An explicitly empty list of options.
pub(super) const EMPTY: u8 = 0x80;
/// The fraction n/8 is this symbol plus n.
pub(super) const EIGHTHS: u8 = 0x90;
/// A character that has no part in the notation.
const FOREIGN: u8 = 0xff;

pub(super) struct Scanner<'t> {
    text: &'t str,
    symbols: Vec<u8>,
    /// The column of each symbol, and of the end.
    columns: Vec<u32>,
    next: usize,
}

impl<'t> Scanner<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        let (mut symbols, mut columns) = (Vec::with_capacity(text.len()), Vec::new());
        let mut column = 1;
        for character in text.chars() {
            symbols.extend_from_slice(match character {
                '↑' => b"^",
                '↓' => b"v",
                '⇑' => b"^^",
                '⇓' => b"vv",
                '∗' | '⋆' | '★' => b"*",
                '−' | '–' => b"-",
                '±' => b"+-",
                '∣' => b"|",
                '‖' | '∥' => b"||",
                '⁄' => b"/",
                _ => &[],
            });
            if symbols.len() == columns.len() {
                symbols.push(single_symbol(character));
            }
            columns.resize(symbols.len(), column);
            column += 1;
        }
        columns.push(column);
        Self { text, symbols, columns, next: 0 }
    }

    pub(super) fn rest(&self) -> &[u8] {
        &self.symbols[self.next..]
    }

    pub(super) fn peek(&self) -> u8 {
        self.rest().first().copied().unwrap_or(END)
    }

    /// The first symbol that is not a space.
    pub(super) fn peek_past_spaces(&self) -> u8 {
        self.rest().iter().copied().find(|&symbol| symbol != b' ').unwrap_or(END)
    }

    pub(super) fn advance(&mut self, symbols: usize) {
        self.next += symbols;
    }

    /// Passes `expected`, if it comes next.
    pub(super) fn take(&mut self, expected: &[u8]) -> bool {
        let is_next = self.rest().starts_with(expected);
        self.advance(if is_next { expected.len() } else { 0 });
        is_next
    }

    pub(super) fn take_while(&mut self, belongs: impl Fn(&u8) -> bool) -> &[u8] {
        let start = self.next;
        self.advance(self.rest().iter().take_while(|symbol| belongs(symbol)).count());
        &self.symbols[start..self.next]
    }

    pub(super) fn skip_spaces(&mut self) {
        self.take_while(|&symbol| symbol == b' ');
    }

    /// The letters that come next, in lower case, unless they spell downs.
    pub(super) fn name(&self) -> Option<String> {
        let letters = self.rest().iter().take_while(|symbol| symbol.is_ascii_alphabetic());
        let is_name = letters.clone().any(|&letter| letter != b'v');
        is_name.then(|| letters.map(|letter| char::from(letter.to_ascii_lowercase())).collect())
    }

    pub(super) fn column(&self) -> u32 {
        self.columns[self.next]
    }

    /// Up to `length` characters of the text from here, as they were written.
    pub(super) fn written(&self, length: usize) -> String {
        let characters = self.text.chars().skip(self.column() as usize - 1).take(length);
        characters.flat_map(char::escape_debug).collect()
    }

    /// An error at the next symbol.
    pub(super) fn error(&self, cause: impl Into<String>) -> Error {
        error_at(self.column(), cause)
    }
}

pub(super) fn error_at(column: u32, cause: impl Into<String>) -> Error {
    Error::input(cause).at_column(column as usize)
}

fn single_symbol(character: char) -> u8 {
    match character {
        '!'..='~' => character as u8,
        '·' | '∅' => EMPTY,
        _ if character.is_whitespace() => b' ',
        _ => {
            "⅛¼⅜½⅝¾⅞".chars().zip(EIGHTHS + 1..).find(|f| f.0 == character).map_or(FOREIGN, |f| f.1)
        }
    }
}
