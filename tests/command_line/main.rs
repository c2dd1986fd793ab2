//! What every command shares: reading files, writing rows, flags, signals and exit statuses.

#[path = "../common/mod.rs"]
mod common;
mod files;
mod formats;
mod inputs;
#[cfg(feature = "cli")]
mod program;
#[cfg(all(feature = "cli", unix))]
mod signals;
