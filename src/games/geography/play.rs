//! The winning moves from one start, and a play in which the winner never errs.

use bitvec::vec::BitVec;

use super::analysis::Analysis;
use super::knowledge::{GraphSolver, position, solver};
use super::orders::Widest;
use super::parts::Subgraph;
use super::{Graph, Matching, Position, Rule, Step};
use crate::game::Outcome;
use crate::run::Run;
use crate::search::Stats;
use crate::solve::Solution;
use crate::{Halt, Result};

/// Answers the undirected vertex game: the winner always moves along a maximum matching.
pub(super) fn by_matching(
    graph: &Graph,
    start: usize,
    run: &Run,
    solution: &mut Solution<Graph>,
) -> Result<()> {
    let rest = Matching::within(graph, [start], run)?;
    solution
        .winning_moves
        .extend(graph.neighbours(start).filter(|&to| to != start && !rest.is_essential(to)));
    solution.winning_moves.dedup();
    let mut wins = !solution.winning_moves.is_empty();
    (solution.outcome, solution.complete) = (Outcome::of_mover(wins), true);

    // If the start is `P`, a maximum matching of the rest is one of the whole graph.
    let matching = if wins { Matching::within(graph, [], run)? } else { rest };
    let mut entered: BitVec = BitVec::repeat(false, graph.vertex_count());
    let mut next = Some(start);
    while let Some(token) = next {
        entered.set(token, true);
        solution.details.play.push(token);
        next = if wins {
            matching.mate(token)
        } else {
            graph.neighbours(token).find(|&to| !entered[to])
        };
        wins = !wins;
    }
    Ok(())
}

/// Answers every other game, following the token from part to part.
pub(super) fn by_parts(
    analysis: &mut Analysis,
    start: usize,
    solution: &mut Solution<Graph>,
) -> Result<()> {
    analysis.solve_exits()?;
    let mut walk = Walk::new(analysis.graph, analysis.options.question.rule, start);
    let mut line = vec![start];
    loop {
        let piece = analysis.piece(analysis.parts.of(walk.token));
        let part_solver = piece
            .as_ref()
            .map(|piece| solver(&piece.graph, analysis.options, analysis.run))
            .transpose()?;
        let mut player = PartPlayer { analysis, search: piece.as_ref().zip(part_solver) };
        let solved = if line.len() == 1 { player.solve_start(&mut walk, solution) } else { Ok(()) };
        let goes_on = solved
            .and_then(|()| player.play_part(&mut walk, solution.outcome == Outcome::N, &mut line));
        analysis.stats += &player.into_stats();
        if !goes_on? {
            solution.details.play = line;
            return Ok(());
        }
    }
}

/// A game in progress on a graph of any size.
struct Walk {
    rule: Rule,
    token: usize,
    used: BitVec,
}

impl Walk {
    fn new(graph: &Graph, rule: Rule, start: usize) -> Self {
        let mut used = BitVec::repeat(false, rule.items(graph));
        if rule == Rule::Vertex {
            used.set(start, true);
        }
        Self { rule, token: start, used }
    }

    fn is_open(&self, step: Step) -> bool {
        !self.used[self.rule.item(step)]
    }

    fn play(&mut self, step: Step) {
        self.used.set(self.rule.item(step), true);
        self.token = step.to();
    }

    /// The position in `piece`, where the token stands on `token`.
    fn within(&self, piece: &Subgraph, token: usize) -> Position<Widest> {
        let is_used = |&item: &usize| self.used[piece.whole_item(self.rule, item)];
        position(token, (0..self.rule.items(&piece.graph)).filter(is_used))
    }

    /// What `question` makes of the position after `step`, which is then taken back.
    fn after<T>(&mut self, step: Step, question: impl FnOnce(&Self) -> T) -> T {
        let token = self.token;
        self.play(step);
        let answer = question(self);
        self.used.set(self.rule.item(step), false);
        self.token = token;
        answer
    }
}

/// Finds the winning moves in one part.
struct PartPlayer<'a> {
    analysis: &'a Analysis<'a>,
    /// What is searched of the part, unless it is thin.
    search: Option<(&'a Subgraph, GraphSolver<'a>)>,
}

