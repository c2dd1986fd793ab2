//! A fixed number of threads on one root, with a table of a fixed size.
//!
//! Each works a slice of expansions at a time. Between slices it looks at the clock and the stop
//! flag, which it only reads, and now and then reports what it has stored. The first thread also
//! saves the table and reports how the search stands, while the others go on.

use std::slice::ChunksMut;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::Knowledge;
use super::table_file::TableFile;
use super::worker::{Decision, Shared, Worker, states_of};
use crate::Halt;
use crate::run::{Run, Team, lock};

/// The expansions in a slice, unless the table is so small that fewer would crowd it.
const SLICE: u64 = 256;

/// A slice is also cut so that the positions expanded in it hold no more than this.
const SLICE_BYTES: usize = 64 << 10;

/// The threads leave at most one part in so many of the table's slots unreported.
const UNREPORTED_PARTS: u64 = 16;

/// The least time between two reports of how the search stands.
const REPORT_PAUSE: Duration = Duration::from_millis(250);

/// The stages of a round. While the table is saved it cannot grow, so no round ends for that.
const OPEN: u8 = 0;
const SAVING: u8 = 1;
const OVER: u8 = 2;

/// How a search ended: with a decision, with no more to do for now, or at a limit.
pub(super) type Ending<M> = Result<Option<Decision<M>>, Halt>;

/// It ends when the root is decided, a limit is met, the table wants to grow, or threads become free
/// or are taken away.
pub(super) struct Round<'a, K: Knowledge> {
    shared: Shared<'a, K>,
    run: &'a Run,
    /// What [`Run::free_threads`] was at the start, if a change is to end the round.
    free_threads: Option<usize>,
    stage: AtomicU8,
}

/// What the first thread does besides searching.
#[derive(Default)]
pub(super) struct Duties {
    /// Set by the first search, if the run has a checkpoint.
    pub(super) file: Option<TableFile>,
    /// Once the search has lasted: since when, and when its next report is due.
    reports: Option<(Instant, Instant)>,
}

impl Duties {
    pub(super) fn begin_reports(&mut self) {
        self.reports.get_or_insert_with(|| (Instant::now(), Instant::now() + REPORT_PAUSE));
    }

    /// Returns when they began, if they did.
    pub(super) fn end_reports(&mut self) -> Option<Instant> {
        self.reports.take().map(|(began, _)| began)
    }
}

/// One thread's part in a round.
struct Part<'a, K: Knowledge> {
    workers: &'a mut [Worker<K>],
    duties: Option<&'a mut Duties>,
    ending: Ending<K::Move>,
    time: Duration,
}

impl<'a, K: Knowledge> Round<'a, K> {
    pub(super) fn new(shared: Shared<'a, K>, run: &'a Run, free_threads: Option<usize>) -> Self {
        Self { shared, run, free_threads, stage: AtomicU8::new(OPEN) }
    }

    /// Has each of `workers` search `states` at most, on a thread of `team`.
    ///
    /// Several may end in one round. One that has decided the root, or failed in the midst of a
    /// slice, cannot go on, so its ending outranks those after which the search does.
    pub(super) fn work_in_parallel(
        &self,
        team: &Team,
        workers: ChunksMut<Worker<K>>,
        duties: &mut Duties,
        states: u64,
    ) -> Ending<K::Move> {
        let (began, threads, mut duties) = (Instant::now(), workers.len(), Some(duties));
        let part = |workers| Part {
            workers,
            duties: duties.take(),
            ending: Ok(None),
            time: Duration::ZERO,
        };
        let parts = Vec::from_iter(workers.map(part).map(Mutex::new));
        team.for_each_thread(&|thread| {
            let (part, started) = (&mut *lock(&parts[thread]), Instant::now());
            part.ending = self.work(part.workers, part.duties.take(), states, threads as u64);
            part.time = started.elapsed();
        });
        let time = began.elapsed();
        let endings = parts.iter().map(|part| {
            let part = &mut *lock(part);
            if threads > 1 {
                part.workers[0].stats.idle += time.saturating_sub(part.time);
            }
            std::mem::replace(&mut part.ending, Ok(None))
        });
        let rank = |ending: &Ending<K::Move>| match ending {
            Ok(None) => 0,
            Err(Halt::Memory { .. }) => 1,
            Err(_) => 2,
            Ok(Some(_)) => 3,
        };
        endings.rev().max_by_key(rank).expect("there is a worker")
    }

    /// Works until the round is over or this worker, one of `threads`, has spent `states`.
    pub(super) fn work(
        &self,
        workers: &mut [Worker<K>],
        mut duties: Option<&mut Duties>,
        states: u64,
        threads: u64,
    ) -> Ending<K::Move> {
        let Shared { game, table, .. } = self.shared;
        let affordable = SLICE_BYTES.div_ceil(game.heap_bytes().max(1)) as u64;
        let steps = SLICE.min(table.slots() / 4).min(affordable) as u32;
        // All threads together then report about as often as one alone.
        let per_report = (table.slots() / (UNREPORTED_PARTS * SLICE * threads)).clamp(1, threads);
        let mut reported = states_of(workers);
        let spent = reported.saturating_add(states);
        let (mut ending, mut slices) = (Ok(None), 0_u64);
        while self.stage.load(Relaxed) != OVER && states_of(workers) < spent {
            ending = self.slice(workers, duties.as_deref_mut(), steps);
            slices += 1;
            if !matches!(ending, Ok(None))
                || self.free_threads.is_some_and(|free| free != self.run.free_threads())
            {
                self.stage.store(OVER, Relaxed);
            } else if slices.is_multiple_of(per_report) {
                self.report(workers, &mut reported);
                if table.wants_to_grow(self.run) {
                    self.change_stage(OPEN, OVER);
                }
            }
        }
        self.report(workers, &mut reported);
        ending
    }

    fn slice(
        &self,
        workers: &mut [Worker<K>],
        duties: Option<&mut Duties>,
        steps: u32,
    ) -> Ending<K::Move> {
        self.run.check()?;
        if let Some(duties) = duties {
            self.see_to(duties, &workers[0])?;
        }
        let searches = workers.len();
        for worker in &mut *workers {
            worker.prepare(self.shared.game, self.run, steps, searches)?;
        }
        Worker::advance(workers, &self.shared, self.run.backend(), steps)
    }

    fn see_to(&self, duties: &mut Duties, worker: &Worker<K>) -> Result<(), Halt> {
        if let Some(file) = duties.file.as_mut().filter(|file| file.is_due())
            && self.change_stage(OPEN, SAVING)
        {
            file.save(self.shared.table)?;
            self.change_stage(SAVING, OPEN);
        }
        if let Some((began, due)) = &mut duties.reports
            && let now = Instant::now()
            && now >= *due
        {
            let standing = worker.standing(self.shared.game, self.shared.table);
            self.run.progress().set_standing(*began, Some(standing), true);
            *due = now + REPORT_PAUSE.max(500 * now.elapsed());
        }
        Ok(())
    }

    /// Tells the table and the run of the work since the states were `reported`.
    fn report(&self, workers: &mut [Worker<K>], reported: &mut u64) {
        let states = states_of(workers);
        self.run.progress().add_states(states - std::mem::replace(reported, states));
        self.shared.table.add_demand(workers.iter_mut().map(Worker::take_demand).sum());
    }

    fn change_stage(&self, from: u8, to: u8) -> bool {
        self.stage.compare_exchange(from, to, Relaxed, Relaxed).is_ok()
    }
}
