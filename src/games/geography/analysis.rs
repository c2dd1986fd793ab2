//! Who wins from the starts of a graph, part by part, each by the cheapest method that applies.

use super::kernel::{even_kernels, sides};
use super::knowledge::{check_size, position, solver};
use super::parts::{Components, Subgraph};
use super::shortcuts::{BIPARTITE, UNICYCLIC};
use super::unicyclic::{Unicyclic, wins_going_round};
use super::{Graph, Rule, Step};
use crate::Result;
use crate::run::Run;
use crate::search::Stats;
use crate::solve::Options;

/// The outcomes of fresh starts, for every game but those that a matching decides.
pub(super) struct Analysis<'a> {
    pub(super) graph: &'a Graph,
    pub(super) options: &'a Options<Graph>,
    pub(super) run: &'a Run,
    pub(super) parts: Components,
    /// Whether each part has at most one cycle, and is solved without a search.
    is_unicyclic: Vec<bool>,
    /// Present for the undirected edge game, if some part is unicyclic.
    unicyclic: Option<Unicyclic>,
    /// Whether the first player wins from each vertex, as far as that is known.
    pub(super) wins: Vec<Option<bool>>,
    pub(super) stats: Stats,
}

impl<'a> Analysis<'a> {
    /// Prepares to solve what can be reached from `start`, or everything. Refuses a part that is
    /// past the limit before any search begins.
    pub(super) fn new(
        graph: &'a Graph,
        start: Option<usize>,
        options: &'a Options<Graph>,
        run: &'a Run,
    ) -> Result<Self> {
        let n = graph.vertex_count();
        let parts = Components::reachable(graph, start.map_or(0..n, |start| start..start + 1));
        let has_rule = options.shortcuts.allows(UNICYCLIC)
            && (graph.is_directed() || options.question.rule == Rule::Edge);
        let check = |part| {
            let edges = parts.edge_count(graph, part);
            if has_rule && edges <= parts.vertices(part).len() {
                Ok(true)
            } else {
                check_size(edges).map(|()| false)
            }
        };
        let is_unicyclic: Vec<bool> = (0..parts.count()).map(check).collect::<Result<_>>()?;
        let unicyclic =
            (!graph.is_directed() && is_unicyclic.contains(&true)).then(|| Unicyclic::new(graph));
        Ok(Self {
            graph,
            options,
            run,
            parts,
            is_unicyclic,
            unicyclic,
            wins: vec![None; n],
            stats: Stats::default(),
        })
    }

    pub(super) fn solve_all(&mut self) -> Result<()> {
        (0..self.parts.count()).try_for_each(|part| self.solve_part(part, &|_| true))
    }

    /// Solves the starts that an exit leads to, which is all that later questions need.
    pub(super) fn solve_exits(&mut self) -> Result<()> {
        let mut is_entry = vec![false; self.graph.vertex_count()];
        for part in 0..self.parts.count() {
            let heads = self.parts.vertices(part).flat_map(|vertex| self.graph.neighbours(vertex));
            heads
                .filter(|&head| self.parts.of(head) != part)
                .for_each(|head| is_entry[head] = true);
        }
        // The last part is the start's own, and nothing leads into it.
        (0..self.parts.count() - 1)
            .try_for_each(|part| self.solve_part(part, &|vertex| is_entry[vertex]))
    }

    /// Whether a step wins, if the token can never come back from it. It must be unused.
    pub(super) fn exit_wins(&self, from: usize, step: Step) -> Option<bool> {
        let part = self.parts.of(from);
        match &self.unicyclic {
            Some(unicyclic) if self.is_unicyclic[part] => unicyclic.tree_step_wins(from, step.to()),
            _ if self.parts.of(step.to()) == part => None,
            _ => self.wins[step.to()].map(|wins| !wins),
        }
    }

    /// Whether a vertex has a winning exit, so that whoever stands on it wins.
    fn is_hot(&self, vertex: usize) -> bool {
        self.graph.steps(vertex).iter().any(|&step| self.exit_wins(vertex, step) == Some(true))
    }

    /// A part less its hot vertices, to which nobody moves. A unicyclic part needs no search.
    pub(super) fn left_to_search(&self, part: usize) -> Option<Subgraph> {
        let cold = self.parts.vertices(part).filter(|&vertex| !self.is_hot(vertex));
        (!self.is_unicyclic[part]).then(|| Subgraph::new(self.graph, cold.collect()))
    }

    fn solve_part(&mut self, part: usize, is_wanted: &dyn Fn(usize) -> bool) -> Result<()> {
        let Some(subgraph) = self.left_to_search(part) else {
            self.solve_unicyclic(part);
            return Ok(());
        };
        let hot = self.parts.vertices(part).filter(|&vertex| subgraph.vertex_of(vertex).is_none());
        hot.for_each(|vertex| self.wins[vertex] = Some(true));
        if self.solve_bipartite(&subgraph) {
            return Ok(());
        }
        let mut solver = solver(&subgraph.graph, self.options, self.run)?;
        let mut wanted =
            subgraph.vertices.iter().enumerate().filter(|&(_, &vertex)| is_wanted(vertex));
        let searched = wanted.try_for_each(|(start, &vertex)| {
            solver.wins(&position(start, [])).map(|wins| self.wins[vertex] = Some(wins))
        });
        self.stats += &solver.stats();
        Ok(searched?)
    }

    fn solve_unicyclic(&mut self, part: usize) {
        self.stats.cutoffs.add(UNICYCLIC, 1);
        let mut vertices = self.parts.vertices(part);
        if let Some(unicyclic) = &self.unicyclic {
            return vertices.for_each(|vertex| self.wins[vertex] = unicyclic.wins(vertex));
        }
        // A strong component with at most one cycle is a directed cycle, or one vertex.
        let length = vertices.len();
        let next =
            |&vertex: &usize| self.parts.inner_steps(self.graph, vertex).next().map(Step::to);
        let cycle: Vec<usize> = std::iter::successors(vertices.next(), next).take(length).collect();
        let closes = self.options.question.rule == Rule::Edge && next(&cycle[0]).is_some();
        let hot: Vec<bool> = cycle.iter().map(|&vertex| self.is_hot(vertex)).collect();
        let round = wins_going_round(hot.iter().copied(), length - usize::from(!closes));
        for ((vertex, hot), round) in cycle.into_iter().zip(hot).zip(round) {
            self.wins[vertex] = Some(hot || round);
        }
    }

    /// Solves all the starts of a subgraph by two eliminations, if it is bipartite.
    fn solve_bipartite(&mut self, subgraph: &Subgraph) -> bool {
        let applies = self.options.question.rule == Rule::Edge
            && !self.graph.is_directed()
            && self.options.shortcuts.allows(BIPARTITE);
        let Some(sides) = applies.then(|| sides(&subgraph.graph, 0, &|_| true)).flatten() else {
            return false;
        };
        self.stats.cutoffs.add(BIPARTITE, 1);
        subgraph.vertices.iter().for_each(|&vertex| self.wins[vertex] = Some(true));
        for member in
            sides.iter().flat_map(|side| even_kernels(&subgraph.graph, side, &|_| true)).flatten()
        {
            self.wins[subgraph.vertices[member]] = Some(false);
        }
        true
    }
}
