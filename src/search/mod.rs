//! Who wins, and what it costs to find out.
//!
//! A [`Game`] supplies rules. There are two ways to search it: the measured searches follow a cost
//! model to the letter, and the fast search takes every sound shortcut.

mod fast;
pub(crate) mod measured;
pub(crate) mod order;
mod recursion;
mod released;

pub(crate) use fast::Unsettled;
pub use fast::{Answer, FastSearch, Knowledge, Node, Solver, SolverOrder, Sorter, Stats, Step};
pub(crate) use fast::{Searcher, Solved, Translates};
pub use measured::{Order, Replacement, Search, TableLimit};
pub(crate) use order::Precedent;
pub use order::{Choice, Feature, Measurable, MoveOrder, NamedOrder};
pub use released::*;
