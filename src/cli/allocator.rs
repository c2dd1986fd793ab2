//! The command's allocator: mimalloc, which asks [`resident`] before the process grows.
//!
//! mimalloc asks for huge pages from the first byte, which costs a trivial command 6 MB and each
//! thread 2 MB. Its own switch would deny them to the whole process, tables included, and the runtime
//! allocates before `main`. So the first allocation lays out a small arena without them, and later
//! arenas have them if the budget is large.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;
use std::sync::Once;

use mimalloc::sys::{mi_option_allow_thp, mi_option_arena_reserve};
use mimalloc::{Arena, MiMalloc, ReserveOptions};

use super::session::Status;
use crate::run::{Run, address_space_bytes, resident};

/// How much of the heap always has small pages.
const SMALL_PAGED_BYTES: usize = 10 << 20;

/// The budget for each thread from which the rest of the heap has huge pages.
const HUGE_PAGED_FROM_BYTES: u64 = 256 << 20;

/// The program itself takes half of this, so a smaller budget bounds only what the work keeps. The
/// code of a debug build is larger.
const LEAST_CEILING_BYTES: u64 = if cfg!(debug_assertions) { 24 << 20 } else { 16 << 20 };

const PAGE_BYTES: usize = 4 << 10;

/// The global allocator of the `lastmove` command.
#[derive(Clone, Copy, Debug)]
pub struct Allocator;

impl Allocator {
    /// Keeps the process within the budget of `run` from now on.
    pub(super) fn confine(run: &Run) {
        let bytes = run.memory_bytes().max(LEAST_CEILING_BYTES);
        if address_space_bytes().is_some() {
            mimalloc::option_set(mi_option_arena_reserve, (Arena::min_size() >> 10) as _);
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            // SAFETY: it only sets a parameter. Otherwise glibc maps 64 MiB for each thread.
            unsafe {
                libc::mallopt(libc::M_ARENA_MAX, 1)
            };
        }
        if bytes / (run.threads() as u64) < HUGE_PAGED_FROM_BYTES {
            mimalloc::option_set(mi_option_allow_thp, 0);
        }
        resident::set_ceiling(bytes, run.threads(), || mimalloc::collect(true));
    }
}

fn reserve_small_pages() {
    let setting = mimalloc::option_get(mi_option_allow_thp);
    mimalloc::option_set(mi_option_allow_thp, 0);
    let options = ReserveOptions { commit: true, ..ReserveOptions::default() };
    let arena = Arena::reserve_from_os(Arena::min_size(), options);
    mimalloc::option_set(mi_option_allow_thp, setting);

    // No arena is as small as we want, so the rest is taken here, and never touched. Where address
    // space is limited it cannot be spared.
    let rest = Layout::array::<u8>(Arena::min_size().saturating_sub(SMALL_PAGED_BYTES).max(1));
    if let (Some(_), Ok(rest), None) = (arena, rest, address_space_bytes()) {
        // SAFETY: the size is not zero.
        unsafe { MiMalloc.alloc(rest) };
    }
}

/// A block of `bytes` from `allocate`, which fills the first `kept` of them.
#[inline(always)]
fn counted(bytes: usize, kept: usize, allocate: impl Fn() -> *mut u8) -> *mut u8 {
    static FIRST_ARENA: Once = Once::new();
    FIRST_ARENA.call_once(reserve_small_pages);
    let block = if resident::count(bytes) { allocate() } else { std::ptr::null_mut() };
    if block.is_null() { admitted(bytes, kept, &allocate) } else { block }
}

#[cold]
fn admitted(bytes: usize, kept: usize, allocate: &dyn Fn() -> *mut u8) -> *mut u8 {
    let mut block = std::ptr::null_mut();
    let is_admitted = resident::admit(bytes, &mut |must_touch| {
        block = allocate();
        for offset in (kept..bytes).step_by(PAGE_BYTES).filter(|_| must_touch && !block.is_null()) {
            // SAFETY: the byte is in the block, which nobody else has yet, and is zero or undefined.
            unsafe { block.add(offset).write_volatile(0) };
        }
        !block.is_null()
    });
    if !is_admitted {
        // The monitor could not end the command, as when this thread holds the output.
        _ = std::io::stderr().write_all(b"lastmove: error: the memory budget is too small\n");
        std::process::exit(Status::Unknown.code().into());
    }
    block
}

// SAFETY: every call goes to `MiMalloc` as it is, and is repeated only if it failed.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is the one that is needed.
        counted(layout.size(), 0, move || unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        counted(layout.size(), 0, move || unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as above, and the block came from `MiMalloc`.
        counted(bytes, layout.size(), move || unsafe { MiMalloc.realloc(block, layout, bytes) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above, and the block came from `MiMalloc`.
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}
