//! Everything that the criteria read about one start.

use num_bigint::BigUint;

use super::states::states;
use super::{Group, Grouping};
use crate::Result;
use crate::game::{Outcome, Shortcuts};
use crate::games::geography::collection::{Collection, Member};
use crate::games::geography::kernel::sides;
use crate::games::geography::parts::Components;
use crate::games::geography::solve::label_cells;
use crate::games::geography::trails::counts::{MultisetSum, entries, total};
use crate::games::geography::trails::{Lists, ProfileLevel, RECURRENCE, Trees};
use crate::games::geography::unicyclic::Unicyclic;
use crate::games::geography::{Graph, Matching, Rule, kinds};
use crate::report::{Cell, Fields, Kind, Scalar};
use crate::run::Run;

/// A *fork* is a position with two moves or more. A multiset of forks counts who stands at each.
const FIRST: usize = 0;
const SECOND: usize = 1;

/// What is known of the game tree of every start.
#[derive(Debug)]
pub(super) struct TreeFeatures {
    shortcuts: Shortcuts,
    pub(super) trees: Trees,
    lengths: ProfileLevel,
    /// For each tree, the forks that each player meets, summed over its maximal trails.
    forks: Lists,
}

impl TreeFeatures {
    /// About what share of the study's time it takes to find them.
    pub(super) const SHARE: f64 = 0.35;

    pub(super) fn new(graphs: &Collection, shortcuts: Shortcuts, run: &Run) -> Result<Self> {
        let mut trees = Trees::of(graphs, shortcuts, Self::SHARE, run)?;
        if shortcuts.allows(RECURRENCE) {
            let small = graphs.members.iter().filter_map(Member::small);
            trees.stats.cutoffs.add(RECURRENCE, small.count() as u64);
        }
        let lengths = ProfileLevel::lengths(&trees, run)?;
        let (mut forks, mut sum) = (Lists::new(run), MultisetSum::default());
        for (tree, subtrees) in (0..).zip(trees.subtrees().iter()) {
            if subtrees.len() > 1 {
                sum.add(lengths.profile(tree), |_| FIRST);
            }
            for &subtree in subtrees {
                sum.add(&forks[subtree], |player| FIRST + SECOND - player);
            }
            forks.push(sum.take())?;
        }
        Ok(Self { shortcuts, trees, lengths, forks })
    }

    /// The features of each start of `graph`, whose first has this number in the collection.
    pub(super) fn starts<'a>(
        &self,
        graph: &'a Graph,
        cycles: CycleStructure,
        first_start: usize,
        run: &Run,
    ) -> Result<Vec<StartFeatures<'a>>> {
        let matching = Matching::maximum(graph);
        let unicyclic = (cycles.cycle_rank == 1).then(|| Unicyclic::new(graph));
        let vertex_states = states(graph, Rule::Vertex, self.shortcuts, run)?;
        let edge_states = states(graph, Rule::Edge, self.shortcuts, run)?;
        let features = |vertex: usize| {
            let tree = self.trees.of_start[first_start + vertex];
            let lengths = |tree| entries(self.lengths.profile(tree)).map(|(length, _)| length);
            let subtrees = &self.trees.subtrees()[tree];
            StartFeatures {
                graph,
                vertex,
                cycles,
                edge_wins: self.trees.wins(tree),
                criterion: matching.is_essential(vertex),
                matching: matching.size(),
                unicyclic: unicyclic.as_ref().and_then(|rule| rule.wins(vertex)),
                certified: subtrees
                    .iter()
                    .any(|&subtree| lengths(subtree).all(|length| length % 2 == 0)),
                vertex_states: vertex_states[vertex],
                edge_states: edge_states[vertex],
                profile: self.lengths.number(tree),
                trails: [0, 1]
                    .map(|parity| total(self.lengths.profile(tree), |length| length % 2 == parity)),
                shortest_play: lengths(tree).next().unwrap_or(0),
                longest_play: lengths(tree).last().unwrap_or(0),
                fork_depth: self.fork_depth(tree),
                forks: [FIRST, SECOND].map(|player| total(&self.forks[tree], |who| who == player)),
            }
        };
        Ok((0..graph.vertex_count()).map(features).collect())
    }

    fn fork_depth(&self, mut tree: u32) -> Option<usize> {
        let mut depth = 0;
        while let [only] = self.trees.subtrees()[tree] {
            (tree, depth) = (only, depth + 1);
        }
        (!self.trees.subtrees()[tree].is_empty()).then_some(depth)
    }
}

#[derive(Debug)]
pub(super) struct StartFeatures<'a> {
    pub(super) graph: &'a Graph,
    pub(super) vertex: usize,
    cycles: CycleStructure,
    pub(super) edge_wins: bool,
    /// Whether every maximum matching covers the start, which is whether it wins the vertex game.
    pub(super) criterion: bool,
    matching: usize,
    pub(super) unicyclic: Option<bool>,
    pub(super) certified: bool,
    pub(super) vertex_states: u64,
    pub(super) edge_states: u64,
    /// The number of the level-0 profile.
    pub(super) profile: u32,
    /// The maximal trails of even length, and of odd length.
    trails: [BigUint; 2],
    shortest_play: usize,
    pub(super) longest_play: usize,
    /// The moves before the first position that offers a choice, if one does.
    fork_depth: Option<usize>,
    forks: [BigUint; 2],
}

