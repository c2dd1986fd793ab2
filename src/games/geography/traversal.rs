//! Walks over the part of a graph that the token can still reach.

use super::{Geography, Graph, Position, Step};
use crate::bits::Bits;

/// A bridge, seen from the token's side.
#[derive(Clone, Copy)]
pub(super) struct Bridge {
    pub(super) near: usize,
    pub(super) step: Step,
}

/// Buffers that the walks reuse.
#[derive(Default)]
pub(super) struct Traversal {
    /// When each vertex was visited. It counts as unvisited if that was before the walk began.
    visited: Vec<u64>,
    began: u64,
    clock: u64,
    pub(super) pending: Vec<usize>,
    path: Vec<DfsFrame>,
    is_odd: Vec<bool>,
}

/// A vertex on the path of a depth-first walk.
struct DfsFrame {
    /// The step that led here.
    step: Option<Step>,
    vertex: usize,
    /// How many of its steps have been followed.
    followed: usize,
    /// The earliest visit that an edge from its subtree leads back to.
    low: u64,
    /// How many bridges were known on arrival.
    bridges: usize,
}

impl Traversal {
    /// Starts a walk, with no vertex visited.
    pub(super) fn begin(&mut self, graph: &Graph) {
        self.visited.resize(graph.vertex_count(), 0);
        self.began = self.clock;
    }

    pub(super) fn visit(&mut self, vertex: usize) {
        self.clock += 1;
        self.visited[vertex] = self.clock;
    }

    pub(super) fn has_visited(&self, vertex: usize) -> bool {
        self.visited[vertex] > self.began
    }

    /// Walks from `root` along the steps that `follows` accepts. It is asked about every step from
    /// every vertex that is reached.
    #[inline(always)]
    pub(super) fn walk(
        &mut self,
        graph: &Graph,
        root: usize,
        mut follows: impl FnMut(Step) -> bool,
    ) {
        self.begin(graph);
        self.visit(root);
        self.pending.clear();
        self.pending.push(root);
        while let Some(vertex) = self.pending.pop() {
            for &step in graph.steps(vertex) {
                if follows(step) && !self.has_visited(step.to()) {
                    self.visit(step.to());
                    self.pending.push(step.to());
                }
            }
        }
    }

    /// The position with everything used up that the token cannot reach.
    pub(super) fn reachable_part<B: Bits>(
        &mut self,
        rules: &Geography<B>,
        position: &Position<B>,
    ) -> Position<B> {
        let (graph, mut live) = (rules.graph(), B::EMPTY);
        self.walk(graph, position.token(), |step| {
            let is_open = rules.is_open(position, step);
            if is_open {
                live = live.with(rules.rule().item(step) as u32);
            }
            is_open
        });
        Position::new(position.token() as u32, B::below(rules.rule().items(graph) as u32) & !live)
    }

    /// Lists the bridges that the token can reach without crossing another, by Tarjan's low points,
    /// and tells whether its component is bipartite.
    pub(super) fn find_bridges<B: Bits>(
        &mut self,
        graph: &Graph,
        position: &Position<B>,
        bridges: &mut Vec<Bridge>,
    ) -> bool {
        self.begin(graph);
        self.is_odd.resize(graph.vertex_count(), false);
        self.descend(position.token(), None, bridges.len());
        let mut is_bipartite = true;
        while let Some(top) = self.path.last_mut() {
            let Some(&step) = graph.steps(top.vertex).get(top.followed) else {
                self.ascend(bridges);
                continue;
            };
            top.followed += 1;
            if position.has_used(step.edge())
                || top.step.is_some_and(|last| last.edge() == step.edge())
            {
                continue;
            }
            if self.visited[step.to()] > self.began {
                top.low = top.low.min(self.visited[step.to()]);
                is_bipartite &= self.is_odd[step.to()] != self.is_odd[top.vertex];
            } else {
                self.descend(step.to(), Some(step), bridges.len());
            }
        }
        is_bipartite
    }

    fn descend(&mut self, vertex: usize, step: Option<Step>, bridges: usize) {
        self.visit(vertex);
        self.is_odd[vertex] = self.path.len() % 2 == 1;
        self.path.push(DfsFrame { step, vertex, followed: 0, low: self.clock, bridges });
    }

    fn ascend(&mut self, bridges: &mut Vec<Bridge>) {
        let Some(left @ DfsFrame { step: Some(step), .. }) = self.path.pop() else { return };
        let Some(parent) = self.path.last_mut() else { return };
        parent.low = parent.low.min(left.low);
        if left.low > self.visited[parent.vertex] {
            bridges.truncate(left.bridges);
            bridges.push(Bridge { near: parent.vertex, step });
        }
    }
}
