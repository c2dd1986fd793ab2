//! How one level of profiles fares.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::games::geography::NamedStart;
use crate::report::{Cell, Row};

/// How well the profiles at one level tell the winner, among all the starts of a collection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LevelScore {
    /// The level, from 0.
    pub level: usize,
    /// The distinct profiles.
    pub profiles: u64,
    /// The profiles that both an `N` and a `P` start have.
    pub mixed: u64,
    /// The starts that the best rule on profiles gets right.
    pub best_rule: u64,
    /// How many starts there are.
    pub starts: u64,
    /// An `N` and a `P` start that share a profile, with the fewest edges between them.
    pub smallest_pair: Option<[NamedStart; 2]>,
    pub(super) maximal_trails: BigUint,
}

impl LevelScore {
    /// The row of `geography profiles`.
    pub fn row(&self) -> Row {
        let pair = self.smallest_pair.as_ref();
        Row::new()
            .with("level", self.level)
            .with("profiles", self.profiles)
            .with("mixed", self.mixed)
            .with("best_rule", self.best_rule)
            .with("starts", self.starts)
            .followed_by(NamedStart::fields("n", pair.map(|[n, _]| n)))
            .followed_by(NamedStart::fields("p", pair.map(|[_, p]| p)))
            .with("pair_edges", pair.map(|[n, p]| n.edges + p.edges))
            .with("maximal_trails", Cell::big_count(&self.maximal_trails))
    }
}
