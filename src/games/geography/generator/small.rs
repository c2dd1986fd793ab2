//! Simple graphs that fit in one word.

use std::fmt::{self, Write};

use crate::bits::Bits;
use crate::games::geography::Graph;

/// The most vertices that a [`SmallGraph`] may have, and so the most that the generator reaches.
pub const MAX_SMALL_VERTICES: usize = 11;

/// How many pairs of vertices the largest small graph has.
pub(crate) const PAIRS: usize = first_pair(MAX_SMALL_VERTICES);

/// The two vertices of each pair, the lower first.
const ENDS: [(u8, u8); 64] = {
    let mut ends = [(0, 1); 64];
    let mut pair = 1;
    while pair < PAIRS {
        let (u, v) = ends[pair - 1];
        ends[pair] = if u + 1 < v { (u + 1, v) } else { (0, v + 1) };
        pair += 1;
    }
    ends
};

/// The number of the pair (0, `vertex`), which is also how many pairs the lower vertices make.
#[inline(always)]
pub(crate) const fn first_pair(vertex: usize) -> usize {
    vertex * vertex.saturating_sub(1) / 2
}

/// The pair of two distinct vertices, as a set of one.
#[inline(always)]
pub(crate) fn pair(u: usize, v: usize) -> u64 {
    1 << (first_pair(u.max(v)) + u.min(v))
}

/// The two vertices of the pair with this number, the lower first.
#[inline(always)]
pub(crate) fn ends(pair: u32) -> (usize, usize) {
    let (u, v) = ENDS[pair as usize % 64];
    (u.into(), v.into())
}

/// The members of a set of vertices, ascending.
#[inline(always)]
pub(crate) fn members(vertices: u16) -> impl Iterator<Item = usize> + Clone {
    u64::from(vertices).ones().map(|vertex| vertex as usize)
}

/// A simple undirected graph on at most [`MAX_SMALL_VERTICES`] vertices. It prints as graph6.
///
/// The pairs (0,1), (0,2), (1,2), (0,3)… are bits 0, 1, 2, 3… of one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SmallGraph {
    vertices: u8,
    pairs: u64,
}

impl SmallGraph {
    #[inline(always)]
    pub(crate) fn new(vertices: usize, pairs: u64) -> Self {
        debug_assert!(vertices <= MAX_SMALL_VERTICES && pairs >> first_pair(vertices) == 0);
        Self { vertices: vertices as u8, pairs }
    }

    /// The same graph with the same vertex numbers, if it is simple, undirected and small enough.
    pub fn from_graph(graph: &Graph) -> Option<Self> {
        let vertices = graph.vertex_count();
        (vertices <= MAX_SMALL_VERTICES && !graph.is_directed() && graph.is_simple())
            .then(|| Self::new(vertices, graph.edges().map(|(u, v)| pair(u, v)).sum()))
    }

    /// The same graph in the form that the solvers take.
    pub fn to_graph(self) -> Graph {
        let edges = self.edges().map(|(u, v)| [u as u32, v as u32]);
        Graph::assemble(false, self.vertex_count(), edges.collect())
    }

    /// The number of vertices.
    #[inline(always)]
    pub fn vertex_count(self) -> usize {
        self.vertices.into()
    }

    /// The number of edges.
    #[inline(always)]
    pub fn edge_count(self) -> usize {
        self.pairs.count_ones() as usize
    }

    /// The ends of each edge, the lower first, in the order of graph6.
    #[inline(always)]
    pub fn edges(self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.pairs.ones().map(ends)
    }

    #[inline(always)]
    pub(crate) fn pairs(self) -> u64 {
        self.pairs
    }

    /// Every vertex, as a set.
    #[inline(always)]
    pub(crate) fn vertices(self) -> u16 {
        (1 << self.vertices) - 1
    }

    /// The neighbours of `vertex` that have a lower number.
    #[inline(always)]
    pub(crate) fn lower_neighbours(self, vertex: usize) -> u16 {
        (self.pairs >> first_pair(vertex)) as u16 & ((1 << vertex) - 1)
    }

    /// The neighbours of each vertex, as sets. Vertices that the graph lacks have none.
    #[inline(always)]
    pub(crate) fn adjacency(self) -> [u16; 16] {
        let mut rows = [0; 16];
        for v in 1..MAX_SMALL_VERTICES {
            let lower = self.lower_neighbours(v);
            rows[v] = lower;
            for (u, row) in rows[..v].iter_mut().enumerate() {
                *row |= (lower >> u & 1) << v;
            }
        }
        rows
    }

    /// Whether every vertex can be reached from every other.
    #[inline(always)]
    pub fn is_connected(self) -> bool {
        // Each pass takes in the vertices that touch the reached set from above or from below.
        let (mut reached, mut before) = (self.vertices() & 1, 0);
        while reached != before && reached != self.vertices() {
            before = reached;
            for v in (1..MAX_SMALL_VERTICES).rev() {
                let star = self.lower_neighbours(v) | 1 << v;
                reached |= if star & reached == 0 { 0 } else { star };
            }
        }
        reached == self.vertices()
    }
}

impl fmt::Display for SmallGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Six pairs make a character, with the first as its highest bit.
        let sixes = (0..first_pair(self.vertex_count())).step_by(6);
        let codes = sixes.map(|first| ((self.pairs >> first) as u8).reverse_bits() >> 2);
        [self.vertices]
            .into_iter()
            .chain(codes)
            .try_for_each(|code| f.write_char((b'?' + code).into()))
    }
}
