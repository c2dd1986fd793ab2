//! A Bloom filter of the keys that are stored as lost.
//!
//! It only spares probes: whatever it says, a verdict comes from the table. So bits are set without
//! a locked instruction, though two threads may then drop one another's.

use std::sync::atomic::AtomicU64;

use super::bucket::Slot;
use super::memory::{LINE_BYTES, Memory, prefetch};

/// The filter's bytes for each line of the table.
const BYTES_FOR_A_LINE: usize = 2;

/// A key has two bits in one word.
pub(super) struct Filter {
    /// One full line if no filter is kept.
    memory: Memory,
    is_kept: bool,
}

impl Filter {
    /// The filter for a table of so many `lines`.
    pub(super) fn new(is_kept: bool, lines: usize) -> Self {
        if is_kept {
            let memory = Memory::new((lines * BYTES_FOR_A_LINE).div_ceil(LINE_BYTES));
            return Self { memory, is_kept };
        }
        let memory = Memory::new(1);
        memory.line::<u64>(0).iter().for_each(|word| word.write(u64::MAX));
        Self { memory, is_kept }
    }

    pub(super) fn is_kept(&self) -> bool {
        self.is_kept
    }

    pub(super) fn bytes_for_a_line(&self) -> u64 {
        if self.is_kept { BYTES_FOR_A_LINE as u64 } else { 0 }
    }

    /// The word of a key with this `hash`, and the places of its two bits. They come from what scaling
    /// the hash leaves over.
    #[inline(always)]
    fn place(&self, hash: u64) -> (&AtomicU64, [u32; 2]) {
        let fraction = hash.wrapping_mul(self.memory.groups::<u64, 1>() as u64);
        (
            &self.memory.words_of::<u64, 1>(hash)[0],
            [(fraction >> 58) as u32, (fraction >> 52) as u32 % 64],
        )
    }

    #[inline(always)]
    pub(super) fn insert(&self, hash: u64) {
        if self.is_kept {
            let (word, [first, second]) = self.place(hash);
            word.write(word.read() | 1 << first | 1 << second);
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(self.memory.words_of::<u64, 1>(hash));
    }

    #[inline(always)]
    pub(super) fn may_hold(&self, hash: u64) -> bool {
        let (word, [first, second]) = self.place(hash);
        let word = word.read();
        word >> first & word >> second & 1 == 1
    }
}
