//! `lastmove sylver solve`.

use std::time::Duration;

use crate::cli::Session;
use crate::cli::arguments::{
    AllArgs, CheckpointArgs, InputArgs, PlotArgs, ShortcutArgs, TimeoutArgs,
};
use crate::cli::certificate::CertificateArgs;
use crate::cli::orders::OrderArgs;
use crate::cli::session::Status;
use crate::games::sylver::{Position, SHORTCUTS, SolveOptions, Sylver, solve};
use crate::input::Column;
use crate::{Error, Result};

/// The time limit of a search that might never end, unless the user sets a limit.
const PATIENCE: Duration = Duration::from_secs(60);

/// Who wins a position, and with which moves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove sylver solve 9 10 12 --all")]
pub(super) struct Arguments {
    /// The numbers named so far, as 16 23, 16,23, '{16, 23}' or '<16,23>'
    #[arg(allow_negative_numbers = true)]
    generators: Vec<String>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    all: AllArgs,
    /// With gcd above 1, the largest move to try. With gcd above 2 and no limit, --timeout is 60s
    #[arg(long, value_name = "N")]
    to: Option<u32>,
    #[command(flatten)]
    order: OrderArgs,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    certificate: CertificateArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let options = SolveOptions {
            all: self.all.all,
            to: self.to,
            certificate: self.certificate.path(self.input.input.is_none())?,
            shortcuts: self.shortcuts.shortcuts(SHORTCUTS)?,
            order: self.order.checked::<Sylver<u64>>()?,
        };
        let position =
            Vec::from_iter((!self.generators.is_empty()).then(|| self.generators.join(" ")));
        let column = Column::named(&["generators", "position"]);
        if self.plot.plot.is_some() && self.input.input.is_some() {
            return Err(Error::input("--plot draws one position, so it cannot go with --input"));
        }
        let checkpoint = self.checkpoint.open("sylver solve", &position, &self.input)?;
        session.answer_each(&position, &self.input, column, &|text, task| {
            let position: Position = text.parse()?;
            let mut run = self.timeout.start(task.run).with_checkpoint(checkpoint.clone());
            if position.gcd() > 2 && self.to.is_none() && self.timeout.timeout.is_none() {
                run = run.with_timeout(PATIENCE);
            }
            let solution = solve(&position, &options, &run)?;
            self.certificate.report(solution.is_certified, solution.halt, session);
            session.report_halt(solution.halt);
            if solution.open.is_some() {
                session.raise(Status::Unknown);
            }
            self.plot.save(|| solution.plot())?;
            let mut row = solution.row();
            if let Some(picture) = task.wants_picture.then(|| solution.picture()).flatten() {
                row = row.with_picture(picture);
            }
            if self.shortcuts.stats {
                row = row.followed_by(solution.stats.row(SHORTCUTS));
            }
            Ok(row)
        })
    }
}
