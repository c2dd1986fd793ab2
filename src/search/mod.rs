//! Who wins, and what it costs to find out.
//!
//! A [`Game`] supplies rules. There are two ways to search it: the measured searches follow a cost
//! model to the letter, and the fast search takes every sound shortcut.

pub(crate) mod certificate;
mod expression;
mod fast;
mod game;
mod measured;
mod order;
mod shortcuts;
mod study;

pub use expression::Condition;
pub use fast::{Answer, Knowledge, Node, Solver, Sorter, Stats, Step};
pub use game::{Game, Outcome};
pub(crate) use measured::Measurement;
pub use measured::{Order, Root, Search};
pub use order::{Choice, Feature, Measurable, MoveOrder, NamedOrder};
pub(crate) use order::{Precedent, Translates, check_order};
pub use shortcuts::{Cutoffs, Shortcut, Shortcuts};
pub use study::{By, Findings, Study};
pub(crate) use study::{Layer, Subjects};
