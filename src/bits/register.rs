//! Eight lanes of 16 bits in one register, on which `Octet` and `Shorts` are built.
//!
//! x86-64 always has SSE2, so there is nothing to dispatch. The compiler does not vectorise the
//! portable form reliably, which is why the intrinsics are here.
//!
//! In `PICKS`, each two bits name the source of one of four places, lowest first.

#[cfg(not(all(target_arch = "x86_64", not(lastmove_portable))))]
pub(super) use portable::*;
#[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
pub(super) use sse2::*;

#[inline(always)]
pub(super) const fn pack<T: Lane>(lanes: [T; 8]) -> Register {
    // SAFETY: a register is 16 bytes that may hold any bits, with its lanes in array order.
    unsafe { std::mem::transmute_copy(&lanes) }
}

#[inline(always)]
pub(super) const fn unpack<T: Lane>(register: Register) -> [T; 8] {
    // SAFETY: as in `pack`, and any 16 bits are a `Lane`.
    unsafe { std::mem::transmute_copy(&register) }
}

/// An integer of 16 bits.
pub(super) trait Lane: Copy {}
impl Lane for u16 {}
impl Lane for i16 {}

/// Defines functions whose operands are the calling module's `Register`.
macro_rules! operations {
    ($($name:ident$(<$picks:ident>)?($($operand:ident),*) -> $output:ty = $body:expr;)*) => {$(
        #[inline(always)]
        pub(in crate::bits) fn $name$(<const $picks: i32>)?($($operand: Register),*) -> $output {
            $body
        }
    )*};
}

#[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
mod sse2 {
    use std::arch::x86_64::*;

    pub(in crate::bits) type Register = __m128i;

    macro_rules! sse2_operations {
        ($($name:ident$(<$picks:ident>)?($($operand:ident),*) -> $output:ty = $body:expr;)*) => {$(
            operations! {
                // SAFETY: these need only SSE2, which is part of x86-64.
                $name$(<$picks>)?($($operand),*) -> $output = unsafe { $body };
            }
        )*};
    }

    sse2_operations! {
        and(a, b) -> Register = _mm_and_si128(a, b);
        or(a, b) -> Register = _mm_or_si128(a, b);
        xor(a, b) -> Register = _mm_xor_si128(a, b);
        negate(a) -> Register = _mm_sub_epi16(_mm_setzero_si128(), a);
        vacant(a) -> Register = _mm_cmpeq_epi16(a, _mm_setzero_si128());
        count_full(mask) -> u32 = _mm_movemask_epi8(mask).count_ones() / 2;
        sum(a, b) -> Register = _mm_add_epi16(a, b);
        max(a, b) -> Register = _mm_max_epi16(a, b);
        min(a, b) -> Register = _mm_min_epi16(a, b);
        pick_pairs<PICKS>(a) -> Register = _mm_shuffle_epi32::<PICKS>(a);
        pick_in_groups<PICKS>(a) -> Register =
            _mm_shufflehi_epi16::<PICKS>(_mm_shufflelo_epi16::<PICKS>(a));
    }
}

#[cfg(any(test, not(all(target_arch = "x86_64", not(lastmove_portable)))))]
#[cfg_attr(test, allow(dead_code))]
pub(super) mod portable {
    use std::array::from_fn;

    pub(in crate::bits) type Register = [u16; 8];

    operations! {
        and(a, b) -> Register = from_fn(|lane| a[lane] & b[lane]);
        or(a, b) -> Register = from_fn(|lane| a[lane] | b[lane]);
        xor(a, b) -> Register = from_fn(|lane| a[lane] ^ b[lane]);
        negate(a) -> Register = a.map(u16::wrapping_neg);
        vacant(a) -> Register = a.map(|set| if set == 0 { u16::MAX } else { 0 });
        count_full(mask) -> u32 = mask.iter().map(|&lane| u32::from(lane & 1)).sum();
        sum(a, b) -> Register = from_fn(|lane| a[lane].wrapping_add(b[lane]));
        max(a, b) -> Register = from_fn(|lane| (a[lane] as i16).max(b[lane] as i16) as u16);
        min(a, b) -> Register = from_fn(|lane| (a[lane] as i16).min(b[lane] as i16) as u16);
        pick_pairs<PICKS>(a) -> Register =
            from_fn(|lane| a[(PICKS as usize >> (lane & 6) & 3) * 2 + lane % 2]);
        pick_in_groups<PICKS>(a) -> Register =
            from_fn(|lane| a[(lane & 4) + (PICKS as usize >> (lane % 4 * 2) & 3)]);
    }
}
