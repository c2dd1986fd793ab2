//! The three charts of a study.

use std::collections::BTreeSet;

use super::Findings;
use super::findings::Totals;
use crate::Result;
use crate::report::plot::Chart;
use crate::search::measured::Search;

/// A longer name of an order is cut short.
const NAME_CHARS: usize = 16;
/// StudyInput whose costs agree this closely, in decades, share a dot.
const DOT_DECADES: f64 = 0.02;

impl Findings {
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
