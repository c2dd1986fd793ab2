//! The commands about the values of regions: `value`, `census`, `readings` and `sweep`.

use std::time::Instant;

use super::{BoardArgs, read_board};
use crate::Result;
use crate::cli::Session;
use crate::cli::arguments::{PlotArgs, ShortcutArgs, TimeoutArgs};
use crate::cli::census::CensusArgs;
use crate::cli::positions::{ReadsPositions, one_for};
use crate::cli::value::SpellingArgs;
use crate::games::domineering::{
    Along, Cell, Census, Evaluator, Reading, Readings, Sweep, SweepCensus,
};
use crate::report::Row;
use crate::values::{Description, Values};

/// What a board is worth: its canonical form, stops, mean and temperature
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove domineering value 5x6
  lastmove domineering value '..#|..#|...' --plot thermograph.svg")]
pub(in crate::cli) struct ValueArgs {
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    spelling: SpellingArgs,
    #[command(flatten)]
    plot: PlotArgs,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

impl ValueArgs {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let shortcuts = self.shortcuts.shortcuts(Evaluator::SHORTCUTS)?;
        let boards = one_for(&[("--plot", self.plot.is_set())], self.boards.read(session)?)?;
        session.answer_each(boards, &|board, resources| {
            let (started, values) =
                (Instant::now(), Values::new(&self.timeout.start(resources.run)));
            let evaluator = Evaluator::new(&values).with_shortcuts(shortcuts);
            let described = evaluator.value(&board).and_then(|value| {
                self.plot.save(session, || values.thermograph(value)?.plot(&board.name()));
                Ok(values.describe(value, self.spelling.spelling())?.row())
            });
            let described =
                session.unless_limited(described)?.unwrap_or_else(Description::unknown_row);
            let row = Row::new().with("board", board.name()).followed_by(described);
            let row = row.with("states", evaluator.states()).with("seconds", started.elapsed());
            Ok(if self.shortcuts.stats { row.followed_by(evaluator.statistics()) } else { row })
        })
    }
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Direction {
    Row,
    Column,
}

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
    #[arg(long, value_enum, ignore_case = true, default_value = "row")]
    along: Direction,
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
        let Some((grid, junction)) = self.grid.zip(self.at) else {
            let sizes =
                SweepCensus::new(self.max_cells.unwrap_or(0))?.run(&plan, run, &mut session)?;
            self.plot.save(session, || SweepCensus::plot(&sizes));
            return Ok(());
        };
        let along = match self.along {
            Direction::Row => Along::Row,
            Direction::Column => Along::Column,
        };
        let sweep = Sweep::new(&read_board(session, &grid)?, junction, along)?;
        let sweep = self.timeout.timeout.into_iter().fold(sweep, Sweep::with_timeout);
        let stations = sweep.run(&plan, run, &mut session)?;
        self.plot.save(session, || Sweep::plot(&stations));
        Ok(())
    }
}
