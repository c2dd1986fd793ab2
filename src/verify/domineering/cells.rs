//! A Domineering board, as the list of its empty cells.

use std::fmt;

/// A row and a column.
pub(super) type Cell = (i16, i16);

/// From a domino's first cell to its second.
pub(super) const VERTICAL: Cell = (1, 0);
pub(super) const HORIZONTAL: Cell = (0, 1);

/// The cell `times` steps on from `cell`.
pub(super) fn step(cell: Cell, direction: Cell, times: i16) -> Cell {
    (cell.0 + times * direction.0, cell.1 + times * direction.1)
}

/// The four cells round `cell`.
fn neighbours(cell: Cell) -> [Cell; 4] {
    [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|direction| step(cell, direction, 1))
}

/// The empty cells that a domino can still cover, in reading order.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::verify) struct Cells(Vec<Cell>);

impl Cells {
    /// Leaves out each cell that has no neighbour.
    pub(super) fn new(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut all = Self(cells.into_iter().collect());
        all.0.sort_unstable();
        Self(all.iter().filter(|&cell| neighbours(cell).iter().any(|&n| all.has(n))).collect())
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = Cell> + Clone {
        self.0.iter().copied()
    }

    pub(super) fn has(&self, cell: Cell) -> bool {
        self.0.binary_search(&cell).is_ok()
    }

    /// Whether no domino that lies in `direction` can cover `cell`.
    pub(super) fn is_sheltered(&self, cell: Cell, direction: Cell) -> bool {
        !self.has(step(cell, direction, 1)) && !self.has(step(cell, direction, -1))
    }

    /// The first cell of each domino that fits in `direction`.
    pub(super) fn moves(&self, direction: Cell) -> impl Iterator<Item = Cell> {
        self.iter().filter(move |&cell| self.has(step(cell, direction, 1)))
    }

    pub(super) fn play(&self, first: Cell, direction: Cell) -> Self {
        Self::new(self.iter().filter(|&cell| cell != first && cell != step(first, direction, 1)))
    }

    /// The connected parts.
    pub(super) fn regions(&self) -> Vec<Self> {
        let (mut regions, mut rest) = (Vec::new(), self.0.clone());
        while let Some(seed) = rest.pop() {
            let (mut region, mut done) = (vec![seed], 0);
            while let Some(&cell) = region.get(done) {
                region.extend(rest.extract_if(.., |other| neighbours(cell).contains(other)));
                done += 1;
            }
            regions.push(Self::new(region));
        }
        regions
    }

    /// The same for the cells, their shifts and their reflections.
    pub(in crate::verify) fn identity(&self) -> Self {
        let image = |(down, right): Cell| {
            let mut cells: Vec<Cell> = self.iter().map(|(r, c)| (r * down, c * right)).collect();
            cells.sort_unstable();
            let origin = cells.first().copied().unwrap_or_default();
            Self(cells.into_iter().map(|cell| step(cell, origin, -1)).collect())
        };
        image((1, 1)).min(image((1, -1))).min(image((-1, 1))).min(image((-1, -1)))
    }

    /// The width of the smallest rectangle that holds the cells, below a bit for each cell of that, if
    /// those are few enough.
    pub(super) fn packed(&self) -> Option<u128> {
        let columns = self.iter().map(|cell| i32::from(cell.1));
        let Some(&(top, _)) = self.0.first() else { return Some(0) };
        let left = columns.clone().min()?;
        let width = columns.max()? - left + 1;
        self.iter().try_fold(width as u128, |code, (row, column)| {
            let bit = 7 + i32::from(row - top) * width + i32::from(column) - left;
            Some(code | 1_u128.checked_shl(bit as u32)?)
        })
    }
}

/// Writes the grid of the smallest rectangle that holds the cells.
impl fmt::Display for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = |of: fn(Cell) -> i16| {
            self.iter().map(of).min().unwrap_or(0)..=self.iter().map(of).max().unwrap_or(0)
        };
        let columns = span(|cell| cell.1);
        let row = |r| columns.clone().map(|c| if self.has((r, c)) { '.' } else { '#' }).collect();
        f.write_str(&span(|cell| cell.0).map(row).collect::<Vec<String>>().join("|"))
    }
}
