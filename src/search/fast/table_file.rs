//! A search's table in a checkpoint.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::Halt;
use crate::run::{Checkpoint, Run, Team};
use crate::table::{Key, Table};

/// The file in which one table is saved, and from which it resumes.
pub(super) struct TableFile {
    checkpoint: Checkpoint,
    identity: String,
    path: PathBuf,
    /// When the file was last up to date.
    saved: Instant,
}

impl TableFile {
    /// Fills `table` from the checkpoint, if that has it.
    pub(super) fn resume<K: Key>(
        checkpoint: &Checkpoint,
        identity: String,
        table: &mut Table<K>,
        run: &Run,
        team: &Team,
    ) -> Result<Self, Halt> {
        let path = checkpoint.table_path(&identity);
        if path.exists() {
            table.restore(&path, &identity, run, team).map_err(|error| checkpoint.fail(error))?;
        }
        Ok(Self { checkpoint: checkpoint.clone(), identity, path, saved: Instant::now() })
    }

    /// How far the file is behind the table.
    pub(super) fn age(&self) -> Duration {
        self.saved.elapsed()
    }

    pub(super) fn is_due(&self) -> bool {
        self.age() >= self.checkpoint.interval()
    }

    pub(super) fn save<K: Key>(&mut self, table: &Table<K>) -> Result<(), Halt> {
        table.save(&self.path, &self.identity).map_err(|error| self.checkpoint.fail(error))?;
        self.saved = Instant::now();
        Ok(())
    }
}
