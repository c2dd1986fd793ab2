//! A search with no theory, and the random graphs that the solver is compared with it on.

use std::collections::HashMap;

use lastmove::games::geography::{Graph, Rule};

use crate::common::Random;

/// The game on at most 128 edges and vertices, from the list of edges alone.
pub struct Plain {
    rule: Rule,
    /// For each vertex: where each move lands, and the bit of what it uses up.
    moves: Vec<Vec<(usize, u128)>>,
    known: HashMap<(usize, u128), bool>,
}

impl Plain {
    pub fn new(graph: &Graph, rule: Rule) -> Self {
        let mut moves = vec![Vec::new(); graph.vertex_count()];
        for (edge, (a, b)) in graph.edges().enumerate() {
            for (from, to) in
                [(a, b), (b, a)].into_iter().take(if graph.is_directed() { 1 } else { 2 })
            {
                moves[from].push((to, 1 << if rule == Rule::Edge { edge } else { to }));
            }
        }
        Self { rule, moves, known: HashMap::new() }
    }

    pub fn used_at(&self, start: usize) -> u128 {
        u128::from(self.rule == Rule::Vertex) << start
    }

    pub fn options(&self, token: usize, used: u128) -> Vec<(usize, u128)> {
        self.moves[token]
            .iter()
            .filter(|(_, bit)| used & bit == 0)
            .map(|&(to, bit)| (to, used | bit))
            .collect()
    }

    pub fn wins(&mut self, token: usize, used: u128) -> bool {
        if let Some(&wins) = self.known.get(&(token, used)) {
            return wins;
        }
        let wins = self.options(token, used).into_iter().any(|(to, used)| !self.wins(to, used));
        self.known.insert((token, used), wins);
        wins
    }

    pub fn letters(&mut self) -> String {
        (0..self.moves.len())
            .map(|start| if self.wins(start, self.used_at(start)) { 'N' } else { 'P' })
            .collect()
    }

    pub fn winning_moves(&mut self, start: usize) -> Vec<usize> {
        let mut options = self.options(start, self.used_at(start));
        options.retain(|&(to, used)| !self.wins(to, used));
        let mut moves: Vec<usize> = options.into_iter().map(|(to, _)| to).collect();
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    /// Whether `play` is a whole legal game in which the winner never errs.
    pub fn is_perfect(&mut self, play: &[usize]) -> bool {
        let (mut token, mut used) = (play[0], self.used_at(play[0]));
        for &next in &play[1..] {
            let Some((_, after)) =
                self.options(token, used).into_iter().find(|&(to, _)| to == next)
            else {
                return false;
            };
            if self.wins(token, used) == self.wins(next, after) {
                return false;
            }
            (token, used) = (next, after);
        }
        self.options(token, used).is_empty()
    }
}

/// The families of random graphs. Each leans on other shortcuts.
#[derive(Clone, Copy, Debug)]
pub enum Family {
    Simple,
    /// With loops and parallel edges.
    Multigraph,
    /// A tree with up to three more edges.
    NearTree,
    /// Bipartite, but for at most one edge.
    NearBipartite,
    /// Small blobs in a chain.
    Bridged,
    /// With one vertex doubled.
    Twinned,
}

impl Family {
    pub const ALL: [Self; 6] = [
        Self::Simple,
        Self::Multigraph,
        Self::NearTree,
        Self::NearBipartite,
        Self::Bridged,
        Self::Twinned,
    ];

    /// The number of vertices, and the edges.
    pub fn draw(self, random: &mut Random) -> (usize, Vec<(usize, usize)>) {
        let mut below = |bound: usize| random.below(bound as u64) as usize;
        let n = 2 + below(if matches!(self, Self::NearTree | Self::Bridged) { 14 } else { 7 });
        let pairs = (0..n).flat_map(|b| (0..b).map(move |a| (a, b)));
        let mut edges: Vec<(usize, usize)> = match self {
            Self::Simple | Self::Twinned => pairs.filter(|_| below(n + 3) < 5).collect(),
            Self::Multigraph => (0..below(15)).map(|_| (below(n), below(n))).collect(),
            Self::NearTree => (1..n).map(|b| (b - 1 - below(b.min(3)), b)).collect(),
            Self::NearBipartite => {
                pairs.filter(|(a, b)| (a + b) % 2 == 1 && below(4) > 0).collect()
            }
            Self::Bridged => pairs
                .filter(|&(a, b)| if a / 4 == b / 4 { below(5) > 0 } else { b == a + 1 })
                .collect(),
        };
        match self {
            Self::NearTree => edges.extend((0..below(4)).map(|_| (below(n), below(n)))),
            Self::NearBipartite => edges.extend((0..below(2)).map(|_| (below(n), below(n)))),
            Self::Twinned => {
                edges.retain(|&(_, b)| b != n - 1);
                let copies: Vec<_> =
                    edges.iter().filter(|&&(a, _)| a == 0).map(|&(_, b)| (b, n - 1)).collect();
                edges.extend(copies.into_iter().chain((below(2) == 0).then_some((0, n - 1))));
            }
            _ => {}
        }
        (n, edges.into_iter().map(|(a, b)| if below(2) == 0 { (a, b) } else { (b, a) }).collect())
    }
}

/// `cases` graphs of each family, undirected and directed. `PROPTEST_CASES` asks for more.
pub fn random_graphs(seed: u64, cases: u32) -> impl Iterator<Item = Graph> {
    let mut random = Random::new(seed);
    (0..crate::common::seeded(cases).cases).flat_map(|_| Family::ALL).flat_map(move |family| {
        let (n, edges) = family.draw(&mut random);
        [Graph::undirected(n, edges.clone()).unwrap(), Graph::directed(n, edges).unwrap()]
    })
}

/// A failing case, as a command that repeats it.
pub fn command(graph: &Graph, rule: Rule, without: &str) -> String {
    let edges: String = graph.edges().map(|(a, b)| format!("{a} {b}\\n")).collect();
    let kind = if graph.is_directed() { "--directed" } else { "--multigraph" };
    format!(
        "printf '{edges}' | lastmove geography solve - {kind} --rule {rule} --without '{without}'"
    )
}
