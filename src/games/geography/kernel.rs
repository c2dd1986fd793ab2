//! Even kernels, which decide the edge game on a bipartite graph.
//!
//! An *even kernel* is a set of vertices with no edge inside it, into which every other vertex has
//! an even number of edges. Whoever must move out of one loses, since the opponent can always move
//! back in. In a bipartite graph every `P` start lies in one (Fraenkel, Scheinerman and Ullman,
//! 1993), and the kernels within one side are the dependencies, over GF(2), among that side's rows
//! of the adjacency matrix.

use bitvec::vec::BitVec;

use super::Graph;
use crate::bits::Bits;

/// The two sides of the component of `root`, with `root` on the first, if it is bipartite.
pub(crate) fn sides(
    graph: &Graph,
    root: usize,
    is_live: &dyn Fn(usize) -> bool,
) -> Option<[Vec<usize>; 2]> {
    let mut side_of = vec![None; graph.vertex_count()];
    let (mut sides, mut pending) = ([Vec::new(), Vec::new()], vec![(root, false)]);
    while let Some((vertex, side)) = pending.pop() {
        match side_of[vertex].replace(side) {
            Some(known) if known != side => return None,
            Some(_) => continue,
            None => sides[usize::from(side)].push(vertex),
        }
        let steps = graph.steps(vertex).iter().filter(|step| is_live(step.edge()));
        pending.extend(steps.map(|step| (step.to(), !side)));
    }
    Some(sides)
}

/// A basis of the even kernels within one `side` of a bipartite component.
///
/// A vertex of that side is `P` exactly when one of them holds it.
pub(crate) fn even_kernels(
    graph: &Graph,
    side: &[usize],
    is_live: &dyn Fn(usize) -> bool,
) -> Vec<Vec<usize>> {
    // The two sides share no vertex, so one vector holds both a sum of rows, in the places of the
    // other side, and which rows were summed, in the places of this one.
    let n = graph.vertex_count();
    let mut columns = BitVec::<u64>::repeat(true, n);
    side.iter().for_each(|&vertex| columns.set(vertex, false));
    let first_column = |row: &[u64]| {
        let mut words = row.iter().zip(columns.as_raw_slice()).enumerate();
        words.find_map(|(index, (word, mask))| Some(64 * index + (word & mask).first()? as usize))
    };
    let mut pivots: Vec<Option<Vec<u64>>> = vec![None; n];
    let mut kernels = Vec::new();
    for &vertex in side {
        let mut row = vec![0; n.div_ceil(64)];
        let neighbours =
            graph.steps(vertex).iter().filter(|step| is_live(step.edge())).map(|step| step.to());
        neighbours.chain([vertex]).for_each(|member| row[member / 64] ^= 1 << (member % 64));
        while let Some(pivot) = first_column(&row).and_then(|column| pivots[column].as_ref()) {
            row.iter_mut().zip(pivot).for_each(|(word, other)| *word ^= other);
        }
        match first_column(&row) {
            Some(column) => pivots[column] = Some(row),
            None => kernels.push(BitVec::<u64>::from_vec(row).iter_ones().collect()),
        }
    }
    kernels
}
