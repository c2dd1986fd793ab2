//! Sylver Coinage with gcd 1.

#[path = "../common/mod.rs"]
mod common;

#[cfg(feature = "cli")]
mod command;
mod notation;
mod plain;
mod play;
mod search;
