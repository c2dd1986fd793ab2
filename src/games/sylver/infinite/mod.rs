//! Positions with gcd above 1, which have infinitely many moves.
//!
//! Three theorems leave finitely many of them to try. `docs/sylver-infinite.md` states them.

mod certificate;
mod endgames;
mod node;
mod odd_moves;
mod recurrence;
mod search;
mod seed;
mod shape;
mod solve;
mod theorem;

pub(super) use endgames::{Endgames, Stop};
pub(super) use odd_moves::OddMoves;
pub(super) use search::InfiniteSearch;
pub use solve::OpenMoves;
pub(super) use solve::solve;
pub use theorem::Theorem;
