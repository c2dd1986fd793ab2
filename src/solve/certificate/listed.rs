//! The lost positions that a certificate has listed so far.

use std::hash::Hash;

use ahash::AHashSet;

use crate::Halt;
use crate::run::{Reservation, Run};

/// A set of keys within the memory budget. Two positions may share a key only if the checker takes
/// them for the same.
pub(crate) struct Listed<K> {
    keys: AHashSet<K>,
    /// What the keys, and the positions that wait for a line, hold on the heap.
    heap_bytes: usize,
    memory: Reservation,
    run: Run,
    lines: u64,
}

/// So much is part of the program's own share of the budget.
const FREE_BYTES: usize = 1 << 20;

/// How many lines pass between two looks at the clock.
const LINES_PER_CHECK: u64 = 16;

impl<K: Eq + Hash> Listed<K> {
    pub(crate) fn new(run: &Run) -> Self {
        let (keys, memory) = (AHashSet::new(), run.reservation());
        Self { keys, heap_bytes: 0, memory, run: run.clone(), lines: 0 }
    }

    /// Whether the position with this key is listed, so that it costs no further line.
    #[inline]
    pub(crate) fn contains(&self, key: &K) -> bool {
        self.keys.contains(key)
    }

    /// Lists a position. Returns whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, key: K) -> bool {
        self.keys.insert(key)
    }

    /// Counts a line and the heap memory of its position, and says whether the work may go on.
    #[inline]
    pub(crate) fn check(&mut self, heap_bytes: usize) -> Result<(), Halt> {
        self.lines += 1;
        self.heap_bytes += heap_bytes;
        if !self.lines.is_multiple_of(LINES_PER_CHECK) && heap_bytes < FREE_BYTES / 64 {
            return Ok(());
        }
        self.run.progress().advance(LINES_PER_CHECK);
        // While the set grows, it holds its old slots beside twice as many new ones.
        let slots = self.keys.capacity().max(self.keys.len() * 3) * 8 / 7;
        let bytes = slots * (size_of::<K>() + 1) + self.heap_bytes;
        self.memory.resize(bytes.saturating_sub(FREE_BYTES) as u64)?;
        self.run.check()
    }
}
