//! The engine under the games: the table, the fast search, and all that a program outside gets.

#[path = "../common/mod.rs"]
mod common;

mod bits;
mod budget;
mod merging;
mod outsider;
mod own_orders;
mod search;
#[expect(deprecated, reason = "a bare table grows only by its deprecated method")]
mod table;
mod wide_keys;
