//! The undirected edge game on trees, and on components with one cycle, in linear time.
//!
//! On a tree a position is `N` when some move leads to a `P`. Call a vertex of the cycle *hot* if
//! it has a move off the cycle to a `P`. Whoever stands on a hot vertex wins, and nobody gains by
//! leaving the cycle elsewhere. So a player who is not on a hot vertex picks a direction, and wins
//! if the first hot vertex that way is an even distance off. With none, the token goes all the way
//! round, which counts as a distance of the cycle's length plus one. A loop is a cycle, and so are
//! two parallel edges.

use super::{Graph, Step};

/// The trees of a graph, each hung from a cycle or from a root of its own.
pub(super) struct Unicyclic {
    /// The vertex that each hangs from. One on a cycle, or a root, has itself.
    parent: Vec<u32>,
    /// How many of the vertices that hang from this one are `P` in the tree below them.
    lost_children: Vec<u32>,
    /// Whether a move up the tree, or round the cycle, wins. `None` where there are more cycles.
    escapes: Vec<Option<bool>>,
}

impl Unicyclic {
    pub(super) fn new(graph: &Graph) -> Self {
        debug_assert!(!graph.is_directed());
        let mut core = TwoCore::new(graph);
        let mut escapes: Vec<_> =
            core.degree.iter().map(|&degree| (degree == 0).then_some(false)).collect();
        for vertex in 0..graph.vertex_count() {
            let Some(cycle) = core.take_cycle(vertex) else { continue };
            let hot = cycle.iter().map(|&vertex| core.lost_children[vertex] > 0);
            let forwards = wins_going_round(hot.clone(), cycle.len());
            let backwards = wins_going_round(hot.rev(), cycle.len());
            for ((&vertex, forwards), backwards) in
                cycle.iter().zip(forwards).zip(backwards.into_iter().rev())
            {
                escapes[vertex] = Some(forwards || backwards);
            }
        }
        let TwoCore { order, parent, lost_children, .. } = core;
        for child in order.into_iter().rev().map(|child| child as usize) {
            let parent = parent[child] as usize;
            let other_lost_children = lost_children[parent] - u32::from(lost_children[child] == 0);
            escapes[child] = escapes[parent].map(|escapes| !escapes && other_lost_children == 0);
        }
        Self { parent, lost_children, escapes }
    }

    /// Whether the first player wins from `vertex`, if its component has at most one cycle.
    pub(super) fn wins(&self, vertex: usize) -> Option<bool> {
        self.escapes[vertex].map(|escapes| escapes || self.lost_children[vertex] > 0)
    }

    /// Whether the move between two neighbours in such a component wins, unless it is on the cycle.
    pub(super) fn tree_step_wins(&self, from: usize, to: usize) -> Option<bool> {
        if from != to && self.parent[to] as usize == from {
            Some(self.lost_children[to] == 0)
        } else {
            self.escapes[from].filter(|_| from != to && self.parent[from] as usize == to)
        }
    }
}

/// For each vertex of a cycle, whether setting off towards the next one wins, if it is not hot
/// itself. With no hot vertex in the way, the game lasts `moves` moves.
pub(super) fn wins_going_round(
    hot: impl DoubleEndedIterator<Item = bool> + ExactSizeIterator + Clone,
    moves: usize,
) -> Vec<bool> {
    let length = hot.len();
    let mut next_hot = hot.clone().position(|hot| hot).map_or(usize::MAX, |first| first + length);
    let mut wins = vec![false; length];
    for (at, hot) in hot.enumerate().rev() {
        let distance = if next_hot - at < length { next_hot - at } else { moves + 1 };
        wins[at] = distance % 2 == 0;
        if hot {
            next_hot = at;
        }
    }
    wins
}

/// The 2-core of a graph: what remains when leaves are removed until none is left.
struct TwoCore<'a> {
    graph: &'a Graph,
    /// The ends of edges left at each vertex; a loop has two.
    degree: Vec<u32>,
    /// The removed vertices, leaves first.
    order: Vec<u32>,
    parent: Vec<u32>,
    lost_children: Vec<u32>,
}

impl<'a> TwoCore<'a> {
    fn new(graph: &'a Graph) -> Self {
        let n = graph.vertex_count();
        let mut degree = vec![0; n];
        for (a, b) in graph.edges() {
            degree[a] += 1;
            degree[b] += 1;
        }
        let mut core = Self {
            graph,
            degree,
            order: Vec::new(),
            parent: (0..n as u32).collect(),
            lost_children: vec![0; n],
        };
        for mut leaf in 0..n {
            while core.degree[leaf] == 1 {
                let parent = core.steps_left(leaf).next().expect("a leaf has an edge").to();
                core.degree[leaf] = 0;
                core.degree[parent] -= 1;
                core.lost_children[parent] += u32::from(core.lost_children[leaf] == 0);
                core.parent[leaf] = parent as u32;
                core.order.push(leaf as u32);
                leaf = parent;
            }
        }
        core
    }

    fn steps_left(&self, vertex: usize) -> impl Iterator<Item = Step> {
        self.graph.steps(vertex).iter().copied().filter(|step| self.degree[step.to()] > 0)
    }

    /// Walks from `first` through vertices of degree two, and returns them if they close a cycle.
    fn take_cycle(&mut self, first: usize) -> Option<Vec<usize>> {
        /// Marks a vertex as walked, so that no later walk covers it again.
        const WALKED: u32 = u32::MAX;
        let (mut cycle, mut at, mut crossed) = (Vec::new(), first, None);
        while self.degree[at] == 2 {
            self.degree[at] = WALKED;
            cycle.push(at);
            let step = self.steps_left(at).find(|step| Some(step.edge()) != crossed)?;
            (at, crossed) = (step.to(), Some(step.edge()));
        }
        (at == first && !cycle.is_empty()).then_some(cycle)
    }
}
