//! Where the rows go: standard output, or the file of `--output`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::extensions::format_of;
use super::streams;
use crate::report::lines::{EncodedRows, Encoding};
use crate::report::{Format, Row, Sink, Writer};
use crate::solve::destination;
use crate::{Error, Result};

const STANDARD_OUTPUT: &str = "standard output";

#[derive(Default)]
pub(super) struct Output {
    pub(super) path: Option<PathBuf>,
    pub(super) format: Format,
    /// Opened at the first row, so that a command which is refused leaves an old file alone.
    writer: Option<Writer<Box<dyn Write + Send>>>,
    /// The names of the fields, for a header in case there is no row.
    pub(super) announced: Vec<String>,
    /// The rows, if they are to be kept and not written.
    pub(super) kept: Option<Vec<Row>>,
    pub(super) has_unflushed_rows: bool,
    is_finished: bool,
    /// The flag that ends the wait for a reader.
    pub(super) stop: Arc<AtomicBool>,
}

impl Output {
    pub(super) fn new(path: Option<PathBuf>, format: Option<Format>) -> Self {
        let path = path.filter(|path| path != Path::new("-"));
        let format = format.or_else(|| format_of(path.as_ref()?)).unwrap_or_default();
        Self { path, format, ..Self::default() }
    }

    fn name(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(STANDARD_OUTPUT))
    }

    fn open(&self) -> Result<Box<dyn Write + Send>> {
        let stop = Arc::clone(&self.stop);
        Ok(match &self.path {
            Some(path) => {
                destination::create(path, stop).map_err(|cause| Error::io(path, cause))?
            }
            None => streams::stdout(stop),
        })
    }

    fn open_writer(&self) -> Result<Writer<Box<dyn Write + Send>>> {
        let is_terminal = self.path.is_none() && io::stdout().is_terminal();
        let mut writer = Writer::new(self.open()?, self.format)
            .named(self.name().display().to_string())
            .with_colour(is_terminal && colour_is_welcome());
        writer.announce(&Vec::from_iter(self.announced.iter().map(String::as_str)));
        Ok(writer)
    }

    pub(super) fn write(&mut self, row: Row) -> Result<()> {
        if let Some(kept) = &mut self.kept {
            return kept.write(row);
        }
        self.begin_rows()?;
        self.writer.as_mut().map_or(Ok(()), |writer| writer.write(row))
    }

    /// How the rows that were announced can be encoded for [`Self::write_encoded`].
    pub(super) fn encoding(&self) -> Option<Encoding> {
        Encoding::new(self.format, &self.announced).filter(|_| self.kept.is_none())
    }

    pub(super) fn write_encoded(&mut self, rows: &EncodedRows) -> Result<()> {
        self.begin_rows()?;
        self.writer.as_mut().map_or(Ok(()), |writer| writer.copy(&self.announced, rows))
    }

    fn begin_rows(&mut self) -> Result<()> {
        if self.writer.is_none() && !self.is_finished {
            self.writer = Some(self.open_writer()?);
        }
        self.has_unflushed_rows = true;
        Ok(())
    }

    /// Writes something that is not rows, as the whole output.
    pub(super) fn write_document(&mut self, bytes: &[u8]) -> Result<()> {
        self.is_finished = true;
        let mut out = self.open()?;
        out.write_all(bytes)
            .and_then(|()| out.flush())
            .map_err(|cause| Error::io(self.name(), cause))
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.has_unflushed_rows = false;
        self.writer.as_mut().map_or(Ok(()), Writer::flush)
    }

    /// Delivers the last rows. A command that succeeded with none leaves a header, or an empty file.
    pub(super) fn finish(&mut self, has_succeeded: bool) -> Result<()> {
        let was_finished = std::mem::replace(&mut self.is_finished, true);
        match self.writer.take() {
            Some(writer) => writer.finish(),
            None if has_succeeded && !was_finished => self.open_writer()?.finish(),
            None => Ok(()),
        }
    }
}

/// Follows <https://no-color.org>.
fn colour_is_welcome() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}
