//! Where long searches keep their tables.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use super::{Folder, lock};
use crate::{Error, Halt, Result};

/// A folder in which every fast search of a [`Run`](super::Run) saves its table, and from which it
/// resumes. Clones share the folder. [`Plan::for_searches`](crate::census::Plan::for_searches) opens
/// one as every job does.
#[derive(Clone)]
pub struct Checkpoint(Arc<Shared>);

struct Shared {
    folder: Folder,
    interval: Duration,
    fault: Mutex<Option<Error>>,
}

impl Checkpoint {
    /// Takes `folder`, and makes it if need be. Tables are saved every `interval`, and when a search
    /// is stopped. `job` says in words what the folder is for.
    ///
    /// # Errors
    /// If the folder is another job's, is in use, or cannot be written.
    pub fn open(folder: &Path, job: &str, interval: Duration) -> Result<Self> {
        let folder = Folder::claim(folder, job)?;
        Ok(Self(Arc::new(Shared { folder, interval, fault: Mutex::new(None) })))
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

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Checkpoint").field(&self.folder()).finish()
    }
}
