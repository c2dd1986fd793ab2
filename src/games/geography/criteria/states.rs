//! How many states, each a token and a used set, the two games can reach from each start.

use crate::Result;
use crate::bits::{Bits, Words};
use crate::game::{Game, Shortcuts};
use crate::games::geography::generator::small::members;
use crate::games::geography::trails::RECURRENCE;
use crate::games::geography::{Geography, Graph, Rule, SmallGraph};
use crate::run::{BudgetedMap, Run};

/// The number of states that each start can reach, itself included.
pub(super) fn states(
    graph: &Graph,
    rule: Rule,
    shortcuts: Shortcuts,
    run: &Run,
) -> Result<Vec<u64>> {
    let items = rule.items(graph);
    match (SmallGraph::from_graph(graph).filter(|_| shortcuts.allows(RECURRENCE)), items) {
        (Some(small), _) if rule == Rule::Edge => Ok(edge_states(small)),
        (Some(small), _) => Ok(vertex_states(small)),
        (None, ..=64) => visit_states::<u64>(graph, rule, run),
        (None, ..=256) => visit_states::<Words<4>>(graph, rule, run),
        (None, _) => visit_states::<Words<64>>(graph, rule, run),
    }
}

/// Visits the states ply by ply. A state tells its ply, so only two plies are ever held.
fn visit_states<B: Bits>(graph: &Graph, rule: Rule, run: &Run) -> Result<Vec<u64>> {
    let game = Geography::<B>::new(graph, rule)?;
    let (mut ply, mut next) = (BudgetedMap::new(run), BudgetedMap::new(run));
    let mut count_from = |start| {
        let mut count = 0;
        ply.insert(game.start(start), ())?;
        while ply.len() > 0 {
            for position in ply.keys() {
                if count % 256 == 0 {
                    run.check()?;
                }
                count += 1;
                for step in game.moves(position) {
                    next.insert(game.play(position, step), ())?;
                }
            }
            ply.clear();
            std::mem::swap(&mut ply, &mut next);
        }
        Ok(count)
    };
    (0..graph.vertex_count()).map(&mut count_from).collect()
}

/// For each set of vertices, those that are adjacent to one of them.
fn neighbourhoods(graph: SmallGraph) -> Vec<u16> {
    let mut around = vec![0];
    for row in &graph.adjacency()[..graph.vertex_count()] {
        around.extend_from_within(..);
        let half = around.len() / 2;
        around[half..].iter_mut().for_each(|neighbours| *neighbours |= row);
    }
    around
}

/// Finds, for each set of vertices, where a path from the start through just that set can end.
fn vertex_states(graph: SmallGraph) -> Vec<u64> {
    let around = neighbourhoods(graph);
    let count_from = |start: usize| {
        let mut ends = vec![0_u16; around.len()];
        ends[1 << start] = 1 << start;
        for set in 1 << start..ends.len() {
            for next in members(around[usize::from(ends[set])] & !set as u16) {
                ends[set | 1 << next] |= 1 << next;
            }
        }
        ends.iter().map(|ends| u64::from(ends.count_ones())).sum()
    };
    (0..graph.vertex_count()).map(count_from).collect()
}

/// Counts the states of the edge game without visiting them, in 3ⁿ steps for n vertices.
///
/// By Euler's theorem, a set of edges can be the used set exactly when it is connected to the start
/// s and has odd degree nowhere, or at s and one other vertex, which then holds the token. Leave
/// out connectedness, and within a set of vertices S there are `all(S)` such sets: `even(S)`, which
/// is 2 to the cycle rank of S, for each vertex of the component of s in S. Splitting off the
/// component of s gives all = connected ∗ even, where ∗ is convolution over subsets. So if
/// even ∗ weight = 1 everywhere, the sum of `connected` over all S is (all ∗ weight)(V).
///
/// The answer is below 2⁵⁶, so arithmetic modulo 2⁶⁴ finds it.
fn edge_states(graph: SmallGraph) -> Vec<u64> {
    let (around, rows) = (neighbourhoods(graph), graph.adjacency());
    let components = |mut rest: u16| {
        let around = &around;
        std::iter::from_fn(move || {
            let (mut reached, mut before) = (rest & rest.wrapping_neg(), 0);
            while reached != before {
                (before, reached) = (reached, reached | around[usize::from(reached)] & rest);
            }
            rest ^= reached;
            (reached != 0).then_some(reached)
        })
    };
    let (mut edges, mut even, mut weight) = (vec![0], vec![1_u64], vec![1_u64]);
    for set in 1..around.len() {
        let last = set.ilog2() as usize;
        edges.push(edges[set ^ 1 << last] + (rows[last] & set as u16).count_ones());
        even.push(1 << (edges[set] + components(set as u16).count() as u32 - set.count_ones()));
        let (mut part, mut own) = (set, 1_u64);
        while part != 0 {
            own = own.wrapping_sub(even[part].wrapping_mul(weight[set ^ part]));
            part = (part - 1) & set;
        }
        weight.push(own);
    }
    let mut states = vec![0_u64; graph.vertex_count()];
    for ((set, even), weight) in (0..).zip(even).zip(weight.into_iter().rev()) {
        for component in components(set) {
            let term = even.wrapping_mul(component.count_ones().into()).wrapping_mul(weight);
            members(component).for_each(|start| states[start] = states[start].wrapping_add(term));
        }
    }
    states
}
