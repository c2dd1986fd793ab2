//! Who wins, and what it costs to find out.
//!
//! A [`Game`] supplies rules. There are two ways to search it: the measured searches follow a cost
//! model to the letter, and the fast search takes every sound shortcut.

pub(crate) mod certificate;
mod expression;
mod fast;
mod game;
mod shortcuts;

pub use expression::Condition;
pub use fast::{Answer, Knowledge, Node, Solver, Sorter, Stats, Step};
pub use game::{Game, Outcome};
pub use shortcuts::{Cutoffs, Shortcut, Shortcuts};
