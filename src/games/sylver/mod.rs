//! Sylver Coinage.
//!
//! Two players in turn name a positive integer that is not a sum of numbers already named, and
//! whoever names 1 loses. A position is the set of those sums. If the numbers have gcd 1 it is a
//! numerical semigroup, and the moves are its *gaps* above 1.

mod census;
mod enders;
mod finite;
mod kunz;
mod notation;
mod orders;
mod position;
mod rules;
mod solve;

pub use census::{CENSUS_SHORTCUTS, CensusOptions, GenusTotals, census};
pub use enders::enders;
pub use kunz::SHORTCUTS;
pub use orders::measure_orders;
pub use position::Position;
pub use rules::Sylver;
pub use solve::{Options, Solution, solve};
