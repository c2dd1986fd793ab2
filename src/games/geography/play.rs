//! The winning moves from one start, and a play in which the winner never errs.

use bitvec::vec::BitVec;

use super::analysis::Analysis;
use super::knowledge::{GraphSolver, solver};
use super::parts::Subgraph;
use super::{Graph, Matching, Rule, Step};
use crate::game::Outcome;
use crate::run::Run;
use crate::search::{Answer, Stats, Unsettled};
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
    let (graph, rule) = (analysis.graph, analysis.options.question.rule);
    let (mut line, mut used) = (vec![start], BitVec::repeat(false, rule.items(graph)));
    if rule == Rule::Vertex {
        used.set(start, true);
    }
    loop {
        let (part, is_first) = (analysis.parts.of(line[line.len() - 1]), line.len() == 1);
        let subgraph = analysis.left_to_search(part);
        let search = match &subgraph {
            Some(left) => Some((left, solver(&left.graph, analysis.options, analysis.run)?)),
            None => None,
        };
        let mut player = PartPlayer {
            analysis,
            rule,
            search,
            line: &mut line,
            used: &mut used,
            unsettled: None,
        };
        let solved = if is_first { player.solve_start(solution) } else { Ok(()) };
        let goes_on = solved.and_then(|()| player.play_part(part, solution.outcome == Outcome::N));
        analysis.stats += &player.into_stats();
        if !goes_on? {
            solution.details.play = line;
            return Ok(());
        }
    }
}

/// Carries a game on through one part, and finds the winning moves there.
struct PartPlayer<'a> {
    analysis: &'a Analysis<'a>,
    rule: Rule,
    /// What is searched of the part, unless it is unicyclic.
    search: Option<(&'a Subgraph, GraphSolver<'a>)>,
    /// The vertices that the token has stood on, and the edges or vertices that it has used up.
    line: &'a mut Vec<usize>,
    used: &'a mut BitVec,
    /// What a limit left of the latest search for a winning step.
    unsettled: Option<Unsettled<usize>>,
}

impl PartPlayer<'_> {
    fn into_stats(self) -> Stats {
        self.search.map(|(_, solver)| solver.stats()).unwrap_or_default()
    }

    fn token(&self) -> usize {
        self.line[self.line.len() - 1]
    }

    fn play(&mut self, step: Step) {
        self.used.set(self.rule.item(step), true);
        self.line.push(step.to());
    }

    fn open_steps(&self, vertex: usize) -> impl Iterator<Item = Step> {
        let steps = self.analysis.graph.steps(vertex).iter().copied();
        steps.filter(|&step| !self.used[self.rule.item(step)])
    }

    fn inner_steps(&self, vertex: usize) -> impl Iterator<Item = Step> {
        self.open_steps(vertex).filter(move |&step| self.analysis.exit_wins(vertex, step).is_none())
    }

    fn winning_exit(&self, vertex: usize) -> Option<Step> {
        self.open_steps(vertex).find(|&step| self.analysis.exit_wins(vertex, step) == Some(true))
    }

    /// Finds the outcome first, so that it is known even if a limit leaves the list of moves short.
    fn solve_start(&mut self, solution: &mut Solution<Graph>) -> Result<(), Halt> {
        let found =
            self.winning_step().inspect_err(|_| solution.unsettled = self.unsettled.take())?;
        solution.outcome = Outcome::of_mover(found.is_some());
        if let Some(found) = found {
            let mut steps: Vec<Step> = self.open_steps(self.token()).collect();
            steps.dedup_by_key(|step| step.to());
            solution.winning_moves.push(found.to());
            steps.retain(|step| step.to() != found.to());
            for (tried, &step) in steps.iter().enumerate() {
                let wins = self.step_wins(step).inspect_err(|_| {
                    let open = steps[tried..].iter().map(|step| step.to()).collect();
                    let refuted = (tried + 1 - solution.winning_moves.len()) as u64;
                    solution.unsettled = Some(Unsettled { open, refuted });
                });
                if wins? {
                    let place = solution.winning_moves.partition_point(|&to| to < step.to());
                    solution.winning_moves.insert(place, step.to());
                }
            }
        }
        solution.complete = true;
        Ok(())
    }

    /// Plays until the game ends or the token leaves `part`, and tells whether it left.
    fn play_part(&mut self, part: usize, first_wins: bool) -> Result<bool, Halt> {
        while self.analysis.parts.of(self.token()) == part {
            let inner: Vec<Step> = self.inner_steps(self.token()).take(2).collect();
            let step = if first_wins != (self.line.len() % 2 == 1) {
                inner.first().copied().or_else(|| self.open_steps(self.token()).next())
            } else if let [only] = inner[..] {
                self.winning_exit(self.token()).or(Some(only))
            } else {
                self.winning_step()?
            };
            let Some(step) = step else { return Ok(false) };
            self.play(step);
        }
        Ok(true)
    }

    fn winning_step(&mut self) -> Result<Option<Step>, Halt> {
        let token = self.token();
        if let Some(exit) = self.winning_exit(token) {
            return Ok(Some(exit));
        }
        if let Some((subgraph, solver)) = &mut self.search {
            let position = subgraph.position(self.rule, token, self.used);
            let answer = solver.answer(&position.expect("only hot vertices are left out"), false);
            let Answer { winning_moves, halt, unsettled, .. } =
                answer.map_moves(|step| subgraph.whole_step(step));
            self.unsettled = unsettled.map(|unsettled| unsettled.map(Step::to));
            return halt.map_or(Ok(winning_moves.first().copied()), Err);
        }
        for step in Vec::from_iter(self.inner_steps(token)) {
            if self.step_wins(step)? {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    fn step_wins(&mut self, step: Step) -> Result<bool, Halt> {
        if let Some(wins) = self.analysis.exit_wins(self.token(), step) {
            return Ok(wins);
        }
        self.play(step);
        let opponent_wins = self.wins();
        self.used.set(self.rule.item(step), false);
        self.line.pop();
        opponent_wins.map(|wins| !wins)
    }

    /// Whether the player to move wins. On a hot vertex, which the subgraph lacks, she does.
    fn wins(&mut self) -> Result<bool, Halt> {
        let token = self.token();
        let Some((subgraph, solver)) = &mut self.search else { return Ok(self.wins_on_cycle()) };
        let position = subgraph.position(self.rule, token, self.used);
        position.map_or(Ok(true), |position| solver.wins(&position))
    }

    /// Whether the player to move wins, once the token has set off round the only cycle.
    fn wins_on_cycle(&self) -> bool {
        let (mut at, mut crossed, mut is_mover) = (self.token(), None, true);
        while self.winning_exit(at).is_none() {
            let Some(step) = self.inner_steps(at).find(|step| Some(step.edge()) != crossed) else {
                return !is_mover;
            };
            (at, crossed, is_mover) = (step.to(), Some(step.edge()), !is_mover);
        }
        is_mover
    }
}
