//! Whether the pairs of vertices that a file lists are edges, arcs, or each edge from both its ends.

use super::ReadOptions;
use crate::games::geography::graph::check_edge_count;
use crate::{Error, Result};

/// The pairs that go up, and those that go down turned round. Both are sorted, and hold no loop.
fn by_direction(pairs: &[[u32; 2]]) -> [Vec<[u32; 2]>; 2] {
    [|pair| pair, |[a, b]: [u32; 2]| [b, a]].map(|turn| {
        let mut arcs: Vec<_> = pairs.iter().copied().map(turn).filter(|[a, b]| a < b).collect();
        arcs.sort_unstable();
        arcs
    })
}

/// Whether every pair but the loops comes exactly once in each direction.
pub(super) fn is_mirrored(pairs: &[[u32; 2]]) -> bool {
    if pairs.iter().map(|[a, b]| a.cmp(b) as i64).sum::<i64>() != 0 {
        return false;
    }
    let [up, down] = by_direction(pairs);
    !up.is_empty() && up.is_sorted_by(|a, b| a < b) && up == down
}

/// A pair that comes more often than its reverse.
fn unmatched(pairs: &[[u32; 2]]) -> Option<[u32; 2]> {
    let [up, down] = by_direction(pairs);
    let common = up.iter().zip(&down).take_while(|(a, b)| a == b).count();
    match (up.get(common), down.get(common)) {
        (Some(&rising), falling) if falling.is_none_or(|&falling| rising < falling) => Some(rising),
        (_, falling) => falling.map(|&[a, b]| [b, a]),
    }
}

/// Appends a pair to a list in which each edge may come twice.
pub(super) fn push_pair(pairs: &mut Vec<[u32; 2]>, pair: [u32; 2]) -> Result<()> {
    check_edge_count(pairs.len() as u64 / 2 + 1)?;
    pairs.push(pair);
    Ok(())
}

impl ReadOptions {
    /// Whether no flag says what a pair means.
    pub(super) fn leaves_pairs_open(&self) -> bool {
        !self.directed && self.repeats.is_none()
    }

    /// Refuses a list of edges in which each comes once in each direction, unless a flag says why.
    pub(super) fn check_mirrored(&self, edges: &[[u32; 2]]) -> Result<()> {
        if self.leaves_pairs_open() && is_mirrored(edges) {
            return Err(Error::input(
                "every edge comes once in each direction, which is ambiguous: say `--directed` for two arcs, \
                 `--simple` for one edge, or `--multigraph` for two parallel edges",
            ));
        }
        Ok(())
    }

    /// Refuses what a file says is an arc, for the reason in `cause`, unless a flag says what to do.
    pub(super) fn check_arc(&self, cause: &str) -> Result<()> {
        if self.leaves_pairs_open() { Err(directed(cause)) } else { Ok(()) }
    }

    /// The edges of a file that lists each from both its ends, and a loop once.
    ///
    /// If some pair lacks its reverse, each pair stands for itself and a flag must say as what.
    /// Without one, `refuse` gives the error.
    pub(super) fn edges_from_both_ends(
        &self,
        mut pairs: Vec<[u32; 2]>,
        refuse: impl FnOnce([u32; 2]) -> Error,
    ) -> Result<Vec<[u32; 2]>> {
        if !self.directed {
            match unmatched(&pairs) {
                None => pairs.retain(|[a, b]| a <= b),
                Some(pair) if self.repeats.is_none() => return Err(refuse(pair)),
                Some(_) => {}
            }
        }
        check_edge_count(pairs.len() as u64)?;
        Ok(pairs)
    }
}

/// The refusal of a graph that seems to be directed, for the reason in `cause`.
pub(super) fn directed(cause: &str) -> Error {
    Error::input(format!(
        "{cause}: say `--directed` for arcs, or `--simple` for edges without a direction"
    ))
}
