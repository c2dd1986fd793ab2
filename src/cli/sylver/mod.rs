//! `lastmove sylver`.

mod census;
mod solve;
mod sweep;

use crate::Result;
use crate::cli::Session;

/// Sylver Coinage: name a number that is no sum of earlier ones; 1 loses
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove sylver solve 16 23")]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Solve(solve::Arguments),
    Sweep(sweep::Arguments),
    Census(census::Arguments),
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        match self.command {
            Command::Solve(arguments) => arguments.execute(session),
            Command::Sweep(arguments) => arguments.execute(session),
            Command::Census(arguments) => arguments.execute(session),
        }
    }
}
