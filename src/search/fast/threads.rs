//! The threads that search one position, a slice of expansions at a time.
//!
//! Between slices a thread looks at the clock and the stop flag, grows the table, and saves it.
//!
//! The search goes in rounds, each with a fixed number of threads. A round ends when threads become
//! free or are taken away, or when a stack finds no memory. The search then goes on with fewer
//! threads, or else with a smaller table.

use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard};
use std::thread;
use std::time::{Duration, Instant};

use super::abdada::BusySet;
use super::worker::{Decision, Slice, Worker};
use super::{Knowledge, Sorter};
use crate::Halt;
use crate::run::{Checkpoint, Run, lock};
use crate::table::{Key, Table};

/// The expansions in a slice, unless the table is so small that fewer would crowd it.
const SLICE: u64 = 256;

/// A slice is also cut so that the positions expanded in it hold no more than this.
const SLICE_BYTES: usize = 64 << 10;

/// The states that the first thread searches alone. Most searches end before threads would pay.
const SOLO_STATES: u64 = 4096;

/// Makes the sorter of each thread.
pub(crate) type MakeSorter<K> = Box<dyn Fn() -> Box<dyn Sorter<K>> + Send + Sync>;

/// How a search ended: with a decision, with its allowance of states spent, or at a limit.
pub(super) type Ending<M> = Result<Option<Decision<M>>, Halt>;

/// A table, and the workers that search on it.
pub(super) struct SearchThreads<K: Knowledge> {
    pub(super) run: Run,
    /// Workers hold the read lock for a slice. Whoever grows the table takes the write lock.
    pub(super) table: RwLock<Table<K::Key>>,
    /// Never empty. The first works on the caller's thread.
    pub(super) workers: Vec<Worker<K>>,
    pub(super) make_sorter: Option<MakeSorter<K>>,
    /// Set by the first search, if the run has a checkpoint.
    saving: Option<TableFile>,
    was_stopped: bool,
    /// How many threads the memory has room for, once it has been too little.
    most_threads: usize,
}

impl<K: Knowledge> SearchThreads<K> {
    pub(super) fn new(game: &K, run: &Run) -> Self {
        let table = RwLock::new(Table::new(game.layout(), run));
        let workers = vec![Worker::new(None)];
        Self {
            run: run.clone(),
            table,
            workers,
            make_sorter: None,
            saving: None,
            was_stopped: false,
            most_threads: usize::MAX,
        }
    }

