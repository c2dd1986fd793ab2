//! Which positions some thread is searching now, as in ABDADA (Weill, 1996): a thread defers a child
//! that is in this set. Keeping the set apart from the table is Kerrigan's simplified form.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::bits::scaled;

/// A thread has a few dozen members at most, so few collide.
const SLOTS_FOR_A_THREAD: usize = 512;

/// A small lossy set of fingerprints.
///
/// It only steers threads apart: a false or a missing member changes the order of work, and never a
/// result. So it needs neither exact keys nor any ordering of memory.
pub(super) struct BusySet(Box<[AtomicU64]>);

impl BusySet {
    pub(super) fn new(threads: usize) -> Self {
        Self((0..threads * SLOTS_FOR_A_THREAD).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    fn slot(&self, fingerprint: u64) -> &AtomicU64 {
        &self.0[scaled(fingerprint, self.0.len())]
    }

    #[inline(always)]
    pub(super) fn contains(&self, fingerprint: u64) -> bool {
        self.slot(fingerprint).load(Ordering::Relaxed) == fingerprint | 1
    }

    #[inline(always)]
    pub(super) fn insert(&self, fingerprint: u64) {
        self.slot(fingerprint).store(fingerprint | 1, Ordering::Relaxed);
    }

    #[inline(always)]
    pub(super) fn remove(&self, fingerprint: u64) {
        if self.contains(fingerprint) {
            self.slot(fingerprint).store(0, Ordering::Relaxed);
        }
    }
}
