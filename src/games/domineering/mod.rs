//! Domineering: Left places vertical dominoes, Right horizontal ones, and who cannot move loses.

mod board;
mod census;
mod gallery;
mod kinds;
mod knowledge;
mod notation;
mod orders;
mod picture;
mod play;
mod readings;
mod regions;
mod released;
mod rules;
mod solve;
mod solver;
mod sparse;
mod squeeze;
mod sum;
mod sweep;
mod value;

pub use board::{Board, Cell, Move, Player};
pub use census::{Census, CensusTotals};
pub use knowledge::SHORTCUTS;
pub use orders::measure_orders;
pub use readings::{MixedClass, Reading, ReadingTotals, Readings};
pub use released::*;
pub use rules::{Domineering, Position};
pub use solve::{Details, Question};
pub use sum::{Sum, WinningMove};
pub use sweep::{Along, Station, Sweep, SweepCensus, SweepTotals};
pub use value::Evaluator;
