//! The little language of `--order`, `--where` and `--predict`.
//!
//! One parser turns text into a postfix [`Program`], and two machines run it. A [`Condition`]
//! reads the fields of a row, in exact arithmetic. [`Keys`] computes sort keys for all the moves
//! of a position at once, a column at a time, so that an operator is decoded once for each
//! position and not once for each move. Nothing recurses: deep nesting costs heap, not stack.

mod condition;
mod fraction;
mod keys;
mod parse;
mod program;
mod token;

pub use condition::Condition;
pub(crate) use keys::{Inputs, Keys, Shape};
pub(crate) use program::{Name, Program, nearest};
