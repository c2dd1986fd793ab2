//! `lastmove verify`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::cli::Session;
use crate::cli::session::Status;
use crate::report::{Cell, Row};
use crate::{Error, Result, verify};

/// Check a certificate, with rules that share nothing with the solvers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove sylver solve 16 23 36 --certificate proof.cert\n  \
                        lastmove verify proof.cert")]
pub(super) struct Arguments {
    /// What `solve --certificate` wrote; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        for file in &self.files {
            session.run().check()?;
            match check(file, session) {
                Ok(row) => session.emit(row)?,
                Err(error @ (Error::Io { .. } | Error::Halted(_))) => session.report(&error),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

fn check(file: &Path, session: &Session) -> Result<Row> {
    let (run, started) = (session.run(), Instant::now());
    let mut memory = run.reservation();
    run.progress().begin(format!("checking {}", file.display()), None);
    let verdict = verify::check(session.open(file)?, |held_bytes| {
        run.progress().advance(1);
        run.check().and_then(|()| memory.resize(held_bytes))
    })?;
    if let Some(fault) = &verdict.fault {
        session.note(format_args!("invalid certificate: {fault}"));
        session.raise(Status::Failed);
    }
    let is_valid = verdict.is_valid();
    Ok(Row::new()
        .with("game", verdict.game.map(Cell::label))
        .with("position", verdict.position.map(Cell::label))
        .with("outcome", verdict.outcome.map(Cell::label))
        .with("valid", is_valid)
        .with("lost_positions", verdict.lost_positions)
        .with("seconds", started.elapsed()))
}
