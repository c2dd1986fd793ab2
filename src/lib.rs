//! An exact solver engine for combinatorial games: Sylver Coinage, geography, Domineering, and
//! sums of game values.
//!
//! ```
//! use lastmove::census::Plan;
//! use lastmove::game::Outcome;
//! use lastmove::games::sylver::Position;
//! use lastmove::run::Run;
//! use lastmove::solve::{Options, solve};
//! use lastmove::values::Values;
//!
//! let run = Run::new().with_threads(2).with_memory(256 << 20);
//!
//! // After 5 and 7 are named in Sylver Coinage, the next player wins by naming 8.
//! let solution = solve(&"5 7".parse::<Position>()?, &Options::default(), &Plan::new(), &run)?;
//! assert_eq!(solution.outcome, Outcome::N);
//! assert_eq!(solution.winning_moves, [8]);
//!
//! // Left wins this sum of games, whoever starts.
//! let values = Values::new(&run);
//! let sum = values.parse("{2|0} + ^*")?;
//! assert_eq!(values.outcome(sum), Outcome::L);
//! # Ok::<(), lastmove::Error>(())
//! ```
//!
//! | to | see |
//! |---|---|
//! | solve a position or a batch | [`solve`] |
//! | compare move orders | [`study`] |
//! | find a game's positions and censuses | [`games::sylver`], [`games::geography`], [`games::domineering`] |
//! | add, compare and cool game values | [`values`], [`sums`] |
//! | add a game or a move order | [`game`] and [`search`], with [`bits`] and [`table`] under them |
//! | set threads, memory and time, or stop a job | [`run`] |
//! | resume or shard an enumeration | [`census`] |
//! | check a certificate | [`verify`] |
//! | read files of positions, or write rows | [`input`], [`report`] |
//!
//! An answer is never a guess: what a limit on time or memory leaves open is
//! [`Unknown`](game::Outcome::Unknown) or a [`Halt`]. Bad input is an [`Error`] that names its
//! [`Place`]. The library does not print, and leaves the choice of allocator to its user.
//!
//! # Features
//!
//! - `cli`, on by default, builds the `lastmove` command. With `default-features = false` the crate
//!   is the library alone.
//! - `profile` adds flame graphs, on Unix.

pub mod bits;
pub mod census;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
pub mod game;
pub mod games;
pub mod input;
pub mod report;
pub mod run;
pub mod search;
pub mod solve;
pub mod study;
pub mod sums;
pub mod table;
pub mod values;
pub mod verify;

pub use error::{Error, Halt, Place, Result};
