//! `lastmove status`.

use std::path::{Path, PathBuf};

use super::Session;
use crate::census::CheckpointStatus;

/// Say how far the job in a checkpoint is, whether or not it is running
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  lastmove sylver census --max-genus 20 --checkpoint so-far
  lastmove status so-far")]
pub(super) struct Arguments {
    /// The folder of a --checkpoint
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> crate::Result<()> {
        session.expect_fields(&CheckpointStatus::fields());
        self.folders.iter().map(PathBuf::as_path).try_for_each(|folder: &Path| {
            match CheckpointStatus::read(folder) {
                Ok(status) => session.emit(status.row())?,
                Err(error) => session.report(&error),
            }
            Ok(())
        })
    }
}
