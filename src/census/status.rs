//! What a checkpoint says of its job, to one who does not run it.

use std::path::{Path, PathBuf};

use super::checkpoint::State;
use crate::report::{Cell, Row};
#[cfg(feature = "cli")]
use crate::report::{Fields, Kind, Scalar};
use crate::run::{Folder, Refuted, Status};
use crate::{Error, Result};

/// How far the job in a checkpoint is: a census, a study, a solve or a sweep.
#[non_exhaustive]
pub struct CheckpointStatus {
    /// The job, in words.
    pub job: String,
    /// Whether its latest run came to its end. A solve of release 0.1.0 does not say.
    pub is_done: Option<bool>,
    /// Whether a run holds the folder now. A file system without locks does not say.
    pub is_running: Option<bool>,
    folder: PathBuf,
    status: Option<Status>,
}

impl CheckpointStatus {
    /// Reads the checkpoint in `folder`, and changes nothing there.
    ///
    /// # Errors
    /// If there is none, or it is damaged.
    pub fn read(folder: &Path) -> Result<Self> {
        std::fs::read_dir(folder).map_err(|cause| Error::io(folder, cause))?;
        if !Folder::is_at(folder) {
            return Err(Error::stored(folder, "this folder holds no checkpoint"));
        }
        let (job, status) = (Folder::job_in(folder)?, Status::load(folder)?);
        let census = State::is_in(folder).then(|| State::load(folder)).transpose()?;
        let is_done = census.map(|state| state.finished_run.is_some());
        let is_done = is_done.or(status.as_ref().map(|status| status.is_done));
        Ok(Self {
            job,
            is_done,
            is_running: Folder::is_in_use(folder),
            folder: folder.into(),
            status,
        })
    }

    /// The row of `lastmove status`.
    pub fn row(&self) -> Row {
        let status = self.status.as_ref();
        let (spent, standing) = (status.map(|it| it.spent), status.and_then(|it| it.standing));
        let staged = status.filter(|status| !status.stage.is_empty());
        let refuted = |[count, of]: [&'static str; 2], moves: Option<Refuted>| {
            Row::new().with(count, moves.map(|it| it.count)).with(of, moves.map(|it| it.of))
        };
        Row::new()
            .with("job", Cell::label(&self.job))
            .with("done", self.is_done)
            .with("states", spent.map(|spent| spent.states))
            .with("seconds", spent.map(|spent| spent.time))
            .with("runs", spent.map(|spent| spent.runs))
            .with("running", self.is_running)
            .with("stage", staged.map(|status| Cell::label(&status.stage)))
            .with("units_done", staged.map(|status| status.units.0))
            .with("units", staged.and_then(|status| status.units.1))
            .followed_by(refuted(["refuted_moves", "moves"], standing.and_then(|it| it.root)))
            .followed_by(refuted(
                ["refuted_replies", "replies"],
                standing.and_then(|it| it.replies),
            ))
            .with("load", standing.map(|it| f64::from(it.load_per_mille) / 1e3))
            .with("folder", Cell::label(self.folder.to_string_lossy()))
    }

    #[cfg(feature = "cli")]
    pub(crate) fn fields() -> Fields {
        Fields::new()
            .with(&["job"], Kind::label())
            .with(&["done"], Kind::yes_or_no())
            .numbers(&["states"])
            .numbers_as(Scalar::Float, &["seconds"])
            .numbers(&["runs"])
            .with(&["running"], Kind::yes_or_no())
            .with(&["stage"], Kind::label())
            .numbers(&[
                "units_done",
                "units",
                "refuted_moves",
                "moves",
                "refuted_replies",
                "replies",
            ])
            .numbers_as(Scalar::Float, &["load"])
            .with(&["folder"], Kind::label())
    }
}
