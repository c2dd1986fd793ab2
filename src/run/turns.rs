//! Independent pieces of work side by side, each on a share of the threads and the memory.
//!
//! A share is one thread and its part of the budget, and grows when other threads fall idle. Work
//! that runs out of memory on its share is done again, alone, with everything.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::{Run, resident};
use crate::{Error, Halt, Result};

/// Threads that have begun nothing for this long are idle, and not just between two pieces.
const IDLE_AFTER: Duration = Duration::from_millis(100);

/// How many pieces of work are under way.
#[derive(Debug)]
pub(super) struct Activity {
    threads: usize,
    pieces: AtomicUsize,
    epoch: Instant,
    /// When the latest piece began, in milliseconds from the epoch.
    latest_start: AtomicU64,
}

impl Activity {
    fn now(&self) -> u64 {
        self.epoch.elapsed().as_millis() as u64
    }

    /// Into how many shares the threads and the memory are divided at present.
    pub(super) fn sharers(&self) -> usize {
        let pieces = self.pieces.load(Relaxed).max(1);
        let is_settled =
            || self.now() >= self.latest_start.load(Relaxed) + IDLE_AFTER.as_millis() as u64;
        if pieces < self.threads && is_settled() { pieces } else { self.threads }
    }

    pub(super) fn threads_of_share(&self) -> usize {
        self.threads / self.sharers()
    }
}

/// Hands out the shares of one run.
pub(crate) struct Turns {
    /// It has a pool of its own, since the threads of the given run are those that ask for turns.
    whole: Run,
    /// One for each thread, or none if there is only one.
    shares: Vec<Run>,
    activity: Arc<Activity>,
    /// Work on a share holds it for reading, and work that needs everything for writing.
    gate: RwLock<()>,
}

impl Turns {
    pub(crate) fn new(run: &Run) -> Self {
        let (threads, epoch) = (run.threads(), Instant::now());
        let (pieces, latest_start) = Default::default();
        let activity = Arc::new(Activity { threads, pieces, epoch, latest_start });
        let whole = run.clone().with_threads(threads);
        let share = |_| Run {
            threads: 1,
            budget: Arc::new(run.budget.share(Arc::clone(&activity))),
            activity: Some(Arc::clone(&activity)),
            ..whole.clone()
        };
        let shares = (0..threads).filter(|_| threads > 1).map(share).collect();
        Self { whole, shares, activity, gate: RwLock::default() }
    }

    /// Calls `work` on a share and, if that has too little memory, again with the whole run.
    pub(crate) fn take<T>(&self, mut work: impl FnMut(&Run) -> Result<T>) -> Result<T> {
        let Some(thread) =
            rayon::current_thread_index().unwrap_or(0).checked_rem(self.shares.len())
        else {
            return work(&self.whole);
        };
        let beside_others = self.gate.try_read().unwrap_or_else(|_| {
            resident::release();
            self.gate.read().unwrap_or_else(PoisonError::into_inner)
        });
        self.activity.latest_start.store(self.activity.now(), Relaxed);
        self.activity.pieces.fetch_add(1, Relaxed);
        let result = work(&self.shares[thread]);
        self.activity.pieces.fetch_sub(1, Relaxed);
        drop(beside_others);
        if !matches!(result, Err(Error::Halted(Halt::Memory { .. }))) {
            return result;
        }
        resident::release();
        let _alone = self.gate.write().unwrap_or_else(PoisonError::into_inner);
        self.whole.pool.on_each_started(resident::release);
        resident::release();
        work(&self.whole)
    }
}

impl Run {
    /// Whether `halt` leaves the work unknown for good. If not, the caller returns it as an error:
    /// the run was interrupted, or it is a share and the work will get its turn with more memory.
    pub(crate) fn is_final(&self, halt: Halt) -> bool {
        match halt {
            Halt::Interrupted => false,
            Halt::Memory { .. } => self.activity.is_none(),
            _ => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_does_not_fit_beside_other_work_is_done_alone() {
        let run = Run::new().with_threads(3).with_memory(110 << 20);
        let (turns, all_hold) = (Turns::new(&run), std::sync::Barrier::new(3));
        let work = |run: &Run| {
            let _held = run.reserve(30 << 20)?;
            if run.threads() == 1 {
                assert!(run.memory_bytes() <= 100 << 20);
                all_hold.wait();
                let more = run.reserve(60 << 20);
                all_hold.wait();
                assert!(!run.is_final(more.unwrap_err()));
                return Err(run.budget.shortage().into());
            }
            Ok(run.reserve(60 << 20).map(|_| run.threads())?)
        };
        std::thread::scope(|scope| {
            let pieces = [(); 3].map(|()| scope.spawn(|| turns.take(work).unwrap()));
            assert_eq!(pieces.map(|piece| piece.join().unwrap()), [3; 3]);
        });
        assert_eq!(run.available_bytes(), 100 << 20);
    }

    #[test]
    fn the_last_piece_of_work_gets_the_idle_threads_and_memory() {
        let turns = Turns::new(&Run::new().with_threads(4).with_memory(110 << 20));
        let grown = turns.take(|run| {
            std::thread::sleep(2 * IDLE_AFTER);
            Ok((run.threads(), run.free_threads(), run.available_bytes()))
        });
        assert_eq!(grown.unwrap(), (1, 4, 100 << 20));
    }
}
