//! The file in which a checkpoint says how far its job is, and what all its runs have cost.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::progress::{Spent, Standing};
use super::{FileKind, Progress};
use crate::{Error, Result};

const STATUS: FileKind = FileKind { name: "status", version: 1 };
const STATUS_FILE: &str = "lastmove.status";

/// The file is written after a tenth of the run so far, within these bounds.
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(10)];

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Status {
    /// Whether the latest run came to its end, with nothing left unknown.
    pub(crate) is_done: bool,
    pub(crate) spent: Spent,
    pub(crate) stage: String,
    /// The stage's units that are done, and all of them.
    pub(crate) units: (u64, Option<u64>),
    pub(crate) standing: Option<Standing>,
}

impl Status {
    /// That of the checkpoint in `folder`, if it has one.
    pub(crate) fn load(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(STATUS_FILE);
        path.exists().then(|| STATUS.load(&path)).transpose()
    }
}

/// A thread that keeps the file up to date, and writes it for the last time when this is dropped.
#[derive(Debug)]
pub(super) struct StatusWriter {
    /// Says that the job is done.
    done: Option<Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl StatusWriter {
    pub(super) fn start(folder: &Path, progress: Arc<Progress>) -> Result<Self> {
        // No result is in this file, so damage to it costs only the totals.
        let earlier = Status::load(folder).ok().flatten().unwrap_or_default();
        progress.set_earlier(earlier.spent);
        let (path, (done, heard)) = (folder.join(STATUS_FILE), mpsc::channel());
        let (started, states_before) = (Instant::now(), progress.states());
        let mut status = Status { is_done: false, ..earlier };
        status.spent.runs = status.spent.runs.saturating_add(1);
        STATUS.save(&path, &status)?;
        let mut keep_writing = move |path: PathBuf| {
            let (before, mut is_over) = (status.spent, false);
            while !is_over {
                match heard.recv_timeout((started.elapsed() / 10).clamp(PAUSES[0], PAUSES[1])) {
                    Ok(()) => (status.is_done, is_over) = (true, true),
                    Err(cause) => is_over = cause == RecvTimeoutError::Disconnected,
                }
                let now = progress.snapshot();
                status.spent.states = before.states.saturating_add(now.states - states_before);
                status.spent.time = before.time.saturating_add(started.elapsed());
                (status.stage, status.units) = (now.stage, (now.done, now.total));
                status.standing = now.standing.or(status.standing).filter(|_| !status.is_done);
                // The job's own files will meet a full disk too, and report it.
                _ = STATUS.save(&path, &status);
            }
        };
        let thread = thread::Builder::new().spawn(move || keep_writing(path));
        let thread = thread.map_err(|cause| Error::io(folder, cause))?;
        Ok(Self { done: Some(done), thread: Some(thread) })
    }

    /// Ends it with the word that the job is done.
    pub(super) fn finish(self) {
        self.done.iter().for_each(|done| _ = done.send(()));
    }
}

impl Drop for StatusWriter {
    fn drop(&mut self) {
        self.done = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}
