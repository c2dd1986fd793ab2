//! `--certificate`, which every `solve` takes.

use std::path::PathBuf;

use super::Session;
use super::output::check_writable;
use super::session::Status;
use crate::{Halt, Result};

#[derive(clap::Args)]
pub(super) struct CertificateArgs {
    /// Write a proof of the outcome to this file, for `lastmove verify`
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    certificate: Option<PathBuf>,
}

impl CertificateArgs {
    /// The file, which is tried now so that no search is wasted on one that cannot be written.
    pub(super) fn path(&self) -> Result<Option<PathBuf>> {
        self.certificate.as_deref().map_or(Ok(()), check_writable)?;
        Ok(self.certificate.clone())
    }

    /// Tells the user if a certificate was wanted and none was written.
    pub(super) fn report(&self, is_written: bool, halt: Option<Halt>, session: &Session) {
        if self.certificate.is_some() && !is_written {
            let cause = halt.map_or("the outcome is unknown".to_owned(), |halt| halt.to_string());
            session.note(format_args!("no certificate was written: {cause}"));
            session.raise(Status::Unknown);
        }
    }
}
