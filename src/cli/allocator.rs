//! The command's allocator: mimalloc, with small pages for its first few megabytes.
//!
//! mimalloc asks for huge pages from the first byte, which costs a trivial command 6 MB. Its own
//! switch would deny them to the whole process, tables included, and the runtime allocates before
//! `main`. So the first allocation lays out a small arena without them, and later arenas have them.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::sync::Once;

use mimalloc::sys::mi_option_allow_thp;
use mimalloc::{Arena, MiMalloc, ReserveOptions};

/// How much of the heap has small pages.
const SMALL_PAGED_BYTES: usize = 10 << 20;

/// The global allocator of the `lastmove` command.
#[derive(Clone, Copy, Debug)]
pub struct Allocator;

#[inline]
fn prepared() -> MiMalloc {
    static FIRST_ARENA: Once = Once::new();
    FIRST_ARENA.call_once(reserve_small_pages);
    MiMalloc
}

fn reserve_small_pages() {
    let setting = mimalloc::option_get(mi_option_allow_thp);
    mimalloc::option_set(mi_option_allow_thp, 0);
    let options = ReserveOptions { commit: true, ..ReserveOptions::default() };
    let arena = Arena::reserve_from_os(Arena::min_size(), options);
    mimalloc::option_set(mi_option_allow_thp, setting);

    // No arena is as small as we want, so the rest is taken here, and never touched.
    let rest = Layout::array::<u8>(Arena::min_size().saturating_sub(SMALL_PAGED_BYTES).max(1));
    if let (Some(_), Ok(rest)) = (arena, rest) {
        // SAFETY: the size is not zero.
        unsafe { MiMalloc.alloc(rest) };
    }
}

// SAFETY: every call goes to `MiMalloc` as it is.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is the one that is needed.
        unsafe { prepared().alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { prepared().alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as above, and the block came from `MiMalloc`.
        unsafe { MiMalloc.realloc(block, layout, bytes) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above, and the block came from `MiMalloc`.
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}
