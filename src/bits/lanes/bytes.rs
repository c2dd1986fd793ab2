//! Byte lanes in vector registers: the tables that every back end reads.

use std::array;

use super::array::Counts;
use super::{Lanes, MOST_IN_BYTE, double, weights};
use crate::bits::Backend;

pub(super) type Bytes<const N: usize> = Counts<u8, N>;

/// The instructions of one back end, on 16 or 32 lanes. A value is proof that the processor has them.
pub(super) trait ByteKernels: Copy + Send + Sync + 'static {
    /// The kernels, if `backend` is theirs.
    fn of(backend: Backend) -> Option<Self>;

    /// The minimum of `target` and the rotated `source`.
    fn relax<const N: usize>(
        self,
        target: &Bytes<N>,
        source: &Bytes<N>,
        by: &Rotation<N>,
    ) -> Bytes<N>;

    /// A bit for each of `flags`, which are 0 or 255.
    fn gather(self, flags: &[u8; 64]) -> u64;

    /// Bit `i` says whether lane `i % N` reaches past row `first + i / N`, which is at most 127.
    fn members<const N: usize>(self, vector: &Bytes<N>, first: u8) -> u64;

    /// The rank of each eight lanes. With counts of 7 bits, pairs have 14, fours 28 and eights 56,
    /// so nothing overflows.
    fn eights<const N: usize>(self, vector: &Bytes<N>, weights: &Weights<N>) -> [u64; 4];

    /// Runs `task` compiled for these instructions.
    fn dispatch<R>(self, task: impl FnOnce() -> R) -> R;
}

/// For each of 64 indices, its row.
pub(super) const fn rows<const N: usize>() -> [u8; 64] {
    let (mut rows, mut index) = ([0; 64], 0);
    while index < 64 {
        rows[index] = (index / N) as u8;
        index += 1;
    }
    rows
}

/// What [`Lanes::relax_from`] needs for one index, worked out in advance.
#[derive(Clone)]
pub(super) struct Rotation<const N: usize> {
    /// The lane that each lane comes from.
    pub(super) sources: Bytes<N>,
    /// The row, plus 1 where lanes wrap round.
    pub(super) addends: Bytes<N>,
}

impl<const N: usize> Rotation<N> {
    fn new(index: u32, modulus: u32) -> Self {
        let (row, by) = ((index / N as u32) as u8, index as u8 % N as u8);
        let source = |lane: u8| {
            if lane < by { lane + (modulus as u8).saturating_sub(by) } else { lane - by }
        };
        Self {
            sources: Counts(array::from_fn(|lane| source(lane as u8))),
            addends: Counts(array::from_fn(|lane| row + u8::from((lane as u8) < by))),
        }
    }
}

/// The rotations of a number and of its double, in one cache line or two.
#[derive(Clone)]
#[repr(align(64))]
struct TwoRotations<const N: usize>([Rotation<N>; 2]);

/// The multipliers that join lanes into pairs, pairs into fours, and fours into eights.
#[derive(Clone)]
pub(super) struct Weights<const N: usize> {
    /// One for each lane, and 1 for the first of a pair.
    pub(super) lanes: Bytes<N>,
    /// One for each pair, likewise.
    pub(super) pairs: [u16; 16],
    /// One for the second four of each eight.
    pub(super) fours: [u64; 4],
}

impl<const N: usize> Weights<N> {
    fn new(bounds: &[u32]) -> Self {
        let radix = |lane: usize| bounds.get(lane).map_or(1, |&bound| u64::from(bound) + 1);
        let product =
            |first: usize, lanes: usize| (first..first + lanes).map(radix).product::<u64>();
        // Group `i` of `lanes` lanes is joined to the group before it if `i` is odd.
        let weight =
            |i: usize, lanes: usize| if i % 2 == 1 { product((i - 1) * lanes, lanes) } else { 1 };
        Self {
            lanes: Counts(array::from_fn(|lane| weight(lane, 1) as u8)),
            pairs: array::from_fn(|pair| weight(pair, 2) as u16),
            fours: array::from_fn(|eight| product(8 * eight, 4)),
        }
    }
}

/// `N` byte lanes, 16 or 32, on the kernels `K`.
#[derive(Clone)]
pub(super) struct ByteLanes<const N: usize, K> {
    kernels: K,
    modulus: u32,
    /// One for each index within the bounds, and a last one, which changes nothing, for the rest.
    rotations: Box<[TwoRotations<N>]>,
    /// For each of those, the index of four times its number.
    quadruples: Box<[u32]>,
    weights: Weights<N>,
    /// The weight of each eight in the rank.
    rank_weights: [u128; 4],
}

