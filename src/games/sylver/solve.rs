//! Who wins a position, and with which moves.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::shortcuts::ENDERS;
use super::{OpenMoves, Position, SHORTCUTS, Sylver, Theorem, certificate, finite, infinite};
use crate::game::{Outcome, Shortcuts};
use crate::report::{Cell, Row};
use crate::run::Run;
use crate::search::{Stats, check_order};
use crate::solve::certificate::solver_run;
use crate::{Halt, Result};

/// How to [`solve`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Find every winning move, not just one.
    pub all: bool,
    /// Which of [`SHORTCUTS`] to take.
    pub shortcuts: Shortcuts,
    /// With gcd above 1, the largest move to try. Replies may be larger while they cost little.
    pub to: Option<u32>,
    /// Where to write a proof of the outcome, for [`verify`](crate::verify).
    pub certificate: Option<PathBuf>,
    /// A move order, by name or as an expression, to replace the solver's own.
    pub order: Option<String>,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self { all: false, shortcuts: SHORTCUTS, to: None, certificate: None, order: None }
    }
}

/// What is proved about a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The position.
    pub position: Position,
    /// `N`, `P`, `Finished`, or `Unknown` if a limit came first.
    pub outcome: Outcome,
    /// Moves that are proved to win, ascending.
    pub winning_moves: Vec<u32>,
    /// Whether no other move wins.
    pub complete: bool,
    /// The theorems that the answer rests on.
    pub theorems: Vec<Theorem>,
    /// With gcd above 1, how far the search came, if a limit left some of the question open.
    pub open: Option<OpenMoves>,
    /// Whether a certificate was written.
    pub is_certified: bool,
    /// The limit that stopped the search. An ender is `N` even then.
    pub halt: Option<Halt>,
    /// The counters of the search.
    pub stats: Stats,
    /// How long it took.
    pub time: Duration,
}

/// Solves a position. A limit of `run` is no error: the solution holds what was proved before it.
///
/// With a gcd above 2 the search may never end, so give it [`SolveOptions::to`] or a time limit.
///
/// ```
/// use lastmove::games::sylver::{SolveOptions, solve};
/// use lastmove::run::Run;
/// use lastmove::game::Outcome;
///
/// let solution = solve(&"5 7".parse()?, &SolveOptions::default(), &Run::new())?;
/// assert_eq!((solution.outcome, solution.winning_moves), (Outcome::N, vec![8]));
/// # Ok::<(), lastmove::Error>(())
/// ```
///
/// # Errors
/// If the certificate cannot be written, or a checkpoint cannot be read or written.
pub fn solve(position: &Position, options: &SolveOptions, run: &Run) -> Result<Solution> {
    check_order::<Sylver<u64>>(options.order.as_deref())?;
    let started = Instant::now();
    let mut solution = Solution {
        position: position.clone(),
        outcome: Outcome::Finished,
        winning_moves: Vec::new(),
        complete: true,
        theorems: Vec::new(),
        open: None,
        is_certified: false,
        halt: None,
        stats: Stats::default(),
        time: Duration::ZERO,
    };
    let (solver_run, _memory) = solver_run(run, options.certificate.is_some());
    if position.gcd() > 1 {
        infinite::solve(&mut solution, options, &solver_run, run)?;
    } else if position.is_finished() {
        solution.certify(options, run, |text| text.end_line())?;
    } else {
        let mut solver = finite::solver(position, options, &solver_run);
        let answer = solver.answer(position, options.all);
        solution.outcome = Outcome::of_mover(answer.wins);
        solution.winning_moves = answer.winning_moves;
        (solution.complete, solution.halt) = (answer.complete, answer.halt);
        solution.stats = solver.stats();
        solution.theorems.extend(options.shortcuts.allows(ENDERS).then_some(Theorem::Enders));
        let mv = solution.winning_moves.first().copied();
        solution.certify(options, run, |text| {
            certificate::write_finite(&mut *solver.prover(run), position, mv, text)
        })?;
    }
    run.check_checkpoint()?;
    solution.time = started.elapsed();
    Ok(solution)
}

impl Solution {
    /// The row of `lastmove sylver solve`.
    pub fn row(&self) -> Row {
        let open = self.open.as_ref();
        Row::new()
            .with("generators", Cell::list(self.position.generators().iter().copied()))
            .with("frobenius", self.position.frobenius())
            .with("genus", self.position.genus())
            .with("outcome", self.outcome.name())
            .with("winning_moves", Cell::list(self.winning_moves.iter().copied()))
            .with("complete", self.complete)
            .with("states", self.stats.states)
            .with("seconds", self.time)
            .with("theorems", Cell::list(self.theorems.iter().map(|theorem| theorem.name())))
            .with("searched_to", open.map(|open| open.searched_to))
            .with("remaining", open.map(|open| open.remaining.clone()))
            .with("ruled_out", open.map(|open| open.ruled_out.clone()))
    }
}
