//! The flags of every census, and `lastmove merge`.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use clap::Parser;

use super::arguments::{CheckpointArgs, ListArgs, parse_condition};
use super::dry_run::DryRun;
use super::files::Files;
use super::orders::LibraryStudy;
use super::study::PANELS;
use super::{Cli, Command, Session, manifest, shield_values};
use crate::census::{OWN_INPUT, Plan, Shard, Shards, without_flag};
use crate::report::Condition;
use crate::{Error, Result};

/// `--list`, `--where`, `--checkpoint`, `--shard` and `--dry-run`.
#[derive(clap::Args)]
pub(super) struct CensusArgs {
    #[command(flatten)]
    list: ListArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
    /// Do only this part of the work, such as 3/16; `lastmove merge` joins the parts' checkpoints
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Shards divide every large layer, through their checkpoints DIR/1, DIR/2, …: run all again until all are done
    #[arg(long, requires = "checkpoint")]
    in_steps: bool,
    /// Only estimate the memory, disk and time that this takes here, from smaller runs
    #[arg(long, conflicts_with = "in_steps")]
    dry_run: bool,
}

impl CensusArgs {
    /// The means to estimate the command, if that is all that is asked. It lists with `--list` or `--where`,
    /// or if `lists`.
    pub(super) fn dry_run<'a>(&self, lists: bool, session: &'a Session) -> Option<DryRun<'a>> {
        let lists = lists || self.list.list || self.list.condition.is_some();
        let (is_stored, shards) =
            (self.checkpoint.plan().is_stored(), self.shard.map_or(1, Shard::count));
        let is_asked = self.dry_run && session.merged.get().is_none();
        is_asked.then_some(DryRun { session, lists, is_stored, shards })
    }

    pub(super) fn plan(&self, session: &Session) -> Result<Plan> {
        self.plan_listing_if(self.list.condition.is_some(), session)
    }

    /// The plan, which lists if `lists` or with `--list`. If it does not, `--where` chooses among totals.
    pub(super) fn plan_listing_if(&self, lists: bool, session: &Session) -> Result<Plan> {
        let plan = match session.merged.get() {
            Some(folders) => Plan::new().merging(folders),
            None => self.plan_of_shard(session),
        };
        session.chooses_rows.store(self.list.condition.is_some(), Ordering::Relaxed);
        let plan = if self.in_steps { plan.in_steps() } else { plan };
        let plan = if lists || self.list.list { plan.listing() } else { plan };
        self.list.condition.iter().try_fold(plan, |plan, (text, _)| plan.keeping(text))
    }

    fn plan_of_shard(&self, session: &Session) -> Plan {
        let mut plan = self.checkpoint.plan().with_shard(self.shard.unwrap_or(Shard::WHOLE));
        plan.command = manifest::command_line();
        if let Some(shard) = self.shard.filter(|_| plan.is_shard()) {
            let until = match plan.is_stored() {
                true => " until `lastmove merge`",
                false => "; only with --checkpoint can it be merged",
            };
            session.note(format_args!("shard {shard}: its rows are partial{until}"));
        }
        plan
    }
}

/// Join the shards of a census into the rows of the whole
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  lastmove sylver census --max-genus 25 --shard 1/2 --checkpoint one
  lastmove sylver census --max-genus 25 --shard 2/2 --checkpoint two
  lastmove merge one two")]
pub(super) struct Merge {
    /// The checkpoint folder of each shard, in any order
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Of shards that were made with --list, give only the rows that meet this condition
    #[arg(long = "where", value_name = "EXPRESSION", value_parser = parse_condition)]
    condition: Option<(String, Condition)>,
    /// Draw the result into this SVG file, if the shards' command can
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<String>,
    /// Draw only these panels of a study's --plot
    #[arg(long, value_name = "PANELS", value_delimiter = ',', requires = "plot", value_parser = PANELS.map(|(name, _)| name))]
    panel: Vec<String>,
    /// The graphs, or each pool of values, if a program made them itself
    #[arg(long, value_name = "FILE")]
    input: Vec<String>,
}

impl Merge {
    /// The files that the shards' own command names, if they have one.
    pub(super) fn files_of_shards(&self) -> Files {
        let command = Shards::gather(&self.folders).map(|shards| shards.command().to_vec());
        Files::named_in(shield_values(command.into_iter().flatten()))
    }

    /// Runs the shards' own command again, with a plan that takes every result from them.
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let shards = Shards::gather(&self.folders)?;
        let refuse = |cause: String| Err(Error::stored(&self.folders[0], cause));
        // A stored command must not choose a file to write. Of its other flags, the global ones are ignored.
        let mut words = without_flag("--plot", shards.command());
        if !self.panel.is_empty() {
            if !words.iter().any(|word| word == "orders") {
                return Err(Error::input("only the plot of `orders` has panels"));
            }
            words = without_flag("--panel", &words);
            words.push(format!("--panel={}", self.panel.join(",")));
        }
        if words.is_empty() {
            return refuse("only the program that wrote these shards knows their census: merge them there, with `Plan::merging`".into());
        }
        match &self.condition {
            Some((text, _)) if shards.list_all() => words.push(format!("--where={text}")),
            Some((text, _))
                if !words.iter().any(|word| word.trim_start_matches("--where=") == text) =>
            {
                let cause = "only shards that were made with --list alone hold every row";
                return Err(Error::input(cause).in_source("--where"));
            }
            _ => {}
        }
        let inputs = Vec::from_iter(words.iter_mut().filter(|word| *word == OWN_INPUT));
        if inputs.len() != self.input.len() {
            return Err(Error::input(match inputs.len() {
                0 => "these shards need no --input",
                1 => {
                    "a program made the graphs or values of these shards: give their file with --input"
                }
                _ => {
                    "a program made the two pools of these shards: give their file with --input, once for each"
                }
            }));
        }
        inputs
            .into_iter()
            .zip(&self.input)
            .for_each(|(word, path)| *word = format!("--input={path}"));
        let is_census = words.iter().any(|word| word.starts_with("--checkpoint"))
            && !words.iter().any(|word| word.starts_with("--certificate"));
        words.extend(self.plot.map(|path| format!("--plot={path}")));
        _ = session.merged_command.set(shards.command().to_vec());
        _ = session.merged.set(self.folders.clone());
        let shielded = || shield_values(&words).into_iter();
        if let Ok(study) = LibraryStudy::try_parse_from(shielded().skip(1)) {
            return study.merge(session);
        }
        match Cli::try_parse_from(shielded()).map(|cli| cli.command) {
            Ok(command) if is_census && !matches!(command, Command::Merge(_)) => {
                command.execute(session)
            }
            _ => {
                refuse(format!("`{}` is not a census that this program can merge", words.join(" ")))
            }
        }
    }
}
