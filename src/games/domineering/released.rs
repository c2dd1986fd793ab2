//! The released shorthand for [`crate::solve`] on one board, which only translates to and from it.

use std::path::PathBuf;
use std::time::Duration;

use super::{Board, Details, Move, Player, Question, SHORTCUTS};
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

/// Solves a board, as [`crate::solve::solve`] does.
///
/// # Errors
/// As for that, and if the order is none of the game's.
pub fn solve(board: &Board, options: &SolveOptions, run: &Run) -> Result<Solution> {
    let SolveOptions { first, all, shortcuts, certificate, order } = options.clone();
    let (order, question) =
        (order.as_deref().map(str::parse).transpose()?, Question { first, plus: None });
    let options = Options { all, shortcuts, order, certificate, question, ..Options::default() };
    let solve::Solution {
        winning_moves, complete, details, is_certified, halt, stats, time, ..
    } = Attempt::make(board, &options, run)?;
    let (board, wins) = (board.clone(), details.wins);
    Ok(Solution { board, first, wins, winning_moves, complete, is_certified, halt, stats, time })
}

impl Solution {
    fn general(&self) -> solve::Solution<Board> {
        let Self { first, wins, winning_moves, complete, stats, time, .. } = self.clone();
        let (outcome, details) = (self.outcome(), Details { first, wins, ..Details::default() });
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

    /// Returns who wins when `first` starts, or `None` if that was not asked or a limit came first.
    pub fn winner(&self, first: Player) -> Option<Player> {
        Details { wins: self.wins, ..Details::default() }.winner(first)
    }

    /// Returns the outcome class, which is `Unknown` unless both starts are solved.
    pub fn outcome(&self) -> Outcome {
        Details { wins: self.wins, ..Details::default() }.outcome()
    }

    /// Returns the row of `lastmove domineering solve`.
    pub fn row(&self) -> Row {
        self.board.row(&self.general())
    }

    /// Returns the board with its winning moves as text, if that fits a terminal.
    pub fn picture(&self) -> Option<String> {
        self.board.picture(&self.general())
    }

    /// Returns an SVG picture of the board for each starter, with that player's winning moves on it.
    ///
    /// # Errors
    /// If the drawing library fails.
    pub fn plot(&self) -> Result<String> {
        self.board.plot(&self.general())
    }
}
