//! The kernels of byte lanes for AVX2 and AVX-512.
//!
//! Sixteen lanes use the low half of a 256-bit register, so one code serves both
//! widths. The two back ends differ in how they rotate 32 lanes and turn comparisons into masks.

use std::arch::x86_64::*;

use super::bytes::{ByteKernels, Bytes, Rotation, Weights, rows};
use crate::bits::Backend;
use crate::bits::backend::{Level, with_avx2, with_avx512};

#[derive(Clone, Copy)]
pub(super) struct Avx<const IS_512: bool>(());

impl<const IS_512: bool> Avx<IS_512> {
    /// Of sixteen lanes, the register's high half is arbitrary.
    #[inline(always)]
    fn load<const N: usize>(self, bytes: &Bytes<N>) -> __m256i {
        const { assert!(N == 16 || N == 32) };
        let start = bytes.0.as_ptr();
        // SAFETY: `self` proves AVX2, and each branch reads the `N` bytes that are there.
        unsafe {
            if N == 16 {
                _mm256_castsi128_si256(_mm_loadu_si128(start.cast()))
            } else {
                _mm256_loadu_si256(start.cast())
            }
        }
    }

    #[inline(always)]
    fn store<const N: usize>(self, register: __m256i) -> Bytes<N> {
        const { assert!(N == 16 || N == 32) };
        let mut bytes = Bytes::<N>::default();
        let start = bytes.0.as_mut_ptr();
        // SAFETY: `self` proves AVX2, and each branch writes the `N` bytes that are there.
        unsafe {
            if N == 16 {
                _mm_storeu_si128(start.cast(), _mm256_castsi256_si128(register));
            } else {
                _mm256_storeu_si256(start.cast(), register);
            }
        }
        bytes
    }

    #[inline(always)]
    fn permute<const N: usize>(self, bytes: &Bytes<N>, sources: &Bytes<N>) -> __m256i {
        let (register, sources) = (self.load(bytes), self.load(sources));
        // SAFETY: `self` proves AVX2, and AVX-512 VBMI and VL if `IS_512` is set.
        unsafe {
            if N == 16 {
                _mm256_shuffle_epi8(register, sources)
            } else if IS_512 {
                _mm256_permutexvar_epi8(sources, register)
            } else {
                let low = _mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0x44>(register), sources);
                let high = _mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0xee>(register), sources);
                _mm256_blendv_epi8(low, high, _mm256_slli_epi16::<3>(sources))
            }
        }
    }
}

impl<const IS_512: bool> ByteKernels for Avx<IS_512> {
    fn of(backend: Backend) -> Option<Self> {
        (backend.level() == if IS_512 { Level::Avx512 } else { Level::Avx2 }).then_some(Self(()))
    }

    #[inline(always)]
    fn relax<const N: usize>(
        self,
        target: &Bytes<N>,
        source: &Bytes<N>,
        by: &Rotation<N>,
    ) -> Bytes<N> {
        let (rotated, addends) = (self.permute(source, &by.sources), self.load(&by.addends));
        // SAFETY: `self` proves AVX2.
        self.store(unsafe { _mm256_min_epu8(self.load(target), _mm256_add_epi8(rotated, addends)) })
    }

    #[inline(always)]
    fn gather(self, flags: &[u8; 64]) -> u64 {
        // SAFETY: `self` proves AVX2, and AVX-512 F and BW if `IS_512` is set. The loads stay
        // within the 64 flags.
        unsafe {
            if IS_512 {
                return _mm512_movepi8_mask(_mm512_loadu_si512(flags.as_ptr().cast()));
            }
            let low = _mm256_movemask_epi8(_mm256_loadu_si256(flags.as_ptr().cast()));
            let high = _mm256_movemask_epi8(_mm256_loadu_si256(flags[32..].as_ptr().cast()));
            u64::from(high as u32) << 32 | u64::from(low as u32)
        }
    }

    /// The comparisons are signed, which suits rows up to 127.
    #[inline(always)]
    fn members<const N: usize>(self, vector: &Bytes<N>, first: u8) -> u64 {
        let (counts, offsets) = (self.load(vector), const { rows::<N>() });
        // SAFETY: `self` proves AVX2, and AVX-512 F and BW if `IS_512` is set. The loads stay
        // within the 64 offsets.
        unsafe {
            let counts = if N == 16 { _mm256_permute4x64_epi64::<0x44>(counts) } else { counts };
            if IS_512 {
                let rows = _mm512_add_epi8(
                    _mm512_set1_epi8(first as i8),
                    _mm512_loadu_si512(offsets.as_ptr().cast()),
                );
                return _mm512_cmpgt_epi8_mask(_mm512_broadcast_i64x4(counts), rows);
            }
            let mut members = 0;
            for half in [0, 32] {
                let offsets = _mm256_loadu_si256(offsets[half..].as_ptr().cast());
                let rows = _mm256_add_epi8(_mm256_set1_epi8(first as i8), offsets);
                members |=
                    u64::from(_mm256_movemask_epi8(_mm256_cmpgt_epi8(counts, rows)) as u32) << half;
            }
            members
        }
    }

    #[inline(always)]
    fn eights<const N: usize>(self, vector: &Bytes<N>, weights: &Weights<N>) -> [u64; 4] {
        // SAFETY: `self` proves AVX2, both loads read 32 bytes of an array of that size, and any 32
        // bytes are four words.
        unsafe {
            let pairs = _mm256_maddubs_epi16(self.load(&weights.lanes), self.load(vector));
            let fours = _mm256_madd_epi16(pairs, _mm256_loadu_si256(weights.pairs.as_ptr().cast()));
            let weights = _mm256_loadu_si256(weights.fours.as_ptr().cast());
            let high = _mm256_mul_epu32(_mm256_srli_epi64::<32>(fours), weights);
            let low = _mm256_blend_epi32::<0xaa>(fours, _mm256_setzero_si256());
            std::mem::transmute(_mm256_add_epi64(high, low))
        }
    }

    #[inline(always)]
    fn dispatch<R>(self, task: impl FnOnce() -> R) -> R {
        // SAFETY: `of` saw the level that has these features.
        unsafe { if IS_512 { with_avx512(task) } else { with_avx2(task) } }
    }
}
