//! Bytes to numbered lines.

use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use super::{Column, Entries, encoding};
use crate::{Error, Result};

/// The longest line, unless the reader asks otherwise. It holds any sparse6 graph within the limits.
const DEFAULT_LIMIT_BYTES: usize = 64 << 20;

/// A line that is not blank, without the spaces at its ends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its number in the file, from 1. Blank lines count.
    pub number: usize,
    /// Its text.
    pub text: String,
    /// How many characters of the file's line come before `text`.
    pub(super) indent: usize,
    /// How many of those are tabs.
    pub(crate) tabs: usize,
}

impl Line {
    /// Places an error that was found in [`Line::text`] in the file called `source`.
    pub fn locate(&self, mut error: Error, source: &str) -> Error {
        if let Error::Input { place, .. } = &mut error {
            place.column = place.column.map(|column| column + self.indent);
        }
        error.at_line(self.number).in_source(source)
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The lines of a text, in any common encoding, ended by LF, CRLF or CR. Blank ones are skipped.
///
/// A line that is too long comes as an [`Error::Input`], and the next line follows it.
/// Nothing follows any other error.
pub struct Lines<'a> {
    source: String,
    state: State<'a>,
    limit_bytes: usize,
    number: usize,
    /// The last line ended in CR, so an LF that comes next belongs to it.
    after_return: bool,
    put_back: VecDeque<Result<Line>>,
}

enum State<'a> {
    Unread(Box<dyn Read + Send + 'a>),
    Reading(Box<dyn BufRead + Send + 'a>),
    Ended,
}

impl Lines<'static> {
    /// The lines of the file at `path`, or of standard input if that is `-`.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Ok(Self::new(io::stdin(), "standard input"));
        }
        let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
        Ok(Self::new(file, path.display().to_string()))
    }
}

impl<'a> Lines<'a> {
    /// The lines of `bytes`, which errors call `source`.
    pub fn new(bytes: impl Read + Send + 'a, source: impl Into<String>) -> Self {
        Self {
            source: source.into(),
            state: State::Unread(Box::new(bytes)),
            limit_bytes: DEFAULT_LIMIT_BYTES,
            number: 0,
            after_return: false,
            put_back: VecDeque::new(),
        }
    }

    /// Sets the length past which a line is refused; the default is 64 MiB.
    #[must_use]
    pub fn with_limit(mut self, limit_bytes: usize) -> Self {
        self.limit_bytes = limit_bytes;
        self
    }

    /// The name of the file, for messages.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Makes `line` the next to come, after a look at it.
    pub fn put_back(&mut self, line: Result<Line>) {
        self.put_back.push_front(line);
    }

    /// Reads the rest as a file of one position a line, or a table with them in `column`.
    pub fn entries(self, column: Column) -> Entries<'a> {
        Entries::new(self, column)
    }

    /// The bytes of the next line, of which at most one past the limit are kept.
    fn next_bytes(&mut self) -> Result<Option<Vec<u8>>> {
        let mut reader = match std::mem::replace(&mut self.state, State::Ended) {
            State::Unread(bytes) => encoding::as_utf8(bytes, &self.source)?,
            State::Reading(reader) => reader,
            State::Ended => return Ok(None),
        };
        let mut line = Vec::new();
        loop {
            let buffer = match reader.fill_buf() {
                Ok([]) => return Ok((!line.is_empty()).then_some(line)),
                Ok(buffer) => buffer,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(Error::io(&self.source, error)),
            };
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                reader.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| matches!(byte, b'\n' | b'\r' | 0));
            let length = end.unwrap_or(buffer.len());
            let room = self.limit_bytes.saturating_add(1) - line.len();
            line.extend_from_slice(&buffer[..length.min(room)]);
            let Some(end) = end else {
                reader.consume(length);
                continue;
            };
            if buffer[end] == 0 {
                let error = Error::input("this is not text: it holds a NUL byte or broken UTF-16");
                return Err(error.at_line(self.number + 1).in_source(&self.source));
            }
            self.after_return = buffer[end] == b'\r';
            reader.consume(end + 1);
            self.state = State::Reading(reader);
            return Ok(Some(line));
        }
    }

    fn next_line(&mut self) -> Result<Option<Line>> {
        while let Some(bytes) = self.next_bytes()? {
            self.number += 1;
            if bytes.len() > self.limit_bytes {
                let cause =
                    format!("the line is longer than the limit of {} bytes", self.limit_bytes);
                return Err(Error::input(cause).at_line(self.number).in_source(&self.source));
            }
            let mut text = encoding::decode(bytes);
            text.truncate(text.trim_end_matches(is_blank).len());
            // A tab at the start may stand for an empty first column, so it is counted.
            let start = text.len() - text.trim_start_matches(is_blank).len();
            let lead: String = text.drain(..start).filter(|&c| c != '\u{feff}').collect();
            if !text.is_empty() {
                let (indent, tabs) = (lead.chars().count(), lead.matches('\t').count());
                return Ok(Some(Line { number: self.number, text, indent, tabs }));
            }
        }
        Ok(None)
    }
}

/// Spaces, and what is as invisible: a byte-order mark, a zero-width space, the end mark of DOS.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

impl Iterator for Lines<'_> {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.put_back.pop_front().or_else(|| self.next_line().transpose())
    }
}
