//! Every region of one size, that is every polyomino, once up to the eight symmetries.
//!
//! Regions grow a cell at a time by Redelmeier's method: a cell that a branch has passed over is
//! never offered to it again, so nothing comes twice and nothing need be remembered. Each width has
//! a frame of its own, and only regions that span it and are at least as high as wide are grown.
//! That leaves about four images of each, of which the canonical one is kept.

use super::packed::{Cropped, Packed};
use crate::bits::Bits;
#[cfg(feature = "cli")]
use crate::census::Size;
use crate::census::shares;
use crate::{Error, Result};

/// Regions of up to this many cells make one unit of work.
const ONE_UNIT_CELLS: u32 = 10;

/// A region in the making.
#[derive(Clone, Copy, Debug)]
struct PartialRegion {
    /// The cells of the frame that are neither chosen nor yet next to a chosen one.
    unseen: Packed,
    cells: u128,
    /// Redelmeier's untried set: the neighbours that this branch may still take.
    untried: u128,
    /// The columns of the frame that hold no cell yet.
    bare_columns: u32,
    /// Likewise, of as many rows as the frame has columns.
    bare_rows: u32,
}

impl PartialRegion {
    /// The frame for regions of `size` cells and this width, with a first cell to try.
    fn new(size: u32, width: u32, first_column: u32) -> Self {
        let height = size + 1 - width;
        let stride = Packed::stride_for(height, width);
        let frame: u128 = (0..height).map(|row| u128::below(width) << (stride * row)).sum();
        Self {
            unseen: Packed::new(frame & !u128::below(first_column + 1), stride),
            cells: 0,
            untried: 1 << first_column,
            bare_columns: (1 << width) - 1,
            bare_rows: (1 << width) - 1,
        }
    }

    /// Visits each way to add `count` cells that `spare` more could make wide and high enough.
    fn grow(mut self, count: u32, spare: u32, visit: &mut dyn FnMut(Self)) {
        let stride = self.unseen.stride();
        while let Some(bit) = self.untried.first() {
            self.untried = self.untried.without_first();
            let fresh = self.unseen.spread(1 << bit);
            let grown = Self {
                unseen: self.unseen.with_cells(self.unseen.cells() ^ fresh),
                cells: self.cells.with(bit),
                untried: self.untried | fresh,
                bare_columns: self.bare_columns & !(1 << (bit % stride)),
                bare_rows: self.bare_rows & !(1 << (bit / stride)),
            };
            // A cell opens a row or a column, never both.
            if grown.bare_columns.count_ones() + grown.bare_rows.count_ones() < count + spare {
                if count == 1 { visit(grown) } else { grown.grow(count - 1, spare, visit) }
            }
        }
    }
}

/// The regions of one size, in units that depend on nothing but the size.
#[derive(Debug)]
pub(crate) struct Polyominoes {
    /// How many cells each prefix lacks.
    lacking: u32,
    prefixes: Vec<PartialRegion>,
    prefixes_per_unit: usize,
}

impl Polyominoes {
    /// The largest size at which every region fits a [`Packed`].
    pub(crate) const MAX_CELLS: usize = 20;

    /// Refuses a bound on the size of regions that is out of range.
    pub(crate) fn check(max_cells: usize) -> Result<()> {
        match max_cells {
            0 => Err(Error::input("a region has at least one cell")),
            1..=Self::MAX_CELLS => Ok(()),
            _ => Err(Error::input("the census is past the limit of 20 cells in a region")),
        }
    }

    /// About how many regions will be grown: an eighth of the polyominoes, which number about
    /// 0.3 × 4.06ⁿ / n.
    pub(crate) fn estimate(cells: usize) -> u64 {
        (0.3 * 4.06_f64.powi(cells as i32) / cells as f64 / 8.0) as u64
    }

    /// What the time to value the regions of one size is proportional to.
    pub(crate) fn work(cells: usize) -> f64 {
        (Self::estimate(cells) + 1) as f64 * 1.15_f64.powi(cells as i32)
    }

    /// Each size up to `max_cells`, with its share of the work.
    pub(crate) fn sizes(max_cells: usize) -> impl Iterator<Item = (usize, f64)> {
        (1..=max_cells).zip(shares((1..=max_cells).map(Self::work)))
    }

    /// The size of a census up to `max_cells`, whose tables take `memory_bytes`.
    #[cfg(feature = "cli")]
    pub(crate) fn census_size(max_cells: usize, memory_bytes: u64) -> Size {
        let (work, rows) = (Self::work(max_cells), Self::estimate(max_cells) as f64);
        Size { work, rows, stored: rows, memory_bytes: memory_bytes as f64 }
    }

    pub(crate) fn new(cells: usize) -> Self {
        let size = cells as u32;
        let mut prefixes: Vec<PartialRegion> = (1..=size.div_ceil(2))
            .flat_map(|width| (0..width).map(move |column| PartialRegion::new(size, width, column)))
            .collect();
        if size <= ONE_UNIT_CELLS {
            return Self { lacking: size, prefixes_per_unit: prefixes.len(), prefixes };
        }
        let head = (size - ONE_UNIT_CELLS).min(8);
        for root in std::mem::take(&mut prefixes) {
            root.grow(head, size - head, &mut |prefix| prefixes.push(prefix));
        }
        Self { lacking: size - head, prefixes_per_unit: 1 << (head / 2), prefixes }
    }

    pub(crate) fn units(&self) -> usize {
        self.prefixes.len().div_ceil(self.prefixes_per_unit)
    }

    /// The canonical image of each region of a unit.
    pub(crate) fn unit(&self, unit: usize) -> Vec<Cropped> {
        let mut regions = Vec::new();
        for prefix in self.prefixes.chunks(self.prefixes_per_unit).nth(unit).unwrap_or_default() {
            prefix.grow(self.lacking, 0, &mut |grown| {
                let region = grown.unseen.with_cells(grown.cells).cropped();
                if region.canonical().0 == region.packed {
                    regions.push(region);
                }
            });
        }
        regions
    }
}

impl Cropped {
    /// The region, and then its transpose if a census counts that as another region.
    pub(crate) fn with_transpose(self) -> impl Iterator<Item = Self> + Clone {
        let other = self.transposed();
        let differs = self.height != self.width || other.greatest_image() != self.greatest_image();
        std::iter::once(self).chain(differs.then_some(other))
    }
}
