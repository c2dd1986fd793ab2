//! The memory budget: whoever holds much memory reserves it here first.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use super::{Run, lock};
use crate::Halt;

/// What the program needs before any job starts: its code, stacks and buffers.
const PROGRAM_BYTES: u64 = 10 << 20;

/// The machine's memory where the system does not tell.
const ASSUMED_MACHINE_BYTES: u64 = 8 << 30;

#[derive(Debug)]
pub(super) struct Budget {
    pub(super) total_bytes: u64,
    used_bytes: AtomicU64,
}

impl Budget {
    pub(super) fn new(total_bytes: u64) -> Self {
        Self { total_bytes, used_bytes: AtomicU64::new(PROGRAM_BYTES.min(total_bytes / 4 * 3)) }
    }

    pub(super) fn available_bytes(&self) -> u64 {
        self.total_bytes - self.used_bytes.load(Ordering::Relaxed)
    }
}

/// A share of the memory budget, given back when dropped.
#[derive(Debug)]
pub struct Reservation {
    budget: Arc<Budget>,
    bytes: u64,
}

impl Reservation {
    pub(super) fn empty(budget: Arc<Budget>) -> Self {
        Self { budget, bytes: 0 }
    }

    /// The size of the share.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Grows or shrinks the share to `bytes`.
    ///
    /// # Errors
    /// [`Halt::Memory`] if the budget has no room. The share then stays as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Halt> {
        let after = |used: u64| (used - self.bytes).saturating_add(bytes);
        let fitting = |used| Some(after(used)).filter(|&used| used <= self.budget.total_bytes);
        self.budget
            .used_bytes
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, fitting)
            .map_err(|used| Halt::Memory { needed_bytes: after(used) })?;
        self.bytes = bytes;
        Ok(())
    }

    /// Adds `bytes` to the share, as [`resize`](Self::resize) would.
    pub(crate) fn grow(&mut self, bytes: u64) -> Result<(), Halt> {
        self.resize(self.bytes.saturating_add(bytes))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.budget.used_bytes.fetch_sub(self.bytes, Ordering::Relaxed);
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

/// Half of what the machine, or the tightest control group around this process, has.
pub(super) fn default_bytes() -> u64 {
    static BYTES: LazyLock<u64> = LazyLock::new(|| {
        cgroup_limits().fold(machine_bytes().unwrap_or(ASSUMED_MACHINE_BYTES), u64::min) / 2
    });
    *BYTES
}

fn machine_bytes() -> Option<u64> {
    let text = fs::read_to_string("/proc/meminfo").ok()?;
    let kibibytes = text.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
    Some(kibibytes.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

/// The memory limits of this process's control group and its ancestors, in either version.
fn cgroup_limits() -> impl Iterator<Item = u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let mut files = Vec::new();
    for line in groups.lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        let ancestors = std::path::Path::new(group).ancestors();
        files.extend(ancestors.map(|group| format!("{root}{}/{file}", group.display())));
    }
    files.into_iter().filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok())
}
