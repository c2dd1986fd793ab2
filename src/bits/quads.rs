//! Eight small integers in one register, as two groups of four.

use super::register::{self, Register};

/// Two groups of four signed 16-bit lanes. Sums wrap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quads(Register);

impl Quads {
    #[inline(always)]
    pub(crate) const fn new(lanes: [i16; 8]) -> Self {
        Self(register::pack(lanes))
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

    /// The first group, twice.
    #[inline(always)]
    pub(crate) fn first_twice(self) -> Self {
        Self(register::pick_pairs::<0b01_00_01_00>(self.0))
    }

    /// The two groups, exchanged.
    #[inline(always)]
    pub(crate) fn swapped(self) -> Self {
        Self(register::pick_pairs::<0b01_00_11_10>(self.0))
    }

    /// Each group's first lane, in all its lanes.
    #[inline(always)]
    pub(crate) fn leaders(self) -> Self {
        Self(register::pick_in_groups::<0>(self.0))
    }

    /// Each group's greatest lane, in all its lanes.
    #[inline(always)]
    pub(crate) fn greatest(self) -> Self {
        let halves = register::max(self.0, register::pick_pairs::<0b10_11_00_01>(self.0));
        Self(register::max(halves, register::pick_in_groups::<0b10_11_00_01>(halves)))
    }

    /// Whether some lane is 0 or more.
    #[inline(always)]
    pub(crate) fn reaches_zero(self) -> bool {
        !register::all_negative(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_operation_moves_the_lanes_that_it_names() {
        let quads = Quads::new([3, -1, 400, 1, -5, -9, -2, -300]);
        assert_eq!(quads.first_twice().lanes(), [3, -1, 400, 1, 3, -1, 400, 1]);
        assert_eq!(quads.swapped().lanes(), [-5, -9, -2, -300, 3, -1, 400, 1]);
        assert_eq!(quads.leaders().lanes(), [3, 3, 3, 3, -5, -5, -5, -5]);
        assert_eq!(quads.sum(quads.swapped()).lanes(), [-2, -10, 398, -299, -2, -10, 398, -299]);
        assert_eq!(quads.max(Quads::new([0; 8])).lanes(), [3, 0, 400, 1, 0, 0, 0, 0]);
        for high in 0..8 {
            let one = Quads::new(std::array::from_fn(|lane| if lane == high { 128 } else { -256 }));
            let group = std::array::from_fn(|lane| if lane / 4 == high / 4 { 128 } else { -256 });
            assert_eq!(one.greatest().lanes(), group);
            assert!(one.reaches_zero() && !one.sum(Quads::new([-129; 8])).reaches_zero());
        }
    }
}
