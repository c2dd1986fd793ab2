//! Values of short partizan games under normal play.
//!
//! A [`Values`] context holds each value once, in canonical form, and hands out four-byte
//! [`Value`] handles, so equality is a comparison of handles. Arithmetic is exact, and overflow is
//! an error. A number plus ups plus a nimber has a closed form, and costs the same at any size.
//!
//! ```
//! use lastmove::run::Run;
//! use lastmove::game::Outcome;
//! use lastmove::values::Values;
//!
//! let values = Values::new(&Run::new());
//! let sum = values.sum(values.parse("{2|0}")?, values.parse("^*")?)?;
//! assert_eq!(values.display(sum)?, "{2^*|^*}");
//! assert_eq!(values.outcome(sum), Outcome::L);
//! assert_eq!(values.temperature(sum)?.to_string(), "1");
//! # Ok::<(), lastmove::Error>(())
//! ```
//!
//! # Method
//! Nodes lie in an arena that threads read without locks. Every reference to a node carries
//! sixteen-bit keys of its two marked stops, which settle most comparisons without a visit to the
//! node. Sums, and the comparisons that stops leave open, go through lock-free caches with exact
//! keys. Only interning takes a lock.

mod arena;
mod cache;
mod canonical;
mod context;
mod days;
mod description;
mod dyadic;
mod kind;
mod measures;
mod node;
mod notation;
mod nus;
mod order;
mod picture;
mod side;
mod stop;
mod store;
mod sum;
mod thermograph;
mod work;

pub(crate) use context::{OUTCOMES, class};
pub use context::{Value, Values};
pub use description::Description;
pub use dyadic::Dyadic;
pub(crate) use kind::value_kind;
pub(crate) use notation::Expression;
pub use notation::Spelling;
pub(crate) use picture::{Scale, shortened};
pub use stop::MarkedStop;
pub use thermograph::Thermograph;
pub use work::SHORTCUTS;
