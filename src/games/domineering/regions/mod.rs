//! Regions: finding them on a board, matching them up to symmetry, and listing all of a size.

mod cell_set;
mod packed;
mod polyominoes;

pub(crate) use cell_set::CellSet;
pub(crate) use packed::{Cropped, Packed};
pub(crate) use polyominoes::Polyominoes;
