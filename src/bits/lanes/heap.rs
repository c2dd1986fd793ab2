//! Any number of 32-bit lanes, on the heap.

use super::{Lanes, Vector, weights};

impl Vector for Box<[u32]> {
    fn pack(counts: &[u32]) -> Self {
        counts.into()
    }

    #[inline(always)]
    fn count(&self, lane: u32) -> u32 {
        self.get(lane as usize).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn sum(&self) -> u32 {
        self.iter().sum()
    }
}

#[derive(Clone)]
pub(crate) struct HeapLanes {
    bounds: Vec<u32>,
    stride_bits: u32,
}

impl HeapLanes {
    pub(crate) fn new(bounds: &[u32]) -> Self {
        Self { bounds: bounds.to_vec(), stride_bits: bounds.len().next_power_of_two().ilog2() }
    }
}

impl Lanes for HeapLanes {
    type Vector = Box<[u32]>;

    fn above(&self, vector: &Self::Vector, other: &Self::Vector) -> u64 {
        let pairs = vector.iter().zip(other).take(64).enumerate();
        pairs.map(|(lane, (high, low))| u64::from(high > low) << lane).sum()
    }

    #[inline(always)]
    fn modulus(&self) -> u32 {
        self.bounds.len() as u32
    }

    #[inline(always)]
    fn stride_bits(&self) -> u32 {
        self.stride_bits
    }

    #[inline(always)]
    fn relax_from(&self, target: &Box<[u32]>, source: &Box<[u32]>, index: u32) -> Box<[u32]> {
        let (row, lane) = self.split(index);
        let mut relaxed = target.clone();
        let (wrapped, straight) = relaxed.split_at_mut(source.len().min(lane as usize));
        let (low, high) = source.split_at(straight.len());
        for (counts, sources, addend) in
            [(straight, low, row), (wrapped, high, row.saturating_add(1))]
        {
            for (count, source) in counts.iter_mut().zip(sources) {
                *count = source.saturating_add(addend).min(*count);
            }
        }
        relaxed
    }

    fn raised(&self, vector: &Box<[u32]>, lane: u32) -> Box<[u32]> {
        let mut raised = vector.clone();
        raised[lane as usize] += 1;
        raised
    }

    fn members(&self, vector: &Box<[u32]>, word: u32) -> u64 {
        (0..64).fold(0, |members, bit| {
            let (row, lane) = self.split(64 * word + bit);
            members | u64::from(vector.count(lane) > row) << bit
        })
    }

    fn last(&self, vector: &Box<[u32]>) -> u32 {
        let (count, lane) = vector.iter().zip(0..).max().unwrap_or((&1, 0));
        (count - 1) << self.stride_bits | lane
    }

    fn rank(&self, vector: &Box<[u32]>) -> u128 {
        let terms = weights(&self.bounds).zip(vector);
        terms.fold(0, |rank, (weight, &count)| rank.wrapping_add(weight.wrapping_mul(count.into())))
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(&self.bounds[..])
    }
}
