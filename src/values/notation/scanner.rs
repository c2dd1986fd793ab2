//! The text of an expression as ASCII symbols, each of which knows its column, and the numbers in it.

use num_bigint::BigUint;

use crate::values::dyadic::{self, Dyadic, FRACTION_BITS, ONE};
use crate::{Error, Result};

/// What [`Scanner::peek`] gives at the end.
pub(super) const END: u8 = 0;
/// An explicitly empty list of options.
pub(super) const EMPTY: u8 = 0x80;
/// The fraction n/8 is this symbol plus n.
const EIGHTHS: u8 = 0x90;
/// A character that has no part in the notation.
const FOREIGN: u8 = 0xff;

pub(super) struct Scanner<'t> {
    text: &'t str,
    symbols: Vec<u8>,
    /// The column of each symbol, and of the end.
    columns: Vec<u32>,
    next: usize,
    /// A column that is not past the next symbol's, and its offset in the text.
    cursor: (u32, usize),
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
        Self { text, symbols, columns, next: 0, cursor: (1, 0) }
    }

    fn rest(&self) -> &[u8] {
        &self.symbols[self.next..]
    }

    pub(super) fn peek(&self) -> u8 {
        self.rest().first().copied().unwrap_or(END)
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

    /// The text from the next symbol on, as it was written, and its offset in the whole.
    pub(super) fn text_ahead(&mut self) -> (&'t str, usize) {
        let (column, offset) = self.cursor;
        let passed = self.text[offset..].chars().take((self.column() - column) as usize);
        self.cursor = (self.column(), offset + passed.map(char::len_utf8).sum::<usize>());
        (&self.text[self.cursor.1..], self.cursor.1)
    }

    /// Passes the symbols of `text`, which comes next.
    pub(super) fn pass(&mut self, text: &str) {
        let end = self.column() + text.chars().count() as u32;
        self.next = self.columns.partition_point(|&column| column < end);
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

/// Fractions are reduced before the limits apply, but not from terms longer than this.
const MOST_DIGITS: usize = 1000;

pub(super) fn starts_number(symbol: u8) -> bool {
    symbol.is_ascii_digit() || eighths(symbol).is_some()
}

fn eighths(symbol: u8) -> Option<u8> {
    symbol.checked_sub(EIGHTHS).filter(|&eighths| eighths < 8)
}

/// Reads the number that starts at the next symbol: `12`, `3/8`, `0.75` or `2½`.
pub(super) fn read_number(scanner: &mut Scanner) -> Result<Dyadic> {
    let mut digits = scanner.take_while(u8::is_ascii_digit).to_vec();
    if let Some(eighths) = eighths(scanner.peek()) {
        scanner.advance(1);
        quotient(natural(&digits)? * 8_u8 + eighths, &8_u8.into())
    } else if matches!(scanner.rest(), [b'.', b'0'..=b'9', ..]) {
        scanner.advance(1);
        let decimals = scanner.take_while(u8::is_ascii_digit);
        let places = decimals.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1);
        digits.extend(&decimals[..places]);
        let power_of_ten = [vec![b'1'], vec![b'0'; places]].concat();
        quotient(natural(&digits)?, &natural(&power_of_ten)?)
    } else if scanner.rest().trim_ascii_start().starts_with(b"/") {
        scanner.skip_spaces();
        scanner.advance(1);
        scanner.skip_spaces();
        if !scanner.peek().is_ascii_digit() {
            return Err(scanner.error("missing denominator: `/` takes a positive whole number"));
        }
        quotient(natural(&digits)?, &natural(scanner.take_while(u8::is_ascii_digit))?)
    } else {
        Dyadic::from_units(i128::from(saturating_count(&digits)) * ONE)
    }
}

/// The number that `digits` spell, or `u64::MAX` if it is greater.
pub(super) fn saturating_count(digits: &[u8]) -> u64 {
    digits
        .iter()
        .fold(0, |n: u64, digit| n.saturating_mul(10).saturating_add((digit - b'0').into()))
}

fn natural(digits: &[u8]) -> Result<BigUint> {
    let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
    if digits.len() - zeros > MOST_DIGITS {
        return Err(Error::input("overflow: a numerator has at most 63 bits, a denominator 62"));
    }
    Ok(BigUint::parse_bytes(&digits[zeros..], 10).unwrap_or_default())
}

fn quotient(numerator: BigUint, denominator: &BigUint) -> Result<Dyadic> {
    let twos = denominator.trailing_zeros().ok_or_else(|| Error::input("zero denominator"))?;
    if &numerator % (denominator >> twos) != BigUint::ZERO {
        return Err(Error::input("not dyadic: the denominator must reduce to a power of two"));
    }
    let scaled = numerator << FRACTION_BITS;
    if &scaled % denominator != BigUint::ZERO {
        return Err(dyadic::too_fine());
    }
    Dyadic::from_units(i128::try_from(scaled / denominator).map_err(|_| dyadic::too_large())?)
}
