//! The matching criterion for a small graph, from the family of sets that have a perfect matching.
//!
//! The family has at most 2¹¹ members and is kept as a set of bits, which an edge extends with a
//! few shifts. That costs a tenth of a blossom search, which would otherwise dominate the census.

use crate::bits::Bits;
use crate::games::geography::generator::small::members;
use crate::games::geography::generator::{MAX_SMALL_VERTICES, SmallGraph};

/// Among the 64 sets that share a word, those that lack each of the six lowest vertices.
const LACKING: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// The set of vertices `s` is bit `s % 64` of word `s / 64`.
type SetFamily = [u64; 1 << (MAX_SMALL_VERTICES - 6)];

/// The vertices that every maximum matching covers.
#[inline(always)]
pub(super) fn essential_vertices(graph: SmallGraph) -> u16 {
    let (family, all) = (matchable_sets(graph), graph.vertices());
    let is_matchable = |set: u16| family[usize::from(set / 64)] >> (set % 64) & 1 == 1;
    if is_matchable(all) {
        return all;
    }
    let spared: u16 = members(all).map(|v| u16::from(is_matchable(all ^ 1 << v)) << v).sum();
    if spared != 0 {
        return all ^ spared;
    }
    let sets =
        (0..).zip(family).flat_map(|(index, word)| word.ones().map(move |bit| 64 * index + bit));
    let most = sets.clone().map(u32::count_ones).max();
    sets.filter(|set| Some(set.count_ones()) == most).fold(all, |common, set| common & set as u16)
}

#[inline(always)]
fn matchable_sets(graph: SmallGraph) -> SetFamily {
    let mut family: SetFamily = [0; _];
    family[0] = 1;
    for v in 1..graph.vertex_count().min(6) {
        let earlier = family[0];
        for u in members(graph.lower_neighbours(v)) {
            family[0] |= (earlier & LACKING[u]) << (1 << u) << (1 << v);
        }
    }
    for v in 6..graph.vertex_count() {
        let (earlier, with_v) = family[..2 << (v - 6)].split_at_mut(1 << (v - 6));
        let neighbours = graph.lower_neighbours(v);
        for (index, word) in with_v.iter_mut().enumerate() {
            for (u, lacking) in LACKING.into_iter().enumerate() {
                let with_u = (earlier[index] & lacking) << (1 << u);
                *word |= if neighbours >> u & 1 == 0 { 0 } else { with_u };
            }
            for high in members(neighbours >> 6 & index as u16) {
                *word |= earlier[index ^ 1 << high];
            }
        }
    }
    family
}
