//! `lastmove sums`.

use crate::Result;
use crate::cli::Session;

/// Studies of what the parts of a sum tell about who wins it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove sums bounds --days 2,2")]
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
