//! The worker threads of a run.

use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The stack of each worker thread. Untouched pages cost nothing but address space.
pub(super) const STACK_BYTES: usize = 8 << 20;

/// Threads that start when they are first needed.
#[derive(Debug)]
pub(super) struct Pool {
    threads: usize,
    stack_bytes: usize,
    started: OnceLock<Option<ThreadPool>>,
}

impl Pool {
    pub(super) fn new(threads: usize) -> Self {
        Self::with_stacks(threads, STACK_BYTES)
    }

    pub(super) fn with_stacks(threads: usize, stack_bytes: usize) -> Self {
        Self { threads, stack_bytes, started: OnceLock::new() }
    }

    /// As many of the threads as the system will start, if any.
    pub(super) fn started(&self) -> Option<&ThreadPool> {
        let mut counts = std::iter::successors(Some(self.threads), |&n| (n > 1).then_some(n / 2));
        let start = || counts.find_map(|threads| self.builder(threads).build().ok());
        self.started.get_or_init(start).as_ref()
    }

    fn builder(&self, threads: usize) -> ThreadPoolBuilder {
        ThreadPoolBuilder::new().num_threads(threads).stack_size(self.stack_bytes)
    }

    /// Runs `work` on each thread, unless they have not been needed yet.
    pub(super) fn on_each_started(&self, work: fn()) {
        if let Some(Some(pool)) = self.started.get() {
            pool.broadcast(|_| work());
        }
    }

    /// Runs `work` so that rayon's parallel calls inside it use these threads, or else the caller's own.
    pub(super) fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        if let Some(pool) = self.started() {
            return pool.install(work);
        }
        // This makes the thread a pool of one for good, and fails only if it is in a pool already.
        std::mem::forget(self.builder(1).use_current_thread().build());
        work()
    }
}
