//! The geometry of a sweep: a bar, a branch that slides along it, and the pieces that stay.

use crate::games::domineering::{Board, Cell};
use crate::{Error, Result};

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
type Spot = (isize, isize);

fn and_neighbours((along, across): Spot) -> [Spot; 5] {
    [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)].map(|step| (along + step.0, across + step.1))
}

/// A region taken apart at one of its junctions.
#[derive(Clone, Debug)]
pub(super) struct Slide {
    along: Along,
    /// How many cells the bar has.
    length: isize,
    /// The junction's place on the bar in the region as it was given.
    given_offset: isize,
    /// The pieces next to the junction, as they lie at offset 0.
    branch: Vec<Spot>,
    /// The other pieces, sorted.
    fixed: Vec<Spot>,
}

impl Slide {
    /// Takes `board` apart at `junction`.
    pub(super) fn new(board: &Board, junction: Cell, along: Along) -> Result<Self> {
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

    /// As [`Self::new`], for an empty cell of a board that is known to be one region.
    pub(super) fn of_region(
        board: &Board,
        junction: Cell,
        along: Along,
    ) -> Result<Self, &'static str> {
        let from_junction = |cell: Cell| {
            let down = cell.row as isize - junction.row as isize;
            let right = cell.column as isize - junction.column as isize;
            if along == Along::Row { (right, down) } else { (down, right) }
        };
        let spots = board.cells().iter().map(|&cell| from_junction(cell));
        let mut line: Vec<isize> = spots.filter(|spot| spot.1 == 0).map(|spot| spot.0).collect();
        line.sort_unstable();
        let reach = |step: isize| {
            (1..).take_while(|count| line.binary_search(&(count * step)).is_ok()).count() as isize
        };
        let (given_offset, length) = (reach(-1), reach(-1) + 1 + reach(1));
        let spot = |cell: &Cell| (from_junction(*cell).0 + given_offset, from_junction(*cell).1);

        let mut slide = Self { along, length, given_offset, branch: Vec::new(), fixed: Vec::new() };
        for piece in board.keeping(|cell| !slide.is_on_bar(spot(&cell))).regions() {
            let spots = piece.cells().iter().map(spot);
            if spots.clone().any(|(along, across)| along == given_offset && across.abs() == 1) {
                slide.branch.extend(spots.map(|(along, across)| (along - given_offset, across)));
            } else {
                slide.fixed.extend(spots);
            }
        }
        slide.fixed.sort_unstable();
        if length == 1 || slide.branch.is_empty() {
            Err("is no junction: it needs an empty neighbour in its row and one in its column")
        } else if !slide.fits(given_offset as usize) {
            Err("cannot slide: its branch touches the bar at a second cell")
        } else {
            Ok(slide)
        }
    }

    fn is_on_bar(&self, (along, across): Spot) -> bool {
        across == 0 && (0..self.length).contains(&along)
    }

    fn branch_at(&self, offset: usize) -> impl Iterator<Item = Spot> + Clone {
        self.branch.iter().map(move |&(along, across)| (along + offset as isize, across))
    }

    /// Whether the branch, at this offset, keeps clear of the fixed pieces and the rest of the bar.
    fn fits(&self, offset: usize) -> bool {
        let junction = (offset as isize, 0);
        let is_fixed = |spot| self.fixed.binary_search(&spot).is_ok();
        let is_stem = |spot: Spot| spot.0 == junction.0 && spot.1.abs() == 1;
        !and_neighbours(junction).into_iter().any(is_fixed)
            && self.branch_at(offset).all(|cell| {
                and_neighbours(cell)
                    .into_iter()
                    .all(|spot| !is_fixed(spot) && (is_stem(cell) || !self.is_on_bar(spot)))
            })
    }

    pub(super) fn along_name(&self) -> &'static str {
        if self.along == Along::Row { "row" } else { "column" }
    }

    pub(super) fn given_offset(&self) -> usize {
        self.given_offset as usize
    }

    /// The offsets that are not skipped, ascending.
    pub(super) fn offsets(&self) -> impl Iterator<Item = usize> {
        (0..self.length as usize).filter(|&offset| self.fits(offset))
    }

    /// The region with the junction at one of [`Self::offsets`], cropped, and where that is.
    pub(super) fn board(&self, offset: usize) -> (Board, Cell) {
        let bar = (0..self.length).map(|along| (along, 0));
        let spots = bar.chain(self.branch_at(offset)).chain(self.fixed.iter().copied());
        let least =
            spots.clone().fold((0, 0), |least, spot| (spot.0.min(least.0), spot.1.min(least.1)));
        let cell = |(along, across): Spot| {
            let cell = Cell::new((across - least.1) as usize, (along - least.0) as usize);
            if self.along == Along::Row { cell } else { cell.transposed() }
        };
        let board = Board::new(Board::MAX_SIDE, Board::MAX_SIDE, spots.map(cell));
        let board = board.expect("a region is no longer than it has cells");
        (board.cropped(), cell((offset as isize, 0)))
    }
}
