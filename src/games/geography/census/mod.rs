//! Both games from every start of many graphs, counted or listed.

mod layers;
mod matchable;
mod sizes;
mod sweep;
mod totals;

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};

use super::generator::GraphLayer;
use super::{ConnectedGraphs, Graph, GraphReader, Placed, Question, Rule, SHORTCUTS};
use crate::census::{Driver, Job, Listing, Plan, ShardGain, Stage, shares};
use crate::game::{Shortcut, Shortcuts};
use crate::report::{Fields, Row, Sink};
use crate::run::{Run, Turns, lock};
use crate::search::Stats;
use crate::solve::{Attempt, Options};
use crate::{Error, Result};
use layers::sweep_bytes;
pub use sizes::SizeTotals;
pub use totals::CensusTotals;
use totals::Winners;

/// How many graphs of a file make a unit of work.
const UNIT_GRAPHS: usize = 32;

/// How many units a part of a layer makes when its graphs are solved one by one.
const SLICES: usize = 16;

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

    /// Whether a family's graphs are solved a layer at a time.
    pub(crate) fn is_swept(&self) -> bool {
        self.shortcuts == Self::shortcuts()
    }

    /// Counts the graphs of a family. Rows of totals go to `sink` as they are ready, or if the plan
    /// asks for a listing, a row for each graph.
    ///
    /// # Errors
    /// If the run is stopped, or the checkpoint or the sink fails. A sweep that the memory cannot
    /// hold is refused before it starts.
    pub fn of_connected(
        &self,
        family: &ConnectedGraphs,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<CensusTotals> {
        self.sizes_of_connected(family, plan, run, sink).map(|sizes| sizes.whole())
    }

    /// As [`Self::of_connected`], but returns the totals of each size.
    pub fn sizes_of_connected(
        &self,
        family: &ConnectedGraphs,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<SizeTotals> {
        let is_swept = self.is_swept();
        let gain = if is_swept {
            ShardGain::InSteps("no time here: each solves every layer")
        } else {
            ShardGain::Full
        };
        let job = if is_swept { "geography census" } else { "geography census, graph by graph" };
        let (layer_bytes, thread_bytes) = if is_swept { sweep_bytes(family) } else { (0, 0) };
        let fitting = run.available_bytes().saturating_sub(layer_bytes) / thread_bytes.max(1);
        let run = &run.clone().with_threads(fitting.min(run.threads() as u64) as usize);
        let driver = family.name_in(self.job(job, run).gaining(gain)).start(plan, run, sink)?;
        let mut census = CensusRun::new(self, driver, run);
        if is_swept {
            census.by_sweep(family, plan.is_in_steps)
        } else {
            census.one_by_one(family)
        }?;
        census.finish()
    }

    /// Counts the graphs of a file as they come, of any kind, in memory that does not grow with
    /// their number. Each that is malformed or past a limit is rejected to `sink`.
    ///
    /// # Errors
    /// If the run is stopped or out of memory, or the file, the checkpoint or the sink fails.
    pub fn of_input(
        &self,
        reader: GraphReader,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<CensusTotals> {
        self.sizes_of_input(reader, plan, run, sink).map(|sizes| sizes.whole())
    }

    /// As [`Self::of_input`], but returns the totals of each size.
    pub fn sizes_of_input(
        &self,
        reader: GraphReader,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<SizeTotals> {
        let driver = self
            .job("geography census of input", run)
            .flag("input", ["-"])
            .start(plan, run, sink)?;
        let mut census = CensusRun::new(self, driver, run);
        census.of_input(reader)?;
        census.finish()
    }

    fn job(&self, name: &str, run: &Run) -> Job {
        let by =
            (self.rows != CensusRows::Whole).then(|| format!("{:?}", self.rows).to_lowercase());
        Job::new(name, "geography census")
            .flag("by", by)
            .shortcuts(self.shortcuts, self.shows_stats)
            .listing(Winners::fields(run))
            .totals(Fields::new().numbers_of(self.row(
                (0, 0),
                CensusTotals::default(),
                &Stats::default(),
            )))
    }

    /// A row of totals, for the graphs with these vertices and edges if rows tell them.
    fn row(&self, (vertices, edges): (usize, usize), totals: CensusTotals, stats: &Stats) -> Row {
        let size = match self.rows {
            CensusRows::Whole => Row::new(),
            CensusRows::Vertices => Row::new().with("vertices", vertices),
            CensusRows::Edges => Row::new().with("vertices", vertices).with("edges", edges),
        };
        let row = size.followed_by(totals.row());
        if !self.shows_stats {
            return row;
        }
        row.with("states", stats.states).followed_by(stats.row(Self::shortcuts()))
    }
}

impl Default for Census {
    fn default() -> Self {
        Self::new()
    }
}

/// Solves graphs for all the threads of a census, and adds up their counters.
struct CensusSolver<'a> {
    census: &'a Census,
    run: &'a Run,
    turns: Turns,
    stats: Mutex<Stats>,
}

impl CensusSolver<'_> {
    /// The winners of each graph, or what is wrong with it.
    fn solve<'g>(
        &self,
        graphs: impl Iterator<Item = &'g Graph> + Clone,
    ) -> Result<Vec<Result<Winners>>> {
        self.turns.take(|run| {
            let solve = |graph| match self.winners(graph, run) {
                Err(halted @ Error::Halted(_)) => Err(halted),
                winners => Ok(winners),
            };
            graphs.clone().map(solve).collect()
        })
    }

    fn winners(&self, graph: &Graph, run: &Run) -> Result<Winners> {
        let winners = |rule| -> Result<_> {
            let (shortcuts, question) = (self.census.shortcuts, Question { rule, start: None });
            let options = Options { shortcuts, question, ..Options::default() };
            let solution = Attempt::make(graph, &options, run)?;
            if self.census.shows_stats {
                *lock(&self.stats) += &solution.stats;
            }
            solution.halt.map_or(Ok(solution.details.winners), |halt| Err(halt.into()))
        };
        Ok(Winners { edge: winners(Rule::Edge)?, vertex: winners(Rule::Vertex)? })
    }

    /// Counts each graph of the sweep as a state, and each lookup as a use of the shortcut.
    fn count_sweep(&self, graphs: u64, lookups: u64) {
        self.run.progress().add_states(graphs);
        let mut stats = lock(&self.stats);
        stats.states += graphs;
        stats.cutoffs.add(SHORTCUT_LIST[SHORTCUT_LIST.len() - 1], lookups);
    }

    /// A row of totals, with the counters since the last.
    fn take_row(&self, size: (usize, usize), totals: CensusTotals) -> Row {
        self.census.row(size, totals, &std::mem::take(&mut *lock(&self.stats)))
    }
}

