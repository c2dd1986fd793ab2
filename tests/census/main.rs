//! The census driver, its checkpoints and shards, and the censuses of numerical semigroups.

#[path = "../common/mod.rs"]
mod common;
mod damage;
mod driver;
#[cfg(all(feature = "cli", unix))]
mod kills;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod scripts;
mod semigroups;
#[cfg(feature = "cli")]
mod shards;
