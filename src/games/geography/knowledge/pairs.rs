//! Edges that undo each other: two parallel edges, two loops, or an arc and its reverse.
//!
//! Whoever wins without such a pair wins with it: she answers a move along one by moving back along
//! the other. Play makes no new pairs, so they are cancelled once, at the root.

use crate::bits::Bits;
use crate::games::geography::{Graph, Position};

/// Marks every pair of unused edges as used, and counts the pairs.
pub(super) fn cancel<B: Bits>(graph: &Graph, position: &mut Position<B>) -> u64 {
    let mut pairs = 0;
    for (edge, (tail, head)) in graph.edges().enumerate() {
        if position.has_used(edge) {
            continue;
        }
        let steps = graph.steps(head);
        let back = steps[steps.partition_point(|step| step.to() < tail)..]
            .iter()
            .take_while(|step| step.to() == tail);
        if let Some(other) =
            back.map(|step| step.edge()).find(|&other| other != edge && !position.has_used(other))
        {
            position.spend(edge);
            position.spend(other);
            pairs += 1;
        }
    }
    pairs
}
