//! What every command shares: reading files, writing rows, flags, signals and exit statuses.

#[cfg(feature = "cli")]
mod answered;
#[cfg(feature = "cli")]
mod bench;
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "cli")]
mod fields;
mod files;
mod formats;
mod inputs;
#[cfg(feature = "cli")]
mod memory;
#[cfg(feature = "cli")]
mod outputs;
#[cfg(feature = "cli")]
mod parquet;
mod play;
mod program;
#[cfg(all(feature = "cli", unix))]
mod signals;
mod tables;
