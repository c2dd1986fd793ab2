//! Maximum matchings, which decide the undirected vertex game.
//!
//! The first player wins from a vertex exactly when every maximum matching covers it (Fraenkel,
//! Scheinerman and Ullman, 1993): she always moves along the matching, and if she could not, the
//! play would be an alternating path that frees the start.
//!
//! The matching comes from Edmonds' blossom algorithm with Gabow's labels. Each phase grows
//! alternating trees from all the free vertices at once, and augments along as many disjoint paths
//! as it meets. The last phase finds none, and its even vertices are those that some maximum
//! matching misses: the set D of the Gallai–Edmonds decomposition.

use super::Graph;
use crate::Halt;
use crate::run::Run;

const NONE: u32 = u32::MAX;

/// A maximum matching of a graph, and the vertices that every maximum matching covers.
///
/// ```
/// use lastmove::games::geography::{Graph, Matching};
///
/// let path = Matching::maximum(&Graph::undirected(3, [(0, 1), (1, 2)])?);
/// assert_eq!(path.size(), 1);
/// assert_eq!([0, 1, 2].map(|vertex| path.is_essential(vertex)), [false, true, false]);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matching {
    mate: Vec<u32>,
    label: Vec<Label>,
}

impl Matching {
    /// Finds a maximum matching. Loops play no part.
    ///
    /// # Panics
    /// If the graph is directed.
    pub fn maximum(graph: &Graph) -> Self {
        let mut forest = Forest::new(graph, []);
        while forest.augment_phase() {}
        Self { mate: forest.mate, label: forest.label }
    }

    /// Finds a maximum matching of the graph less the `absent` vertices, unless `run` stops it.
    pub(crate) fn within(
        graph: &Graph,
        absent: impl IntoIterator<Item = usize>,
        run: &Run,
    ) -> Result<Self, Halt> {
        let mut forest = Forest::new(graph, absent);
        while forest.augment_phase() {
            run.check()?;
        }
        Ok(Self { mate: forest.mate, label: forest.label })
    }

    /// The number of edges in the matching.
    pub fn size(&self) -> usize {
        self.mate.iter().filter(|&&mate| mate != NONE).count() / 2
    }

    /// The vertex that is matched with this one.
    pub fn mate(&self, vertex: usize) -> Option<usize> {
        (self.mate[vertex] != NONE).then_some(self.mate[vertex] as usize)
    }

    /// Whether every maximum matching covers the vertex, so that it is `N` in the vertex game.
    pub fn is_essential(&self, vertex: usize) -> bool {
        !self.label[vertex].is_even()
    }
}

/// How an alternating path from a free vertex reaches a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Label {
    Unreached,
    /// Not part of the graph.
    Absent,
    /// By a path of odd length only.
    Odd,
    /// It is free, or its mate is odd.
    Even,
    /// It was odd until this edge closed a blossom round it.
    Bridged(u32, u32),
}

impl Label {
    fn is_even(self) -> bool {
        matches!(self, Self::Even | Self::Bridged(..))
    }
}

/// A matching, and the alternating trees of the current phase.
struct Forest<'a> {
    graph: &'a Graph,
    mate: Vec<u32>,
    label: Vec<Label>,
    /// The even vertex from which an odd one was reached.
    parent: Vec<u32>,
    /// The free vertex whose tree holds this one. A tree is spent once its root has a mate.
    root: Vec<u32>,
    /// Union–find links towards the base of each blossom.
    base: Vec<u32>,
    /// The last blossom whose search for a base passed here.
    visit: Vec<u32>,
    blossoms: u32,
    /// The even vertices, in the order in which they are scanned.
    queue: Vec<u32>,
}

impl<'a> Forest<'a> {
    fn new(graph: &'a Graph, absent: impl IntoIterator<Item = usize>) -> Self {
        assert!(!graph.is_directed(), "a matching needs an undirected graph");
        let n = graph.vertex_count();
        let mut label = vec![Label::Unreached; n];
        for vertex in absent {
            label[vertex] = Label::Absent;
        }
        let blank = || vec![NONE; n];
        let (mate, parent, root, base, visit) = (blank(), blank(), blank(), blank(), blank());
        let queue = Vec::with_capacity(n);
        Self { graph, mate, label, parent, root, base, visit, blossoms: 0, queue }
    }

