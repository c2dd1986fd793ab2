//! How a long job is to be run: all of it or a shard, with or without a checkpoint, listed or totalled.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::checkpoint::State;
use crate::report::{Condition, Fields, Row};
use crate::run::{Checkpoint, Run};
use crate::{Error, Result};

/// The most shards that a census can be cut into.
const MOST_SHARDS: u32 = 1_000_000;

/// Stands in the name of a job whose condition depends on what its fields mean. Release 0.1.0
/// compared by spelling, so the results that it stored for such a job may be wrong.
pub(crate) const BY_MEANING: &str = ", by meaning";

/// The name of `job` as that release has it.
pub(super) fn released_name(job: &str) -> String {
    job.replace(BY_MEANING, "")
}

/// These follow the name of a job that lists every object, and of one that lists those of a condition.
pub(super) const LISTED: &str = ", listed";
pub(super) const LISTED_WHERE: &str = ", listed where ";

fn listed(job: &str) -> String {
    format!("{job}{LISTED}")
}

/// `command` without `flag` and its value.
pub(crate) fn without_flag(flag: &str, command: &[String]) -> Vec<String> {
    let mut words = command.iter();
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        if word == flag {
            words.next();
        } else if !word.starts_with(&format!("{flag}=")) {
            kept.push(word.clone());
        }
    }
    kept
}

/// One of several parts of a census, written `3/16` and counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(super) number: u32,
    pub(super) count: u32,
}

