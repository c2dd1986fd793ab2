//! `lastmove geography`.

use crate::Result;
use crate::cli::Session;

/// Geography: move a token along a graph, using up edges or vertices
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove geography solve 'E?ow'")]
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
