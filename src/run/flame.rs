//! Flame graphs of this process, from pprof.

use std::fs::File;
use std::io;
use std::path::Path;

use pprof::{ProfilerGuard, ProfilerGuardBuilder};

use crate::{Error, Result};

/// A prime, so that sampling does not fall into step with periodic work.
const SAMPLES_PER_SECOND: i32 = 997;

/// Samples the stacks of all threads while it lives. It needs the `profile` feature.
pub struct FlameGraph(ProfilerGuard<'static>);

impl FlameGraph {
    /// Starts sampling.
    ///
    /// # Errors
    /// If the process is being sampled already, or the system refuses the timer.
    pub fn start() -> Result<Self> {
        // Unwinding from inside these libraries can deadlock.
        let blocked = ["libc", "libgcc", "pthread", "vdso"];
        let builder = ProfilerGuardBuilder::default().frequency(SAMPLES_PER_SECOND);
        let guard = builder.blocklist(&blocked).build();
        guard.map(Self).map_err(|cause| Error::io("the profiler", io::Error::other(cause)))
    }

    /// Stops sampling, and writes the graph as SVG.
    ///
    /// # Errors
    /// If the work was too short for a sample, or the file cannot be written.
    pub fn save(self, path: &Path) -> Result<()> {
        let write = || {
            let report = self.0.report().build().map_err(io::Error::other)?;
            if report.data.is_empty() {
                return Err(io::Error::other("the work was too short for a flame graph"));
            }
            report.flamegraph(File::create(path)?).map_err(io::Error::other)
        };
        write().map_err(|cause| Error::io(path, cause))
    }
}
