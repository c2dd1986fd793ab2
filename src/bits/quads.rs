//! Eight small integers in one register, as two groups of four.
//!
//! Every x86-64 processor has the SSE2 instructions for these, so they need no back end.

/// Two groups of four signed 16-bit lanes. Sums wrap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quads(native::Register);

impl Quads {
    #[inline(always)]
    pub(crate) const fn new(lanes: [i16; 8]) -> Self {
        // SAFETY: a register is 16 bytes that may hold any bits, with its lanes in array order.
        Self(unsafe { std::mem::transmute_copy(&lanes) })
    }

    #[inline(always)]
    pub(crate) const fn lanes(self) -> [i16; 8] {
        // SAFETY: as in `new`.
        unsafe { std::mem::transmute_copy(&self.0) }
    }

    /// The sum in each lane.
    #[inline(always)]
    pub(crate) fn sum(self, other: Self) -> Self {
        Self(native::sum(self.0, other.0))
    }

    /// The greater in each lane.
    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self(native::max(self.0, other.0))
    }

    /// The first group, twice.
    #[inline(always)]
    pub(crate) fn first_twice(self) -> Self {
        Self(native::pick_pairs::<0b01_00_01_00>(self.0))
    }

    /// The two groups, exchanged.
    #[inline(always)]
    pub(crate) fn swapped(self) -> Self {
        Self(native::pick_pairs::<0b01_00_11_10>(self.0))
    }

    /// Each group's first lane, in all its lanes.
    #[inline(always)]
    pub(crate) fn leaders(self) -> Self {
        Self(native::pick_in_groups::<0>(self.0))
    }

    /// Each group's greatest lane, in all its lanes.
    #[inline(always)]
    pub(crate) fn greatest(self) -> Self {
        let halves = native::max(self.0, native::pick_pairs::<0b10_11_00_01>(self.0));
        Self(native::max(halves, native::pick_in_groups::<0b10_11_00_01>(halves)))
    }

    /// Whether some lane is 0 or more.
    #[inline(always)]
    pub(crate) fn reaches_zero(self) -> bool {
        !native::all_negative(self.0)
    }
}

/// In `PICKS`, each two bits name the source of one of four places, lowest first.
#[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
mod native {
    use std::arch::x86_64::*;

    pub(super) type Register = __m128i;

    sse2_operations! {
        sum(a, b) -> Register = _mm_add_epi16(a, b);
        max(a, b) -> Register = _mm_max_epi16(a, b);
        pick_pairs<PICKS>(a) -> Register = _mm_shuffle_epi32::<PICKS>(a);
        pick_in_groups<PICKS>(a) -> Register =
            _mm_shufflehi_epi16::<PICKS>(_mm_shufflelo_epi16::<PICKS>(a));
        all_negative(a) -> bool = _mm_movemask_epi8(a) & 0xaaaa == 0xaaaa;
    }
}

#[cfg(not(all(target_arch = "x86_64", not(lastmove_portable))))]
mod native {
    use std::array;

    pub(super) type Register = [i16; 8];

    operations! {
        sum(a, b) -> Register = array::from_fn(|lane| a[lane].wrapping_add(b[lane]));
        max(a, b) -> Register = array::from_fn(|lane| a[lane].max(b[lane]));
        pick_pairs<PICKS>(a) -> Register =
            array::from_fn(|lane| a[(PICKS as usize >> (lane & 6) & 3) * 2 + lane % 2]);
        pick_in_groups<PICKS>(a) -> Register =
            array::from_fn(|lane| a[(lane & 4) + (PICKS as usize >> (lane % 4 * 2) & 3)]);
        all_negative(a) -> bool = a.iter().all(|&lane| lane < 0);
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