impl PartPlayer<'_> {
    fn into_stats(self) -> Stats {
        self.search.map(|(_, solver)| solver.stats()).unwrap_or_default()
    }

    fn open_steps(&self, walk: &Walk, vertex: usize) -> impl Iterator<Item = Step> {
        self.analysis.graph.steps(vertex).iter().copied().filter(|&step| walk.is_open(step))
    }

    fn inner_steps(&self, walk: &Walk, vertex: usize) -> impl Iterator<Item = Step> {
        self.open_steps(walk, vertex)
            .filter(move |&step| self.analysis.exit_wins(vertex, step).is_none())
    }

    fn winning_exit(&self, walk: &Walk, vertex: usize) -> Option<Step> {
        self.open_steps(walk, vertex)
            .find(|&step| self.analysis.exit_wins(vertex, step) == Some(true))
    }

    /// Finds the outcome first, so that it is known even if a limit leaves the list of moves short.
    fn solve_start(&mut self, walk: &mut Walk, solution: &mut Solution<Graph>) -> Result<(), Halt> {
        let found = self.winning_step(walk)?;
        solution.outcome = Outcome::of_mover(found.is_some());
        if let Some(found) = found {
            let mut steps: Vec<Step> = self.open_steps(walk, walk.token).collect();
            steps.dedup_by_key(|step| step.to());
            solution.winning_moves.push(found.to());
            for step in steps.into_iter().filter(|step| step.to() != found.to()) {
                if self.step_wins(walk, step)? {
                    let place = solution.winning_moves.partition_point(|&to| to < step.to());
                    solution.winning_moves.insert(place, step.to());
                }
            }
        }
        solution.complete = true;
        Ok(())
    }

    /// Plays until the game ends or the token leaves the part, and tells whether it left.
    fn play_part(
        &mut self,
        walk: &mut Walk,
        first_wins: bool,
        line: &mut Vec<usize>,
    ) -> Result<bool, Halt> {
        let part = self.analysis.parts.of(walk.token);
        while self.analysis.parts.of(walk.token) == part {
            let inner: Vec<Step> = self.inner_steps(walk, walk.token).take(2).collect();
            let step = if first_wins != (line.len() % 2 == 1) {
                inner.first().copied().or_else(|| self.open_steps(walk, walk.token).next())
            } else if let [only] = inner[..] {
                self.winning_exit(walk, walk.token).or(Some(only))
            } else {
                self.winning_step(walk)?
            };
            let Some(step) = step else { return Ok(false) };
            walk.play(step);
            line.push(step.to());
        }
        Ok(true)
    }

    fn winning_step(&mut self, walk: &mut Walk) -> Result<Option<Step>, Halt> {
        if let Some(exit) = self.winning_exit(walk, walk.token) {
            return Ok(Some(exit));
        }
        let Some((piece, solver)) = &mut self.search else {
            let steps: Vec<Step> = self.inner_steps(walk, walk.token).collect();
            return Ok(steps
                .into_iter()
                .find(|&step| !walk.after(step, |walk| self.wins_on_cycle(walk))));
        };
        let token = piece.vertex_of(walk.token).expect("only hot vertices are left out of a piece");
        let step = solver.winning_move(&walk.within(piece, token))?;
        Ok(step.map(|step| piece.whole_step(step)))
    }

    fn step_wins(&mut self, walk: &mut Walk, step: Step) -> Result<bool, Halt> {
        match self.analysis.exit_wins(walk.token, step) {
            Some(wins) => Ok(wins),
            None => walk.after(step, |walk| self.wins(walk)).map(|wins| !wins),
        }
    }

    fn wins(&mut self, walk: &Walk) -> Result<bool, Halt> {
        let Some((piece, solver)) = &mut self.search else { return Ok(self.wins_on_cycle(walk)) };
        let Some(token) = piece.vertex_of(walk.token) else { return Ok(true) };
        solver.wins(&walk.within(piece, token))
    }

    /// Whether the player to move wins, once the token has set off round the only cycle.
    fn wins_on_cycle(&self, walk: &Walk) -> bool {
        let (mut at, mut crossed, mut is_mover) = (walk.token, None, true);
        while self.winning_exit(walk, at).is_none() {
            let Some(step) = self.inner_steps(walk, at).find(|step| Some(step.edge()) != crossed)
            else {
                return !is_mover;
            };
            (at, crossed, is_mover) = (step.to(), Some(step.edge()), !is_mover);
        }
        is_mover
    }
}
