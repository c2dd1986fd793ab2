//! The ideals of a *narrow* order: a few lower numbers, a few upper ones, and no chain of three.
//!
//! Every branch of the count ends in one, and few of them differ. So each is counted once, and cached.

use crate::bits::{Bits, slot_of};

/// The most places that the lower numbers span, and the upper ones. A greater width is slower, since
/// its orders recur too seldom.
pub(super) const MOST_WIDTH: u32 = 7;

pub(super) const TERMS: usize = 16;
const SLOTS: usize = 1 << 13;

/// How many ideals there are of each size. Of 14 numbers, no size has more than 3,432.
type Polynomial = [u16; TERMS];

pub(super) struct NarrowOrders {
    /// The three sets of an order, a byte each, or 0.
    keys: Box<[u32; SLOTS]>,
    ideals: Box<[Polynomial; SLOTS]>,
}

impl NarrowOrders {
    pub(super) fn new() -> Self {
        fn zeros<T: Copy + Default>() -> Box<[T; SLOTS]> {
            vec![T::default(); SLOTS].try_into().ok().expect("the length is right")
        }
        Self { keys: zeros(), ideals: zeros() }
    }

    /// Bit x of `lower` is below bit y of `upper` if y − x is in `upwards`. `lower` has bit 0, and
    /// no set has a bit past the last of `upper`.
    #[inline(always)]
    pub(super) fn ideals(&mut self, lower: u64, upper: u64, upwards: u64) -> Polynomial {
        let key = lower | upper << 8 | upwards << 16;
        let slot = slot_of(key, SLOTS);
        if self.keys[slot] != key as u32 {
            self.ideals[slot] = self.decide_least(lower, upper, upwards);
            self.keys[slot] = key as u32;
        }
        self.ideals[slot]
    }

    #[inline(never)]
    fn decide_least(&mut self, lower: u64, upper: u64, upwards: u64) -> Polynomial {
        let as_member = self.ideals_of_any(lower.without_first(), upper & !upwards, upwards);
        either(as_member, self.ideals_of_any(lower.without_first(), upper, upwards))
    }

    /// The same for sets that may have free numbers at their ends.
    #[inline(always)]
    fn ideals_of_any(&mut self, lower: u64, upper: u64, upwards: u64) -> Polynomial {
        let (mut ideals, mut free) = ([0; TERMS], lower.count() + upper.count());
        ideals[0] = 1;
        if let Some(least) = lower.first()
            && let Some(last) = (upper >> least).last()
        {
            let [lower, upper, upwards] =
                [lower >> least, upper >> least, upwards].map(|set| set & u64::below(last + 1));
            ideals = self.ideals(lower, upper, upwards);
            free -= lower.count() + upper.count();
        }
        (0..free).fold(ideals, |ideals, _| either(ideals, ideals))
    }
}

/// The ideals with one more number, from those of the rest if it is a member and if it is a gap.
#[inline(always)]
fn either(as_member: Polynomial, as_gap: Polynomial) -> Polynomial {
    std::array::from_fn(|size| as_member[size] + if size == 0 { 0 } else { as_gap[size - 1] })
}