impl<const N: usize, K: ByteKernels> ByteLanes<N, K> {
    /// The lanes, if `backend` is that of the kernels.
    pub(super) fn new(backend: Backend, bounds: &[u32]) -> Option<Self> {
        const { assert!(N == 16 || N == 32) };
        let (kernels, modulus) = (K::of(backend)?, bounds.len() as u32);
        assert!(bounds.len() <= N && bounds.iter().all(|&bound| bound <= MOST_IN_BYTE));
        let mut rank_weights = weights(bounds).step_by(8);
        let end = N as u32 * bounds.iter().max().unwrap_or(&0);
        let double = |index| double(index, modulus, N.ilog2());
        let rotation = |index: u32| Rotation::new(index.min(end), modulus);
        Some(Self {
            kernels,
            modulus,
            rotations: (0..=end)
                .map(|index| TwoRotations([index, double(index)].map(rotation)))
                .collect(),
            quadruples: (0..=end).map(|index| double(double(index))).collect(),
            weights: Weights::new(bounds),
            rank_weights: array::from_fn(|_| rank_weights.next().unwrap_or(0)),
        })
    }

    #[inline(always)]
    fn steps(&self, index: u32) -> (&[Rotation<N>; 2], u32) {
        let index = (index as usize).min(self.rotations.len() - 1);
        // SAFETY: `new` makes both tables of one length, which is not 0, and the index is below that.
        unsafe { (&self.rotations.get_unchecked(index).0, *self.quadruples.get_unchecked(index)) }
    }
}

impl<const N: usize, K: ByteKernels> Lanes for ByteLanes<N, K> {
    type Vector = Bytes<N>;

    #[inline(always)]
    fn modulus(&self) -> u32 {
        self.modulus
    }

    #[inline(always)]
    fn stride_bits(&self) -> u32 {
        N.ilog2()
    }

    #[inline(always)]
    fn relax_from(&self, target: &Bytes<N>, source: &Bytes<N>, index: u32) -> Bytes<N> {
        self.kernels.relax(target, source, &self.steps(index).0[0])
    }

    /// Two steps are always taken, which costs less than a mispredicted branch.
    #[inline(always)]
    fn close(&self, vector: &Bytes<N>, mut index: u32, last: u32) -> Bytes<N> {
        let mut closed = *vector;
        loop {
            let ([once, twice], next) = self.steps(index);
            closed = self.kernels.relax(&closed, &closed, once);
            closed = self.kernels.relax(&closed, &closed, twice);
            if next > last {
                return closed;
            }
            index = next;
        }
    }

    #[inline(always)]
    fn above(&self, vector: &Bytes<N>, other: &Bytes<N>) -> u64 {
        let mut flags = [0; 64];
        for (flag, (count, than)) in flags.iter_mut().zip(vector.0.iter().zip(&other.0)) {
            *flag = u8::from(count > than).wrapping_neg();
        }
        self.kernels.gather(&flags)
    }

    #[inline(always)]
    fn raised(&self, vector: &Bytes<N>, lane: u32) -> Bytes<N> {
        // The rotation of index 0 takes each lane from itself.
        let (mut raised, lanes) = (*vector, &self.steps(0).0[0].sources);
        for (count, &own) in raised.0.iter_mut().zip(&lanes.0) {
            *count = count.wrapping_add((own == lane as u8).into());
        }
        raised
    }

    #[inline(always)]
    fn gather(&self, flags: &[u8; 64]) -> u64 {
        self.kernels.gather(flags)
    }

    #[inline(always)]
    fn members(&self, vector: &Bytes<N>, word: u32) -> u64 {
        self.kernels.members(vector, (word * (64 / N as u32)) as u8)
    }

    #[inline(always)]
    fn last(&self, vector: &Bytes<N>) -> u32 {
        let word = vector.last_row() / (64 / N as u32);
        64 * word + (self.members(vector, word) | 1).ilog2()
    }

    #[inline(always)]
    fn rank(&self, vector: &Bytes<N>) -> u128 {
        let eights = self.kernels.eights(vector, &self.weights);
        (1..N / 8).fold(eights[0].into(), |rank: u128, i| {
            rank.wrapping_add(self.rank_weights[i].wrapping_mul(eights[i].into()))
        })
    }

    #[inline(always)]
    fn dispatch<R>(&self, _: Backend, task: impl FnOnce() -> R) -> R {
        self.kernels.dispatch(task)
    }
}
