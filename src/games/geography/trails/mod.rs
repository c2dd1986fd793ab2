//! The game trees of the edge game, and what their maximal trails look like.
//!
//! No trail is ever listed. Game trees are hash-consed: equal ones are stored once, each after its
//! subtrees. So anything that a tree's subtrees determine is one pass over the store.

pub(super) mod counts;
mod lists;
mod positions;
mod profile;
mod shortcuts;
mod trees;

pub(super) use lists::{Interner, Lists, make_room};
pub(super) use positions::PositionGraph;
pub(super) use profile::{ProfileLevel, ProfileScore};
pub(super) use shortcuts::{RECURRENCE, SYMMETRY, StudyOptions, TreeCounters};
pub(super) use trees::Trees;