    pub(super) fn table_mut(&mut self) -> &mut Table<K::Key> {
        self.table.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Searches about `states` states at most: on this thread, joined by the others if it takes long.
    pub(super) fn search(
        &mut self,
        game: &K,
        root: &K::Position,
        needs_move: bool,
        states: u64,
    ) -> Ending<K::Move> {
        self.resume(game)?;
        // The smallest table for keys that nearly fill a slot is large, and may need its turn.
        if let Err(halt) = self.table_mut().reserve()
            && !self.run.is_final(halt)
        {
            return Err(halt);
        }
        let hashed = self.table_mut().hash(game.key(root)).ok_or(Halt::WideKey)?;
        self.workers[0].start(root.clone(), hashed.clone());
        let (busy, before, mut started) = (OnceLock::new(), self.states(), 1);
        loop {
            let spent = self.states() - before;
            if spent >= states {
                return Ok(None);
            }
            let is_solo = spent < SOLO_STATES;
            let free = (!is_solo).then(|| self.run.free_threads());
            let threads = free.unwrap_or(1).min(self.most_threads);
            let Self { run, table, workers, make_sorter, saving, .. } = self;
            let new_worker = || Worker::new(make_sorter.as_ref().map(|make| make()));
            workers.resize_with(threads.max(workers.len()), new_worker);
            for worker in workers.iter_mut().take(threads).skip(started) {
                worker.start(root.clone(), hashed.clone());
            }
            started = started.max(threads);
            let left = if is_solo { states.min(SOLO_STATES) } else { states } - spent;
            let round = Round {
                game,
                table,
                turnstile: Mutex::new(()),
                run,
                saving: saving.as_ref(),
                needs_move,
                busy: (threads > 1).then(|| busy.get_or_init(BusySet::new)),
                free_threads: free,
                is_over: AtomicBool::new(false),
            };
            match round.work_in_parallel(&mut workers[..threads], left.div_ceil(threads as u64)) {
                Ok(None) => {}
                Err(halt @ Halt::Memory { .. }) if self.frees_memory(halt, &mut started) => {}
                ending => {
                    self.was_stopped |= ending.is_err();
                    return ending;
                }
            }
        }
    }

    /// The positions expanded so far.
    pub(super) fn states(&self) -> u64 {
        self.workers.iter().map(|worker| worker.stats.states).sum()
    }

    /// Stops half of the `started` workers, or else halves the table. Returns whether the search can
    /// go on. A share keeps its table, since it will have more memory in its turn.
    fn frees_memory(&mut self, halt: Halt, started: &mut usize) -> bool {
        if *started > 1 {
            *started /= 2;
            self.most_threads = *started;
            self.workers[*started..].iter_mut().for_each(Worker::release);
            return true;
        }
        self.run.is_final(halt) && self.table_mut().halve()
    }

    /// Searches with no limit on states.
    pub(super) fn decide(
        &mut self,
        game: &K,
        root: &K::Position,
        needs_move: bool,
    ) -> Result<Decision<K::Move>, Halt> {
        Ok(self.search(game, root, needs_move, u64::MAX)?.expect("no search spends 2^64 states"))
    }

    fn resume(&mut self, game: &K) -> Result<(), Halt> {
        if let (None, Some(checkpoint)) = (&self.saving, self.run.checkpoint())
            && let Some(identity) = game.identity()
        {
            let table = self.table.get_mut().unwrap_or_else(PoisonError::into_inner);
            self.saving = Some(TableFile::resume(checkpoint, identity, table, &self.run)?);
        }
        Ok(())
    }
}

impl<K: Knowledge> Drop for SearchThreads<K> {
    fn drop(&mut self) {
        if let Some(saving) = self.saving.take() {
            let unsaved = if self.was_stopped { Duration::ZERO } else { NOT_WORTH_SAVING };
            // A failure is left with the checkpoint.
            _ = saving.save_after(unsaved, self.table_mut());
        }
    }
}

/// What the workers share while a fixed number of them search one root.
struct Round<'a, K: Knowledge> {
    game: &'a K,
    table: &'a RwLock<Table<K::Key>>,
    /// Readers pass through it, and a writer holds it, so that the writer does not starve.
    /// Otherwise a worker would begin its next slice before the writer had woken, again and again.
    turnstile: Mutex<()>,
    run: &'a Run,
    saving: Option<&'a TableFile>,
    needs_move: bool,
    /// Present if there are several workers.
    busy: Option<&'a BusySet>,
    /// What [`Run::free_threads`] was at the start, if a change is to end the round.
    free_threads: Option<usize>,
    /// Set by the first worker that finishes, meets a limit or sees such a change.
    is_over: AtomicBool,
}

impl<'a, K: Knowledge> Round<'a, K> {
    /// Several workers may end in one round. One that has decided the root, or failed in the midst
    /// of a slice, cannot go on, so its ending outranks those after which the search does.
    fn work_in_parallel(&self, workers: &mut [Worker<K>], states_each: u64) -> Ending<K::Move> {
        let (first, others) = workers.split_at_mut(1);
        if others.is_empty() {
            return self.work(&mut first[0], states_each);
        }
        let rank = |ending: &Ending<K::Move>| match ending {
            Ok(None) => 0,
            Err(Halt::Memory { .. }) => 1,
            Err(_) => 2,
            Ok(Some(_)) => 3,
        };
        let called = Instant::now();
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let threads = Vec::from_iter(others.iter_mut().flat_map(|worker| {
                thread::Builder::new().spawn_scoped(scope, move || {
                    worker.stats.idle += called.elapsed();
                    self.work(worker, states_each)
                })
            }));
            let own = self.work(&mut first[0], states_each);
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
                .fold(own, |ending, other| std::cmp::max_by_key(other, ending, rank))
        })
    }

    /// Works until the round has ended or this worker has spent `states`.
    fn work(&self, worker: &mut Worker<K>, states: u64) -> Ending<K::Move> {
        let spent = worker.stats.states.saturating_add(states);
        while !self.is_over.load(Relaxed) && worker.stats.states < spent {
            let ending = self.run.check().and_then(|()| self.slice(worker));
            if !matches!(ending, Ok(None))
                || self.free_threads.is_some_and(|free| free != self.run.free_threads())
            {
                self.is_over.store(true, Relaxed);
                return ending;
            }
        }
        Ok(None)
    }

    fn slice(&self, worker: &mut Worker<K>) -> Ending<K::Move> {
        let Self { game, busy, needs_move, .. } = *self;
        let table = self.read_table(&mut worker.stats.idle);
        if let Some(saving) = self.saving {
            saving.save_after(saving.checkpoint.interval(), &table)?;
        }
        let affordable = SLICE_BYTES.div_ceil(game.heap_bytes().max(1)) as u64;
        let steps = SLICE.min(table.slots() / 4).min(affordable) as u32;
        worker.prepare(game, self.run, steps)?;
        let states_before = worker.stats.states;
        let cx = Slice { game, table: &*table, busy, needs_move };
        let decision = worker.advance(&cx, self.run.backend(), steps);
        self.run.progress().add_states(worker.stats.states - states_before);
        if table.wants_to_grow(self.run) {
            drop(table);
            let asked = Instant::now();
            let _held = lock(&self.turnstile);
            let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
            worker.stats.idle += asked.elapsed();
            table.enlarge(self.run);
        }
        decision
    }

    fn read_table(&self, idle: &mut Duration) -> RwLockReadGuard<'a, Table<K::Key>> {
        let _passing = self.turnstile.try_lock().unwrap_or_else(|_| {
            let asked = Instant::now();
            let passing = lock(&self.turnstile);
            *idle += asked.elapsed();
            passing
        });
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A solver that ends with an answer does not save less work than this.
const NOT_WORTH_SAVING: Duration = Duration::from_millis(500);

