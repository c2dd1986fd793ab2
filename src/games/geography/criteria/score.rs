//! The groups into which the criteria sort graphs, and how they fare on each.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::features::StartFeatures;
use crate::games::geography::NamedStart;
use crate::report::{Cell, Row};

/// How the criteria's scores are split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// By the number of edges that must go to leave a forest.
    #[default]
    CycleRank,
    /// By whether a graph has no cycle, only even cycles, or an odd cycle.
    Class,
}

impl Grouping {
    pub(super) fn field(self) -> &'static str {
        match self {
            Self::CycleRank => "cycle_rank",
            Self::Class => "class",
        }
    }
}

/// The graphs that one score covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Group {
    /// Those of this cycle rank: edges − vertices + components.
    CycleRank(usize),
    /// Those with no cycle.
    Tree,
    /// Those that are bipartite and have a cycle.
    EvenCycle,
    /// Those that are not bipartite.
    OddCycle,
    /// Every graph of the study.
    #[default]
    All,
}

impl From<Group> for Cell {
    fn from(group: Group) -> Self {
        match group {
            Group::CycleRank(rank) => rank.into(),
            Group::Tree => "tree".into(),
            Group::EvenCycle => "even_cycle".into(),
            Group::OddCycle => "odd_cycle".into(),
            Group::All => "all".into(),
        }
    }
}

/// How the criteria fare on one group of graphs. *Right* means naming the edge game's winner.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CriteriaScore {
    /// Which graphs.
    pub group: Group,
    /// How many graphs.
    pub graphs: u64,
    /// How many starts they have.
    pub starts: u64,
    /// The `N` starts of the vertex game.
    pub vertex_wins: u64,
    /// The `N` starts of the edge game.
    pub edge_wins: u64,
    /// Where the matching criterion says `N`, wrongly.
    pub false_wins: u64,
    /// Where the matching criterion says `P`, wrongly.
    pub false_losses: u64,
    /// Where "`N` when the start's degree is odd" is right.
    pub odd_degree_right: u64,
    /// Where "`N` when the number of edges is odd" is right.
    pub odd_edges_right: u64,
    /// Where some first move leaves only plays of even length.
    pub certified: u64,
    /// The states that the vertex game can reach, summed over starts.
    pub vertex_states: u64,
    /// The states that the edge game can reach, summed over starts.
    pub edge_states: u64,
    pub(super) maximal_trails: BigUint,
    /// The most moves in a play of the edge game.
    pub longest_play: usize,
    /// The distinct profiles at level 0, within the group.
    pub profiles_0: u64,
    /// Those of them that both an `N` and a `P` start have.
    pub mixed_profiles_0: u64,
    /// Where the best rule that reads only that profile is right.
    pub best_rule_0: u64,
    /// Where "`N` when the first player has the first choice" is right.
    pub first_fork_right: u64,
    /// Where "`N` when the first player meets more forks per trail" is right.
    pub forks_per_trail_right: u64,
    /// The starts of cycle rank 1 where the unicyclic rule is right.
    pub unicyclic_right: u64,
    /// How the prediction fares, if there is one.
    pub prediction: Option<PredictionScore>,
}

/// How a conjecture fares. A smallest start has the fewest edges, and then the fewest vertices.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PredictionScore {
    /// Where it says `N`, wrongly.
    pub false_wins: u64,
    /// Where it says `P`, wrongly.
    pub false_losses: u64,
    /// The smallest false win.
    pub smallest_false_win: Option<NamedStart>,
    /// The smallest false loss.
    pub smallest_false_loss: Option<NamedStart>,
}

impl CriteriaScore {
    /// Where the matching criterion is right.
    pub fn criterion_right(&self) -> u64 {
        self.starts - self.false_wins - self.false_losses
    }

    /// Where the prediction is right, if there is one.
    pub fn predicted_right(&self) -> Option<u64> {
        self.prediction.as_ref().map(|score| self.starts - score.false_wins - score.false_losses)
    }

    /// The plays of the edge game, summed over starts, in decimal: no integer type holds them all.
    pub fn maximal_trails(&self) -> String {
        self.maximal_trails.to_string()
    }

