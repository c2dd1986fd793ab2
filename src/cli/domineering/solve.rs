//! `lastmove domineering solve`.

use super::boards::BoardArgs;
use crate::cli::Session;
use crate::cli::arguments::{AllArgs, CheckpointArgs, PlotArgs, ShortcutArgs, TimeoutArgs};
use crate::cli::certificate::CertificateArgs;
use crate::cli::orders::OrderArgs;
use crate::games::domineering::{Domineering, Player, SHORTCUTS, SolveOptions, solve};
use crate::{Error, Result};

/// Who wins a board, and with which first moves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lastmove domineering solve 8x8 --first left\n  lastmove domineering solve '..#..|.....|.....|#....' --all"
)]
pub(super) struct Arguments {
    #[command(flatten)]
    boards: BoardArgs,
    /// Who starts: left (vertical) or right (horizontal) [default: each, for the outcome class]
    #[arg(long, value_name = "PLAYER")]
    first: Option<Player>,
    #[command(flatten)]
    all: AllArgs,
    #[command(flatten)]
    order: OrderArgs,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
    #[command(flatten)]
    plot: PlotArgs,
    #[command(flatten)]
    certificate: CertificateArgs,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let options = SolveOptions {
            first: self.first,
            all: self.all.all,
            certificate: self.certificate.path(self.boards.is_single())?,
            shortcuts: self.shortcuts.shortcuts(SHORTCUTS)?,
            order: self.order.checked::<Domineering<u64>>()?,
        };
        if self.plot.plot.is_some() && !self.boards.is_single() {
            return Err(Error::input("--plot draws one board: give it as the only argument"));
        }
        let BoardArgs { boards, input } = &self.boards;
        let checkpoint = self.checkpoint.open("domineering solve", boards, input)?;
        self.boards.answer_each(session, &|board, task| {
            let run = self.timeout.start(task.run).with_checkpoint(checkpoint.clone());
            let solution = solve(&board, &options, &run)?;
            self.certificate.report(solution.is_certified, solution.halt, session);
            session.report_halt(solution.halt);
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
