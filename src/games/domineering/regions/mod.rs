//! Regions: finding them on a board, matching them up to symmetry, and listing all of a size.

mod growth;
mod listed;
mod packed;
mod play;
mod shape;

pub(crate) use growth::Growth;
pub(crate) use packed::{Cropped, Packed};
pub(crate) use shape::{Bridge, Shape};
