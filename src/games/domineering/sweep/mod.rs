//! What happens to a region's value as one junction slides along its run.

mod census;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::gallery::{Figure, Gallery};
use super::{Board, Cell, Evaluator, kinds};
use crate::census::{Job, Listing, Plan, Stage};
use crate::game::Outcome;
use crate::report::{self, Fields, Kind, Row, Sink};
use crate::run::{Run, Turns};
use crate::values::{Description, OUTCOMES, Spelling, Values, value_kind};
use crate::{Error, Result};
pub use census::{SweepCensus, SweepTotals};

/// The direction of the run along which a junction slides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Along {
    /// Its horizontal run.
    #[default]
    Row,
    /// Its vertical run.
    Column,
}

/// A cell as steps from the bar's first cell: along the bar, and across it.
type Point = (isize, isize);

fn and_neighbours((along, across): Point) -> [Point; 5] {
    [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)].map(|step| (along + step.0, across + step.1))
}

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
    along: Along,
    /// How many cells the bar has.
    length: isize,
    /// The junction's place on the bar in the region as it was given.
    given_offset: usize,
    /// The pieces next to the junction, as they lie at offset 0.
    branch: Vec<Point>,
    /// The other pieces, sorted.
    fixed: Vec<Point>,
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
        let regions = board.regions().len();
        if regions != 1 {
            return Err(Error::input(format!(
                "a sweep takes one region, but the board has {regions}"
            )));
        }
        if !board.is_free(junction) {
            let state = if junction.row < board.rows() && junction.column < board.columns() {
                "is blocked"
            } else {
                "lies off the board"
            };
            return Err(Error::input(format!("cell {junction} is no junction: it {state}")));
        }
        Self::of_region(board, junction, along)
            .map_err(|cause| Error::input(format!("cell {junction} {cause}")))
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
        self.offsets().map(|offset| (offset, self.board(offset).0))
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
        let (plan, offsets) = (plan.clone().listing(), self.offsets().collect::<Vec<_>>());
        let (given, junction) = self.board(self.given_offset);
        let along = if self.along == Along::Row { "row" } else { "column" };
        let job = format!("Domineering sweep of {given} at {junction} along its {along}");
        let job = Job::new(job, "domineering sweep")
            .words([given])
            .flag("at", [junction])
            .flag("along", [along])
            .listing(fields(run));
        let turns = Turns::new(run);
        let visit = |unit: usize, listing: &mut Listing| {
            let (offset, board) = (offsets[unit], self.board(offsets[unit]).0);
            let known = match turns.take(|run| self.describe(&board, run)) {
                Err(Error::Halted(halt)) if run.is_final(halt) && !plan.is_stored() => None,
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

    fn describe(&self, board: &Board, run: &Run) -> Result<Description> {
        let values = Values::new(&self.timeout.into_iter().fold(run.clone(), Run::with_timeout));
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

/// The geometry.
impl Sweep {
    /// As [`Self::new`], for an empty cell of a board that is known to be one region.
    fn of_region(board: &Board, junction: Cell, along: Along) -> Result<Self, &'static str> {
        let from_junction = |cell: Cell| {
            let down = cell.row as isize - junction.row as isize;
            let right = cell.column as isize - junction.column as isize;
            if along == Along::Row { (right, down) } else { (down, right) }
        };
        let reach = |step: isize| {
            let is_free = |count: &isize| {
                board.cells().iter().any(|&cell| from_junction(cell) == (count * step, 0))
            };
            (1..).take_while(is_free).count() as isize
        };
        let (before, after) = (reach(-1), reach(1));
        let point = |cell: &Cell| (from_junction(*cell).0 + before, from_junction(*cell).1);

        let (length, given_offset) = (before + 1 + after, before as usize);
        let (branch, fixed) = (Vec::new(), Vec::new());
        let mut sweep = Self { along, length, given_offset, branch, fixed, timeout: None };
        for piece in board.keeping(|cell| !sweep.is_on_bar(point(&cell))).regions() {
            let points = piece.cells().iter().map(point);
            if points.clone().any(|(along, across)| along == before && across.abs() == 1) {
                sweep.branch.extend(points.map(|(along, across)| (along - before, across)));
            } else {
                sweep.fixed.extend(points);
            }
        }
        sweep.fixed.sort_unstable();
        if length == 1 || sweep.branch.is_empty() {
            Err("is no junction: it needs an empty neighbour in its row and one in its column")
        } else if !sweep.fits(given_offset) {
            Err("cannot slide: its branch touches the bar at a second cell")
        } else {
            Ok(sweep)
        }
    }

    fn is_on_bar(&self, (along, across): Point) -> bool {
        across == 0 && (0..self.length).contains(&along)
    }

    fn branch_at(&self, offset: usize) -> impl Iterator<Item = Point> + Clone {
        self.branch.iter().map(move |&(along, across)| (along + offset as isize, across))
    }

    /// Whether the branch, at this offset, keeps clear of the fixed pieces and the rest of the bar.
    fn fits(&self, offset: usize) -> bool {
        let junction = (offset as isize, 0);
        let is_fixed = |point| self.fixed.binary_search(&point).is_ok();
        let is_stem = |point: Point| point.0 == junction.0 && point.1.abs() == 1;
        !and_neighbours(junction).into_iter().any(is_fixed)
            && self.branch_at(offset).all(|cell| {
                and_neighbours(cell)
                    .into_iter()
                    .all(|point| !is_fixed(point) && (is_stem(cell) || !self.is_on_bar(point)))
            })
    }

    /// The offsets that are not skipped, ascending.
    fn offsets(&self) -> impl Iterator<Item = usize> {
        (0..self.length as usize).filter(|&offset| self.fits(offset))
    }

    /// The region with the junction at one of [`Self::offsets`], cropped, and where that is.
    fn board(&self, offset: usize) -> (Board, Cell) {
        let bar = (0..self.length).map(|along| (along, 0));
        let points = bar.chain(self.branch_at(offset)).chain(self.fixed.iter().copied());
        let least = points
            .clone()
            .fold((0, 0), |least, point| (point.0.min(least.0), point.1.min(least.1)));
        let cell = |(along, across): Point| {
            let cell = Cell::new((across - least.1) as usize, (along - least.0) as usize);
            if self.along == Along::Row { cell } else { cell.transposed() }
        };
        let board = Board::new(Board::MAX_SIDE, Board::MAX_SIDE, points.map(cell));
        let board = board.expect("a region is no longer than it has cells");
        (board.cropped(), cell((offset as isize, 0)))
    }
}

fn fields(run: &Run) -> Fields {
    Fields::new()
        .numbers(&["offset"])
        .with(&["grid"], kinds::region().with_many_spellings())
        .with(&["value"], value_kind(run, Spelling::Display))
        .with(&["outcome"], Kind::words(OUTCOMES.into_iter().chain([Outcome::Unknown])))
        .numbers_as(report::Scalar::Fraction, &["mean", "temperature"])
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
