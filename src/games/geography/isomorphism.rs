//! Whether two graphs of any kind and size are isomorphic.
//!
//! The method is individualisation and refinement, on both graphs in step. Colours are hashes, and
//! a map is accepted only when it is seen to keep every edge, so a collision cannot mislead.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Graph;
use crate::Result;
use crate::run::Run;

/// The colours of a graph's vertices, and its vertices in the order of their colours.
struct Colouring {
    colours: Vec<u64>,
    order: Vec<usize>,
}

impl Colouring {
    fn new(colours: Vec<u64>) -> Self {
        let mut order = Vec::from_iter(0..colours.len());
        order.sort_by_key(|&vertex| colours[vertex]);
        Self { colours, order }
    }

    fn cells(&self) -> impl Iterator<Item = &[usize]> {
        self.order.chunk_by(|&one, &next| self.colours[one] == self.colours[next])
    }

    fn sorted(&self) -> impl Iterator<Item = u64> {
        self.order.iter().map(|&vertex| self.colours[vertex])
    }

    /// Hashes each colour with the multiset of its neighbours'.
    fn refined(&self, graph: &Graph) -> Self {
        let hash =
            |vertex: usize, role| xxh3_64_with_seed(&self.colours[vertex].to_le_bytes(), role);
        let mut colours = Vec::from_iter((0..self.colours.len()).map(|vertex| hash(vertex, 0)));
        for (tail, head) in graph.edges() {
            colours[tail] = colours[tail].wrapping_add(hash(head, 1));
            colours[head] =
                colours[head].wrapping_add(hash(tail, 1 + u64::from(graph.is_directed())));
        }
        Self::new(colours)
    }

    /// The edges, sorted, with each vertex called by its place in the order.
    fn edges(&self, graph: &Graph) -> Vec<(usize, usize)> {
        let mut places = vec![0; self.order.len()];
        self.order.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = place);
        let relabel = |(tail, head): (usize, usize)| match (places[tail], places[head]) {
            (tail, head) if graph.is_directed() => (tail, head),
            (one, other) => (one.min(other), one.max(other)),
        };
        let mut edges = Vec::from_iter(graph.edges().map(relabel));
        edges.sort_unstable();
        edges
    }
}

/// Labels play no part.
///
/// # Errors
/// If the run is halted.
pub(super) fn are_isomorphic(graphs: [&Graph; 2], run: &Run) -> Result<bool> {
    let [one, other] =
        graphs.map(|graph| (graph.is_directed(), graph.vertex_count(), graph.edge_count()));
    if one != other {
        return Ok(false);
    }
    // The vertices that are mapped so far with their images, and the least image to try next.
    let (mut pairs, mut least) = (Vec::new(), 0);
    loop {
        run.check()?;
        let mut next = None;
        if let Some([ours, theirs]) = refine(graphs, &pairs) {
            if ours.edges(graphs[0]) == theirs.edges(graphs[1]) {
                return Ok(true);
            }
            // Isolated vertices and leaves come last: their many arrangements seldom matter.
            let open = ours.cells().filter(|cell| cell.len() > 1).map(|cell| cell[0]);
            next = open.max_by_key(|&vertex| graphs[0].steps(vertex).len()).and_then(|vertex| {
                let fits = |&image: &usize| theirs.colours[image] == ours.colours[vertex];
                Some([vertex, (least..theirs.colours.len()).find(fits)?])
            });
        }
        least = match next {
            Some(pair) => {
                pairs.push(pair);
                0
            }
            None => match pairs.pop() {
                Some([_, image]) => image + 1,
                None => return Ok(false),
            },
        };
    }
}

/// The stable colourings in which each of `pairs` has a colour of its own, unless they differ.
fn refine(graphs: [&Graph; 2], pairs: &[[usize; 2]]) -> Option<[Colouring; 2]> {
    let mut colourings = [0, 1].map(|side| {
        let mut colours = vec![0; graphs[side].vertex_count()];
        pairs.iter().zip(1..).for_each(|(pair, colour)| colours[pair[side]] = colour);
        Colouring::new(colours)
    });
    loop {
        let cells = colourings[0].cells().count();
        colourings = [0, 1].map(|side| colourings[side].refined(graphs[side]));
        if !colourings[0].sorted().eq(colourings[1].sorted()) {
            return None;
        }
        if colourings[0].cells().count() <= cells {
            return Some(colourings);
        }
    }
}
