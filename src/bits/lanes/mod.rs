//! Vectors of small counts, one lane for each residue class.
//!
//! Such a vector stands for a set of numbers that is closed downwards in steps of the modulus: lane
//! `r` holding `k` stands for `r`, `r + modulus`, … below `r + k × modulus`. The gaps of a numerical
//! semigroup are such a set. Number `row × modulus + lane` has the *index* `row × stride + lane`,
//! where the stride is a power of two, so that indices split without a division.

mod array;
#[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(lastmove_portable)))]
mod bytes;
mod heap;
#[cfg(all(target_arch = "aarch64", not(lastmove_portable)))]
mod neon;
#[cfg(test)]
mod tests;
#[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
mod x86;

use std::hash::Hash;

use super::Backend;
pub(crate) use array::ArrayLanes;
pub(crate) use heap::HeapLanes;

/// A count in each lane, and the operations that need neither the modulus nor a back end.
pub(crate) trait Vector: Clone + Default + Eq + Hash + Send + Sync {
    fn pack(counts: &[u32]) -> Self;

    fn count(&self, lane: u32) -> u32;

    /// The size of the set.
    fn sum(&self) -> u32;
}

/// The operations on vectors that are nowhere above one given vector, their *bounds*.
///
/// A value of this type holds the modulus and any tables. Lanes past the modulus are 0.
pub(crate) trait Lanes: Clone + Send + Sync + 'static {
    type Vector: Vector;

    fn modulus(&self) -> u32;

    /// The binary logarithm of the stride.
    fn stride_bits(&self) -> u32;

    /// Rotates `source` by the lane of `index`, adds its row and a carry where lanes wrapped round,
    /// and takes the minimum with `target`. Of the sets' complements, that adds the number at `index`
    /// to each member of the second, and puts the sums in the first.
    fn relax_from(&self, target: &Self::Vector, source: &Self::Vector, index: u32) -> Self::Vector;

    /// Relaxes `vector` from itself by the number at `index`, by twice that, and so on, at least until
    /// that is past index `last`. Of the complement, that adds all multiples of the number.
    #[inline(always)]
    fn close(&self, vector: &Self::Vector, mut index: u32, last: u32) -> Self::Vector {
        let mut closed = self.relax_from(vector, vector, index);
        loop {
            index = double(index, self.modulus(), self.stride_bits());
            if index > last {
                return closed;
            }
            closed = self.relax_from(&closed, &closed, index);
        }
    }

    /// Which of the first 64 lanes of `vector` are greater than in `other`.
    fn above(&self, vector: &Self::Vector, other: &Self::Vector) -> u64;

    /// `vector` with 1 more in `lane`.
    fn raised(&self, vector: &Self::Vector, lane: u32) -> Self::Vector;

    /// The row and the lane of an index.
    #[inline(always)]
    fn split(&self, index: u32) -> (u32, u32) {
        (index >> self.stride_bits(), index & ((1 << self.stride_bits()) - 1))
    }

    /// A bit for each of `flags`, which are 0 or 255.
    #[inline(always)]
    fn gather(&self, flags: &[u8; 64]) -> u64 {
        gather(flags)
    }

    /// Which of the indices from `64 × word` to `64 × word + 63` the set holds. The first of them is
    /// in a row that some lane's bound reaches.
    fn members(&self, vector: &Self::Vector, word: u32) -> u64;

    /// The greatest index in the set, which is not empty.
    fn last(&self, vector: &Self::Vector) -> u32;

    /// The vector as a number whose radices are the bounds plus 1, modulo 2¹²⁸.
    fn rank(&self, vector: &Self::Vector) -> u128;

    /// The heap memory of one vector.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// Runs `task` compiled for the instructions that these lanes use.
    #[inline(always)]
    fn dispatch<R>(&self, backend: Backend, task: impl FnOnce() -> R) -> R {
        backend.dispatch(task)
    }
}

/// The greatest count in a lane of one byte, which leaves room for signed arithmetic.
pub(crate) const MOST_IN_BYTE: u32 = 127;

/// Code that is generic over the lanes, for a choice made at run time.
pub(crate) trait LanesTask {
    type Output;

    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

/// Runs `task` on the best lanes of one byte that `backend` has. `N` is 16 or 32, there are at most
/// `N` bounds, and none is above [`MOST_IN_BYTE`].
pub(crate) fn on_byte_lanes<const N: usize, T: LanesTask>(
    backend: Backend,
    bounds: &[u32],
    task: T,
) -> T::Output {
    #[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
    if let Some(lanes) = bytes::ByteLanes::<N, x86::Avx<true>>::new(backend, bounds) {
        return task.run(lanes);
    } else if let Some(lanes) = bytes::ByteLanes::<N, x86::Avx<false>>::new(backend, bounds) {
        return task.run(lanes);
    }
    #[cfg(all(target_arch = "aarch64", not(lastmove_portable)))]
    if let Some(lanes) = bytes::ByteLanes::<N, neon::Neon>::new(backend, bounds) {
        return task.run(lanes);
    }
    let _ = backend;
    task.run(ArrayLanes::<u8, N>::new(bounds))
}

/// The index of twice the number at `index`.
#[inline(always)]
fn double(index: u32, modulus: u32, stride_bits: u32) -> u32 {
    let carry = 2 * (index & ((1 << stride_bits) - 1)) >= modulus;
    index.saturating_mul(2).saturating_add(if carry { (1 << stride_bits) - modulus } else { 0 })
}

/// A bit for each of `flags`, which are 0 or 255. One product gathers eight of them into a byte.
#[inline(always)]
fn gather(flags: &[u8]) -> u64 {
    flags.as_chunks::<8>().0.iter().rev().fold(0, |bits, &eight| {
        bits << 8
            | (u64::from_le_bytes(eight) & 0x0101_0101_0101_0101)
                .wrapping_mul(0x0102_0408_1020_4080)
                >> 56
    })
}

/// The weight of each digit in a number with these radices, less 1 each, modulo 2¹²⁸.
fn weights(bounds: &[u32]) -> impl Iterator<Item = u128> {
    bounds.iter().scan(1, |weight: &mut u128, &bound| {
        Some(std::mem::replace(weight, weight.wrapping_mul(u128::from(bound) + 1)))
    })
}
