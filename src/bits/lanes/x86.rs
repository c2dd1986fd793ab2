//! Byte lanes in one register, for AVX2 and AVX-512.
//!
//! Sixteen lanes use the low half of a 256-bit register, so one code serves both
//! widths. The two back ends differ in how they rotate 32 lanes and turn comparisons into masks.

use std::arch::x86_64::*;
use std::array;

use super::array::Counts;
use super::{Lanes, MOST_IN_BYTE, double, weights};
use crate::bits::Backend;
use crate::bits::backend::Level;

type Bytes<const N: usize> = Counts<u8, N>;

/// What [`Lanes::relax`] needs for one index, worked out in advance.
#[derive(Clone)]
struct Rotation<const N: usize> {
    /// The lane that each lane comes from.
    sources: Bytes<N>,
    /// The row, plus 1 where lanes wrap round.
    addends: Bytes<N>,
    double: u32,
}

impl<const N: usize> Rotation<N> {
    fn new(index: u32, modulus: u32) -> Self {
        let (row, by) = ((index / N as u32) as u8, index as u8 % N as u8);
        let source = |lane: u8| {
            if lane < by { lane + (modulus as u8).saturating_sub(by) } else { lane - by }
        };
        Self {
            sources: Counts(array::from_fn(|lane| source(lane as u8))),
            addends: Counts(array::from_fn(|lane| row + u8::from((lane as u8) < by))),
            double: double(index, modulus, N.ilog2()),
        }
    }
}

/// `N` byte lanes, 16 or 32. A value is proof that the processor has its back end.
#[derive(Clone)]
pub(super) struct X86Lanes<const N: usize, const AVX512: bool> {
    modulus: u32,
    /// One for each index within the bounds, and a last one, which changes nothing, for the rest.
    rotations: Box<[Rotation<N>]>,
    /// The multipliers that join lanes into pairs, pairs into fours, and fours into eights.
    pair_weights: Bytes<N>,
    four_weights: [i16; 16],
    eight_weights: [u64; 4],
    /// The weight of each eight in the rank.
    rank_weights: [u128; 4],
}

impl<const N: usize, const AVX512: bool> X86Lanes<N, AVX512> {
    /// The lanes, if `backend` is theirs.
    pub(super) fn new(backend: Backend, bounds: &[u32]) -> Option<Self> {
        const { assert!(N == 16 || N == 32) };
        if backend.level() != if AVX512 { Level::Avx512 } else { Level::Avx2 } {
            return None;
        }
        let modulus = bounds.len();
        assert!(modulus <= N && bounds.iter().all(|&bound| bound <= MOST_IN_BYTE));
        let radix = |lane: usize| bounds.get(lane).map_or(1, |&bound| u64::from(bound) + 1);
        let product =
            |first: usize, lanes: usize| (first..first + lanes).map(radix).product::<u64>();
        // Group `i` of `lanes` lanes is joined to the group before it if `i` is odd.
        let weight =
            |i: usize, lanes: usize| if i % 2 == 1 { product((i - 1) * lanes, lanes) } else { 1 };
        let mut rank_weights = weights(bounds).step_by(8);
        let end = N as u32 * bounds.iter().max().unwrap_or(&0);
        Some(Self {
            modulus: modulus as u32,
            rotations: (0..=end).map(|index| Rotation::new(index, modulus as u32)).collect(),
            pair_weights: Counts(array::from_fn(|lane| weight(lane, 1) as u8)),
            four_weights: array::from_fn(|pair| weight(pair, 2) as i16),
            eight_weights: array::from_fn(|eight| product(8 * eight, 4)),
            rank_weights: array::from_fn(|_| rank_weights.next().unwrap_or(0)),
        })
    }

    #[inline(always)]
    fn rotation(&self, index: u32) -> &Rotation<N> {
        // SAFETY: `new` makes at least one rotation, and the index is at most that of the last.
        unsafe { self.rotations.get_unchecked((index as usize).min(self.rotations.len() - 1)) }
    }

    /// Of sixteen lanes, the register's high half is arbitrary.
    #[inline(always)]
    fn load(&self, bytes: &Bytes<N>) -> __m256i {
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
    fn store(&self, register: __m256i) -> Bytes<N> {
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
    fn permute(&self, register: __m256i, sources: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2, and AVX-512 VBMI and VL if `AVX512` is set.
        unsafe {
            if N == 16 {
                _mm256_shuffle_epi8(register, sources)
            } else if AVX512 {
                _mm256_permutexvar_epi8(sources, register)
            } else {
                let low = _mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0x44>(register), sources);
                let high = _mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0xee>(register), sources);
                _mm256_blendv_epi8(low, high, _mm256_slli_epi16::<3>(sources))
            }
        }
    }
}

impl<const N: usize, const AVX512: bool> Lanes for X86Lanes<N, AVX512> {
    type Vector = Bytes<N>;

    #[inline(always)]
    fn modulus(&self) -> u32 {
        self.modulus
    }

