//! The share of starts that each reading gets right, group by group.

use super::{CriteriaScore, Group, Grouping};
use crate::Result;
use crate::report::Cell;
use crate::report::plot::Chart;

type Series = (&'static str, fn(&CriteriaScore) -> u64);

const SERIES: [Series; 7] = [
    ("best rule on trail lengths", |score| score.best_rule_0),
    ("matching criterion", CriteriaScore::criterion_right),
    ("odd degree", |score| score.odd_degree_right),
    ("odd number of edges", |score| score.odd_edges_right),
    ("first fork", |score| score.first_fork_right),
    ("forks per trail", |score| score.forks_per_trail_right),
    ("always N", |score| score.edge_wins),
];

pub(super) fn draw(scores: &[CriteriaScore], grouping: Grouping) -> Result<String> {
    let groups: Vec<&CriteriaScore> =
        scores.iter().filter(|score| score.group != Group::All).collect();
    let across = grouping.field().replace('_', " ");
    let mut chart = Chart::new("Who wins edge geography?", &across, "starts right, %");
    if grouping == Grouping::Class {
        chart = chart.categories(groups.iter().map(|score| Cell::from(score.group).for_people()));
    }
    let predicts = scores.iter().any(|score| score.prediction.is_some());
    let prediction: Series = ("prediction", |score| score.predicted_right().unwrap_or(0));
    for (name, right) in SERIES.into_iter().chain(predicts.then_some(prediction)) {
        let shares = groups.iter().map(|score| 100.0 * right(score) as f64 / score.starts as f64);
        chart = match grouping {
            Grouping::Class => chart.bars(name, shares),
            Grouping::CycleRank => {
                let ranks = groups.iter().filter_map(|score| Cell::from(score.group).number());
                chart.line(name, ranks.zip(shares))
            }
        };
    }
    chart.to_svg()
}
