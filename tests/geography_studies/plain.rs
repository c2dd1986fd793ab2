//! The definitions, followed to the letter: every trail is listed, and nothing is shared.

use std::collections::{BTreeMap, HashSet};

use lastmove::games::geography::Graph;

use crate::common::Random;

/// The game tree of the edge game.
pub struct Tree(Vec<Tree>);

impl Tree {
    pub fn new(graph: &Graph, start: usize) -> Self {
        Self::grow(graph, start, 0)
    }

    fn grow(graph: &Graph, token: usize, used: u128) -> Self {
        let moves = graph.steps(token).iter().filter(|step| used >> step.edge() & 1 == 0);
        Self(moves.map(|step| Self::grow(graph, step.to(), used | 1 << step.edge())).collect())
    }

    pub fn wins(&self) -> bool {
        self.0.iter().any(|child| !child.wins())
    }

    /// Each maximal trail, as the number of choices at each of its moves.
    pub fn trails(&self) -> Vec<Vec<usize>> {
        if self.0.is_empty() {
            return vec![Vec::new()];
        }
        let rests = self.0.iter().flat_map(Self::trails);
        rests.map(|rest| [vec![self.0.len()], rest].concat()).collect()
    }

    pub fn is_certified(&self) -> bool {
        self.0.iter().any(|child| child.trails().iter().all(|trail| trail.len() % 2 == 0))
    }

    pub fn profile(&self, level: usize) -> String {
        match level {
            0 => multiset(self.trails().iter().map(Vec::len)),
            _ => multiset(self.0.iter().map(|child| child.profile(level - 1))),
        }
    }
}

fn multiset<T: Ord + ToString>(members: impl Iterator<Item = T>) -> String {
    let mut counts = BTreeMap::new();
    members.for_each(|member| *counts.entry(member).or_insert(0) += 1);
    let entries: Vec<_> =
        counts.iter().map(|(member, count)| format!("{}:{count}", member.to_string())).collect();
    format!("{{{}}}", entries.join(", "))
}

/// Whether the first player wins, and how many states there are, under the edge or the vertex rule.
pub fn search(graph: &Graph, start: usize, uses_edges: bool) -> (bool, usize) {
    let mut states = BTreeMap::new();
    let used = if uses_edges { 0 } else { 1 << start };
    (wins(graph, uses_edges, (start, used), &mut states), states.len())
}

type State = (usize, u128);

fn wins(
    graph: &Graph,
    uses_edges: bool,
    (token, used): State,
    known: &mut BTreeMap<State, bool>,
) -> bool {
    if let Some(&wins) = known.get(&(token, used)) {
        return wins;
    }
    let mut has_win = false;
    for step in graph.steps(token) {
        let item = 1 << if uses_edges { step.edge() } else { step.to() };
        has_win |= used & item == 0 && !wins(graph, uses_edges, (step.to(), used | item), known);
    }
    known.insert((token, used), has_win);
    has_win
}

/// The winner from each vertex, as letters.
pub fn winners(graph: &Graph, uses_edges: bool) -> String {
    (0..graph.vertex_count()).map(|start| letter(search(graph, start, uses_edges).0)).collect()
}

pub fn letter(wins: bool) -> &'static str {
    if wins { "N" } else { "P" }
}

/// Graphs of 1 to 14 vertices and up to 11 edges, so on both sides of the bound on small graphs.
/// One in three may have loops and parallel edges.
pub fn random_graphs(seed: u64, count: usize) -> Vec<Graph> {
    let mut random = Random::new(seed);
    let graph = |index: usize| {
        let (vertices, is_simple) = (1 + random.below(14), !index.is_multiple_of(3));
        let tries = random.below(if is_simple { 12 } else { 8 });
        let mut end = || random.below(vertices) as usize;
        let mut edges: Vec<_> = (0..tries).map(|_| (end(), end())).collect();
        let mut seen = HashSet::new();
        edges.retain(|&(u, v)| !is_simple || u != v && seen.insert((u.min(v), u.max(v))));
        Graph::undirected(vertices as usize, edges).unwrap()
    };
    (0..count).map(graph).collect()
}

pub fn lines(graphs: &[Graph]) -> String {
    graphs.iter().map(|graph| format!("{graph}\n")).collect()
}

/// Every start of `graphs`, in the order of a listing.
pub fn starts(graphs: &[Graph]) -> Vec<(&Graph, usize)> {
    graphs
        .iter()
        .flat_map(|graph| (0..graph.vertex_count()).map(move |start| (graph, start)))
        .collect()
}
