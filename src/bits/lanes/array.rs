//! Portable lanes in a fixed array, written so that a compiler can vectorise them.

use std::array;
use std::hash::Hash;
use std::marker::PhantomData;

use super::{Lanes, weights};

/// An unsigned integer that is twice as wide as the counts in it need.
pub(crate) trait Count:
    Copy + Default + Ord + Hash + Send + Sync + Into<u32> + 'static
{
    /// `count`, or the greatest value if it does not fit.
    fn clamped(count: u32) -> Self;

    fn saturating_add(self, other: Self) -> Self;
}

macro_rules! count {
    ($($integer:ty),*) => {$(
        impl Count for $integer {
            #[inline(always)]
            fn clamped(count: u32) -> Self {
                count.min(Self::MAX.into()) as Self
            }

            #[inline(always)]
            fn saturating_add(self, other: Self) -> Self {
                self.saturating_add(other)
            }
        }
    )*};
}

count!(u8, u16);

/// `N` counts, aligned for vector loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(16))]
pub(crate) struct Counts<T, const N: usize>(pub(super) [T; N]);

impl<T: Count, const N: usize> Counts<T, N> {
    pub(super) fn new(counts: &[u32]) -> Self {
        Self(array::from_fn(|lane| T::clamped(counts.get(lane).copied().unwrap_or(0))))
    }

    #[inline(always)]
    pub(super) fn sum(&self) -> u32 {
        self.0.iter().map(|&count| count.into()).sum()
    }

    /// The last row that is not empty.
    #[inline(always)]
    pub(super) fn last_row(&self) -> u32 {
        self.0.iter().copied().fold(T::default(), T::max).into() - 1
    }
}

impl<T: Count, const N: usize> Default for Counts<T, N> {
    fn default() -> Self {
        Self([T::default(); N])
    }
}

/// Up to `N` lanes of type `T`, where `N` is 16, 32 or 64.
#[derive(Clone)]
pub(crate) struct ArrayLanes<T, const N: usize> {
    modulus: usize,
    weights: [u128; N],
    count: PhantomData<T>,
}

impl<T, const N: usize> ArrayLanes<T, N> {
    pub(crate) fn new(bounds: &[u32]) -> Self {
        assert!(bounds.len() <= N && 64 % N == 0);
        let mut weights = weights(bounds);
        let weights = array::from_fn(|_| weights.next().unwrap_or(0));
        Self { modulus: bounds.len(), weights, count: PhantomData }
    }
}

impl<T: Count, const N: usize> ArrayLanes<T, N> {
    /// The lanes that reach past `row`. One product gathers eight flags into a byte.
    #[inline(always)]
    fn row(vector: &Counts<T, N>, row: u32) -> u64 {
        let flags = vector.0.map(|count| u8::from(count > T::clamped(row)));
        flags.as_chunks::<8>().0.iter().rev().fold(0, |lanes, &eight| {
            lanes << 8 | u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    }
}

impl<T: Count, const N: usize> Lanes for ArrayLanes<T, N> {
    type Vector = Counts<T, N>;

    #[inline(always)]
    fn stride_bits(&self) -> u32 {
        N.ilog2()
    }

    fn pack(&self, counts: &[u32]) -> Self::Vector {
        Counts::new(counts)
    }

    #[inline(always)]
    fn get(&self, vector: &Self::Vector, lane: u32) -> u32 {
        vector.0[lane as usize % N].into()
    }

    /// The vector is written twice, end to end, and read back from inside. What lands past the
    /// modulus is rubbish, which the minimum with 0 removes.
    #[inline(always)]
    fn relax(&self, vector: &Self::Vector, row: u32, lane: u32) -> Self::Vector {
        let (modulus, row) = (self.modulus.min(N), T::clamped(row));
        let mut twice = [vector.0.map(|count| count.saturating_add(T::clamped(1))); 2];
        let twice = twice.as_flattened_mut();
        twice[modulus..][..N].copy_from_slice(&vector.0);
        let rotated = &twice[(modulus - lane as usize).min(N)..][..N];
        Counts(array::from_fn(|i| vector.0[i].min(rotated[i].saturating_add(row))))
    }

    #[inline(always)]
    fn members(&self, vector: &Self::Vector, word: u32) -> u64 {
        let rows = 64 / N as u32;
        (0..rows)
            .fold(0, |members, i| members | Self::row(vector, word * rows + i) << (i * N as u32))
    }

    #[inline(always)]
    fn sum(&self, vector: &Self::Vector) -> u32 {
        vector.sum()
    }

    #[inline(always)]
    fn last(&self, vector: &Self::Vector) -> u32 {
        let row = vector.last_row();
        row * N as u32 + (Self::row(vector, row) | 1).ilog2()
    }

    #[inline(always)]
    fn rank(&self, vector: &Self::Vector) -> u128 {
        vector.0.iter().zip(&self.weights).fold(0, |rank: u128, (&count, weight)| {
            rank.wrapping_add(weight.wrapping_mul(u128::from(count.into())))
        })
    }
}
