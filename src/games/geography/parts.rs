//! A graph cut into parts that the token, once it has left, cannot come back to.
//!
//! These are the components of an undirected graph and the strong components of a directed one.
//! Each can be solved alone, given the outcomes of the starts that its exits lead to.

use bitvec::vec::BitVec;

use super::knowledge::position;
use super::orders::Widest;
use super::{Graph, Position, Rule, Step};

const NONE: u32 = u32::MAX;

/// The parts that can be reached from some roots. Every exit leads to a part with a lower number.
pub(super) struct Components {
    part_of: Vec<u32>,
    /// The vertices of part `p` are `vertices[first[p]..first[p + 1]]`, ascending.
    vertices: Vec<u32>,
    first: Vec<u32>,
}

impl Components {
    /// Tarjan's algorithm, on a stack of its own.
    pub(super) fn reachable(graph: &Graph, roots: impl Iterator<Item = usize>) -> Self {
        struct DfsFrame {
            vertex: u32,
            followed: u32,
            /// The lowest place in `open` that its subtree leads back to.
            low: u32,
        }
        let n = graph.vertex_count();
        let mut parts = Self { part_of: vec![NONE; n], vertices: Vec::new(), first: vec![0] };
        let mut place = vec![NONE; n];
        let (mut open, mut path) = (Vec::new(), Vec::<DfsFrame>::new());
        for root in roots {
            let mut next = Some(root);
            loop {
                if let Some(vertex) = next.take().filter(|&vertex| parts.part_of[vertex] == NONE) {
                    if place[vertex] == NONE {
                        place[vertex] = open.len() as u32;
                        open.push(vertex as u32);
                        path.push(DfsFrame {
                            vertex: vertex as u32,
                            followed: 0,
                            low: place[vertex],
                        });
                    } else if let Some(top) = path.last_mut() {
                        top.low = top.low.min(place[vertex]);
                    }
                }
                let Some(top) = path.last_mut() else { break };
                if let Some(step) = graph.steps(top.vertex as usize).get(top.followed as usize) {
                    top.followed += 1;
                    next = Some(step.to());
                    continue;
                }
                let (low, own) = (top.low, place[top.vertex as usize]);
                path.pop();
                if low == own {
                    parts.close(&mut open[own as usize..]);
                    open.truncate(own as usize);
                } else if let Some(parent) = path.last_mut() {
                    parent.low = parent.low.min(low);
                }
            }
        }
        parts
    }

    fn close(&mut self, vertices: &mut [u32]) {
        vertices.sort_unstable();
        let part = self.count() as u32;
        vertices.iter().for_each(|&vertex| self.part_of[vertex as usize] = part);
        self.vertices.extend_from_slice(vertices);
        self.first.push(self.vertices.len() as u32);
    }

    pub(super) fn count(&self) -> usize {
        self.first.len() - 1
    }

    /// The part of a vertex that can be reached.
    pub(super) fn of(&self, vertex: usize) -> usize {
        self.part_of[vertex] as usize
    }

    pub(super) fn vertices(&self, part: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.vertices[self.first[part] as usize..self.first[part + 1] as usize]
            .iter()
            .map(|&vertex| vertex as usize)
    }

    /// The steps from a vertex that stay in its part.
    pub(super) fn inner_steps(&self, graph: &Graph, vertex: usize) -> impl Iterator<Item = Step> {
        graph
            .steps(vertex)
            .iter()
            .copied()
            .filter(move |step| self.part_of[step.to()] == self.part_of[vertex])
    }

    /// The number of edges inside a part.
    pub(super) fn edge_count(&self, graph: &Graph, part: usize) -> usize {
        let edges_from = |vertex| {
            self.inner_steps(graph, vertex).filter(|&step| graph.is_forward(vertex, step)).count()
        };
        self.vertices(part).map(edges_from).sum()
    }
}

/// Some vertices of a graph with the edges among them, numbered afresh in the same order.
pub(super) struct Subgraph {
    pub(super) graph: Graph,
    /// The vertices and the edges, by their numbers in the whole graph.
    pub(super) vertices: Vec<usize>,
    edges: Vec<usize>,
}

impl Subgraph {
    /// The subgraph on `vertices`, which ascend.
    pub(super) fn new(graph: &Graph, vertices: Vec<usize>) -> Self {
        let (mut edges, mut ends) = (Vec::new(), Vec::new());
        for (from, &vertex) in vertices.iter().enumerate() {
            for step in graph.steps(vertex).iter().filter(|&&step| graph.is_forward(vertex, step)) {
                if let Ok(to) = vertices.binary_search(&step.to()) {
                    edges.push(step.edge());
                    ends.push([from as u32, to as u32]);
                }
            }
        }
        Self { graph: Graph::assemble(graph.is_directed(), vertices.len(), ends), vertices, edges }
    }

    /// The subgraph's number for a vertex of the whole graph.
    pub(super) fn vertex_of(&self, vertex: usize) -> Option<usize> {
        self.vertices.binary_search(&vertex).ok()
    }

    /// A position of the whole graph, as one of the subgraph, if that holds the token's vertex.
    pub(super) fn position(
        &self,
        rule: Rule,
        token: usize,
        used: &BitVec,
    ) -> Option<Position<Widest>> {
        let items = if rule == Rule::Edge { &self.edges } else { &self.vertices };
        Some(position(self.vertex_of(token)?, (0..items.len()).filter(|&item| used[items[item]])))
    }

    /// A step of the subgraph, as a step of the whole graph.
    pub(super) fn whole_step(&self, step: Step) -> Step {
        Step::new(self.vertices[step.to()] as u32, self.edges[step.edge()] as u32)
    }
}
