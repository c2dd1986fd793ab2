//! The questions that a caller can put to the fast search.

use super::shared::SharedSolver;
use super::sorters::Sorting;
use super::threads::{MakeSorter, SearchThreads};
use super::worker::Decision;
use super::{Knowledge, Sorter, Stats};
use crate::Halt;
use crate::run::Run;
use crate::table::{Entry, Table};

/// Answers questions about the positions of one game, on one table.
///
/// A question that the table has seen costs one probe, and threads start only when a search has
/// lasted a while, so many small questions are cheap.
pub struct Solver<K: Knowledge> {
    game: K,
    table: Table<K::Key>,
    threads: SearchThreads<K>,
}

/// What a search proved about a position, even if a limit stopped it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer<M> {
    /// Whether the player to move wins, if that is known.
    pub wins: Option<bool>,
    /// Moves that are proved to win.
    pub winning_moves: Vec<M>,
    /// Whether no other move wins.
    pub complete: bool,
    /// The limit that stopped the search.
    pub halt: Option<Halt>,
    /// What that limit left of the moves, where the search can tell.
    pub(crate) unsettled: Option<Unsettled<M>>,
}

/// The moves of a position whose search is not finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unsettled<M> {
    /// Those that may still need a search.
    pub(crate) open: Vec<M>,
    /// How many others are known to lose, or to be no better than an open one.
    pub(crate) refuted: u64,
}

impl<M> Unsettled<M> {
    pub(crate) fn map<T>(self, rename: impl FnMut(M) -> T) -> Unsettled<T> {
        Unsettled { open: self.open.into_iter().map(rename).collect(), refuted: self.refuted }
    }
}

impl<M> Answer<M> {
    /// The same answer, with its moves in other terms.
    pub fn map_moves<T>(self, mut rename: impl FnMut(M) -> T) -> Answer<T> {
        let Self { wins, winning_moves, complete, halt, unsettled } = self;
        let winning_moves = winning_moves.into_iter().map(&mut rename).collect();
        Answer {
            wins,
            winning_moves,
            complete,
            halt,
            unsettled: unsettled.map(|it| it.map(rename)),
        }
    }
}

impl<K: Knowledge> Solver<K> {
    /// A solver with an empty table, within the limits of `run`.
    pub fn new(game: K, run: &Run) -> Self {
        Self { table: Table::new(game.layout(), run), threads: SearchThreads::new(run), game }
    }

    /// Tries moves in another order than the game's own. `make` is called once for each thread.
    pub fn sort_with(&mut self, make: impl Fn() -> Box<dyn Sorter<K>> + Send + Sync + 'static) {
        self.sort_by(Box::new(make));
    }

    pub(crate) fn sort_by(&mut self, make: MakeSorter<K>) {
        for worker in &mut self.threads.workers {
            worker.sorting = Some(Sorting::new(make()));
        }
        self.threads.make_sorter = Some(make);
    }

    /// Puts later questions under the limits of `run`, such as a new deadline.
    pub fn set_run(&mut self, run: &Run) {
        self.threads.run = run.clone();
    }

    /// The game.
    pub fn game(&self) -> &K {
        &self.game
    }

    /// What the table holds for `position`, without a search.
    #[inline(always)]
    pub fn look_up(&mut self, position: &K::Position) -> Option<Entry> {
        self.table.probe(&self.game.key(position))
    }

    /// The solver, for many threads that each have questions of their own.
    pub(crate) fn shared(&mut self) -> SharedSolver<'_, K> {
        SharedSolver::new(&self.game, &mut self.table, &mut self.threads)
    }

    /// Whether the player to move wins.
    ///
    /// # Errors
    /// The limit that stopped the search.
    pub fn wins(&mut self, position: &K::Position) -> Result<bool, Halt> {
        match self.look_up(position) {
            Some(entry) => Ok(entry.wins()),
            None => Ok(self.threads.decide((&self.game, &mut self.table), position, false)?.wins),
        }
    }

    /// Whether the player to move wins, or `None` if about `states` new states do not tell. What
    /// they prove stays in the table, so asking again goes further.
    ///
    /// # Errors
    /// The limit that stopped the search.
    pub fn wins_within(
        &mut self,
        position: &K::Position,
        states: u64,
    ) -> Result<Option<bool>, Halt> {
        if let Some(entry) = self.look_up(position) {
            return Ok(Some(entry.wins()));
        }
        let decision =
            self.threads.search((&self.game, &mut self.table), position, false, states)?;
        Ok(decision.map(|decision| decision.wins))
    }

    /// A winning move, or `None` if the position is lost.
    ///
    /// # Errors
    /// The limit that stopped the search.
    pub fn winning_move(&mut self, position: &K::Position) -> Result<Option<K::Move>, Halt> {
        let answer = self.answer(position, false);
        answer.halt.map_or(Ok(answer.winning_moves.first().copied()), Err)
    }

    /// The outcome with a winning move, or with `all` every one, in the game's natural order.
    pub fn answer(&mut self, position: &K::Position, all: bool) -> Answer<K::Move> {
        let wins = self.game.is_struck(position).then_some(true);
        let mut answer = Answer {
            wins,
            winning_moves: Vec::new(),
            complete: false,
            halt: None,
            unsettled: None,
        };
        answer.halt = self.fill(&mut answer, position, all).err();
        if answer.halt.is_some() && answer.unsettled.is_none() {
            let Self { game, table, .. } = self;
            let others = game.moves(position).filter(|mv| !answer.winning_moves.contains(mv));
            answer.unsettled = Unsettled::among(others, game, position, table, |_| false);
        }
        answer
    }

    fn fill(
        &mut self,
        answer: &mut Answer<K::Move>,
        position: &K::Position,
        all: bool,
    ) -> Result<(), Halt> {
        let Decision { wins, mv: found } = match self.look_up(position) {
            Some(entry) if !entry.wins() => Decision { wins: false, mv: None },
            _ => self.threads.decide((&self.game, &mut self.table), position, true).inspect_err(
                |_| {
                    answer.unsettled = self.threads.workers[0].unsettled(0, &self.game, &self.table)
                },
            )?,
        };
        (answer.wins, answer.complete) = (Some(wins), !wins);
        answer.winning_moves.extend(found);
        if !wins || (found.is_some() && !all) {
            return Ok(());
        }
        let Self { game, table, threads } = self;
        let mut earlier_winners = 0;
        for mv in game.moves(position) {
            threads.run.check()?;
            if Some(mv) != found {
                let child = game.play(position, mv);
                let child_wins = match table.probe(&game.key(&child)) {
                    Some(entry) => entry.wins(),
                    None => threads.decide((game, table), &child, false)?.wins,
                };
                if child_wins {
                    continue;
                }
                answer.winning_moves.insert(earlier_winners, mv);
                if !all {
                    return Ok(());
                }
            }
            earlier_winners += 1;
        }
        answer.complete = true;
        Ok(())
    }

    /// The positions expanded so far.
    pub fn states(&self) -> u64 {
        self.threads.states()
    }

    /// The counters of every search so far.
    pub fn stats(&self) -> Stats {
        let table = &self.table;
        let mut stats =
            Stats { table_bytes: table.bytes(), load: table.load(), ..Stats::default() };
        for worker in &self.threads.workers {
            stats += &worker.stats;
        }
        stats
    }
}

impl<K: Knowledge> Drop for Solver<K> {
    fn drop(&mut self) {
        self.threads.close(&self.table);
    }
}
