//! `lastmove domineering solve`.

use super::boards::BoardArgs;
use crate::cli::Session;
use crate::cli::arguments::{AllArgs, PlotArgs, ShortcutArgs, TimeoutArgs};
use crate::cli::session::Status;
use crate::games::domineering::{Player, SHORTCUTS, SolveOptions, solve};
use crate::{Error, Result};

/// Who wins a board, and with which first moves
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lastmove domineering solve 8x8 --first left\n  lastmove domineering solve '..#..|.....|.....|#....' --all")]
pub(super) struct Arguments {
    #[command(flatten)]
    boards: BoardArgs,
    /// Who starts: left (vertical) or right (horizontal) [default: each, for the outcome class]
    #[arg(long, value_name = "PLAYER")]
    first: Option<Player>,
    #[command(flatten)]
    all: AllArgs,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let options = SolveOptions { first: self.first, all: self.all.all, shortcuts: self.shortcuts.shortcuts(SHORTCUTS)? };
        if self.plot.plot.is_some() && !self.boards.is_single() {
            return Err(Error::input("--plot draws one board: give it as the only argument"));
        }
        self.boards.answer_each(session, &|board, task| {
            let solution = solve(&board, &options, &self.timeout.start(task.run))?;
            if solution.halt.is_some() {
                session.raise(Status::Unknown);
            }
            if let Err(error) = self.plot.save(|| solution.plot()) {
                session.report(&error);
            }
            let mut row = solution.row();
            if self.shortcuts.stats {
                row = row.followed_by(solution.stats.row(SHORTCUTS));
            }
            Ok(match task.wants_picture.then(|| solution.picture()).flatten() {
                Some(picture) => row.with_picture(picture),
                None => row,
            })
        })
    }
}
