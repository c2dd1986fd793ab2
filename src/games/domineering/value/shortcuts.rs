//! The shortcuts of the search for values.

use crate::game::{Shortcut, Shortcuts};

pub(super) const SYMMETRY: Shortcut =
    Shortcut::new(0, "symmetry", "a region's reflections and transposes share its entry");
pub(super) const LINES: Shortcut =
    Shortcut::new(1, "lines", "a straight line is worth half its length to its owner");
pub(super) const DOMINATED: Shortcut =
    Shortcut::new(2, "dominated", "safe moves are not tried while there are others");
pub(super) const BRIDGES: Shortcut =
    Shortcut::new(3, "bridges", "a region parts at a cell that one arm has no use for");
pub(super) const GIFT_HORSES: Shortcut =
    Shortcut::new(4, "gift-horses", "an option that would not change the value is not valued");
pub(super) const BOUNDS: Shortcut =
    Shortcut::new(5, "bounds", "counts of each player's moves settle a comparison");
pub(super) const MONOTONY: Shortcut =
    Shortcut::new(6, "monotony", "who wins beside one game wins beside a better one");

pub(super) const ALL: Shortcuts =
    Shortcuts::all(&[SYMMETRY, LINES, DOMINATED, BRIDGES, GIFT_HORSES, BOUNDS, MONOTONY]);
