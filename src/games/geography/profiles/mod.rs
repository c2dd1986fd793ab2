//! How deep a profile of trail lengths must go before it tells the winner.

mod plot;
mod text;

use std::sync::Mutex;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::collection::{Collection, Member, NamedStart};
use super::kinds;
use super::solve::label_cells;
use super::trails::counts::total;
use super::trails::{ProfileLevel, ProfileScore, SYMMETRY, Trees, stats_fields};
use crate::Result;
#[cfg(feature = "cli")]
use crate::census::Size;
use crate::census::{Job, Listing, Plan, ShardGain, Stage};
use crate::game::{Outcome, Shortcuts};
use crate::report::{Cell, Fields, Kind, Row, Scalar, Sink};
use crate::run::{Reservation, Run, lock};
pub use text::Profile;
use text::{lengths_kind, lengths_text};

/// About what share of the time the game trees take. The number of levels is not known beforehand, and each
/// is taken to be this share of what is left.
const TREES_SHARE: f64 = 0.45;
const LEVEL_SHARE: f64 = 0.25;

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
    shortcuts: Shortcuts,
    shows_stats: bool,
}

impl Profiles {
    /// Every shortcut of this study, switched on.
    pub const SHORTCUTS: Shortcuts = Shortcuts::all(&[SYMMETRY]);

    /// The study, with every shortcut.
    pub fn new() -> Self {
        Self { shortcuts: Self::SHORTCUTS, shows_stats: false }
    }

    /// Uses [`SHORTCUTS`](Self::SHORTCUTS) less some.
    #[must_use]
    pub fn with_shortcuts(self, shortcuts: Shortcuts) -> Self {
        Self { shortcuts, ..self }
    }

    /// Adds to each row of totals the counters of the work that this process did.
    #[must_use]
    pub fn with_stats(self, shows_stats: bool) -> Self {
        Self { shows_stats, ..self }
    }

    /// The fields of a listed start.
    pub(crate) fn fields(run: &Run) -> Fields {
        Fields::new()
            .with(&["graph6"], kinds::graph(run))
            .with(&["start"], Kind::label())
            .numbers(&["vertices", "edges"])
            .with(&["edge_winner"], kinds::winner())
            .numbers(&["deciding_level"])
            .numbers_as(Scalar::BigInteger, &["maximal_trails"])
            .with(&["profile_0"], lengths_kind())
    }

