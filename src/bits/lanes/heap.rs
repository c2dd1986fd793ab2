//! Any number of 32-bit lanes, on the heap.

use super::{Lanes, weights};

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

    #[inline(always)]
    fn stride_bits(&self) -> u32 {
        self.stride_bits
    }

    fn pack(&self, counts: &[u32]) -> Box<[u32]> {
        counts.into()
    }

    #[inline(always)]
    fn get(&self, vector: &Box<[u32]>, lane: u32) -> u32 {
        vector.get(lane as usize).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn relax(&self, vector: &Box<[u32]>, row: u32, lane: u32) -> Box<[u32]> {
        let mut relaxed = vector.clone();
        let (wrapped, straight) = relaxed.split_at_mut(lane as usize);
        let (low, high) = vector.split_at(straight.len());
        for (counts, sources, addend) in
            [(straight, low, row), (wrapped, high, row.saturating_add(1))]
        {
            for (count, source) in counts.iter_mut().zip(sources) {
                *count = source.saturating_add(addend).min(*count);
            }
        }
        relaxed
    }

    fn members(&self, vector: &Box<[u32]>, word: u32) -> u64 {
        (0..64).fold(0, |members, bit| {
            let index = 64 * word + bit;
            let count = self.get(vector, index & ((1 << self.stride_bits) - 1));
            members | u64::from(count > index >> self.stride_bits) << bit
        })
    }

    #[inline(always)]
    fn sum(&self, vector: &Box<[u32]>) -> u32 {
        vector.iter().sum()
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
