//! What any long job needs: threads, a memory budget, a clock, a stop flag and progress.

mod budget;
mod checkpoint;
#[cfg(all(feature = "profile", unix))]
mod flame;
mod journal;
mod machine;
mod map;
mod ordered;
pub(crate) mod pipe;
mod pool;
mod progress;
pub(crate) mod resident;
mod serial;
mod status;
mod stored;
mod team;
mod turns;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::Halt;
use crate::bits::Backend;
use budget::Budget;
pub use budget::Reservation;
pub(crate) use budget::SharedReservation;
pub use checkpoint::Checkpoint;
pub(crate) use checkpoint::{Folder, expect_job};
#[cfg(all(feature = "profile", unix))]
pub use flame::FlameGraph;
pub(crate) use journal::Journal;
pub(crate) use machine::address_space_bytes;
pub(crate) use map::BudgetedMap;
pub(crate) use ordered::{ReadAhead, lock};
use pool::Pool;
pub use progress::{Progress, Snapshot};
pub(crate) use progress::{Refuted, Standing};
pub(crate) use serial::SERIAL_SECONDS;
use serial::SerialClock;
pub(crate) use status::Status;
pub(crate) use stored::{FileKind, Frame, StoredReader, StoredWriter, encode};
pub(crate) use team::Team;
use turns::Activity;
pub(crate) use turns::Turns;

/// The means and limits of a job.
///
/// Clones share one memory budget, one stop flag and one progress counter, so a job hands its
/// parts clones with fewer threads or less time.
///
/// ```
/// use std::time::Duration;
/// use lastmove::run::Run;
///
/// let run = Run::new().with_threads(2).with_memory(64 << 20).with_timeout(Duration::from_secs(90));
/// assert!(run.check().is_ok());
/// assert!(run.reserve(1 << 30).is_err());
/// ```
#[derive(Clone, Debug)]
pub struct Run {
    threads: usize,
    backend: Backend,
    deadline: Option<Instant>,
    /// A deadline on the count of states that the progress has.
    most_states: u64,
    budget: Arc<Budget>,
    stop: Arc<AtomicBool>,
    progress: Arc<Progress>,
    checkpoint: Option<Checkpoint>,
    pool: Arc<Pool>,
    clock: Arc<SerialClock>,
    /// The work that goes on beside this, if the run is a share of another.
    activity: Option<Arc<Activity>>,
}

impl Run {
    /// Every core, the best back end, half of the machine's memory, and no time limit.
    ///
    /// Where a control group, Slurm or `ulimit` allows the process less, that counts as the machine.
    pub fn new() -> Self {
        Self {
            threads: machine::cores(),
            backend: Backend::best(),
            deadline: None,
            most_states: u64::MAX,
            budget: Arc::new(Budget::new(machine::default_bytes())),
            stop: Arc::default(),
            progress: Arc::default(),
            checkpoint: None,
            pool: Arc::new(Pool::new(machine::cores())),
            clock: Arc::new(SerialClock::new()),
            activity: None,
        }
    }

    /// Makes this the run of a whole process, which gets no more threads and memory than it can hold.
    #[cfg(feature = "cli")]
    pub(crate) fn of_process(self) -> Self {
        // Half of the address space is for the budget, and a quarter for two pools of stacks.
        let addresses = address_space_bytes().unwrap_or(u64::MAX);
        let bytes = self.memory_bytes().min(addresses / 2);
        let most = (bytes / 8 / budget::THREAD_BYTES).min(addresses / 8 / pool::STACK_BYTES as u64);
        let threads = most.clamp(1, self.threads as u64) as usize;
        let budget = Arc::new(Budget::of_process(bytes, threads, self.threads));
        Self { budget, ..self }.with_threads(threads)
    }

