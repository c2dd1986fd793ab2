//! Vectors of small counts, one lane for each residue class.
//!
//! Such a vector stands for a set of numbers that is closed downwards in steps of the modulus: lane
//! `r` holding `k` stands for `r`, `r + modulus`, … below `r + k × modulus`. The gaps of a numerical
//! semigroup are such a set. Number `row × modulus + lane` has the *index* `row × stride + lane`,
//! where the stride is a power of two, so that indices split without a division.

mod array;
mod heap;
#[cfg(test)]
mod tests;
#[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
mod x86;

use std::hash::Hash;

use super::Backend;
pub(crate) use array::ArrayLanes;
pub(crate) use heap::HeapLanes;

/// The operations on vectors that are nowhere above one given vector, their *bounds*.
///
/// A value of this type holds the modulus and any tables. Lanes past the modulus are 0.
pub(crate) trait Lanes: Clone + Send + Sync + 'static {
    type Vector: Clone + Default + Eq + Hash + Send + Sync;

    /// The binary logarithm of the stride.
    fn stride_bits(&self) -> u32;

    /// The vector of `counts`, which are within the bounds.
    fn pack(&self, counts: &[u32]) -> Self::Vector;

    fn get(&self, vector: &Self::Vector, lane: u32) -> u32;

    /// Rotates by `lane`, adds `row` and a carry where lanes wrapped round, and takes the minimum
    /// with `vector`. On the complement of the set, that adds `row × modulus + lane` to each member.
    fn relax(&self, vector: &Self::Vector, row: u32, lane: u32) -> Self::Vector;

    /// Which of the indices from `64 × word` to `64 × word + 63` the set holds. The first of them is
    /// in a row that some lane's bound reaches.
    fn members(&self, vector: &Self::Vector, word: u32) -> u64;

    /// The size of the set.
    fn sum(&self, vector: &Self::Vector) -> u32;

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

    fn run(self, lanes: impl Lanes) -> Self::Output;
}

/// Runs `task` on the best lanes of one byte that `backend` has. `N` is 16 or 32, there are at most
/// `N` bounds, and none is above [`MOST_IN_BYTE`].
pub(crate) fn on_byte_lanes<const N: usize, T: LanesTask>(
    backend: Backend,
    bounds: &[u32],
    task: T,
) -> T::Output {
    #[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
    if let Some(lanes) = x86::X86Lanes::<N, true>::new(backend, bounds) {
        return task.run(lanes);
    } else if let Some(lanes) = x86::X86Lanes::<N, false>::new(backend, bounds) {
        return task.run(lanes);
    }
    let _ = backend;
    task.run(ArrayLanes::<u8, N>::new(bounds))
}

/// The weight of each digit in a number with these radices, less 1 each, modulo 2¹²⁸.
fn weights(bounds: &[u32]) -> impl Iterator<Item = u128> {
    bounds.iter().scan(1, |weight: &mut u128, &bound| {
        Some(std::mem::replace(weight, weight.wrapping_mul(u128::from(bound) + 1)))
    })
}
