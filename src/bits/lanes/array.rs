//! Portable lanes in a fixed array, written so that a compiler can vectorise them.

use std::array;
use std::hash::Hash;
use std::marker::PhantomData;

use super::{Lanes, Vector, gather, weights};
use crate::bits::Backend;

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

impl<T: Count, const N: usize> Vector for Counts<T, N> {
    fn pack(counts: &[u32]) -> Self {
        Self(array::from_fn(|lane| T::clamped(counts.get(lane).copied().unwrap_or(0))))
    }

    #[inline(always)]
    fn count(&self, lane: u32) -> u32 {
        self.0[lane as usize % N].into()
    }

    #[inline(always)]
    fn sum(&self) -> u32 {
        self.0.iter().map(|&count| count.into()).sum()
    }
}

impl<T: Count, const N: usize> Counts<T, N> {
    #[inline(always)]
    fn above(&self, other: &Self) -> u64 {
        gather(&array::from_fn::<_, N, _>(|i| if self.0[i] > other.0[i] { u8::MAX } else { 0 }))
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
    /// The lanes that reach past `row`.
    #[inline(always)]
    fn row(vector: &Counts<T, N>, row: u32) -> u64 {
        vector.above(&Counts([T::clamped(row); N]))
    }
}

impl<T: Count, const N: usize> Lanes for ArrayLanes<T, N> {
    type Vector = Counts<T, N>;

    #[inline(always)]
    fn above(&self, vector: &Self::Vector, other: &Self::Vector) -> u64 {
        vector.above(other)
    }

    #[inline(always)]
    fn modulus(&self) -> u32 {
        self.modulus as u32
    }

    #[inline(always)]
    fn stride_bits(&self) -> u32 {
        N.ilog2()
    }

    /// The source is written twice, end to end, and read back from inside. What lands past the
    /// modulus is rubbish, which the minimum with 0 removes.
    #[inline(always)]
    fn relax_from(&self, target: &Self::Vector, source: &Self::Vector, index: u32) -> Self::Vector {
        let (row, lane) = self.split(index);
        let (modulus, row) = (self.modulus.min(N), T::clamped(row));
        let mut twice = [source.0.map(|count| count.saturating_add(T::clamped(1))); 2];
        let twice = twice.as_flattened_mut();
        twice[modulus..][..N].copy_from_slice(&source.0);
        let rotated = &twice[(modulus - lane as usize).min(N)..][..N];
        Counts(array::from_fn(|i| target.0[i].min(rotated[i].saturating_add(row))))
    }

    #[inline(always)]
    fn raised(&self, vector: &Self::Vector, lane: u32) -> Self::Vector {
        let mut raised = *vector;
        let count = &mut raised.0[lane as usize % N];
        *count = count.saturating_add(T::clamped(1));
        raised
    }

    #[inline(always)]
    fn members(&self, vector: &Self::Vector, word: u32) -> u64 {
        let rows = 64 / N as u32;
        (0..rows)
            .fold(0, |members, i| members | Self::row(vector, word * rows + i) << (i * N as u32))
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

    /// Up to 32 bytes, any back end but the portable one has lanes of its own, so a second copy of
    /// `task` would never run.
    #[inline(always)]
    fn dispatch<R>(&self, backend: Backend, task: impl FnOnce() -> R) -> R {
        if const { size_of::<T>() == 1 && N <= 32 } { task() } else { backend.dispatch(task) }
    }
}
