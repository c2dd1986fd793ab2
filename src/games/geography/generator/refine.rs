//! Colour refinement of many small graphs at once.
//!
//! Nothing here branches on a graph, so each graph takes one 16-bit lane, and the compiler makes
//! vector code of every loop over lanes, for any back end.
//!
//! The constants fix the generator's labelling, and with it the counts of `geography orders`. They
//! must not change.

use super::small::{MAX_SMALL_VERTICES, PAIRS, first_pair};

pub(super) const LANES: usize = 64;

/// A fourth round costs as much as the branching that it saves.
const ROUNDS: usize = 3;

const NO_CELL: u16 = u16::MAX;
const ZEROS: PerGraph = [0; LANES];

type PerGraph = [u16; LANES];
type PerVertex = [PerGraph; MAX_SMALL_VERTICES];

/// A graph in each lane, with its vertices in ordered cells.
#[derive(Debug)]
#[repr(C, align(64))]
pub(super) struct RefinementBatch {
    /// The graph, and after [`refine`](Self::refine) the graph relabelled in the order of its cells.
    pub(super) pairs: [u64; LANES],
    /// Four bits for each vertex: its cell, and after `refine` its new label.
    pub(super) places: [u64; LANES],
    /// All ones where the pair is an edge.
    edges: [PerGraph; PAIRS],
    /// A cell is named by the number of vertices in earlier cells.
    cell: PerVertex,
    /// A hash of the vertex's surroundings; in the end its new label, as a set of one.
    colour: PerVertex,
    /// The sum of the neighbours' colours; in the end their new labels, as a set.
    around: PerVertex,
    label: PerVertex,
    /// The first cell that holds two vertices that are not twins, or [`NO_CELL`].
    target: PerGraph,
}

impl RefinementBatch {
    pub(super) fn new() -> Self {
        let zeros = [ZEROS; MAX_SMALL_VERTICES];
        Self {
            pairs: [0; LANES],
            places: [0; LANES],
            edges: [ZEROS; PAIRS],
            cell: zeros,
            colour: zeros,
            around: zeros,
            label: zeros,
            target: [0; LANES],
        }
    }

    /// Splits the cells by what surrounds each vertex, and relabels the graph.
    #[inline(always)]
    pub(super) fn refine(&mut self, vertices: usize) {
        let vertices = vertices.min(MAX_SMALL_VERTICES);
        self.unpack(vertices);
        for _ in 0..ROUNDS {
            self.sum_neighbours(vertices);
            for (colour, around) in self.colour.iter_mut().zip(&self.around).take(vertices) {
                update(colour, |lane, old| mix(old.wrapping_mul(5).wrapping_add(around[lane])));
            }
        }
        self.rank(vertices);
        self.sum_neighbours(vertices);
        self.find_target(vertices);
        self.pack(vertices);
    }

    /// Whether every cell holds only twins, so that any order within the cells gives one graph.
    #[inline(always)]
    pub(super) fn is_leaf(&self, lane: usize) -> bool {
        self.target[lane] == NO_CELL
    }

    /// The cells after individualising each vertex of the target cell, but for twins of earlier ones.
    pub(super) fn branches(&self, vertices: usize, lane: usize, mut visit: impl FnMut(u64)) {
        let (mut moved_on, mut members, mut count) = (0, [0; MAX_SMALL_VERTICES], 0);
        for v in 0..vertices {
            let is_member = self.cell[v][lane] == self.target[lane];
            moved_on += (u64::from(self.cell[v][lane]) + u64::from(is_member)) << (4 * v);
            members[count] = v;
            count += usize::from(is_member);
        }
        for (index, &v) in members[..count].iter().enumerate() {
            if members[..index]
                .iter()
                .all(|&u| differences(&self.around, &self.colour, u, v, lane) != 0)
            {
                visit(moved_on - (1 << (4 * v)));
            }
        }
    }

    #[inline(always)]
    fn unpack(&mut self, vertices: usize) {
        let mut quarter = ZEROS;
        for (index, edges) in self.edges[..first_pair(vertices)].chunks_mut(16).enumerate() {
            update(&mut quarter, |lane, _| (self.pairs[lane] >> (16 * index)) as u16);
            for (bit, edge) in edges.iter_mut().enumerate() {
                update(edge, |lane, _| mask(quarter[lane] & 1 << bit != 0));
            }
        }
        for (index, cells) in self.cell[..vertices].chunks_mut(4).enumerate() {
            update(&mut quarter, |lane, _| (self.places[lane] >> (16 * index)) as u16);
            for (nibble, cell) in cells.iter_mut().enumerate() {
                update(cell, |lane, _| quarter[lane] >> (4 * nibble) & 15);
            }
        }
        for (colour, cell) in self.colour.iter_mut().zip(&self.cell).take(vertices) {
            update(colour, |lane, _| mix(cell[lane]));
        }
    }

