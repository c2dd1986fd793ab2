//! Saves a solver's table in a checkpoint, and resumes from it.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::Halt;
use crate::run::{Checkpoint, Run};
use crate::table::{Key, Table};

/// A solver that ends with an answer does not save less work than this.
const NOT_WORTH_SAVING: Duration = Duration::from_millis(500);

/// One table's place in a checkpoint.
pub(super) struct TableFile {
    checkpoint: Checkpoint,
    identity: String,
    path: PathBuf,
    /// When the file was last up to date. Whoever saves holds the lock.
    saved: Mutex<Instant>,
}

impl TableFile {
    /// Fills `table` from the checkpoint, if that has it.
    pub(super) fn resume<K: Key>(
        checkpoint: &Checkpoint,
        identity: String,
        table: &mut Table<K>,
        run: &Run,
    ) -> Result<Self, Halt> {
        let path = checkpoint.table_path(&identity);
        if path.exists() {
            table.restore(&path, &identity, run).map_err(|error| checkpoint.fail(error))?;
        }
        Ok(Self {
            checkpoint: checkpoint.clone(),
            identity,
            path,
            saved: Mutex::new(Instant::now()),
        })
    }

    pub(super) fn save_if_due<K: Key>(&self, table: &Table<K>) -> Result<(), Halt> {
        self.save_after(self.checkpoint.interval(), table)
    }

    /// Saves for the last time. A failure is left with the checkpoint.
    pub(super) fn finish<K: Key>(self, table: &Table<K>, was_stopped: bool) {
        _ = self.save_after(if was_stopped { Duration::ZERO } else { NOT_WORTH_SAVING }, table);
    }

    fn save_after<K: Key>(&self, unsaved: Duration, table: &Table<K>) -> Result<(), Halt> {
        if let Ok(mut saved) = self.saved.try_lock()
            && saved.elapsed() >= unsaved
        {
            table.save(&self.path, &self.identity).map_err(|error| self.checkpoint.fail(error))?;
            *saved = Instant::now();
        }
        Ok(())
    }
}
