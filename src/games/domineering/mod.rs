//! Domineering: Left places vertical dominoes, Right horizontal ones, and who cannot move loses.

mod board;
mod notation;
mod orders;
mod rules;

pub use board::{Board, Cell, Move, Player};
pub use orders::measure_orders;
pub use rules::{Domineering, Position};