    #[inline(always)]
    fn sum_neighbours(&mut self, vertices: usize) {
        for v in 0..vertices {
            let (mut sum, own) = (ZEROS, self.colour[v]);
            let earlier = self.around.iter_mut().zip(&self.colour);
            for ((around, colour), edge) in earlier.zip(&self.edges[first_pair(v)..][..v]) {
                update(&mut sum, |lane, sum| sum.wrapping_add(edge[lane] & colour[lane]));
                update(around, |lane, sum| sum.wrapping_add(edge[lane] & own[lane]));
            }
            self.around[v] = sum;
        }
    }

    /// Makes cells of equal colours, and labels of the cells, with ties going by number.
    #[inline(always)]
    fn rank(&mut self, vertices: usize) {
        // The old cell leads the colour, so that cells only ever split.
        // Any fixed order of colours serves, and AVX2 compares only signed numbers.
        for (colour, cell) in self.colour.iter_mut().zip(&self.cell).take(vertices) {
            update(colour, |lane, old| cell[lane] << 12 | old >> 4);
        }
        for v in 0..vertices {
            let (mut lower, mut tied, own) = (ZEROS, ZEROS, self.colour[v]);
            for other in &self.colour[..vertices] {
                update(&mut lower, |lane, count| {
                    count.wrapping_sub(mask((other[lane] as i16) < own[lane] as i16))
                });
            }
            for other in &self.colour[..v] {
                update(&mut tied, |lane, count| count.wrapping_sub(mask(other[lane] == own[lane])));
            }
            self.cell[v] = lower;
            update(&mut self.label[v], |lane, _| lower[lane].wrapping_add(tied[lane]));
        }
        for (colour, label) in self.colour.iter_mut().zip(&self.label).take(vertices) {
            update(colour, |lane, _| 1 << (label[lane] & 15));
        }
    }

    #[inline(always)]
    fn find_target(&mut self, vertices: usize) {
        let mut target = [NO_CELL; LANES];
        for v in 0..vertices {
            let mut unlike = ZEROS;
            for u in 0..v {
                update(&mut unlike, |lane, unlike| {
                    let tied = mask(self.cell[u][lane] == self.cell[v][lane]);
                    unlike | tied & differences(&self.around, &self.colour, u, v, lane)
                });
            }
            update(&mut target, |lane, first| {
                first.min(self.cell[v][lane] | mask(unlike[lane] == 0))
            });
        }
        self.target = target;
    }

    #[inline(always)]
    fn pack(&mut self, vertices: usize) {
        (self.pairs, self.places) = ([0; LANES], [0; LANES]);
        for v in 0..vertices {
            let (label, mut earlier, mut first) = (&self.label[v], ZEROS, ZEROS);
            update(&mut earlier, |lane, _| {
                self.around[v][lane] & self.colour[v][lane].wrapping_sub(1)
            });
            update(&mut first, |lane, _| {
                label[lane].wrapping_mul(label[lane].wrapping_sub(1)) / 2 % 64
            });
            update(&mut self.pairs, |lane, pairs| pairs | u64::from(earlier[lane]) << first[lane]);
            update(&mut self.places, |lane, places| places | u64::from(label[lane]) << (4 * v));
        }
    }
}

/// The other vertices that are adjacent to just one of `u` and `v`. Twins have none.
#[inline(always)]
fn differences(rows: &PerVertex, bits: &PerVertex, u: usize, v: usize, lane: usize) -> u16 {
    (rows[u][lane] ^ rows[v][lane]) & !(bits[u][lane] | bits[v][lane])
}

#[inline(always)]
fn mix(colour: u16) -> u16 {
    let spread = (colour ^ 0x5bd1).wrapping_mul(0x9e37);
    (spread ^ spread >> 7).wrapping_mul(0x2c6b)
}

#[inline(always)]
fn mask(condition: bool) -> u16 {
    u16::from(condition).wrapping_neg()
}

#[inline(always)]
fn update<T: Copy>(lanes: &mut [T; LANES], value: impl Fn(usize, T) -> T) {
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = value(lane, *slot);
    }
}