impl StartFeatures<'_> {
    /// The number of first moves, which in a simple graph is the degree.
    pub(super) fn degree(&self) -> usize {
        self.graph.steps(self.vertex).len()
    }

    pub(super) fn maximal_trails(&self) -> BigUint {
        &self.trails[0] + &self.trails[1]
    }

    /// `N` when the first choice is the first player's. With no choice, the one play decides.
    pub(super) fn first_fork_reading(&self) -> bool {
        self.fork_depth.map_or(self.edge_wins, |depth| depth % 2 == 0)
    }

    /// `N` when the first player meets more forks per trail. With no choice, the one play decides.
    pub(super) fn forks_per_trail_reading(&self) -> bool {
        self.fork_depth.map_or(self.edge_wins, |_| self.forks[FIRST] > self.forks[SECOND])
    }

    pub(super) fn fields(run: &Run) -> Fields {
        let classes = [Group::Tree, Group::EvenCycle, Group::OddCycle];
        Fields::new()
            .with(&["graph6"], kinds::graph(run))
            .with(&["start"], Kind::label())
            .with(&["vertex_winner", "edge_winner", "criterion"], kinds::winner())
            .numbers(&["cycle_rank", "vertex_states", "edge_states"])
            .numbers_as(Scalar::BigInteger, &["maximal_trails"])
            .numbers(&["vertices", "edges"])
            .with(&["class"], Kind::words(classes.map(|class| Cell::from(class).for_people())))
            .numbers(&["matching", "odd_vertices", "degree", "odd_neighbours"])
            .numbers(&["min_neighbour_degree", "max_neighbour_degree"])
            .with(&["certified"], Kind::yes_or_no())
            .with(&["unicyclic"], kinds::winner())
            .numbers_as(Scalar::BigInteger, &["even_trails", "odd_trails"])
            .numbers(&["shortest_play", "longest_play", "fork_depth"])
            .numbers_as(Scalar::BigInteger, &["first_player_forks", "second_player_forks"])
            .with(&["first_fork", "forks_per_trail"], kinds::winner())
    }

    /// One of those fields.
    pub(super) fn cell(&self, field: &str) -> Cell {
        let (graph, winner) = (self.graph, |wins: bool| Outcome::of_mover(wins).name());
        let degree = |vertex| graph.steps(vertex).len();
        let is_odd = |degree: &usize| degree % 2 == 1;
        let neighbour_degrees = graph.neighbours(self.vertex).map(degree);
        match field {
            "graph6" => graph.to_string().into(),
            "start" => label_cells(graph)(self.vertex),
            "vertex_winner" => winner(self.criterion).into(),
            "edge_winner" => winner(self.edge_wins).into(),
            "criterion" => winner(self.criterion).into(),
            "cycle_rank" => self.cycles.cycle_rank.into(),
            "vertex_states" => self.vertex_states.into(),
            "edge_states" => self.edge_states.into(),
            "maximal_trails" => Cell::big_count(&self.maximal_trails()),
            "vertices" => graph.vertex_count().into(),
            "edges" => graph.edge_count().into(),
            "class" => self.cycles.group(Grouping::Class).into(),
            "matching" => self.matching.into(),
            "odd_vertices" => (0..graph.vertex_count()).map(degree).filter(is_odd).count().into(),
            "degree" => self.degree().into(),
            "odd_neighbours" => neighbour_degrees.filter(is_odd).count().into(),
            "min_neighbour_degree" => neighbour_degrees.min().into(),
            "max_neighbour_degree" => neighbour_degrees.max().into(),
            "certified" => self.certified.into(),
            "unicyclic" => self.unicyclic.map(winner).into(),
            "even_trails" => Cell::big_count(&self.trails[0]),
            "odd_trails" => Cell::big_count(&self.trails[1]),
            "shortest_play" => self.shortest_play.into(),
            "longest_play" => self.longest_play.into(),
            "fork_depth" => self.fork_depth.into(),
            "first_player_forks" => Cell::big_count(&self.forks[FIRST]),
            "second_player_forks" => Cell::big_count(&self.forks[SECOND]),
            "first_fork" => winner(self.first_fork_reading()).into(),
            "forks_per_trail" => winner(self.forks_per_trail_reading()).into(),
            _ => unreachable!("a start has no {field}"),
        }
    }
}

/// What the cycles of a graph say about its group.
#[derive(Clone, Copy, Debug)]
pub(super) struct CycleStructure {
    pub(super) cycle_rank: usize,
    is_bipartite: bool,
}

impl CycleStructure {
    pub(super) fn of(graph: &Graph) -> Self {
        let parts = Components::reachable(graph, 0..graph.vertex_count());
        let mut roots = (0..parts.count()).filter_map(|part| parts.vertices(part).next());
        Self {
            cycle_rank: graph.edge_count() + parts.count() - graph.vertex_count(),
            is_bipartite: roots.all(|root| sides(graph, root, &|_| true).is_some()),
        }
    }

    pub(super) fn group(self, grouping: Grouping) -> Group {
        match grouping {
            Grouping::CycleRank => Group::CycleRank(self.cycle_rank),
            Grouping::Class if self.cycle_rank == 0 => Group::Tree,
            Grouping::Class if self.is_bipartite => Group::EvenCycle,
            Grouping::Class => Group::OddCycle,
        }
    }
}
