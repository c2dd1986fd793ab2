//! Packed sets wider than the machine's integers.

use std::array;
use std::cmp::Ordering;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

use super::Bits;

/// A set of the numbers below `64 * N`. Number `i` is bit `i % 64` of word `i / 64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Words<const N: usize>([u64; N]);

impl<const N: usize> Words<N> {
    /// The word at `index`, where zeros lie beyond both ends.
    #[inline(always)]
    fn padded(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }
}

impl<const N: usize> Bits for Words<N> {
    const CAPACITY: u32 = 64 * N as u32;
    const EMPTY: Self = Self([0; N]);

    #[inline]
    fn single(member: u32) -> Self {
        Self::EMPTY.with(member)
    }

    #[inline]
    fn with(mut self, member: u32) -> Self {
        self.0[member as usize / 64] |= 1 << (member % 64);
        self
    }

    #[inline]
    fn without(mut self, member: u32) -> Self {
        self.0[member as usize / 64] &= !(1 << (member % 64));
        self
    }

    #[inline]
    fn contains(self, member: u32) -> bool {
        self.0[member as usize / 64].contains(member % 64)
    }

    #[inline]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    fn first(self) -> Option<u32> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(64 * index as u32 + self.0[index].trailing_zeros())
    }

    #[inline]
    fn last(self) -> Option<u32> {
        let index = self.0.iter().rposition(|&word| word != 0)?;
        Some(64 * index as u32 + self.0[index].ilog2())
    }

    #[inline]
    fn without_first(mut self) -> Self {
        if let Some(word) = self.0.iter_mut().find(|word| **word != 0) {
            *word = word.without_first();
        }
        self
    }

    #[inline]
    fn carrying_sum(mut self, other: Self) -> Self {
        let mut carry = false;
        for (word, other) in self.0.iter_mut().zip(other.0) {
            (*word, carry) = word.carrying_add(other, carry);
        }
        self
    }

    #[inline]
    fn word(self, index: usize) -> u64 {
        self.0[index]
    }
}

impl<const N: usize> From<[u64; N]> for Words<N> {
    fn from(words: [u64; N]) -> Self {
        Self(words)
    }
}

impl<const N: usize> AsRef<[u64]> for Words<N> {
    fn as_ref(&self) -> &[u64] {
        &self.0
    }
}

impl<const N: usize> Default for Words<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const N: usize> Ord for Words<N> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.iter().rev().cmp(other.0.iter().rev())
    }
}

impl<const N: usize> PartialOrd for Words<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const N: usize> Not for Words<N> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

impl<const N: usize> Shl<u32> for Words<N> {
    type Output = Self;

    #[inline]
    fn shl(self, places: u32) -> Self {
        let (words, bits) = (places as usize / 64, places % 64);
        Self(array::from_fn(|i| {
            let from = i.wrapping_sub(words);
            self.padded(from) << bits | self.padded(from.wrapping_sub(1)).unbounded_shr(64 - bits)
        }))
    }
}

impl<const N: usize> Shr<u32> for Words<N> {
    type Output = Self;

    #[inline]
    fn shr(self, places: u32) -> Self {
        let (words, bits) = (places as usize / 64, places % 64);
        Self(array::from_fn(|i| {
            self.padded(i + words) >> bits | self.padded(i + words + 1).unbounded_shl(64 - bits)
        }))
    }
}

macro_rules! wordwise {
    ($($operator:ident $method:ident, $assigning:ident $assign:ident;)*) => {$(
        impl<const N: usize> $operator for Words<N> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }

        impl<const N: usize> $assigning for Words<N> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}

wordwise! {
    BitAnd bitand, BitAndAssign bitand_assign;
    BitOr bitor, BitOrAssign bitor_assign;
    BitXor bitxor, BitXorAssign bitxor_assign;
}
