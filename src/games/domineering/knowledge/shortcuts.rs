//! The names of the shortcuts that the solver takes.

use crate::game::{Shortcut, Shortcuts};

pub(super) const SYMMETRY: Shortcut =
    Shortcut::new(0, "symmetry", "a position and its reflections share an entry");
pub(super) const DEAD_CELLS: Shortcut =
    Shortcut::new(1, "dead-cells", "cells that nobody can cover are left out of the key");
pub(in crate::games::domineering) const SAFE_MOVES: Shortcut =
    Shortcut::new(2, "safe-moves", "safe moves that outnumber all the opponent's moves win");
pub(super) const DOMINATED: Shortcut =
    Shortcut::new(3, "dominated", "a safe move is tried only when no other is left");
pub(super) const AREAS: Shortcut =
    Shortcut::new(4, "areas", "protective and vulnerable areas bound each side's moves");
pub(super) const STRIPS: Shortcut =
    Shortcut::new(5, "strips", "a board is worth at least the sum of its strips");
pub(in crate::games::domineering) const REGIONS: Shortcut =
    Shortcut::new(6, "regions", "a large board of thin regions is decided by their values");

/// Every shortcut that the solver knows, switched on.
pub const SHORTCUTS: Shortcuts =
    Shortcuts::all(&[SYMMETRY, DEAD_CELLS, SAFE_MOVES, DOMINATED, AREAS, STRIPS, REGIONS]);
