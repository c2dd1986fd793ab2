//! The fast search: who wins, by every sound shortcut.
//!
//! The search is depth first, on an explicit stack, and stops at the first winning move. A game
//! steers it through [`Knowledge`]. All the children of a batch are looked up before any is
//! entered (enhanced transposition cut-offs). Threads share one table and all start from the root;
//! they part by ABDADA where a position is probably lost, since all its moves must be refuted anyway.

mod abdada;
mod children;
mod knowledge;
mod order;
mod round;
mod shared;
mod solver;
mod sorters;
mod stats;
mod table_file;
mod threads;
mod timed;
mod worker;

pub use knowledge::{Knowledge, Node, Sorter, Step};
pub use order::SolverOrder;
pub(crate) use shared::Searcher;
pub(crate) use solver::Unsettled;
pub use solver::{Answer, Solver};
pub(crate) use sorters::Translates;
pub use stats::Stats;
pub use timed::FastSearch;
pub(crate) use timed::Solved;
