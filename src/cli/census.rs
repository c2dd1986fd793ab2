//! The flags of every census, and `lastmove merge`.

use std::path::PathBuf;

use clap::Parser;

use super::arguments::{CheckpointArgs, ListArgs};
use super::{Cli, Command, Session, manifest, shield_value};
use crate::census::{Plan, Shard, Shards};
use crate::{Error, Result};

/// `--checkpoint` and `--shard`.
#[derive(clap::Args)]
pub(super) struct ShardArgs {
    #[command(flatten)]
    checkpoint: CheckpointArgs,
    /// Do only this part of the work, such as 3/16; `lastmove merge` joins the parts' checkpoints
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl ShardArgs {
    pub(super) fn plan(&self, session: &Session) -> Plan {
        if let Some(folders) = session.merged.get() {
            return Plan::new().merging(folders);
        }
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        if shard != Shard::WHOLE {
            session.note(match self.checkpoint.checkpoint {
                Some(_) => format!("shard {shard}: its rows are partial until `lastmove merge`"),
                None => format!(
                    "shard {shard}: its rows are partial; only with --checkpoint can it be merged"
                ),
            });
        }
        let mut plan = self.checkpoint.plan().with_shard(shard);
        plan.command = manifest::command_line();
        plan
    }
}

impl CheckpointArgs {
    /// The plan of a job that resumes but is not sharded.
    pub(super) fn plan(&self) -> Plan {
        let plan = Plan::new().saving_every(self.checkpoint_every);
        self.checkpoint.iter().fold(plan, Plan::with_checkpoint)
    }
}

/// `--list`, `--where`, `--checkpoint` and `--shard`.
#[derive(clap::Args)]
pub(super) struct CensusArgs {
    #[command(flatten)]
    list: ListArgs,
    #[command(flatten)]
    shards: ShardArgs,
}

impl CensusArgs {
    pub(super) fn plan(&self, session: &Session) -> Result<Plan> {
        let plan = self.shards.plan(session);
        match &self.list.condition {
            Some((text, _)) => plan.listing_where(text),
            None if self.list.list => Ok(plan.listing()),
            None => Ok(plan),
        }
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
    /// Draw the result into this SVG file, if the shards' command can
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<String>,
}

impl Merge {
    /// Runs the shards' own command again, with a plan that takes every result from them.
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let shards = Shards::gather(&self.folders)?;
        let mut words = without_plot(shards.command());
        let is_census = words.iter().any(|word| word.starts_with("--checkpoint"))
            && !words.iter().any(|word| word.starts_with("--certificate"));
        words.extend(self.plot.map(|path| format!("--plot={path}")));
        let parsed = Cli::try_parse_from(words.iter().map(|word| shield_value(word.into())));
        match parsed.map(|cli| cli.command) {
            Ok(command) if is_census && !matches!(command, Command::Merge(_)) => {
                _ = session.merged.set(self.folders);
                command.execute(session)
            }
            _ => {
                let cause =
                    format!("`{}` is not a census that this program can merge", words.join(" "));
                Err(Error::stored(&self.folders[0], cause))
            }
        }
    }
}

/// A stored command must not choose a file to write. Of its other flags, the global ones are ignored.
fn without_plot(command: &[String]) -> Vec<String> {
    let mut words = command.iter();
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        if word == "--plot" {
            words.next();
        } else if !word.starts_with("--plot=") {
            kept.push(word.clone());
        }
    }
    kept
}
