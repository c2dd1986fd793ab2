//! How deep a profile of trail lengths must go before it tells the winner.

mod levels;
mod plot;
mod text;

use std::sync::Mutex;

use super::Collection;
use super::trails::{SYMMETRY, StudyOptions};
use crate::Result;
use crate::census::{Job, Listing, Plan, Stage};
use crate::game::Shortcuts;
use crate::report::Sink;
use crate::run::{Run, lock};
pub use levels::LevelScore;
use levels::LevelScorer;
pub use text::Profile;

/// The study of profiles, level by level.
///
/// ```
/// use lastmove::census::Plan;
/// use lastmove::games::geography::{Collection, ConnectedGraphs, Profiles};
/// use lastmove::run::Run;
///
/// let (run, mut rows) = (Run::new(), Vec::new());
/// let graphs = Collection::generate(&ConnectedGraphs::new(1..=6)?, &run)?;
/// let levels = Profiles::new().score(&graphs, &Plan::new(), &run, &mut rows)?;
/// assert_eq!(levels.iter().map(|level| level.mixed).collect::<Vec<_>>(), [18, 7, 1, 0]);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Profiles {
    options: StudyOptions,
}

impl Profiles {
    /// Every shortcut of this study, switched on.
    pub const SHORTCUTS: Shortcuts = Shortcuts::all(&[SYMMETRY]);

    /// The study, with every shortcut.
    pub fn new() -> Self {
        Self { options: StudyOptions { shortcuts: Self::SHORTCUTS, shows_stats: false } }
    }

    /// Uses [`SHORTCUTS`](Self::SHORTCUTS) less some.
    #[must_use]
    pub fn with_shortcuts(mut self, shortcuts: Shortcuts) -> Self {
        self.options.shortcuts = shortcuts;
        self
    }

    /// Adds to each row of totals the counters of the work that this process did.
    #[must_use]
    pub fn with_stats(mut self, shows_stats: bool) -> Self {
        self.options.shows_stats = shows_stats;
        self
    }

    /// Scores each level from 0 to the first with nothing mixed. The rows of the scores go to
    /// `sink` as they are ready, or if the plan asks for a listing, a row for each start.
    ///
    /// # Errors
    /// If the run is stopped or out of memory, or the checkpoint or the sink fails.
    pub fn score(
        &self,
        graphs: &Collection,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Vec<LevelScore>> {
        let ((identity, name), shortcuts) = (graphs.identity(), self.options.shortcuts);
        let job = Job::new(format!("geography profiles of {identity}"), "geography profiles");
        let job = graphs.name_in(job.shortcuts(shortcuts, self.options.shows_stats));
        let mut driver = job.start(plan, run, sink)?;
        let (mut scorer, mut scores) = (None, Vec::<LevelScore>::new());
        while scores.last().is_none_or(|score| score.mixed > 0) {
            let level = scores.len();
            let stage = Stage::whole(format!("{name}, level {level}"));
            if driver.has_work(&stage, 1) {
                LevelScorer::prepare(&mut scorer, graphs, shortcuts, run)?;
            }
            let shared = Mutex::new(scorer.as_mut());
            let score_level = |_, _: &mut Listing| {
                let scorer = lock(&shared).take().expect("a stage with work has its trees");
                scorer.score(level, run)
            };
            driver.stage(stage, 1, score_level, |score| {
                scores.push(score);
                Ok(())
            })?;
            let stats = self.options.stats(scorer.as_ref().map(LevelScorer::counters));
            driver.total(scores[level].row().followed_by(stats))?;
        }
        if plan.lists() {
            let (stage, units) = (Stage::split(format!("{name}, listing")), graphs.units());
            if driver.has_work(&stage, units.len()) {
                LevelScorer::prepare(&mut scorer, graphs, shortcuts, run)?
                    .score(scores.len() - 1, run)?;
            }
            let list = |unit: usize, listing: &mut Listing| {
                let scorer = scorer.as_ref().expect("a stage with work has its trees");
                units[unit].iter().for_each(|member| scorer.list(member, listing));
                Ok(())
            };
            driver.stage(stage, units.len(), list, Ok)?;
        }
        driver.finish().map(|()| scores)
    }

    /// Draws as SVG the smallest pair of each level, with their game trees down to where they differ.
    ///
    /// # Errors
    /// If the run is stopped or out of memory.
    pub fn plot(&self, levels: &[LevelScore], run: &Run) -> Result<String> {
        plot::draw(levels, run)
    }
}

impl Default for Profiles {
    fn default() -> Self {
        Self::new()
    }
}
