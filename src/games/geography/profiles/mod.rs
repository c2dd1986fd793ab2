//! How deep a profile of trail lengths must go before it tells the winner.

mod ladder;
mod plot;
mod text;

use std::sync::Mutex;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::collection::{Collection, NamedStart};
use crate::Result;
use crate::census::{Driver, Listing, Plan, Stage};
use crate::report::{Cell, Row, Sink};
use crate::run::{Run, lock};
use ladder::Ladder;
pub use text::Profile;

/// How well the profiles at one level tell the winner, among all the starts of a collection.
///
/// ```
/// use lastmove::census::Plan;
/// use lastmove::games::geography::{Collection, ConnectedGraphs, LevelScore};
/// use lastmove::run::Run;
///
/// let (run, mut rows) = (Run::new(), Vec::new());
/// let graphs = Collection::generate(&ConnectedGraphs::new(1..=6)?, &run)?;
/// let levels = LevelScore::of_levels(&graphs, &Plan::new(), &run, &mut rows)?;
/// assert_eq!(levels.iter().map(|level| level.mixed).collect::<Vec<_>>(), [18, 7, 1, 0]);
/// # Ok::<(), lastmove::Error>(())
/// ```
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
    maximal_trails: BigUint,
}

impl LevelScore {
    /// Scores each level from 0 to the first with nothing mixed. The rows of the scores go to
    /// `sink` as they are ready, or if the plan asks for a listing, a row for each start.
    ///
    /// # Errors
    ///
    /// If the run is stopped or out of memory, or the checkpoint or the sink fails.
    pub fn of_levels(
        graphs: &Collection,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Vec<Self>> {
        let (identity, name) = graphs.identity();
        let mut driver =
            Driver::new(&format!("geography profiles of {identity}"), plan, run, sink)?;
        let (mut ladder, mut scores) = (None, Vec::<Self>::new());
        while scores.last().is_none_or(|score| score.mixed > 0) {
            let level = scores.len();
            let stage = Stage::whole(format!("{name}, level {level}"));
            if driver.has_work(&stage, 1) {
                Ladder::prepare(&mut ladder, graphs, run)?;
            }
            let ladder = Mutex::new(ladder.as_mut());
            let compute = |_, _: &mut Listing| {
                Ok(lock(&ladder)
                    .as_mut()
                    .expect("a stage with work has its trees")
                    .score(level, run)?)
            };
            driver.stage(stage, 1, compute, |score| {
                scores.push(score);
                Ok(())
            })?;
            driver.total(scores[level].row())?;
        }
        if plan.lists() {
            let (stage, units) = (Stage::split(format!("{name}, listing")), graphs.units());
            if driver.has_work(&stage, units.len()) {
                Ladder::prepare(&mut ladder, graphs, run)?.score(scores.len() - 1, run)?;
            }
            let list = |unit: usize, listing: &mut Listing| {
                let ladder = ladder.as_ref().expect("a stage with work has its trees");
                units[unit].iter().for_each(|member| ladder.list(member, listing));
                Ok(())
            };
            driver.stage(stage, units.len(), list, Ok)?;
        }
        driver.finish().map(|()| scores)
    }

    /// Draws the smallest pair of each level, with their game trees down to where they differ, as SVG.
    ///
    /// # Errors
    ///
    /// If the run is stopped or out of memory.
    pub fn plot(levels: &[Self], run: &Run) -> Result<String> {
        plot::draw(levels, run)
    }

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
