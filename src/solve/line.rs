//! Plays a solved position out to its end.
//!
//! The winner asks the solver that has just answered, whose table already holds most of the line.
//! Every move of the loser's loses, so the game picks one by a fixed rule.

use super::{Attempt, Solvable, contradiction_in};
use crate::game::Outcome;
use crate::search::{Knowledge, Solver};
use crate::{Error, Result};

/// A game in progress, which starts at the position that was solved.
pub(crate) trait Line {
    type Move;

    /// A winning move for the player to move, if there is one.
    fn winning_move(&mut self) -> Result<Option<Self::Move>>;

    /// The move of a player who is lost, or `None` if the game is over.
    fn losing_move(&self) -> Option<Self::Move>;

    /// Makes the legal move `mv`.
    fn play(&mut self, mv: &Self::Move) -> Result<()>;
}

impl<P: Solvable> Attempt<'_, P> {
    /// Plays out the line that `start` gives, if one is wanted, the outcome is known and no limit
    /// has been met. It opens with the first of the solution's winning moves, or else the loser does.
    pub(crate) fn play_out<L: Line<Move = P::Move>>(
        &mut self,
        start: impl FnOnce() -> Result<L>,
    ) -> Result<()> {
        let is_settled = self.solution.outcome != Outcome::Unknown && self.solution.halt.is_none();
        if self.options.line && is_settled {
            match self.moves_of(start()?) {
                Err(Error::Halted(halt)) => self.solution.halt = Some(halt),
                moves => self.solution.play = Some(moves?),
            }
        }
        Ok(())
    }

    fn moves_of(&self, mut line: impl Line<Move = P::Move>) -> Result<Vec<P::Move>> {
        let (mut moves, mut winning) = (Vec::new(), self.solution.winning_moves.first().cloned());
        loop {
            if let Some(mv) = winning {
                line.play(&mv)?;
                moves.push(mv);
            }
            let Some(mv) = line.losing_move() else { return Ok(moves) };
            line.play(&mv)?;
            moves.push(mv);
            self.run.check()?;
            winning = Some(line.winning_move()?.ok_or_else(|| contradiction_in("play"))?);
        }
    }
}

/// The line of any game, in which the loser makes the first move in the natural order.
pub(super) struct SearchedLine<'a, K: Knowledge> {
    pub(super) solver: &'a mut Solver<K>,
    pub(super) position: K::Position,
}

impl<K: Knowledge> Line for SearchedLine<'_, K> {
    type Move = K::Move;

    fn winning_move(&mut self) -> Result<Option<K::Move>> {
        Ok(self.solver.winning_move(&self.position)?)
    }

    fn losing_move(&self) -> Option<K::Move> {
        self.solver.game().moves(&self.position).next()
    }

    fn play(&mut self, &mv: &K::Move) -> Result<()> {
        self.position = self.solver.game().play(&self.position, mv);
        Ok(())
    }
}
