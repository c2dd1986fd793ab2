//! Who wins the edge game on every graph of a layer, from the winners of the layer below.
//!
//! This is retrograde analysis. The start `u` is `N` when, for some edge `uv`, the start `v` is `P`
//! on the graph without that edge. So a graph costs one canonical form and one lookup for each
//! edge, and less once both ends of an edge are known to be `N`.

use super::matchable::essential_vertices;
use super::totals::{CensusTotals, Winners};
use crate::Result;
use crate::bits::Backend;
use crate::census::{LayerTable, Listing, impossible_result};
use crate::games::geography::generator::small::{PAIRS, ends, first_pair};
use crate::games::geography::generator::{Canoniser, GraphKey, MAX_SMALL_VERTICES, SmallGraph};

/// How many graphs are solved side by side, so that their lookups overlap.
const GRAPHS_AT_ONCE: usize = 1024;

const WINNER_BITS: usize = MAX_SMALL_VERTICES;

/// The pairs that lie within each set of vertices.
static PAIRS_WITHIN: [u64; 1 << MAX_SMALL_VERTICES] = {
    let mut pairs = [0; 1 << MAX_SMALL_VERTICES];
    let mut set = 1_usize;
    while set < pairs.len() {
        let last = set.ilog2() as usize;
        let rest = set ^ 1 << last;
        pairs[set] = pairs[rest] | (rest as u64) << first_pair(last);
        set += 1;
    }
    pairs
};

/// A graph, and the starts on it that are `N`.
pub(super) type Solved = (SmallGraph, u16);

/// One part of a solved layer, ready for lookups.
///
/// An entry holds the low 53 bits of a key above the 11 bits of its winners. A layer has at least
/// four parts, so the part tells the other two bits (hash quotienting) and keys stay exact.
#[derive(Debug)]
pub(super) struct SolvedPart(LayerTable<u64>);

impl SolvedPart {
    /// The memory that the parts of a layer take for this many graphs.
    pub(super) fn bytes(graphs: u64) -> u64 {
        13 * graphs
    }

    /// Packs solved graphs, which come by ascending key, into entries.
    pub(super) fn entries(solved: &[Solved]) -> Vec<u64> {
        let entry = |&(graph, wins): &Solved| {
            GraphKey::of(graph.pairs()).0 << WINNER_BITS | u64::from(wins)
        };
        solved.iter().map(entry).collect()
    }

    /// The table of the entries of one of `parts` parts.
    pub(super) fn new(entries: &[u64], parts: usize) -> Self {
        let mut table = LayerTable::new(entries.len() * 3 / 2 + 1);
        for &entry in entries {
            table.insert(hash_within_part(entry >> WINNER_BITS << WINNER_BITS, parts), entry);
        }
        Self(table)
    }

    /// Whether `entries`, of the part at `index` among `parts`, are graphs of this size.
    pub(super) fn are_of(
        entries: &[u64],
        (vertices, edges): (usize, usize),
        index: usize,
        parts: usize,
    ) -> bool {
        let mut graphs = entries.iter().map(|&entry| pairs_of(entry, index, parts));
        graphs.all(|pairs| pairs >> first_pair(vertices) == 0 && pairs.count_ones() == edges as u32)
    }

    /// The graphs of the part at `index` among `parts`. A few may come twice.
    pub(super) fn graphs(&self, vertices: usize, index: usize, parts: usize) -> Vec<SmallGraph> {
        let graph = |entry| SmallGraph::new(vertices, pairs_of(entry, index, parts));
        self.0.entries_near(0, 1).map(graph).collect()
    }
}

/// The graph of an entry of the part at `index` among `parts`.
#[inline(always)]
fn pairs_of(entry: u64, index: usize, parts: usize) -> u64 {
    GraphKey(((index * 4 / parts) as u64) << (PAIRS - 2) | entry >> WINNER_BITS).pairs()
}

/// The bits of an entry's key that its part does not tell, moved to the top.
#[inline(always)]
fn hash_within_part(key: u64, parts: usize) -> u64 {
    key.wrapping_mul(parts as u64 / 4)
}

/// A lookup whose slots are on their way from memory.
struct PendingLookup<'a> {
    table: &'a LayerTable<u64>,
    hash: u64,
    /// The entry that is sought, without its winners.
    key: u64,
}

impl<'a> PendingLookup<'a> {
    /// Starts to look up the graph with this canonical form.
    #[inline(always)]
    fn start(layer: &'a [SolvedPart], pairs: u64) -> Self {
        let key = GraphKey::of(pairs);
        let (SolvedPart(table), key) = (&layer[key.range(layer.len())], key.0 << WINNER_BITS);
        let hash = hash_within_part(key, layer.len());
        table.prefetch_window(hash);
        Self { table, hash, key }
    }

    #[inline(always)]
    fn winners(&self) -> Option<u16> {
        self.table.find::<WINNER_BITS>(self.hash, self.key).map(|winners| winners as u16)
    }
}

/// A graph that still has edges worth trying.
#[derive(Clone, Copy)]
struct Unsettled {
    index: usize,
    untried: u64,
}

