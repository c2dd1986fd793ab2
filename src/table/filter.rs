//! A Bloom filter of the keys that are stored as lost.
//!
//! It only spares probes: whatever it says, a verdict comes from the table. So bits are set without
//! a locked instruction, though two threads may then drop one another's.

use std::sync::atomic::{AtomicU64, Ordering};

use super::key::bucket_of;

/// A byte for each bucket of the table. A key has two bits in one word.
pub(super) struct Filter {
    /// One full word if no filter is kept.
    words: Box<[AtomicU64]>,
    is_kept: bool,
}

impl Filter {
    pub(super) fn new(is_kept: bool, buckets: usize) -> Self {
        let (words, word) = if is_kept { (buckets.div_ceil(8), 0) } else { (1, u64::MAX) };
        Self { words: (0..words).map(|_| AtomicU64::new(word)).collect(), is_kept }
    }

    pub(super) fn is_kept(&self) -> bool {
        self.is_kept
    }

    /// The word and the bits of a key whose hash starts with `high` and ends with `low`.
    #[inline(always)]
    fn place(&self, high: u64, low: u64) -> (&AtomicU64, u64) {
        (
            &self.words[bucket_of(high, self.words.len())],
            1 << ((low >> 6) % 64) | 1 << ((low >> 12) % 64),
        )
    }

    #[inline(always)]
    pub(super) fn insert(&self, high: u64, low: u64) {
        if self.is_kept {
            let (word, bits) = self.place(high, low);
            word.store(word.load(Ordering::Relaxed) | bits, Ordering::Relaxed);
        }
    }

    #[inline(always)]
    pub(super) fn may_hold(&self, high: u64, low: u64) -> bool {
        let (word, bits) = self.place(high, low);
        word.load(Ordering::Relaxed) & bits == bits
    }
}