/// The file of a checkpoint in which one table is saved, and from which it resumes.
struct TableFile {
    checkpoint: Checkpoint,
    identity: String,
    path: PathBuf,
    /// When the file was last up to date. Whoever saves holds the lock.
    saved: Mutex<Instant>,
}

impl TableFile {
    /// Fills `table` from the checkpoint, if that has it.
    fn resume<K: Key>(
        checkpoint: &Checkpoint,
        identity: String,
        table: &mut Table<K>,
        run: &Run,
    ) -> Result<Self, Halt> {
        let path = checkpoint.table_path(&identity);
        if path.exists() {
            table.restore(&path, &identity, run).map_err(|error| checkpoint.fail(error))?;
        }
        Ok(Self {
            checkpoint: checkpoint.clone(),
            identity,
            path,
            saved: Mutex::new(Instant::now()),
        })
    }

    /// Saves `table`, if the file is at least `unsaved` behind it.
    fn save_after<K: Key>(&self, unsaved: Duration, table: &Table<K>) -> Result<(), Halt> {
        if let Ok(mut saved) = self.saved.try_lock()
            && saved.elapsed() >= unsaved
        {
            table.save(&self.path, &self.identity).map_err(|error| self.checkpoint.fail(error))?;
            *saved = Instant::now();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;
    use crate::game::Game;
    use crate::run::Turns;
    use crate::search::{Node, Solver, Step};
    use crate::table::Layout;

    /// The first thread tries losing moves of the root without end. The second takes the free
    /// threads away, waits until the first has ended the round for that, and then `ends` its own.
    struct LateEnding<'a> {
        turns: &'a Turns,
        has_begun: AtomicBool,
        ends: Step<u64>,
    }

    impl Game for LateEnding<'_> {
        type Position = u64;
        type Move = u64;

        fn moves(&self, _: &u64) -> impl Iterator<Item = u64> {
            iter::empty()
        }

        fn play(&self, _: &u64, child: u64) -> u64 {
            child
        }
    }

    impl Knowledge for LateEnding<'_> {
        type Key = u64;
        type Scratch = u64;
        type Learning = ();

        fn layout(&self) -> Layout {
            Layout::new(40)
        }

        fn key(&self, &position: &u64) -> u64 {
            position
        }

        fn expand(&self, node: &mut Node<'_, Self>) -> Step<u64> {
            if *node.position > 0 {
                return Step::Won;
            }
            if node.is_fresh() && self.has_begun.swap(true, Relaxed) {
                self.turns.take(|_| Ok(())).unwrap();
                thread::sleep(Duration::from_millis(50));
                return self.ends.clone();
            }
            *node.scratch += 1;
            node.push(*node.scratch, *node.scratch);
            Step::More
        }
    }

    #[test]
    fn an_ending_counts_although_another_thread_has_ended_the_round() {
        for (ends, expected) in [(Step::Won, Ok(true)), (Step::Ask(u64::MAX), Err(Halt::WideKey))] {
            let turns = Turns::new(&Run::new().with_threads(2).with_memory(256 << 20));
            let found = turns.take(|run| {
                let game =
                    LateEnding { turns: &turns, has_begun: false.into(), ends: ends.clone() };
                Ok(Solver::new(game, run).wins_within(&0, 1 << 22))
            });
            assert_eq!(found.unwrap(), expected.map(Some));
        }
    }
}
