//! The undirected edge game on a simple graph of up to 16 vertices, eight moves at a time.
//!
//! Each lane of a vector holds what one move leaves, and all are settled together, with hardly a
//! branch. Settling them one by one takes more than twice as long, most of it in mispredictions.

use super::lane_matrix::VERTICES;
use super::{Expansion, NodeContext, Open, Width};
use crate::bits::{Bits, Octet};
use crate::game::Shortcuts;
use crate::games::geography::shortcuts::FORCED;
use crate::games::geography::{Graph, Position, Step};

/// The neighbours of each vertex.
type Rows = [u16; VERTICES];

pub(super) struct Tiny<B> {
    shortcuts: Shortcuts,
    vertices: usize,
    /// For each four edges, and each choice of them that is used, the rows of the others.
    rows: Vec<[Rows; 16]>,
    /// The edges at any set of the first eight vertices, and of the last eight.
    incident: Box<[[B; 256]; 2]>,
}

impl<B: Width> Tiny<B> {
    pub(super) fn new(graph: &Graph, shortcuts: Shortcuts) -> Self {
        let mut rows = vec![[[0; VERTICES]; 16]; graph.edge_count().div_ceil(4)];
        let mut incident = Box::new([[B::EMPTY; 256]; 2]);
        for (edge, (a, b)) in graph.edges().enumerate() {
            for (from, to) in [(a, b), (b, a)] {
                let unused = (0..16).filter(|used| used >> (edge % 4) & 1 == 0);
                unused.for_each(|used| rows[edge / 4][used][from] |= 1 << to);
                incident[from / 8][1 << (from % 8)] |= B::single(edge as u32);
            }
        }
        for edges_at in incident.iter_mut() {
            for set in 1..256_usize {
                edges_at[set] = edges_at[set & (set - 1)] | edges_at[set & set.wrapping_neg()];
            }
        }
        Self { shortcuts, vertices: graph.vertex_count(), rows, incident }
    }

    /// The edges with an end among `vertices`.
    #[inline(always)]
    fn edges_at(&self, vertices: u16) -> B {
        let [low, high] = vertices.to_le_bytes();
        self.incident[0][usize::from(low)] | self.incident[1][usize::from(high)]
    }

    #[inline(always)]
    fn rows(&self, mut used: B) -> Rows {
        let mut rows = [0; VERTICES];
        for four_edges in &self.rows {
            let more = &four_edges[used.word(0) as usize % 16];
            rows = std::array::from_fn(|vertex| rows[vertex] | more[vertex]);
            used = used >> 4;
        }
        rows
    }

    #[inline(always)]
    pub(super) fn expand(&self, node: NodeContext<B>) -> Expansion<B> {
        let NodeContext { position, workspace, cutoffs, is_root, .. } = node;
        let (token, used) = (position.token() % VERTICES, position.used());
        let (rows, exits) = (self.rows(used), self.edges_at(1 << token) & !used);
        let step_to = |to: u16| {
            let edge = exits & self.edges_at(to);
            (Step::new(to.trailing_zeros(), edge.first().unwrap_or(0)), used | edge)
        };
        let mut moves = rows[token];
        if moves.is_power_of_two() && !is_root && self.shortcuts.allows(FORCED) {
            // What this move leaves was settled along with the position itself.
            let (step, used) = step_to(moves);
            let position = Position::new(step.to() as u32, used);
            workspace.batch.push((step, Open { position, cost: 0 }));
            return Expansion::Batch;
        }
        while moves != 0 {
            let mut targets = [0; Octet::LANES];
            for target in &mut targets {
                *target = moves & moves.wrapping_neg();
                moves ^= *target;
            }
            let settled = workspace.lane_matrix.settle(
                &rows[..self.vertices.min(VERTICES)],
                token,
                Octet::new(targets),
                self.shortcuts,
                cutoffs,
            );
            let children = match settled {
                Ok(children) => children,
                Err(winning) => return Expansion::Winning(step_to(winning).0),
            };
            for lane in children.open_lanes().ones() {
                let (target, child) = (targets[lane as usize % Octet::LANES], children.get(lane));
                let (step, used) = step_to(target);
                let position = Position::new(child.token, used | self.edges_at(child.dropped));
                workspace.batch.push((step, Open { position, cost: child.cost }));
            }
        }
        Expansion::Batch
    }
}
