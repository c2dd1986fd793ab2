//! Every kind of geography on adjacency lists, for graphs of any size that is searched.
//!
//! Call a vertex *hot* if whoever stands on it wins at once, by a move to a dead end or over a
//! bridge to a lost position. Nobody moves to a hot vertex, so every way into it is dropped.

use super::survey::{Bridge, Walker};
use super::{Expansion, Open, Settled, Visit, Width, Workspace};
use crate::game::{Cutoffs, Game, Shortcuts};
use crate::games::geography::kernel::{even_kernels, sides};
use crate::games::geography::shortcuts::{BIPARTITE, BRIDGES, LEAVES, PAIRS, REACHABLE, TWINS};
use crate::games::geography::{Geography, Graph, Position, Rule, Step};

pub(super) struct Sparse<'a, B> {
    rules: Geography<'a, B>,
    shortcuts: Shortcuts,
    /// The graph with its arcs turned round, if it is directed.
    reversed: Option<Graph>,
    /// Whether this is the undirected edge game, which has the most theory.
    is_trail_game: bool,
    has_parallel_edges: bool,
    /// Where bridges are cut, little else falls out of reach, and the walk costs more than it saves.
    drops_unreachable: bool,
}

impl<'a, B: Width> Sparse<'a, B> {
    pub(super) fn new(rules: Geography<'a, B>, shortcuts: Shortcuts) -> Self {
        let graph = rules.graph();
        let is_trail_game = rules.rule() == Rule::Edge && !graph.is_directed();
        Self {
            rules,
            shortcuts,
            reversed: graph.is_directed().then(|| graph.reversed()),
            is_trail_game,
            drops_unreachable: shortcuts.allows(REACHABLE)
                && !(is_trail_game && shortcuts.allows(BRIDGES)),
            has_parallel_edges: !shortcuts.allows(PAIRS) && !graph.is_simple(),
        }
    }

    #[inline(never)]
    pub(super) fn expand(&self, mut visit: Visit<B>) -> Expansion<B> {
        let is_settled = !visit.needs_move;
        if is_settled && let Some(found) = self.simplify(&mut visit) {
            return found;
        }
        let Visit {
            position: &mut position,
            workspace: Workspace { batch, walker, .. },
            cutoffs,
            ..
        } = visit;
        let mut last = None;
        for step in
            self.rules.moves(&position).filter(|step| last.replace(step.to()) != Some(step.to()))
        {
            let child = self.rules.play(&position, step);
            self.suspect(walker, is_settled.then_some((position.token(), step.to())));
            match self.settle(child, walker, cutoffs) {
                Settled::Decided(true) => {}
                Settled::Decided(false) => return Expansion::Winning(step),
                Settled::Open(open) => batch.push((step, open)),
            }
        }
        Expansion::Batch
    }

    /// Applies the shortcuts that are too costly for a position that may never be expanded.
    fn simplify(&self, visit: &mut Visit<B>) -> Option<Expansion<B>> {
        if let Some(far_side_wins) = visit.answer {
            let Bridge { near, step } = visit.bridges.pop()?;
            visit.cutoffs.add(BRIDGES, 1);
            if far_side_wins {
                visit.position.spend(step.edge());
            } else if self.heat(visit.position, near, &mut Vec::new()) {
                return Some(Expansion::Decided(true));
            }
        } else {
            visit.bridges.clear();
            let settled = if visit.is_root { self.settle_in_place(visit) } else { None };
            if let Some(wins) = settled.or_else(|| self.survey(visit)) {
                return Some(Expansion::Decided(wins));
            }
        }
        while visit.bridges.pop_if(|bridge| visit.position.has_used(bridge.step.edge())).is_some() {
        }
        if let Some(bridge) = visit.bridges.last() {
            let far_side = self.rules.play(visit.position, bridge.step);
            return Some(Expansion::Ask(
                visit.workspace.walker.reachable_part(&self.rules, &far_side),
            ));
        }
        visit.answer.and_then(|_| self.settle_in_place(visit)).map(Expansion::Decided)
    }

    /// Decides a bipartite position of the undirected edge game, or lists the bridges of any other.
    fn survey(&self, visit: &mut Visit<B>) -> Option<bool> {
        let (graph, position) = (self.rules.graph(), &*visit.position);
        let is_bipartite =
            self.is_trail_game && visit.workspace.walker.survey(graph, position, visit.bridges);
        if !self.shortcuts.allows(BRIDGES) {
            visit.bridges.clear();
        }
        if !is_bipartite || !self.shortcuts.allows(BIPARTITE) {
            return None;
        }
        visit.cutoffs.add(BIPARTITE, 1);
        let is_live = |edge| !position.has_used(edge);
        let [side, _] = sides(graph, position.token(), &is_live)?;
        Some(
            !even_kernels(graph, &side, &is_live)
                .iter()
                .any(|kernel| kernel.contains(&position.token())),
        )
    }

