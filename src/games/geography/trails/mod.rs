//! The game trees of the edge game, and what their maximal trails look like.
//!
//! No trail is ever listed. Equal game trees are stored once, each after its subtrees, so anything
//! that a tree's subtrees determine is one pass over the store.

pub(super) mod counts;
mod lists;
mod method;
mod mixing;
mod positions;
mod profile;
mod trees;

pub(super) use lists::{Interner, Lists, make_room};
pub(super) use method::{Cost, Method, RECURRENCE, SYMMETRY};
pub(super) use mixing::Mixing;
pub(super) use positions::Positions;
pub(super) use profile::ProfileLevel;
pub(super) use trees::Trees;