    /// The size of a study of `family`.
    #[cfg(feature = "cli")]
    pub(crate) fn size(family: &super::ConnectedGraphs) -> Size {
        let work = family.total(|vertices, edges| vertices * edges);
        Size { stored: 0.0, ..Trees::size(family, work) }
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
        let ((identity, name), shortcuts) = (graphs.identity(), self.shortcuts);
        let job = Job::new(format!("geography profiles of {identity}"), "geography profiles");
        let job =
            graphs.name_in(job.shortcuts(shortcuts, self.shows_stats)).listing(Self::fields(run));
        let mut driver = job.gaining(ShardGain::Listing).start(plan, run, sink)?;
        driver.declare(&Fields::new().numbers(&["n_start", "p_start", "pair_edges"]));
        let (mut scorer, mut scores) = (None, Vec::<LevelScore>::new());
        let mut share_left = 1.0 - TREES_SHARE;
        while scores.last().is_none_or(|score| score.mixed > 0) {
            let level = scores.len();
            let share = share_left * if plan.lists() { LEVEL_SHARE / 3.0 } else { LEVEL_SHARE };
            let stage = Stage::whole(format!("{name}, level {level}")).with_share(share);
            share_left -= share;
            if scorer.is_none() && driver.has_work(&stage, 1) {
                scorer = Some(LevelScorer::new(graphs, shortcuts, run)?);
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
            let trees = scorer.as_ref().map(|scorer| &scorer.trees);
            let stats = if self.shows_stats { stats_fields(trees, shortcuts) } else { Row::new() };
            driver.total(scores[level].row().followed_by(stats))?;
        }
        if plan.lists() {
            let (stage, units) = (Stage::split(format!("{name}, listing")), graphs.units());
            if driver.has_work(&stage, units.len()) {
                let prepared =
                    scorer.take().map_or_else(|| LevelScorer::new(graphs, shortcuts, run), Ok)?;
                scorer.insert(prepared).score(scores.len() - 1, run)?;
            }
            let list = |unit: usize, listing: &mut Listing| {
                let scorer = scorer.as_ref().expect("a stage with work has its trees");
                units[unit].iter().for_each(|member| scorer.list(member, listing));
                Ok(())
            };
            driver.stage(stage.with_share(share_left), units.len(), list, Ok)?;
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
    maximal_trails: BigUint,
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

/// Holds the game trees of a collection, and the profiles of the level that it has reached.
struct LevelScorer<'a> {
    graphs: &'a Collection,
    trees: Trees,
    lengths: ProfileLevel,
    /// The highest level that has been scored, unless that is level 0.
    top: Option<ProfileLevel>,
    scores: Vec<LevelScore>,
    /// For each start, at how many of the scored levels its profile is mixed.
    mixed_levels: Vec<u16>,
    _memory: Reservation,
}

impl<'a> LevelScorer<'a> {
    fn new(graphs: &'a Collection, shortcuts: Shortcuts, run: &Run) -> Result<Self> {
        let _memory = run.reserve(2 * graphs.start_count() as u64)?;
        let trees = Trees::of(graphs, shortcuts, TREES_SHARE, run)?;
        let lengths = ProfileLevel::lengths(&trees, run)?;
        let mixed_levels = vec![0; graphs.start_count()];
        Ok(Self { graphs, trees, lengths, top: None, scores: Vec::new(), mixed_levels, _memory })
    }

    /// Scores the levels up to `level`, and returns the score of that one.
    fn score(&mut self, level: usize, run: &Run) -> Result<LevelScore> {
        while self.scores.len() <= level {
            if !self.scores.is_empty() {
                self.top = Some(self.top.as_ref().unwrap_or(&self.lengths).next(&self.trees, run)?);
            }
            self.score_top(run)?;
        }
        Ok(self.scores[level].clone())
    }

    fn score_top(&mut self, run: &Run) -> Result<()> {
        let (trees, level) = (&self.trees, self.top.as_ref().unwrap_or(&self.lengths));
        let _memory = run.reserve((8 * trees.of_start.len() + level.count()) as u64)?;
        let mark = |&tree: &u32| (level.number(tree), trees.wins(tree));
        let mut marks: Vec<(u32, bool)> = trees.of_start.iter().map(mark).collect();
        let ProfileScore { profiles, mixed, best_rule } = ProfileScore::of(&mut marks);
        let mut is_mixed = vec![false; level.count()];
        for neighbours in marks.windows(2).filter(|marks| marks[0].0 == marks[1].0) {
            is_mixed[neighbours[0].0 as usize] |= neighbours[0].1 != neighbours[1].1;
        }

        let (mut mixed_starts, mut memory) = (Vec::new(), run.reservation());
        for (start, (profile, wins)) in trees.of_start.iter().map(mark).enumerate() {
            if is_mixed[profile as usize] {
                self.mixed_levels[start] += 1;
                let (vertices, edges) = self.graphs.start(start).0.size();
                memory.make_room(&mut mixed_starts, 1)?;
                mixed_starts.push(MixedStart { profile, wins, edges, vertices, start });
            }
        }
        let name = |start| {
            let (member, vertex) = self.graphs.start(start);
            NamedStart::new(&member.graph(), vertex)
        };
        let maximal_trails = match self.scores.first() {
            Some(level_0) => level_0.maximal_trails.clone(),
            None => trees.of_start.iter().map(|&tree| total(level.profile(tree), |_| true)).sum(),
        };
        self.scores.push(LevelScore {
            level: self.scores.len(),
            profiles,
            mixed,
            best_rule,
            starts: marks.len() as u64,
            smallest_pair: smallest_pair(mixed_starts).map(|pair| pair.map(name)),
            maximal_trails,
        });
        Ok(())
    }

    /// Lists the starts of one graph. Every level must have been scored.
    fn list(&self, member: &Member, listing: &mut Listing) {
        let graph = member.graph();
        let name = graph.to_string();
        for (vertex, start) in (0..graph.vertex_count()).zip(member.first_start..) {
            let tree = self.trees.of_start[start];
            let profile = self.lengths.profile(tree);
            listing.add(|| {
                Row::new()
                    .with("graph6", &name)
                    .with("start", label_cells(&graph)(vertex))
                    .with("vertices", graph.vertex_count())
                    .with("edges", graph.edge_count())
                    .with("edge_winner", Outcome::of_mover(self.trees.wins(tree)).name())
                    // Each level refines the one below, so the mixed levels come first.
                    .with("deciding_level", usize::from(self.mixed_levels[start]))
                    .with("maximal_trails", Cell::big_count(&total(profile, |_| true)))
                    .with("profile_0", lengths_text(profile))
            });
        }
    }
}

/// A start whose profile is mixed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MixedStart {
    profile: u32,
    wins: bool,
    edges: usize,
    vertices: usize,
    start: usize,
}

/// The `N` and the `P` start of one profile with the fewest edges, and then the fewest vertices.
fn smallest_pair(mut mixed_starts: Vec<MixedStart>) -> Option<[usize; 2]> {
    mixed_starts.sort_unstable();
    let alike = mixed_starts.chunk_by(|a, b| a.profile == b.profile);
    let pairs = alike.map(|alike| (alike[alike.partition_point(|start| !start.wins)], alike[0]));
    let (n, p) =
        pairs.min_by_key(|(n, p)| (n.edges + p.edges, n.vertices + p.vertices, n.start))?;
    Some([n.start, p.start])
}
