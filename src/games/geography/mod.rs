//! Geography: the players move a token in turn along the edges of a graph, and whoever cannot
//! move loses. Under the edge rule no edge is crossed twice; under the vertex rule no vertex is
//! entered twice.

mod formats;
mod generator;
mod graph;
mod matching;
mod rules;
mod unicyclic;

pub use formats::{Format, GraphReader, ReadOptions, Repeats};
pub use generator::{ConnectedGraphs, MAX_SMALL_VERTICES, SmallGraph};
pub use graph::{Graph, MAX_EDGES, MAX_VERTICES, Step};
pub use matching::Matching;
pub use rules::{Geography, Position, Rule};
pub(crate) use unicyclic::unicyclic_wins;
