//! One interface to a game's solver, whatever the width of its sets and keys.

use crate::Halt;
use crate::run::Run;
use crate::search::{Answer, Knowledge, Solver, Stats};

/// A form of a game for the fast search, and how it stands for plain positions `P` and moves `M`.
pub(crate) trait Encoding<P, M>: Knowledge {
    fn encode(&self, position: &P) -> Self::Position;

    fn decode(&self, mv: Self::Move) -> M;
}

/// Gives one thread a winning move of each position, or `None` if it is lost.
pub(crate) type Adviser<'a, P, M> = Box<dyn FnMut(&P) -> Result<Option<M>, Halt> + Send + 'a>;

/// Work for many threads, with the means to make an [`Adviser`] for each.
pub(crate) type Advised<'w, P, M> =
    &'w mut dyn for<'a> FnMut(&'a dyn Fn() -> Adviser<'a, P, M>) -> crate::Result<()>;

/// A [`Solver`] in terms of plain positions and moves.
pub(crate) trait AnyWidth<P, M> {
    fn answer(&mut self, position: &P, all: bool) -> Answer<M>;

    fn wins_within(&mut self, position: &P, states: u64) -> Result<Option<bool>, Halt>;

    fn set_run(&mut self, run: &Run);

    fn states(&self) -> u64;

    fn stats(&self) -> Stats;

    fn advise(&mut self, work: Advised<P, M>) -> crate::Result<()>;

    fn wins(&mut self, position: &P) -> Result<bool, Halt> {
        Ok(self.wins_within(position, u64::MAX)?.expect("no search spends 2^64 states"))
    }

    fn winning_move(&mut self, position: &P) -> Result<Option<M>, Halt> {
        let Answer { winning_moves, halt, .. } = self.answer(position, false);
        halt.map_or(Ok(winning_moves.into_iter().next()), Err)
    }
}

impl<K: Encoding<P, M>, P, M> AnyWidth<P, M> for Solver<K> {
    fn answer(&mut self, position: &P, all: bool) -> Answer<M> {
        self.answer(&self.game().encode(position), all).map_moves(|mv| self.game().decode(mv))
    }

    fn wins_within(&mut self, position: &P, states: u64) -> Result<Option<bool>, Halt> {
        self.wins_within(&self.game().encode(position), states)
    }

    fn set_run(&mut self, run: &Run) {
        self.set_run(run);
    }

    fn states(&self) -> u64 {
        self.states()
    }

    fn stats(&self) -> Stats {
        self.stats()
    }

    fn advise(&mut self, work: Advised<P, M>) -> crate::Result<()> {
        let solver = self.shared();
        work(&|| {
            let mut searcher = solver.searcher();
            Box::new(move |position| {
                let game = searcher.game();
                Ok(searcher.winning_move(&game.encode(position))?.map(|mv| game.decode(mv)))
            })
        })
    }
}
