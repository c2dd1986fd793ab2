//! `lastmove domineering orders`.

use std::path::PathBuf;

use crate::Result;
use crate::cli::Session;
use crate::cli::orders::{Items, StudyArgs, help, read};
use crate::games::domineering::{Board, Domineering, measure_orders};

/// Measure what move orders cost on boards, with each player to start
#[derive(clap::Args)]
#[command(after_help = help::<Domineering<u64>>(&[
    "lastmove domineering orders 3x7 4x5",
    "lastmove domineering orders 5x5 --order 'replies - own_moves' --by position",
]))]
pub(super) struct Arguments {
    /// Boards such as 4x5 (rows by columns) or '..#|...'
    #[arg(required_unless_present = "input", conflicts_with = "input")]
    boards: Vec<String>,
    /// Read boards from this file, one a line; - is standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    study: StudyArgs,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let boards: Items<Board> = match &self.input {
            Some(path) => read(session, path, Board::COLUMN, str::parse)?,
            None => Box::new(self.boards.iter().map(|text| text.parse())),
        };
        self.study.conduct(session, |study, plan| {
            measure_orders(boards, &study, plan, session.run(), &mut { session })
        })
    }
}
