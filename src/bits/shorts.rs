//! Eight small integers in one register.

use super::register::{self, Register};

/// Eight signed 16-bit lanes. Sums wrap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shorts(Register);

impl Shorts {
    #[inline(always)]
    pub(crate) const fn new(lanes: [i16; 8]) -> Self {
        Self(register::pack(lanes))
    }

    /// `number` in every lane.
    #[inline(always)]
    pub(crate) const fn splat(number: i16) -> Self {
        Self::new([number; 8])
    }

    #[inline(always)]
    pub(crate) const fn lanes(self) -> [i16; 8] {
        register::unpack(self.0)
    }

    /// The sum in each lane.
    #[inline(always)]
    pub(crate) fn sum(self, other: Self) -> Self {
        Self(register::sum(self.0, other.0))
    }

    /// The greater in each lane.
    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self(register::max(self.0, other.0))
    }

    /// The lesser in each lane.
    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        Self(register::min(self.0, other.0))
    }

    /// Lane `i ^ mask` in lane `i`. It is one shuffle if `mask` is a constant.
    #[inline(always)]
    pub(crate) fn exchanged(self, mask: usize) -> Self {
        let a = self.0;
        let a = if mask & 1 == 0 { a } else { register::pick_in_groups::<0b10_11_00_01>(a) };
        let a = if mask & 2 == 0 { a } else { register::pick_pairs::<0b10_11_00_01>(a) };
        Self(if mask & 4 == 0 { a } else { register::pick_pairs::<0b01_00_11_10>(a) })
    }

    /// The greatest lane.
    #[inline(always)]
    pub(crate) fn greatest(self) -> i16 {
        let halves = self.max(self.exchanged(4));
        let quarters = halves.max(halves.exchanged(2));
        quarters.max(quarters.exchanged(1)).lanes()[0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_operation_moves_the_lanes_that_it_names() {
        let lanes = [3, -1, 400, 1, -5, -9, -2, -300];
        let (shorts, zero) = (Shorts::new(lanes), Shorts::splat(0));
        assert_eq!(shorts.sum(Shorts::splat(-2)).lanes(), lanes.map(|lane| lane - 2));
        assert_eq!(shorts.max(zero).lanes(), [3, 0, 400, 1, 0, 0, 0, 0]);
        assert_eq!(shorts.min(zero).lanes(), [0, -1, 0, 0, -5, -9, -2, -300]);
        for mask in 0..8 {
            let exchanged = shorts.exchanged(mask);
            assert_eq!(exchanged.lanes(), std::array::from_fn(|lane| lanes[lane ^ mask]));
            assert_eq!(exchanged.greatest(), 400);
        }
    }
}
