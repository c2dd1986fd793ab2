//! The memory budget: whoever holds much memory reserves it here first.
//!
//! A budget may have *shares*, one for each of several pieces of work. A share is advice to what
//! would take all that it is offered, as a table does. What the work cannot do without is refused
//! only if the whole budget has no room.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::turns::Activity;
use super::{Run, lock, resident};
use crate::Halt;

const MIB: u64 = 1 << 20;

/// What the program needs before any job starts: its code, stacks and buffers.
const PROGRAM_BYTES: u64 = 10 * MIB;

/// What a thread needs for its stack, its buffers and its pages of the heap.
pub(super) const THREAD_BYTES: u64 = MIB;

/// One part in so many of a process's budget is left for the heap's slack and for margins.
const SLACK_PARTS: u64 = 64;

/// A share, or the ceiling of the process, is told of a reservation in steps of this size.
const STEP_BYTES: u64 = 64 << 10;

#[derive(Debug)]
pub(super) struct Budget {
    size: Size,
    used_bytes: AtomicU64,
}

#[derive(Debug)]
enum Size {
    Whole {
        total_bytes: u64,
        overhead_bytes: u64,
        /// The threads that were asked for, if the budget covers a process.
        threads: Option<usize>,
    },
    Half(Arc<Budget>),
    /// An equal part for each piece of work under way.
    Share(Arc<Budget>, Arc<Activity>),
}

impl Budget {
    pub(super) fn new(total_bytes: u64) -> Self {
        Self::whole(total_bytes, PROGRAM_BYTES, None)
    }

    /// The budget of a process that has `threads` of the `wanted` ones.
    #[cfg(feature = "cli")]
    pub(super) fn of_process(total_bytes: u64, threads: usize, wanted: usize) -> Self {
        let overhead = PROGRAM_BYTES + threads as u64 * THREAD_BYTES + total_bytes / SLACK_PARTS;
        Self::whole(total_bytes, overhead, Some(wanted))
    }

    fn whole(total_bytes: u64, overhead_bytes: u64, threads: Option<usize>) -> Self {
        let overhead_bytes = overhead_bytes.min(total_bytes / 4 * 3);
        let size = Size::Whole { total_bytes, overhead_bytes, threads };
        Self { size, used_bytes: AtomicU64::new(overhead_bytes) }
    }

    pub(super) fn half(self: &Arc<Self>) -> Self {
        Self { size: Size::Half(Arc::clone(self)), used_bytes: AtomicU64::new(0) }
    }

    pub(super) fn share(self: &Arc<Self>, activity: Arc<Activity>) -> Self {
        Self { size: Size::Share(Arc::clone(self), activity), used_bytes: AtomicU64::new(0) }
    }

    fn parent(&self) -> Option<&Self> {
        match &self.size {
            Size::Whole { .. } => None,
            Size::Half(parent) | Size::Share(parent, _) => Some(parent),
        }
    }

    pub(super) fn total_bytes(&self) -> u64 {
        match &self.size {
            Size::Whole { total_bytes, .. } => *total_bytes,
            Size::Half(parent) => parent.bytes_for_work() / 2,
            Size::Share(parent, activity) => parent.bytes_for_work() / activity.sharers() as u64,
        }
    }

    fn bytes_for_work(&self) -> u64 {
        match self.size {
            Size::Whole { total_bytes, overhead_bytes, .. } => total_bytes - overhead_bytes,
            _ => self.total_bytes(),
        }
    }

    pub(super) fn available_bytes(&self) -> u64 {
        let unused = self.total_bytes().saturating_sub(self.used_bytes.load(Ordering::Relaxed));
        unused.min(self.parent().map_or_else(resident::spare_bytes, Self::available_bytes))
    }

