//! The table and the fast search, apart from any real game.

#[path = "../common/mod.rs"]
mod common;

mod search;
mod table;
