//! `lastmove bench`: fixed work for each search, with a signature of how much searching it took.

mod baseline;
mod workloads;

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::Session;
use crate::Result;
use crate::report::{Cell, Row};
use baseline::{Baseline, Record, Seconds};
use workloads::{Timing, WORKLOADS, Workload};

/// Time fixed work; its signatures on one thread change only when a search does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove bench
  lastmove bench sylver-solve --simd portable
  lastmove bench --repeats 5 --save before.json
  lastmove bench --repeats 5 --baseline before.json
  lastmove bench --long")]
pub(super) struct Arguments {
    /// Only these workloads
    #[arg(value_name = "WORKLOAD", value_parser = PossibleValuesParser::new(WORKLOADS.iter().map(|workload| workload.name)))]
    workloads: Vec<String>,
    /// Run the long workloads: tens of seconds each, on all threads, with tables far larger than the cache
    #[arg(long, conflicts_with = "workloads")]
    long: bool,
    /// Run each workload this often, and give the median, least and greatest time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeats: u16,
    /// Save the times, as a baseline
    #[arg(long, value_name = "FILE.json")]
    save: Option<PathBuf>,
    /// Say how many times as fast each workload is as in this saved baseline
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let baseline = self.baseline.as_ref().map(|path| Baseline::load(path, session));
        let baseline = baseline.transpose()?;
        let chosen = WORKLOADS.iter().filter(|workload| self.chooses(workload));
        let mut timed = Vec::from_iter(chosen.map(|workload| (workload, Vec::new())));
        // The workloads take turns, so that a busy moment of the machine spoils one run of each.
        let finished = (0..self.repeats).try_for_each(|_| {
            timed.iter_mut().try_for_each(|(workload, timings)| {
                workload.time(session.run()).map(|timing| timings.push(timing))
            })
        });

        let (mut rows, mut saved) = (Vec::new(), Baseline::default());
        for (workload, timings) in timed.into_iter().filter(|(_, timings)| !timings.is_empty()) {
            let (record, row) = self.summarise(workload, timings);
            let comparison =
                baseline.as_ref().map(|baseline| baseline.compared_with(&record, self.repeats > 1));
            rows.push(row.followed_by(comparison.unwrap_or_default()));
            saved.workloads.push(record);
        }
        if let (Some(path), Ok(())) = (&self.save, &finished) {
            saved.save(path, session).unwrap_or_else(|error| session.report(&error));
        }
        session.emit_all(rows).and(finished)
    }

    fn chooses(&self, workload: &Workload) -> bool {
        match self.workloads.is_empty() {
            true => workload.is_long() == self.long,
            false => self.workloads.iter().any(|name| name == workload.name),
        }
    }

    /// All but the times are those of the middle run.
    fn summarise(&self, workload: &Workload, mut timings: Vec<Timing>) -> (Record, Row) {
        timings.sort_by_key(|timing| timing.time);
        let times = Vec::from_iter(timings.iter().map(|timing| timing.time.as_secs_f64()));
        let seconds = Seconds::of_sorted(&times);
        let Timing { signature, threads, ref largest_table, .. } = timings[timings.len() / 2];
        let of_table = |name| largest_table.as_ref().and_then(|row| row.get(name)).cloned();
        let mut row = Row::new()
            .with("workload", workload.name)
            .with("signature", signature)
            .with("seconds", Cell::Seconds(seconds.median))
            .with("threads", threads)
            .with("states_per_second", (signature as f64 / seconds.median) as u64)
            .with("load", of_table("load"))
            .with("table_bytes", of_table("table_bytes"));
        if self.repeats > 1 {
            row.push("seconds_least", Cell::Seconds(seconds.least));
            row.push("seconds_greatest", Cell::Seconds(seconds.greatest));
        }
        (Record { workload: workload.name.into(), signature, threads, seconds }, row)
    }
}
