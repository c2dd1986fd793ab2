//! Who wins, and what it costs to find out.
//!
//! A [`Game`] supplies rules. There are two ways to search it: the measured searches follow a cost
//! model to the letter, and the fast search takes every sound shortcut.

mod game;
mod shortcuts;

pub use game::{Game, Outcome};
pub use shortcuts::{Cutoffs, Shortcut, Shortcuts};
