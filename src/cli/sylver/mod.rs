//! `lastmove sylver`.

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
enum Command {}

impl Arguments {
    pub(super) fn execute(self, _session: &Session) -> Result<()> {
        match self.command {}
    }
}
