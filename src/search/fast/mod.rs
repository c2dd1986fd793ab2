//! The fast search: who wins, by every sound shortcut.
//!
//! The search is depth first, on an explicit stack, and stops at the first winning move. A game
//! steers it through [`Knowledge`]. Threads share one table and all start from the root; they part
//! where a position is probably lost, since all its moves must then be refuted anyway.

mod busy;
mod knowledge;
mod saving;
mod solver;
mod stats;
mod team;
mod worker;

pub use knowledge::{Knowledge, Node, Sorter, Step};
pub use solver::{Answer, Solver};
pub use stats::Stats;
