//! What can go wrong, and where.

use std::fmt;
use std::io;
use std::path::PathBuf;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is malformed, ambiguous, or past a documented limit.
    #[error("{place}{cause}")]
    #[non_exhaustive]
    Input {
        /// Where the fault is.
        place: Place,
        /// What the fault is.
        cause: String,
    },
    /// A stored file (a checkpoint, a shard, a certificate) is damaged, foreign or in use.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Stored {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The operating system refused to read or write.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file, or a name such as `standard output`.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// A limit on time or memory, or the user, stopped the work.
    #[error(transparent)]
    Halted(#[from] Halt),
}

impl Error {
    /// Bad input whose place is not known yet: callers add it with [`Error::at_line`] and its kin.
    pub fn input(cause: impl Into<String>) -> Self {
        Self::Input { place: Place::default(), cause: cause.into() }
    }

    pub(crate) fn stored(path: impl Into<PathBuf>, cause: impl Into<String>) -> Self {
        Self::Stored { path: path.into(), cause: cause.into() }
    }

    /// A [`Halt`] that ended a read or a write comes out as itself.
    pub(crate) fn io(path: impl Into<PathBuf>, cause: io::Error) -> Self {
        cause.downcast().map_or_else(|cause| Self::Io { path: path.into(), cause }, Self::Halted)
    }

    /// Names the column of bad input, counted in characters from 1, unless one is named already.
    #[must_use]
    pub fn at_column(self, column: usize) -> Self {
        self.placed(|place| _ = place.column.get_or_insert(column))
    }

    /// Places the error of a piece of text in the whole, where the piece starts in `column`.
    pub(crate) fn starting_at(self, column: usize) -> Self {
        self.placed(|place| place.column = Some(column + place.column.unwrap_or(1) - 1))
    }

    /// Names the line of bad input, counted from 1, unless one is named already.
    #[must_use]
    pub fn at_line(self, line: usize) -> Self {
        self.placed(|place| _ = place.line.get_or_insert(line))
    }

    /// Names the file or argument that holds bad input, unless one is named already.
    #[must_use]
    pub fn in_source(self, source: impl Into<String>) -> Self {
        self.placed(|place| _ = place.source.get_or_insert(source.into()))
    }

    /// Names the file or argument that holds bad input, in place of any other.
    pub(crate) fn moved_to(self, source: &str) -> Self {
        self.placed(|place| place.source = Some(source.to_owned()))
    }

    fn placed(mut self, fill: impl FnOnce(&mut Place)) -> Self {
        if let Self::Input { place, .. } = &mut self {
            fill(place);
        }
        self
    }
}

/// Where bad input is, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file or argument.
    pub source: Option<String>,
    /// The line, from 1.
    pub line: Option<usize>,
    /// The column, in characters from 1.
    pub column: Option<usize>,
}

/// Writes the start of a message, such as `boards.txt, line 3, column 7: `.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line}"));
        let column = self.column.map(|column| format!("column {column}"));
        let parts: Vec<String> =
            [self.source.clone(), line, column].into_iter().flatten().collect();
        if parts.is_empty() { Ok(()) } else { write!(f, "{}: ", parts.join(", ")) }
    }
}

/// Why work stopped before it had an answer. What it leaves open is `unknown`, never a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// The time limit passed.
    #[error("the time limit passed")]
    Timeout,
    /// The memory budget cannot hold what the work must keep.
    #[error("the memory budget is too small{}", forecast(*needed_bytes))]
    Memory {
        /// A budget below this will not do. A whole number of MiB is a forecast of all that the job
        /// needs. Any other is just the size at which work that was still growing had to stop.
        needed_bytes: u64,
    },
    /// The stop flag was raised, as by Ctrl-C.
    #[error("interrupted")]
    Interrupted,
    /// A game gave the fast search a key that its [`Layout`](crate::table::Layout) has no room for.
    #[error("the game made a key that is wider than its layout")]
    WideKey,
    /// A shard [in steps](crate::census::Plan::in_steps) needs a layer that others have yet to finish.
    #[error("this step is done: run the shard again once the others have done theirs")]
    Waiting,
}

impl Halt {
    /// The halt of work that has passed `bytes`, and might have grown much further.
    pub(crate) const fn past(bytes: u64) -> Self {
        Self::Memory { needed_bytes: bytes | 1 }
    }
}

fn forecast(needed_bytes: u64) -> String {
    match (needed_bytes >> 20, needed_bytes % (1 << 20)) {
        (mebibytes, 0) => format!(": this needs at least {mebibytes} MiB"),
        _ => String::new(),
    }
}
