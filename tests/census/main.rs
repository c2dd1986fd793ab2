//! The census driver, its checkpoints and shards, and the censuses of numerical semigroups.

#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "cli")]
mod conditions;
mod damage;
mod driver;
#[cfg(feature = "cli")]
mod dry_run;
mod families;
#[cfg(all(feature = "cli", unix))]
mod kills;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod scripts;
mod semigroups;
#[cfg(feature = "cli")]
mod shards;
#[cfg(all(feature = "cli", unix))]
mod status;
#[cfg(feature = "cli")]
mod steps;
