//! Opens the file of an output, which may be a name for one of the process's own streams.
//!
//! If standard output is redirected to a file, creating `/dev/stdout` would empty that file and
//! write from its start, over whatever the stream writes. So such an output goes to the stream.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::run::pipe;

const STANDARD_OUTPUT: [&str; 3] = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
const STANDARD_ERROR: [&str; 3] = ["/dev/stderr", "/dev/fd/2", "/proc/self/fd/2"];

/// The stream that `path` names, if that is redirected to a file.
pub(crate) fn redirected_stream(path: &Path) -> Option<Box<dyn Write + Send>> {
    let is_among = |names: [&str; 3]| {
        cfg!(unix) && names.iter().any(|name| path == Path::new(name)) && path.is_file()
    };
    if is_among(STANDARD_OUTPUT) {
        Some(Box::new(io::stdout()))
    } else if is_among(STANDARD_ERROR) {
        Some(Box::new(io::stderr()))
    } else {
        None
    }
}

/// What [`pipe::create`] gives, unless `path` names a redirected stream.
pub(crate) fn create(path: &Path, stop: Arc<AtomicBool>) -> io::Result<Box<dyn Write + Send>> {
    redirected_stream(path).map_or_else(|| pipe::create(path, stop), Ok)
}
