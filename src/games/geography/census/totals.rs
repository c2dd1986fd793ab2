//! What a census counts.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::census::Listing;
use crate::game::Outcome;
use crate::games::geography::solve::letters;
use crate::games::geography::{Graph, SmallGraph, kinds};
use crate::report::{Cell, Fields, Kind, Row, Scalar};
use crate::run::Run;

/// The counts of a census, or of a part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CensusTotals {
    /// How many graphs.
    pub graphs: u64,
    /// How many starts they have.
    pub starts: u64,
    /// The `N` starts of the edge game.
    pub edge_wins: u64,
    /// The `N` starts of the vertex game.
    pub vertex_wins: u64,
    /// The starts where the two games have the same winner. On undirected graphs these are where
    /// the matching criterion names the winner of the edge game.
    pub criterion_right: u64,
}

impl CensusTotals {
    /// The row of `geography census`.
    pub fn row(&self) -> Row {
        Row::new().with("graphs", self.graphs).followed_by(self.start_fields())
    }

    fn start_fields(&self) -> Row {
        Row::new()
            .with("starts", self.starts)
            .with("edge_wins", self.edge_wins)
            .with("vertex_wins", self.vertex_wins)
            .with("criterion_right", self.criterion_right)
    }

    /// Counts one graph, from its sets of `N` starts.
    #[inline(always)]
    pub(super) fn of_sets(graph: SmallGraph, edge_wins: u16, vertex_wins: u16) -> Self {
        Self {
            graphs: 1,
            starts: graph.vertex_count() as u64,
            edge_wins: edge_wins.count_ones().into(),
            vertex_wins: vertex_wins.count_ones().into(),
            criterion_right: (graph.vertices() ^ edge_wins ^ vertex_wins).count_ones().into(),
        }
    }
}

impl AddAssign for CensusTotals {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.graphs += other.graphs;
        self.starts += other.starts;
        self.edge_wins += other.edge_wins;
        self.vertex_wins += other.vertex_wins;
        self.criterion_right += other.criterion_right;
    }
}

/// Who wins each game from each vertex of one graph.
pub(super) struct Winners {
    pub(super) edge: Vec<Outcome>,
    pub(super) vertex: Vec<Outcome>,
}

impl Winners {
    pub(super) fn of_sets(graph: SmallGraph, edge_wins: u16, vertex_wins: u16) -> Self {
        let spread = |wins: u16| {
            (0..graph.vertex_count()).map(|v| Outcome::of_mover(wins >> v & 1 == 1)).collect()
        };
        Self { edge: spread(edge_wins), vertex: spread(vertex_wins) }
    }

    /// Lists `graph`, and returns what it adds to the totals.
    pub(super) fn count(&self, graph: &Graph, listing: &mut Listing) -> Result<CensusTotals> {
        listing.add_by_field(None, &|field| match field {
            "graph6" => Ok(graph.short_text().into()),
            _ => Ok(self.cell(graph.edge_count(), field)),
        })?;
        Ok(self.totals())
    }

    pub(super) fn totals(&self) -> CensusTotals {
        let wins = |winners: &[Outcome]| {
            winners.iter().filter(|&&winner| winner == Outcome::N).count() as u64
        };
        CensusTotals {
            graphs: 1,
            starts: self.edge.len() as u64,
            edge_wins: wins(&self.edge),
            vertex_wins: wins(&self.vertex),
            criterion_right: self.edge.iter().zip(&self.vertex).filter(|(a, b)| a == b).count()
                as u64,
        }
    }

    pub(super) fn fields(run: &Run) -> Fields {
        let shared = Fields::new()
            .numbers(&["vertices", "edges"])
            .with(&["edge_winners", "vertex_winners"], Kind::letters("NP"))
            .numbers_of(CensusTotals::default().start_fields());
        let name = Fields::new().with(&["graph6"], kinds::graph(run).held_as(Scalar::Name));
        name.followed_by(shared.clone()).shared(&shared.names())
    }

    /// Any field but the name, of a graph with so many `edges`.
    pub(super) fn cell(&self, edges: usize, field: &str) -> Cell {
        match field {
            "vertices" | "starts" => self.edge.len().into(),
            "edges" => edges.into(),
            "edge_winners" => letters(&self.edge).into(),
            "vertex_winners" => letters(&self.vertex).into(),
            "edge_wins" => self.totals().edge_wins.into(),
            "vertex_wins" => self.totals().vertex_wins.into(),
            "criterion_right" => self.totals().criterion_right.into(),
            _ => unreachable!("a graph has no {field}"),
        }
    }
}
