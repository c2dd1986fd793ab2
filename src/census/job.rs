//! How every census starts: with its name, and the command that `lastmove merge` runs for it.

use std::fmt::Display;

use super::{Driver, Plan};
use crate::Result;
use crate::game::Shortcuts;
use crate::report::{Fields, Sink};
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
}

impl Job {
    pub(crate) fn new(name: impl Into<String>, command: &str) -> Self {
        let words = command.split(' ').map(String::from).collect();
        Self { name: name.into(), words, listed: None, totals: None, shows_stats: false }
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
        let (mut plan, condition) = (plan.clone(), plan.condition.as_ref().map(|(text, _)| text));
        if self.shows_stats {
            self.totals = self.totals.map(|fields| fields.numbers(&[SERIAL_SECONDS]));
        }
        if let Some(fields) = if plan.lists() { &self.listed } else { &self.totals } {
            plan = plan.for_fields(fields)?;
            sink.announce(&fields.names());
        }
        let job = self.flag("where", condition).switch("list", plan.lists());
        if plan.command.is_empty() {
            let words = job.words.into_iter().chain(["--checkpoint=.".to_owned()]);
            plan.command = ["lastmove".to_owned()].into_iter().chain(words).collect();
        }
        let mut driver = Driver::new(&job.name, &plan, run, sink)?;
        driver.shows_stats = job.shows_stats;
        Ok(driver)
    }
}
