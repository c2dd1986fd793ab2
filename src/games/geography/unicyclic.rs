//! The undirected edge game on trees, and on components with one cycle, in linear time.
//!
//! On a tree a position is `N` when some move leads to a `P`. Call a vertex of the cycle *hot* if
//! it has a move off the cycle to a `P`. Whoever stands on a hot vertex wins, and nobody gains by
//! leaving the cycle elsewhere. So a player who is not on a hot vertex picks a direction, and wins
//! if the first hot vertex that way is an even distance off. With none, the token goes all the way
//! round, which counts as a distance of the cycle's length plus one. A loop is a cycle, and so are
//! two parallel edges.

use super::Graph;

/// The trees of a graph, each hung from a cycle or from a root of its own.
pub(super) struct Unicyclic {
    /// The vertex that each hangs from. One on a cycle, or a root, has itself.
    parent: Vec<u32>,
    /// How many of the vertices that hang from this one are `P` in the tree below them.
    lost_children: Vec<u32>,
    /// Whether a move up the tree, or round the cycle, wins. `None` where there are more cycles.
    wins_outward: Vec<Option<bool>>,
}

impl Unicyclic {
    pub(super) fn new(graph: &Graph) -> Self {
        debug_assert!(!graph.is_directed());
        let n = graph.vertex_count();
        // The ends of edges left at each vertex; a loop has two.
        let mut degree = vec![0; n];
        for (a, b) in graph.edges() {
            degree[a] += 1;
            degree[b] += 1;
        }

        // Removing leaves until none is left gives the 2-core, and solves the trees on the way.
        let (mut parent, mut lost_children) = (Vec::from_iter(0..n as u32), vec![0; n]);
        let mut removed = Vec::new();
        for mut leaf in 0..n {
            while degree[leaf] == 1 {
                let next =
                    graph.neighbours(leaf).find(|&to| degree[to] > 0).expect("it has an edge");
                degree[leaf] = 0;
                degree[next] -= 1;
                lost_children[next] += u32::from(lost_children[leaf] == 0);
                parent[leaf] = next as u32;
                removed.push(leaf as u32);
                leaf = next;
            }
        }

        let mut wins_outward =
            Vec::from_iter(degree.iter().map(|&left| (left == 0).then_some(false)));
        for vertex in 0..n {
            let Some(cycle) = take_cycle(graph, &mut degree, vertex) else { continue };
            let hot = cycle.iter().map(|&vertex| lost_children[vertex] > 0);
            let forwards = wins_going_round(hot.clone(), cycle.len());
            let backwards = wins_going_round(hot.rev(), cycle.len());
            for ((&vertex, forwards), backwards) in
                cycle.iter().zip(forwards).zip(backwards.into_iter().rev())
            {
                wins_outward[vertex] = Some(forwards || backwards);
            }
        }
        for child in removed.into_iter().rev().map(|child| child as usize) {
            let parent = parent[child] as usize;
            let other_lost_children = lost_children[parent] - u32::from(lost_children[child] == 0);
            wins_outward[child] =
                wins_outward[parent].map(|wins_outward| !wins_outward && other_lost_children == 0);
        }
        Self { parent, lost_children, wins_outward }
    }

    /// Whether the first player wins from `vertex`, if its component has at most one cycle.
    pub(super) fn wins(&self, vertex: usize) -> Option<bool> {
        self.wins_outward[vertex].map(|wins_outward| wins_outward || self.lost_children[vertex] > 0)
    }

    /// Whether the move between two neighbours in such a component wins, unless it is on the cycle.
    pub(super) fn tree_step_wins(&self, from: usize, to: usize) -> Option<bool> {
        if from != to && self.parent[to] as usize == from {
            Some(self.lost_children[to] == 0)
        } else {
            self.wins_outward[from].filter(|_| from != to && self.parent[from] as usize == to)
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

/// Walks from `first` through vertices of `degree` two, and returns them if they close a cycle.
fn take_cycle(graph: &Graph, degree: &mut [u32], first: usize) -> Option<Vec<usize>> {
    /// Marks a vertex as walked, so that no later walk covers it again.
    const WALKED: u32 = u32::MAX;
    let (mut cycle, mut at, mut crossed) = (Vec::new(), first, None);
    while degree[at] == 2 {
        degree[at] = WALKED;
        cycle.push(at);
        let mut steps_left = graph.steps(at).iter().filter(|step| degree[step.to()] > 0);
        let step = steps_left.find(|step| Some(step.edge()) != crossed)?;
        (at, crossed) = (step.to(), Some(step.edge()));
    }
    (at == first && !cycle.is_empty()).then_some(cycle)
}
