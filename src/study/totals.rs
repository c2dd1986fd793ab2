//! The sums over positions that a study keeps.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::measurement::Measurement;
use super::paired::Paired;
use super::{Lineup, Study};
use crate::search::measured::{Cost, Search};

/// For each size of position, the totals of each variant. Checkpoints hold it as a
/// [`StoredTotals`](super::stored::StoredTotals).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct TotalsBySize {
    pub(super) by_size: BTreeMap<u32, Vec<Totals>>,
    /// The positions on which some search met a limit, and those where that was the time limit.
    pub(super) unknown: u64,
    pub(super) timed_out: u64,
}

/// The totals of some positions under one variant.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Totals {
    pub(super) positions: u64,
    /// The positions that are not known to be lost, and those that are known to be won.
    pub(super) provable: u64,
    pub(super) won: u64,
    /// By [`Search`], up to the last that has a cost.
    pub(super) searches: Vec<SearchTotal>,
    /// How many positions have each pair of costs, the proof's and the finishing search's.
    pub(super) pairs: BTreeMap<(u64, u64), u64>,
    /// The wins whose moves were looked at, and the two sums over them.
    pub(super) with_moves: u64,
    pub(super) first_wins: u64,
    pub(super) chance: f64,
    /// The positions that have [reference costs](Measurement::reference_costs), and the sums of those.
    pub(super) with_references: u64,
    pub(super) baseline: u64,
    pub(super) oracle: u64,
    /// Beside the rival's: the first search's cost on each graph, board or position, and the solver's
    /// nanoseconds in each repeat.
    pub(super) costs_against: Paired,
    pub(super) times_against: Paired,
}

/// What one search cost on the positions that have its cost, and on the won ones among them.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct SearchTotal {
    pub(super) all: Cost,
    pub(super) count: u64,
    pub(super) won: Cost,
    pub(super) won_count: u64,
}

impl TotalsBySize {
    pub(super) fn add(&mut self, measured: &Measurement, study: &Study, lineup: &Lineup) {
        self.unknown += u64::from(measured.halt.is_some() || measured.is_timed_out);
        self.timed_out += u64::from(measured.is_timed_out);
        for (variant, totals) in self.of_size(measured.size, measured.costs.len()).enumerate() {
            totals.add(measured, variant);
            if let Some(rival) = lineup.rival(variant) {
                totals.pair(measured, [variant, rival], study);
            }
        }
    }

    /// Whether a study of so many `variants` can have these totals.
    pub(super) fn is_possible(&self, variants: usize) -> bool {
        self.timed_out <= self.unknown && self.by_size.values().all(|all| all.len() == variants)
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.unknown += other.unknown;
        self.timed_out += other.timed_out;
        for (&size, others) in &other.by_size {
            self.of_size(size, others.len()).zip(others).for_each(|(own, other)| own.merge(other));
        }
    }

    fn of_size(&mut self, size: u32, variants: usize) -> impl Iterator<Item = &mut Totals> {
        self.by_size.entry(size).or_insert_with(|| vec![Totals::default(); variants]).iter_mut()
    }

    /// The totals of each of the `variants`, over all sizes.
    pub(super) fn overall(&self, variants: usize) -> Vec<Totals> {
        let mut overall = vec![Totals::default(); variants];
        for totals in self.by_size.values() {
            overall.iter_mut().zip(totals).for_each(|(sum, totals)| sum.merge(totals));
        }
        overall
    }
}

impl Totals {
    fn add(&mut self, measured: &Measurement, variant: usize) {
        let (costs, is_won) = (&measured.costs[variant], measured.wins == Some(true));
        self.positions += 1;
        self.provable += u64::from(measured.wins != Some(false));
        self.won += u64::from(is_won);
        for (search, all) in
            costs.of.iter().enumerate().filter_map(|(at, cost)| Some((at, (*cost)?)))
        {
            let won = if is_won { all } else { Cost::default() };
            self.add_search(search, &SearchTotal { all, count: 1, won, won_count: is_won.into() });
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

    fn add_search(&mut self, search: usize, more: &SearchTotal) {
        self.searches.resize(self.searches.len().max(search + 1), SearchTotal::default());
        let total = &mut self.searches[search];
        total.all += more.all;
        total.count += more.count;
        total.won += more.won;
        total.won_count += more.won_count;
    }

    fn pair(&mut self, measured: &Measurement, variants: [usize; 2], study: &Study) {
        let [own, rival] = variants.map(|variant| &measured.costs[variant]);
        if let Some(costs) = own.first(study).zip(rival.first(study)) {
            self.costs_against.add(measured.family(), costs.into());
        }
        for (repeat, (own, rival)) in (0..).zip(own.times.iter().zip(&rival.times)) {
            self.times_against.add(repeat, [own, rival].map(|time| time.as_nanos() as u64));
        }
    }

    fn merge(&mut self, other: &Self) {
        self.positions += other.positions;
        self.provable += other.provable;
        self.won += other.won;
        other.searches.iter().enumerate().for_each(|(search, more)| self.add_search(search, more));
        other.pairs.iter().for_each(|(&pair, count)| *self.pairs.entry(pair).or_default() += count);
        self.with_moves += other.with_moves;
        self.first_wins += other.first_wins;
        self.chance += other.chance;
        self.with_references += other.with_references;
        self.baseline += other.baseline;
        self.oracle += other.oracle;
        self.costs_against.merge(&other.costs_against);
        self.times_against.merge(&other.times_against);
    }

    /// How many positions are won, if every outcome is known.
    pub(super) fn known_wins(&self) -> Option<u64> {
        (self.won == self.provable).then_some(self.won)
    }

    fn search(&self, search: Search, study: &Study) -> Option<SearchTotal> {
        let total = self.searches.get(search as usize).copied().unwrap_or_default();
        (study.searches.contains(&search) && total.all.exact().is_some()).then_some(total)
    }

    /// The total of `search`, if it was asked for and no position's share is unknown.
    pub(super) fn cost(&self, search: Search, study: &Study) -> Option<Cost> {
        let due = if search.needs_win() { self.provable } else { self.positions };
        self.search(search, study).filter(|total| total.count == due).map(|total| total.all)
    }

    /// The same on the won positions alone.
    pub(super) fn cost_of_wins(&self, search: Search, study: &Study) -> Option<Cost> {
        let total = self.search(search, study)?;
        (total.won_count == self.provable).then_some(total.won)
    }

    /// The share of the distance from the baseline down to the oracle that finishing covers.
    pub(super) fn recovered(&self, study: &Study) -> Option<f64> {
        let saved = self.baseline as f64 - self.cost(Search::Finish, study)?.built as f64;
        (self.with_references == self.positions && self.baseline > self.oracle)
            .then(|| saved / (self.baseline - self.oracle) as f64)
    }

    /// Of the n ratios of proof to finish, ascending, element ⌊n/2⌋; if all are known.
    pub(super) fn median_ratio(&self) -> Option<f64> {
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
