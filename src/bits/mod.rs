//! Packed sets and integer lanes, on a back end that is chosen at run time.

#![allow(unsafe_code)]

mod backend;
pub(crate) mod lanes;
mod quads;
mod set;
mod words;

pub use backend::Backend;
pub(crate) use quads::Quads;
pub use set::{Bits, Ones};
pub use words::Words;
