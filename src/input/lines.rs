//! Bytes to numbered lines.

use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Result};

/// The longest line, unless the caller sets another limit.
const DEFAULT_LIMIT_BYTES: usize = 64 << 20;
const BUFFER_BYTES: usize = 1 << 16;

const NOT_TEXT: &str = "this is not text in UTF-8 or UTF-16, for it holds a NUL byte: \
                        if it is compressed, unpack it; if it is a workbook, save it as CSV";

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
    pub fn locate(&self, error: Error, source: &str) -> Error {
        self.place(error).in_source(source)
    }

    /// As [`Line::locate`], for a caller that names the file later.
    pub(crate) fn place(&self, mut error: Error) -> Error {
        if let Error::Input { place, .. } = &mut error {
            place.column = place.column.map(|column| column + self.indent);
        }
        error.at_line(self.number)
    }

    /// How many empty fields were trimmed from the start of the line, if `delimiter` splits it.
    pub(crate) fn trimmed_fields(&self, delimiter: char) -> usize {
        if delimiter == '\t' { self.tabs } else { 0 }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The lines of a text, ended by LF, CRLF or CR. Blank ones are skipped.
///
/// The text is in UTF-8 or UTF-16. A line that is neither is read as Windows-1252.
///
/// A line that is too long comes as an [`Error::Input`], and the next line follows it.
/// Nothing follows any other error.
pub struct Lines<'a> {
    source: String,
    stream: ByteStream<'a>,
    is_utf16: bool,
    limit_bytes: usize,
    number: usize,
    /// The last line ended in CR, so an LF that comes next belongs to it.
    after_return: bool,
    /// Lines that were read and handed back. They come before those of the stream.
    lookahead: VecDeque<Result<Line>>,
}

enum ByteStream<'a> {
    Unopened(Box<dyn Read + Send + 'a>),
    Reading(Box<dyn BufRead + Send + 'a>),
    Ended,
}

impl Lines<'static> {
    /// The lines of the file at `path`, or of standard input if that is `-`.
    ///
    /// # Errors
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
            stream: ByteStream::Unopened(Box::new(bytes)),
            is_utf16: false,
            limit_bytes: DEFAULT_LIMIT_BYTES,
            number: 0,
            after_return: false,
            lookahead: VecDeque::new(),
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

    /// Hands back `lines`, which then come again in the same order.
    pub(crate) fn unread(&mut self, lines: impl DoubleEndedIterator<Item = Result<Line>>) {
        lines.rev().for_each(|line| self.lookahead.push_front(line));
    }

    /// Buffers `bytes`, through a decoder if they are UTF-16.
    ///
    /// Other text bypasses the decoder, which would wait for a third byte: the first line from a
    /// pipe may have two, and the next may come much later.
    fn open_stream(
        &mut self,
        mut bytes: Box<dyn Read + Send + 'a>,
    ) -> Result<Box<dyn BufRead + Send + 'a>> {
        let mut start = Vec::new();
        let read = bytes.by_ref().take(2).read_to_end(&mut start);
        read.map_err(|cause| Error::io(&self.source, cause))?;
        // Without a byte-order mark, UTF-16 shows in the zero byte of its first character.
        let utf16 = match start[..] {
            [1..=0xff, 0] => Some(UTF_16LE),
            [0, 1..=0xff] => Some(UTF_16BE),
            _ => Encoding::for_bom(&start).map(|(encoding, _)| encoding),
        };
        self.is_utf16 = utf16.is_some();
        let bytes = Cursor::new(start).chain(bytes);
        Ok(if self.is_utf16 {
            Box::new(BufReader::new(DecodeReaderBytesBuilder::new().encoding(utf16).build(bytes)))
        } else {
            Box::new(BufReader::with_capacity(BUFFER_BYTES, bytes))
        })
    }

    /// An error about the line that is being read.
    fn refuse(&self, cause: &str) -> Error {
        Error::input(cause).at_line(self.number + 1).in_source(&self.source)
    }

    /// The bytes of the next line, of which at most one past the limit are kept.
    fn next_bytes(&mut self) -> Result<Option<Vec<u8>>> {
        let mut reader = match std::mem::replace(&mut self.stream, ByteStream::Ended) {
            ByteStream::Unopened(bytes) => self.open_stream(bytes)?,
            ByteStream::Reading(reader) => reader,
            ByteStream::Ended => return Ok(None),
        };
        let mut line = Vec::new();
        loop {
            let buffer = match reader.fill_buf() {
                // The decoder turns half a character into U+FFFD, which could pass for part of a name.
                Ok([]) if self.is_utf16 && line.ends_with("\u{fffd}".as_bytes()) => {
                    return Err(self.refuse("the file ends in the middle of a UTF-16 character"));
                }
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
            if self.number == 0
                && let Some(cause) = super::binary::refusal(&line)
            {
                return Err(self.refuse(&cause));
            }
            if buffer[end] == 0 {
                return Err(self.refuse(NOT_TEXT));
            }
            self.after_return = buffer[end] == b'\r';
            reader.consume(end + 1);
            self.stream = ByteStream::Reading(reader);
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
            let mut text = String::from_utf8(bytes).unwrap_or_else(|not_utf8| {
                WINDOWS_1252.decode_without_bom_handling(not_utf8.as_bytes()).0.into_owned()
            });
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

/// White space, a byte-order mark, a zero-width space, or the Ctrl-Z that ends a DOS file.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

impl Iterator for Lines<'_> {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.lookahead.pop_front().or_else(|| self.next_line().transpose())
    }
}
