//! The threads that search one position, a slice of expansions at a time.
//!
//! Between slices a thread looks at the clock and the stop flag, grows the table, and saves it.

use std::path::PathBuf;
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

/// The stack that each worker may hold without a reservation.
const FREE_STACK_BYTES: u64 = 512 << 10;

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
        let hashed = self.table_mut().hash(game.key(root)).ok_or(Halt::WideKey)?;
        let Self { run, table, workers, make_sorter, saving, .. } = self;
        let (saving, turnstile, ending) = (saving.as_ref(), Mutex::new(()), OnceLock::new());
        let shared = SharedSearch { game, table, turnstile, run, saving, needs_move, ending };
        let threads = run.threads();
        let solo_states = if threads == 1 { states } else { states.min(SOLO_STATES) };
        workers[0].start(root.clone(), hashed.clone());
        shared.work(&mut workers[0], None, solo_states);
        if shared.ending.get().is_none() && states > solo_states {
            let new_worker = || Worker::new(make_sorter.as_ref().map(|make| make()));
            workers.resize_with(threads.max(workers.len()), new_worker);
            for worker in &mut workers[1..threads] {
                worker.start(root.clone(), hashed.clone());
            }
            shared
                .work_in_parallel(&mut workers[..threads], (states - solo_states) / threads as u64);
        }
        let ending = shared.ending.into_inner().transpose();
        self.was_stopped |= ending.is_err();
        ending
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

/// What the workers share while they search one root.
struct SharedSearch<'a, K: Knowledge> {
    game: &'a K,
    table: &'a RwLock<Table<K::Key>>,
    /// Readers pass through it, and a writer holds it, so that the writer does not starve.
    /// Otherwise a worker would begin its next slice before the writer had woken, again and again.
    turnstile: Mutex<()>,
    run: &'a Run,
    saving: Option<&'a TableFile>,
    needs_move: bool,
    /// Set by the first worker that finishes or meets a limit.
    ending: OnceLock<Result<Decision<K::Move>, Halt>>,
}

impl<'a, K: Knowledge> SharedSearch<'a, K> {
    fn work_in_parallel(&self, workers: &mut [Worker<K>], states_each: u64) {
        let (busy, called) = (&BusySet::new(), Instant::now());
        let (first, others) = workers.split_at_mut(1);
        thread::scope(|scope| {
            for worker in others {
                // If the system refuses a thread, the others do its share.
                _ = thread::Builder::new().spawn_scoped(scope, move || {
                    worker.stats.idle += called.elapsed();
                    self.work(worker, Some(busy), states_each);
                });
            }
            self.work(&mut first[0], Some(busy), states_each);
        });
    }

    /// Works until the search has ended or this worker has spent `states`.
    fn work(&self, worker: &mut Worker<K>, busy: Option<&BusySet>, states: u64) {
        let (mut stack, spent) = (None, worker.stats.states.saturating_add(states));
        while self.ending.get().is_none() && worker.stats.states < spent {
            let decision = self.run.check().and_then(|()| {
                let bytes = worker.stack_bytes(self.game);
                if bytes > FREE_STACK_BYTES {
                    stack.get_or_insert_with(|| self.run.reservation()).resize(bytes)?;
                }
                if let Some(saving) = self.saving {
                    let table = self.read_table(&mut worker.stats.idle);
                    saving.save_after(saving.checkpoint.interval(), &table)?;
                }
                self.slice(worker, busy)
            });
            if let Some(ending) = decision.transpose() {
                _ = self.ending.set(ending);
            }
        }
    }

    fn slice(&self, worker: &mut Worker<K>, busy: Option<&BusySet>) -> Ending<K::Move> {
        let table = self.read_table(&mut worker.stats.idle);
        let cx = Slice { game: self.game, table: &*table, busy, needs_move: self.needs_move };
        let affordable = SLICE_BYTES.div_ceil(self.game.heap_bytes().max(1)) as u64;
        let steps = SLICE.min(table.slots() / 4).min(affordable);
        let states_before = worker.stats.states;
        let decision = worker.advance(&cx, self.run.backend(), steps as u32);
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
