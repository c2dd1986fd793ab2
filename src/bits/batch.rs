//! Eight words side by side, so that one instruction may work on eight small boards.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::Bits;

/// What works alike on one set and on each of a [`Batch`].
pub(crate) trait Bitwise:
    Copy
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// Whether a set has at most two words.
    const IS_SHORT: bool;

    /// As [`Bits::carrying_sum`].
    fn plus(self, other: Self) -> Self;
}

impl<B: Bits> Bitwise for B {
    const IS_SHORT: bool = B::CAPACITY <= 128;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.carrying_sum(other)
    }
}

/// Eight words, one to a lane. The compiler vectorises what is done to them without a branch.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Batch(pub(crate) [u64; Self::LANES]);

impl Batch {
    pub(crate) const LANES: usize = 8;

    /// `word` in every lane.
    #[inline(always)]
    pub(crate) fn splat(word: u64) -> Self {
        Self([word; Self::LANES])
    }

    /// The first of `words`, which must be enough.
    #[inline(always)]
    pub(crate) fn read(words: &[u64]) -> Self {
        Self(*words.first_chunk().expect("a word for each lane"))
    }

    #[inline(always)]
    pub(crate) fn write(self, words: &mut [u64]) {
        words[..Self::LANES].copy_from_slice(&self.0);
    }

    #[inline(always)]
    pub(crate) fn map(mut self, function: impl Fn(u64) -> u64) -> Self {
        for word in &mut self.0 {
            *word = function(*word);
        }
        self
    }

    #[inline(always)]
    pub(crate) fn zip(mut self, other: Self, function: impl Fn(u64, u64) -> u64) -> Self {
        for lane in 0..Self::LANES {
            self.0[lane] = function(self.0[lane], other.0[lane]);
        }
        self
    }

    /// The first `count` lanes, and 0 in the others.
    #[inline(always)]
    pub(crate) fn truncated(self, count: usize) -> Self {
        let lanes = Self(array::from_fn(|lane| lane as u64));
        self.zip(lanes, |word, lane| if lane < count as u64 { word } else { 0 })
    }

    /// The difference in each lane, which wraps.
    #[inline(always)]
    pub(crate) fn minus(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_sub)
    }

    /// How many members each set has.
    #[inline(always)]
    pub(crate) fn counts(self) -> Self {
        self.map(|word| word.count_ones().into())
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |union, word| union | word) == 0
    }
}

impl Bitwise for Batch {
    const IS_SHORT: bool = true;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_add)
    }
}

impl Not for Batch {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.map(u64::not)
    }
}

macro_rules! lanewise {
    ($($operator:ident $method:ident),*; $($shift:ident $shifted:ident),*) => {
        $(impl $operator for Batch {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        })*
        $(impl $shift<u32> for Batch {
            type Output = Self;

            #[inline(always)]
            fn $shifted(self, bits: u32) -> Self {
                self.map(|word| word.$shifted(bits))
            }
        })*
    };
}

lanewise!(BitAnd bitand, BitOr bitor, BitXor bitxor; Shl shl, Shr shr);
