//! The choice of the narrowest lanes and keys that fit a root.

use super::key::{LongRanks, Ranks, rank_bits};
use super::{Keys, Kunz};
use crate::bits::lanes::{ArrayLanes, HeapLanes, Lanes, LanesTask, MOST_IN_BYTE, on_byte_lanes};
use crate::game::Shortcuts;
use crate::run::Run;
use crate::table::fits_a_word;

/// Code that is generic over the lanes and keys.
pub(in crate::games::sylver) trait KunzTask {
    type Output;

    fn run<L: Lanes, K: Keys>(self, game: Kunz<L, K>) -> Self::Output;
}

/// Runs `task` on the game of the root with these Kunz coordinates, which has a gap.
pub(in crate::games::sylver) fn on_kunz<T: KunzTask>(
    root: &[u32],
    shortcuts: Shortcuts,
    run: &Run,
    task: T,
) -> T::Output {
    let (start, backend) = (Start { root, shortcuts, task }, run.backend());
    let most = root.iter().copied().max().unwrap_or(0);
    match (root.len(), most, rank_bits(root)) {
        (..=16, ..=MOST_IN_BYTE, Some(bits)) if fits_a_word(bits, run) => {
            on_byte_lanes::<16, _>(backend, root, (start, Ranks::<u64>::new(bits)))
        }
        (..=32, ..=MOST_IN_BYTE, Some(bits)) if fits_a_word(bits, run) => {
            on_byte_lanes::<32, _>(backend, root, (start, Ranks::<u64>::new(bits)))
        }
        (..=32, ..=MOST_IN_BYTE, Some(bits)) => {
            on_byte_lanes::<32, _>(backend, root, (start, Ranks::<u128>::new(bits)))
        }
        (..=64, ..=MOST_IN_BYTE, Some(bits)) => {
            (start, Ranks::<u128>::new(bits)).run(ArrayLanes::<u8, 64>::new(root))
        }
        (..=16, ..=0x7fff, Some(bits)) => {
            (start, Ranks::<u128>::new(bits)).run(ArrayLanes::<u16, 16>::new(root))
        }
        _ => (start, LongRanks::new(root)).run(HeapLanes::new(root)),
    }
}

struct Start<'a, T> {
    root: &'a [u32],
    shortcuts: Shortcuts,
    task: T,
}

impl<T: KunzTask, K: Keys> LanesTask for (Start<'_, T>, K) {
    type Output = T::Output;

    fn run(self, lanes: impl Lanes) -> T::Output {
        let (Start { root, shortcuts, task }, keys) = self;
        task.run(Kunz::new(lanes, keys, root, shortcuts))
    }
}