    fn settle_in_place(&self, visit: &mut Visit<B>) -> Option<bool> {
        self.suspect(&mut visit.workspace.walker, None);
        match self.settle(*visit.position, &mut visit.workspace.walker, visit.cutoffs) {
            Settled::Decided(wins) => return Some(wins),
            Settled::Open(open) => *visit.position = open.position,
        }
        None
    }

    /// Lists the vertices that a move may have made dead ends, or with no move all of them.
    fn suspect(&self, walker: &mut Walker, moved: Option<(usize, usize)>) {
        walker.pending.clear();
        match (moved, self.rules.rule()) {
            _ if !self.shortcuts.allows(LEAVES) => {}
            (None, _) => walker.pending.extend(0..self.rules.graph().vertex_count()),
            (Some((from, _)), Rule::Edge) => walker.pending.push(from),
            (Some((_, to)), Rule::Vertex) => {
                walker.pending.extend(self.entries(to).iter().map(|back| back.to()))
            }
        }
    }

    /// Reduces a position whose dead ends are all among the walker's pending vertices.
    fn settle(
        &self,
        mut position: Position<B>,
        walker: &mut Walker,
        cutoffs: &mut Cutoffs,
    ) -> Settled<B> {
        while let Some(suspect) = walker.pending.pop() {
            if suspect == position.token() || !self.is_dead_end(&position, suspect) {
                continue;
            }
            for &back in self.entries(suspect) {
                if self.can_enter(&position, suspect, back) {
                    cutoffs.add(LEAVES, 1);
                    if self.heat(&mut position, back.to(), &mut walker.pending) {
                        return Settled::Decided(true);
                    }
                }
            }
        }
        let replies = self.open_steps(&position, position.token()).count();
        if replies == 0 {
            return Settled::Decided(false);
        }
        if let Some(is_adjacent) = self.find_twin(&position, replies, walker) {
            cutoffs.add(TWINS, 1);
            return Settled::Decided(is_adjacent);
        }
        if self.drops_unreachable {
            let part = walker.reachable_part(&self.rules, &position);
            cutoffs.add(REACHABLE, u64::from(part != position));
            position = part;
        }
        Settled::Open(Open { position, cost: replies as i32 })
    }

    fn open_steps(&self, position: &Position<B>, vertex: usize) -> impl Iterator<Item = Step> {
        self.rules
            .graph()
            .steps(vertex)
            .iter()
            .copied()
            .filter(|&step| self.rules.is_open(position, step))
    }

    /// The steps into a vertex, each turned round.
    fn entries(&self, vertex: usize) -> &[Step] {
        self.reversed.as_ref().unwrap_or(self.rules.graph()).steps(vertex)
    }

    /// Whether the token may yet come to `vertex` by the reverse of `back`.
    fn can_enter(&self, position: &Position<B>, vertex: usize, back: Step) -> bool {
        match self.rules.rule() {
            Rule::Edge => !position.has_used(back.edge()),
            Rule::Vertex => {
                let from = back.to();
                from != vertex
                    && !position.has_used(vertex)
                    && (from == position.token() || !position.has_used(from))
            }
        }
    }

    /// Whether a player who is moved to `vertex` has no move.
    fn is_dead_end(&self, position: &Position<B>, vertex: usize) -> bool {
        let mut steps = self.open_steps(position, vertex);
        match self.rules.rule() {
            Rule::Edge if self.is_trail_game => {
                steps.next().is_some_and(|only| only.to() != vertex) && steps.next().is_none()
            }
            Rule::Edge => steps.next().is_none(),
            Rule::Vertex => steps.all(|step| step.to() == vertex),
        }
    }

    /// Drops every way into a hot vertex, and lists where they came from. Tells whether the token
    /// is on it.
    fn heat(&self, position: &mut Position<B>, hot: usize, suspects: &mut Vec<usize>) -> bool {
        for &back in self.entries(hot) {
            if self.can_enter(position, hot, back) {
                suspects.push(back.to());
                if self.rules.rule() == Rule::Edge {
                    position.spend(back.edge());
                }
            }
        }
        if self.rules.rule() == Rule::Vertex {
            position.spend(hot);
        }
        hot == position.token()
    }

    /// If the token's vertex, which has `degree` edges, has a twin, tells whether they are adjacent.
    fn find_twin(
        &self,
        position: &Position<B>,
        degree: usize,
        walker: &mut Walker,
    ) -> Option<bool> {
        if !self.is_trail_game || self.has_parallel_edges || !self.shortcuts.allows(TWINS) {
            return None;
        }
        let token = position.token();
        let neighbours = |vertex| self.open_steps(position, vertex).map(Step::to);
        walker.begin(self.rules.graph());
        neighbours(token).for_each(|neighbour| walker.visit(neighbour));
        let is_twin = |&other: &usize| {
            other != token
                && neighbours(other).all(|shared| {
                    shared != other && (shared == token || walker.has_visited(shared))
                })
                && neighbours(other).count() == degree
        };
        let first = neighbours(token).next().filter(|_| !walker.has_visited(token))?;
        neighbours(first).chain([first]).find(is_twin).map(|twin| walker.has_visited(twin))
    }
}
