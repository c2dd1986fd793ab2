//! The kernels of byte lanes for NEON, sixteen lanes to a register.

use std::arch::aarch64::*;

use super::bytes::{ByteKernels, Bytes, Rotation, Weights, rows};
use crate::bits::Backend;
use crate::bits::backend::Level;

#[derive(Clone, Copy)]
pub(super) struct Neon;

/// The sixteen of `bytes` from `16 × part`.
#[inline(always)]
fn load(bytes: &[u8], part: usize) -> uint8x16_t {
    // SAFETY: this module is built only for targets with NEON, and the slice has the 16 bytes.
    unsafe { vld1q_u8(bytes.as_chunks::<16>().0[part].as_ptr()) }
}

/// A bit for each lane of `masks`, whose lanes are full or empty. NEON has no such instruction, so
/// each lane keeps its own bit of a byte, and neighbours are added three times.
#[inline(always)]
fn bits_of([a, b, c, d]: [uint8x16_t; 4]) -> u64 {
    // SAFETY: this module is built only for targets with NEON.
    unsafe {
        let own = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
        let low = vpaddq_u8(vandq_u8(a, own), vandq_u8(b, own));
        let high = vpaddq_u8(vandq_u8(c, own), vandq_u8(d, own));
        let fours = vpaddq_u8(low, high);
        vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
    }
}

impl ByteKernels for Neon {
    fn of(backend: Backend) -> Option<Self> {
        (backend.level() == Level::Neon).then_some(Self)
    }

    #[inline(always)]
    fn relax<const N: usize>(
        self,
        target: &Bytes<N>,
        source: &Bytes<N>,
        by: &Rotation<N>,
    ) -> Bytes<N> {
        let mut relaxed = *target;
        for (part, lanes) in relaxed.0.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let sources = load(&by.sources.0, part);
            // SAFETY: this module is built only for targets with NEON, and `lanes` has 16 bytes.
            unsafe {
                let rotated = if N == 16 {
                    vqtbl1q_u8(load(&source.0, 0), sources)
                } else {
                    vqtbl2q_u8(uint8x16x2_t(load(&source.0, 0), load(&source.0, 1)), sources)
                };
                let sums = vaddq_u8(rotated, load(&by.addends.0, part));
                vst1q_u8(lanes.as_mut_ptr(), vminq_u8(load(&target.0, part), sums));
            }
        }
        relaxed
    }

    #[inline(always)]
    fn gather(self, flags: &[u8; 64]) -> u64 {
        bits_of([0, 1, 2, 3].map(|part| load(flags, part)))
    }

    #[inline(always)]
    fn members<const N: usize>(self, vector: &Bytes<N>, first: u8) -> u64 {
        bits_of([0, 1, 2, 3].map(|part| {
            let (counts, rows) =
                (load(&vector.0, part % (N / 16)), load(&const { rows::<N>() }, part));
            // SAFETY: this module is built only for targets with NEON.
            unsafe { vcgtq_u8(counts, vaddq_u8(vdupq_n_u8(first), rows)) }
        }))
    }

    #[inline(always)]
    fn eights<const N: usize>(self, vector: &Bytes<N>, weights: &Weights<N>) -> [u64; 4] {
        let mut eights = [0; 4];
        for part in 0..N / 16 {
            // SAFETY: this module is built only for targets with NEON, and each pointer is to a
            // slice of 16 bytes.
            unsafe {
                let (lanes, by) = (load(&vector.0, part), load(&weights.lanes.0, part));
                let low = vmull_u8(vget_low_u8(lanes), vget_low_u8(by));
                let pairs = vpaddq_u16(low, vmull_high_u8(lanes, by));
                let by = vld1q_u16(weights.pairs[8 * part..][..8].as_ptr());
                let low = vmull_u16(vget_low_u16(pairs), vget_low_u16(by));
                let fours = vreinterpretq_u64_u32(vpaddq_u32(low, vmull_high_u16(pairs, by)));
                let by = vmovn_u64(vld1q_u64(weights.fours[2 * part..][..2].as_ptr()));
                let sums = vmlal_u32(vmovl_u32(vmovn_u64(fours)), vshrn_n_u64::<32>(fours), by);
                vst1q_u64(eights[2 * part..][..2].as_mut_ptr(), sums);
            }
        }
        eights
    }

    #[inline(always)]
    fn dispatch<R>(self, task: impl FnOnce() -> R) -> R {
        task()
    }
}
