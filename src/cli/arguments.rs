//! The flags that several commands share. A command takes a group with `#[command(flatten)]`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::Session;
use super::quantities::{parse_bytes, parse_duration};
use crate::Result;
use crate::bits::Backend;
use crate::census::Plan;
use crate::game::Shortcuts;
use crate::report::{Condition, Format};
use crate::run::Run;
use crate::solve::{After, Playable};

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub(super) struct GlobalArgs {
    /// How rows are written; spreadsheet is CSV whose values stay text [default: table, or as the name of --output suggests]
    #[arg(long, global = true, ignore_case = true, value_parser = one_of(FORMATS))]
    pub(super) format: Option<Format>,
    /// Write the rows to this file
    #[arg(long, global = true, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Write only these fields, in this order
    #[arg(long, global = true, value_name = "FIELDS", value_delimiter = ',')]
    pub(super) columns: Vec<String>,
    /// Write the rows at the end, sorted by these fields; -FIELD descends
    #[arg(long, global = true, value_name = "FIELDS", value_delimiter = ',')]
    pub(super) sort: Vec<String>,
    /// How many threads work [default: all the cores that the process may use]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// The memory budget of the whole process, such as 4GiB [default: half of what it may use]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_bytes)]
    memory: Option<u64>,
    /// The vector instructions: portable, avx2, avx512 or neon [default: the best there is]
    #[arg(long, global = true, value_name = "NAME")]
    simd: Option<Backend>,
    /// Log progress to standard error even if that is no terminal
    #[arg(long, global = true)]
    pub(super) progress: bool,
    /// Record the version, command, seed, back end, threads, time and peak memory, as JSON
    #[arg(long, global = true, value_name = "FILE")]
    pub(super) manifest: Option<PathBuf>,
    /// Sample the command's stacks, and write their flame graph
    #[cfg(all(feature = "profile", unix))]
    #[arg(long, global = true, value_name = "FILE.svg")]
    pub(super) flamegraph: Option<PathBuf>,
}

const FORMATS: [(&str, Format); 8] = [
    ("table", Format::Table),
    ("csv", Format::Csv),
    ("json", Format::Json),
    ("tsv", Format::Tsv),
    ("spreadsheet", Format::Spreadsheet),
    ("latex", Format::Latex),
    ("markdown", Format::Markdown),
    ("parquet", Format::Parquet),
];

/// Parses a flag that takes one of these names, which its help lists, to the value beside the name.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (impl Into<PossibleValue>, T)>,
) -> impl TypedValueParser<Value = T> {
    let (names, values): (Vec<PossibleValue>, Vec<T>) =
        choices.into_iter().map(|(name, value)| (name.into(), value)).unzip();
    PossibleValuesParser::new(names.clone()).map(move |typed| {
        let chosen = names.iter().position(|name| name.matches(&typed, true));
        values[chosen.expect("clap has refused any other name")]
    })
}

impl GlobalArgs {
    /// Drops the flags that describe the rows of the real run, and returns the file of those.
    pub(super) fn leave_to_trials(&mut self) -> PathBuf {
        (self.columns, self.sort, self.manifest) = Default::default();
        self.format = self.format.filter(|&format| format != Format::Parquet);
        self.output.take().unwrap_or_default()
    }

    pub(super) fn run(&self) -> Run {
        let mut run = Run::new();
        if let Some(threads) = self.threads {
            run = run.with_threads(threads.into());
        }
        if let Some(bytes) = self.memory {
            run = run.with_memory(bytes);
        }
        if let Some(backend) = self.simd {
            run = run.with_backend(backend);
        }
        run.of_process()
    }
}

#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// Read positions from this file, one a line; - is standard input
    #[arg(id = "input", long, value_name = "FILE")]
    pub(super) path: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct AfterArgs {
    /// Play these moves first, written as rows print them, and take the position that they leave
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    after: Vec<String>,
}

impl AfterArgs {
    /// The moves. `question` becomes the one that follows them.
    pub(super) fn read<P: Playable>(&self, question: &mut P::Question) -> Result<After<P>> {
        After::read(&self.after, question).map_err(|error| error.in_source("--after"))
    }
}

#[derive(clap::Args)]
pub(super) struct TimeoutArgs {
    /// Give up on a position after this long, such as 90s or 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub(super) timeout: Option<Duration>,
}

impl TimeoutArgs {
    /// The run for a position whose time starts now.
    pub(super) fn start(&self, run: &Run) -> Run {
        self.timeout.map_or_else(|| run.clone(), |timeout| run.clone().with_timeout(timeout))
    }
}

#[derive(clap::Args)]
pub(super) struct ShortcutArgs {
    /// Add the counters of the table, the shortcuts and the threads to each row
    #[arg(long)]
    pub(super) stats: bool,
    /// Switch off a shortcut, or `all`; an unknown name lists them (repeatable)
    #[arg(long, value_name = "SHORTCUT", value_delimiter = ',')]
    without: Vec<String>,
}

impl ShortcutArgs {
    /// `all`, less those that are switched off.
    pub(super) fn shortcuts(&self, all: Shortcuts) -> Result<Shortcuts> {
        let chosen = self.without.iter().try_fold(all, |rest, name| rest.without(name.trim()));
        chosen.map_err(|error| error.in_source("--without"))
    }
}

#[derive(clap::Args)]
pub(super) struct ListArgs {
    /// Give a row for each object, not totals
    #[arg(long)]
    pub(super) list: bool,
    /// List only the objects whose fields meet this condition, such as 'outcome == P'
    #[arg(long = "where", value_name = "EXPRESSION", value_parser = parse_condition)]
    pub(super) condition: Option<(String, Condition)>,
}

pub(super) fn parse_condition(text: &str) -> Result<(String, Condition)> {
    Ok((text.to_owned(), text.trim().parse()?))
}

#[derive(clap::Args)]
pub(super) struct PlotArgs {
    /// Draw the result into this SVG file
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

impl PlotArgs {
    pub(super) fn is_set(&self) -> bool {
        self.plot.is_some()
    }

    /// Writes the SVG that `draw` makes, if a plot was asked for. A failure is reported, and costs
    /// no row.
    pub(super) fn save(&self, session: &Session, draw: impl FnOnce() -> Result<String>) {
        let Some(path) = &self.plot else { return };
        let write = |svg: String| super::streams::write(path, &svg, session.run().stop_flag());
        draw().and_then(write).unwrap_or_else(|error| session.report(&error));
    }
}

#[derive(clap::Args)]
pub(super) struct CheckpointArgs {
    /// Save progress in this folder; the same command then resumes
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// How often to save
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "30s")]
    checkpoint_every: Duration,
}

impl CheckpointArgs {
    /// The plan of a job that resumes but is not sharded.
    pub(super) fn plan(&self) -> Plan {
        let plan = Plan::new().saving_every(self.checkpoint_every);
        self.checkpoint.iter().fold(plan, Plan::with_checkpoint)
    }
}
