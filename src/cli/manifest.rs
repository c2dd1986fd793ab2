//! `--manifest`: what a paper needs in order to cite a run.

use std::path::Path;

use serde::Serialize;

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
    seconds: f64,
    peak_memory_bytes: Option<u64>,
    exit_status: u8,
}

pub(super) fn write(path: &Path, session: &Session, exit_status: u8) -> Result<()> {
    let run = session.run();
    let manifest = Manifest {
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION"),
        command: command_line(),
        seed: session.seed.get().copied(),
        backend: run.backend().name(),
        threads: run.threads(),
        memory_budget_bytes: run.memory_bytes(),
        seconds: session.started.elapsed().as_secs_f64(),
        peak_memory_bytes: peak_memory_bytes(),
        exit_status,
    };
    serde_json::to_string_pretty(&manifest)
        .map_err(|cause| Error::io(path, cause.into()))
        .and_then(|text| super::streams::write(path, &(text + "\n"), run.stop_flag()))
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
