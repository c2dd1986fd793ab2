//! Iterative widening: proofs are first sought among the prover's few best moves.
//!
//! To show that a close position is lost costs far more than to find that its best moves fail. So an
//! *attempt* names a prover and a width. The prover gives a position up when her best few moves have
//! failed or it looks lost, and goes back to try another move higher up. Every reply of the other
//! player's is always answered, so what an attempt proves is exact, and what it gives up is not
//! taken for a loss. When the widest attempts of both players have failed, all moves are searched.

use std::iter::repeat_with;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::bits::{Bits, mixed, scaled};
use crate::run::{Reservation, Run};

/// Which moves the prover considers. Merits and estimates are in hundredths of a move.
pub(super) struct Width {
    /// The most moves that get a forecast, and how far behind the best merit they may be.
    pub(super) candidates: usize,
    pub(super) contention: i32,
    /// How many of those she tries.
    pub(super) tries: usize,
    /// The least estimate of a move that she tries.
    pub(super) hope: i32,
}

pub(super) const WIDTHS: [Width; 3] = [
    Width { candidates: 4, contention: 30, tries: 1, hope: 0 },
    Width { candidates: 6, contention: 40, tries: 3, hope: -20 },
    Width { candidates: 10, contention: 100, tries: 8, hope: -45 },
];

/// A search for a proof that one player wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Attempt {
    /// Whether the prover is the player to move.
    pub(super) by_mover: bool,
    /// Its place in [`WIDTHS`].
    pub(super) width: usize,
}

impl Attempt {
    /// The same attempt after a move.
    pub(super) fn continued(self) -> Self {
        Self { by_mover: !self.by_mover, ..self }
    }
}

/// The attempts that have failed, in a small table that the threads share.
///
/// It only steers the search: a false or a missing entry changes the order of work, and never a
/// result. So it needs neither exact keys nor any ordering of memory.
#[derive(Default)]
pub(super) struct Failures(OnceLock<(Box<[AtomicU64]>, Option<Reservation>)>);

impl Failures {
    /// The low bits of a slot, which hold how many widths have failed.
    const COUNT: u64 = 7;

    /// What names a position with this `key` and its prover.
    #[inline(always)]
    pub(super) fn fingerprint<B: Bits>(key: B, by_mover: bool) -> u64 {
        let words = (0..B::CAPACITY as usize / 64).map(|index| key.word(index));
        words.fold(by_mover.into(), |hash, word| mixed(mixed(hash) ^ word)) & !Self::COUNT
    }

    /// How many widths, from the narrowest, have failed.
    #[inline(always)]
    pub(super) fn widths(&self, fingerprint: u64) -> usize {
        let Some((slots, _)) = self.0.get() else { return 0 };
        let difference = slots[scaled(fingerprint, slots.len())].load(Relaxed) ^ fingerprint;
        if difference <= Self::COUNT { difference as usize } else { 0 }
    }

    /// Notes that `width` has failed, in the search of a board with so many `cells`.
    pub(super) fn insert(&self, fingerprint: u64, width: usize, cells: usize, run: &Run) {
        let (slots, _) = self.0.get_or_init(|| {
            let bytes = (8 << (cells / 4).clamp(8, 23)).min(run.memory_bytes() / 64);
            let memory = run.reserve(bytes).ok();
            let length = if memory.is_some() { bytes as usize / 8 } else { 0 };
            (repeat_with(AtomicU64::default).take(length.max(256)).collect(), memory)
        });
        slots[scaled(fingerprint, slots.len())].store(fingerprint | (width as u64 + 1), Relaxed);
    }
}
