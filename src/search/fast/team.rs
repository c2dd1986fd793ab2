//! The threads that search one position, and the pauses between their stretches.

use std::sync::{OnceLock, PoisonError, RwLock, RwLockReadGuard, TryLockError};
use std::thread;
use std::time::{Duration, Instant};

use super::Knowledge;
use super::busy::Busy;
use super::worker::{Context, Verdict, Worker};
use crate::Halt;
use crate::run::Run;
use crate::table::Table;

/// The expansions in a stretch, unless the table is so small that fewer would crowd it.
const STRETCH: u64 = 256;

/// The stretches that the first thread works alone. Most searches end before threads would pay.
const SOLO_STRETCHES: u64 = 24;

/// The stack that each worker may hold without a reservation.
const FREE_STACK_BYTES: u64 = 256 << 10;

type Ending<M> = Result<Verdict<M>, Halt>;

/// One search of one root.
pub(super) struct Team<'a, K: Knowledge> {
    game: &'a K,
    /// Workers hold the read lock for a stretch. Whoever grows the table takes the write lock.
    table: &'a RwLock<Table<K::Key>>,
    run: &'a Run,
    root: &'a K::Position,
    needs_move: bool,
    /// Set by the first worker that finishes or meets a limit.
    ending: OnceLock<Ending<K::Move>>,
}

impl<'a, K: Knowledge> Team<'a, K> {
    pub(super) fn new(
        game: &'a K,
        table: &'a RwLock<Table<K::Key>>,
        run: &'a Run,
        root: &'a K::Position,
        needs_move: bool,
    ) -> Self {
        Self { game, table, run, root, needs_move, ending: OnceLock::new() }
    }

    /// Searches on this thread, joined by others if it takes long. `hire` makes a further worker.
    pub(super) fn search(
        self,
        workers: &mut Vec<Worker<K>>,
        hire: impl Fn() -> Worker<K>,
    ) -> Ending<K::Move> {
        let alone = self.run.threads() == 1;
        self.start(&mut workers[0]);
        self.work(&mut workers[0], None, if alone { u64::MAX } else { SOLO_STRETCHES });
        if self.ending.get().is_none() {
            workers.resize_with(self.run.threads().max(workers.len()), hire);
            self.work_together(&mut workers[..self.run.threads()]);
        }
        self.ending.into_inner().expect("work stops only at an ending")
    }

    fn work_together(&self, workers: &mut [Worker<K>]) {
        let (busy, called) = (&Busy::new(), Instant::now());
        let (first, others) = workers.split_at_mut(1);
        thread::scope(|scope| {
            for worker in others {
                // If the system refuses a thread, the others do its share.
                _ = thread::Builder::new().spawn_scoped(scope, move || {
                    worker.stats.idle += called.elapsed();
                    self.start(worker);
                    self.work(worker, Some(busy), u64::MAX);
                });
            }
            self.work(&mut first[0], Some(busy), u64::MAX);
        });
    }

    fn start(&self, worker: &mut Worker<K>) {
        let hashed = self.read_table(&mut worker.stats.idle).hash(self.game.key(self.root));
        worker.start(self.root.clone(), hashed);
    }

    fn work(&self, worker: &mut Worker<K>, busy: Option<&Busy>, stretches: u64) {
        let mut stack = None;
        for _ in (0..stretches).take_while(|_| self.ending.get().is_none()) {
            let verdict = self.run.check().and_then(|()| {
                let bytes = worker.stack_bytes(self.game.heap_bytes());
                if bytes > FREE_STACK_BYTES {
                    stack.get_or_insert_with(|| self.run.reservation()).resize(bytes)?;
                }
                Ok(self.stretch(worker, busy))
            });
            if let Some(ending) = verdict.transpose() {
                _ = self.ending.set(ending);
            }
        }
    }

    fn stretch(&self, worker: &mut Worker<K>, busy: Option<&Busy>) -> Option<Verdict<K::Move>> {
        let table = self.read_table(&mut worker.stats.idle);
        let cx = Context { game: self.game, table: &*table, busy, needs_move: self.needs_move };
        let states_before = worker.stats.states;
        let verdict =
            worker.advance(&cx, self.run.backend(), STRETCH.min(table.slots() / 4) as u32);
        self.run.progress().add_states(worker.stats.states - states_before);
        if table.wants_to_grow(self.run) {
            drop(table);
            let asked = Instant::now();
            let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
            worker.stats.idle += asked.elapsed();
            table.grow(self.run);
        }
        verdict
    }

    fn read_table(&self, idle: &mut Duration) -> RwLockReadGuard<'a, Table<K::Key>> {
        match self.table.try_read() {
            Ok(table) => table,
            Err(TryLockError::Poisoned(table)) => table.into_inner(),
            Err(TryLockError::WouldBlock) => {
                let asked = Instant::now();
                let table = self.table.read().unwrap_or_else(PoisonError::into_inner);
                *idle += asked.elapsed();
                table
            }
        }
    }
}
