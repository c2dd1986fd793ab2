//! What a summary of each part says about who wins a sum.
//!
//! A [`Reading`] applies the rules on stops, marks and atomic weight to one sum. A [`Study`] takes
//! every ordered pair from two pools of values, and asks three questions: how many sums those rules
//! settle ([`Study::bounds`]); how many any rule on a given [`Summary`] must leave undecided
//! ([`Study::lookup`]); and how few second parts tell the first parts apart
//! ([`Study::companions`]).
//!
//! ```
//! use lastmove::census::Plan;
//! use lastmove::run::Run;
//! use lastmove::sums::Study;
//! use lastmove::values::Values;
//!
//! let values = Values::new(&Run::new());
//! let day_2 = values.born_by(2)?;
//! let bounds = Study::new(&values, &day_2, &day_2)?.bounds(&Plan::new(), &mut Vec::new())?;
//! assert_eq!((bounds.all().open, bounds.all().settled), (369, 176));
//! # Ok::<(), lastmove::Error>(())
//! ```

mod bounds;
mod companions;
mod lookup;
mod part;
mod picture;
mod reading;
mod study;
mod summary;

pub use bounds::{Bounds, Tally};
pub use companions::{Companions, SetSize, Words};
pub use lookup::{Lookup, Resolution};
pub use reading::{Reading, Verdict};
pub use study::Study;
pub use summary::Summary;
