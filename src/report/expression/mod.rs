//! The little language of `--order`, `--where` and `--predict`.
//!
//! One parser turns text into a postfix [`Program`], and two evaluators run it. A [`Condition`]
//! reads the fields of a row, in exact arithmetic, and a move order computes sort keys. Nothing
//! recurses: deep nesting costs heap, not stack.

mod condition;
mod fraction;
mod parse;
mod program;
mod token;

pub use condition::Condition;
pub(crate) use program::{Binary, Name, Op, Program, Unary, nearest};
