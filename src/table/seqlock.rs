//! A slot for a key of many words, which is read and written without waiting.
//!
//! The slot is a header and the key's words. From its low end the header has an [`Entry`] in 16 bits,
//! 16 bits of the key's hash, and a version. A writer makes the version odd, writes the key, and makes
//! it even again. A reader trusts the key only if the header is the same after as before. This is a
//! seqlock, with the fences of H.-J. Boehm (2012), except that nobody tries again: a probe that meets
//! a writer misses, and a store that meets one is dropped.
//!
//! To be deceived, a reader would have to sleep between two loads while its one slot is written
//! exactly 2³¹ times.

use std::sync::atomic::Ordering::{self, AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::Entry;
use super::bucket::Slot;

/// The lowest bit of the version, which is set while the slot is written.
const WRITING: u64 = 1 << 32;

/// An atomic word, with what a seqlock needs beyond reads and writes.
pub(super) trait Versioned: Slot<u64> {
    /// Writes `new` if the word is `old`, and says whether it was.
    fn replace(&self, old: u64, new: u64) -> bool;

    fn fence(order: Ordering);
}

impl Versioned for AtomicU64 {
    #[inline(always)]
    fn replace(&self, old: u64, new: u64) -> bool {
        self.compare_exchange(old, new, Relaxed, Relaxed).is_ok()
    }

    #[inline(always)]
    fn fence(order: Ordering) {
        fence(order);
    }
}

/// Whether a header has these bits of a hash.
#[inline(always)]
pub(super) fn has_tag(header: u64, tag: u16) -> bool {
    (header >> 16) as u16 == tag
}

/// What `look` makes of the key's words, with their entry, unless the slot is empty or is written.
#[inline(always)]
pub(super) fn read<A: Versioned, R>(header: &A, look: impl FnOnce() -> R) -> Option<(R, Entry)> {
    let before = header.read();
    let entry = Entry::from_bits(before)?;
    A::fence(Acquire);
    let seen = look();
    A::fence(Acquire);
    (header.read() == before).then_some((seen, entry))
}

/// Writes a key with its tag and the bits of its entry, unless another thread is writing the slot.
#[inline(always)]
pub(super) fn write<A: Versioned>(header: &A, words: &[A], key: &[u64], tag: u16, entry: u64) {
    let before = header.read();
    // It has no entry, so readers take the slot for empty.
    let writing = before >> 32 << 32 | WRITING;
    if before & WRITING == 0 && header.replace(before, writing) {
        A::fence(AcqRel);
        words.iter().zip(key).for_each(|(word, &part)| word.write(part));
        A::fence(Release);
        header.write(writing.wrapping_add(WRITING) | u64::from(tag) << 16 | entry);
    }
}
