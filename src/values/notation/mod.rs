//! Reading and printing values.
//!
//! Reading has two passes, so that a slip at the end of an expression is reported before any work
//! is spent on its start: `parser` turns the text into a program, which then runs on a stack.

mod expression;
mod parser;
mod printer;
mod scanner;

use std::ops::Range;
use std::str::FromStr;

use super::node::Link;
use super::nus::Nus;
use super::work::{Fallible, Work};
use super::{Dyadic, Value, Values};
use crate::{Error, Result};
pub(crate) use expression::Expression;
use expression::{NO_OUTSIDE_TERMS, Recogniser};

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
        Expression::read(text, NO_OUTSIDE_TERMS, self.run())?
            .whole()
            .value(self, |_| unreachable!("no outside term was read"))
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
        match parser::parse(text, NO_OUTSIDE_TERMS)?[..] {
            [Instruction { operation: Operation::Closed(nus), .. }] if nus.is_number() => {
                Ok(nus.number)
            }
            _ => Err(Error::input("expected a number, such as 2 or 3/8")),
        }
    }
}

/// The least memory that each level of an uptimal takes.
const UPTIMAL_LEVEL_BYTES: u64 = 60;

/// An operation, and the column at which an error in it is reported.
#[derive(Clone, Copy, Debug)]
struct Instruction {
    operation: Operation,
    column: u32,
}

/// Takes its operands from the top of the stack, and leaves one value there.
#[derive(Clone, Copy, Debug)]
enum Operation {
    Closed(Nus),
    /// `^[n]`
    UpSum(u32),
    /// `^<n>`
    UpPower(u32),
    /// An outside term, by its place in the text.
    Outside {
        start: usize,
        end: usize,
    },
    Negate,
    Add,
    /// Adds the two halves of one term, such as `1Tiny(2)`.
    Attach,
    Tiny,
    Switch {
        options: u32,
    },
    Game {
        left: u32,
        right: u32,
    },
}

impl Operation {
    fn operands(self) -> usize {
        match self {
            Self::Closed(_) | Self::UpSum(_) | Self::UpPower(_) | Self::Outside { .. } => 0,
            Self::Negate | Self::Tiny => 1,
            Self::Add | Self::Attach => 2,
            Self::Switch { options } => options as usize,
            Self::Game { left, right } => (left + right) as usize,
        }
    }
}

type Outside<'a> = &'a dyn Fn(Range<usize>) -> Result<Value>;

impl Work<'_> {
    /// Runs `program`. `outside` gives the value of the outside term at a place in the text.
    fn evaluate(&mut self, program: &[Instruction], outside: Outside) -> Fallible<Link> {
        let mut stack = Vec::new();
        for &Instruction { operation, column } in program {
            self.step()?;
            let first = stack.len() - operation.operands();
            let result = self.apply(operation, &mut stack[first..], outside);
            stack.truncate(first);
            stack.push(result.map_err(|error| error.at_column(column as usize))?);
        }
        Ok(stack[0])
    }

    fn apply(
        &mut self,
        operation: Operation,
        operands: &mut [Link],
        outside: Outside,
    ) -> Fallible<Link> {
        match operation {
            Operation::Closed(nus) => self.store.nus(nus),
            Operation::UpSum(index) => self.up_sum(index, 0),
            Operation::UpPower(index) => {
                // The difference ^[n] - ^[n-1] is {0 | v[n-1]*}.
                let previous = self.up_sum(index - 1, 1)?;
                let right = self.negative(previous)?;
                self.game([&mut [self.infinitesimal(0, 0)?], &mut [right]])
            }
            Operation::Outside { start, end } => Ok(self.store.link(outside(start..end)?)),
            Operation::Negate => self.negative(operands[0]),
            Operation::Add | Operation::Attach => self.sum(operands[0], operands[1]),
            Operation::Tiny => {
                let (zero, negative) = (self.infinitesimal(0, 0)?, self.negative(operands[0])?);
                let threat = self.game([&mut [zero], &mut [negative]])?;
                self.game([&mut [zero], &mut [threat]])
            }
            Operation::Switch { .. } => {
                let negatives = operands.iter().map(|&option| self.negative(option));
                let mut negatives = negatives.collect::<Fallible<Vec<_>>>()?;
                self.game([operands, &mut negatives])
            }
            Operation::Game { left, .. } => self.game(operands.split_at_mut(left as usize).into()),
        }
    }

    /// `^[index]` plus `*star`, for a star of 0 or 1.
    fn up_sum(&mut self, index: u32, star: u32) -> Fallible<Link> {
        self.run.reserve(u64::from(index) * UPTIMAL_LEVEL_BYTES).map_err(Error::from)?;
        let (zero, right) = (self.infinitesimal(0, 0)?, self.infinitesimal(0, star ^ 1)?);
        (0..index).try_fold(self.infinitesimal(0, star)?, |previous, _| {
            self.game([&mut [zero, previous], &mut [right]])
        })
    }
}
