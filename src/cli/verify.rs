//! `lastmove verify`.

use crate::Result;
use crate::cli::Session;

/// Check a certificate, with rules that share nothing with the solvers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove verify proof.cert")]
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
