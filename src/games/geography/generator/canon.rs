//! Canonical forms of small graphs, many at a time.
//!
//! The method is individualisation and refinement, as in nauty, cut down to what pays on a dozen
//! vertices. A node of the search is a graph with its vertices in ordered cells. A few rounds of
//! hashing each vertex with its neighbours split the cells. If every cell then holds only twins,
//! any order within the cells gives the same graph, and the node is a leaf. Otherwise each vertex
//! of the first other cell is individualised in turn. The form is the greatest graph at a leaf.
//!
//! No step looks at a vertex's number, so isomorphic graphs have the same leaves; and a leaf is the
//! whole graph relabelled, so other graphs do not. A poor hash can cost nodes, never exactness.

use super::refine::{LANES, RefinementBatch};
use crate::bits::Backend;

/// A graph under its canonical labelling.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CanonicalForm {
    /// The edges of the relabelled graph, laid out as in [`SmallGraph`](super::SmallGraph).
    pub(crate) pairs: u64,
    /// Four bits for each vertex of the given graph.
    labels: u64,
}

impl CanonicalForm {
    /// What a vertex of the given graph is called in the relabelled one.
    #[inline(always)]
    pub(crate) fn label(self, vertex: usize) -> usize {
        (self.labels >> (4 * vertex) & 15) as usize
    }
}

/// Finds canonical forms, and keeps its buffers from one call to the next.
#[derive(Debug)]
pub(crate) struct Canoniser {
    backend: Backend,
    batch: Box<RefinementBatch>,
    /// The nodes still to refine: which graph, and its cells.
    open: Vec<(usize, u64)>,
    forms: Vec<CanonicalForm>,
}

impl Canoniser {
    pub(crate) fn new(backend: Backend) -> Self {
        Self {
            backend,
            batch: Box::new(RefinementBatch::new()),
            open: Vec::new(),
            forms: Vec::new(),
        }
    }

    /// The form of each of `graphs`, which all have this many vertices.
    pub(crate) fn forms(&mut self, vertices: usize, graphs: &[u64]) -> &[CanonicalForm] {
        self.forms.clear();
        self.forms.resize(graphs.len(), CanonicalForm::default());
        self.open.extend((0..graphs.len()).map(|graph| (graph, 0)));
        self.backend.dispatch_widest(
            #[inline(always)]
            || {
                while !self.open.is_empty() {
                    self.refine_a_batch(vertices, graphs);
                }
            },
        );
        &self.forms
    }

    #[inline(always)]
    fn refine_a_batch(&mut self, vertices: usize, graphs: &[u64]) {
        let (batch, filled) = (&mut *self.batch, self.open.len().min(LANES));
        let mut owners = [0; LANES];
        for (lane, (graph, cells)) in self.open.drain(self.open.len() - filled..).enumerate() {
            (owners[lane], batch.pairs[lane], batch.places[lane]) = (graph, graphs[graph], cells);
        }
        batch.refine(vertices);
        for (lane, &graph) in owners[..filled].iter().enumerate() {
            if !batch.is_leaf(lane) {
                batch.branches(vertices, lane, |cells| self.open.push((graph, cells)));
            } else if batch.pairs[lane] >= self.forms[graph].pairs {
                self.forms[graph] =
                    CanonicalForm { pairs: batch.pairs[lane], labels: batch.places[lane] };
            }
        }
    }
}
