//! The connected graphs, one of each shape.
//!
//! Graphs are grown an edge at a time, in layers that hold the disconnected ones too, and each is
//! kept under its canonical labelling. Neither the labelling nor the order depends on the machine,
//! the back end, the threads or the release.

mod canon;
mod counts;
mod layer;
mod refine;
pub(super) mod small;

use std::ops::RangeInclusive;

use crate::run::Run;
use crate::{Error, Halt, Result};
pub(super) use canon::Canoniser;
pub(super) use counts::graphs_by_edges;
pub(super) use layer::{Key, Layer, part_count};
use small::first_pair;
pub use small::{MAX_SMALL_VERTICES, SmallGraph};

/// The connected simple graphs, one of each shape, within bounds on vertices and edges.
///
/// ```
/// use lastmove::games::geography::ConnectedGraphs;
/// use lastmove::run::Run;
///
/// assert_eq!(ConnectedGraphs::new(1..=6)?.generate(&Run::new())?.len(), 143);
///
/// let trees = ConnectedGraphs::new(7..=7)?.with_max_edges(6);
/// assert_eq!(trees.generate(&Run::new())?.len(), 11);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConnectedGraphs {
    vertices: RangeInclusive<usize>,
    max_edges: Option<usize>,
}

impl ConnectedGraphs {
    /// The graphs whose number of vertices is in this range.
    ///
    /// # Errors
    ///
    /// If the range is empty, or not within 1 to [`MAX_SMALL_VERTICES`].
    pub fn new(vertices: RangeInclusive<usize>) -> Result<Self> {
        if vertices.is_empty() || *vertices.start() == 0 {
            return Err(Error::input("a graph needs at least 1 vertex"));
        }
        if *vertices.end() > MAX_SMALL_VERTICES {
            return Err(Error::input(format!(
                "{} vertices are past the generator's limit of {MAX_SMALL_VERTICES}; \
                 larger graphs can be given as input",
                vertices.end()
            )));
        }
        Ok(Self { vertices, max_edges: None })
    }

    /// Keeps only the graphs with at most this many edges.
    #[must_use]
    pub fn with_max_edges(self, max_edges: usize) -> Self {
        Self { max_edges: Some(max_edges), ..self }
    }

    /// Lists the graphs by vertices, then by edges, and then in a fixed order.
    ///
    /// # Errors
    ///
    /// If the run is stopped, or its memory cannot hold the list.
    pub fn generate(&self, run: &Run) -> Result<Vec<SmallGraph>, Halt> {
        let most = self.graphs_in_layers();
        let _memory = run.reserve(most * size_of::<SmallGraph>() as u64)?;
        let (mut graphs, mut below) = (Vec::with_capacity(most as usize), None::<Layer>);
        for size in self.layers() {
            let parents = |index| below.as_ref().map_or_else(Vec::new, |layer| layer.part(index));
            let layer = Layer::grow(size, below.as_ref().map_or(0, Layer::parts), &parents, run)?;
            let all = (0..layer.parts()).flat_map(|index| layer.part(index));
            graphs.extend(all.filter(|graph| graph.is_connected()));
            below = Some(layer);
        }
        Ok(graphs)
    }

    /// The vertices and edges of each layer that leads to a graph of the family, in order.
    pub(super) fn layers(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let max_edges = self.max_edges.unwrap_or(usize::MAX);
        let connectable = self.vertices.clone().filter(move |vertices| vertices - 1 <= max_edges);
        connectable.flat_map(move |vertices| {
            (0..=first_pair(vertices).min(max_edges)).map(move |edges| (vertices, edges))
        })
    }

    /// How many graphs those layers hold, the disconnected ones included.
    pub(super) fn graphs_in_layers(&self) -> u64 {
        let layers: Vec<_> = self.layers().collect();
        let same_vertices = layers.chunk_by(|a, b| a.0 == b.0);
        same_vertices.flat_map(|run| graphs_by_edges(run[0].0).into_iter().take(run.len())).sum()
    }
}
