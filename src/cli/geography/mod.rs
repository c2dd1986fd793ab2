//! `lastmove geography`.

mod census;
mod criteria;
mod graphs;
mod profiles;
mod reading;
mod solve;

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
enum Command {
    Solve(solve::Arguments),
    Census(census::Arguments),
    Criteria(criteria::Arguments),
    Profiles(profiles::Arguments),
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        match self.command {
            Command::Solve(arguments) => arguments.execute(session),
            Command::Census(arguments) => arguments.execute(session),
            Command::Criteria(arguments) => arguments.execute(session),
            Command::Profiles(arguments) => arguments.execute(session),
        }
    }
}
