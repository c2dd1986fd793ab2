//! `lastmove sylver sweep`.

use crate::cli::Session;
use crate::cli::arguments::{CheckpointArgs, ShortcutArgs, TimeoutArgs};
use crate::games::sylver::{Position, SHORTCUTS, Sweep};
use crate::{Error, Result};

/// Solve a position plus each move in a range
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove sylver sweep 8 30 34 --to 201")]
pub(super) struct Arguments {
    /// The numbers named so far, as 8 30 34 or '{8,30,34}'
    #[arg(required = true, allow_negative_numbers = true)]
    generators: Vec<String>,
    /// The smallest move to try
    #[arg(long, value_name = "N", default_value_t = 2)]
    from: u32,
    /// The largest move to try [default with gcd 1: the largest there is]
    #[arg(long, value_name = "N")]
    to: Option<u32>,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let position: Position = self.generators.join(" ").trim().parse()?;
        let to = self.to.or((position.gcd() == 1).then_some(u32::MAX)).ok_or_else(|| {
            Error::input(format!("{position} has infinitely many moves: give the last with --to"))
        })?;
        if self.from > to.max(2) {
            return Err(Error::input(format!("--from {} is above --to {to}", self.from)));
        }
        let sweep = Sweep {
            timeout: self.timeout.timeout,
            shortcuts: self.shortcuts.shortcuts(SHORTCUTS)?,
            checkpoint: self.checkpoint.checkpoint,
            checkpoint_every: self.checkpoint.checkpoint_every,
            ..Sweep::new(self.from..=to)
        };
        let stats = sweep.run(&position, session.run(), |swept| session.emit(swept.row()))?;
        if self.shortcuts.stats {
            for (name, cell) in stats.row(SHORTCUTS).fields() {
                session.note(format_args!("{name}: {}", cell.for_people()));
            }
        }
        Ok(())
    }
}
