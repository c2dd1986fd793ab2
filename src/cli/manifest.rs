//! `--manifest`: what a paper needs in order to cite a run.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Session;
use crate::{Error, Result};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct Manifest {
    format_version: u32,
    version: &'static str,
    command: Vec<String>,
    seed: Option<u64>,
    backend: &'static str,
    threads: usize,
    memory_budget_bytes: u64,
    #[serde(flatten)]
    cost: Cost,
    exit_status: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard_command: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Cost {
    pub(super) seconds: f64,
    pub(super) peak_memory_bytes: Option<u64>,
}

impl Cost {
    /// That in the manifest at `path`.
    pub(super) fn read(path: &Path) -> Result<Self> {
        let read = std::fs::read(path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        read.map_err(|cause| Error::io(path, cause))
    }
}

/// The manifest of the command so far, as JSON.
pub(super) fn text(session: &Session, exit_status: u8) -> String {
    let (run, seconds) = (session.run(), session.started.elapsed().as_secs_f64());
    let manifest = Manifest {
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION"),
        command: command_line(),
        seed: session.seed.get().copied(),
        backend: run.backend().name(),
        threads: run.threads(),
        memory_budget_bytes: run.memory_bytes(),
        cost: Cost { seconds, peak_memory_bytes: peak_memory_bytes() },
        exit_status,
        shard_command: session.merged_command.get().cloned(),
    };
    serde_json::to_string_pretty(&manifest).expect("it holds only numbers and text") + "\n"
}

/// The command as it was typed, without the path to the program.
pub(super) fn command_line() -> Vec<String> {
    let arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    ["lastmove".to_owned()].into_iter().chain(arguments).collect()
}

/// The largest resident size so far, where the system tells.
fn peak_memory_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kibibytes.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}
