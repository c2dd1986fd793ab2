//! Who wins a position, and with which moves.

use std::time::{Duration, Instant};

use super::{Position, SHORTCUTS, Sylver, finite};
use crate::report::{Cell, Row};
use crate::run::Run;
use crate::search::{Outcome, Shortcuts, Stats, check_order};
use crate::{Error, Halt, Result};

/// How to [`solve`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Find every winning move, not just one.
    pub all: bool,
    /// Which of [`SHORTCUTS`] to take.
    pub shortcuts: Shortcuts,
    /// A move order, by name or as an expression, to replace the solver's own.
    pub order: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self { all: false, shortcuts: SHORTCUTS, order: None }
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
    /// The limit that stopped the search. An ender is `N` even then.
    pub halt: Option<Halt>,
    /// The counters of the search.
    pub stats: Stats,
    /// How long it took.
    pub time: Duration,
}

/// Solves a position. A limit of `run` is no error: the solution holds what was proved before it.
///
/// ```
/// use lastmove::games::sylver::{Options, solve};
/// use lastmove::run::Run;
/// use lastmove::search::Outcome;
///
/// let solution = solve(&"5 7".parse()?, &Options::default(), &Run::new())?;
/// assert_eq!((solution.outcome, solution.winning_moves), (Outcome::N, vec![8]));
/// # Ok::<(), lastmove::Error>(())
/// ```
///
/// # Errors
/// If the generators have a gcd above 1.
pub fn solve(position: &Position, options: &Options, run: &Run) -> Result<Solution> {
    check_order::<Sylver<u64>>(options.order.as_deref())?;
    let started = Instant::now();
    let mut solution = Solution {
        position: position.clone(),
        outcome: Outcome::Finished,
        winning_moves: Vec::new(),
        complete: true,
        halt: None,
        stats: Stats::default(),
        time: Duration::ZERO,
    };
    if position.gcd() > 1 {
        return Err(Error::input(format!(
            "{position} has gcd {}, and must have 1",
            position.gcd()
        )));
    }
    if !position.is_finished() {
        let mut solver = finite::solver(position, options, run);
        let answer = solver.answer(position, options.all);
        solution.outcome = Outcome::of_mover(answer.wins);
        solution.winning_moves = answer.winning_moves;
        (solution.complete, solution.halt) = (answer.complete, answer.halt);
        solution.stats = solver.stats();
    }
    solution.time = started.elapsed();
    Ok(solution)
}

impl Solution {
    /// The row of `lastmove sylver solve`.
    pub fn row(&self) -> Row {
        Row::new()
            .with("generators", Cell::list(self.position.generators().iter().copied()))
            .with("frobenius", self.position.frobenius())
            .with("genus", self.position.genus())
            .with("outcome", self.outcome.name())
            .with("winning_moves", Cell::list(self.winning_moves.iter().copied()))
            .with("complete", self.complete)
            .with("states", self.stats.states)
            .with("seconds", self.time)
    }
}
