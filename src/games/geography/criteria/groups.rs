//! The groups into which the criteria sort graphs, by their cycles.

use serde::{Deserialize, Serialize};

use crate::games::geography::Graph;
use crate::games::geography::kernel::sides;
use crate::games::geography::parts::Components;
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
pub(super) struct CycleStructure {
    pub(super) cycle_rank: usize,
    is_bipartite: bool,
}

impl CycleStructure {
    pub(super) fn of(graph: &Graph) -> Self {
        let parts = Components::reachable(graph, 0..graph.vertex_count());
        let mut roots = (0..parts.count()).filter_map(|part| parts.vertices(part).next());
        Self {
            cycle_rank: graph.edge_count() + parts.count() - graph.vertex_count(),
            is_bipartite: roots.all(|root| sides(graph, root, &|_| true).is_some()),
        }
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
