//! `lastmove value`.

use crate::Result;
use crate::cli::Session;

/// The canonical form of a game value, with its stops and temperature
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove value '{2|0} + ^*'")]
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
