//! Packed sets and integer lanes, on a back end that is chosen at run time.

#![allow(unsafe_code)]

mod backend;
pub(crate) mod lanes;
mod octet;
mod quads;
mod register;
mod set;
mod words;

pub use backend::Backend;
pub(crate) use octet::Octet;
pub(crate) use quads::Quads;
pub(crate) use set::resized;
pub use set::{Bits, Ones};
pub use words::Words;
