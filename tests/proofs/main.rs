//! Certificates and their checker, and Sylver positions with gcd above 1.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
#[path = "../sylver/plain.rs"]
mod plain;

mod areas;
mod damage;
mod false_claims;
mod files;
mod infinite;
mod published;
mod roots;
mod round_trips;
mod rounds;
mod sweep;
