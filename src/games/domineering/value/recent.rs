//! The regions that one thread has met lately, as they lay in their frames.
//!
//! Most moves leave some piece just where an earlier move left it. Finding it here spares cropping
//! it, turning it, and taking a lock of the shared table.

use crate::bits::Bits;
use crate::games::domineering::regions::Packed;
use crate::values::Value;

/// There are 2 to this power slots: few enough to stay near the processor.
const SLOT_BITS: u32 = 11;

/// A direct-mapped cache with exact keys.
#[derive(Debug)]
pub(super) struct Recent(Box<[(Packed, Value)]>);

impl Recent {
    pub(super) fn new() -> Self {
        Self(vec![(Packed::EMPTY, Value::ZERO); 1 << SLOT_BITS].into())
    }

    #[inline]
    pub(super) fn get(&self, region: Packed) -> Option<Value> {
        let (held, value) = self.0[slot(region)];
        (held == region).then_some(value)
    }

    #[inline]
    pub(super) fn insert(&mut self, region: Packed, value: Value) {
        self.0[slot(region)] = (region, value);
    }
}

#[inline]
fn slot(region: Packed) -> usize {
    let folded = region.cells().word(0) ^ region.cells().word(1).rotate_left(5);
    ((folded ^ folded >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOT_BITS))
        as usize
}
