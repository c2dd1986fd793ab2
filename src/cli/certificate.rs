//! `--certificate`, which every `solve` takes.

use std::path::{Path, PathBuf};

use super::Session;
use super::output::check_writable;
use super::session::Status;
use crate::{Error, Halt, Result};

#[derive(clap::Args)]
pub(super) struct CertificateArgs {
    /// Write a proof of the outcome to this file, for `lastmove verify`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
}

impl CertificateArgs {
    pub(super) fn is_wanted(&self) -> bool {
        self.certificate.is_some()
    }

    /// The file, if the position `is_single`. It is tried now, so that no search is wasted.
    pub(super) fn path(&self, is_single: bool) -> Result<Option<PathBuf>> {
        if self.is_wanted() && !is_single {
            return Err(Error::input(
                "--certificate proves one position: give it as the only argument",
            ));
        }
        self.certificate.as_deref().map_or(Ok(()), check_writable)?;
        Ok(self.certificate.clone())
    }

    /// Has `write` write the certificate, if one is wanted and the outcome `is_known`.
    pub(super) fn write(
        &self,
        is_known: bool,
        session: &Session,
        write: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<()> {
        match self.certificate.as_deref().filter(|_| is_known).map(write) {
            Some(Ok(())) => {}
            Some(Err(Error::Halted(halt))) => self.report(false, Some(halt), session),
            Some(Err(error)) => return Err(error),
            None => self.report(false, None, session),
        }
        Ok(())
    }

    /// Tells the user if a certificate was wanted and none was written.
    pub(super) fn report(&self, is_written: bool, halt: Option<Halt>, session: &Session) {
        if self.is_wanted() && !is_written {
            let cause = halt.map_or("the outcome is unknown".to_owned(), |halt| halt.to_string());
            session.note(format_args!("no certificate was written: {cause}"));
            session.raise(Status::Unknown);
        }
    }
}
