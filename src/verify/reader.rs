//! A certificate as lines, with their checksum.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use super::ensure;
use super::words::{Hold, Words};
use crate::game::certificate::{Checksum, END};
use crate::input::{Line, Lines};
use crate::{Error, Result};

/// The longest line. The edges of the largest graph take 140 MB.
const LINE_LIMIT_BYTES: usize = 256 << 20;

/// Goes from line to line. It dereferences to the words of the present one.
pub(super) struct Reader<'a, 'b> {
    lines: Lines<'a>,
    checksum: Checksum,
    words: Words<'b>,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub(super) fn new(lines: Lines<'a>, hold: Hold<'b>) -> Self {
        let (lines, checksum) = (lines.with_limit(LINE_LIMIT_BYTES), Checksum::default());
        Self { lines, checksum, words: Words::new(hold) }
    }

    /// The next line, for somebody else to read. The present one must be used up.
    pub(super) fn take_line(&mut self) -> Result<Line> {
        self.end_of_line()?;
        let line = self.read_line()?.ok_or_else(|| Error::input("the file ends too soon"))?;
        self.checksum.update(line.text.as_bytes());
        self.checksum.update(b"\n");
        Ok(line)
    }

    /// Goes to the next line.
    pub(super) fn next_line(&mut self) -> Result<()> {
        self.take_line().map(|line| self.begin(Cow::Owned(line)))
    }

    /// Goes to the end of a `line` that somebody else has read.
    pub(super) fn pass(&mut self, line: Line) {
        self.begin(Cow::Owned(line));
        self.skip_line();
    }

    /// Goes to the next line, and past the words `heading` that it must begin with.
    pub(super) fn heading(&mut self, heading: &str) -> Result<()> {
        self.next_line()?;
        ensure(self.take(heading), || format!("expected a line that begins with `{heading}`"))
    }

    /// Reads the last line.
    pub(super) fn finish(&mut self) -> Result<()> {
        let last_line = self.checksum.last_line();
        self.heading(END)?;
        ensure(
            self.text() == last_line,
            || "the checksum is wrong: the file has changed since it was written",
        )?;
        let Some(line) = self.read_line()? else { return Ok(()) };
        self.begin(Cow::Owned(line));
        Err(Error::input("the file goes on after its last line"))
    }

    pub(super) fn source(&self) -> &str {
        self.lines.source()
    }

    /// The next line that is no comment.
    fn read_line(&mut self) -> Result<Option<Line>> {
        self.lines.find(|line| !line.as_ref().is_ok_and(|l| l.text.starts_with('#'))).transpose()
    }
}

impl<'b> Deref for Reader<'_, 'b> {
    type Target = Words<'b>;

    fn deref(&self) -> &Words<'b> {
        &self.words
    }
}

impl<'b> DerefMut for Reader<'_, 'b> {
    fn deref_mut(&mut self) -> &mut Words<'b> {
        &mut self.words
    }
}
