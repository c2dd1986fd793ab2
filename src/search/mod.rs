//! Who wins, and what it costs to find out.
//!
//! A [`Game`] supplies rules. There are two ways to search it: the measured searches follow a cost
//! model to the letter, and the fast search takes every sound shortcut.

mod fast;
pub(crate) mod measured;
pub(crate) mod order;
mod released;

pub use fast::{Answer, Knowledge, Node, Solver, Sorter, Stats, Step};
pub use measured::{Order, Search};
pub use order::{Choice, Feature, Measurable, MoveOrder, NamedOrder};
pub(crate) use order::{Precedent, Translates, check_order};
pub use released::*;