    /// The row of `geography criteria`, whose first field is named for the grouping.
    pub fn row(&self, grouping: Grouping) -> Row {
        let mut row = Row::new()
            .with(grouping.field(), self.group)
            .with("graphs", self.graphs)
            .with("starts", self.starts)
            .with("vertex_wins", self.vertex_wins)
            .with("edge_wins", self.edge_wins)
            .with("criterion_right", self.criterion_right())
            .with("false_wins", self.false_wins)
            .with("false_losses", self.false_losses)
            .with("odd_degree_right", self.odd_degree_right)
            .with("odd_edges_right", self.odd_edges_right)
            .with("certified", self.certified)
            .with("vertex_states", self.vertex_states)
            .with("edge_states", self.edge_states)
            .with("maximal_trails", Cell::big_count(&self.maximal_trails))
            .with("longest_play", self.longest_play)
            .with("profiles_0", self.profiles_0)
            .with("mixed_profiles_0", self.mixed_profiles_0)
            .with("best_rule_0", self.best_rule_0)
            .with("first_fork_right", self.first_fork_right)
            .with("forks_per_trail_right", self.forks_per_trail_right)
            .with("unicyclic_right", self.unicyclic_right);
        if let Some(score) = &self.prediction {
            row = row
                .with("predicted_right", self.predicted_right())
                .with("predicted_false_wins", score.false_wins)
                .with("predicted_false_losses", score.false_losses)
                .followed_by(NamedStart::fields("false_win", score.smallest_false_win.as_ref()))
                .followed_by(NamedStart::fields("false_loss", score.smallest_false_loss.as_ref()));
        }
        row
    }

    /// Counts one start. The fields about profiles are not sums, and are left alone.
    pub(super) fn count(&mut self, start: &StartFeatures, predicted: Option<bool>) {
        let right = |says_win: bool| u64::from(says_win == start.edge_wins);
        self.starts += 1;
        self.vertex_wins += u64::from(start.criterion);
        self.edge_wins += u64::from(start.edge_wins);
        self.false_wins += u64::from(start.criterion && !start.edge_wins);
        self.false_losses += u64::from(!start.criterion && start.edge_wins);
        self.odd_degree_right += right(start.degree() % 2 == 1);
        self.odd_edges_right += right(start.graph.edge_count() % 2 == 1);
        self.certified += u64::from(start.certified);
        self.vertex_states += start.vertex_states;
        self.edge_states += start.edge_states;
        self.maximal_trails += start.maximal_trails();
        self.longest_play = self.longest_play.max(start.longest_play);
        self.first_fork_right += right(start.first_fork_reading());
        self.forks_per_trail_right += right(start.forks_per_trail_reading());
        self.unicyclic_right += start.unicyclic.map_or(0, right);
        if let (Some(score), Some(says_win)) = (&mut self.prediction, predicted)
            && says_win != start.edge_wins
        {
            let (count, smallest) = if says_win {
                (&mut score.false_wins, &mut score.smallest_false_win)
            } else {
                (&mut score.false_losses, &mut score.smallest_false_loss)
            };
            *count += 1;
            let size = (start.graph.edge_count(), start.graph.vertex_count());
            if smallest.as_ref().is_none_or(|smallest| size < smallest.size()) {
                *smallest = Some(NamedStart::new(start.graph, start.vertex));
            }
        }
    }

    /// Whether no reading errs at more starts than there are.
    pub(super) fn is_possible(&self) -> bool {
        let fits =
            |wins: u64, losses| wins.checked_add(losses).is_some_and(|sum| sum <= self.starts);
        fits(self.false_wins, self.false_losses)
            && self.prediction.as_ref().is_none_or(|it| fits(it.false_wins, it.false_losses))
    }

    /// Counts the starts of `later` too, but for the fields about profiles.
    pub(super) fn add(&mut self, later: &Self) {
        self.graphs += later.graphs;
        self.starts += later.starts;
        self.vertex_wins += later.vertex_wins;
        self.edge_wins += later.edge_wins;
        self.false_wins += later.false_wins;
        self.false_losses += later.false_losses;
        self.odd_degree_right += later.odd_degree_right;
        self.odd_edges_right += later.odd_edges_right;
        self.certified += later.certified;
        self.vertex_states += later.vertex_states;
        self.edge_states += later.edge_states;
        self.maximal_trails += &later.maximal_trails;
        self.longest_play = self.longest_play.max(later.longest_play);
        self.first_fork_right += later.first_fork_right;
        self.forks_per_trail_right += later.forks_per_trail_right;
        self.unicyclic_right += later.unicyclic_right;
        if let (Some(score), Some(later)) = (&mut self.prediction, &later.prediction) {
            let smaller = |a: &Option<NamedStart>, b| {
                a.iter().chain(b).min_by_key(|start| start.size()).cloned()
            };
            score.false_wins += later.false_wins;
            score.false_losses += later.false_losses;
            score.smallest_false_win =
                smaller(&score.smallest_false_win, &later.smallest_false_win);
            score.smallest_false_loss =
                smaller(&score.smallest_false_loss, &later.smallest_false_loss);
        }
    }
}
