//! A checkpoint folder, which belongs to one job and is used by one process at a time.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::FileKind;
use super::stored::PARTIAL_PREFIX;
use crate::{Error, Result};

const JOB: FileKind = FileKind { name: "job", version: 1 };
const JOB_FILE: &str = "lastmove.job";
const LOCK_FILE: &str = "lastmove.lock";

/// The sole use of a checkpoint folder. The system ends it with the process, however that dies.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Takes the folder at `path` for `job`, and makes it if need be.
    ///
    /// `job` is for people too: it says, in words, all that decides what is stored.
    pub(crate) fn claim(path: &Path, job: &str) -> Result<Self> {
        let refused = |cause| Error::io(path, cause);
        fs::create_dir_all(path).map_err(refused)?;
        let lock = File::options().append(true).create(true).open(path.join(LOCK_FILE));
        let lock = lock.map_err(refused)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(Error::stored(path, "this checkpoint is in use by another run"));
            }
            // Some cluster file systems have no locks; their schedulers run a shard once at a time.
            Err(TryLockError::Error(cause)) if cause.kind() != std::io::ErrorKind::Unsupported => {
                return Err(refused(cause));
            }
            _ => {}
        }
        let job_file = path.join(JOB_FILE);
        if job_file.try_exists().map_err(refused)? {
            expect_job(path, &Self::job_in(path)?, job)?;
        } else {
            JOB.save(&job_file, &job)?;
        }
        for entry in fs::read_dir(path).map_err(refused)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX) {
                _ = fs::remove_file(entry.path());
            }
        }
        Ok(Self { path: path.into(), _lock: lock })
    }

    /// The job that the folder at `path` belongs to.
    pub(crate) fn job_in(path: &Path) -> Result<String> {
        JOB.load(&path.join(JOB_FILE))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }
}

/// Refuses the folder at `path`, which was made for the job `found`, unless that is `wanted`.
pub(crate) fn expect_job(path: &Path, found: &str, wanted: &str) -> Result<()> {
    if found == wanted {
        return Ok(());
    }
    Err(Error::stored(
        path,
        format!("this checkpoint is of another job: `{found}`, not `{wanted}`"),
    ))
}
