//! Sylver Coinage.
//!
//! Two players in turn name a positive integer that is not a sum of numbers already named, and
//! whoever names 1 loses. A position is the set of those sums. If the numbers have gcd 1 it is a
//! numerical semigroup, and the moves are its *gaps* above 1.

mod assumptions;
mod census;
mod certificate;
mod enders;
mod gap;
mod infinite;
mod kinds;
mod kunz;
mod notation;
mod orders;
mod picture;
mod play;
mod position;
mod released;
mod rules;
mod shortcuts;
mod solve;
mod sweep;

pub use assumptions::Assumptions;
pub use census::{CENSUS_SHORTCUTS, CensusOptions, GenusTotals, Invariant, census};
pub use enders::enders;
pub use infinite::{OpenMoves, Theorem};
pub use orders::{measure_enders, measure_orders};
pub use position::Position;
pub use released::*;
pub use rules::Sylver;
pub use shortcuts::SHORTCUTS;
pub use solve::{Details, Question};
pub use sweep::{Sweep, SweptMove};
