//! Both games from every start of many graphs, counted or listed.

mod layers;
mod matchable;
mod sweep;
mod totals;

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};

use super::{ConnectedGraphs, Graph, GraphReader, Placed, Rule, SHORTCUTS, SolveOptions, solve};
use crate::Result;
use crate::census::{Driver, Listing, Plan};
use crate::game::{Shortcut, Shortcuts};
use crate::report::{Row, Sink};
use crate::run::{Run, lock};
use crate::search::Stats;
pub use totals::CensusTotals;
use totals::Winners;

/// How many graphs of a file make a unit of work.
const UNIT_GRAPHS: usize = 32;

/// The solver's shortcuts in their own places, and then the sweep.
static SHORTCUT_LIST: LazyLock<Vec<Shortcut>> = LazyLock::new(|| {
    let summary = "a graph's winners follow from those of the graphs with one edge fewer";
    SHORTCUTS.iter().chain([Shortcut::new(SHORTCUTS.iter().count(), "sweep", summary)]).collect()
});

/// What a census gives a row of totals for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CensusRows {
    /// The whole census.
    #[default]
    Whole,
    /// Each number of vertices.
    Vertices,
    /// Each number of vertices and of edges.
    Edges,
}

/// A census of both games.
///
/// ```
/// use lastmove::census::Plan;
/// use lastmove::games::geography::{Census, ConnectedGraphs};
/// use lastmove::run::Run;
///
/// let (graphs, mut rows) = (ConnectedGraphs::new(7..=7)?, Vec::new());
/// let totals = Census::new().of_connected(&graphs, &Plan::new(), &Run::new(), &mut rows)?;
/// assert_eq!((totals.graphs, totals.edge_wins), (853, 3771));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Census {
    rows: CensusRows,
    shortcuts: Shortcuts,
    shows_stats: bool,
}

impl Census {
    /// A census with one row of totals, and every shortcut.
    pub fn new() -> Self {
        Self { rows: CensusRows::Whole, shortcuts: Self::shortcuts(), shows_stats: false }
    }

    /// Every shortcut of a census: the solver's, and `sweep`.
    pub fn shortcuts() -> Shortcuts {
        Shortcuts::all(&SHORTCUT_LIST)
    }

    /// Gives these rows of totals.
    #[must_use]
    pub fn by(self, rows: CensusRows) -> Self {
        Self { rows, ..self }
    }

    /// Uses [`Census::shortcuts`] less some. With any off, the solver takes the graphs one by one.
    #[must_use]
    pub fn with_shortcuts(self, shortcuts: Shortcuts) -> Self {
        Self { shortcuts, ..self }
    }

    /// Adds to each row of totals the counters of the work that this process did since the last.
    #[must_use]
    pub fn with_stats(self, shows_stats: bool) -> Self {
        Self { shows_stats, ..self }
    }

