//! Eight small sets side by side, so that one instruction works on eight positions.
//!
//! x86-64 always has SSE2, so there is nothing to dispatch. The compiler does not vectorise the
//! portable form reliably, which is why the intrinsics are here.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

#[cfg(not(all(target_arch = "x86_64", not(lastmove_portable))))]
use portable as native;
#[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
use sse2 as native;

/// Eight sets of the numbers below 16, one to a lane. A *mask* has each lane full or empty.
#[derive(Clone, Copy)]
pub(crate) struct Octet(native::Register);

impl Octet {
    pub(crate) const LANES: usize = 8;
    pub(crate) const EMPTY: Self = Self::new([0; 8]);

    #[inline(always)]
    pub(crate) const fn new(sets: [u16; 8]) -> Self {
        Self(native::pack(sets))
    }

    /// `set` in every lane.
    #[inline(always)]
    pub(crate) const fn splat(set: u16) -> Self {
        Self::new([set; 8])
    }

    #[inline(always)]
    pub(crate) fn sets(self) -> [u16; 8] {
        native::unpack(self.0)
    }

    /// The mask of the lanes that are empty.
    #[inline(always)]
    pub(crate) fn vacant(self) -> Self {
        Self(native::vacant(self.0))
    }

    /// The mask of the lanes that share a member with `other`.
    #[inline(always)]
    pub(crate) fn meets(self, other: Self) -> Self {
        !(self & other).vacant()
    }

    /// The least member of each set, as a set.
    #[inline(always)]
    pub(crate) fn least(self) -> Self {
        self & Self(native::negate(self.0))
    }

    /// How many lanes are not empty.
    #[inline(always)]
    pub(crate) fn occupied(self) -> u32 {
        Self::LANES as u32 - native::count_full(self.vacant().0)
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
    ($($operator:ident $method:ident, $assigning:ident $assign:ident => $native:ident;)*) => {$(
        impl $operator for Octet {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(native::$native(self.0, other.0))
            }
        }

        impl $assigning for Octet {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0 = native::$native(self.0, other.0);
            }
        }
    )*};
}

lanewise! {
    BitAnd bitand, BitAndAssign bitand_assign => and;
    BitOr bitor, BitOrAssign bitor_assign => or;
    BitXor bitxor, BitXorAssign bitxor_assign => xor;
}

#[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
mod sse2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    pub(super) type Register = __m128i;

    #[inline(always)]
    pub(super) const fn pack(sets: [u16; 8]) -> Register {
        // SAFETY: both types are 16 bytes, and every bit pattern is a value of each.
        unsafe { transmute(sets) }
    }

    #[inline(always)]
    pub(super) fn unpack(vector: Register) -> [u16; 8] {
        // SAFETY: as in `pack`.
        unsafe { transmute(vector) }
    }

    sse2_operations! {
        and(a, b) -> Register = _mm_and_si128(a, b);
        or(a, b) -> Register = _mm_or_si128(a, b);
        xor(a, b) -> Register = _mm_xor_si128(a, b);
        negate(a) -> Register = _mm_sub_epi16(_mm_setzero_si128(), a);
        vacant(a) -> Register = _mm_cmpeq_epi16(a, _mm_setzero_si128());
        count_full(mask) -> u32 = _mm_movemask_epi8(mask).count_ones() / 2;
    }
}

#[cfg(any(test, not(all(target_arch = "x86_64", not(lastmove_portable)))))]
mod portable {
    use std::array::from_fn;

    pub(super) type Register = [u16; 8];

    #[inline(always)]
    pub(super) const fn pack(sets: [u16; 8]) -> Register {
        sets
    }

    operations! {
        unpack(a) -> [u16; 8] = a;
        and(a, b) -> Register = from_fn(|lane| a[lane] & b[lane]);
        or(a, b) -> Register = from_fn(|lane| a[lane] | b[lane]);
        xor(a, b) -> Register = from_fn(|lane| a[lane] ^ b[lane]);
        negate(a) -> Register = a.map(u16::wrapping_neg);
        vacant(a) -> Register = a.map(|set| if set == 0 { u16::MAX } else { 0 });
        count_full(mask) -> u32 = mask.iter().map(|&lane| u32::from(lane & 1)).sum();
    }
}

#[cfg(test)]
mod tests {
    use super::{Octet, portable};

    #[test]
    fn the_native_lanes_agree_with_the_portable_ones() {
        let mut sets = [0, 1, 0x80, 0x100, 0x8000, 0xffff, 0x0a50, 0];
        let fixed = portable::pack(sets);
        for _ in 0..Octet::LANES {
            sets.rotate_left(1);
            let (a, b) = (Octet::new(sets), Octet::new(fixed));
            assert_eq!((a | b).sets(), portable::unpack(portable::or(sets, fixed)));
            assert_eq!((a ^ b).sets(), portable::xor(sets, fixed));
            assert_eq!(a.least().sets(), portable::and(sets, portable::negate(sets)));
            let apart = portable::vacant(portable::and(sets, fixed));
            assert_eq!((!a.meets(b)).sets(), apart);
            assert_eq!((a & b).occupied(), 8 - portable::count_full(apart));
        }
    }
}
