//! The command line: arguments in, rows out.
//!
//! Each command parses its arguments, calls the library, and hands the rows to the `Session`,
//! which owns standard output, standard error and the exit status.

mod allocator;
mod arguments;
mod bench;
mod census;
mod domineering;
mod extensions;
mod files;
mod geography;
mod manifest;
mod manual;
mod monitor;
mod orders;
mod output;
mod positions;
mod quantities;
mod session;
mod signals;
mod solve;
mod streams;
mod sums;
mod sylver;
mod value;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Result;
pub use allocator::Allocator;
use arguments::GlobalArgs;
use files::Files;
use session::Session;

/// An exact solver for combinatorial games
#[derive(Parser)]
#[command(
    name = "lastmove",
    version,
    max_term_width = 100,
    after_help = "\
Exit status: 0 done; 1 failed; 2 bad input; 3 something is left unknown; 130 interrupted.

Examples:
  lastmove sylver solve 16 23
  lastmove geography solve 'E?ow'
  lastmove domineering solve 6x6
  lastmove value '{2|0} + ^*'"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Sylver Coinage: name a number that is no sum of earlier ones; 1 loses
    #[command(subcommand, after_help = "Example:\n  lastmove sylver solve 16 23")]
    Sylver(sylver::Command),
    /// Geography: move a token along a graph, using up edges or vertices
    #[command(subcommand, after_help = "Example:\n  lastmove geography solve 'E?ow'")]
    Geography(geography::Command),
    /// Domineering: Left places dominoes upright, Right flat
    #[command(subcommand, after_help = "Example:\n  lastmove domineering solve 6x6")]
    Domineering(domineering::Command),
    Value(value::Arguments),
    #[command(subcommand)]
    Sums(sums::Command),
    Verify(verify::Arguments),
    Merge(census::Merge),
    Bench(bench::Arguments),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    fn execute(self, session: &Session) -> Result<()> {
        match self {
            Self::Sylver(arguments) => arguments.execute(session),
            Self::Geography(arguments) => arguments.execute(session),
            Self::Domineering(arguments) => arguments.execute(session),
            Self::Value(arguments) => arguments.execute(session),
            Self::Sums(arguments) => arguments.execute(session),
            Self::Verify(arguments) => arguments.execute(session),
            Self::Merge(arguments) => arguments.execute(session),
            Self::Bench(arguments) => arguments.execute(session),
            Self::Completions(arguments) => arguments.execute(session),
            Self::Man(arguments) => arguments.execute(session),
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let words = || std::env::args_os().map(shield_value);
    let Cli { command, global } = Cli::parse_from(words());
    let files = match &command {
        Command::Merge(merge) => Files::named_in(words()).with_inputs_of(merge.files_of_shards()),
        _ => Files::named_in(words()),
    };
    #[cfg(all(feature = "profile", unix))]
    if let Some(path) = global.flamegraph.clone() {
        let sampled = |session: &Session| {
            let graph = crate::run::FlameGraph::start()?;
            command.execute(session).and(graph.save(&path))
        };
        return Session::execute(global, files, sampled).code().into();
    }
    Session::execute(global, files, |session| command.execute(session)).code().into()
}

/// Puts a space before an argument such as `-1/2` or `-{1|0}`, so that clap sees a value.
///
/// The only short flags are `-h` and `-V`, and every long one starts with a letter.
fn shield_value(argument: OsString) -> OsString {
    let is_value = match argument.as_encoded_bytes() {
        b"-" | b"--" | b"-h" | b"-V" => false,
        [b'-', b'-', next, ..] => !next.is_ascii_alphabetic(),
        bytes => bytes.starts_with(b"-"),
    };
    if is_value { [" ".into(), argument].into_iter().collect() } else { argument }
}