/// A census under way.
struct CensusRun<'a> {
    driver: Driver<'a>,
    solver: CensusSolver<'a>,
    totals: RunningTotals,
}

impl<'a> CensusRun<'a> {
    fn new(census: &'a Census, driver: Driver<'a>, run: &'a Run) -> Self {
        let totals = RunningTotals { rows: census.rows, ..RunningTotals::default() };
        Self {
            driver,
            solver: CensusSolver { census, run, turns: Turns::new(run), stats: Mutex::default() },
            totals,
        }
    }

    /// Hands each connected graph to the solver. The shards share that work, and each generates all.
    fn one_by_one(&mut self, family: &ConnectedGraphs) -> Result<()> {
        /// About the factor by which each edge makes a graph dearer, until 7 pairs in 10 are joined.
        const WORK_GROWTH: f64 = 1.3;

        let work = |((vertices, edges), graphs): ((usize, usize), u64)| {
            graphs as f64 * WORK_GROWTH.powi(edges.min(7 * vertices * (vertices - 1) / 20) as i32)
        };
        let (mut below, works) = (None, family.layers().zip(family.layer_counts()).map(work));
        for (size, share) in family.layers().zip(shares(works)) {
            let layer = GraphLayer::above(below.as_ref(), size, self.solver.run)?;
            let solve = |unit: usize, listing: &mut Listing| {
                let (mut totals, part) = (CensusTotals::default(), layer.part(unit / SLICES));
                let [first, end] = [0, 1].map(|next| (unit % SLICES + next) * part.len() / SLICES);
                let connected = part[first..end].iter().filter(|graph| graph.is_connected());
                let graphs = Vec::from_iter(connected.map(|graph| graph.to_graph()));
                for (graph, winners) in graphs.iter().zip(self.solver.solve(graphs.iter())?) {
                    totals += winners?.count(graph, listing)?;
                }
                Ok(totals)
            };
            let (stage, units) = (Stage::split(stage_name(size)), layer.parts() * SLICES);
            self.driver.stage(stage.with_share(share), units, solve, |totals| {
                self.totals.add(size, totals);
                Ok(())
            })?;
            self.close_layer(size, family)?;
            below = Some(layer);
        }
        Ok(())
    }