impl Shard {
    /// The whole census.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// Shard `number` of `count`.
    ///
    /// # Errors
    /// Unless `1 <= number <= count <= 1_000_000`.
    pub fn new(number: u32, count: u32) -> Result<Self> {
        if !(1..=MOST_SHARDS).contains(&count) {
            Err(Error::input(format!("a census has from 1 to {MOST_SHARDS} shards")))
        } else if !(1..=count).contains(&number) {
            Err(Error::input(format!("shards count from 1/{count} to {count}/{count}")))
        } else {
            Ok(Self { number, count })
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn count(self) -> u32 {
        self.count
    }

    /// Which of `count` shards, counted from 0, has this unit. They take turns, and who starts
    /// depends on the stage, so that stages of few units are spread too.
    pub(super) fn owner(count: u64, stage: &str, unit: usize) -> usize {
        ((xxh3_64(stage.as_bytes()) % count + unit as u64) % count) as usize
    }

    pub(super) fn owns(self, stage: &str, unit: usize) -> bool {
        self.count == 1 || Self::owner(self.count.into(), stage, unit) + 1 == self.number as usize
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |digits: &str| digits.trim().parse().ok();
        match text.split_once('/').and_then(|(this, all)| number(this).zip(number(all))) {
            Some((number, count)) => Self::new(number, count),
            None => Err(Error::input("expected a shard such as 3/16")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

/// How a census, a study or a solve is to be run. By default: all of it, for totals, with nothing
/// stored.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) checkpoint: Option<PathBuf>,
    pub(super) save_every: Duration,
    pub(super) shard: Shard,
    pub(crate) merged: Vec<PathBuf>,
    lists: bool,
    pub(super) condition: Option<(String, Condition)>,
    /// The checkpoint holds every row, so the condition chooses only among those for the output.
    chooses_late: bool,
    pub(crate) is_in_steps: bool,
    /// The command line, which is stored so that `lastmove merge` needs only the folders.
    pub(crate) command: Vec<String>,
}

impl Plan {
    /// The default plan.
    pub fn new() -> Self {
        Self {
            checkpoint: None,
            save_every: Duration::from_secs(30),
            shard: Shard::WHOLE,
            merged: Vec::new(),
            lists: false,
            condition: None,
            chooses_late: false,
            is_in_steps: false,
            command: Vec::new(),
        }
    }

    /// Stores results in `folder`, and resumes from those that are there.
    #[must_use]
    pub fn with_checkpoint(self, folder: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(folder.into()), ..self }
    }

    /// Saves the checkpoint this often, and not every 30 seconds.
    #[must_use]
    pub fn saving_every(self, save_every: Duration) -> Self {
        Self { save_every, ..self }
    }

    /// Runs only this shard.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Has the shards of a layered census divide its large layers too. Their checkpoints must be the
    /// folders `1`, `2`, … of one folder. A shard that needs what another has not yet done ends with
    /// [`Halt::Waiting`](crate::Halt::Waiting), so all are run again and again until none does.
    #[must_use]
    pub fn in_steps(self) -> Self {
        Self { is_in_steps: true, ..self }
    }

    /// In steps, the checkpoint of the shard of this `number`.
    pub(super) fn folder_of_shard(&self, number: u32) -> Result<PathBuf> {
        let own = self.shard.number.to_string();
        let folder = self.checkpoint.as_ref().filter(|folder| folder.ends_with(&own));
        folder.map(|folder| folder.with_file_name(number.to_string())).ok_or_else(|| {
            let shard = self.shard;
            Error::input(format!(
                "in steps, shard {shard} needs a checkpoint called {own}, beside the others: runs/{own}, say"
            ))
        })
    }

    /// Computes nothing, and takes every result from the checkpoints of the finished shards.
    #[must_use]
    pub fn merging(self, folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { merged: folders.into_iter().map(Into::into).collect(), ..self }
    }

    /// Gives a row for each object, and no totals.
    #[must_use]
    pub fn listing(self) -> Self {
        Self { lists: true, ..self }
    }

    /// Gives a row for each object that meets `condition`, and no totals.
    ///
    /// # Errors
    /// If the text is no [`Condition`].
    pub fn listing_where(self, condition: &str) -> Result<Self> {
        let condition = Some((condition.trim().to_owned(), condition.parse()?));
        Ok(Self { condition, ..self.listing() })
    }

    /// Gives only the rows, of totals or of a listing, that meet `condition`.
    #[cfg(feature = "cli")]
    pub(crate) fn keeping(self, condition: &str) -> Result<Self> {
        Ok(Self { lists: self.lists, ..self.listing_where(condition)? })
    }

    /// The plan with its condition checked against the `fields` of its rows, and given their meanings.
    pub(crate) fn for_fields(&self, fields: &Fields) -> Result<Self> {
        let mut plan = self.clone();
        // The shards of a listing have chosen their rows already.
        if let Some((_, condition)) = &mut plan.condition
            && (self.merged.is_empty() || !self.lists || self.chooses_late)
        {
            *condition =
                condition.for_fields(fields).map_err(|error| error.in_source("--where"))?;
        }
        Ok(plan)
    }

    /// The plan for `job`. If its checkpoint or shards list every object, they serve any condition.
    pub(super) fn for_job(mut self, job: &str) -> Self {
        let folder = self.merged.first().or(self.checkpoint.as_ref());
        let lists_all =
            |folder: &PathBuf| State::load(folder).is_ok_and(|it| it.job == listed(job));
        self.chooses_late = self.lists && self.condition.is_some() && folder.is_some_and(lists_all);
        self
    }

    /// The stored `command` must give all that the checkpoint holds.
    pub(super) fn store_command(&mut self, command: Vec<String>) {
        self.command = command;
        if self.chooses_late {
            self.command = without_flag("--where", &self.command);
            self.command.retain(|word| word != "--list");
            self.command.insert(
                self.command.iter().take_while(|word| *word != "--").count(),
                "--list".into(),
            );
        }
    }

    /// What an object must meet to be listed and stored.
    pub(super) fn early_condition(&self) -> Option<&Condition> {
        self.condition().filter(|_| !self.chooses_late)
    }

    /// What a row that is stored in any case must meet to be written.
    pub(super) fn late_condition(&self) -> Option<&Condition> {
        self.condition().filter(|_| self.chooses_late)
    }

    /// Whether `row` meets the condition, if there is one.
    pub(super) fn keeps(&self, row: &Row) -> Result<bool> {
        let holds = self.condition().map_or(Ok(true), |condition| condition.holds(row));
        holds.map_err(|error| error.in_source("--where"))
    }

    /// `run`, with its fast searches saving their tables in this plan's checkpoint, if it has one,
    /// and resuming from them. `job` says in words what the folder is for.
    ///
    /// # Errors
    /// If the folder is another job's, is in use or cannot be written, or if the plan asks for what
    /// only a census has: a shard, a merge or a listing.
    pub fn for_searches(&self, job: &str, run: &Run) -> Result<Run> {
        if self.is_shard() || self.lists || !self.merged.is_empty() {
            return Err(Error::input(format!("`{job}` has no shards and no listing")));
        }
        let Some(folder) = &self.checkpoint else { return Ok(run.clone()) };
        let checkpoint = Checkpoint::open(folder, job, self.save_every)?;
        checkpoint.track(run)?;
        Ok(run.clone().with_checkpoint(checkpoint))
    }

    /// Whether there is to be a row for each object.
    pub fn lists(&self) -> bool {
        self.lists
    }

    /// Whether results outlive this run, so that none may depend on its limits.
    pub(crate) fn is_stored(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Whether this run does only a part of the work.
    pub(crate) fn is_shard(&self) -> bool {
        self.shard != Shard::WHOLE
    }

    /// What a listed object must meet.
    pub fn condition(&self) -> Option<&Condition> {
        self.condition.as_ref().map(|(_, condition)| condition)
    }

    /// `job`, with the part of this plan that changes what a unit stores.
    pub(super) fn describe(&self, job: &str) -> String {
        match &self.condition {
            _ if !self.lists => job.to_owned(),
            _ if self.chooses_late => listed(job),
            Some((text, condition)) if condition.depends_on_meaning() => {
                format!("{job}{LISTED_WHERE}{text}{BY_MEANING}")
            }
            Some((text, _)) => format!("{job}{LISTED_WHERE}{text}"),
            None => listed(job),
        }
    }
}

impl Default for Plan {
    fn default() -> Self {
        Self::new()
    }
}