    /// Grows the trees as far as they go, and tells whether the matching grew.
    fn augment_phase(&mut self) -> bool {
        self.begin_phase();
        let (mut scanned, mut grew) = (0, false);
        while let Some(&from) = self.queue.get(scanned) {
            scanned += 1;
            grew |= !self.is_spent(from) && self.scan(from);
        }
        grew
    }

    fn begin_phase(&mut self) {
        self.queue.clear();
        self.visit.fill(NONE);
        self.blossoms = 0;
        for (vertex, label) in
            self.label.iter_mut().enumerate().filter(|(_, label)| **label != Label::Absent)
        {
            self.base[vertex] = vertex as u32;
            self.root[vertex] = vertex as u32;
            *label = Label::Unreached;
            if self.mate[vertex] == NONE {
                *label = Label::Even;
                self.queue.push(vertex as u32);
            }
        }
    }

    fn is_spent(&self, vertex: u32) -> bool {
        self.mate[self.root[vertex as usize] as usize] != NONE
    }

    /// Follows each edge of an even vertex, and tells whether one joined two trees.
    fn scan(&mut self, from: u32) -> bool {
        let root = self.root[from as usize];
        for to in self.graph.neighbours(from as usize) {
            if self.label[to] == Label::Unreached {
                let mate = self.mate[to] as usize;
                (self.label[to], self.label[mate]) = (Label::Odd, Label::Even);
                (self.root[to], self.root[mate]) = (root, root);
                self.parent[to] = from;
                self.queue.push(mate as u32);
            } else if self.label[to].is_even() && self.root[to] == root {
                self.shrink(from, to as u32);
            } else if self.label[to].is_even() && !self.is_spent(to as u32) {
                self.augment(from, to as u32);
                return true;
            }
        }
        false
    }

    fn base_of(&mut self, mut vertex: u32) -> u32 {
        while self.base[vertex as usize] != vertex {
            self.base[vertex as usize] = self.base[self.base[vertex as usize] as usize];
            vertex = self.base[vertex as usize];
        }
        vertex
    }

    /// The base two levels nearer the root than this one.
    fn base_above(&mut self, base: u32) -> u32 {
        match self.mate[base as usize] {
            NONE => NONE,
            odd => self.base_of(self.parent[odd as usize]),
        }
    }

    /// Shrinks the odd cycle that an edge between two even vertices of one tree closes.
    fn shrink(&mut self, a: u32, b: u32) {
        let sides = [self.base_of(a), self.base_of(b)];
        if sides[0] == sides[1] {
            return;
        }
        // Climbing by turns bounds the work by the size of the blossom.
        let [mut top, mut other] = sides;
        while top == NONE || self.visit[top as usize] != self.blossoms {
            if top != NONE {
                self.visit[top as usize] = self.blossoms;
                top = self.base_above(top);
            }
            (top, other) = (other, top);
        }
        self.blossoms += 1;
        for mut base in sides {
            while base != top {
                let odd = self.mate[base as usize];
                let above = self.base_above(base);
                self.label[odd as usize] = Label::Bridged(a, b);
                self.queue.push(odd);
                (self.base[base as usize], self.base[odd as usize]) = (top, top);
                base = above;
            }
        }
    }

    /// Matches `a` with `b`, and flips the alternating path from each to its root.
    fn augment(&mut self, a: u32, b: u32) {
        let mut pending = vec![(b, a), (a, b)];
        while let Some((vertex, mate)) = pending.pop() {
            let former = std::mem::replace(&mut self.mate[vertex as usize], mate);
            if former == NONE || self.mate[former as usize] != vertex {
                continue;
            }
            if let Label::Bridged(a, b) = self.label[vertex as usize] {
                pending.extend([(b, a), (a, b)]);
            } else {
                let parent = self.parent[former as usize];
                self.mate[former as usize] = parent;
                pending.push((parent, former));
            }
        }
    }
}
