//! The shortcuts of the geography solver. docs/geography.md says why each is sound.

use crate::game::{Shortcut, Shortcuts};

pub(super) const MATCHING: Shortcut =
    Shortcut::new(0, "matching", "a maximum matching decides the undirected vertex game");
pub(super) const UNICYCLIC: Shortcut =
    Shortcut::new(1, "unicyclic", "a part with at most one cycle needs no search");
pub(super) const BIPARTITE: Shortcut =
    Shortcut::new(2, "bipartite", "linear algebra decides a bipartite graph");
pub(super) const REACHABLE: Shortcut =
    Shortcut::new(3, "reachable", "what the token cannot reach is dropped");
pub(super) const PAIRS: Shortcut =
    Shortcut::new(4, "pairs", "two edges that undo each other are dropped");
pub(super) const LEAVES: Shortcut = Shortcut::new(5, "leaves", "nobody moves next to a dead end");
pub(super) const BRIDGES: Shortcut =
    Shortcut::new(6, "bridges", "the far side of a bridge is solved alone");
pub(super) const TWINS: Shortcut =
    Shortcut::new(7, "twins", "a twin of the token's vertex decides the game");
pub(super) const EVEN_KERNEL: Shortcut =
    Shortcut::new(8, "even-kernel", "an even kernel that holds the token proves a loss");
pub(super) const ORDER: Shortcut =
    Shortcut::new(9, "order", "moves that leave few good replies come first");

pub(super) const FORCED: Shortcut = Shortcut::new(10, "forced", "an only move is played at once");

/// Every shortcut of the geography solver, switched on.
pub const SHORTCUTS: Shortcuts = Shortcuts::all(&[
    MATCHING,
    UNICYCLIC,
    BIPARTITE,
    REACHABLE,
    PAIRS,
    LEAVES,
    BRIDGES,
    TWINS,
    EVEN_KERNEL,
    ORDER,
    FORCED,
]);
