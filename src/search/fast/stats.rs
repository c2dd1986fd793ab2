//! Why a search took the time that it took.

use std::ops::AddAssign;
use std::time::Duration;

use crate::game::{Cutoffs, Shortcuts};
use crate::report::{Cell, Row};
use crate::table::{Entry, Hashed, Key, Table};

/// The counters of a fast search, summed over its threads.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Positions expanded. One that the table forgot, or that two threads met, counts again.
    pub states: u64,
    /// The states at each distance from the position asked about.
    pub states_by_depth: Vec<u64>,
    /// Look-ups in the table.
    pub probes: u64,
    /// Look-ups that found their position.
    pub hits: u64,
    /// Entries that gave way to others.
    pub evictions: u64,
    /// The size of the table.
    pub table_bytes: u64,
    /// The share of the table's slots that is in use.
    pub load: f64,
    /// The uses of each shortcut.
    pub cutoffs: Cutoffs,
    /// The time that threads spent waiting, to start or for the others to stop.
    pub idle: Duration,
}

impl Stats {
    /// Looks a key up, and counts that.
    #[inline(always)]
    pub(super) fn probe<K: Key>(&mut self, table: &Table<K>, hashed: &Hashed<K>) -> Option<Entry> {
        let entry = table.probe_hashed(hashed);
        self.probes += 1;
        self.hits += u64::from(entry.is_some());
        entry
    }

    /// The fields that `--stats` adds to a row, with a `cutoffs_` field for each of `shortcuts`.
    pub fn row(&self, shortcuts: Shortcuts) -> Row {
        Row::new()
            .with("probes", self.probes)
            .with("hits", self.hits)
            .with("evictions", self.evictions)
            .with("load", self.load)
            .with("table_bytes", self.table_bytes)
            .with("states_by_depth", Cell::list(self.states_by_depth.iter().copied()))
            .followed_by(
                self.cutoffs.row_around(shortcuts, Row::new().with("idle_seconds", self.idle)),
            )
    }
}

/// Adds the counts of another thread or search, and keeps the larger table.
impl AddAssign<&Self> for Stats {
    fn add_assign(&mut self, other: &Self) {
        let depths = self.states_by_depth.len().max(other.states_by_depth.len());
        self.states_by_depth.resize(depths, 0);
        for (states, more) in self.states_by_depth.iter_mut().zip(&other.states_by_depth) {
            *states += more;
        }
        self.states += other.states;
        self.probes += other.probes;
        self.hits += other.hits;
        self.evictions += other.evictions;
        self.cutoffs += &other.cutoffs;
        self.idle += other.idle;
        if other.table_bytes > self.table_bytes {
            (self.table_bytes, self.load) = (other.table_bytes, other.load);
        }
    }
}