    /// Changes one reservation. If the memory `is_resident` already, the process need not grow.
    fn change(&self, from: u64, to: u64, is_resident: bool) -> Result<(), Halt> {
        let [coarse_from, coarse_to] = [from, to].map(|bytes| bytes / STEP_BYTES * STEP_BYTES);
        let most = match self.size {
            Size::Whole { total_bytes, .. } => total_bytes,
            _ => u64::MAX,
        };
        let after = |used: u64| (used - from).saturating_add(to);
        let fitting = |used| Some(after(used)).filter(|&used| used <= most);
        let growth = coarse_to.saturating_sub(coarse_from);
        let fits = || fitting(self.used_bytes.load(Ordering::Relaxed)).is_some();
        match self.parent() {
            _ if coarse_from == coarse_to => {}
            Some(parent) => parent.change(coarse_from, coarse_to, is_resident)?,
            None if growth == 0 || is_resident || !fits() || resident::has_room(growth) => {}
            None => return Err(self.shortage()),
        }
        let changed = self.used_bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, fitting);
        changed.map(drop).map_err(|used| Halt::past(after(used)))
    }

    /// The halt of work that has outgrown the budget, by however much.
    pub(super) fn shortage(&self) -> Halt {
        self.parent().map_or_else(|| Halt::past(self.total_bytes()), Self::shortage)
    }

    /// The halt of work that needs `bytes` more than is held now, and then no more. What is held
    /// includes input that nobody has reserved, and room for the program to grow.
    pub(super) fn forecast(&self, bytes: u64) -> Halt {
        let Size::Whole { total_bytes, overhead_bytes, threads } = self.size else {
            return self.shortage();
        };
        let reserved = self.used_bytes.load(Ordering::Relaxed) - overhead_bytes;
        let held = (reserved + PROGRAM_BYTES).max(resident::bytes() + PROGRAM_BYTES / 2);
        let mut needed = held.saturating_add(bytes);
        if let Some(threads) = threads {
            needed = needed.saturating_add((threads as u64 * THREAD_BYTES).min(needed / 6));
            needed = needed.saturating_add(needed / (SLACK_PARTS - 1));
        }
        let needed_bytes = needed.checked_next_multiple_of(MIB).filter(|&all| all > total_bytes);
        needed_bytes.map_or_else(|| self.shortage(), |needed_bytes| Halt::Memory { needed_bytes })
    }
}

/// A part of the memory budget, given back when dropped.
#[derive(Debug)]
pub struct Reservation {
    budget: Arc<Budget>,
    bytes: u64,
}

impl Reservation {
    pub(super) fn empty(budget: Arc<Budget>) -> Self {
        Self { budget, bytes: 0 }
    }

    /// The size of the part.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Grows or shrinks the part to `bytes`.
    ///
    /// # Errors
    /// [`Halt::Memory`] if the budget has no room. The part then stays as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Halt> {
        self.budget.change(self.bytes, bytes, false).map(|()| self.bytes = bytes)
    }

    /// Adds `bytes` to the part, as [`resize`](Self::resize) would.
    pub(crate) fn grow(&mut self, bytes: u64) -> Result<(), Halt> {
        self.resize(self.bytes.saturating_add(bytes))
    }

    /// Resizes the part to cover `bytes` that are allocated already.
    pub(crate) fn cover(&mut self, bytes: u64) -> Result<(), Halt> {
        self.budget.change(self.bytes, bytes, true).map(|()| self.bytes = bytes)
    }

    /// Makes room in `items` for `more`, and adds any growth to the part.
    pub(crate) fn make_room<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Halt> {
        if items.capacity() - items.len() < more {
            // While the items move, the old buffer and the new one both exist.
            let (old, new) = (items.capacity(), (items.len() + more) * 3 / 2);
            let bytes = |items: usize| (items * size_of::<T>()) as u64;
            self.grow(bytes(new))?;
            items.reserve_exact(new - items.len());
            self.resize(self.bytes.saturating_sub(bytes(old)))?;
        }
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.bytes > 0 {
            _ = self.resize(0);
        }
    }
}

/// A reservation that any thread may add to.
#[derive(Debug)]
pub(crate) struct SharedReservation(Mutex<Reservation>);

impl SharedReservation {
    pub(crate) fn new(run: &Run) -> Self {
        Self(Mutex::new(run.reservation()))
    }

    pub(crate) fn grow(&self, bytes: u64) -> Result<(), Halt> {
        lock(&self.0).grow(bytes)
    }

    pub(crate) fn bytes(&self) -> u64 {
        lock(&self.0).bytes()
    }
}
