//! How far a job has come.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::lock;

/// Counters that workers advance and a display polls.
#[derive(Debug, Default)]
pub struct Progress {
    notes: Mutex<Notes>,
    done: AtomicU64,
    states: AtomicU64,
    replayed: AtomicU64,
}

/// What changes seldom.
#[derive(Debug, Default)]
struct Notes {
    stage: String,
    total: Option<u64>,
    /// The shares of the job's work that are done before this stage and in it.
    shares: Option<(f64, f64)>,
    /// That of the oldest search under way, with when it began, or else that of one which was stopped.
    standing: Option<(Option<Instant>, Standing)>,
    earlier: Spent,
}

/// What runs of a job have cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Spent {
    pub(crate) runs: u64,
    pub(crate) states: u64,
    pub(crate) time: Duration,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub(crate) root: Option<Refuted>,
    /// The replies to the move in hand.
    pub(crate) replies: Option<Refuted>,
    /// The table's slots in use, of each thousand.
    pub(crate) load_per_mille: u16,
}

/// How many of a position's moves need no more search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Refuted {
    pub(crate) count: u64,
    pub(crate) of: u64,
}

/// The progress of a job at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// What is being done, such as `genus 31`. Empty before the first stage.
    pub stage: String,
    /// The units of this stage that are done.
    pub done: u64,
    /// The units in this stage, if they are known.
    pub total: Option<u64>,
    /// The states searched since the job began.
    pub states: u64,
    pub(crate) standing: Option<Standing>,
    /// What its checkpoint's earlier runs cost.
    pub(crate) earlier: Spent,
}

impl Progress {
    /// Begins a stage of `total` units, with none done.
    pub fn begin(&self, stage: impl Into<String>, total: Option<u64>) {
        self.begin_share(stage.into(), total, None);
    }

    /// Likewise, for a stage that is this `share` of the job's work, if that is known.
    pub(crate) fn begin_share(&self, stage: String, total: Option<u64>, share: Option<f64>) {
        let notes = &mut *lock(&self.notes);
        (notes.stage, notes.total) = (stage, total);
        let before = notes.shares.map_or(0.0, |(before, own)| before + own);
        notes.shares = share.map(|share| (before, share));
        self.done.store(0, Ordering::Relaxed);
    }

    /// Counts finished units of the current stage.
    pub fn advance(&self, units: u64) {
        self.done.fetch_add(units, Ordering::Relaxed);
    }

    /// Hears that a unit came from a checkpoint, and so says nothing of the pace.
    pub(crate) fn count_replay(&self) {
        self.replayed.fetch_add(1, Ordering::Relaxed);
    }

    /// Counts searched states.
    pub fn add_states(&self, states: u64) {
        self.states.fetch_add(states, Ordering::Relaxed);
    }

    pub(crate) fn states(&self) -> u64 {
        self.states.load(Ordering::Relaxed)
    }

    /// Hears how the search that `began` stands, and whether it `goes_on`. One that is finished has no standing.
    pub(crate) fn set_standing(
        &self,
        began: Instant,
        mut standing: Option<Standing>,
        goes_on: bool,
    ) {
        let shown = &mut lock(&self.notes).standing;
        match (*shown, &mut standing) {
            (Some((Some(oldest), _)), _) if oldest < began => return,
            // A move stays refuted, though the table may give up the entry that says so.
            (Some((Some(oldest), before)), Some(now)) if oldest == began => {
                now.root = [before.root, now.root].into_iter().flatten().max_by_key(|it| it.count);
            }
            _ => {}
        }
        *shown = standing.map(|standing| (goes_on.then_some(began), standing));
    }

    pub(super) fn set_earlier(&self, earlier: Spent) {
        lock(&self.notes).earlier = earlier;
    }

    /// Reads the counters.
    pub fn snapshot(&self) -> Snapshot {
        let notes = lock(&self.notes);
        let Notes { ref stage, total, standing, earlier, .. } = *notes;
        let (done, standing) = (self.done.load(Ordering::Relaxed), standing.map(|(_, it)| it));
        Snapshot { stage: stage.clone(), done, total, states: self.states(), standing, earlier }
    }
}

#[cfg(feature = "cli")]
impl Progress {
    /// The share of the whole job that is done, if its stages have shares.
    pub(crate) fn share_done(&self) -> Option<f64> {
        let Notes { shares, total, .. } = *lock(&self.notes);
        let done = self.done.load(Ordering::Relaxed) as f64 / total?.max(1) as f64;
        shares.map(|(before, own)| before + own * done)
    }

    /// How many units came from a checkpoint.
    pub(crate) fn replayed(&self) -> u64 {
        self.replayed.load(Ordering::Relaxed)
    }
}
