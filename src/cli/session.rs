//! What a command is handed: the run, the way out for rows and messages, and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::arguments::GlobalArgs;
use super::files::Files;
use super::monitor::{ProgressDisplay, watch};
use super::output::Output;
use super::{manifest, streams};
use crate::input::Lines;
use crate::report::encoding::{EncodedRows, Encoding, is_unknown};
use crate::report::{Condition, FieldType, Fields, Format, Row, Sink};
use crate::run::{Run, lock};
use crate::{Error, Halt, Result};

/// How a command ended. Where several apply, the last of them wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Done,
    /// Time, memory or `--to` left something unknown.
    Unknown,
    BadInput,
    /// A file could not be used, or a certificate is invalid.
    Failed,
    Interrupted,
}

impl Status {
    /// An interruption counts only where a signal caused it, which the error does not tell.
    fn of(error: &Error) -> Self {
        match error {
            Error::Halted(Halt::Interrupted) => Self::Done,
            Error::Halted(_) => Self::Unknown,
            Error::Input { .. } => Self::BadInput,
            Error::Stored { .. } | Error::Io { .. } => Self::Failed,
        }
    }

    pub(super) fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Failed => 1,
            Self::BadInput => 2,
            Self::Unknown => 3,
            Self::Interrupted => 130,
        }
    }
}

pub(super) struct Session {
    run: Run,
    pub(super) started: Instant,
    output: Mutex<Output>,
    format: Format,
    /// The output was refused, so the stop flag is raised, though not by the user.
    output_is_lost: AtomicBool,
    status: Mutex<Status>,
    /// Rows that do not meet it are dropped.
    pub(super) condition: OnceLock<Condition>,
    /// A condition chooses the rows, so to have none is a result even if some line was bad.
    pub(super) chooses_rows: AtomicBool,
    /// The seed of the command's random choices, for the manifest.
    pub(super) seed: OnceLock<u64>,
    manifest: Option<PathBuf>,
    /// In a dry run, the `--output` of the real one.
    pub(super) planned_output: PathBuf,
    /// The shards that `lastmove merge` takes its results from.
    pub(super) merged: OnceLock<Vec<PathBuf>>,
    /// The command of the first of them, for the manifest.
    pub(super) merged_command: OnceLock<Vec<String>>,
    pub(super) display: ProgressDisplay,
    /// A signal has stopped the command.
    pub(super) is_signalled: Arc<AtomicBool>,
    /// Standard error, from the first note on.
    notes: Mutex<Option<Box<dyn Write + Send>>>,
}

impl Session {
    fn new(run: Run, output: Output, logs_progress: bool) -> Self {
        Self {
            run,
            started: Instant::now(),
            format: output.format,
            output: Mutex::new(output),
            output_is_lost: AtomicBool::new(false),
            status: Mutex::new(Status::Done),
            condition: OnceLock::new(),
            chooses_rows: AtomicBool::new(false),
            seed: OnceLock::new(),
            manifest: None,
            planned_output: PathBuf::new(),
            merged: OnceLock::new(),
            merged_command: OnceLock::new(),
            display: ProgressDisplay::new(logs_progress),
            is_signalled: Arc::default(),
            notes: Mutex::default(),
        }
    }

    /// Runs `command` from start to end.
    pub(super) fn execute(
        mut global: GlobalArgs,
        files: Files,
        command: impl FnOnce(&Self) -> Result<()>,
    ) -> Status {
        let planned_output =
            if files.is_dry_run { global.leave_to_trials() } else { PathBuf::new() };
        let run = global.run();
        let output = Output::new(&global, &run);
        let writable = output.check_format().and_then(|()| files.check());
        let mut session = Self { planned_output, ..Self::new(run, output, global.progress) };
        super::Allocator::confine(session.run());
        session.manifest = global.manifest.filter(|_| writable.is_ok());
        let result = writable.and_then(|()| watch(&session, || command(&session)));
        session.end(result)
    }

    /// Runs `command` inside another, and returns its rows.
    pub(super) fn collect(run: Run, command: impl FnOnce(&Self) -> Result<()>) -> Result<Vec<Row>> {
        let session = Self::new(run, Output::keeping(), false);
        command(&session)?;
        Ok(lock(&session.output).kept.take().unwrap_or_default())
    }

    /// Delivers the last rows, reports how the command ended, and writes the manifest.
    pub(super) fn end(&self, result: Result<()>) -> Status {
        self.display.clear();
        let worst = if self.chooses_rows.load(Ordering::Relaxed) {
            Status::BadInput
        } else {
            Status::Unknown
        };
        let has_succeeded =
            result.is_ok() && self.run.check().is_ok() && *lock(&self.status) <= worst;
        let is_signalled = self.is_signalled.load(Ordering::Relaxed);
        let status =
            result.as_ref().err().map_or(Status::Done, Status::of).max(*lock(&self.status));
        let status = if is_signalled { Status::Interrupted } else { status };
        let finished =
            lock(&self.output).finish(has_succeeded, || manifest::text(self, status.code()));
        _ = self.unless_output_is_lost(finished);
        result.unwrap_or_else(|error| self.report(&error));
        if self.is_signalled.load(Ordering::Relaxed) {
            self.note(Halt::Interrupted);
            self.raise(Status::Interrupted);
        }
        if let Some(path) = &self.manifest {
            let status = *lock(&self.status);
            let written =
                streams::write(path, &manifest::text(self, status.code()), self.run.stop_flag());
            if matches!(written, Err(Error::Halted(_))) {
                self.raise(Status::Interrupted);
            }
            written.unwrap_or_else(|error| self.report(&error));
        }
        *lock(&self.status)
    }

