//! The widths of a key: the used set in the low bits, and the token's vertex above it.

use crate::bits::{Bits, Words};
use crate::games::geography::{Graph, Rule};
use crate::table::Key;

/// The bits of a key.
pub(super) fn key_bits(graph: &Graph, rule: Rule) -> u32 {
    rule.items(graph) as u32 + graph.vertex_count().max(1).ilog2() + 1
}

/// A used set that can serve as a key.
pub(super) trait Width: Bits + Key {
    /// The set with the bits of `number` added, from `place` up.
    fn with_number(self, number: u64, place: u32) -> Self;
}

impl Width for u64 {
    #[inline(always)]
    fn with_number(self, number: u64, place: u32) -> Self {
        self | number << place
    }
}

impl Width for u128 {
    #[inline(always)]
    fn with_number(self, number: u64, place: u32) -> Self {
        self | u128::from(number) << place
    }
}

impl<const N: usize> Width for Words<N> {
    fn with_number(self, number: u64, place: u32) -> Self {
        number.ones().fold(self, |key, bit| key.with(place + bit))
    }
}
