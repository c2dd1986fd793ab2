//! Where the rows go: standard output, or the file of `--output`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::arguments::GlobalArgs;
use super::extensions::format_of;
use super::sorting::SortedRows;
use super::streams;
use crate::report::encoding::{EncodedRows, Encoding};
use crate::report::expression::unknown_name;
use crate::report::{Format, Row, Sink, Writer};
use crate::run::{Reservation, Run};
use crate::solve::destination;
use crate::{Error, Result};

const STANDARD_OUTPUT: &str = "standard output";

/// A row group of Parquet gets one part in so many of the budget.
const GROUP_PARTS: u64 = 16;
const MOST_GROUP_BYTES: u64 = 64 << 20;
/// About what the compressors of its columns take beside it, at least.
const COMPRESSOR_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub(super) struct Output {
    path: Option<PathBuf>,
    pub(super) format: Format,
    /// `None` once it is finished, or if the rows are kept.
    pub(super) writer: Option<Writer<Destination>>,
    columns: Vec<String>,
    sorted: Option<SortedRows>,
    /// Whether the names in `--columns` and `--sort` have been looked for.
    is_checked: bool,
    /// The rows, if they are to be kept and not written.
    pub(super) kept: Option<Vec<Row>>,
    has_rows: bool,
    pub(super) has_unflushed_rows: bool,
    /// The flag that ends the wait for a reader.
    stop: Arc<AtomicBool>,
    _group: Option<Reservation>,
}

/// It is opened by its first use, so that a command which is refused leaves an old file alone.
pub(super) struct Destination {
    path: Option<PathBuf>,
    stop: Arc<AtomicBool>,
    stream: Option<Box<dyn Write + Send>>,
}

impl Destination {
    fn stream(&mut self) -> io::Result<&mut dyn Write> {
        let stream = match (self.stream.take(), &self.path) {
            (Some(stream), _) => stream,
            (None, Some(path)) => destination::create(path, Arc::clone(&self.stop))?,
            (None, None) => streams::stdout(Arc::clone(&self.stop)),
        };
        Ok(self.stream.insert(stream))
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream()?.flush()
    }
}

impl Output {
    pub(super) fn new(global: &GlobalArgs, run: &Run) -> Self {
        let path = global.output.clone().filter(|path| path != Path::new("-"));
        let format = global.format.or_else(|| format_of(path.as_ref()?)).unwrap_or_default();
        let columns = global.columns.iter().map(|name| name.trim().to_owned()).collect();
        let (sorted, stop) = (SortedRows::new(&global.sort, run), run.stop_flag());
        let group_bytes = (run.memory_bytes() / GROUP_PARTS).min(MOST_GROUP_BYTES);
        let _group = (format == Format::Parquet)
            .then(|| run.reserve(group_bytes + COMPRESSOR_BYTES).ok())
            .flatten();
        let output = Self { path, format, columns, sorted, stop, _group, ..Self::default() };
        let mut writer = Writer::new(output.destination(), format)
            .named(output.name().display().to_string())
            .with_colour(output.is_terminal() && colour_is_welcome())
            .with_buffer_bytes(group_bytes as usize);
        if !output.columns.is_empty() {
            writer = writer.with_columns(&output.columns);
        }
        Self { writer: Some(writer), ..output }
    }

    /// An output that keeps its rows.
    pub(super) fn keeping() -> Self {
        Self { format: Format::Json, kept: Some(Vec::new()), ..Self::default() }
    }

    /// Refuses Parquet on a terminal or under the name of a text, and text under the name of Parquet.
    pub(super) fn check_format(&self) -> Result<()> {
        let named = self.path.as_deref().and_then(format_of).unwrap_or(self.format);
        let cause = match (self.format == Format::Parquet, named == Format::Parquet) {
            (true, _) if self.is_terminal() => "Parquet is not text: add --output FILE.parquet",
            (true, false) => "for Parquet, name a .parquet file",
            (false, true) => "a .parquet file holds Parquet: leave out --format",
            _ => return Ok(()),
        };
        Err(Error::input(cause).in_source("--format"))
    }

    /// The first time, refuses `--columns` or `--sort` if it names none of these `fields`. Every field
    /// is then written.
    pub(super) fn check_names<'a>(&mut self, fields: impl Iterator<Item = &'a str>) -> Result<()> {
        if std::mem::replace(&mut self.is_checked, true) {
            return Ok(());
        }
        let fields = Vec::from_iter(fields);
        let columns = self.columns.iter().map(|name| ("--columns", name.as_str()));
        let keys = self.sorted.iter().flat_map(SortedRows::fields).map(|name| ("--sort", name));
        let Some((flag, name)) = columns.chain(keys).find(|(_, name)| !fields.contains(name))
        else {
            return Ok(());
        };
        self.writer.iter_mut().for_each(Writer::write_every_field);
        Err(unknown_name("field", name, &fields).in_source(flag))
    }

    fn name(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(STANDARD_OUTPUT))
    }

    fn is_terminal(&self) -> bool {
        self.path.is_none() && io::stdout().is_terminal()
    }

    fn destination(&self) -> Destination {
        Destination { path: self.path.clone(), stop: Arc::clone(&self.stop), stream: None }
    }

    pub(super) fn write(&mut self, row: Row) -> Result<()> {
        if let Some(kept) = &mut self.kept {
            return kept.write(row);
        } else if let Some(sorted) = &mut self.sorted {
            return Ok(sorted.push(row)?);
        }
        (self.has_rows, self.has_unflushed_rows) = (true, true);
        self.writer.as_mut().map_or(Ok(()), |writer| writer.write(row))
    }

    /// How the rows that were announced can be encoded for [`Self::write_encoded`].
    pub(super) fn encoding(&self) -> Option<Encoding> {
        self.writer.as_ref().filter(|_| self.sorted.is_none())?.encoding()
    }

    pub(super) fn write_encoded(&mut self, rows: &EncodedRows) -> Result<()> {
        (self.has_rows, self.has_unflushed_rows) = (true, true);
        self.writer.as_mut().map_or(Ok(()), |writer| writer.write_encoded(rows))
    }

    /// Writes something that is not rows, as the whole output.
    pub(super) fn write_document(&mut self, bytes: &[u8]) -> Result<()> {
        if self.format == Format::Parquet {
            return Err(Error::input("this command writes text, and no rows for Parquet"));
        }
        self.writer = None;
        let mut out = self.destination();
        out.write_all(bytes)
            .and_then(|()| out.flush())
            .map_err(|cause| Error::io(self.name(), cause))
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.has_unflushed_rows = false;
        self.writer.as_mut().map_or(Ok(()), Writer::flush)
    }

    /// Delivers the last rows, and in Parquet the `manifest`. A command that succeeded with no row leaves
    /// a header, or an empty file.
    pub(super) fn finish(
        &mut self,
        has_succeeded: bool,
        manifest: impl FnOnce() -> String,
    ) -> Result<()> {
        if let Some(mut sorted) = self.sorted.take() {
            sorted.take().into_iter().try_for_each(|row| self.write(row))?;
        }
        let writer = self.writer.take().filter(|_| self.has_rows || has_succeeded);
        let Some(mut writer) = writer else { return Ok(()) };
        if self.format == Format::Parquet {
            writer.add_metadata("lastmove.manifest", &manifest());
        }
        writer.finish()
    }
}

/// Follows <https://no-color.org>.
fn colour_is_welcome() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}
