//! The command line: arguments in, rows out.
//!
//! Each command parses its arguments, calls the library, and hands the rows to the `Session`,
//! which owns standard output, standard error and the exit status.

mod allocator;
mod arguments;
mod bench;
mod census;
mod domineering;
mod dry_run;
mod extensions;
mod files;
mod geography;
mod manifest;
mod manual;
mod monitor;
mod orders;
mod output;
mod pace;
mod positions;
mod quantities;
mod random;
mod session;
mod signals;
mod solve;
mod sorting;
mod status;
mod streams;
mod study;
mod sums;
mod sylver;
mod tune;
mod value;
mod verify;

use std::ffi::{OsStr, OsString};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
    Status(status::Arguments),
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
            Self::Status(arguments) => arguments.execute(session),
            Self::Bench(arguments) => arguments.execute(session),
            Self::Completions(arguments) => arguments.execute(session),
            Self::Man(arguments) => arguments.execute(session),
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let shielded = shield_values(std::env::args_os());
    let words = || shielded.iter().cloned();
    let Cli { command, global } = Cli::parse_from(words());
    let files = match &command {
        Command::Merge(merge) => Files::named_in(words()).with_inputs_of(merge.files_of_shards()),
        _ => Files::named_in(words()),
    };
    #[cfg(all(feature = "profile", unix))]
    if let Some(path) = global.flamegraph.clone().filter(|_| !files.is_dry_run) {
        let sampled = |session: &Session| {
            let graph = crate::run::FlameGraph::start()?;
            command.execute(session).and(graph.save(&path))
        };
        return Session::execute(global, files, sampled).code().into();
    }
    Session::execute(global, files, |session| command.execute(session)).code().into()
}

/// Rewrites each argument such as `-1/2` or `-{1|0}`, so that clap sees a value.
///
/// The one value of a flag is joined to it by `=`, and so arrives as it was typed. Any other gets a
/// space before it, which its reader trims. After `--`, clap sees only values anyway.
fn shield_values(words: impl IntoIterator<Item = impl Into<OsString>>) -> Vec<OsString> {
    let mut words = words.into_iter().map(Into::into);
    let mut shielded: Vec<OsString> = Vec::new();
    while let Some(word) = words.next() {
        if word == "--" {
            shielded.extend([word].into_iter().chain(&mut words));
        } else if !is_value_with_minus(&word) {
            shielded.push(word);
        } else if let Some(flag) = shielded.pop_if(|last| takes_one_value(last)) {
            shielded.push([flag, "=".into(), word].into_iter().collect());
        } else {
            shielded.push([" ".into(), word].into_iter().collect());
        }
    }
    shielded
}

/// The only short flags are `-h` and `-V`, and every long one starts with a letter.
fn is_value_with_minus(word: &OsStr) -> bool {
    match word.as_encoded_bytes() {
        b"-" | b"--" | b"-h" | b"-V" => false,
        [b'-', b'-', next, ..] => !next.is_ascii_alphabetic(),
        bytes => bytes.starts_with(b"-"),
    }
}

/// Whether `word` is a long flag with one value. No name is such in one command and not in another.
fn takes_one_value(word: &OsStr) -> bool {
    let Some(name) = word.to_str().and_then(|word| word.strip_prefix("--")) else { return false };
    flags(&Cli::command()).contains(&(name, true))
}

/// The long flags of `command` and of those below it, each with whether it takes one value.
fn flags(command: &clap::Command) -> Vec<(&str, bool)> {
    let own = command.get_arguments().filter_map(|argument| {
        let takes_several = argument.get_num_args().is_some_and(|count| count.max_values() > 1);
        Some((argument.get_long()?, argument.get_action().takes_values() && !takes_several))
    });
    own.chain(command.get_subcommands().flat_map(flags)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_takes_one_value_in_every_command_or_in_none() {
        let program = Cli::command();
        let flags = flags(&program);
        for &(name, takes_one) in &flags {
            assert!(!flags.contains(&(name, !takes_one)), "--{name}");
        }
    }
}
