//! The times of one `lastmove bench`, saved as JSON for a later one to compare with.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::cli::{Session, streams};
use crate::report::{Cell, Row};
use crate::{Error, Result};

const FORMAT_VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Baseline {
    pub(super) workloads: Vec<Record>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format_version: u32,
    #[serde(flatten)]
    content: T,
}

/// The runs of one workload.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) workload: String,
    pub(super) signature: u64,
    pub(super) threads: usize,
    pub(super) seconds: Seconds,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Seconds {
    pub(super) median: f64,
    pub(super) least: f64,
    pub(super) greatest: f64,
}

impl Baseline {
    pub(super) fn load(path: &Path, session: &Session) -> Result<Self> {
        let lines = session.open(path)?.map(|line| Ok(line?.text + "\n"));
        let text: String = lines.collect::<Result<_>>()?;
        let refusal = |cause: String| Error::input(cause).in_source(path.display().to_string());
        let malformed = |cause| refusal(format!("this is not a file from `bench --save`: {cause}"));
        let any: Versioned<serde_json::Value> = serde_json::from_str(&text).map_err(malformed)?;
        if any.format_version != FORMAT_VERSION {
            return Err(refusal(format!(
                "its format has version {}, and this program reads {FORMAT_VERSION}",
                any.format_version
            )));
        }
        let baseline: Self = serde_json::from_value(any.content).map_err(malformed)?;
        match baseline.workloads.iter().find(|record| !record.seconds.is_possible()) {
            Some(record) => Err(refusal(format!("the times of {} cannot be", record.workload))),
            None => Ok(baseline),
        }
    }

    pub(super) fn save(&self, path: &Path, session: &Session) -> Result<()> {
        serde_json::to_string_pretty(&Versioned { format_version: FORMAT_VERSION, content: self })
            .map_err(|cause| Error::io(path, cause.into()))
            .and_then(|text| streams::write(path, &(text + "\n"), session.run().stop_flag()))
    }

    /// How many times as fast `now` is. The fields are null if the baseline lacks the workload.
    pub(super) fn compared_with(&self, now: &Record, is_repeated: bool) -> Row {
        let then = self.workloads.iter().find(|record| record.workload == now.workload);
        let (before, after) = (then.map(|then| then.seconds), now.seconds);
        let mut row = Row::new()
            .with("baseline_signature", then.map(|then| then.signature))
            .with("baseline_threads", then.map(|then| then.threads))
            .with("baseline_seconds", before.map(|before| Cell::Seconds(before.median)))
            .with("ratio", before.map(|before| before.median / after.median));
        if is_repeated {
            row.push("ratio_least", before.map(|before| before.least / after.greatest));
            row.push("ratio_greatest", before.map(|before| before.greatest / after.least));
        }
        row
    }
}

impl Seconds {
    /// The summary of one time or more, in rising order.
    pub(super) fn of_sorted(times: &[f64]) -> Self {
        let last = times.len() - 1;
        let median = times[last / 2].midpoint(times[last.div_ceil(2)]);
        Self { median, least: times[0], greatest: times[last] }
    }

    fn is_possible(self) -> bool {
        self.least > 0.0 && [self.least, self.median, self.greatest].is_sorted()
    }
}
