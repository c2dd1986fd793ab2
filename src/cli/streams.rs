//! The files of a command and the standard streams, opened so that a signal ends any wait on them.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::input::Lines;
use crate::run::pipe::{Pipe, is_pipe};
use crate::solve::destination::create;
use crate::{Error, Result};

const STANDARD_INPUT: &str = "standard input";

/// What [`Lines::open`] gives.
pub(super) fn lines(path: &Path, stop: Arc<AtomicBool>) -> Result<Lines<'static>> {
    if path == Path::new("-") {
        let pipe = Pipe::reader(|| Ok(io::stdin()), stop);
        Ok(Lines::new(pipe.map_err(|cause| Error::io(STANDARD_INPUT, cause))?, STANDARD_INPUT))
    } else if is_pipe(path) {
        let owned = path.to_owned();
        let pipe = Pipe::reader(|| File::open(owned), stop);
        Ok(Lines::new(pipe.map_err(|cause| Error::io(path, cause))?, path.display().to_string()))
    } else {
        Lines::open(path)
    }
}

/// Replaces the content of the file at `path`.
pub(super) fn write(path: &Path, text: &str, stop: Arc<AtomicBool>) -> Result<()> {
    let written = create(path, stop)
        .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.flush()));
    written.map_err(|cause| Error::io(path, cause))
}

pub(super) fn stdout(stop: Arc<AtomicBool>) -> Box<dyn Write + Send> {
    standard(io::stdout, "/dev/stdout", stop)
}

pub(super) fn stderr(stop: Arc<AtomicBool>) -> Box<dyn Write + Send> {
    standard(io::stderr, "/dev/stderr", stop)
}

/// A process that is refused a further thread must still be able to print.
fn standard<S: Write + Send + 'static>(
    stream: fn() -> S,
    path: &str,
    stop: Arc<AtomicBool>,
) -> Box<dyn Write + Send> {
    match (!Path::new(path).is_file()).then(|| Pipe::writer(move || Ok(stream()), stop)) {
        Some(Ok(pipe)) => Box::new(pipe),
        _ => Box::new(stream()),
    }
}
