//! What happens to a region's value as one junction slides along its run.

mod census;
mod slide;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::gallery::{Figure, Gallery};
use super::{Board, Cell, Evaluator};
use crate::census::{Job, Listing, Plan, Stage};
use crate::game::Outcome;
use crate::report::{self, Row, Sink};
use crate::run::Run;
use crate::values::{Description, Spelling, Values};
use crate::{Error, Halt, Result};
pub use census::{SweepCensus, SweepTotals};
pub use slide::Along;
use slide::Slide;

/// A region with one of its junctions at every offset that leaves its run multisets as they are.
///
/// The *bar* is the junction's run. Without it the region falls into pieces: those next to the
/// junction are the *branch*, which slides with it, and the others stay where they are.
///
/// ```
/// use lastmove::games::domineering::{Along, Sweep};
///
/// let sweep = Sweep::new(&"...|.##".parse()?, "1,1".parse()?, Along::Row)?;
/// let grids: Vec<String> = sweep.boards().map(|(_, board)| board.to_string()).collect();
/// assert_eq!(grids, ["...|.##", "...|#.#", "...|##."]);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sweep {
    slide: Slide,
    timeout: Option<Duration>,
}

/// The region of a sweep at one offset.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Station {
    /// How many cells of the bar lie to the left of the junction, or above it.
    pub offset: usize,
    /// The region, cropped.
    pub grid: String,
    /// Its value as it is displayed, unless a limit left that unknown.
    pub value: Option<String>,
}

impl Sweep {
    /// The sweep of `junction` in `board`.
    ///
    /// # Errors
    /// If the board is not one region, the cell is no junction, or its branch touches the bar at a
    /// second cell.
    pub fn new(board: &Board, junction: Cell, along: Along) -> Result<Self> {
        Ok(Self { slide: Slide::new(board, junction, along)?, timeout: None })
    }

    /// Gives up on an offset after this long.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Each offset, ascending, with its region, cropped.
    ///
    /// An offset is skipped if the junction or the branch would lie on or next to a fixed piece, or
    /// the branch would meet the bar at a second cell.
    pub fn boards(&self) -> impl Iterator<Item = (usize, Board)> {
        self.slide.offsets().map(|offset| (offset, self.slide.board(offset).0))
    }

    /// Writes to `sink` a row for each offset. One that meets a limit on time or memory is unknown.
    ///
    /// # Errors
    /// If the run is halted, or the sink or the checkpoint fails. With a checkpoint, an offset that
    /// meets a limit halts the sweep, so that a resumed run can try it again.
    pub fn run(
        &self,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Vec<Station>> {
        let (plan, offsets) = (plan.clone().listing(), self.slide.offsets().collect::<Vec<_>>());
        let (given, junction) = self.slide.board(self.slide.given_offset());
        let along = self.slide.along_name();
        let job = format!("Domineering sweep of {given} at {junction} along its {along}");
        let job = Job::new(job, "domineering sweep")
            .words([given])
            .flag("at", [junction])
            .flag("along", [along]);
        let visit = |unit: usize, listing: &mut Listing| {
            let (offset, board) = (offsets[unit], self.slide.board(offsets[unit]).0);
            let known = match self.describe(&board, run) {
                Err(Error::Halted(halt)) if halt != Halt::Interrupted && !plan.is_stored() => None,
                described => Some(described?),
            };
            let grid = board.to_string();
            listing.add(|| row(offset, &grid, known.as_ref()));
            Ok(Station { offset, grid, value: known.map(|known| known.value) })
        };
        let (mut driver, mut stations) = (job.start(&plan, run, sink)?, Vec::new());
        driver.stage(Stage::split("offsets"), offsets.len(), visit, |station| {
            stations.push(station);
            Ok(())
        })?;
        driver.finish()?;
        Ok(stations)
    }

    /// Values one board on one thread, with that thread's share of the memory.
    fn describe(&self, board: &Board, run: &Run) -> Result<Description> {
        let share = run.share_of_thread();
        let values = Values::new(&self.timeout.into_iter().fold(share, Run::with_timeout));
        values.describe(Evaluator::new(&values).value(board)?, Spelling::Display)
    }

    /// An SVG picture of `stations`, each with its value.
    ///
    /// # Errors
    /// If it cannot be drawn.
    pub fn plot(stations: &[Station]) -> Result<String> {
        let figure = |Station { offset, grid, value }: &Station| {
            Figure::new(grid, &format!("{offset}: {}", value.as_deref().unwrap_or("unknown")))
        };
        let sets = vec![stations.iter().map(figure).collect()];
        Gallery { title: "The value at each offset of the junction".to_owned(), sets }.to_svg()
    }
}

fn row(offset: usize, grid: &str, known: Option<&Description>) -> Row {
    Row::new()
        .with("offset", offset)
        .with("grid", grid)
        .with("value", known.map(|known| &known.value))
        .with("outcome", known.map_or(Outcome::Unknown, |known| known.outcome).name())
        .with("mean", known.map(|known| report::Cell::text(known.mean)))
        .with("temperature", known.map(|known| report::Cell::text(known.temperature)))
}
