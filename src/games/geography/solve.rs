//! Who wins on a graph: from every start, or from one with its moves.

use std::time::{Duration, Instant};

use super::analysis::Analysis;
use super::shortcuts::{MATCHING, SHORTCUTS};
use super::{Graph, Matching, Rule, play};
use crate::game::{Outcome, Shortcuts};
use crate::report::{Cell, Row};
use crate::run::Run;
use crate::search::Stats;
use crate::{Error, Halt, Result};

/// The memory that the methods without a search need for each vertex, at most.
const WORK_BYTES_PER_VERTEX: u64 = 48;

/// Which game is solved, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// What a move uses up.
    pub rule: Rule,
    /// [`SHORTCUTS`], less any that are switched off.
    pub shortcuts: Shortcuts,
    /// A move order, by name or as an expression, to replace the solver's own.
    pub order: Option<String>,
}

impl SolveOptions {
    /// The game under `rule`, with every shortcut.
    pub fn new(rule: Rule) -> Self {
        Self { rule, shortcuts: SHORTCUTS, order: None }
    }

    fn is_matching_game(&self, graph: &Graph) -> bool {
        self.rule == Rule::Vertex && !graph.is_directed() && self.shortcuts.allows(MATCHING)
    }
}

/// What a solution cost, and what cut it short.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Effort {
    /// The counters of the searches and the shortcuts.
    pub stats: Stats,
    /// How long it took.
    pub time: Duration,
    /// The limit that left something unknown.
    pub halt: Option<Halt>,
}

impl Effort {
    /// Runs `work` with room for the graph, and takes note of a limit that stops it.
    fn of(graph: &Graph, run: &Run, work: impl FnOnce(&mut Stats) -> Result<()>) -> Result<Self> {
        let (began, mut stats) = (Instant::now(), Stats::default());
        let room = run.reserve(graph.bytes() + graph.vertex_count() as u64 * WORK_BYTES_PER_VERTEX);
        let halt = match room.map_err(Error::from).and_then(|_room| work(&mut stats)) {
            Ok(()) => None,
            Err(Error::Halted(halt)) => Some(halt),
            Err(error) => return Err(error),
        };
        run.check_checkpoint()?;
        Ok(Self { stats, time: began.elapsed(), halt })
    }

    fn row(&self) -> Row {
        Row::new().with("states", self.stats.states).with("seconds", self.time)
    }
}

/// Who wins from each vertex of a graph.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// `N`, `P` or `Unknown` for each vertex.
    pub winners: Vec<Outcome>,
    /// What it cost.
    pub effort: Effort,
}

/// Who wins from one vertex of a graph, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StartSolution {
    /// The vertex where the token starts.
    pub start: usize,
    /// `N`, `P` or `Unknown`.
    pub outcome: Outcome,
    /// The vertices that the winning first moves reach, ascending.
    pub winning_moves: Vec<usize>,
    /// Whether no other move wins. Only a limit leaves the list short.
    pub complete: bool,
    /// The vertices of a whole game in which the winner never errs, from the start on. It is empty
    /// if a limit stopped the work.
    pub play: Vec<usize>,
    /// What it cost.
    pub effort: Effort,
}

/// Finds who wins from every vertex. What a limit of `run` leaves open is `Unknown`.
///
/// ```
/// use lastmove::games::geography::{Rule, SolveOptions, solve};
/// use lastmove::run::Run;
///
/// let triangle_with_a_tail = "CV".parse()?;
/// let solution = solve(&triangle_with_a_tail, &SolveOptions::new(Rule::Edge), &Run::new())?;
/// assert_eq!(solution.letters(), "NPNN");
/// # Ok::<(), lastmove::Error>(())
/// ```
///
/// # Errors
///
/// If a part that needs a search has more than [`MAX_SEARCHED_EDGES`](super::MAX_SEARCHED_EDGES),
/// or a checkpoint cannot be read or written.
pub fn solve(graph: &Graph, options: &SolveOptions, run: &Run) -> Result<Solution> {
    let mut winners = vec![Outcome::Unknown; graph.vertex_count()];
    let effort = Effort::of(graph, run, |stats| {
        if options.is_matching_game(graph) {
            let matching = Matching::within(graph, [], run)?;
            stats.cutoffs.add(MATCHING, 1);
            (0..).zip(&mut winners).for_each(|(vertex, winner)| {
                *winner = Outcome::of_mover(matching.is_essential(vertex))
            });
            return Ok(());
        }
        let mut analysis = Analysis::new(graph, None, options, run)?;
        let solved = analysis.solve_all();
        (winners, *stats) =
            (analysis.wins.into_iter().map(Outcome::of_mover).collect(), analysis.stats);
        solved
    })?;
    Ok(Solution { winners, effort })
}

/// Finds who wins from `start`, every winning move, and a sample play.
///
/// ```
/// use lastmove::games::geography::{Rule, SolveOptions, solve_from};
/// use lastmove::run::Run;
///
/// let solution = solve_from(&"Bw".parse()?, 0, &SolveOptions::new(Rule::Edge), &Run::new())?;
/// assert_eq!((solution.winning_moves, solution.play), (vec![1, 2], vec![0, 1, 2, 0]));
/// # Ok::<(), lastmove::Error>(())
/// ```
///
/// # Errors
///
/// If the graph has no such vertex, or the token can reach a part that [`solve`] would refuse.
pub fn solve_from(
    graph: &Graph,
    start: usize,
    options: &SolveOptions,
    run: &Run,
) -> Result<StartSolution> {
    graph.check_start(start)?;
    let (winning_moves, play, effort) = Default::default();
    let mut solution = StartSolution {
        start,
        outcome: Outcome::Unknown,
        winning_moves,
        complete: false,
        play,
        effort,
    };
    solution.effort = Effort::of(graph, run, |stats| {
        if options.is_matching_game(graph) {
            stats.cutoffs.add(MATCHING, 1);
            return play::by_matching(graph, run, &mut solution);
        }
        let mut analysis = Analysis::new(graph, Some(start), options, run)?;
        let solved = play::by_parts(&mut analysis, &mut solution);
        *stats = analysis.stats;
        solved
    })?;
    Ok(solution)
}

impl Solution {
    /// One letter for each vertex: `N`, `P`, or `?` where the winner is unknown.
    pub fn letters(&self) -> String {
        letters(&self.winners)
    }

    /// The fields `vertices`, `edges`, `winners`, `states` and `seconds`, with the labels of `graph`.
    pub fn row(&self, graph: &Graph) -> Row {
        Row::new()
            .with("vertices", Cell::list((0..graph.vertex_count()).map(label_cells(graph))))
            .with("edges", graph.edge_count())
            .with("winners", self.letters())
            .followed_by(self.effort.row())
    }
}

impl StartSolution {
    /// The fields `start`, `outcome`, `winning_moves`, `complete`, `play`, `states` and `seconds`,
    /// with the labels of `graph`.
    pub fn row(&self, graph: &Graph) -> Row {
        let cell = label_cells(graph);
        Row::new()
            .with("start", cell(self.start))
            .with("outcome", self.outcome.name())
            .with("winning_moves", Cell::list(self.winning_moves.iter().copied().map(&cell)))
            .with("complete", self.complete)
            .with("play", Cell::list(self.play.iter().copied().map(&cell)))
            .followed_by(self.effort.row())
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
