//! `lastmove domineering`: its commands, and how they are given their boards.

mod regions;

use std::path::Path;

use super::Session;
use super::arguments::InputArgs;
use super::orders::{self, Orders, measure_each};
use super::positions::{Positions, ReadsPositions};
use super::solve::{self, Solve};
use crate::Result;
use crate::census::Plan;
use crate::games::domineering::{Board, Player, Question};
use crate::study::{Findings, Study};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Who wins a board, and with which first moves
    #[command(after_help = "Examples:\n  lastmove domineering solve 8x8 --first left\n  \
        lastmove domineering solve '..#..|.....|.....|#....' --all")]
    Solve(Solve<SolveArgs>),
    Value(regions::ValueArgs),
    Census(regions::RegionArgs),
    Readings(regions::ReadingsArgs),
    Sweep(regions::SweepArgs),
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
    type Positions = BoardArgs;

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

#[derive(clap::Args)]
pub(super) struct BoardArgs {
    /// A size such as 8x9 (rows by columns), a grid such as '..#|...' (# is blocked), or a file with
    /// a picture of one board, a row a line
    #[arg(value_name = "BOARD")]
    boards: Vec<String>,
    #[command(flatten)]
    input: InputArgs,
}

impl ReadsPositions for BoardArgs {
    type Position = Board;

    fn typed(&self) -> (Vec<String>, Option<&Path>) {
        (self.boards.clone(), self.input.path())
    }

    fn read<'a>(&'a self, session: &'a Session) -> Result<Positions<'a, Board>> {
        let mut texts = session.texts(self.typed(), Board::COLUMN)?;
        if self.input.path().is_none() {
            return Ok(Box::new(texts.map(|text| text?.map(|text| read_board(session, &text)))));
        }
        // How many lines there were, as long as each could be a row of one picture.
        let mut rows = Some(0);
        Ok(Box::new(std::iter::from_fn(move || {
            let Some(text) = texts.next() else {
                if rows.take() > Some(1) {
                    session.note("each line was taken for a board of one row; for a picture of one board, leave out --input");
                }
                return None;
            };
            Some(text.and_then(|text| {
                let is_row = text.item.chars().all(|c| c == '.' || c == '#');
                rows = rows.filter(|_| is_row).map(|rows: u64| rows + 1);
                text.map(|text| text.parse())
            }))
        })))
    }
}

/// The board that an argument spells, or else the one in the file that it names.
fn read_board(session: &Session, argument: &str) -> Result<Board> {
    let path = Path::new(argument.trim());
    argument.parse().or_else(|error| {
        let has_extension = path
            .extension()
            .and_then(|end| end.to_str())
            .is_some_and(|end| end.len() > 1 && end.chars().all(char::is_alphabetic));
        if path == Path::new("-") || path.exists() || has_extension {
            Board::read(session.open(path)?)
        } else {
            Err(error)
        }
    })
}