    #[inline(always)]
    fn stride_bits(&self) -> u32 {
        N.ilog2()
    }

    #[inline(always)]
    fn relax_from(&self, target: &Bytes<N>, source: &Bytes<N>, index: u32) -> Bytes<N> {
        let rotation = self.rotation(index);
        let rotated = self.permute(self.load(source), self.load(&rotation.sources));
        // SAFETY: `self` proves AVX2.
        self.store(unsafe {
            _mm256_min_epu8(
                self.load(target),
                _mm256_add_epi8(rotated, self.load(&rotation.addends)),
            )
        })
    }

    #[inline(always)]
    fn raised(&self, vector: &Bytes<N>, lane: u32) -> Bytes<N> {
        // The rotation of index 0 takes each lane from itself.
        let lanes = self.load(&self.rotation(0).sources);
        // SAFETY: `self` proves AVX2.
        self.store(unsafe {
            let minus_one = _mm256_cmpeq_epi8(lanes, _mm256_set1_epi8(lane as i8));
            _mm256_sub_epi8(self.load(vector), minus_one)
        })
    }

    #[inline(always)]
    fn double(&self, index: u32) -> u32 {
        self.rotation(index).double
    }

    #[inline(always)]
    fn gather(&self, flags: &[u8; 64]) -> u64 {
        // SAFETY: `self` proves AVX2, and AVX-512 F and BW if `AVX512` is set. The loads stay
        // within the 64 flags.
        unsafe {
            if AVX512 {
                return _mm512_movepi8_mask(_mm512_loadu_si512(flags.as_ptr().cast()));
            }
            let low = _mm256_movemask_epi8(_mm256_loadu_si256(flags.as_ptr().cast()));
            let high = _mm256_movemask_epi8(_mm256_loadu_si256(flags[32..].as_ptr().cast()));
            u64::from(high as u32) << 32 | u64::from(low as u32)
        }
    }

    /// The rows of one word end at 127 at the latest, so they fit signed bytes.
    #[inline(always)]
    fn members(&self, vector: &Bytes<N>, word: u32) -> u64 {
        let offsets: [u8; 64] = const {
            let (mut offsets, mut index) = ([0; 64], 0);
            while index < 64 {
                offsets[index] = (index / N) as u8;
                index += 1;
            }
            offsets
        };
        let (counts, first) = (self.load(vector), (word * (64 / N as u32)) as i8);
        // SAFETY: `self` proves AVX2, and AVX-512 F and BW if `AVX512` is set. The loads stay
        // within the 64 offsets.
        unsafe {
            let counts = if N == 16 { _mm256_permute4x64_epi64::<0x44>(counts) } else { counts };
            if AVX512 {
                let rows = _mm512_add_epi8(
                    _mm512_set1_epi8(first),
                    _mm512_loadu_si512(offsets.as_ptr().cast()),
                );
                return _mm512_cmpgt_epi8_mask(_mm512_broadcast_i64x4(counts), rows);
            }
            let mut members = 0;
            for half in [0, 32] {
                let offsets = _mm256_loadu_si256(offsets[half..].as_ptr().cast());
                let rows = _mm256_add_epi8(_mm256_set1_epi8(first), offsets);
                members |=
                    u64::from(_mm256_movemask_epi8(_mm256_cmpgt_epi8(counts, rows)) as u32) << half;
            }
            members
        }
    }

    #[inline(always)]
    fn last(&self, vector: &Bytes<N>) -> u32 {
        let word = vector.last_row() / (64 / N as u32);
        64 * word + (self.members(vector, word) | 1).ilog2()
    }

    /// With counts of 7 bits, pairs have 14, fours 28 and eights 56, so nothing overflows.
    #[inline(always)]
    fn rank(&self, vector: &Bytes<N>) -> u128 {
        // SAFETY: `self` proves AVX2, both loads read 32 bytes of an array of that size, and any 32
        // bytes are four words.
        let eights: [u64; 4] = unsafe {
            let pairs = _mm256_maddubs_epi16(self.load(&self.pair_weights), self.load(vector));
            let fours =
                _mm256_madd_epi16(pairs, _mm256_loadu_si256(self.four_weights.as_ptr().cast()));
            let weights = _mm256_loadu_si256(self.eight_weights.as_ptr().cast());
            let high = _mm256_mul_epu32(_mm256_srli_epi64::<32>(fours), weights);
            let low = _mm256_blend_epi32::<0xaa>(fours, _mm256_setzero_si256());
            std::mem::transmute(_mm256_add_epi64(high, low))
        };
        (1..N / 8).fold(eights[0].into(), |rank: u128, i| {
            rank.wrapping_add(self.rank_weights[i].wrapping_mul(eights[i].into()))
        })
    }

    #[inline(always)]
    fn dispatch<R>(&self, _: Backend, task: impl FnOnce() -> R) -> R {
        use crate::bits::backend::{with_avx2, with_avx512};
        // SAFETY: `new` saw the level that has these features.
        unsafe { if AVX512 { with_avx512(task) } else { with_avx2(task) } }
    }
}
