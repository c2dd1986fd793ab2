//! One solver for many threads, each with small questions of its own.
//!
//! They search side by side on the one table. A search that lasts waits until it has the table to
//! itself, and then gets all the solver's threads, as any other does. So does the table's growth.

use std::sync::{Mutex, PoisonError};

use crossbeam_utils::sync::{ShardedLock, ShardedLockReadGuard};

use super::Knowledge;
use super::round::Round;
use super::threads::{SOLO_STATES, SearchThreads};
use super::worker::{Decision, Shared, Worker};
use crate::Halt;
use crate::run::{Run, lock};
use crate::table::{Entry, Table};

type TableOf<K> = Table<<K as Knowledge>::Key>;

/// What makes a [`Searcher`] for each thread.
pub(crate) struct SharedSolver<'a, K: Knowledge> {
    game: &'a K,
    table: ShardedLock<&'a mut TableOf<K>>,
    threads: Mutex<&'a mut SearchThreads<K>>,
    run: Run,
}

impl<'a, K: Knowledge> SharedSolver<'a, K> {
    pub(super) fn new(
        game: &'a K,
        table: &'a mut TableOf<K>,
        threads: &'a mut SearchThreads<K>,
    ) -> Self {
        threads.release_from(0);
        let run = threads.run.clone();
        Self { game, table: ShardedLock::new(table), threads: Mutex::new(threads), run }
    }

    pub(crate) fn searcher(&'a self) -> Searcher<'a, K> {
        Searcher { solver: self, worker: [Worker::new(None)] }
    }

    /// Calls `work` once no other thread reads the table.
    fn exclusively<R>(&self, work: impl FnOnce(&mut SearchThreads<K>, &mut TableOf<K>) -> R) -> R {
        let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
        work(&mut lock(&self.threads), &mut table)
    }
}

/// One thread's way into a [`SharedSolver`].
pub(crate) struct Searcher<'a, K: Knowledge> {
    solver: &'a SharedSolver<'a, K>,
    worker: [Worker<K>; 1],
}

impl<'a, K: Knowledge> Searcher<'a, K> {
    #[inline(always)]
    pub(crate) fn game(&self) -> &'a K {
        self.solver.game
    }

    /// The table, for many look-ups. It must be dropped before this thread asks anything else.
    #[inline(always)]
    pub(crate) fn table(&self) -> ShardedLockReadGuard<'a, &'a mut TableOf<K>> {
        self.solver.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// What the table holds for `position`, without a search.
    #[inline(always)]
    pub(crate) fn look_up(&self, position: &K::Position) -> Option<Entry> {
        self.table().probe(&self.game().key(position))
    }

    /// A winning move, or `None` if the position is lost.
    #[inline(never)]
    pub(crate) fn winning_move(&mut self, position: &K::Position) -> Result<Option<K::Move>, Halt> {
        let (game, Decision { wins, mv }) = (self.game(), self.decide(position, true)?);
        if wins && mv.is_none() {
            for mv in game.moves(position) {
                if !self.decide(&game.play(position, mv), false)?.wins {
                    return Ok(Some(mv));
                }
            }
        }
        Ok(mv)
    }

    fn decide(&mut self, root: &K::Position, needs_move: bool) -> Result<Decision<K::Move>, Halt> {
        let (solver @ &SharedSolver { game, ref run, .. }, table) = (self.solver, self.table());
        let hashed = table.hash(game.key(root)).ok_or(Halt::WideKey)?;
        if let Some(entry) =
            table.probe_hashed(&hashed).filter(|entry| !(entry.wins() && needs_move))
        {
            return Ok(Decision { wins: entry.wins(), mv: None });
        }
        self.worker[0].start(root.clone(), hashed);
        let round = Round::new(Shared { game, table: &table, busy: None, needs_move }, run, None);
        let ending = round.work(&mut self.worker, None, SOLO_STATES, 1);
        let is_crowded = table.wants_to_grow(run);
        drop(table);
        match ending {
            Ok(Some(decision)) => {
                if is_crowded {
                    solver.exclusively(|threads, table| threads.grow(table));
                }
                Ok(decision)
            }
            Ok(None) | Err(Halt::Memory { .. }) => {
                self.worker[0].release();
                solver.exclusively(|threads, table| threads.decide((game, table), root, needs_move))
            }
            Err(halt) => Err(halt),
        }
    }
}
