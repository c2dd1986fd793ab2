//! The shortcuts of the studies, and their counters.

use crate::game::{Cutoffs, Shortcut, Shortcuts};
use crate::report::Row;

pub(crate) const SYMMETRY: Shortcut =
    Shortcut::new(0, "symmetry", "small simple graphs share their positions, up to isomorphism");
pub(crate) const RECURRENCE: Shortcut =
    Shortcut::new(1, "recurrence", "the states of a small simple graph are counted, not visited");

/// What the game trees of a study cost.
#[derive(Clone, Debug, Default)]
pub(crate) struct TreeCounters {
    /// The positions explored.
    pub(crate) states: u64,
    /// The graphs that each shortcut served.
    pub(crate) cutoffs: Cutoffs,
}

/// How a study works, and whether its rows say what that cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StudyOptions {
    pub(crate) shortcuts: Shortcuts,
    pub(crate) shows_stats: bool,
}

impl StudyOptions {
    /// The fields that a row of totals gains. A study that was replayed from disk counts 0.
    pub(crate) fn stats(self, counters: Option<&TreeCounters>) -> Row {
        let TreeCounters { states, cutoffs } = counters.cloned().unwrap_or_default();
        let row = || Row::new().with("states", states).followed_by(cutoffs.row(self.shortcuts));
        self.shows_stats.then(row).unwrap_or_default()
    }
}
