//! The shortcuts of the arithmetic. None changes a result.

use crate::game::{Shortcut, Shortcuts};

pub(super) const STOPS: Shortcut =
    Shortcut::new(0, "stops", "stops settle a comparison, or show that an option reverses out");
pub(super) const ANTICHAINS: Shortcut =
    Shortcut::new(1, "antichains", "the options of one canonical form are not compared again");
pub(super) const TRANSLATION: Shortcut =
    Shortcut::new(2, "translation", "a number added to a canonical form leaves it canonical");
pub(super) const REMOTE_STARS: Shortcut =
    Shortcut::new(3, "remote-stars", "the nimbers that a game does not hold compare with it alike");
pub(super) const INCENTIVES: Shortcut =
    Shortcut::new(4, "incentives", "moves in a large infinitesimal yield to a hotter move");

/// Every shortcut of the arithmetic of values, switched on.
pub const SHORTCUTS: Shortcuts =
    Shortcuts::all(&[STOPS, ANTICHAINS, TRANSLATION, REMOTE_STARS, INCENTIVES]);
