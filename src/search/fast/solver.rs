//! The questions that a caller can put to the fast search.

use std::sync::{PoisonError, RwLock};

use super::team::Team;
use super::worker::{Verdict, Worker};
use super::{Knowledge, Sorter, Stats};
use crate::Halt;
use crate::run::Run;
use crate::table::{Entry, Table};

type SorterMaker<K> = Box<dyn Fn() -> Box<dyn Sorter<K>> + Send + Sync>;

/// Answers questions about the positions of one game, on one table.
///
/// A question that the table has seen costs one probe, and threads start only when a search has
/// lasted a while, so many small questions are cheap.
pub struct Solver<K: Knowledge> {
    game: K,
    run: Run,
    table: RwLock<Table<K::Key>>,
    /// Never empty. The first works on the caller's thread.
    workers: Vec<Worker<K>>,
    make_sorter: Option<SorterMaker<K>>,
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
}

impl<K: Knowledge> Solver<K> {
    /// A solver with an empty table, within the limits of `run`.
    pub fn new(game: K, run: &Run) -> Self {
        let table = RwLock::new(Table::new(game.layout(), run));
        Self { game, run: run.clone(), table, workers: vec![Worker::new(None)], make_sorter: None }
    }

    /// Tries moves in another order than the game's own. `make` is called once for each thread.
    pub fn sort_with(&mut self, make: impl Fn() -> Box<dyn Sorter<K>> + Send + Sync + 'static) {
        for worker in &mut self.workers {
            worker.sorter = Some(make());
        }
        self.make_sorter = Some(Box::new(make));
    }

    /// Puts later questions under the limits of `run`, such as a new deadline.
    pub fn set_run(&mut self, run: &Run) {
        self.run = run.clone();
    }

    /// The game.
    pub fn game(&self) -> &K {
        &self.game
    }

    /// What the table holds for `position`, without a search.
    pub fn look_up(&mut self, position: &K::Position) -> Option<Entry> {
        let table = self.table.get_mut().unwrap_or_else(PoisonError::into_inner);
        table.probe(&self.game.key(position))
    }

    /// Whether the player to move wins.
    ///
    /// # Errors
    /// The limit that stopped the search.
    pub fn wins(&mut self, position: &K::Position) -> Result<bool, Halt> {
        match self.look_up(position) {
            Some(entry) => Ok(entry.wins()),
            None => Ok(self.search(position, false)?.wins),
        }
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
        let mut answer = Answer { wins, winning_moves: Vec::new(), complete: false, halt: None };
        answer.halt = self.fill(&mut answer, position, all).err();
        answer
    }

    fn fill(
        &mut self,
        answer: &mut Answer<K::Move>,
        position: &K::Position,
        all: bool,
    ) -> Result<(), Halt> {
        let Verdict { wins, mv: found } = match self.look_up(position) {
            Some(entry) if !entry.wins() => Verdict { wins: false, mv: None },
            _ => self.search(position, true)?,
        };
        (answer.wins, answer.complete) = (Some(wins), !wins);
        answer.winning_moves.extend(found);
        if !wins || (found.is_some() && !all) {
            return Ok(());
        }
        let Self { game, run, table, workers, make_sorter } = self;
        // How many winning moves come before the one that is listed already.
        let mut place = 0;
        for mv in game.moves(position) {
            run.check()?;
            if Some(mv) == found {
                place += 1;
                continue;
            }
            let child = game.play(position, mv);
            let known =
                table.get_mut().unwrap_or_else(PoisonError::into_inner).probe(&game.key(&child));
            let child_wins = match known {
                Some(entry) => entry.wins(),
                None => {
                    let team = Team::new(&*game, table, run, &child, false);
                    team.search(workers, || hire(make_sorter))?.wins
                }
            };
            if !child_wins {
                answer.winning_moves.insert(place, mv);
                place += 1;
                if !all {
                    return Ok(());
                }
            }
        }
        answer.complete = true;
        Ok(())
    }

    fn search(&mut self, root: &K::Position, needs_move: bool) -> Result<Verdict<K::Move>, Halt> {
        Team::new(&self.game, &self.table, &self.run, root, needs_move)
            .search(&mut self.workers, || hire(&self.make_sorter))
    }

    /// The positions expanded so far.
    pub fn states(&self) -> u64 {
        self.workers.iter().map(|worker| worker.stats.states).sum()
    }

    /// The counters of every search so far.
    pub fn stats(&self) -> Stats {
        let table = self.table.read().unwrap_or_else(PoisonError::into_inner);
        let mut stats =
            Stats { table_bytes: table.bytes(), load: table.load(), ..Stats::default() };
        for worker in &self.workers {
            stats += &worker.stats;
        }
        stats
    }
}

fn hire<K: Knowledge>(make_sorter: &Option<SorterMaker<K>>) -> Worker<K> {
    Worker::new(make_sorter.as_ref().map(|make| make()))
}
