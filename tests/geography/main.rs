//! Geography: reading graphs, and solving them.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod command;
mod formats;
mod large;
mod layouts;
mod plain;
mod play;
mod solving;
