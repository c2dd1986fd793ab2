//! The commands that cover many regions: `census`, `readings` and `sweep`.

use super::read_board;
use crate::Result;
use crate::census::Size;
use crate::cli::Session;
use crate::cli::arguments::{PlotArgs, ShortcutArgs, TimeoutArgs, one_of};
use crate::cli::census::CensusArgs;
use crate::cli::dry_run::{MemoryGrowth, Trial};
use crate::games::domineering::{
    Along, Cell, Census, Evaluator, Reading, Readings, Sweep, SweepCensus,
};

/// A command at each bound up to `max_cells`.
fn trials(max_cells: usize, size: impl Fn(usize) -> Size) -> Vec<Trial> {
    (1..=max_cells).map(|cells| (vec![format!("--max-cells={cells}")], size(cells))).collect()
}

/// Every region up to a size, with its value
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove domineering census --max-cells 12
  lastmove domineering census --max-cells 14 --where 'temperature >= 2'
  lastmove domineering census --max-cells 12 --value '*2'")]
pub(in crate::cli) struct RegionArgs {
    /// The most cells in a region, up to 20
    #[arg(long, value_name = "N")]
    max_cells: usize,
    /// List only the regions of this value, such as '{1|-1}'
    #[arg(long, value_name = "EXPRESSION")]
    value: Option<String>,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl RegionArgs {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        let (run, mut plan) = (session.run(), self.census.plan(session)?);
        let mut census = Census::new(self.max_cells)?
            .with_shortcuts(self.shortcuts.shortcuts(Evaluator::SHORTCUTS)?);
        if let Some(dry_run) = self.census.dry_run(self.value.is_some(), session) {
            return dry_run.by_trials(trials(self.max_cells, Census::size));
        }
        if self.shortcuts.stats {
            census = census.with_statistics();
        }
        if session.shows_pictures() {
            census = census.drawn();
        }
        if let Some(value) = &self.value {
            census = census
                .listing_value(value.trim(), run)
                .map_err(|error| error.in_source("--value"))?;
            plan = plan.listing();
        }
        let sizes = census.run(&plan, run, &mut session)?;
        self.plot.save(session, || Census::plot(&sizes));
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Scope {
    /// The regions that are worth a number
    Numbers,
    /// Every region
    All,
}

/// How much of a region's value can be read off its shape
#[derive(clap::Args)]
#[command(after_help = "\
Readings: runs; cells, crossings, perimeter, height, width, squares, degree1 to degree4, imbalance;
statistics (those eleven at once); junctions; and, on request, packings, two_moves and joins.
Pictures and listings show the classes of the last reading.

Examples:
  lastmove domineering readings --max-cells 8
  lastmove domineering readings --max-cells 11 --reading all
  lastmove domineering readings --max-cells 10 --reading junctions+imbalance --left-over")]
pub(in crate::cli) struct ReadingsArgs {
    /// The most cells in a region, up to 20
    #[arg(long, value_name = "N")]
    max_cells: usize,
    /// Which regions to study
    #[arg(long, value_enum, ignore_case = true, default_value = "numbers")]
    values: Scope,
    /// A reading, several joined by +, or `all` (repeatable) [default: runs to junctions]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    reading: Vec<String>,
    /// List the regions that the reading confuses, smallest first
    #[arg(long)]
    left_over: bool,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl ReadingsArgs {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        let (mut study, mut plan) = (Readings::new(self.max_cells)?, self.census.plan(session)?);
        if !self.reading.is_empty() {
            study =
                study.with_readings(self.readings().map_err(|error| error.in_source("--reading"))?);
        }
        if self.values == Scope::All {
            study = study.of_all_values();
        }
        if self.left_over {
            (study, plan) = (study.listing_left_over(), plan.listing());
        }
        if let Some(dry_run) = self.census.dry_run(self.left_over, session) {
            return dry_run.by_trials(trials(self.max_cells, Readings::size));
        }
        let totals = study.run(&plan, session.run(), &mut session)?;
        totals.last().inspect(|last| self.plot.save(session, || last.plot()));
        Ok(())
    }

    fn readings(&self) -> Result<Vec<Reading>> {
        let named = |name: &String| {
            if name == "all" { Ok(Reading::all()) } else { Ok(vec![name.parse()?]) }
        };
        Ok(self.reading.iter().map(named).collect::<Result<Vec<_>>>()?.concat())
    }
}

const DIRECTIONS: [(&str, Along); 2] = [("row", Along::Row), ("column", Along::Column)];

/// Slide a junction along its run, and give the value at each offset
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove domineering sweep '.....|#.###|#.###' --at 1,2
  lastmove domineering sweep --max-cells 10")]
pub(in crate::cli) struct SweepArgs {
    /// One region: a grid such as '...|#.#', or a file with its picture
    #[arg(required_unless_present = "max_cells", requires = "at")]
    grid: Option<String>,
    /// The junction, counted from 1
    #[arg(long, value_name = "ROW,COLUMN", requires = "grid")]
    at: Option<Cell>,
    /// The run that the junction slides along
    #[arg(long, ignore_case = true, default_value = "row", value_parser = one_of(DIRECTIONS))]
    along: Along,
    /// Sweep every junction of every region up to this size, and count how the values move
    #[arg(long, value_name = "N", conflicts_with_all = ["grid", "at", "along", "timeout"])]
    max_cells: Option<usize>,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl SweepArgs {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        let (run, plan) = (session.run(), self.census.plan(session)?);
        let dry_run = self.census.dry_run(self.grid.is_some(), session);
        let Some((grid, junction)) = self.grid.zip(self.at) else {
            let max_cells = self.max_cells.unwrap_or(0);
            let census = SweepCensus::new(max_cells)?;
            if let Some(dry_run) = dry_run {
                return dry_run.by_trials(trials(max_cells, SweepCensus::size));
            }
            let sizes = census.run(&plan, run, &mut session)?;
            self.plot.save(session, || SweepCensus::plot(&sizes));
            return Ok(());
        };
        let sweep = Sweep::new(&read_board(session, &grid)?, junction, self.along)?;
        let sweep = self.timeout.timeout.into_iter().fold(sweep, Sweep::with_timeout);
        if let Some(dry_run) = dry_run {
            return dry_run.by_shards(MemoryGrowth::SharedCache);
        }
        let stations = sweep.run(&plan, run, &mut session)?;
        self.plot.save(session, || Sweep::plot(&stations));
        Ok(())
    }
}
