//! `lastmove domineering`.

mod orders;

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
enum Command {
    Orders(orders::Arguments),
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        match self.command {
            Command::Orders(arguments) => arguments.execute(session),
        }
    }
}
