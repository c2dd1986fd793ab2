//! `lastmove bench`: fixed work for each search, with a signature of how much searching it took.

use std::time::Instant;

use clap::Parser;
use clap::builder::PossibleValuesParser;

use super::{Cli, Session};
use crate::report::{Cell, Row};
use crate::{Error, Result};

/// Every workload gets this budget, so that its table is the same on every machine.
const MEMORY_BYTES: u64 = 512 << 20;

/// No workload takes more, so with this much none is held back by the budget of the process.
const NEEDED_BYTES: u64 = 64 << 20;

/// The name of each, its command, and the field whose sum over the rows is its signature.
const WORKLOADS: &[(&str, &str, &str)] = &[
    ("sylver-solve", "sylver solve 16 23 36", "states"),
    ("sylver-periodic", "sylver solve 8 30 34", "states"),
    ("sylver-orders", "sylver orders --max-genus 14", "deepening"),
    ("sylver-count", "sylver census --max-genus 42 --count-only --stats", "states"),
    ("sylver-census", "sylver census --max-genus 24 --stats", "states"),
    ("geography-solve", "geography solve KN{[P[J|_]o| KM`sxDV}SF{{ KNU@nJxwyiRL", "states"),
    ("geography-orders", "geography orders --max-vertices 6", "deepening"),
    ("geography-census", "geography census --vertices 8 --stats", "states"),
    ("domineering-solve", "domineering solve 8x8 --first left", "states"),
    ("domineering-value", "domineering value 5x6 --stats", "states"),
    ("domineering-orders", "domineering orders 4x6", "deepening"),
    ("domineering-census", "domineering census --max-cells 11 --stats", "valued"),
    ("value", HOT_SUM, "values"),
];

const HOT_SUM: &str = "value {9|{5|-3}}+{7|1/2}+{{8|2}|-6}+{3|^*}+{11|{0|-4}}+{6|-1*}+{13|{1|-2}}\
    +{{17|4}|-1}+{15|{2|-9}} --stats";

/// Run fixed work on one thread; its signatures change only when a search does
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lastmove bench\n  lastmove bench sylver-solve --simd portable"
)]
pub(super) struct Arguments {
    /// Only these workloads
    #[arg(value_name = "WORKLOAD", value_parser = PossibleValuesParser::new(WORKLOADS.iter().map(|workload| workload.0)))]
    workloads: Vec<String>,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let mut rows = Vec::new();
        for &(name, command, counter) in WORKLOADS {
            if self.workloads.is_empty() || self.workloads.iter().any(|chosen| chosen == name) {
                let measured = measure(command, counter, session)?;
                rows.push(Row::new().with("workload", name).followed_by(measured));
            }
        }
        session.emit_all(rows)
    }
}

fn measure(command: &str, counter: &str, session: &Session) -> Result<Row> {
    let words = ["lastmove"].into_iter().chain(command.split(' '));
    let parsed = Cli::try_parse_from(words).map_err(|error| Error::input(error.to_string()))?;
    session.run().expect_room(NEEDED_BYTES)?;
    let run = session.run().clone().with_threads(1).with_memory(MEMORY_BYTES);
    let started = Instant::now();
    let rows = Session::collect(run, |session| parsed.command.execute(session))?;
    let seconds = started.elapsed();
    session.run().check()?;
    let counts = rows.iter().filter_map(|row| row.get(counter).and_then(Cell::number));
    Ok(Row::new().with("signature", counts.sum::<f64>() as u64).with("seconds", seconds))
}
