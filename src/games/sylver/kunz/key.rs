//! Exact keys: Kunz coordinates as the digits of a number whose radices come from the root.

use crate::bits::lanes::{Lanes, Vector};
use crate::table::Key;

/// A way to turn the coordinates of the positions after one root into keys.
pub(super) trait KeyCode: Send + Sync + 'static {
    type Key: Key + Default + Eq + std::hash::Hash;

    fn bits(&self) -> u32;

    fn key<L: Lanes>(&self, lanes: &L, position: &L::Vector) -> Self::Key;
}

/// The bits of the root's own rank, which is the greatest, or `None` if that passes 128.
pub(super) fn rank_bits(root: &[u32]) -> Option<u32> {
    let ranks =
        root.iter().try_fold(1u128, |ranks, &count| ranks.checked_mul(u128::from(count) + 1))?;
    Some(u128::BITS - (ranks - 1).leading_zeros())
}

macro_rules! ranks {
    ($($code:ident $word:ty),*) => {$(
        /// Keys of this many bits, in one integer.
        pub(super) struct $code(pub(super) u32);

        impl KeyCode for $code {
            type Key = $word;

            fn bits(&self) -> u32 {
                self.0
            }

            #[inline(always)]
            fn key<L: Lanes>(&self, lanes: &L, position: &L::Vector) -> $word {
                lanes.rank(position) as $word
            }
        }
    )*};
}

ranks!(Ranks64 u64, Ranks128 u128);

/// Keys of any width: as many digits to a word as fit.
pub(super) struct LongRanks {
    /// For each lane, its word and its weight there.
    places: Vec<(usize, u64)>,
    words: usize,
}

impl LongRanks {
    pub(super) fn new(root: &[u32]) -> Self {
        let (mut places, mut word, mut weight) = (Vec::new(), 0, 1u64);
        for radix in root.iter().map(|&count| u64::from(count) + 1) {
            if weight.checked_mul(radix).is_none() {
                (word, weight) = (word + 1, 1);
            }
            places.push((word, weight));
            weight *= radix;
        }
        Self { places, words: word + 1 }
    }
}

impl KeyCode for LongRanks {
    type Key = Box<[u64]>;

    fn bits(&self) -> u32 {
        64 * self.words as u32
    }

    fn key<L: Lanes>(&self, _: &L, position: &L::Vector) -> Box<[u64]> {
        let mut key = vec![0; self.words];
        for (lane, &(word, weight)) in (0..).zip(&self.places) {
            key[word] += weight * u64::from(position.count(lane));
        }
        key.into()
    }
}
