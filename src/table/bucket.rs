//! One bucket of atomic slots, for keys of up to 128 bits.
//!
//! A slot is one atomic word, with a *tag* from the key in its high bits and an [`Entry`] in its
//! low bits; 0 is an empty slot. Since key and entry are written together, a reader sees a true pair
//! or none. No slot points to other memory, so relaxed ordering suffices. Two writers may pick one
//! slot, or store one key twice: that loses or repeats a fact, and never invents one.

use std::sync::atomic::{AtomicU64, Ordering};

use portable_atomic::AtomicU128;

use super::Entry;
use crate::bits::Bits;

/// The slots in which a key may lie. Eight would forget a little less, and cost more than that saves.
pub(super) const WAYS: usize = 4;

/// The integer in a slot.
pub trait Word: Bits + From<u64> {
    /// The atomic form, for which all zero bytes are the value 0.
    type Atomic: Slot<Self> + Send + Sync;

    /// An odd number whose multiples spread well: the golden ratio's fraction.
    const MIXER: Self;

    fn wrapping_sub(self, other: Self) -> Self;

    fn wrapping_mul(self, other: Self) -> Self;

    fn divided_by(self, divisor: u64) -> Self;
}

/// An atomic word.
pub trait Slot<W> {
    fn read(&self) -> W;

    fn write(&self, word: W);
}

macro_rules! word {
    ($word:ty, $atomic:ty, $mixer:literal) => {
        impl Word for $word {
            type Atomic = $atomic;
            const MIXER: Self = $mixer;

            #[inline(always)]
            fn wrapping_sub(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn wrapping_mul(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            fn divided_by(self, divisor: u64) -> Self {
                self / Self::from(divisor)
            }
        }
    };
}

word!(u64, AtomicU64, 0x9e37_79b9_7f4a_7c15);
word!(u128, AtomicU128, 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);

impl Slot<u64> for AtomicU64 {
    #[inline(always)]
    fn read(&self) -> u64 {
        self.load(Ordering::Relaxed)
    }

    #[inline(always)]
    fn write(&self, word: u64) {
        self.store(word, Ordering::Relaxed);
    }
}

impl Slot<u128> for AtomicU128 {
    #[inline(always)]
    fn read(&self) -> u128 {
        #[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
        if let Some(word) = super::x86::load(self) {
            return word;
        }
        self.load(Ordering::Relaxed)
    }

    #[inline(always)]
    fn write(&self, word: u128) {
        #[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
        if super::x86::store(self, word).is_some() {
            return;
        }
        self.store(word, Ordering::Relaxed);
    }
}

/// The entry under `tag`, whose low `entry_bits` are 0.
///
/// A slot less `tag` less 1 is small only if the slot has that tag and an entry, so the least such
/// difference finds it without a branch.
#[inline(always)]
pub(super) fn probe<W: Word>(slots: &[impl Slot<W>], tag: W, entry_bits: u32) -> Option<Entry> {
    let first = tag | W::from(1);
    let none = W::from((1 << entry_bits) - 1);
    let least = slots.iter().fold(none, |least, slot| least.min(slot.read().wrapping_sub(first)));
    Entry::from_bits(least.word(0).wrapping_add(1) & none.word(0))
}

/// Writes `word` over the slot of least worth, and returns whether that was in use. A key that is
/// there already is then there twice.
///
/// The low bits of `turn` say which of equal slots goes, so that no entry stays for ever. There are
/// at most [`WAYS`] slots, and a power of two.
#[inline(always)]
pub(super) fn store<W: Word>(slots: &[impl Slot<W>], word: W, turn: usize) -> bool {
    let rank = |way: usize| {
        Entry::worth_in(slots[way].read().word(0)) as usize * WAYS + (way ^ turn) % slots.len()
    };
    let least = (0..slots.len()).map(rank).fold(usize::MAX, usize::min);
    slots[(least ^ turn) % slots.len()].write(word);
    least >= WAYS
}
