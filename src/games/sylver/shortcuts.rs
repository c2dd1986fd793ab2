//! The shortcuts that the solvers may take.

use crate::game::{Shortcut, Shortcuts};

pub(super) const ENDERS: Shortcut =
    Shortcut::new(0, "enders", "every ender but {2,3} is won, by strategy stealing");
pub(super) const TWO_THREE: Shortcut = Shortcut::new(1, "two-three", "2 and 3 answer each other");
pub(super) const PAIR_SKIP: Shortcut =
    Shortcut::new(2, "pair-skip", "if y answers x, then x answers y");
pub(super) const INHERIT: Shortcut =
    Shortcut::new(3, "inherit", "a pair still holds after any move that it would have removed");
pub(super) const PREDECESSORS: Shortcut =
    Shortcut::new(4, "predecessors", "a lost position less one generator is won by naming it");
pub(super) const HUTCHINGS: Shortcut =
    Shortcut::new(5, "hutchings", "two coprime numbers are won, so one prime of 5 or more is lost");
pub(super) const QUIET_END: Shortcut =
    Shortcut::new(6, "quiet-end", "above a quiet ender, all but a few coprime moves lose");
pub(super) const PERIODICITY: Shortcut =
    Shortcut::new(7, "periodicity", "with gcd 2, a recurrence answers the odd moves");
pub(super) const PAIRING: Shortcut = Shortcut::new(
    8,
    "pairing",
    "with gcd above 1, a matching of the moves may answer each for ever",
)
.with_last_field();

/// The shortcuts of Sylver Coinage, all switched on.
pub const SHORTCUTS: Shortcuts = Shortcuts::all(&[
    ENDERS,
    TWO_THREE,
    PAIR_SKIP,
    INHERIT,
    PREDECESSORS,
    HUTCHINGS,
    QUIET_END,
    PERIODICITY,
    PAIRING,
]);
