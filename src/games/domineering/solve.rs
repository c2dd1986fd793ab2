//! Who wins a board, and with which moves.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::searcher::searcher;
use super::{Board, Domineering, Move, Player, SHORTCUTS};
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
    /// Who starts. With `None` each does in turn, which gives the outcome class.
    pub first: Option<Player>,
    /// Find every winning move, not just one for each starter.
    pub all: bool,
    /// Which of [`SHORTCUTS`] to take.
    pub shortcuts: Shortcuts,
    /// Where to write a proof of the outcome, for [`verify`](crate::verify).
    pub certificate: Option<PathBuf>,
    /// A move order, by name or as an expression, to replace the solver's own.
    pub order: Option<String>,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self { first: None, all: false, shortcuts: SHORTCUTS, certificate: None, order: None }
    }
}

/// What is proved about a board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The board.
    pub board: Board,
    /// Who starts, if the question named a player.
    pub first: Option<Player>,
    /// Whether each player wins moving first, where that is known.
    wins: [Option<bool>; 2],
    /// First moves that are proved to win: Left's, then Right's, each in reading order.
    pub winning_moves: Vec<Move>,
    /// Whether no other move of a starter wins.
    pub complete: bool,
    /// Whether a certificate was written.
    pub is_certified: bool,
    /// The limit that stopped the search.
    pub halt: Option<Halt>,
    /// The counters of the search.
    pub stats: Stats,
    /// How long it took.
    pub time: Duration,
}

/// Solves a board. A limit of `run` is no error: the solution holds what was proved before it.
///
/// ```
/// use lastmove::games::domineering::{Player, SolveOptions, solve};
/// use lastmove::run::Run;
/// use lastmove::game::Outcome;
///
/// let solution = solve(&"6x7".parse()?, &SolveOptions::default(), &Run::new())?;
/// assert_eq!(solution.outcome(), Outcome::L);
/// assert_eq!(solution.winner(Player::Right), Some(Player::Left));
/// # Ok::<(), lastmove::Error>(())
/// ```
///
/// # Errors
///
/// If the board is spread so thin that the values of its regions decide it, and one of those is past
/// the limits on values; if the order is none of the game's; if the certificate cannot be written;
/// or if a checkpoint cannot be read or written.
pub fn solve(board: &Board, options: &SolveOptions, run: &Run) -> Result<Solution> {
    check_order::<Domineering<u64>>(options.order.as_deref())?;
    let started = Instant::now();
    let mut solution = Solution {
        board: board.clone(),
        first: options.first,
        wins: [None; 2],
        winning_moves: Vec::new(),
        complete: true,
        is_certified: false,
        halt: None,
        stats: Stats::default(),
        time: Duration::ZERO,
    };
    let (solver_run, _memory) = solver_run(run, options.certificate.is_some());
    let mut searcher = searcher(board, options, &solver_run);
    let starters = Player::BOTH
        .into_iter()
        .filter(|&player| options.first.is_none_or(|first| first == player));
    // The winners come before the lists of moves, which may take far longer.
    for all in [false, true].into_iter().filter(|&all| options.all || !all) {
        solution.complete = true;
        for player in starters.clone() {
            let answer = searcher.answer(board.cells(), player, all)?;
            solution.wins[player as usize] = solution.wins[player as usize].or(answer.wins);
            solution.winning_moves.extend(answer.winning_moves);
            solution.complete &= answer.complete;
            solution.halt = solution.halt.or(answer.halt);
        }
    }
    solution.winning_moves.sort_unstable();
    solution.winning_moves.dedup();
    solution.stats = searcher.stats();
    if let Some(path) = &options.certificate {
        solution.certify(&mut *searcher, path, run)?;
    }
    // Its table is saved as it goes.
    drop(searcher);
    run.check_checkpoint()?;
    solution.time = started.elapsed();
    Ok(solution)
}

impl Solution {
    /// Returns who wins when `first` starts, or `None` if that was not asked or a limit came first.
    pub fn winner(&self, first: Player) -> Option<Player> {
        self.wins[first as usize].map(|wins| if wins { first } else { first.opponent() })
    }

    /// Returns the outcome class, which is `Unknown` unless both starts are solved.
    pub fn outcome(&self) -> Outcome {
        match self.wins {
            [Some(left_wins), Some(right_wins)] => Outcome::of_starters(left_wins, right_wins),
            _ => Outcome::Unknown,
        }
    }

    /// Returns the row of `lastmove domineering solve`.
    pub fn row(&self) -> Row {
        let row = Row::new().with("board", self.board.name());
        let row = match self.first {
            None => row.with("outcome", self.outcome().name()),
            Some(first) => {
                let winner = self.winner(first).map_or(Cell::text(Outcome::Unknown), Cell::text);
                row.with("first", Cell::text(first)).with("winner", winner)
            }
        };
        row.with("winning_moves", Cell::list(self.winning_moves.iter().map(Cell::text)))
            .with("complete", self.complete)
            .with("states", self.stats.states)
            .with("seconds", self.time)
    }
}
