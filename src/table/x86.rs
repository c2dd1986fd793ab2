//! Atomic moves of 16 bytes, in line.
//!
//! `portable_atomic` chooses its instructions at run time by an indirect call, which also spills the
//! caller's vector registers. Intel's and AMD's manuals both guarantee that on their processors with
//! AVX an aligned `vmovdqa` of 16 bytes is atomic. It is what that call would run there.

use std::arch::asm;
use std::arch::x86_64::{__cpuid, __m128i};
use std::mem::transmute;
use std::sync::LazyLock;

use portable_atomic::AtomicU128;

static ARE_MOVES_ATOMIC: LazyLock<bool> = LazyLock::new(|| {
    let vendor = __cpuid(0);
    let name = [vendor.ebx, vendor.edx, vendor.ecx].map(u32::to_le_bytes);
    matches!(name.as_flattened(), b"GenuineIntel" | b"AuthenticAMD")
        && std::arch::is_x86_feature_detected!("avx")
});

/// A relaxed load, if this processor has it in one instruction.
#[inline(always)]
pub(super) fn load(slot: &AtomicU128) -> Option<u128> {
    // SAFETY: the processor has AVX, the slot is 16 aligned bytes, and the move is atomic.
    ARE_MOVES_ATOMIC.then(|| unsafe {
        let word: __m128i;
        asm!(
            "vmovdqa {}, [{}]",
            out(xmm_reg) word,
            in(reg) slot.as_ptr(),
            options(nostack, readonly, preserves_flags),
        );
        transmute::<__m128i, u128>(word)
    })
}

/// A relaxed store, likewise.
#[inline(always)]
pub(super) fn store(slot: &AtomicU128, word: u128) -> Option<()> {
    // SAFETY: as in `load`, and an atomic may be written through a shared reference.
    ARE_MOVES_ATOMIC.then(|| unsafe {
        asm!(
            "vmovdqa [{}], {}",
            in(reg) slot.as_ptr(),
            in(xmm_reg) transmute::<u128, __m128i>(word),
            options(nostack, preserves_flags),
        );
    })
}
