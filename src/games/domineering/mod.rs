//! Domineering: Left places vertical dominoes, Right horizontal ones, and who cannot move loses.

mod board;
mod census;
mod gallery;
mod notation;
mod orders;
mod readings;
mod regions;
mod rules;
mod sweep;
mod value;

pub use board::{Board, Cell, Move, Player};
pub use census::{Census, CensusTotals};
pub use orders::measure_orders;
pub use readings::{MixedClass, Reading, ReadingTotals, Readings};
pub use rules::{Domineering, Position};
pub use sweep::{Along, Station, Sweep, SweepCensus, SweepTotals};
pub use value::Evaluator;
