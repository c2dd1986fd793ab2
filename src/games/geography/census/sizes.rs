//! The totals of each size of graph, and their plot.

use std::collections::BTreeMap;

use super::CensusTotals;
use crate::Result;
use crate::report::plot::Chart;

/// A line of the plot: its name, and the starts that it counts.
type Series = (&'static str, fn(&CensusTotals) -> u64);

const SERIES: [Series; 3] = [
    ("N in the edge game", |totals| totals.edge_wins),
    ("N in the vertex game", |totals| totals.vertex_wins),
    ("same winner in both", |totals| totals.criterion_right),
];

/// What a census counts among the graphs of each size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SizeTotals(BTreeMap<(usize, usize), CensusTotals>);

impl SizeTotals {
    pub(super) fn add(&mut self, size: (usize, usize), totals: CensusTotals) {
        if totals.graphs > 0 {
            *self.0.entry(size).or_default() += totals;
        }
    }

    /// The totals of each number of vertices and of edges that some graph has, ascending.
    pub fn iter(&self) -> impl Iterator<Item = ((usize, usize), CensusTotals)> {
        self.0.iter().map(|(&size, &totals)| (size, totals))
    }

    pub(super) fn whole(&self) -> CensusTotals {
        let mut whole = CensusTotals::default();
        self.0.values().for_each(|&totals| whole += totals);
        whole
    }

    /// An SVG chart of the share of starts that are won: by vertices, if those vary, and by edges among the
    /// graphs with the most vertices.
    ///
    /// # Errors
    /// If it cannot be drawn.
    pub fn plot(&self) -> Result<String> {
        let most = self.0.keys().next_back().map_or(0, |&(vertices, _)| vertices);
        let (mut by_vertices, mut by_edges) = (BTreeMap::new(), BTreeMap::new());
        for ((vertices, edges), totals) in self.iter().filter(|(_, totals)| totals.starts > 0) {
            *by_vertices.entry(vertices).or_default() += totals;
            by_edges.extend((vertices == most).then_some((edges, totals)));
        }
        let chart = |title: &str, across, sizes: &BTreeMap<usize, CensusTotals>| {
            SERIES.into_iter().fold(
                Chart::new(title, across, "starts, %"),
                |chart, (name, count)| {
                    let share =
                        |totals: &CensusTotals| 100.0 * count(totals) as f64 / totals.starts as f64;
                    chart.line(
                        name,
                        sizes.iter().map(|(&size, totals)| (size as f64, share(totals))),
                    )
                },
            )
        };
        let first = (by_vertices.len() > 1).then(|| chart("Geography", "vertices", &by_vertices));
        let second = chart(
            &format!("Geography on {most} {}", if most == 1 { "vertex" } else { "vertices" }),
            "edges",
            &by_edges,
        );
        Chart::stack(&Vec::from_iter(first.into_iter().chain([second])))
    }
}
