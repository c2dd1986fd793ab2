//! Runs any enumeration in units, with checkpoints, shards and merging.
//!
//! A census is a loop over *stages*, such as one for each size. A stage is a number of *units*, each
//! a deterministic piece of work. The [`Driver`] computes units on all threads, and hands their
//! results back in unit order, so nothing that a census reports depends on the threads.
//!
//! The same code also resumes and merges. When the [`Plan`] names a checkpoint, each result is
//! stored as it is handed back, and a later run is handed the stored ones without computing them.
//! A shard skips the units of other shards; a merge is handed every unit from the shard that has it.
//!
//! ```
//! use lastmove::census::{Driver, Plan, Stage};
//! use lastmove::report::Row;
//! use lastmove::run::Run;
//!
//! // How many numbers below 1,000 have an odd number of binary ones?
//! let (plan, run, mut rows) = (Plan::new(), Run::new(), Vec::new());
//! let mut driver = Driver::new("odious numbers", &plan, &run, &mut rows)?;
//! let mut odious = 0;
//! driver.stage(
//!     Stage::split("below 1000"),
//!     10,
//!     |unit, _| Ok((100 * unit..100 * (unit + 1)).filter(|n| n.count_ones() % 2 == 1).count()),
//!     |count| Ok(odious += count),
//! )?;
//! driver.total(Row::new().with("odious", odious))?;
//! driver.finish()?;
//! assert_eq!(rows, [Row::new().with("odious", 500_u64)]);
//! # Ok::<(), lastmove::Error>(())
//! ```

mod checkpoint;
mod classes;
mod driver;
mod growth;
mod job;
mod layer;
mod listing;
mod piece;
mod plan;
mod rows;
mod shards;
mod stage;
mod status;

pub use driver::Driver;
pub(crate) use driver::{expect_possible, impossible_result};
pub(crate) use growth::{Size, shares};
pub(crate) use job::{Job, OWN_INPUT, ShardGain};
pub(crate) use layer::{LayerTable, SharedSlot, WordPair};
pub use listing::Listing;
pub(crate) use plan::BY_MEANING;
#[cfg(feature = "cli")]
pub(crate) use plan::without_flag;
pub use plan::{Plan, Shard};
#[cfg(feature = "cli")]
pub(crate) use shards::Shards;
pub use stage::Stage;
pub use status::CheckpointStatus;
