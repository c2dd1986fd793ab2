//! Holds the resident size of the whole process under a ceiling, whoever allocates.
//!
//! Reservations cover what is large and foreseen. This covers the rest by asking the system how
//! large the process is. That takes microseconds, so each answer grants an *allowance* of half the
//! room that is left, and the next question comes when so much has been allocated.
//!
//! There are two limits. Past the *soft* one reservations are refused and searches give up, which
//! leaves one position unknown. An allocation that would pass the *hard* one waits for other threads
//! to free memory, and failing that the command ends.
//!
//! Only the command line sets a ceiling, since it takes the allocator's help.

#![cfg_attr(not(feature = "cli"), allow(dead_code))]

use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::lock;

/// A thread reports its allocations in steps of this size. It is also the least allowance.
const STEP_BYTES: i64 = 64 << 10;

/// How long an allocation waits for memory, and then how long for the command to end.
const PATIENCE: Duration = Duration::from_secs(1);
const TIME_TO_END: Duration = Duration::from_secs(5);

static LIMITS: OnceLock<Limits> = OnceLock::new();

thread_local! {
    static UNREPORTED_BYTES: Cell<usize> = const { Cell::new(0) };
    static REPORTED_BYTES: Cell<u64> = const { Cell::new(0) };
    static IS_EXEMPT: Cell<bool> = const { Cell::new(false) };
}

struct Limits {
    soft_bytes: i64,
    /// How far the hard limit lies above the soft one.
    margin_bytes: i64,
    /// Has the allocator return its free pages to the system.
    purge: fn(),
    /// Held from a measurement until what it admitted is resident.
    measuring: Mutex<()>,
    /// How far the process was below the soft limit when it was last measured.
    room_bytes: AtomicI64,
    allowance_bytes: AtomicI64,
    /// What is [promised](promise), and may not be resident yet.
    promised_bytes: AtomicI64,
    waiting_threads: AtomicUsize,
    is_exhausted: AtomicBool,
}

impl Limits {
    /// Calls `decide` on the room below the soft limit, after a purge if that was less than `wanted`.
    fn measure<R>(&self, wanted: i64, decide: impl FnOnce(i64) -> R) -> R {
        // Measuring allocates.
        let was_exempt = IS_EXEMPT.replace(true);
        let _measuring = lock(&self.measuring);
        if self.sample() < wanted {
            (self.purge)();
            self.sample();
        }
        let decision = decide(self.room_bytes.load(Relaxed));
        IS_EXEMPT.set(was_exempt);
        decision
    }

    fn sample(&self) -> i64 {
        // In this order, a page that is touched meanwhile counts twice, and never not at all.
        let promised = self.promised_bytes.load(Acquire);
        let resident = memory_stats::memory_stats().map_or(0, |size| size.physical_mem as i64);
        self.set_room(self.soft_bytes - resident - promised)
    }

    fn set_room(&self, bytes: i64) -> i64 {
        self.room_bytes.store(bytes, Relaxed);
        self.allowance_bytes.store(STEP_BYTES.max(bytes / 2), Relaxed);
        bytes
    }

    fn allows(&self, bytes: i64) -> bool {
        self.allowance_bytes.fetch_sub(bytes, Relaxed) >= bytes
    }
}

/// Keeps each count so far from overflow that all threads may subtract it at once.
fn signed(bytes: u64) -> i64 {
    bytes.min(1 << 50) as i64
}

/// Keeps this process, with so many `threads`, within `bytes` from now on.
pub(crate) fn set_ceiling(bytes: u64, threads: usize, purge: fn()) {
    // What escapes the count: steps not yet reported, and new pages of code and of stacks.
    let hard_bytes = signed(bytes) - (768 << 10) - 2 * STEP_BYTES * threads as i64;
    let margin_bytes = (1 << 20) + hard_bytes / 128;
    let soft_bytes = hard_bytes - margin_bytes;
    let (measuring, room_bytes, allowance_bytes, promised_bytes, waiting_threads, is_exhausted) =
        Default::default();
    let limits = LIMITS.get_or_init(|| Limits {
        soft_bytes,
        margin_bytes,
        purge,
        measuring,
        room_bytes,
        allowance_bytes,
        promised_bytes,
        waiting_threads,
        is_exhausted,
    });
    limits.measure(0, drop);
}

/// What a table may still take, as last measured.
pub(super) fn spare_bytes() -> u64 {
    let spare = |limits: &Limits| limits.room_bytes.load(Relaxed) - limits.margin_bytes / 2;
    LIMITS.get().map_or(u64::MAX, |limits| spare(limits).max(0) as u64)
}

/// Whether the process can grow by `bytes` within the soft limit.
pub(super) fn has_room(bytes: u64) -> bool {
    let bytes = signed(bytes);
    LIMITS.get().is_none_or(|limits| {
        limits.allows(bytes)
            || limits.measure(bytes, |room| room >= bytes && limits.set_room(room - bytes) >= 0)
    })
}

