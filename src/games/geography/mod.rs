//! Geography: the players move a token in turn along the edges of a graph, and whoever cannot
//! move loses. Under the edge rule no edge is crossed twice; under the vertex rule no vertex is
//! entered twice.

mod after;
mod analysis;
mod census;
mod certificate;
mod collection;
mod criteria;
mod formats;
mod generator;
mod graph;
mod isomorphism;
mod kernel;
mod kinds;
mod knowledge;
mod matching;
mod orders;
mod parts;
mod picture;
mod play;
mod profiles;
mod released;
mod replies;
mod rules;
mod shortcuts;
mod solve;
mod trails;
mod traversal;
mod unicyclic;

pub use census::{Census, CensusRows, CensusTotals, SizeTotals};
pub use collection::{Collection, NamedStart};
pub use criteria::{Criteria, CriteriaScore, Group, Grouping, PredictionScore};
pub(crate) use formats::Placed;
pub use formats::{Format, GraphReader, ReadOptions, Repeats};
pub use generator::{ConnectedGraphs, MAX_SMALL_VERTICES, SmallGraph};
pub use graph::{Graph, MAX_EDGES, MAX_VERTICES, Step};
pub use knowledge::MAX_SEARCHED_EDGES;
pub use matching::Matching;
pub use orders::{measure_connected, measure_orders};
pub use profiles::{LevelScore, Profile, Profiles};
pub use released::*;
pub use rules::{Geography, Position, Rule};
pub use shortcuts::SHORTCUTS;
pub use solve::{Details, Question};
