//! All the graphs with given numbers of vertices and edges, grown from those with one edge fewer.

use std::sync::atomic::AtomicU64;

use super::small::{PAIRS, SmallGraph, members, pair};
use super::{Canoniser, graphs_by_edges};
use crate::Halt;
use crate::bits::scaled;
use crate::census::LayerTable;
use crate::run::{Reservation, Run};

/// About how many graphs a part holds at most: a few milliseconds of work, which fits in a cache.
const PART_GRAPHS: u64 = 1 << 14;

/// How many graphs are extended before their children are labelled together.
const PARENTS_AT_ONCE: usize = 512;

/// A canonical form, scrambled one to one, so that keys spread evenly over their 55 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GraphKey(pub(crate) u64);

impl GraphKey {
    const MASK: u64 = (1 << PAIRS) - 1;
    const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
    /// `FACTOR * INVERSE` is 1 modulo 2⁶⁴.
    const INVERSE: u64 = 0xf1de_83e1_9937_733d;

    #[inline(always)]
    pub(crate) fn of(pairs: u64) -> Self {
        Self((pairs ^ pairs >> 28).wrapping_mul(Self::FACTOR) & Self::MASK)
    }

    #[inline(always)]
    pub(crate) fn pairs(self) -> u64 {
        let folded = self.0.wrapping_mul(Self::INVERSE) & Self::MASK;
        folded ^ folded >> 28
    }

    /// The key spread over 64 bits, in the same order.
    #[inline(always)]
    fn hash(self) -> u64 {
        self.0 << (64 - PAIRS)
    }

    /// Which of `ranges` equal ranges of keys this one is in.
    #[inline(always)]
    pub(crate) fn range(self, ranges: usize) -> usize {
        scaled(self.hash(), ranges)
    }
}

/// How many parts a layer of this many graphs has: a power of two, and at least four.
pub(crate) fn part_count(graphs: u64) -> usize {
    graphs.div_ceil(PART_GRAPHS).next_power_of_two().max(4) as usize
}

/// One graph of each isomorphism class, connected or not, with given numbers of vertices and edges.
///
/// It is read in parts, each an equal range of keys, so no order depends on the threads.
#[derive(Debug)]
pub(crate) struct GraphLayer {
    vertices: usize,
    parts: usize,
    keys: LayerTable<AtomicU64>,
    _memory: Reservation,
}

impl GraphLayer {
    /// The memory that a layer of this many graphs takes.
    pub(crate) fn bytes(graphs: u64) -> u64 {
        8 * (graphs + graphs / 3 + 1)
    }

    /// Grows the layer with this many edges. `parent_part(index)` lists the graphs of each of the
    /// `parent_parts` parts of the layer with one edge fewer.
    pub(crate) fn grow(
        (vertices, edges): (usize, usize),
        parent_parts: usize,
        parent_part: &(dyn Fn(usize) -> Vec<SmallGraph> + Sync),
        run: &Run,
    ) -> Result<Self, Halt> {
        let layer = Self::empty((vertices, edges), run)?;
        if edges == 0 {
            layer.insert(&[GraphKey::of(0).0]);
            return Ok(layer);
        }
        let add_children = |index| each_child(&parent_part(index), run, |keys| layer.insert(keys));
        run.for_each_index(parent_parts, &add_children)?;
        Ok(layer)
    }

    /// Room for the graphs with these vertices and edges.
    pub(crate) fn empty((vertices, edges): (usize, usize), run: &Run) -> Result<Self, Halt> {
        let graphs = graphs_by_edges(vertices)[edges];
        let _memory = run.reserve(Self::bytes(graphs))?;
        let keys = LayerTable::new_shared(Self::bytes(graphs) as usize / 8, run);
        Ok(Self { vertices, parts: part_count(graphs), keys, _memory })
    }

    /// Grows the layer of this size from the one with an edge fewer, which only the first lacks.
    pub(crate) fn above(
        below: Option<&Self>,
        size: (usize, usize),
        run: &Run,
    ) -> Result<Self, Halt> {
        let parents = |index| below.map_or_else(Vec::new, |layer| layer.part(index));
        Self::grow(size, below.map_or(0, Self::parts), &parents, run)
    }

    pub(crate) fn parts(&self) -> usize {
        self.parts
    }

    /// The graphs of one part, by ascending key.
    pub(crate) fn part(&self, index: usize) -> Vec<SmallGraph> {
        let near = self.keys.entries_near(index, self.parts);
        let mut keys: Vec<u64> =
            near.filter(|&key| GraphKey(key).range(self.parts) == index).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().map(|key| SmallGraph::new(self.vertices, GraphKey(key).pairs())).collect()
    }

    /// Adds the graphs of these keys, unless it has them.
    pub(crate) fn insert(&self, keys: &[u64]) {
        for keys in keys.chunks(2 * PARENTS_AT_ONCE) {
            keys.iter().for_each(|&key| self.keys.prefetch(GraphKey(key).hash()));
            keys.iter().for_each(|&key| self.keys.insert_shared(GraphKey(key).hash(), key));
        }
    }
}

/// Hands over the keys of the [children](push_children) of `parents`, a batch at a time.
pub(crate) fn each_child(parents: &[SmallGraph], run: &Run, mut take: impl FnMut(&[u64])) {
    let (mut canoniser, mut children, mut keys) =
        (Canoniser::new(run.backend()), Vec::new(), Vec::new());
    for parents in parents.chunks(PARENTS_AT_ONCE) {
        children.clear();
        run.backend().dispatch(
            #[inline(always)]
            || {
                for &parent in parents {
                    push_children(parent, &mut children);
                }
            },
        );
        let forms = canoniser.forms(parents[0].vertex_count(), &children);
        keys.clear();
        keys.extend(forms.iter().map(|form| GraphKey::of(form.pairs).0));
        take(&keys);
    }
}

/// Lists `parent` plus one edge, wherever that edge might be the child's heaviest.
///
/// This is the cheap first test of canonical augmentation, and the table removes the duplicates.
/// Edges are weighed by the greater degree of their ends, and then by the lesser. Every graph has a
/// heaviest edge, so none is missed, and each comes about twice rather than once for each edge.
#[inline(always)]
fn push_children(parent: SmallGraph, children: &mut Vec<u64>) {
    let rows = parent.adjacency();
    // The vertices of at least each degree.
    let mut at_least = [0u16; 16];
    for (vertex, row) in rows[..parent.vertex_count()].iter().enumerate() {
        at_least[row.count_ones() as usize] |= 1 << vertex;
    }
    for degree in (0..15).rev() {
        at_least[degree] |= at_least[degree + 1];
    }
    let top_degree = |set: u16| at_least[1..].iter().filter(|&&those| those & set != 0).count();
    let most = top_degree(u16::MAX);
    let beside_the_most = members(at_least[most]).fold(0, |beside, vertex| beside | rows[vertex]);

    for u in members(at_least[most.saturating_sub(1)]) {
        let degree = rows[u].count_ones() as usize;
        let rivals = if degree == most { rows[u] } else { rows[u] | beside_the_most };
        // Of two ends with one degree, the higher-numbered is `u`.
        let heavier = at_least[degree + 1] | at_least[degree] & u16::MAX << u;
        let far_ends = at_least[top_degree(rivals).saturating_sub(1)] & !heavier & !rows[u];
        children.extend(members(far_ends).map(|v| parent.pairs() | pair(u, v)));
    }
}