    fn of_input(&mut self, reader: GraphReader) -> Result<()> {
        let count = |graphs: Vec<Placed>, listing: &mut Listing| {
            let mut sizes = BTreeMap::<_, CensusTotals>::new();
            let solved = self.solver.solve(graphs.iter().map(|placed| &placed.graph))?;
            for (placed, winners) in graphs.into_iter().zip(solved) {
                let size = (placed.graph.vertex_count(), placed.graph.edge_count());
                match winners {
                    Ok(winners) => {
                        *sizes.entry(size).or_default() += winners.count(&placed.graph, listing)?
                    }
                    Err(error) => listing.reject(placed.locate(error)),
                }
            }
            Ok(sizes)
        };
        self.driver.stream("graphs", reader.placed(), UNIT_GRAPHS, count, |sizes| {
            sizes.into_iter().for_each(|(size, totals)| self.totals.add(size, totals));
            Ok(())
        })
    }

    /// Writes the row that the end of this layer completes, if there is one.
    fn close_layer(&mut self, size: (usize, usize), family: &ConnectedGraphs) -> Result<()> {
        let has_more = self.totals.rows == CensusRows::Vertices
            && family.layers().any(|next| next == (size.0, size.1 + 1));
        if has_more { Ok(()) } else { self.write_open_rows() }
    }

    fn write_open_rows(&mut self) -> Result<()> {
        for (size, totals) in std::mem::take(&mut self.totals.open) {
            self.driver.total(self.solver.take_row(size, totals))?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<SizeTotals> {
        self.write_open_rows()?;
        let RunningTotals { rows, sizes, .. } = self.totals;
        if rows == CensusRows::Whole {
            self.driver.total(self.solver.take_row((0, 0), sizes.whole()))?;
        }
        self.driver.finish().map(|()| sizes)
    }
}

fn stage_name((vertices, edges): (usize, usize)) -> String {
    format!("{vertices} vertices, {edges} edges")
}

#[derive(Default)]
struct RunningTotals {
    rows: CensusRows,
    /// The rows that are not written yet, by vertices and edges. Edges are 0 unless rows tell them.
    open: BTreeMap<(usize, usize), CensusTotals>,
    sizes: SizeTotals,
}

impl RunningTotals {
    fn add(&mut self, (vertices, edges): (usize, usize), totals: CensusTotals) {
        self.sizes.add((vertices, edges), totals);
        if self.rows != CensusRows::Whole && totals.graphs > 0 {
            let edges = if self.rows == CensusRows::Edges { edges } else { 0 };
            *self.open.entry((vertices, edges)).or_default() += totals;
        }
    }
}
