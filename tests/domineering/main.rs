//! Domineering boards, and who wins them.

#[path = "../common/mod.rs"]
mod common;

#[cfg(feature = "cli")]
mod command;
mod notation;
mod plain;
mod play;
mod plus;
mod solve;
