//! The released shorthand for [`crate::solve`] on one position, which only translates to and from it.

use std::path::PathBuf;
use std::time::Duration;

use super::{Details, OpenMoves, Position, Question, SHORTCUTS, Theorem};
use crate::game::{Outcome, Shortcuts};
use crate::report::Row;
use crate::run::Run;
use crate::search::Stats;
use crate::solve::{self, Attempt, Options, Solvable};
use crate::{Halt, Result};

/// How to [`solve()`].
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

/// Solves a position, as [`crate::solve::solve`] does.
///
/// # Errors
/// If the certificate cannot be written, or a checkpoint cannot be read or written.
pub fn solve(position: &Position, options: &SolveOptions, run: &Run) -> Result<Solution> {
    let SolveOptions { all, shortcuts, to, certificate, order } = options.clone();
    let (order, question) =
        (order.as_deref().map(str::parse).transpose()?, Question { to, assumptions: None });
    let options = Options { all, shortcuts, order, certificate, question, ..Options::default() };
    let solved = Attempt::make(position, &options, run)?;
    Ok(Solution {
        position: position.clone(),
        outcome: solved.outcome,
        winning_moves: solved.winning_moves,
        complete: solved.complete,
        theorems: solved.details.theorems,
        open: solved.details.open,
        is_certified: solved.is_certified,
        halt: solved.halt,
        stats: solved.stats,
        time: solved.time,
    })
}

impl Solution {
    fn general(&self) -> solve::Solution<Position> {
        let Self { outcome, winning_moves, complete, theorems, open, stats, time, .. } =
            self.clone();
        let details = Details { theorems, open, assumed: None };
        solve::Solution {
            outcome,
            winning_moves,
            complete,
            details,
            stats,
            time,
            ..Default::default()
        }
    }

    /// The row of `lastmove sylver solve`.
    pub fn row(&self) -> Row {
        self.position.row(&self.general())
    }

    /// The gaps as text, if that fits a terminal.
    pub fn picture(&self) -> Option<String> {
        self.position.picture(&self.general())
    }

    /// The gaps as an SVG picture.
    ///
    /// # Errors
    /// If it would show more than 20,000 numbers.
    pub fn plot(&self) -> Result<String> {
        self.position.plot(&self.general())
    }
}
