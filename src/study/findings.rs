//! Totals over positions, with their rows and charts.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Study;
use super::measurement::{Costs, Measurement};
use crate::Result;
use crate::report::plot::Chart;
use crate::report::{Cell, Row};
use crate::search::measured::{Cost, Search};

/// Checkpoints store a cost for this many searches, with no length before them. A further search
/// needs a field of its own in a new version of the format.
const STORED_SEARCHES: usize = 5;
const _: () = assert!(Search::ALL.len() == STORED_SEARCHES);

/// In a chart, a longer name of an order is cut short.
const NAME_CHARS: usize = 16;
/// Positions whose costs agree this closely, in decades, share a dot.
const DOT_DECADES: f64 = 0.02;

/// The totals of a study.
#[derive(Clone, Debug)]
pub struct Findings {
    pub(super) study: Study,
    pub(super) orders: Vec<String>,
    pub(super) tallies: TotalsBySize,
}

/// For each size of position, a tally for each order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct TotalsBySize {
    by_size: BTreeMap<u32, Vec<Totals>>,
    /// The positions on which memory ran out.
    unknown: u64,
}

/// The totals of some positions under one order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Totals {
    positions: u64,
    /// The positions that are not known to be lost.
    provable: u64,
    /// By [`Search`]: the sum of its costs, and the positions that have one.
    costs: [(Cost, u64); STORED_SEARCHES],
    /// How many positions have each pair of costs, the proof's and the finishing search's.
    pairs: BTreeMap<(u64, u64), u64>,
    /// The wins whose moves were looked at, and the two sums over them.
    with_moves: u64,
    first_wins: u64,
    chance: f64,
    /// The positions that have [reference costs](Measurement::reference_costs), and the sums of those.
    with_references: u64,
    baseline: u64,
    oracle: u64,
}

impl TotalsBySize {
    pub(super) fn add(&mut self, measured: &Measurement) {
        self.unknown += u64::from(measured.halt.is_some());
        let tallies = self.of_size(measured.size, measured.costs.len());
        tallies.zip(&measured.costs).for_each(|(tally, costs)| tally.add(measured, costs));
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.unknown += other.unknown;
        for (&size, others) in &other.by_size {
            self.of_size(size, others.len())
                .zip(others)
                .for_each(|(tally, other)| tally.merge(other));
        }
    }

    fn of_size(&mut self, size: u32, orders: usize) -> impl Iterator<Item = &mut Totals> {
        self.by_size.entry(size).or_insert_with(|| vec![Totals::default(); orders]).iter_mut()
    }
}

impl Totals {
    fn add(&mut self, measured: &Measurement, costs: &Costs) {
        self.positions += 1;
        self.provable += u64::from(measured.wins != Some(false));
        for ((sum, count), cost) in self.costs.iter_mut().zip(costs.of) {
            *sum += cost.unwrap_or_default();
            *count += u64::from(cost.is_some());
        }
        if let Some(pair) = costs.proof_and_finish() {
            *self.pairs.entry(pair).or_default() += 1;
        }
        if let Some((first_wins, chance)) = measured.first_wins(costs).zip(measured.chance()) {
            self.with_moves += 1;
            self.first_wins += u64::from(first_wins);
            self.chance += chance;
        }
        if let Some([baseline, oracle]) = measured.reference_costs {
            self.with_references += 1;
            self.baseline += baseline;
            self.oracle += oracle;
        }
    }

    fn merge(&mut self, other: &Self) {
        self.positions += other.positions;
        self.provable += other.provable;
        for ((sum, count), &(other_sum, other_count)) in self.costs.iter_mut().zip(&other.costs) {
            *sum += other_sum;
            *count += other_count;
        }
        other.pairs.iter().for_each(|(&pair, count)| *self.pairs.entry(pair).or_default() += count);
        self.with_moves += other.with_moves;
        self.first_wins += other.first_wins;
        self.chance += other.chance;
        self.with_references += other.with_references;
        self.baseline += other.baseline;
        self.oracle += other.oracle;
    }

    /// The share of the distance from the baseline down to the oracle that finishing covers.
    fn recovered(&self, study: &Study) -> Option<f64> {
        let saved = self.baseline as f64 - self.cost(Search::Finish, study)?.built as f64;
        (self.with_references == self.positions && self.baseline > self.oracle)
            .then(|| saved / (self.baseline - self.oracle) as f64)
    }

    /// The total of `search`, if it was asked for and no position's share is unknown.
    fn cost(&self, search: Search, study: &Study) -> Option<Cost> {
        let (sum, count) = self.costs[search as usize];
        let due = if search.needs_win() { self.provable } else { self.positions };
        (study.searches.contains(&search) && count == due).then_some(sum)
    }

    /// Of the n ratios of proof to finish, ascending, element ⌊n/2⌋; if all are known.
    fn median_ratio(&self) -> Option<f64> {
        let mut pairs: Vec<_> =
            self.pairs.iter().map(|(&(proof, finish), &count)| (proof, finish, count)).collect();
        let product = |a: u64, b: u64| u128::from(a) * u128::from(b);
        pairs.sort_unstable_by(|a, b| product(a.0, b.1).cmp(&product(b.0, a.1)));
        let mut passed = 0;
        let &(proof, finish, _) = pairs.iter().find(|&&(.., count)| {
            passed += count;
            passed > self.provable / 2
        })?;
        (self.pairs.values().sum::<u64>() == self.provable).then(|| proof as f64 / finish as f64)
    }
}

