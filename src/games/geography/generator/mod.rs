//! The connected graphs, up to isomorphism.
//!
//! Graphs are grown an edge at a time, in layers that hold the disconnected ones too, and each is
//! kept under its canonical labelling. Neither the labelling nor the order depends on the machine,
//! the back end, the threads or the release.

mod canon;
mod counts;
mod layer;
mod refine;
pub(super) mod small;

use std::fmt;
use std::ops::RangeInclusive;

use crate::census::Job;
use crate::run::Run;
use crate::{Error, Halt, Result};
pub(super) use canon::Canoniser;
use counts::graphs_by_edges;
pub(super) use layer::{GraphKey, GraphLayer, each_child, part_count};
use small::first_pair;
pub use small::{MAX_SMALL_VERTICES, SmallGraph};

/// The connected simple graphs, up to isomorphism, within bounds on vertices and edges.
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
    /// If the run is stopped, or its memory cannot hold the list.
    pub fn generate(&self, run: &Run) -> Result<Vec<SmallGraph>, Halt> {
        let most: u64 = self.layer_counts().sum();
        let _memory = run.reserve(most * size_of::<SmallGraph>() as u64)?;
        let (mut graphs, mut below) = (Vec::with_capacity(most as usize), None);
        for size in self.layers() {
            let layer = GraphLayer::above(below.as_ref(), size, run)?;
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

    /// How many graphs each of those layers holds, the disconnected ones included.
    pub(super) fn layer_counts(&self) -> impl Iterator<Item = u64> + use<> {
        let mut counts = Vec::new();
        self.layers().map(move |(vertices, edges)| {
            if edges == 0 {
                counts = graphs_by_edges(vertices);
            }
            counts[edges]
        })
    }

    /// The most edges that one of the graphs may have.
    #[cfg(feature = "cli")]
    pub(crate) fn most_edges(&self) -> usize {
        first_pair(*self.vertices.end()).min(self.max_edges.unwrap_or(usize::MAX))
    }

    /// The sum over its layers of what one graph with so many vertices and edges `costs`.
    #[cfg(feature = "cli")]
    pub(super) fn total(&self, costs: impl Fn(f64, f64) -> f64) -> f64 {
        let layers = self.layers().zip(self.layer_counts());
        layers
            .map(|((vertices, edges), graphs)| graphs as f64 * costs(vertices as f64, edges as f64))
            .sum()
    }

    /// Adds the flags that name the family to the command of `job`.
    pub(super) fn name_in(&self, job: Job) -> Job {
        let job = job.flag("min-vertices", [self.vertices.start()]);
        job.flag("max-vertices", [self.vertices.end()]).flag("max-edges", self.max_edges)
    }
}

/// Writes the bounds, as in `1 to 6 vertices` or `10 vertices and at most 18 edges`.
impl fmt::Display for ConnectedGraphs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.vertices.start() != self.vertices.end() {
            write!(f, "{} to ", self.vertices.start())?;
        }
        write!(f, "{} vertices", self.vertices.end())?;
        self.max_edges.map_or(Ok(()), |edges| write!(f, " and at most {edges} edges"))
    }
}
