//! The files that a command line names, checked before anything is written: no output may be an
//! input, or another output.
//!
//! A flag is known by its name and by that of its value, so every `FILE` that is not listed as an
//! output is kept as an input.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use same_file::Handle;

use super::Cli;
use super::extensions::{self, Content};
use crate::games::domineering::Board;
use crate::run::pipe::is_pipe;
use crate::solve::destination::redirected_stream;
use crate::{Error, Result};

/// A file, with the flag that names it.
struct Named {
    flag: String,
    path: PathBuf,
}

/// An output that is a regular file.
struct Opened {
    /// What messages call it.
    name: String,
    file: Handle,
    /// It is written through standard output or error, so it only adds to what they have written.
    is_stream: bool,
}

#[derive(Default)]
pub(super) struct Files {
    inputs: Vec<PathBuf>,
    /// The folders of checkpoints and shards.
    folders: Vec<PathBuf>,
    outputs: Vec<(Named, Content)>,
    /// The rows go to a file of `--output`, and not to standard output.
    has_output: bool,
    pub(super) is_dry_run: bool,
}

impl Files {
    /// The files of a command line. One that is not valid has none.
    pub(super) fn named_in(words: impl IntoIterator<Item = OsString>) -> Self {
        let (mut files, mut program) = (Self::default(), Cli::command());
        let Ok(matches) = program.try_get_matches_from_mut(words) else { return files };
        let (mut command, mut matches) = (&program, &matches);
        while let Some((name, inner)) = matches.subcommand() {
            (command, matches) = (command.find_subcommand(name).unwrap_or(command), inner);
        }
        files.is_dry_run = matches!(matches.try_get_one("dry_run"), Ok(Some(&true)));
        for argument in command.get_arguments() {
            let Some([value_name]) = argument.get_value_names() else { continue };
            for value in matches.get_raw(argument.get_id().as_str()).into_iter().flatten() {
                let (flag, text) =
                    (argument.get_long().unwrap_or_default(), value.to_string_lossy());
                let named = Named { flag: format!("--{flag}"), path: value.into() };
                match (flag, value_name.as_str()) {
                    ("output", _) if value == "-" => {}
                    ("output", _) => {
                        files.has_output = true;
                        files.outputs.push((named, Content::Rows));
                    }
                    ("manifest" | "save", _) => files.outputs.push((named, Content::Json)),
                    ("certificate", _) => files.outputs.push((named, Content::Certificate)),
                    ("plot" | "flamegraph", _) => files.outputs.push((named, Content::Svg)),
                    (_, "FILE") => files.inputs.push(named.path),
                    (_, "DIR") => files.folders.push(named.path),
                    (_, "BOARD" | "GRID") if text.parse::<Board>().is_ok() => {}
                    (_, "BOARD" | "GRID" | "GRAPH") => files.inputs.push(text.trim().into()),
                    _ => {}
                }
            }
        }
        files
    }

    /// Keeps the inputs of `other` too.
    pub(super) fn with_inputs_of(mut self, other: Self) -> Self {
        self.inputs.extend(other.inputs);
        self
    }

    /// Refuses an output that has the extension of another format, cannot be written, or is
    /// another of the files. It leaves every file as it was.
    pub(super) fn check(mut self) -> Result<()> {
        for (Named { flag, path }, content) in &self.outputs {
            extensions::check(path, *content).map_err(|error| error.in_source(flag))?;
        }
        let is_stream = |path: &PathBuf| {
            path == "-" || path.starts_with("/dev/fd") || path == "/dev/stdin" || is_pipe(path)
        };
        if self.is_dry_run && self.inputs.iter().any(is_stream) {
            return Err(Error::input(
                "--dry-run reads its input several times: save it in a file first",
            ));
        }
        self.inputs.retain(|path| path == "-" || path.is_file());
        // Only files that exist can be compared, so new outputs are made, empty, for this while.
        let mut made = Vec::new();
        let checked = self.open_outputs(&mut made).and_then(|outputs| self.compare(&outputs));
        made.into_iter().for_each(|path| _ = fs::remove_file(path));
        checked
    }

    /// Each output that is a regular file. Devices and pipes lose nothing.
    fn open_outputs(&self, made: &mut Vec<PathBuf>) -> Result<Vec<Opened>> {
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|m| m.is_file());
        let redirected = Handle::stdout().ok().filter(|handle| !self.has_output && is_file(handle));
        let standard = |file| Opened { name: "standard output".into(), file, is_stream: true };
        let mut outputs = Vec::from_iter(redirected.map(standard));
        for (Named { flag, path }, content) in &self.outputs {
            let name = format!("{flag} {}", path.display());
            // The profiler creates its file itself.
            let is_stream = flag != "--flamegraph" && redirected_stream(path).is_some();
            match open(path, made) {
                Ok(file) => outputs.extend(file.map(|file| Opened { name, file, is_stream })),
                // A picture that cannot be written is reported then, and costs no row.
                Err(_) if *content == Content::Svg => {}
                Err(cause) => return Err(Error::io(path, cause)),
            }
        }
        Ok(outputs)
    }

    fn compare(&self, outputs: &[Opened]) -> Result<()> {
        let keep = |outputs: &[Opened], file: &Handle, name: &str, is_stream: bool| {
            let overwrites =
                |output: &&Opened| output.file == *file && !(output.is_stream && is_stream);
            outputs.iter().find(overwrites).map_or(Ok(()), |output| {
                Err(Error::input(format!("{} would overwrite {name}", output.name)))
            })
        };
        for (index, Opened { name, file, is_stream }) in outputs.iter().enumerate() {
            keep(&outputs[index + 1..], file, name, *is_stream)?;
        }
        let stored = self.folders.iter().flat_map(|folder| stored_files(folder));
        for path in self.inputs.iter().cloned().chain(stored.filter(|_| !outputs.is_empty())) {
            let (file, name) = match path == Path::new("-") {
                true => (Handle::stdin(), "the file on standard input".to_owned()),
                false => (Handle::from_path(&path), format!("the input {}", path.display())),
            };
            // An input that cannot be opened is reported when it is read.
            file.map_or(Ok(()), |file| keep(outputs, &file, &name, false))?;
        }
        Ok(())
    }
}

/// Opens an output without changing it, unless it is a device or a pipe. A new one joins `made`.
fn open(path: &Path, made: &mut Vec<PathBuf>) -> io::Result<Option<Handle>> {
    let found = path.metadata();
    if found.as_ref().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Ok(None);
    }
    let file = File::options().append(true).create(true).open(path)?;
    if found.is_err() {
        made.push(path.canonicalize()?);
    }
    Handle::from_file(file).map(Some)
}

/// What a checkpoint keeps in `folder`, where a user may keep other files too. A file in the place
/// of the folder counts as well.
fn stored_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_stored = |name: &str| {
        let is_hash = |digits: &str| digits.len() == 16 && u64::from_str_radix(digits, 16).is_ok();
        ["lastmove.job", "lastmove.lock", "lastmove.status", "census.state", "moves", "answered"]
            .contains(&name)
            || name.strip_prefix("table-").is_some_and(is_hash)
            || (name.starts_with("stage-") && name.contains(".part-"))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let stored = entries.filter(move |entry| is_stored(&entry.file_name().to_string_lossy()));
    stored.map(|entry| entry.path()).chain([folder.to_owned()]).filter(|path| path.is_file())
}
