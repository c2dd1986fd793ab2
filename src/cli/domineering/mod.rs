//! `lastmove domineering`.

use crate::Result;
use crate::cli::Session;

/// Domineering: Left places dominoes upright, Right flat
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove domineering solve 6x6")]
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
