//! Eight small sets side by side, so that one instruction works on eight positions.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::register::{self, Register};

/// Eight sets of the numbers below 16, one to a lane. A *mask* has each lane full or empty.
#[derive(Clone, Copy)]
pub(crate) struct Octet(Register);

impl Octet {
    pub(crate) const LANES: usize = 8;
    pub(crate) const EMPTY: Self = Self::new([0; 8]);

    #[inline(always)]
    pub(crate) const fn new(sets: [u16; 8]) -> Self {
        Self(register::pack(sets))
    }

    /// `set` in every lane.
    #[inline(always)]
    pub(crate) const fn splat(set: u16) -> Self {
        Self::new([set; 8])
    }

    #[inline(always)]
    pub(crate) fn sets(self) -> [u16; 8] {
        register::unpack(self.0)
    }

    /// The mask of the lanes that are empty.
    #[inline(always)]
    pub(crate) fn vacant(self) -> Self {
        Self(register::vacant(self.0))
    }

    /// The mask of the lanes that share a member with `other`.
    #[inline(always)]
    pub(crate) fn meets(self, other: Self) -> Self {
        !(self & other).vacant()
    }

    /// The least member of each set, as a set.
    #[inline(always)]
    pub(crate) fn least(self) -> Self {
        self & Self(register::negate(self.0))
    }

    /// How many lanes are not empty.
    #[inline(always)]
    pub(crate) fn occupied(self) -> u32 {
        Self::LANES as u32 - register::count_full(self.vacant().0)
    }

    /// `self` where `mask` is full, and `other` elsewhere.
    #[inline(always)]
    pub(crate) fn or_else(self, mask: Self, other: Self) -> Self {
        self & mask | other & !mask
    }
}

impl Default for Octet {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Not for Octet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(u16::MAX)
    }
}

macro_rules! lanewise {
    ($($operator:ident $method:ident, $assigning:ident $assign:ident => $function:ident;)*) => {$(
        impl $operator for Octet {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(register::$function(self.0, other.0))
            }
        }

        impl $assigning for Octet {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0 = register::$function(self.0, other.0);
            }
        }
    )*};
}

lanewise! {
    BitAnd bitand, BitAndAssign bitand_assign => and;
    BitOr bitor, BitOrAssign bitor_assign => or;
    BitXor bitxor, BitXorAssign bitxor_assign => xor;
}

#[cfg(test)]
mod tests {
    use super::Octet;
    use super::register::portable;

    #[test]
    fn the_native_lanes_agree_with_the_portable_ones() {
        let mut sets = [0, 1, 0x80, 0x100, 0x8000, 0xffff, 0x0a50, 0];
        let fixed = sets;
        for _ in 0..Octet::LANES {
            sets.rotate_left(1);
            let (a, b) = (Octet::new(sets), Octet::new(fixed));
            assert_eq!((a | b).sets(), portable::or(sets, fixed));
            assert_eq!((a ^ b).sets(), portable::xor(sets, fixed));
            assert_eq!(a.least().sets(), portable::and(sets, portable::negate(sets)));
            let apart = portable::vacant(portable::and(sets, fixed));
            assert_eq!((!a.meets(b)).sets(), apart);
            assert_eq!((a & b).occupied(), 8 - portable::count_full(apart));
        }
    }
}