/// Sets aside `bytes` that the allocator does not see, unless they would pass the soft limit. The
/// caller then touches them, and says so by [`keep_promise`].
pub(crate) fn promise(bytes: usize) -> bool {
    let bytes = signed(bytes as u64);
    LIMITS.get().is_none_or(|limits| {
        limits.measure(bytes, |room| {
            if room >= bytes {
                limits.promised_bytes.fetch_add(bytes, Relaxed);
                limits.set_room(room - bytes);
            }
            room >= bytes
        })
    })
}

/// Hears that `bytes` of a promise are resident, so that measurements now see them.
pub(crate) fn keep_promise(bytes: usize) {
    if let Some(limits) = LIMITS.get() {
        limits.promised_bytes.fetch_sub(signed(bytes as u64), Release);
    }
}

/// Whether work that can be given up should be. It is cheap while the answer is no.
#[inline]
pub(super) fn is_short() -> bool {
    LIMITS.get().is_some_and(|limits| {
        limits.waiting_threads.load(Relaxed) > 0
            || (limits.room_bytes.load(Relaxed) < 0 && limits.measure(0, |room| room < 0))
    })
}

/// The size of the process, or 0 if it has no ceiling.
pub(super) fn bytes() -> u64 {
    LIMITS.get().map_or(0, |limits| limits.measure(0, |room| limits.soft_bytes - room) as u64)
}

/// Returns this thread's free pages to the system if the process is large. No other thread can, so
/// each does it before it waits for others.
pub(super) fn release() {
    if let Some(limits) = LIMITS.get()
        && limits.room_bytes.load(Relaxed) < limits.soft_bytes / 4 * 3
    {
        limits.measure(i64::MAX, drop);
    }
}

/// The result of `work`, and all that it allocated on this thread, where the allocator counts.
pub(super) fn with_allocated_bytes<R>(work: impl FnOnce() -> R) -> (R, u64) {
    let so_far = || REPORTED_BYTES.get().wrapping_add(UNREPORTED_BYTES.get() as u64);
    let before = so_far();
    (work(), so_far().wrapping_sub(before))
}

pub(super) fn add_allocated_bytes(bytes: u64) {
    REPORTED_BYTES.set(REPORTED_BYTES.get().wrapping_add(bytes));
}

/// Counts an allocation, and returns whether it may go ahead without [`admit`].
#[inline]
pub(crate) fn count(bytes: usize) -> bool {
    let unreported = UNREPORTED_BYTES.get().saturating_add(bytes);
    UNREPORTED_BYTES.set(unreported);
    unreported < STEP_BYTES as usize
}

/// Calls `allocate` once there is room for `bytes`, until it succeeds. Returns `false` if the room
/// never comes, and the command has not ended either.
///
/// `allocate` is told whether to touch the block's pages. A large block that stayed untouched would
/// be missed by later measurements, and could then fill up unseen.
pub(crate) fn admit(bytes: usize, allocate: &mut dyn FnMut(bool) -> bool) -> bool {
    let (bytes, unreported) = (signed(bytes as u64), signed(UNREPORTED_BYTES.take() as u64));
    add_allocated_bytes(unreported as u64);
    let Some(limits) = LIMITS.get().filter(|_| !IS_EXEMPT.get()) else { return allocate(false) };
    let is_large = bytes >= STEP_BYTES.max(limits.room_bytes.load(Relaxed) / 16);
    if !is_large && limits.allows(unreported) && allocate(false) {
        return true;
    }
    let wanted = bytes - limits.margin_bytes;
    let mut attempt = || {
        limits.measure(wanted, |room| {
            let is_done = room >= wanted && allocate(is_large);
            limits.sample();
            is_done
        })
    };
    if attempt() {
        return true;
    }
    let asked = Instant::now();
    limits.waiting_threads.fetch_add(1, Relaxed);
    while asked.elapsed() < PATIENCE {
        std::thread::sleep(PATIENCE / 100);
        if attempt() {
            limits.waiting_threads.fetch_sub(1, Relaxed);
            return true;
        }
    }
    limits.is_exhausted.store(true, Relaxed);
    std::thread::sleep(TIME_TO_END);
    false
}

/// Whether some thread has waited for memory in vain, so that the caller must end the command. To
/// that purpose the caller's thread may allocate freely.
///
/// The call also measures the process, which may have grown or shrunk without any allocation.
pub(crate) fn is_exhausted() -> bool {
    IS_EXEMPT.set(true);
    LIMITS.get().is_some_and(|limits| {
        limits.measure(i64::MIN, drop);
        limits.is_exhausted.load(Relaxed)
    })
}
