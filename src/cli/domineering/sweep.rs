//! `lastmove domineering sweep`.

use super::boards::read_board;
use crate::Result;
use crate::cli::Session;
use crate::cli::arguments::{PlotArgs, TimeoutArgs};
use crate::cli::census::CensusArgs;
use crate::games::domineering::{Along, Cell, Sweep, SweepCensus};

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
pub(in crate::cli) struct Arguments {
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

impl Arguments {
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
