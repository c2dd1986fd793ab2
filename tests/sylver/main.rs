//! Sylver Coinage with gcd 1.

#[path = "../common/mod.rs"]
mod common;

mod assumptions;
#[cfg(feature = "cli")]
mod command;
mod notation;
mod plain;
mod play;
mod search;
