//! What the cycles of a graph are like.

use serde::{Deserialize, Serialize};

use crate::games::geography::Graph;
use crate::report::Cell;

/// How the criteria's scores are split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// By the number of edges that must go to leave a forest.
    #[default]
    CycleRank,
    /// By whether a graph has no cycle, only even cycles, or an odd cycle.
    Class,
}

impl Grouping {
    pub(super) fn field(self) -> &'static str {
        match self {
            Self::CycleRank => "cycle_rank",
            Self::Class => "class",
        }
    }
}

/// The graphs that one score covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Group {
    /// Those of this cycle rank: edges − vertices + components.
    CycleRank(usize),
    /// Those with no cycle.
    Tree,
    /// Those that are bipartite and have a cycle.
    EvenCycle,
    /// Those that are not bipartite.
    OddCycle,
    /// Every graph of the study.
    #[default]
    All,
}

impl From<Group> for Cell {
    fn from(group: Group) -> Self {
        match group {
            Group::CycleRank(rank) => rank.into(),
            Group::Tree => "tree".into(),
            Group::EvenCycle => "even_cycle".into(),
            Group::OddCycle => "odd_cycle".into(),
            Group::All => "all".into(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) cycle_rank: usize,
    is_bipartite: bool,
}

impl Shape {
    pub(super) fn of(graph: &Graph) -> Self {
        let mut side = vec![None; graph.vertex_count()];
        let (mut open, mut tree_edges) = (Vec::new(), 0);
        for root in 0..graph.vertex_count() {
            open.extend(side[root].is_none().then_some((root, false)));
            while let Some((vertex, own)) = open.pop() {
                if side[vertex].is_none() {
                    side[vertex] = Some(own);
                    tree_edges += usize::from(vertex != root);
                    open.extend(graph.neighbours(vertex).map(|neighbour| (neighbour, !own)));
                }
            }
        }
        let is_bipartite = graph.edges().all(|(u, v)| side[u] != side[v]);
        Self { cycle_rank: graph.edge_count() - tree_edges, is_bipartite }
    }

    pub(super) fn group(self, grouping: Grouping) -> Group {
        match grouping {
            Grouping::CycleRank => Group::CycleRank(self.cycle_rank),
            Grouping::Class if self.cycle_rank == 0 => Group::Tree,
            Grouping::Class if self.is_bipartite => Group::EvenCycle,
            Grouping::Class => Group::OddCycle,
        }
    }
}