    /// Counts the graphs of a family. Rows of totals go to `sink` as they are ready, or if the plan
    /// asks for a listing, a row for each graph.
    ///
    /// # Errors
    ///
    /// If the run is stopped, or the checkpoint or the sink fails. A sweep that the memory cannot
    /// hold is refused before it starts.
    pub fn of_connected(
        &self,
        family: &ConnectedGraphs,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<CensusTotals> {
        let is_swept = self.shortcuts == Self::shortcuts();
        let job = if is_swept { "geography census" } else { "geography census, graph by graph" };
        let count = if is_swept { layers::by_sweep } else { layers::one_by_one };
        self.conduct(Driver::new(job, plan, run, sink)?, run, |worker, driver, ledger| {
            count(family, worker, driver, ledger)
        })
    }

    /// Counts the graphs of a file as they come, of any kind, in memory that does not grow with
    /// their number. Each that is malformed or past a limit is rejected to `sink`.
    ///
    /// # Errors
    ///
    /// If the run is stopped or out of memory, or the file, the checkpoint or the sink fails.
    pub fn of_input(
        &self,
        reader: GraphReader,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<CensusTotals> {
        let driver = Driver::new("geography census of input", plan, run, sink)?;
        self.conduct(driver, run, |worker, driver, ledger| {
            let count = |graphs: Vec<Placed>, listing: &mut Listing| {
                let mut sizes = BTreeMap::<_, CensusTotals>::new();
                for placed in graphs {
                    let size = (placed.graph.vertex_count(), placed.graph.edge_count());
                    match worker.solve(&placed.graph, listing) {
                        Ok(totals) => *sizes.entry(size).or_default() += totals,
                        Err(error) => listing.reject(placed.locate(error)),
                    }
                }
                Ok(sizes)
            };
            driver.stream("graphs", reader.placed(), UNIT_GRAPHS, count, |sizes| {
                sizes.into_iter().for_each(|(size, totals)| ledger.add(size, totals));
                Ok(())
            })
        })
    }

    fn conduct(
        &self,
        mut driver: Driver,
        run: &Run,
        count: impl FnOnce(&Worker, &mut Driver, &mut Ledger) -> Result<()>,
    ) -> Result<CensusTotals> {
        let worker = Worker { census: self, run, stats: Mutex::default() };
        let mut ledger =
            Ledger { rows: self.rows, open: BTreeMap::new(), whole: CensusTotals::default() };
        count(&worker, &mut driver, &mut ledger)?;
        ledger.write_open_rows(&worker, &mut driver)?;
        if self.rows == CensusRows::Whole {
            driver.total(ledger.whole.row().followed_by(worker.take_stats()))?;
        }
        driver.finish().map(|()| ledger.whole)
    }
}

impl Default for Census {
    fn default() -> Self {
        Self::new()
    }
}

/// What the threads of a census share.
struct Worker<'a> {
    census: &'a Census,
    run: &'a Run,
    stats: Mutex<Stats>,
}

impl Worker<'_> {
    /// Solves, lists and counts one graph.
    fn solve(&self, graph: &Graph, listing: &mut Listing) -> Result<CensusTotals> {
        let alone = self.run.share_of_thread();
        let winners = |rule| -> Result<_> {
            let mut options = SolveOptions::new(rule);
            options.shortcuts = self.census.shortcuts;
            let solution = solve(graph, &options, &alone)?;
            if self.census.shows_stats {
                *lock(&self.stats) += &solution.effort.stats;
            }
            solution.effort.halt.map_or(Ok(solution.winners), |halt| Err(halt.into()))
        };
        let winners = Winners { edge: winners(Rule::Edge)?, vertex: winners(Rule::Vertex)? };
        listing.add(|| winners.row(graph));
        Ok(winners.totals())
    }

    /// Counts each graph of the sweep as a state, and each lookup as a use of the shortcut.
    fn count_sweep(&self, graphs: u64, lookups: u64) {
        self.run.progress().add_states(graphs);
        let mut stats = lock(&self.stats);
        stats.states += graphs;
        stats.cutoffs.add(SHORTCUT_LIST[SHORTCUT_LIST.len() - 1], lookups);
    }

    fn take_stats(&self) -> Row {
        let stats = std::mem::take(&mut *lock(&self.stats));
        let row =
            || Row::new().with("states", stats.states).followed_by(stats.row(Census::shortcuts()));
        self.census.shows_stats.then(row).unwrap_or_default()
    }
}

/// The totals so far.
struct Ledger {
    rows: CensusRows,
    /// The rows that are not written yet, by vertices and, if the rows tell them, edges.
    open: BTreeMap<(usize, Option<usize>), CensusTotals>,
    whole: CensusTotals,
}

impl Ledger {
    fn add(&mut self, (vertices, edges): (usize, usize), totals: CensusTotals) {
        self.whole += totals;
        if self.rows != CensusRows::Whole && totals.graphs > 0 {
            *self
                .open
                .entry((vertices, (self.rows == CensusRows::Edges).then_some(edges)))
                .or_default() += totals;
        }
    }

    /// Writes the row that the end of this layer completes, if there is one.
    fn close_layer(
        &mut self,
        size: (usize, usize),
        family: &ConnectedGraphs,
        worker: &Worker,
        driver: &mut Driver,
    ) -> Result<()> {
        let has_more = self.rows == CensusRows::Vertices
            && family.layers().any(|next| next == (size.0, size.1 + 1));
        if has_more { Ok(()) } else { self.write_open_rows(worker, driver) }
    }

    fn write_open_rows(&mut self, worker: &Worker, driver: &mut Driver) -> Result<()> {
        std::mem::take(&mut self.open).into_iter().try_for_each(|((vertices, edges), totals)| {
            let size = edges
                .into_iter()
                .fold(Row::new().with("vertices", vertices), |row, edges| row.with("edges", edges));
            driver.total(size.followed_by(totals.row()).followed_by(worker.take_stats()))
        })
    }
}