    /// Uses this many threads, and at least one.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        let threads = threads.max(1);
        Self { threads, pool: Arc::new(Pool::new(threads)), ..self }
    }

    /// Starts a new budget of this many bytes, for the whole process.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { budget: Arc::new(Budget::new(bytes)), ..self }
    }

    /// Runs vector code on this back end.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Stops work this long from now, or at an earlier deadline that is already set.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        let deadline = Instant::now().checked_add(timeout).into_iter().chain(self.deadline).min();
        Self { deadline, ..self }
    }

    /// Stops work, as a time limit would, once its searches have reported so many more `states`.
    pub(crate) fn with_most_states(self, states: u64) -> Self {
        Self { most_states: self.progress.states().saturating_add(states), ..self }
    }

    /// Has the fast searches save their tables in `checkpoint`, and resume from it.
    #[must_use]
    pub fn with_checkpoint(self, checkpoint: impl Into<Option<Checkpoint>>) -> Self {
        Self { checkpoint: checkpoint.into(), ..self }
    }

    /// One thread, which no idle one joins, with no checkpoint.
    pub(crate) fn alone(&self) -> Self {
        Self { activity: None, checkpoint: None, ..self.clone().with_threads(1) }
    }

    /// Offers tables half of the memory, so that the rest stays for other work.
    pub(crate) fn with_half_of_memory(self) -> Self {
        Self { budget: Arc::new(self.budget.half()), ..self }
    }

    pub(crate) fn checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoint.as_ref()
    }

    /// Says whether every table was read and saved. Ask once the solvers are dropped.
    ///
    /// # Errors
    /// Why a file failed. Its search has then stopped as if interrupted.
    pub fn check_checkpoint(&self) -> crate::Result<()> {
        self.checkpoint().and_then(Checkpoint::take_fault).map_or(Ok(()), Err)
    }

    /// How many threads may work at once.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// How many threads are free for this run's work just now. A share gets those that are idle.
    pub(crate) fn free_threads(&self) -> usize {
        self.activity.as_deref().map_or(self.threads, Activity::threads_of_share)
    }

    /// The back end for vector code.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The whole budget.
    pub fn memory_bytes(&self) -> u64 {
        self.budget.total_bytes()
    }

    /// The part of the budget that nobody has reserved.
    pub fn available_bytes(&self) -> u64 {
        self.budget.available_bytes()
    }

    /// Takes `bytes` from the budget until the reservation is dropped.
    ///
    /// # Errors
    /// [`Halt::Memory`] if less is available.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation, Halt> {
        let mut reservation = self.reservation();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// Refuses at once a job that will need `bytes` at its peak and cannot have them, and says what
    /// budget would do.
    pub(crate) fn expect_room(&self, bytes: u64) -> Result<(), Halt> {
        self.expect_room_between(bytes, bytes)
    }

    /// The same for a job that will need from `least` to `most` bytes.
    pub(crate) fn expect_room_between(&self, least: u64, most: u64) -> Result<(), Halt> {
        self.reserve(least).map(drop).map_err(|_| self.budget.forecast(most))
    }

    /// Says whether the process is within its budget. A search asks as it goes, since not all that
    /// it holds is reserved.
    #[inline]
    pub(crate) fn check_memory(&self) -> Result<(), Halt> {
        if resident::is_short() { Err(self.budget.shortage()) } else { Ok(()) }
    }

    /// An empty reservation, to be resized as its holder grows.
    pub fn reservation(&self) -> Reservation {
        Reservation::empty(Arc::clone(&self.budget))
    }

    /// The flag that interrupts the job when set. A signal handler may set it.
    pub fn stop_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.stop)
    }

    /// Says whether work may go on. It may read the clock, so hot loops call it now and then.
    ///
    /// # Errors
    /// [`Halt::Interrupted`] or [`Halt::Timeout`].
    pub fn check(&self) -> Result<(), Halt> {
        if self.stop.load(Ordering::Relaxed) {
            Err(Halt::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || (self.most_states < u64::MAX && self.progress.states() > self.most_states)
        {
            Err(Halt::Timeout)
        } else {
            Ok(())
        }
    }

    /// How far the job has come. Workers write it, and any thread may read it.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Runs `work` so that rayon's parallel calls inside it use this run's threads.
    #[deprecated(note = "rayon is no part of the interface: size a pool of your own by `threads`")]
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.in_pool(work)
    }

    /// Calls `work` on each index below `count`, on this run's threads, unless the run is halted.
    pub(crate) fn for_each_index(
        &self,
        count: usize,
        work: &(dyn Fn(usize) + Sync),
    ) -> Result<(), Halt> {
        let checked = |index| self.check().map(|()| work(index));
        self.in_pool(|| (0..count).into_par_iter().try_for_each(checked))
    }

    /// So many of what `make` gives. The threads share the writing, and with it the page faults.
    pub(crate) fn array_of<T: Send>(&self, length: usize, make: impl Fn() -> T + Sync) -> Box<[T]> {
        let items = (0..length).into_par_iter().with_min_len(1 << 14).map(|_| make());
        self.in_pool(|| items.collect::<Vec<T>>()).into()
    }

    /// Runs `work` so that rayon's parallel calls inside it use this run's threads.
    pub(crate) fn in_pool<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.clock.in_parallel(|| self.pool.install(work))
    }
}

impl Default for Run {
    fn default() -> Self {
        Self::new()
    }
}
