//! The fixed work that `lastmove bench` times.

use std::time::{Duration, Instant};

use clap::Parser;

use crate::cli::{Cli, Session};
use crate::report::{Cell, Row};
use crate::run::Run;
use crate::{Error, Result};

pub(super) struct Workload {
    pub(super) name: &'static str,
    command: &'static str,
    /// The field whose sum over the rows is the signature.
    counter: &'static str,
}

/// One run of a workload.
pub(super) struct Timing {
    pub(super) signature: u64,
    pub(super) time: Duration,
    pub(super) threads: usize,
    /// The row of the search with the largest transposition table, if there is one.
    pub(super) largest_table: Option<Row>,
}

const fn workload(name: &'static str, command: &'static str, counter: &'static str) -> Workload {
    Workload { name, command, counter }
}

pub(super) const WORKLOADS: &[Workload] = &[
    workload("sylver-solve", "sylver solve 16 23 36 --stats", "states"),
    workload("sylver-periodic", "sylver solve 8 30 34 --stats", "states"),
    workload("sylver-orders", "sylver orders --max-genus 14", "deepening"),
    workload("sylver-count", "sylver census --max-genus 42 --count-only --stats", "states"),
    workload("sylver-census", "sylver census --max-genus 24 --stats", "states"),
    workload("geography-solve", THREE_GRAPHS, "states"),
    workload("geography-orders", "geography orders --max-vertices 6", "deepening"),
    workload("geography-census", "geography census --vertices 8 --stats", "states"),
    workload("domineering-solve", "domineering solve 8x8 --first left --stats", "states"),
    workload("domineering-value", "domineering value 5x6 --stats", "states"),
    workload("domineering-orders", "domineering orders 4x6", "deepening"),
    workload("domineering-census", "domineering census --max-cells 11 --stats", "valued"),
    workload("value", HOT_SUM, "values"),
    workload("long-sylver-solve", "sylver solve 16 26 82 88 701 --stats", "states"),
    workload("long-sylver-census", "sylver census --max-genus 36 --stats", "states"),
    workload("long-geography-solve", "geography solve LslYrDvDFtf|~g --stats", "states"),
    workload("long-domineering-solve", "domineering solve 12x8 --first left --stats", "states"),
    workload("long-domineering-census", "domineering census --max-cells 16 --stats", "valued"),
];

const THREE_GRAPHS: &str = "geography solve KN{[P[J|_]o| KM`sxDV}SF{{ KNU@nJxwyiRL --stats";

const HOT_SUM: &str = "value {9|{5|-3}}+{7|1/2}+{{8|2}|-6}+{3|^*}+{11|{0|-4}}+{6|-1*}+{13|{1|-2}}\
    +{{17|4}|-1}+{15|{2|-9}} --stats";

impl Workload {
    /// Whether it takes tens of seconds on all threads, and not a moment on one.
    pub(super) fn is_long(&self) -> bool {
        self.name.starts_with("long-")
    }

    /// A run with a fixed budget, so that a table is the same on every machine. The process must
    /// have room for what the workload really takes, or its own budget would hold it back.
    fn run_within(&self, process: &Run) -> Result<Run> {
        let (threads, budget_bytes, needed_bytes) = match self.is_long() {
            true => (process.threads(), 2 << 30, 2 << 30),
            false => (1, 512 << 20, 64 << 20),
        };
        process.expect_room(needed_bytes)?;
        Ok(process.clone().with_threads(threads).with_memory(budget_bytes))
    }

    pub(super) fn time(&self, process: &Run) -> Result<Timing> {
        let words = ["lastmove"].into_iter().chain(self.command.split(' '));
        let parsed = Cli::try_parse_from(words).map_err(|error| Error::input(error.to_string()))?;
        let run = self.run_within(process)?;
        let (threads, started) = (run.threads(), Instant::now());
        let rows = Session::collect(run, |session| parsed.command.execute(session))?;
        let time = started.elapsed();
        process.check()?;
        let count = |row: &Row, name| row.get(name).and_then(Cell::number).unwrap_or(0.0) as u64;
        let signature = rows.iter().map(|row| count(row, self.counter)).sum();
        let searches = rows.into_iter().filter(|row| row.get("load").is_some());
        let largest_table = searches.max_by_key(|row| count(row, "table_bytes"));
        Ok(Timing { signature, time, threads, largest_table })
    }
}
