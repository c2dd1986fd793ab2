//! The checkpoints of all the shards of one census, checked against each other.

use std::path::{Path, PathBuf};

use super::checkpoint::{CensusFolder, Extent, Records, State};
use super::plan::released_name;
use super::{Plan, Shard};
use crate::run::{Folder, expect_job};
use crate::{Error, Halt, Result};

/// Every shard of a census once, in the order of their numbers.
pub(crate) struct Shards(Vec<(PathBuf, State)>);

impl Shards {
    /// Refuses, by name, a shard that is foreign, unfinished, repeated or missing.
    pub(crate) fn gather(folders: &[PathBuf]) -> Result<Self> {
        let mut shards: Vec<(PathBuf, State)> = Vec::new();
        for folder in folders {
            std::fs::read_dir(folder).map_err(|cause| Error::io(folder, cause))?;
            if !State::is_in(folder) {
                return Err(Error::stored(folder, "this folder holds no shard of a census"));
            }
            Folder::job_in(folder)?;
            let state = State::load(folder)?;
            if state.finished_run.is_none() {
                let cause = format!("shard {} is not finished: run its command again", state.shard);
                return Err(Error::stored(folder, cause));
            }
            if let Some(first) = shards.first()
                && let Some(difference) = difference(&state, &first.1)
            {
                return Err(foreign(folder, &first.0, &difference));
            }
            shards.push((folder.clone(), state));
        }
        shards.sort_by_key(|(_, state)| state.shard.number);
        let shards = Self(shards);
        shards.expect_each_once()?;
        Ok(shards)
    }

    /// The shard of a `plan` in steps, whose checkpoint is `own`, and those beside it.
    ///
    /// # Errors
    /// [`Halt::Waiting`] until all have done `stage`.
    pub(super) fn in_steps(plan: &Plan, own: Option<&CensusFolder>, stage: &str) -> Result<Self> {
        let (mut shards, count) = (Vec::new(), plan.shard.count);
        for number in 1..=count {
            let folder = plan.folder_of_shard(number)?;
            if !State::is_in(&folder) {
                return Err(Halt::Waiting.into());
            }
            let state = State::load(&folder)?;
            let [found, wanted] = [
                (&*state.job, state.shard),
                (own.map_or("", |own| own.job()), Shard { number, count }),
            ]
            .map(|(job, shard)| format!("{job}, shard {shard}"));
            expect_job(&folder, &found, &wanted)?;
            if state.records(&folder, stage).is_none_or(|records| records.extent.is_none()) {
                return Err(Halt::Waiting.into());
            }
            shards.push((folder, state));
        }
        Ok(Self(shards))
    }

    pub(super) fn know(&self, stage: &str) -> bool {
        self.0[0].1.finished_run.iter().flatten().any(|name| name == stage)
    }

    fn expect_each_once(&self) -> Result<()> {
        const MOST_NAMED: usize = 12;
        let Some((first_folder, first)) = self.0.first() else {
            return Err(Error::input("there are no shards to merge"));
        };
        if let Some(pair) = self.0.windows(2).find(|pair| pair[0].1.shard == pair[1].1.shard) {
            let (shard, other) = (pair[0].1.shard, pair[0].0.display());
            return Err(Error::stored(
                &pair[1].0,
                format!("shard {shard} is repeated: {other} holds it too"),
            ));
        }
        let count = first.shard.count;
        let is_missing = |number: &u32| {
            self.0.binary_search_by_key(number, |(_, state)| state.shard.number).is_err()
        };
        let missing =
            (1..=count).filter(is_missing).map(|number| Shard { number, count }.to_string());
        let named = missing.take(MOST_NAMED).collect::<Vec<_>>().join(", ");
        let cause = match (count as usize).saturating_sub(self.0.len()) {
            0 => return Ok(()),
            1 => format!("shard {named} of this census is missing"),
            2..=MOST_NAMED => format!("shards {named} of this census are missing"),
            all => format!("shards {named} and {} more are missing", all - MOST_NAMED),
        };
        Err(Error::stored(first_folder, cause))
    }

    /// The names of the stages.
    #[cfg(feature = "cli")]
    pub(crate) fn stages(&self) -> Vec<String> {
        self.0[0].1.finished_run.clone().unwrap_or_default()
    }

    /// The command line that gives the first shard. It is empty for a census of a user's own.
    #[cfg(feature = "cli")]
    pub(crate) fn command(&self) -> &[String] {
        &self.0[0].1.command
    }

    /// Whether they hold the rows of a listing.
    #[cfg(feature = "cli")]
    pub(crate) fn are_listed(&self) -> bool {
        self.list_all() || self.0[0].1.job.contains(super::plan::LISTED_WHERE)
    }

    /// Whether they hold every row of a listing.
    #[cfg(feature = "cli")]
    pub(crate) fn list_all(&self) -> bool {
        self.0[0].1.job.ends_with(super::plan::LISTED)
    }

    pub(super) fn expect_job(&self, job: &str) -> Result<()> {
        let (folder, State { job: stored, .. }) = &self.0[0];
        expect_job(folder, &released_name(stored), &released_name(job))
    }

    /// The extent of the stage called `name`, and each shard's results of it.
    pub(super) fn stage(&self, name: &str) -> Result<(Extent, Vec<Records>)> {
        let mut records = Vec::new();
        let mut agreed = None;
        for (folder, state) in &self.0 {
            let found = state.records(folder, name).filter(|found| found.extent.is_some());
            let found = found
                .ok_or_else(|| Error::stored(folder, format!("this shard has not done {name}")))?;
            if *agreed.get_or_insert(found.extent) != found.extent {
                return Err(foreign(
                    folder,
                    &self.0[0].0,
                    &format!("it had other input for {name}"),
                ));
            }
            records.push(found);
        }
        Ok((agreed.flatten().unwrap_or_default(), records))
    }
}

fn foreign(folder: &Path, first: &Path, difference: &str) -> Error {
    Error::stored(folder, format!("this shard is foreign to {}: {difference}", first.display()))
}

fn difference(this: &State, first: &State) -> Option<String> {
    let last_stage = |state: &State| {
        state.finished_run.iter().flatten().next_back().cloned().unwrap_or_default()
    };
    if this.job != first.job {
        Some(format!("its job is `{}`, not `{}`", this.job, first.job))
    } else if this.shard.count != first.shard.count {
        Some(format!("it is one of {}, not of {}", this.shard.count, first.shard.count))
    } else if this.finished_run != first.finished_run {
        Some(format!(
            "it has other stages, up to {}, and not those up to {}",
            last_stage(this),
            last_stage(first)
        ))
    } else {
        None
    }
}