/// Solves `graphs`, which are of one layer. Also returns the number of lookups.
pub(super) fn solve(
    graphs: &[SmallGraph],
    below: &[SolvedPart],
    backend: Backend,
) -> Result<(Vec<Solved>, u64)> {
    let mut solved: Vec<Solved> = graphs.iter().map(|&graph| (graph, 0)).collect();
    let (mut canoniser, mut lookups) = (Canoniser::new(backend), 0);
    for block in solved.chunks_mut(GRAPHS_AT_ONCE) {
        let made = backend.dispatch(
            #[inline(always)]
            || solve_block(block, below, &mut canoniser),
        );
        lookups += made.ok_or_else(impossible_result)?;
    }
    Ok((solved, lookups))
}

/// Counts and lists the connected graphs among `solved`.
pub(super) fn count(
    solved: &[Solved],
    backend: Backend,
    listing: &mut Listing,
) -> Result<CensusTotals> {
    let mut totals = CensusTotals::default();
    backend.dispatch(
        #[inline(always)]
        || {
            for &(graph, edge_wins) in solved {
                if graph.is_connected() {
                    let vertex_wins = essential_vertices(graph);
                    totals += CensusTotals::of_sets(graph, edge_wins, vertex_wins);
                    if listing.is_wanted() {
                        list(graph, edge_wins, vertex_wins, listing)?;
                    }
                }
            }
            Ok(totals)
        },
    )
}

/// Within a layer, the graphs that have the same winners differ only in their names.
fn list(graph: SmallGraph, edge_wins: u16, vertex_wins: u16, listing: &mut Listing) -> Result<()> {
    let class = u64::from(edge_wins) << WINNER_BITS | u64::from(vertex_wins);
    listing.add_by_field(Some(class), &|field| match field {
        "graph6" => Ok(graph.to_string().into()),
        _ => Ok(Winners::of_sets(graph, edge_wins, vertex_wins).cell(graph.edge_count(), field)),
    })
}

/// In each round, every graph that is still unsettled tries one edge. Returns the number of lookups, or
/// `None` if `below` lacks a graph, as only a damaged checkpoint's layer can.
#[inline(always)]
fn solve_block(
    block: &mut [Solved],
    below: &[SolvedPart],
    canoniser: &mut Canoniser,
) -> Option<u64> {
    let vertices = block[0].0.vertex_count();
    let within = |set: u16| PAIRS_WITHIN[usize::from(set) % PAIRS_WITHIN.len()];
    let all = (0..block.len()).map(|index| Unsettled { index, untried: block[index].0.pairs() });
    let mut unsettled: Vec<Unsettled> = all.filter(|graph| graph.untried != 0).collect();
    let (mut tried, mut rests, mut replies, mut lookups) = (Vec::new(), Vec::new(), Vec::new(), 0);
    while !unsettled.is_empty() {
        tried.clear();
        rests.clear();
        replies.clear();
        for Unsettled { index, untried } in &mut unsettled {
            // An edge with neither end settled may settle both.
            let (graph, wins) = block[*index];
            let both_open = *untried & within(!wins);
            let edge = if both_open == 0 { *untried } else { both_open }.trailing_zeros();
            *untried ^= 1 << edge;
            tried.push(edge);
            rests.push(graph.pairs() ^ 1 << edge);
        }
        let forms = canoniser.forms(vertices, &rests);
        for form in forms {
            replies.push(PendingLookup::start(below, form.pairs));
        }
        lookups += forms.len() as u64;

        let mut kept = 0;
        for (place, ((form, &edge), reply)) in forms.iter().zip(&tried).zip(&replies).enumerate() {
            let (Unsettled { index, untried }, (u, v)) = (unsettled[place], ends(edge));
            let losses = !reply.winners()?;
            let is_lost = |vertex| losses >> form.label(vertex) & 1;
            let wins = &mut block[index].1;
            *wins |= is_lost(v) << u | is_lost(u) << v;
            unsettled[kept] = Unsettled { index, untried: untried & !within(*wins) };
            kept += usize::from(unsettled[kept].untried != 0);
        }
        unsettled.truncate(kept);
    }
    Some(lookups)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only the largest graphs have enough vertices to fill the bits of the winners.
    #[test]
    fn no_canonical_form_has_the_entry_that_marks_an_empty_slot() {
        let graphs =
            [0, 1, 2, 3].map(|top| GraphKey(top << (PAIRS - 2) | !0 >> WINNER_BITS).pairs());
        let mut canoniser = Canoniser::new(Backend::PORTABLE);
        let forms = canoniser.forms(MAX_SMALL_VERTICES, &graphs);
        assert!(forms.iter().zip(graphs).all(|(form, pairs)| form.pairs != pairs));
    }

    #[test]
    fn a_layer_that_lacks_a_graph_is_an_error() {
        let below = [(); 4].map(|()| SolvedPart::new(&[], 4));
        assert!(solve(&[SmallGraph::new(2, 1)], &below, Backend::PORTABLE).is_err());
    }
}
