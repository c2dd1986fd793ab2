//! `lastmove sylver solve`.

use crate::Result;
use crate::cli::Session;
use crate::cli::arguments::{AllArgs, InputArgs, ShortcutArgs, TimeoutArgs};
use crate::cli::orders::OrderArgs;
use crate::cli::session::Status;
use crate::games::sylver::{Options, SHORTCUTS, Sylver, solve};
use crate::input::Column;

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
    #[command(flatten)]
    order: OrderArgs,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let options = Options {
            all: self.all.all,
            shortcuts: self.shortcuts.shortcuts(SHORTCUTS)?,
            order: self.order.checked::<Sylver<u64>>()?,
        };
        let position =
            Vec::from_iter((!self.generators.is_empty()).then(|| self.generators.join(" ")));
        let column = Column::named(&["generators", "position"]);
        session.answer_each(&position, &self.input, column, &|text, task| {
            let solution = solve(&text.parse()?, &options, &self.timeout.start(task.run))?;
            if solution.halt.is_some() {
                session.raise(Status::Unknown);
            }
            let mut row = solution.row();
            if self.shortcuts.stats {
                row = row.followed_by(solution.stats.row(SHORTCUTS));
            }
            Ok(row)
        })
    }
}
