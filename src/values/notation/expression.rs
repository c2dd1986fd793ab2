//! An expression that has been read and awaits its value, and the terms of its sum.
//!
//! It may hold *outside terms*, such as the positions of a game, which only the caller can
//! recognise and value.

use super::{Instruction, Operation, check_length, parser};
use crate::Result;
use crate::run::{Reservation, Run};
use crate::values::{Value, Values};

/// Returns the outside term that a text starts with, if any. An error's column counts from there.
pub(crate) type Recogniser = fn(&str) -> Result<Option<&str>>;

pub(super) const NO_OUTSIDE_TERMS: Recogniser = |_| Ok(None);

#[derive(Debug)]
pub(crate) struct Expression<'t> {
    text: &'t str,
    program: Vec<Instruction>,
    _memory: Reservation,
}

/// A part of an expression that has a value.
pub(crate) struct Term<'a> {
    text: &'a str,
    program: &'a [Instruction],
    /// Whether the whole holds its negative.
    pub(crate) is_negated: bool,
}

impl<'t> Expression<'t> {
    pub(crate) fn read(text: &'t str, recognise: Recogniser, run: &Run) -> Result<Self> {
        check_length(text)?;
        let _memory = run.reserve((text.len() * size_of::<Instruction>()) as u64)?;
        Ok(Self { text, program: parser::parse(text, recognise)?, _memory })
    }

    pub(crate) fn whole(&self) -> Term<'_> {
        Term { text: self.text, program: &self.program, is_negated: false }
    }

    /// The terms that add up to the whole, as written, with the brackets round any sums opened.
    pub(crate) fn terms(&self) -> Vec<Term<'_>> {
        // The program is read from its end. Each sign is that of an operand which is still to come.
        let (mut terms, mut rest, mut signs) = (Vec::new(), &self.program[..], vec![false]);
        while let (Some(is_negated), [.., last]) = (signs.pop(), rest) {
            let mut start = rest.len() - 1;
            match last.operation {
                Operation::Add => signs.extend([is_negated; 2]),
                Operation::Negate => signs.push(!is_negated),
                operation => {
                    let mut missing = operation.operands();
                    while missing > 0 {
                        start -= 1;
                        missing = missing - 1 + rest[start].operation.operands();
                    }
                    terms.push(Term { text: self.text, program: &rest[start..], is_negated });
                }
            }
            rest = &rest[..start];
        }
        terms.reverse();
        terms
    }
}

impl Term<'_> {
    /// Its text, without its sign, if it is an outside term.
    pub(crate) fn outside(&self) -> Option<&str> {
        match *self.program {
            [Instruction { operation: Operation::Outside { start, end }, .. }] => {
                Some(&self.text[start..end])
            }
            _ => None,
        }
    }

    /// What it adds to the whole, where `outside` gives the value of an outside term.
    pub(crate) fn value(
        &self,
        values: &Values,
        outside: impl Fn(&str) -> Result<Value>,
    ) -> Result<Value> {
        values.make(|work| {
            let value = work.evaluate(self.program, &|place| outside(&self.text[place]))?;
            if self.is_negated { work.negative(value) } else { Ok(value) }
        })
    }
}
