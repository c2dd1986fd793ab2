//! `lastmove domineering`.

mod boards;
mod census;
mod orders;
mod readings;
mod solve;
mod sweep;
mod value;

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
    Solve(solve::Arguments),
    Value(value::Arguments),
    Census(census::Arguments),
    Readings(readings::Arguments),
    Sweep(sweep::Arguments),
    Orders(orders::Arguments),
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        match self.command {
            Command::Solve(arguments) => arguments.execute(session),
            Command::Value(arguments) => arguments.execute(session),
            Command::Census(arguments) => arguments.execute(session),
            Command::Readings(arguments) => arguments.execute(session),
            Command::Sweep(arguments) => arguments.execute(session),
            Command::Orders(arguments) => arguments.execute(session),
        }
    }
}
