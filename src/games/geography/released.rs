//! The released shorthand for [`crate::solve`] on one graph, which only translates to and from it.

use std::path::Path;
use std::time::Duration;

use super::solve::{from_every_vertex, from_vertex, letters};
use super::{Details, Graph, Question, Rule, SHORTCUTS, certificate};
use crate::game::{Outcome, Shortcuts};
use crate::report::Row;
use crate::run::Run;
use crate::search::Stats;
use crate::solve::{self, Attempt, Options, Solvable};
use crate::{Error, Halt, Result};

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

    fn general(&self) -> Result<Options<Graph>> {
        let order = self.order.as_deref().map(str::parse).transpose()?;
        let question = Question { rule: self.rule, start: None };
        Ok(Options { shortcuts: self.shortcuts, order, question, ..Options::default() })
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

/// Finds who wins from every vertex, as [`crate::solve::solve`] does.
///
/// # Errors
/// As for that, and if the order is none of the game's.
pub fn solve(graph: &Graph, options: &SolveOptions, run: &Run) -> Result<Solution> {
    let solve::Solution { details, stats, time, halt, .. } =
        Attempt::with(&options.general()?, run, |attempt| from_every_vertex(graph, attempt))?;
    Ok(Solution { winners: details.winners, effort: Effort { stats, time, halt } })
}

/// Finds who wins from `start`, every winning move, and a sample play.
///
/// # Errors
/// If the graph has no such vertex, and as for [`solve()`].
pub fn solve_from(
    graph: &Graph,
    start: usize,
    options: &SolveOptions,
    run: &Run,
) -> Result<StartSolution> {
    graph.check_start(start)?;
    let solve::Solution { outcome, winning_moves, complete, details, stats, time, halt, .. } =
        Attempt::with(&options.general()?, run, |attempt| from_vertex(graph, start, attempt))?;
    let (play, effort) = (details.play, Effort { stats, time, halt });
    Ok(StartSolution { start, outcome, winning_moves, complete, play, effort })
}

impl Solution {
    /// One letter for each vertex: `N`, `P`, or `?` where the winner is unknown.
    pub fn letters(&self) -> String {
        letters(&self.winners)
    }

    fn general(&self) -> solve::Solution<Graph> {
        let Self { winners, effort: Effort { stats, time, halt } } = self.clone();
        let details = Details { winners, ..Details::default() };
        solve::Solution { details, stats, time, halt, ..Default::default() }
    }
}

impl StartSolution {
    fn general(&self) -> solve::Solution<Graph> {
        let Self { start, outcome, winning_moves, complete, play, effort } = self.clone();
        let (details, Effort { stats, time, .. }) =
            (Details { winners: Vec::new(), start: Some(start), play }, effort);
        solve::Solution {
            outcome,
            winning_moves,
            complete,
            details,
            stats,
            time,
            ..Default::default()
        }
    }
}

macro_rules! outputs {
    ($($solution:ty),*) => {$(
        impl $solution {
            /// The row of `lastmove geography solve` without its first field, with the labels of `graph`.
            pub fn row(&self, graph: &Graph) -> Row {
                graph.solution_fields(&self.general())
            }

            /// The graph with what wins marked, as lines of text, if it is small enough.
            pub fn picture(&self, graph: &Graph) -> Option<String> {
                graph.picture(&self.general())
            }

            /// The graph with what wins marked, as SVG.
            ///
            /// # Errors
            /// If the graph has more than 500 vertices or 5,000 edges.
            pub fn plot(&self, graph: &Graph) -> Result<String> {
                graph.plot(&self.general())
            }

            /// Writes a proof of who wins, for [`verify`](crate::verify).
            ///
            /// # Errors
            /// If a winner is unknown, a limit of `run` comes first, or the file cannot be written.
            pub fn write_certificate(
                &self,
                graph: &Graph,
                options: &SolveOptions,
                path: &Path,
                run: &Run,
            ) -> Result<()> {
                certify(self.general(), graph, options, path, run)
            }
        }
    )*};
}

outputs!(Solution, StartSolution);

fn certify(
    solve::Solution { outcome, details, .. }: solve::Solution<Graph>,
    graph: &Graph,
    options: &SolveOptions,
    path: &Path,
    run: &Run,
) -> Result<()> {
    let options = Options { certificate: Some(path.into()), ..options.general()? };
    let certified = Attempt::with(&options, run, |attempt| {
        (attempt.solution.outcome, attempt.solution.details) = (outcome, details);
        certificate::write(graph, attempt)
    })?;
    match certified.halt {
        _ if certified.is_certified => Ok(()),
        halt => Err(halt.map_or_else(|| Error::input("there is no outcome to prove"), Error::from)),
    }
}
