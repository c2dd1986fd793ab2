//! Who wins on a graph: from every start, or from one with its moves.

use std::fmt::{self, Display};

use super::after::no_start;
use super::analysis::Analysis;
use super::orders::{OwnedGeography, Widest};
use super::shortcuts::{MATCHING, SHORTCUTS};
use super::{Graph, Matching, Rule, certificate, picture, play};
use crate::game::{Outcome, Shortcuts};
use crate::report::{Cell, Row};
use crate::run::{Reservation, Run};
use crate::solve::{Attempt, Options, Solution, Solvable};
use crate::{Error, Halt, Result};

/// The memory that the methods without a search need for each vertex, at most.
const WORK_BYTES_PER_VERTEX: u64 = 48;

/// What only geography asks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Question {
    /// What a move uses up.
    pub rule: Rule,
    /// The label of the vertex where the token starts. With `None`, each vertex is a start in turn.
    pub start: Option<String>,
}

/// What only geography finds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Details {
    /// Without a start: `N`, `P` or `Unknown` for each vertex.
    pub winners: Vec<Outcome>,
    /// The vertex that the question names.
    pub start: Option<usize>,
    /// With a start: the vertices of a whole game in which the winner never errs. It is empty if a
    /// limit stopped the work.
    pub play: Vec<usize>,
}

/// With a start, the moves are the vertices that they reach, and every winning one is found.
/// Without one the answer is [`Details::winners`], and the solution's own outcome stays `Unknown`.
/// A line needs a start, and is the game of [`Details::play`], which is played in any case.
///
/// A part of the graph that needs a search may have [`MAX_SEARCHED_EDGES`](super::MAX_SEARCHED_EDGES).
impl Solvable for Graph {
    const GAME: &'static str = "geography";
    const SHORTCUTS: Shortcuts = SHORTCUTS;
    type Rules = OwnedGeography<Widest>;
    type Move = usize;
    type Question = Question;
    type Details = Details;

    fn solve(&self, attempt: &mut Attempt<Self>) -> Result<()> {
        let solved = match &attempt.options.question.start {
            Some(label) => from_vertex(self, self.start_called(label)?, attempt),
            None if attempt.options.line => Err(no_start()),
            None => from_every_vertex(self, attempt),
        };
        match solved {
            // The outcome may be known all the same, and so have a certificate.
            Err(Error::Halted(halt)) => attempt.solution.halt = Some(halt),
            solved => solved?,
        }
        let moves = attempt.solution.details.play.get(1..).filter(|_| attempt.options.line);
        attempt.solution.play = moves.map(Vec::from);
        certificate::write(self, attempt)
    }

    fn row(&self, solution: &Solution<Self>) -> Row {
        Row::new().with("graph", self.short_text()).followed_by(self.solution_fields(solution))
    }

    fn identity(&self, Question { rule, start }: &Question) -> Option<impl Display> {
        Some(fmt::from_fn(move |f| {
            let kind = if self.is_directed() { "arcs" } else { "edges" };
            write!(f, "{rule} rule, {} vertices, {kind}", self.vertex_count())?;
            self.edges().try_for_each(|(a, b)| write!(f, " {a}-{b}"))?;
            // A label may hold any text, so its length marks its end.
            self.labels().iter().try_for_each(|label| write!(f, ", {}:{label}", label.len()))?;
            start.iter().try_for_each(|label| write!(f, ", from {label}"))
        }))
    }

    fn picture(&self, solution: &Solution<Self>) -> Option<String> {
        picture::text(self, solution)
    }

    fn plot(&self, solution: &Solution<Self>) -> Result<String> {
        picture::svg(self, solution)
    }
}

pub(super) fn from_every_vertex(graph: &Graph, attempt: &mut Attempt<Graph>) -> Result<()> {
    let Attempt { options, solution, run, .. } = attempt;
    let winners = &mut solution.details.winners;
    *winners = vec![Outcome::Unknown; graph.vertex_count()];
    let _memory = reserve(graph, run)?;
    if is_matching_game(graph, options) {
        let matching = Matching::within(graph, [], run)?;
        solution.stats.cutoffs.add(MATCHING, 1);
        (0..).zip(winners).for_each(|(vertex, winner)| {
            *winner = Outcome::of_mover(matching.is_essential(vertex))
        });
        return Ok(());
    }
    let mut analysis = Analysis::new(graph, None, options, run)?;
    let solved = analysis.solve_all();
    *winners = analysis.wins.into_iter().map(Outcome::of_mover).collect();
    solution.stats = analysis.stats;
    solved
}

pub(super) fn from_vertex(graph: &Graph, start: usize, attempt: &mut Attempt<Graph>) -> Result<()> {
    let Attempt { options, solution, run, .. } = attempt;
    solution.details.start = Some(start);
    let _memory = reserve(graph, run)?;
    if is_matching_game(graph, options) {
        solution.stats.cutoffs.add(MATCHING, 1);
        return play::by_matching(graph, start, run, solution);
    }
    let mut analysis = Analysis::new(graph, Some(start), options, run)?;
    let solved = play::by_parts(&mut analysis, start, solution);
    solution.stats = analysis.stats;
    solved
}

fn reserve(graph: &Graph, run: &Run) -> Result<Reservation, Halt> {
    let mut memory = run.reservation();
    memory.cover(graph.bytes())?;
    memory.grow(graph.vertex_count() as u64 * WORK_BYTES_PER_VERTEX).map(|()| memory)
}

pub(super) fn is_matching_game(graph: &Graph, options: &Options<Graph>) -> bool {
    options.question.rule == Rule::Vertex
        && !graph.is_directed()
        && options.shortcuts.allows(MATCHING)
}

impl Graph {
    /// The fields of a row that follow `graph`.
    pub(super) fn solution_fields(&self, solution: &Solution<Self>) -> Row {
        let (Details { winners, start, play }, cell) = (&solution.details, label_cells(self));
        let row = match *start {
            Some(start) => Row::new()
                .with("start", cell(start))
                .with("outcome", solution.outcome.name())
                .followed_by(solution.move_fields(|&to| cell(to)))
                .with("play", Cell::list(play.iter().copied().map(&cell))),
            None => Row::new()
                .with("vertices", Cell::list((0..self.vertex_count()).map(cell)))
                .with("edges", self.edge_count())
                .with("winners", letters(winners)),
        };
        row.followed_by(solution.cost_fields())
    }
}

/// `N`, `P` or `?` for each winner.
pub(super) fn letters(winners: &[Outcome]) -> String {
    let letter = |&winner: &Outcome| if winner == Outcome::Unknown { "?" } else { winner.name() };
    winners.iter().map(letter).collect()
}

/// Makes the cell of a vertex: a number if every label of the graph is one, and otherwise text.
pub(super) fn label_cells(graph: &Graph) -> impl Fn(usize) -> Cell {
    let number =
        |label: &str| label.parse::<i32>().ok().filter(|number| number.to_string() == label);
    let all_are_numbers = graph.labels().iter().all(|label| number(label).is_some());
    move |vertex| match graph.labels().get(vertex) {
        None => Cell::Integer(vertex as i64),
        Some(label) if all_are_numbers => number(label).into(),
        Some(label) => Cell::label(&**label),
    }
}
