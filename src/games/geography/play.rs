//! The winning moves from one start, and a play in which the winner never errs.

use bitvec::vec::BitVec;

use super::analysis::Analysis;
use super::knowledge::Searcher;
use super::parts::Piece;
use super::{Graph, Matching, Rule, StartSolution, Step};
use crate::game::Outcome;
use crate::run::Run;
use crate::search::Stats;
use crate::{Halt, Result};

/// Answers the undirected vertex game: the winner always moves along a maximum matching.
pub(super) fn by_matching(graph: &Graph, run: &Run, solution: &mut StartSolution) -> Result<()> {
    let start = solution.start;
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
        solution.play.push(token);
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
pub(super) fn by_parts(analysis: &mut Analysis, solution: &mut StartSolution) -> Result<()> {
    analysis.solve_exits()?;
    let mut game = Game::new(analysis.graph, analysis.options.rule, solution.start);
    let mut line = vec![solution.start];
    loop {
        let piece = analysis.piece(analysis.parts.of(game.token));
        let searcher = piece
            .as_ref()
            .map(|piece| Searcher::new(&piece.graph, analysis.options, analysis.run))
            .transpose()?;
        let mut referee = Referee { analysis, search: piece.as_ref().zip(searcher) };
        let judged =
            if line.len() == 1 { referee.judge_start(&mut game, solution) } else { Ok(()) };
        let goes_on = judged
            .and_then(|()| referee.play_part(&mut game, solution.outcome == Outcome::N, &mut line));
        analysis.stats += &referee.into_stats();
        if !goes_on? {
            solution.play = line;
            return Ok(());
        }
    }
}

/// A game in progress on a graph of any size.
struct Game {
    rule: Rule,
    token: usize,
    used: BitVec,
}

impl Game {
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

/// Judges the moves in one part.
struct Referee<'a> {
    analysis: &'a Analysis<'a>,
    /// What is searched of the part, unless it is thin.
    search: Option<(&'a Piece, Searcher<'a>)>,
}

impl Referee<'_> {
    fn into_stats(self) -> Stats {
        self.search.map(|(_, searcher)| searcher.stats()).unwrap_or_default()
    }

    fn open_steps(&self, game: &Game, vertex: usize) -> impl Iterator<Item = Step> {
        self.analysis.graph.steps(vertex).iter().copied().filter(|&step| game.is_open(step))
    }

    fn inner_steps(&self, game: &Game, vertex: usize) -> impl Iterator<Item = Step> {
        self.open_steps(game, vertex)
            .filter(move |&step| self.analysis.exit_wins(vertex, step).is_none())
    }

    fn winning_exit(&self, game: &Game, vertex: usize) -> Option<Step> {
        self.open_steps(game, vertex)
            .find(|&step| self.analysis.exit_wins(vertex, step) == Some(true))
    }

    /// Finds the outcome first, so that it is known even if a limit leaves the list of moves short.
    fn judge_start(&mut self, game: &mut Game, solution: &mut StartSolution) -> Result<(), Halt> {
        let found = self.winning_step(game)?;
        solution.outcome = Outcome::of_mover(found.is_some());
        if let Some(found) = found {
            let mut steps: Vec<Step> = self.open_steps(game, game.token).collect();
            steps.dedup_by_key(|step| step.to());
            solution.winning_moves.push(found.to());
            for step in steps.into_iter().filter(|step| step.to() != found.to()) {
                if self.step_wins(game, step)? {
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
        game: &mut Game,
        first_wins: bool,
        line: &mut Vec<usize>,
    ) -> Result<bool, Halt> {
        let part = self.analysis.parts.of(game.token);
        while self.analysis.parts.of(game.token) == part {
            let inner: Vec<Step> = self.inner_steps(game, game.token).take(2).collect();
            let step = if first_wins != (line.len() % 2 == 1) {
                inner.first().copied().or_else(|| self.open_steps(game, game.token).next())
            } else if let [only] = inner[..] {
                self.winning_exit(game, game.token).or(Some(only))
            } else {
                self.winning_step(game)?
            };
            let Some(step) = step else { return Ok(false) };
            game.play(step);
            line.push(step.to());
        }
        Ok(true)
    }

    fn winning_step(&mut self, game: &mut Game) -> Result<Option<Step>, Halt> {
        if let Some(exit) = self.winning_exit(game, game.token) {
            return Ok(Some(exit));
        }
        let Some((piece, searcher)) = &mut self.search else {
            let steps: Vec<Step> = self.inner_steps(game, game.token).collect();
            return Ok(steps
                .into_iter()
                .find(|&step| !game.after(step, |game| self.wins_on_cycle(game))));
        };
        let token = piece.vertex_of(game.token).expect("only hot vertices are left out of a piece");
        let step =
            searcher.winning_move(token, &|item| game.used[piece.whole_item(game.rule, item)])?;
        Ok(step.map(|step| piece.whole_step(step)))
    }

    fn step_wins(&mut self, game: &mut Game, step: Step) -> Result<bool, Halt> {
        match self.analysis.exit_wins(game.token, step) {
            Some(wins) => Ok(wins),
            None => game.after(step, |game| self.wins(game)).map(|wins| !wins),
        }
    }

    fn wins(&mut self, game: &Game) -> Result<bool, Halt> {
        let Some((piece, searcher)) = &mut self.search else { return Ok(self.wins_on_cycle(game)) };
        let Some(token) = piece.vertex_of(game.token) else { return Ok(true) };
        searcher.wins(token, &|item| game.used[piece.whole_item(game.rule, item)])
    }

    /// Whether the player to move wins, once the token has set off round the only cycle.
    fn wins_on_cycle(&self, game: &Game) -> bool {
        let (mut at, mut crossed, mut is_mover) = (game.token, None, true);
        while self.winning_exit(game, at).is_none() {
            let Some(step) = self.inner_steps(game, at).find(|step| Some(step.edge()) != crossed)
            else {
                return !is_mover;
            };
            (at, crossed, is_mover) = (step.to(), Some(step.edge()), !is_mover);
        }
        is_mover
    }
}
