//! Cuts an expression into numbers, words, quoted text and signs.

use super::fraction::Fraction;
use super::program::Binary;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(Fraction),
    Word(&'a str),
    Text(&'a str),
    /// An operator that stands between two values. A minus may also stand before one.
    Infix(Binary),
    Not,
    Open,
    Close,
    Comma,
    End,
}

/// Longer signs come before their prefixes.
const SIGNS: &[(&[&str], Token)] = &[
    (&["||"], Token::Infix(Binary::Or)),
    (&["&&"], Token::Infix(Binary::And)),
    (&["==", "="], Token::Infix(Binary::Equal)),
    (&["!=", "≠"], Token::Infix(Binary::Unequal)),
    (&["<=", "≤"], Token::Infix(Binary::AtMost)),
    (&[">=", "≥"], Token::Infix(Binary::AtLeast)),
    (&["<"], Token::Infix(Binary::Less)),
    (&[">"], Token::Infix(Binary::Greater)),
    (&["+"], Token::Infix(Binary::Add)),
    (&["-", "−"], Token::Infix(Binary::Subtract)),
    (&["*", "×"], Token::Infix(Binary::Multiply)),
    (&["/"], Token::Infix(Binary::Divide)),
    (&["%"], Token::Infix(Binary::Modulo)),
    (&["!"], Token::Not),
    (&["("], Token::Open),
    (&[")"], Token::Close),
    (&[","], Token::Comma),
];

/// The part of an expression that is still to be read.
pub(super) struct Tokens<'a> {
    rest: &'a str,
    column: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, column: 1 }
    }

    /// The next token and its column.
    pub(super) fn next(&mut self) -> Result<(Token<'a>, usize)> {
        self.take_while(char::is_whitespace);
        let column = self.column;
        self.token()
            .map(|token| (token, column))
            .map_err(|cause| Error::input(cause).at_column(column))
    }

    /// Takes an opening bracket if one comes next.
    pub(super) fn opens(&mut self) -> bool {
        self.take_while(char::is_whitespace);
        self.rest.starts_with('(') && !self.take(1).is_empty()
    }

    fn token(&mut self) -> Result<Token<'a>, String> {
        let Some(first) = self.rest.chars().next() else { return Ok(Token::End) };
        if first.is_ascii_digit() {
            let digits = self.take_while(|c| c.is_ascii_digit() || c == '.');
            return Fraction::parse(digits)
                .map(Token::Number)
                .ok_or("expected a number of at most 38 digits".into());
        }
        if first.is_ascii_alphabetic() || first == '_' {
            return Ok(match self.take_while(|c| c.is_ascii_alphanumeric() || c == '_') {
                "or" | "OR" => Token::Infix(Binary::Or),
                "and" | "AND" => Token::Infix(Binary::And),
                "in" | "IN" => Token::Infix(Binary::In),
                "not" | "NOT" => Token::Not,
                word => Token::Word(word),
            });
        }
        if first == '"' || first == '\'' {
            let length = self.rest[1..].find(first).ok_or("this quote is never closed")?;
            return Ok(Token::Text(&self.take(length + 2)[1..=length]));
        }
        for &(spellings, token) in SIGNS {
            if let Some(sign) = spellings.iter().find(|&sign| self.rest.starts_with(sign)) {
                self.take(sign.len());
                return Ok(token);
            }
        }
        Err(format!(
            "unexpected character {first:?}: text, such as a game value or a board, goes in quotes"
        ))
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        self.column += taken.chars().count();
        taken
    }
}
