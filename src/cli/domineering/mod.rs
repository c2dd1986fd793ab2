//! `lastmove domineering`.

mod boards;
mod census;
mod readings;
mod sweep;
mod value;

use super::Session;
use super::orders::{self, Orders, measure_each};
use super::positions::Source;
use super::solve::{self, Solve};
use crate::Result;
use crate::census::Plan;
use crate::games::domineering::{Board, Player, Question};
use crate::study::{Findings, Study};
use boards::BoardArgs;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Who wins a board, and with which first moves
    #[command(after_help = "Examples:\n  lastmove domineering solve 8x8 --first left\n  \
        lastmove domineering solve '..#..|.....|.....|#....' --all")]
    Solve(Solve<SolveArgs>),
    Value(value::Arguments),
    Census(census::Arguments),
    Readings(readings::Arguments),
    Sweep(sweep::Arguments),
    /// Measure what move orders cost on boards, with each player to start
    Orders(Orders<BoardArgs>),
}

impl Command {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        match self {
            Self::Solve(arguments) => arguments.execute(session),
            Self::Value(arguments) => arguments.execute(session),
            Self::Census(arguments) => arguments.execute(session),
            Self::Readings(arguments) => arguments.execute(session),
            Self::Sweep(arguments) => arguments.execute(session),
            Self::Orders(arguments) => arguments.execute(session),
        }
    }
}

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct SolveArgs {
    /// Who starts: left (vertical) or right (horizontal) [default: each, for the outcome class]
    #[arg(long, value_name = "PLAYER")]
    first: Option<Player>,
}

impl solve::GameArgs for SolveArgs {
    type Source = BoardArgs;

    fn question(&self) -> Question {
        Question { first: self.first }
    }
}

impl orders::GameArgs for BoardArgs {
    type Position = Board;

    const EXAMPLES: [&str; 2] = [
        "lastmove domineering orders 3x7 4x5",
        "lastmove domineering orders 5x5 --order 'replies - own_moves' --by position",
    ];

    fn measure(&self, study: &Study, plan: &Plan, session: &Session) -> Result<Findings> {
        measure_each(self.read(session)?, study, plan, session)
    }
}
