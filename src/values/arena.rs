//! Memory that only grows, and that any thread may read without a lock.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use crate::Halt;
use crate::run::{SharedReservation, lock};

/// An address is the number of a chunk, then this many bits for a word in it.
const OFFSET_BITS: u32 = 20;

/// Addresses have 31 bits, so that two and a flag fit a word.
const CHUNKS: usize = 1 << (31 - OFFSET_BITS);

/// The first chunk has 2¹⁰ words. Each later one has twice as many, until offsets run out.
const FIRST_CHUNK_BITS: usize = 10;

/// What a word costs the budget: 8 bytes, and its share of the index that finds equal values.
const BYTES_FOR_A_WORD: u64 = 12;

/// Chunks of words that never move.
///
/// The words are atomic only so that they can be shared. A record is written before its address is
/// published, and whatever publishes it (a lock, a cache slot) orders the reads after the writes.
pub(super) struct Arena {
    chunks: Box<[OnceLock<Box<[AtomicU64]>>; CHUNKS]>,
    /// The last chunk in the high half, and its first free word in the low half.
    cursor: Padded,
    growing: Mutex<()>,
}

/// A counter that has a cache line to itself, so that writers don't slow readers of its neighbours.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Padded(pub(super) AtomicU64);

impl Arena {
    pub(super) fn new() -> Self {
        let chunks = Box::new([const { OnceLock::new() }; CHUNKS]);
        chunks[0].get_or_init(|| zeroed(1 << FIRST_CHUNK_BITS));
        Self { chunks, cursor: Padded::default(), growing: Mutex::new(()) }
    }

    /// The words from `address` to the end of its chunk.
    #[inline(always)]
    pub(super) fn words(&self, address: u32) -> &[AtomicU64] {
        let chunk = self.chunks[(address >> OFFSET_BITS) as usize % CHUNKS].get();
        &chunk.expect("a value of another context")[(address % (1 << OFFSET_BITS)) as usize..]
    }

    /// The address of `length` fresh words.
    #[inline]
    pub(super) fn allocate(&self, length: usize, memory: &SharedReservation) -> Result<u32, Halt> {
        let advanced = |cursor: u64| {
            let offset = cursor as u32 as usize;
            let room = self.chunks[(cursor >> 32) as usize].get()?.len();
            (offset >> OFFSET_BITS == 0 && offset + length <= room).then(|| cursor + length as u64)
        };
        loop {
            match self.cursor.0.fetch_update(Ordering::AcqRel, Ordering::Acquire, advanced) {
                Ok(cursor) => return Ok(((cursor >> 32) as u32) << OFFSET_BITS | cursor as u32),
                Err(cursor) => self.open((cursor >> 32) as usize + 1, length, memory)?,
            }
        }
    }

    /// Makes `chunk` the last, with room for `length` words, unless another thread has opened it.
    #[cold]
    fn open(&self, chunk: usize, length: usize, memory: &SharedReservation) -> Result<(), Halt> {
        let _alone = lock(&self.growing);
        let slot = self.chunks.get(chunk).ok_or(Halt::past(u64::MAX))?;
        if slot.get().is_none() {
            let words = length.max(1 << (FIRST_CHUNK_BITS + chunk).min(OFFSET_BITS as usize));
            memory.grow(words as u64 * BYTES_FOR_A_WORD)?;
            slot.get_or_init(|| zeroed(words));
            self.cursor.0.store((chunk as u64) << 32, Ordering::Release);
        }
        Ok(())
    }
}

pub(super) fn zeroed<T: Default>(length: usize) -> Box<[T]> {
    std::iter::repeat_with(T::default).take(length).collect()
}
