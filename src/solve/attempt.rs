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
    /// The limits for solvers.
    pub run: &'a Run,
    /// The limits for the certificate.
    certificate_run: &'a Run,
}

impl<P: Solvable> Attempt<'_, P> {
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
        let certificate_run = &*options.timeout.map_or(Cow::Borrowed(run), limited);
        let half = options.certificate.as_ref().map(|_| half_of(certificate_run));
        let run = half.as_ref().map_or(certificate_run, |(half, _)| half);
        let mut attempt = Attempt { options, solution, run, certificate_run };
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
        let mut solver = Solver::new(game, self.run);
        if let Some(order) = &self.options.order {
            solver.sort_by(order.sorters(solver.game(), self.run)?);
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
            let run = self.certificate_run;
            Text::write(path, P::GAME, run, |text| write(text, run))?;
            self.solution.is_certified = true;
        }
        Ok(())
    }
}

/// Half of the budget, for solvers whose tables would otherwise leave none for a certificate. It is
/// taken from `run` while the reservation lasts.
fn half_of(run: &Run) -> (Run, Option<Reservation>) {
    let half = run.clone().with_memory(run.memory_bytes() / 2);
    let reservation = run.reserve(half.available_bytes()).ok();
    (half, reservation)
}
