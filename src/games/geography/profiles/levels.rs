//! The profiles of a collection's starts, scored one level at a time.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::text::lengths_text;
use crate::Result;
use crate::census::Listing;
use crate::game::{Outcome, Shortcuts};
use crate::games::geography::collection::{Collection, Member, NamedStart};
use crate::games::geography::solve::label_cells;
use crate::games::geography::trails::counts::total;
use crate::games::geography::trails::{ProfileLevel, ProfileScore, TreeCounters, Trees, make_room};
use crate::report::{Cell, Row};
use crate::run::{Reservation, Run};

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
pub(super) struct LevelScorer<'a> {
    graphs: &'a Collection,
    trees: Trees,
    lengths: ProfileLevel,
    /// The highest level that has been scored, unless that is level 0.
    top: Option<ProfileLevel>,
    scores: Vec<LevelScore>,
    /// For each start, at how many of the scored levels its profile is mixed.
    mixed_levels: Vec<u16>,
    maximal_trails: BigUint,
    _memory: Reservation,
}

impl<'a> LevelScorer<'a> {
    /// The scorer in `slot`, which is built if it is not there yet.
    pub(super) fn prepare<'s>(
        slot: &'s mut Option<Self>,
        graphs: &'a Collection,
        shortcuts: Shortcuts,
        run: &Run,
    ) -> Result<&'s mut Self> {
        match slot {
            Some(scorer) => Ok(scorer),
            None => Ok(slot.insert(Self::new(graphs, shortcuts, run)?)),
        }
    }

    fn new(graphs: &'a Collection, shortcuts: Shortcuts, run: &Run) -> Result<Self> {
        let _memory = run.reserve(2 * graphs.start_count() as u64)?;
        let trees = Trees::of(graphs, shortcuts, run)?;
        let lengths = ProfileLevel::lengths(&trees, run)?;
        let maximal_trails =
            trees.of_start.iter().map(|&tree| total(lengths.profile(tree), |_| true)).sum();
        let mixed_levels = vec![0; graphs.start_count()];
        Ok(Self {
            graphs,
            trees,
            lengths,
            top: None,
            scores: Vec::new(),
            mixed_levels,
            maximal_trails,
            _memory,
        })
    }

    pub(super) fn counters(&self) -> &TreeCounters {
        &self.trees.counters
    }

    /// Scores the levels up to `level`, and returns the score of that one.
    pub(super) fn score(&mut self, level: usize, run: &Run) -> Result<LevelScore> {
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
                make_room(&mut mixed_starts, 1, &mut memory)?;
                mixed_starts.push(MixedStart { profile, wins, edges, vertices, start });
            }
        }
        let name = |start| {
            let (member, vertex) = self.graphs.start(start);
            NamedStart::new(&member.graph(), vertex)
        };
        self.scores.push(LevelScore {
            level: self.scores.len(),
            profiles,
            mixed,
            best_rule,
            starts: marks.len() as u64,
            smallest_pair: smallest_pair(mixed_starts).map(|pair| pair.map(name)),
            maximal_trails: self.maximal_trails.clone(),
        });
        Ok(())
    }

    /// Lists the starts of one graph. Every level must have been scored.
    pub(super) fn list(&self, member: &Member, listing: &mut Listing) {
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
