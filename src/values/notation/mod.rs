//! Reading and printing values.
//!
//! Reading has two passes, so that a slip at the end of an expression is reported before any work
//! is spent on its start: `parser` turns the text into a program, and `program` runs it.

mod number;
mod parser;
mod printer;
mod program;
mod scanner;

use std::str::FromStr;

use super::{Dyadic, Value, Values};
use crate::{Error, Result};
use program::{Instruction, Operation};

/// The longest expression.
const MOST_BYTES: usize = 1 << 20;

/// A way to print values. Each uses ASCII without spaces, and gives a value exactly one text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spelling {
    /// The short spelling of the literature and of CGSuite's output: `{1*||0|-1vv*}`, `+-1`.
    #[default]
    Display,
    /// The spelling that CGSuite reads: `{1+*|{0|-1+v2*}}`, `{1|-1}`.
    Plain,
}

impl Values {
    /// The value of an expression, such as `{2|0} + ^*` or `±1 − ⇑∗`.
    ///
    /// # Errors
    /// [`Error::Input`], with a column, if the text is malformed, longer than 1 MiB, nested more
    /// than 10,000 deep, or overflows.
    pub fn parse(&self, text: &str) -> Result<Value> {
        check_length(text)?;
        let _held = self.run().reserve((text.len() * size_of::<Instruction>()) as u64)?;
        let program = parser::parse(text)?;
        self.make(|work| work.evaluate(&program))
    }

    /// `g` in the [display](Spelling::Display) spelling.
    pub fn display(&self, g: Value) -> Result<String> {
        self.spell(g, Spelling::Display)
    }

    /// `g` as text that [`Values::parse`] reads back.
    ///
    /// # Errors
    /// A text can be exponentially longer than what is stored, so it may not fit the budget.
    pub fn spell(&self, g: Value, spelling: Spelling) -> Result<String> {
        self.work(|work| work.spell(self.link(g), spelling))
    }
}

fn check_length(text: &str) -> Result<()> {
    if text.len() > MOST_BYTES {
        let column = text.char_indices().take_while(|&(at, _)| at <= MOST_BYTES).count();
        return Err(
            Error::input("the expression is longer than the limit of 1 MB").at_column(column)
        );
    }
    Ok(())
}

/// Reads one number, such as `-3/8`, `0.75` or `2½`.
impl FromStr for Dyadic {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        check_length(text)?;
        match parser::parse(text)?[..] {
            [Instruction { operation: Operation::Closed(nus), .. }] if nus.is_number() => {
                Ok(nus.number)
            }
            _ => Err(Error::input("expected a number, such as 2 or 3/8")),
        }
    }
}
