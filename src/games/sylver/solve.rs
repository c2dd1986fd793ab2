//! Who wins a position, and with which moves.

use std::fmt::Display;

use super::assumptions::{self, Assumptions, Premises};
use super::orders::Widest;
use super::play::SylverLine;
use super::shortcuts::ENDERS;
use super::{
    OpenMoves, Position, SHORTCUTS, Sylver, Theorem, certificate, infinite, kunz, picture,
};
use crate::game::certificate::FIRST_VERSION;
use crate::game::{Outcome, Shortcuts};
use crate::report::{Cell, Row};
use crate::solve::{Attempt, Solution, Solvable};
use crate::{Error, Result};

const NEEDS_PROOF: &str = "a certificate or a line would need the search that an assumption spares";

/// What only Sylver Coinage asks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Question {
    /// With gcd above 1, the largest move to try. Replies may be larger while they cost little.
    /// With gcd above 2 the search may never end, so it needs this or a time limit.
    pub to: Option<u32>,
    /// Positions to take as `P`. They go with neither a certificate nor a line.
    pub assumptions: Option<Assumptions>,
}

/// What only Sylver Coinage finds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Details {
    /// The theorems that the answer rests on.
    pub theorems: Vec<Theorem>,
    /// With gcd above 1, how far the search came, if a limit left some of the question open.
    pub open: Option<OpenMoves>,
    /// If there were assumptions, those that the search met. The answer rests on no others.
    pub assumed: Option<Vec<Position>>,
}

/// A position that holds 1 is `Finished`. An ender is `N` even if a limit stops the search.
impl Solvable for Position {
    const GAME: &'static str = "sylver";
    const SHORTCUTS: Shortcuts = SHORTCUTS;
    type Rules = Sylver<Widest>;
    type Move = u32;
    type Question = Question;
    type Details = Details;

    fn solve(&self, attempt: &mut Attempt<Self>) -> Result<()> {
        let (options, assumptions) =
            (attempt.options, attempt.options.question.assumptions.as_ref());
        if assumptions.is_some() && (options.line || options.certificate.is_some()) {
            return Err(Error::input(NEEDS_PROOF));
        }
        attempt.solution.details.assumed = assumptions.map(|_| Vec::new());
        if self.gcd() > 1 {
            return infinite::solve(self, attempt);
        } else if self.is_finished() {
            (attempt.solution.outcome, attempt.solution.complete) = (Outcome::Finished, true);
            attempt.solution.play = attempt.options.line.then(Vec::new);
            return certificate::write(self, FIRST_VERSION, attempt, |text, _| text.end_line());
        }
        let premises = Premises::new(assumptions, self, attempt.run);
        let mut solver = kunz::solver(self, options, &premises, &attempt.solver_run());
        attempt.record(solver.answer(self, options.all));
        let reply = |position: &Self| Ok(solver.winning_move(position)?);
        attempt.play_out(|| Ok(SylverLine { position: self.clone(), reply }))?;
        let solution = &mut attempt.solution;
        (solution.stats, solution.details.assumed) = (solver.stats(), premises.met());
        if options.shortcuts.allows(ENDERS) {
            solution.details.theorems.push(Theorem::Enders);
        }
        let mv = solution.winning_moves.first().copied();
        certificate::write(self, FIRST_VERSION, attempt, |text, run| {
            solver.prove(run, &mut |prover| certificate::write_finite(prover, self, mv, text))
        })
    }

    fn row(&self, solution: &Solution<Self>) -> Row {
        let (theorems, open) = (&solution.details.theorems, solution.details.open.as_ref());
        Row::new()
            .with("generators", Cell::list(self.generators().iter().copied()))
            .with("frobenius", self.frobenius())
            .with("genus", self.genus())
            .followed_by(solution.outcome_fields(|&number| number))
            .with("theorems", Cell::list(theorems.iter().map(|theorem| theorem.name())))
            .with("searched_to", open.map(|open| open.searched_to))
            .with("remaining", open.map(|open| open.remaining.clone()))
            .with("ruled_out", open.map(|open| open.ruled_out.clone()))
            .followed_by(assumptions::field(solution.details.assumed.as_deref()))
            .followed_by(solution.play_field(|&number| number))
    }

    fn is_open(solution: &Solution<Self>) -> bool {
        solution.details.open.is_some()
    }

    fn identity(&self, Question { to, assumptions }: &Question) -> Option<impl Display> {
        let to = to.filter(|_| self.gcd() > 1);
        let to = to.map(|to| format!(" to {to}")).unwrap_or_default();
        Some(format!("{self}{to}{}", assumptions::suffix(assumptions.as_ref().map(|a| a.digest))))
    }

    fn picture(&self, solution: &Solution<Self>) -> Option<String> {
        picture::text(self, &solution.winning_moves)
    }

    fn plot(&self, solution: &Solution<Self>) -> Result<String> {
        picture::svg(self, &solution.winning_moves, solution.outcome)
    }
}
