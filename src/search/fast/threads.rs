//! The threads that search one position together.
//!
//! The search goes in [rounds](Round). Between two, all threads help the table to grow. When a stack
//! finds no memory, the search goes on with fewer workers, or else with a smaller table.

use std::time::Duration;

use super::abdada::BusySet;
use super::round::{Duties, Ending, Round};
use super::table_file::TableFile;
use super::worker::{Decision, Shared, Worker, states_of};
use super::{Knowledge, Sorter};
use crate::Halt;
use crate::run::{Run, Team};
use crate::table::Table;

/// The states that the first thread searches alone. Most searches end before threads would pay.
pub(super) const SOLO_STATES: u64 = 4096;

/// A solver that ends with an answer does not save less work than this.
const NOT_WORTH_SAVING: Duration = Duration::from_millis(500);

/// Makes the sorter of each thread.
pub(crate) type MakeSorter<K> = Box<dyn Fn() -> Box<dyn Sorter<K>> + Send + Sync>;

/// The workers that search on one table.
pub(super) struct SearchThreads<K: Knowledge> {
    pub(super) run: Run,
    /// Never empty. The first works on the caller's thread.
    pub(super) workers: Vec<Worker<K>>,
    pub(super) make_sorter: Option<MakeSorter<K>>,
    team: Team,
    duties: Duties,
    was_stopped: bool,
    /// How many searches the memory has room for, once it has been too little.
    most_searches: usize,
}

impl<K: Knowledge> SearchThreads<K> {
    pub(super) fn new(run: &Run) -> Self {
        Self {
            run: run.clone(),
            workers: vec![Worker::new(None)],
            make_sorter: None,
            team: Team::new(run),
            duties: Duties::default(),
            was_stopped: false,
            most_searches: usize::MAX,
        }
    }

    /// Searches about `states` states at most: on this thread, joined by the others if it takes long.
    pub(super) fn search(
        &mut self,
        (game, table): (&K, &mut Table<K::Key>),
        root: &K::Position,
        needs_move: bool,
        states: u64,
    ) -> Ending<K::Move> {
        self.workers[0].abandon();
        let ending = self.search_in_rounds((game, table), root, needs_move, states);
        if let Some(began) = self.duties.end_reports() {
            // A search that was stopped stays on show, for the status of its checkpoint.
            let standing = ending.is_err().then(|| self.workers[0].standing(game, table));
            self.run.progress().set_standing(began, standing, false);
        }
        ending
    }

    fn search_in_rounds(
        &mut self,
        (game, table): (&K, &mut Table<K::Key>),
        root: &K::Position,
        needs_move: bool,
        states: u64,
    ) -> Ending<K::Move> {
        self.resume(game, table)?;
        // The smallest table for keys that nearly fill a slot is large, and may need its turn.
        if let Err(halt) = table.reserve()
            && !self.run.is_final(halt)
        {
            return Err(halt);
        }
        let hashed = table.hash(game.key(root)).ok_or(Halt::WideKey)?;
        self.workers[0].start(root.clone(), hashed.clone());
        let (mut busy, before, mut started) = (None, self.states(), 1);
        loop {
            let spent = self.states() - before;
            if spent >= states {
                return Ok(None);
            }
            let free = (spent >= SOLO_STATES).then(|| self.run.free_threads());
            if free.is_some() {
                self.duties.begin_reports();
            }
            let (threads, in_turns) = free.map_or((1, 1), |free| self.enlist(game, table, free));
            let searches = threads * in_turns;
            for worker in self.workers.iter_mut().take(searches).skip(started) {
                worker.start(root.clone(), hashed.clone());
            }
            if searches > started {
                (busy, started) = (Some(BusySet::new(searches)), searches);
            }

            let Self { run, workers, team, duties, .. } = self;
            let busy = busy.as_ref().filter(|_| searches > 1);
            let round = Round::new(Shared { game, table, busy, needs_move }, run, free);
            let ending = if free.is_some() {
                let each = (states - spent).div_ceil(threads as u64);
                round.work_in_parallel(team, workers[..searches].chunks_mut(in_turns), duties, each)
            } else {
                round.work(&mut workers[..1], Some(duties), states.min(SOLO_STATES) - spent, 1)
            };
            match ending {
                Ok(None) => self.grow(table),
                Err(halt @ Halt::Memory { .. }) if self.frees_memory(table, halt, &mut started) => {
                }
                Ok(Some(_)) => {
                    self.grow(table);
                    return ending;
                }
                Err(_) => {
                    self.was_stopped = true;
                    return ending;
                }
            }
        }
    }

    /// Gives workers to the `free` threads, as far as the memory allows. Returns how many threads have
    /// some, and how many each.
    fn enlist(&mut self, game: &K, table: &Table<K::Key>, free: usize) -> (usize, usize) {
        let threads = free.min(self.most_searches);
        let wanted = game.searches_per_thread(table.bytes());
        let in_turns = wanted.clamp(1, self.most_searches / threads);
        let new_worker = || Worker::new(self.make_sorter.as_ref().map(|make| make()));
        self.workers.resize_with(self.workers.len().max(threads * in_turns), new_worker);
        self.team.resize(threads);
        (threads, in_turns)
    }

    pub(super) fn grow(&mut self, table: &mut Table<K::Key>) {
        if table.wants_to_grow(&self.run) {
            self.team.resize(self.run.free_threads().min(self.most_searches));
            table.enlarge(&self.run, &self.team);
        }
    }

    /// The positions expanded so far.
    pub(super) fn states(&self) -> u64 {
        states_of(&self.workers)
    }

    /// Takes the stacks of workers that are not `started`, or else stops half of those that are, or else
    /// halves the table. Returns whether the search can go on. A share keeps its table, since it will
    /// have more memory in its turn.
    fn frees_memory(&mut self, table: &mut Table<K::Key>, halt: Halt, started: &mut usize) -> bool {
        if *started > 1 && !self.workers[*started..].iter().any(Worker::has_stack) {
            *started /= 2;
            self.most_searches = *started;
        }
        if self.workers[*started..].iter().any(Worker::has_stack) {
            self.release_from(*started);
            return true;
        }
        self.run.is_final(halt) && table.halve(&self.team)
    }

    /// Frees the stacks of the workers from the `first` on.
    pub(super) fn release_from(&mut self, first: usize) {
        self.workers[first..].iter_mut().for_each(Worker::release);
        self.team.release_memory();
    }

    /// Searches with no limit on states.
    pub(super) fn decide(
        &mut self,
        (game, table): (&K, &mut Table<K::Key>),
        root: &K::Position,
        needs_move: bool,
    ) -> Result<Decision<K::Move>, Halt> {
        Ok(self
            .search((game, table), root, needs_move, u64::MAX)?
            .expect("no search spends 2^64 states"))
    }

    fn resume(&mut self, game: &K, table: &mut Table<K::Key>) -> Result<(), Halt> {
        if let (None, Some(checkpoint)) = (&self.duties.file, self.run.checkpoint())
            && let Some(identity) = game.identity()
        {
            self.team.resize(self.run.free_threads());
            self.duties.file =
                Some(TableFile::resume(checkpoint, identity, table, &self.run, &self.team)?);
        }
        Ok(())
    }

    /// Saves the table for the last time, if that is worth it.
    pub(super) fn close(&mut self, table: &Table<K::Key>) {
        if let Some(file) = &mut self.duties.file
            && (self.was_stopped || file.age() >= NOT_WORTH_SAVING)
        {
            // A failure is left with the checkpoint.
            _ = file.save(table);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::{iter, thread};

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
