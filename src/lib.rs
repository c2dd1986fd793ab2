//! An exact solver engine for combinatorial games.

pub mod bits;
pub mod census;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
pub mod games;
pub mod input;
pub mod report;
pub mod run;
pub mod search;
pub mod sums;
pub mod table;
pub mod values;
pub mod verify;

pub use error::{Error, Halt, Place, Result};