impl Findings {
    /// A row for each order, over all the positions.
    pub fn rows(&self) -> Vec<Row> {
        self.rows_of(&self.totals())
    }

    /// A row for each size of position and each order.
    pub fn rows_by_size(&self) -> Vec<Row> {
        self.rows_from_size(0)
    }

    /// The same, without the sizes below `least`.
    pub(super) fn rows_from_size(&self, least: u32) -> Vec<Row> {
        let sizes = self.tallies.by_size.range(least..);
        let rows = sizes.flat_map(|(&size, tallies)| {
            self.rows_of(tallies).into_iter().map(move |row| (size, row))
        });
        rows.map(|(size, row)| Row::new().with("size", size).followed_by(row)).collect()
    }

    /// On how many positions some search outgrew the memory budget. Every total that lacks one is null.
    pub fn unknown(&self) -> u64 {
        self.tallies.unknown
    }

    /// A tally for each order, over all sizes.
    fn totals(&self) -> Vec<Totals> {
        let mut totals = vec![Totals::default(); self.orders.len()];
        for tallies in self.tallies.by_size.values() {
            totals.iter_mut().zip(tallies).for_each(|(total, tally)| total.merge(tally));
        }
        totals
    }

    fn rows_of(&self, tallies: &[Totals]) -> Vec<Row> {
        let row = |(order, tally): (&String, &Totals)| {
            let cost = |search| tally.cost(search, &self.study);
            let cheaper = tally.pairs.iter().filter(|((proof, finish), _)| proof < finish);
            let has_both = cost(Search::Proof).and(cost(Search::Finish)).is_some();
            let mut row = Row::new()
                .with("order", Cell::label(order))
                .with("positions", tally.positions)
                .followed_by(self.study.cost_fields(false, cost))
                .with(
                    "proof_cheaper",
                    has_both.then(|| cheaper.map(|(_, count)| count).sum::<u64>()),
                )
                .with("median_ratio", tally.median_ratio());
            if self.study.details {
                let share = |sum: f64| {
                    (tally.with_moves == tally.provable && tally.with_moves > 0)
                        .then(|| sum / tally.with_moves as f64)
                };
                row.push("first_wins", share(tally.first_wins as f64));
                row.push("chance", share(tally.chance));
                row.push("recovered", tally.recovered(&self.study));
            }
            row
        };
        self.orders.iter().zip(tallies).map(row).collect()
    }

    /// An SVG of the totals by order and, if proofs were measured beside finishing searches, of the
    /// median ratio by size and of the two costs of each position.
    ///
    /// # Errors
    /// If the drawing library fails.
    pub fn plot(&self) -> Result<String> {
        let names: Vec<String> = self.orders.iter().map(|order| shortened(order)).collect();
        let totals = self.totals();
        let mut charts = vec![self.totals_chart(&names, &totals)];
        if totals.iter().any(|total| !total.pairs.is_empty()) {
            charts.extend([self.medians_chart(&names), positions_chart(&names, &totals)]);
        }
        Chart::stack(&charts)
    }

    fn totals_chart(&self, names: &[String], totals: &[Totals]) -> Chart {
        let chart = Chart::new("Total cost by order", "order", "positions built").categories(names);
        self.study.searches.iter().fold(chart, |chart, &search: &Search| {
            let height = |total: &Totals| {
                total.cost(search, &self.study).map_or(f64::NAN, |cost| cost.built as f64)
            };
            chart.bars(search.name(), totals.iter().map(height))
        })
    }

    fn medians_chart(&self, names: &[String]) -> Chart {
        let mut chart =
            Chart::new("Median ratio of proof to finish, by size", "size", "proof / finish");
        let mark = if self.tallies.by_size.len() > 1 { Chart::line } else { Chart::points };
        for (order, name) in names.iter().enumerate() {
            let sizes = self.tallies.by_size.iter();
            let medians = sizes
                .filter_map(|(&size, tallies)| Some((size.into(), tallies[order].median_ratio()?)));
            chart = mark(chart, name, medians.collect::<Vec<_>>());
        }
        chart
    }
}

fn positions_chart(names: &[String], totals: &[Totals]) -> Chart {
    let mut chart =
        Chart::new("Each position: below the line the proof is cheaper", "finish", "proof")
            .log_x()
            .log_y();
    let step = |cost: u64| ((cost as f64).log10() / DOT_DECADES) as i32;
    for (name, total) in names.iter().zip(totals) {
        let mut dots = BTreeSet::new();
        let apart = total
            .pairs
            .keys()
            .filter(|&&(proof, finish)| dots.insert((step(proof), step(finish), proof < finish)));
        chart = chart.points(name, apart.map(|&(proof, finish)| (finish as f64, proof as f64)));
    }
    let finishes = || totals.iter().flat_map(|total| total.pairs.keys()).map(|&(_, finish)| finish);
    let ends = [finishes().min(), finishes().max()];
    chart.line("", ends.into_iter().flatten().map(|cost| (cost as f64, cost as f64)))
}

fn shortened(name: &str) -> String {
    if name.chars().count() <= NAME_CHARS {
        name.to_owned()
    } else {
        name.chars().take(NAME_CHARS - 1).chain(['…']).collect()
    }
}
