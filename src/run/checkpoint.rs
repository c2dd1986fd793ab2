//! Checkpoint folders. Each belongs to one job, and is used by one process at a time.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use super::status::StatusWriter;
use super::stored::PARTIAL_PREFIX;
use super::{FileKind, Run, lock};
use crate::{Error, Halt, Result};

const JOB: FileKind = FileKind { name: "job", version: 1 };
const JOB_FILE: &str = "lastmove.job";
const LOCK_FILE: &str = "lastmove.lock";

/// To see whether a folder is in use takes its lock, for less than this.
const LONGEST_LOOK: Duration = Duration::from_millis(100);

type TryLock = fn(&File) -> Result<(), TryLockError>;

/// The sole use of a checkpoint folder. The system ends it with the process, however that dies.
#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    /// It ends before the lock does.
    status: Mutex<Option<StatusWriter>>,
    _lock: File,
}

impl Folder {
    /// Takes the folder at `path` for `job`, and makes it if need be.
    ///
    /// `job` is for people too: it says, in words, all that decides what is stored.
    pub(crate) fn claim(path: &Path, job: &str) -> Result<Self> {
        Self::claim_by(File::try_lock, path, job)
    }

    fn claim_by(try_lock: TryLock, path: &Path, job: &str) -> Result<Self> {
        let refused = |cause| Error::io(path, cause);
        fs::create_dir_all(path).map_err(refused)?;
        // Windows cannot lock a file that is open only for appending.
        let lock =
            File::options().write(true).create(true).truncate(false).open(path.join(LOCK_FILE));
        let lock = lock.map_err(refused)?;
        // Any other failure means that there are no locks, which cluster file systems say in many
        // ways: ENOLCK, ENOSYS, EOPNOTSUPP, 524. Their schedulers run a shard once at a time.
        let is_held = || matches!(try_lock(&lock), Err(TryLockError::WouldBlock));
        if is_held() && {
            std::thread::sleep(LONGEST_LOOK);
            is_held()
        } {
            return Err(Error::stored(path, "this checkpoint is in use by another run"));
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
        Ok(Self { path: path.into(), status: Mutex::default(), _lock: lock })
    }

    /// Keeps the folder's status up to date with the progress of `run`.
    pub(crate) fn track(&self, run: &Run) -> Result<()> {
        *lock(&self.status) = Some(StatusWriter::start(&self.path, Arc::clone(&run.progress))?);
        Ok(())
    }

    /// Records in the status that the job is done.
    pub(crate) fn finish(&self) {
        lock(&self.status).take().into_iter().for_each(StatusWriter::finish);
    }

    /// Whether a run holds the folder at `path`, if the file system can tell.
    pub(crate) fn is_in_use(path: &Path) -> Option<bool> {
        match File::open(path.join(LOCK_FILE)).map(|lock| lock.try_lock_shared()) {
            Ok(Err(TryLockError::WouldBlock)) => Some(true),
            Ok(Err(TryLockError::Error(_))) => None,
            Ok(Ok(())) | Err(_) => Some(false),
        }
    }

    pub(crate) fn is_at(path: &Path) -> bool {
        path.join(JOB_FILE).exists()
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
    let cause = format!("this checkpoint is of another job: `{found}`, not `{wanted}`");
    Err(Error::stored(path, cause))
}

/// A folder in which every fast search of a [`Run`](super::Run) saves its table, and from which it
/// resumes. Clones share the folder. [`Plan::for_searches`](crate::census::Plan::for_searches) opens
/// one as every job does.
#[derive(Clone, Debug)]
pub struct Checkpoint(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    folder: Folder,
    interval: Duration,
    fault: Mutex<Option<Error>>,
    /// Whether some question was left unanswered.
    has_open: AtomicBool,
}

impl Checkpoint {
    /// Takes `folder`, and makes it if need be. Tables are saved every `interval`, and when a search
    /// is stopped. `job` says in words what the folder is for.
    ///
    /// # Errors
    /// If the folder is another job's, is in use, or cannot be written.
    pub fn open(folder: &Path, job: &str, interval: Duration) -> Result<Self> {
        let folder = Folder::claim(folder, job)?;
        Ok(Self(Arc::new(Shared {
            folder,
            interval,
            fault: Mutex::new(None),
            has_open: false.into(),
        })))
    }

    pub(crate) fn track(&self, run: &Run) -> Result<()> {
        self.0.folder.track(run)
    }

    /// Hears that a question of the job stays unanswered in this run.
    pub(crate) fn leave_open(&self) {
        self.0.has_open.store(true, Relaxed);
    }

    pub(crate) fn interval(&self) -> Duration {
        self.0.interval
    }

    pub(crate) fn folder(&self) -> &Path {
        self.0.folder.path()
    }

    /// The file of the table with this identity.
    pub(crate) fn table_path(&self, identity: &str) -> PathBuf {
        self.folder().join(format!("table-{:016x}", xxh3_64(identity.as_bytes())))
    }

    /// Keeps `error` for [`Run::check_checkpoint`](super::Run::check_checkpoint), and gives the
    /// reason with which the search stops meanwhile.
    pub(crate) fn fail(&self, error: Error) -> Halt {
        lock(&self.0.fault).get_or_insert(error);
        Halt::Interrupted
    }

    pub(super) fn take_fault(&self) -> Option<Error> {
        lock(&self.0.fault).take()
    }
}

impl Run {
    /// Records in the checkpoint, if there is one, that the searches' job has come to its end.
    pub(crate) fn finish_checkpoint(&self) {
        if let Some(Checkpoint(shared)) = self.checkpoint()
            && !shared.has_open.load(Relaxed)
            && self.check().is_ok()
        {
            shared.folder.finish();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_serves_where_the_file_system_has_no_locks() {
        fn fails_with<const CODE: i32>(_: &File) -> Result<(), TryLockError> {
            Err(TryLockError::Error(std::io::Error::from_raw_os_error(CODE)))
        }
        // Linux's ENOLCK, ENOSYS, EOPNOTSUPP and ENOTSUPP.
        for try_lock in [fails_with::<37>, fails_with::<38>, fails_with::<95>, fails_with::<524>] {
            let folder = tempfile::tempdir().unwrap();
            Folder::claim_by(try_lock, folder.path(), "one").unwrap();
            let refusal = Folder::claim_by(try_lock, folder.path(), "two").unwrap_err();
            assert!(refusal.to_string().contains("of another job"), "{refusal}");
        }
    }
}
