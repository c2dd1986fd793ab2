//! The work on one position: its limits, its solution so far, and its certificate.

use std::borrow::Cow;
use std::fmt::Display;
use std::time::Instant;

use super::certificate::Proof;
use super::{Options, Solution, Solvable, Text};
use crate::game::{Game, Outcome};
use crate::run::{Reservation, Run};
use crate::search::{Answer, Knowledge, Solver};
use crate::{Error, Halt, Result};

/// What [`Solvable::solve`] is handed.
pub struct Attempt<'a, P: Solvable> {
    /// What is asked.
    pub options: &'a Options<P>,
    /// What is proved so far.
    pub solution: Solution<P>,
    /// The limits, with the time limit of the options.
    pub run: &'a Run,
    /// The part of the budget that is set aside for solvers.
    solver_memory: Option<Reservation>,
}

impl<'a, P: Solvable> Attempt<'a, P> {
    /// Solves `position`. This is the one way in, for a lone position and for each of a batch.
    pub(crate) fn make(position: &P, options: &Options<P>, run: &Run) -> Result<Solution<P>> {
        Self::with(options, run, |attempt| position.solve(attempt))
    }

    /// Hands `work` an attempt, and returns its solution.
    pub(crate) fn with(
        options: &Options<P>,
        run: &Run,
        work: impl FnOnce(&mut Attempt<P>) -> Result<()>,
    ) -> Result<Solution<P>> {
        let (started, solution) = (Instant::now(), Solution::default());
        let limited = |timeout| Cow::Owned(run.clone().with_timeout(timeout));
        let run = &*options.timeout.map_or(Cow::Borrowed(run), limited);
        let mut attempt = Attempt { options, solution, run, solver_memory: None };
        match work(&mut attempt) {
            Err(Error::Halted(halt)) => attempt.solution.halt = Some(halt),
            worked => worked?,
        }
        // The solvers are dropped by now, and have saved their tables.
        run.check_checkpoint()?;
        match attempt.solution.halt {
            Some(fault @ Halt::WideKey) => Err(fault.into()),
            _ => Ok(Solution { time: started.elapsed(), ..attempt.solution }),
        }
    }

    /// Solves `root` by the fast search, in the order asked for, and writes the certificate if one
    /// is wanted. That calls the position `name`, and
    /// [`verify::check_game`](crate::verify::check_game) checks it.
    ///
    /// # Errors
    /// If the certificate cannot be written.
    pub fn search(
        &mut self,
        game: P::Rules,
        root: &<P::Rules as Game>::Position,
        name: impl Display,
    ) -> Result<()>
    where
        P::Rules: Knowledge<Move = P::Move>,
    {
        let run = &*self.solver_run();
        let mut solver = Solver::new(game, run);
        if let Some(order) = &self.options.order {
            solver.sort_by(order.sorters(solver.game(), run)?);
        }
        self.record(solver.answer(root, self.options.all));
        self.solution.stats = solver.stats();
        let outcome = self.solution.outcome;
        self.certify(outcome != Outcome::Unknown, |text, run| {
            text.line("position", name.to_string().split_whitespace())?;
            text.line("outcome", [outcome])?;
            Proof::write(&mut solver, [(root.clone(), outcome == Outcome::N)], text, run)
        })
    }

    /// The limits for a solver that lasts until the certificate is written. If one is wanted the
    /// solver gets half of the budget, since its table would otherwise leave none.
    pub(crate) fn solver_run(&mut self) -> Cow<'a, Run> {
        if self.options.certificate.is_none() {
            return Cow::Borrowed(self.run);
        }
        let half = self.run.clone().with_memory(self.run.memory_bytes() / 2);
        self.solver_memory = self.run.reserve(half.available_bytes()).ok();
        Cow::Owned(half)
    }

    /// Makes `answer`, which is about the root, the solution.
    pub(crate) fn record(&mut self, answer: Answer<P::Move>) {
        let Solution { outcome, winning_moves, complete, halt, .. } = &mut self.solution;
        (*outcome, *winning_moves) = (Outcome::of_mover(answer.wins), answer.winning_moves);
        (*complete, *halt) = (answer.complete, answer.halt);
    }

    /// Writes the certificate, if one is wanted and the outcome `is_known`. `write` gives the lines
    /// that follow the name of the game.
    pub(crate) fn certify(
        &mut self,
        is_known: bool,
        write: impl FnOnce(&mut Text, &Run) -> Result<()>,
    ) -> Result<()> {
        if let (true, Some(path)) = (is_known, &self.options.certificate) {
            Text::write(path, P::GAME, self.run, |text| write(text, self.run))?;
            self.solution.is_certified = true;
        }
        Ok(())
    }
}
