//! The game trees of the edge game, and what their maximal trails look like.
//!
//! No trail is ever listed. Game trees are hash-consed: equal ones are stored once, each after its
//! subtrees. So anything that a tree's subtrees determine is one pass over the store.

pub(super) mod counts;
mod lists;
mod positions;
mod profile;

use super::MAX_SMALL_VERTICES;
use super::collection::{Collection, Member};
#[cfg(feature = "cli")]
use crate::census::Size;
use crate::game::{Shortcut, Shortcuts};
use crate::report::Row;
use crate::run::{Reservation, Run, Turns};
use crate::search::Stats;
use crate::{Halt, Result};
pub(super) use lists::{Interner, Lists};
pub(super) use positions::PositionGraph;
pub(super) use profile::{ProfileLevel, ProfileScore};

pub(crate) const SYMMETRY: Shortcut =
    Shortcut::new(0, "symmetry", "small simple graphs share their positions, up to isomorphism");
pub(crate) const RECURRENCE: Shortcut =
    Shortcut::new(1, "recurrence", "the states of a small simple graph are counted, not visited");

/// Game trees, numbered from 0 with each after its subtrees. No number depends on the threads.
#[derive(Debug)]
pub(crate) struct Trees {
    /// A tree is the ascending list of its subtrees, one for each move.
    subtrees: Interner,
    wins: Vec<bool>,
    /// The tree of each start of the collection.
    pub(crate) of_start: Vec<u32>,
    /// The positions explored, and the graphs that each shortcut served.
    pub(crate) stats: Stats,
    memory: Reservation,
}

impl Trees {
    pub(crate) fn new(run: &Run) -> Self {
        Self {
            subtrees: Interner::new(run),
            wins: Vec::new(),
            of_start: Vec::new(),
            stats: Stats::default(),
            memory: run.reservation(),
        }
    }

    /// The trees of every start of `graphs`, which take about this `share` of the job's time.
    pub(crate) fn of<'a>(
        graphs: &'a Collection,
        shortcuts: Shortcuts,
        share: f64,
        run: &Run,
    ) -> Result<Self> {
        let mut trees = Self::new(run);
        trees.memory.resize(4 * graphs.start_count() as u64)?;
        trees.of_start = vec![0; graphs.start_count()];
        run.progress().begin_share(
            "game trees".into(),
            Some(graphs.graph_count() as u64),
            Some(share),
        );

        let _memory = run.reserve(32 * graphs.graph_count() as u64)?;
        let (mut small, mut others) =
            (vec![(Vec::new(), Vec::new()); MAX_SMALL_VERTICES + 1], Vec::new());
        for member in &graphs.members {
            match member.small().filter(|_| shortcuts.allows(SYMMETRY)) {
                Some(graph) => small[graph.vertex_count()].extend([(member, graph)]),
                None => others.push(member),
            }
        }
        for (vertices, (members, small_graphs)) in small.into_iter().enumerate() {
            let starts = Vec::from_iter(0..vertices);
            let mut counted = 0;
            let count = &mut |share: f64| {
                let done = ((share * members.len() as f64) as u64).max(counted);
                run.progress().advance(done - std::mem::replace(&mut counted, done));
            };
            let positions =
                PositionGraph::up_to_isomorphism(vertices, &small_graphs, &starts, count, run)?;
            trees.add_starts(&members, &positions, run)?;
            trees.stats.cutoffs.add(SYMMETRY, members.len() as u64);
        }
        let turns = Turns::new(run);
        let explore = |member: &'a Member| {
            let starts = Vec::from_iter(0..member.size().0);
            (member, turns.take(|run| Ok(PositionGraph::of_graph(&member.graph(), &starts, run)?)))
        };
        let window = 2 * run.threads();
        run.map_in_order(&mut others.into_iter(), window, &explore, &mut |(member, positions)| {
            run.progress().advance(1);
            Ok(trees.add_starts(&[member], &positions?, run)?)
        })?;
        Ok(trees)
    }

    /// The size of a study that holds the trees of `family`, does this `work`, and has a row for each start.
    #[cfg(feature = "cli")]
    pub(crate) fn size(family: &super::ConnectedGraphs, work: f64) -> Size {
        let rows = family.total(|vertices, _| vertices);
        let memory_bytes = family.total(|vertices, edges| vertices * 16.0 * edges);
        Size { work, rows, stored: rows, memory_bytes }
    }

    fn add_starts(
        &mut self,
        members: &[&Member],
        positions: &PositionGraph,
        run: &Run,
    ) -> Result<(), Halt> {
        let tree_of = self.add(positions, run)?;
        let starts = members.iter().flat_map(|member| (member.first_start..).take(member.size().0));
        for (start, &position) in starts.zip(&positions.starts) {
            self.of_start[start] = tree_of[position as usize];
        }
        Ok(())
    }

    /// Adds the trees of `positions`, and returns the tree of each.
    pub(crate) fn add(&mut self, positions: &PositionGraph, run: &Run) -> Result<Vec<u32>, Halt> {
        let count = positions.children.len();
        self.stats.states += u64::from(count);
        let _memory = run.reserve(12 * u64::from(count))?;
        let mut order: Vec<(u32, u32)> =
            (0..count).map(|position| (positions.edges_left(position), position)).collect();
        order.sort_unstable();
        let (mut tree_of, mut subtrees) = (vec![0; count as usize], Vec::new());
        for some in order.chunks(1 << 12) {
            run.check()?;
            for &(_, position) in some {
                subtrees.clear();
                subtrees.extend(
                    positions.children[position].iter().map(|&child| tree_of[child as usize]),
                );
                subtrees.sort_unstable();
                tree_of[position as usize] = self.subtrees.intern(&subtrees)?;
                if self.wins.len() < self.subtrees().len() as usize {
                    self.memory.make_room(&mut self.wins, 1)?;
                    self.wins.push(subtrees.iter().any(|&subtree| !self.wins(subtree)));
                }
            }
        }
        Ok(tree_of)
    }

    /// For each tree, its subtrees.
    pub(crate) fn subtrees(&self) -> &Lists {
        self.subtrees.lists()
    }

    /// Whether the player to move at the root wins.
    pub(crate) fn wins(&self, tree: u32) -> bool {
        self.wins[tree as usize]
    }
}

/// The fields that `--stats` adds to a row of totals. A study that was replayed from disk has no
/// trees, and counts 0.
pub(crate) fn stats_fields(trees: Option<&Trees>, shortcuts: Shortcuts) -> Row {
    let stats = trees.map(|trees| trees.stats.clone()).unwrap_or_default();
    Row::new().with("states", stats.states).followed_by(stats.cutoffs.row(shortcuts))
}
