//! The caller's thread with helpers of its own, which last from one task to the next.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Run;
use super::pool::Pool;
use super::serial::SerialClock;

/// The stack of a helper. Searches keep their own stacks on the heap.
const STACK_BYTES: usize = 2 << 20;

/// Threads that serve one caller, so that its tasks never wait behind another's.
#[derive(Debug)]
pub struct Team {
    threads: usize,
    /// They start when a task first needs them.
    helpers: Pool,
    clock: Arc<SerialClock>,
}

impl Team {
    /// The caller's thread alone.
    pub(crate) fn new(run: &Run) -> Self {
        Self { threads: 1, helpers: Pool::with_stacks(0, STACK_BYTES), clock: run.clock.clone() }
    }

    /// From now on has so many `threads`, the caller's among them.
    pub(crate) fn resize(&mut self, threads: usize) {
        if std::mem::replace(&mut self.threads, threads) != threads {
            self.helpers = Pool::with_stacks(threads - 1, STACK_BYTES);
        }
    }

    /// Calls `work(0)` on this thread, and beside it `work` on each further index below the number of
    /// threads. Where the system refuses threads, those calls come late or never.
    pub(crate) fn for_each_thread(&self, work: &(dyn Fn(usize) + Sync)) {
        self.share(self.threads, work);
    }

    /// Calls `work` once on each index below `count`. They are begun in ascending order.
    pub(crate) fn for_each_index(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        if count <= 1 {
            return (0..count).for_each(work);
        }
        let next = AtomicUsize::new(0);
        let take = || Some(next.fetch_add(1, Relaxed)).filter(|&index| index < count);
        self.share(self.threads.min(count), &|_| std::iter::from_fn(take).for_each(work));
    }

    fn share(&self, threads: usize, work: &(dyn Fn(usize) + Sync)) {
        self.clock.in_parallel(|| match (threads > 1).then(|| self.helpers.started()).flatten() {
            Some(helpers) => helpers.in_place_scope(|scope| {
                (1..threads).for_each(|index| scope.spawn(move |_| work(index)));
                work(0);
            }),
            None => work(0),
        });
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::{Barrier, Mutex};

    use super::*;
    use crate::run::lock;

    #[test]
    fn the_same_threads_serve_every_task_and_each_index_comes_once() {
        let mut team = Team::new(&Run::new());
        team.resize(16);
        let (all_work, threads) = (Barrier::new(16), Mutex::new(HashSet::new()));
        for _ in 0..3 {
            team.for_each_thread(&|_| {
                all_work.wait();
                lock(&threads).insert(std::thread::current().id());
            });
        }
        assert_eq!(lock(&threads).len(), 16);
        for count in [0, 1, 2, 1000] {
            let calls = Vec::from_iter((0..count).map(|_| AtomicUsize::new(0)));
            team.for_each_index(count, &|index| _ = calls[index].fetch_add(1, Relaxed));
            assert!(calls.iter().all(|calls| calls.load(Relaxed) == 1));
        }
    }
}
