//! Eight lanes of 16 bits in one register, on which `Octet` and `Shorts` are built.
//!
//! x86-64 always has SSE2, and 64-bit ARM has NEON, so there is nothing to dispatch. The compiler
//! does not vectorise the portable form reliably, which is why the intrinsics are here.
//!
//! In `PICKS`, each two bits name the source of one of four places, lowest first.

#[cfg(all(target_arch = "aarch64", not(lastmove_portable)))]
pub(super) use neon::*;
#[cfg(not(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    not(lastmove_portable)
)))]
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

/// The same, for bodies that are intrinsics.
#[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(lastmove_portable)))]
macro_rules! intrinsics {
    ($($name:ident$(<$picks:ident>)?($($operand:ident),*) -> $output:ty = $body:expr;)*) => {$(
        operations! {
            // SAFETY: these need only SSE2 or NEON, which is part of the target.
            $name$(<$picks>)?($($operand),*) -> $output = unsafe { $body };
        }
    )*};
}

#[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
mod sse2 {
    use std::arch::x86_64::*;

    pub(in crate::bits) type Register = __m128i;

    intrinsics! {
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

#[cfg(all(target_arch = "aarch64", not(lastmove_portable)))]
mod neon {
    use std::arch::aarch64::*;

    use super::{pack, portable};

    pub(in crate::bits) type Register = int16x8_t;

    /// The places of each lane's two bytes. Moving these gives the table that moves any lanes so.
    const PLACES: [u16; 8] = [0x100, 0x302, 0x504, 0x706, 0x908, 0xb0a, 0xd0c, 0xf0e];

    intrinsics! {
        and(a, b) -> Register = vandq_s16(a, b);
        or(a, b) -> Register = vorrq_s16(a, b);
        xor(a, b) -> Register = veorq_s16(a, b);
        negate(a) -> Register = vnegq_s16(a);
        vacant(a) -> Register = vreinterpretq_s16_u16(vceqzq_s16(a));
        count_full(mask) -> u32 = vaddvq_s16(mask).unsigned_abs().into();
        sum(a, b) -> Register = vaddq_s16(a, b);
        max(a, b) -> Register = vmaxq_s16(a, b);
        min(a, b) -> Register = vminq_s16(a, b);
        pick_bytes(a, places) -> Register =
            vreinterpretq_s16_u8(vqtbl1q_u8(vreinterpretq_u8_s16(a), vreinterpretq_u8_s16(places)));
    }

    operations! {
        pick_pairs<PICKS>(a) -> Register = pick_bytes(a, pack(portable::pick_pairs::<PICKS>(PLACES)));
        pick_in_groups<PICKS>(a) -> Register =
            pick_bytes(a, pack(portable::pick_in_groups::<PICKS>(PLACES)));
    }
}

#[allow(dead_code, reason = "a target with vectors uses few of these, or only in its tests")]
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