    /// The threads, memory and back end that the flags chose.
    pub(super) fn run(&self) -> &Run {
        &self.run
    }

    /// Whether a row's picture would be shown.
    pub(super) fn shows_pictures(&self) -> bool {
        self.format == Format::Table
    }

    /// Opens an input file, or standard input for `-`.
    pub(super) fn open(&self, path: &Path) -> Result<Lines<'static>> {
        if self.merged.get().is_some() && !path.is_file() {
            // A merge streams no input, so it can do without a file that only the shards had.
            return Ok(Lines::new(io::empty(), path.display().to_string()));
        }
        streams::lines(path, self.run.stop_flag())
    }

    /// Names the fields of the rows to come, so that CSV has its header even if none does, and so that
    /// a misspelt `--columns` stops the command before its work.
    pub(super) fn expect_fields(mut self: &Self, fields: &Fields) {
        self.announce(&fields.names());
        fields.declare_to(&mut self);
    }

    /// Writes a row. An `outcome` or `winner` that is `unknown` sets the exit status.
    pub(super) fn emit(&self, row: Row) -> Result<()> {
        if let Some(condition) = self.condition.get()
            && !condition.holds(&row).map_err(|error| error.in_source("--where"))?
        {
            return Ok(());
        }
        let mut checked = Ok(());
        let written = self.put_out(is_unknown(row.fields()), |output| {
            checked = output.check_names(row.names());
            output.write(row)
        });
        checked.unwrap_or_else(|error| self.report(&error));
        written
    }

    fn put_out(
        &self,
        is_unknown: bool,
        write: impl FnOnce(&mut Output) -> Result<()>,
    ) -> Result<()> {
        if self.output_is_lost.load(Ordering::Relaxed) {
            return Err(Halt::Interrupted.into());
        } else if is_unknown {
            self.raise(Status::Unknown);
        }
        let written = self.display.hidden_during(|| write(&mut lock(&self.output)));
        self.unless_output_is_lost(written)
    }

    pub(super) fn emit_all(&self, rows: impl IntoIterator<Item = Row>) -> Result<()> {
        rows.into_iter().try_for_each(|row| self.emit(row))
    }

    /// Writes something that is not rows, as the whole output.
    pub(super) fn emit_document(&self, bytes: &[u8]) -> Result<()> {
        let written = lock(&self.output).write_document(bytes);
        self.unless_output_is_lost(written)
    }

    /// Delivers the rows that wait in buffers.
    pub(super) fn flush(&self) {
        if lock(&self.output).has_unflushed_rows {
            let flushed = self.display.hidden_during(|| lock(&self.output).flush());
            _ = self.unless_output_is_lost(flushed);
        }
    }

    /// Stops the job at the first failure to write, and says why unless the reader merely left.
    fn unless_output_is_lost(&self, written: Result<()>) -> Result<()> {
        let Err(error) = written else { return Ok(()) };
        let reader_left =
            matches!(&error, Error::Io { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe);
        if !self.output_is_lost.swap(true, Ordering::Relaxed) && !reader_left {
            self.report(&error);
        }
        self.run.stop_flag().store(true, Ordering::Relaxed);
        Err(Halt::Interrupted.into())
    }

    /// Makes the exit status at least `status`.
    pub(super) fn raise(&self, status: Status) {
        if self.run.check().is_ok() || status != Status::Unknown {
            let mut current = lock(&self.status);
            *current = status.max(*current);
        }
    }

    /// `None`, with a note, if a limit on time or memory cut the work short.
    pub(super) fn unless_limited<T>(&self, run: &Run, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(Error::Halted(halt)) if run.is_final(halt) => {
                self.note(halt);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Prints an error and sets the exit status. The command may go on.
    pub(super) fn report(&self, error: &Error) {
        self.raise(Status::of(error));
        match error {
            Error::Halted(Halt::Interrupted) => {}
            Error::Halted(Halt::Waiting) => self.note(error),
            _ => self.note(format_args!("error: {error}")),
        }
    }

    /// Prints a line on standard error.
    pub(super) fn note(&self, message: impl Display) {
        let is_unsafe = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
        let line = format!("lastmove: {message}\n").replace(is_unsafe, "\u{fffd}");
        let open = || streams::stderr(self.run.stop_flag());
        let print = || _ = lock(&self.notes).get_or_insert_with(open).write_all(line.as_bytes());
        self.display.hidden_during(print);
    }
}

/// `&mut &session` is the sink that library calls write to.
impl Sink for &Session {
    fn announce(&mut self, names: &[&str]) {
        lock(&self.output).writer.iter_mut().for_each(|writer| writer.announce(names));
        let checked = lock(&self.output).check_names(names.iter().copied());
        _ = self.unless_output_is_lost(checked);
    }

    fn declare(&mut self, name: &str, holds: FieldType) {
        lock(&self.output).writer.iter_mut().for_each(|writer| writer.declare(name, holds));
    }

    fn warn(&mut self, warning: &str) {
        self.note(warning);
    }

    fn prefer(&mut self, names: &[&str]) {
        lock(&self.output).writer.iter_mut().for_each(|writer| writer.prefer(names));
    }

    fn write(&mut self, row: Row) -> Result<()> {
        self.emit(row)
    }

    fn reject(&mut self, error: Error) -> Result<()> {
        self.report(&error);
        Ok(())
    }

    fn encoding(&self) -> Option<Encoding> {
        lock(&self.output).encoding().filter(|_| self.condition.get().is_none())
    }

    fn write_encoded(&mut self, rows: &EncodedRows) -> Result<()> {
        self.put_out(rows.has_unknown, |output| output.write_encoded(rows))
    }
}
