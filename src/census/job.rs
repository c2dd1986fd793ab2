//! How every census starts: with its name, and the command that `lastmove merge` runs for it.

use std::fmt::Display;

use super::listing::Field;
use super::{Driver, Plan};
use crate::Result;
use crate::game::Shortcuts;
use crate::report::{Fields, Scalar, Sink};
use crate::run::{Run, SERIAL_SECONDS};

/// Stands in a stored command for graphs or values that a program made itself.
pub(crate) const OWN_INPUT: &str = "--input=?";

/// A census of the crate's own.
#[must_use]
pub(crate) struct Job {
    /// As for [`Driver::new`].
    name: String,
    /// The arguments of `lastmove` that give the same census.
    words: Vec<String>,
    listed: Option<Fields>,
    totals: Option<Fields>,
    shows_stats: bool,
    gain: ShardGain,
}

/// What shards save of a job's time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShardGain {
    /// Most of it.
    Full,
    /// Only that of a listing.
    Listing,
    /// Most of it [in steps](Plan::in_steps). These words say what they save otherwise, and why.
    InSteps(&'static str),
}

impl Job {
    pub(crate) fn new(name: impl Into<String>, command: &str) -> Self {
        let words = command.split(' ').map(String::from).collect();
        Self {
            name: name.into(),
            words,
            listed: None,
            totals: None,
            shows_stats: false,
            gain: ShardGain::Full,
        }
    }

    pub(crate) fn gaining(self, gain: ShardGain) -> Self {
        Self { gain, ..self }
    }

    /// The fields of a listing.
    pub(crate) fn listing(self, fields: Fields) -> Self {
        Self { listed: Some(fields), ..self }
    }

    /// The fields of the totals, for a census that may have no row of them.
    pub(crate) fn totals(self, fields: Fields) -> Self {
        Self { totals: Some(fields), ..self }
    }

    pub(crate) fn words(mut self, words: impl IntoIterator<Item: Display>) -> Self {
        self.words.extend(words.into_iter().map(|word| word.to_string()));
        self
    }

    /// Gives `flag` once for each of `values`.
    pub(crate) fn flag(self, flag: &str, values: impl IntoIterator<Item: Display>) -> Self {
        self.words(values.into_iter().map(|value| format!("--{flag}={value}")))
    }

    pub(crate) fn switch(self, flag: &str, is_set: bool) -> Self {
        self.words(is_set.then(|| format!("--{flag}")))
    }

    /// The flags `--without` and `--stats`.
    pub(crate) fn shortcuts(self, shortcuts: Shortcuts, shows_stats: bool) -> Self {
        let off = shortcuts.iter().filter(|&shortcut| !shortcuts.allows(shortcut));
        let job = Self { shows_stats, ..self };
        job.flag("without", off.map(|shortcut| shortcut.name())).switch("stats", shows_stats)
    }

    /// Starts or resumes the census. A plan from the command line keeps the command that was typed.
    pub(crate) fn start<'a>(
        mut self,
        plan: &Plan,
        run: &'a Run,
        sink: &'a mut (dyn Sink + Send),
    ) -> Result<Driver<'a>> {
        let is_in_steps = plan.is_in_steps && matches!(self.gain, ShardGain::InSteps(_));
        if is_in_steps {
            self.name += ", in steps";
            if plan.merged.is_empty() {
                plan.folder_of_shard(1)?;
            }
        }
        let condition = plan.condition.as_ref().map(|(text, _)| text);
        let mut plan = plan.clone().for_job(&self.name);
        if self.shows_stats {
            self.totals =
                self.totals.map(|fields| fields.numbers_as(Scalar::Float, &[SERIAL_SECONDS]));
        }
        if let Some(fields) = if plan.lists() { &self.listed } else { &self.totals } {
            plan = plan.for_fields(fields)?;
            sink.announce(&fields.names());
            fields.declare_to(sink);
        }
        match self.gain {
            _ if !plan.is_shard() || is_in_steps => {}
            ShardGain::Full => {}
            ShardGain::Listing if plan.lists() => {}
            ShardGain::Listing => sink.warn("shards save no time here: each does all the work"),
            ShardGain::InSteps(work) => {
                sink.warn(&format!("shards save {work}. With --in-steps they divide it"))
            }
        }
        let job = self.flag("where", condition).switch("list", plan.lists());
        let job = job.switch("in-steps", is_in_steps);
        let words = ["lastmove".to_owned()]
            .into_iter()
            .chain(job.words)
            .chain(["--checkpoint=.".to_owned()]);
        plan.store_command(if plan.command.is_empty() {
            words.collect()
        } else {
            plan.command.clone()
        });
        let mut driver = Driver::new(&job.name, &plan, run, sink)?;
        driver.shows_stats = job.shows_stats;
        driver.fields = Field::all(&job.listed.unwrap_or_default(), &plan);
        Ok(driver)
    }
}
