//! Writes certificates. Each game's `certificate` module says what goes in them.
//!
//! A certificate comes from a second pass over a solved position. It visits the lost positions that
//! the proof needs, the latest listed first, and asks the solver for a winning move at each won one.
//! So it does not matter what the table has dropped, or which thread found what.

mod listed;
mod text;

pub(crate) use listed::Listed;
pub(crate) use text::Text;

use crate::Error;
use crate::run::{Reservation, Run};

/// The limits for a solver, whose table would take the whole budget if it could. If a certificate
/// `is_wanted` it gets half, which is taken from `run` while the reservation lasts.
pub(crate) fn solver_run(run: &Run, is_wanted: bool) -> (Run, Option<Reservation>) {
    if !is_wanted {
        return (run.clone(), None);
    }
    let half = run.clone().with_memory(run.memory_bytes() / 2);
    let reservation = run.reserve(half.available_bytes()).ok();
    (half, reservation)
}

/// The error for a step of a proof that the solver denies, though its answer rests on it.
pub(crate) fn contradiction() -> Error {
    Error::stored("certificate", "the solver's answers disagree, which is a fault in lastmove")
}
