//! A certificate as lines of words.

use super::ensure;
use crate::game::certificate::{Checksum, END, NO_WORDS};
use crate::input::{Line, Lines};
use crate::{Error, Halt, Result};

/// The longest line. The edges of the largest graph take 140 MB.
const LINE_LIMIT_BYTES: usize = 256 << 20;

/// Hands out words, and remembers where the last one stood.
pub(super) struct Reader<'a, 'b> {
    lines: Lines<'a>,
    limits: &'b mut dyn FnMut(u64) -> Result<(), Halt>,
    checksum: Checksum,
    line: Option<Line>,
    /// Where in the line the last word began, and where the next begins.
    last: usize,
    next: usize,
    /// Roughly the memory that the check takes.
    held_bytes: u64,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub(super) fn new(
        lines: Lines<'a>,
        limits: &'b mut dyn FnMut(u64) -> Result<(), Halt>,
    ) -> Self {
        let (lines, checksum) = (lines.with_limit(LINE_LIMIT_BYTES), Checksum::default());
        Self { lines, limits, checksum, line: None, last: 0, next: 0, held_bytes: 0 }
    }

    /// Counts more memory as held, and asks whether the check may go on.
    pub(super) fn hold(&mut self, bytes: usize) -> Result<()> {
        self.held_bytes += bytes as u64;
        Ok((self.limits)(self.held_bytes)?)
    }

    /// Goes to the next line. This one must be used up.
    pub(super) fn next_line(&mut self) -> Result<()> {
        self.end_of_line()?;
        if let Some(line) = &self.line {
            self.checksum.update(line.text.as_bytes());
            self.checksum.update(b"\n");
        }
        let line = self.read_line()?.ok_or_else(|| Error::input("the file ends too soon"))?;
        (self.last, self.next) = (0, if line.text == NO_WORDS { NO_WORDS.len() } else { 0 });
        self.line = Some(line);
        Ok(())
    }

    /// Goes to the next line, and past the words `heading` that it must begin with.
    pub(super) fn heading(&mut self, heading: &str) -> Result<()> {
        self.next_line()?;
        ensure(self.take(heading), || format!("expected a line that begins with `{heading}`"))
    }

    /// Whether the line has another word.
    pub(super) fn has_word(&self) -> bool {
        !self.rest().is_empty()
    }

    pub(super) fn end_of_line(&mut self) -> Result<()> {
        if self.has_word() {
            return Err(Error::input(format!("{} is a word too many", quoted(self.word()?))));
        }
        Ok(())
    }

    pub(super) fn word(&mut self) -> Result<&str> {
        let (length, is_missing) = (self.peek().len(), !self.has_word());
        self.advance(length);
        ensure(!is_missing, || "the line ends too soon")?;
        ensure(length > 0, || "words must be one space apart")?;
        Ok(&self.text()[self.last..][..length])
    }

    /// Goes past `words` if they come next.
    pub(super) fn take(&mut self, words: &str) -> bool {
        let after = self.rest().strip_prefix(words);
        let found = after.is_some_and(|after| after.is_empty() || after.starts_with(' '));
        if found {
            self.advance(words.len());
        }
        found
    }

    /// The next word, which stays unread.
    pub(super) fn peek(&self) -> &str {
        let rest = self.rest();
        &rest[..rest.bytes().position(|byte| byte == b' ').unwrap_or(rest.len())]
    }

    pub(super) fn number(&mut self) -> Result<usize> {
        number(self.word()?)
    }

    /// The numbers up to the end of the line.
    pub(super) fn numbers(&mut self) -> Result<Vec<usize>> {
        std::iter::from_fn(|| self.has_word().then(|| self.number())).collect()
    }

    /// Reads the last line.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.heading(END)?;
        ensure(
            self.text() == self.checksum.last_line(),
            || "the checksum is wrong: the file has changed since it was written",
        )?;
        let Some(line) = self.read_line()? else { return Ok(()) };
        self.line = Some(line);
        Err(Error::input("the file goes on after its last line"))
    }

    /// Places a fault at the last word, unless it has a place.
    pub(super) fn locate(&self, fault: Error) -> Error {
        let source = self.lines.source();
        match (&self.line, &fault) {
            (Some(line), Error::Input { place, .. }) if place.line.is_none() => {
                line.locate(fault.at_column(line.text[..self.last].chars().count() + 1), source)
            }
            _ => fault.in_source(source),
        }
    }

    /// The next line that is no comment.
    fn read_line(&mut self) -> Result<Option<Line>> {
        self.lines.find(|line| !line.as_ref().is_ok_and(|l| l.text.starts_with('#'))).transpose()
    }

    fn text(&self) -> &str {
        self.line.as_ref().map_or("", |line| &line.text)
    }

    fn rest(&self) -> &str {
        &self.text()[self.next..]
    }

    /// Goes past `length` bytes and the space after them.
    fn advance(&mut self, length: usize) {
        (self.last, self.next) = (self.next, self.text().len().min(self.next + length + 1));
    }
}

/// A number below 2³², in decimal digits alone.
pub(super) fn number(word: &str) -> Result<usize> {
    match word.parse::<u32>() {
        Ok(number) if !word.starts_with('+') => Ok(number as usize),
        _ => Err(Error::input(format!("expected a number below 2^32, not {}", quoted(word)))),
    }
}

/// The start of a word from the file, fit for a message.
pub(super) fn quoted(word: &str) -> String {
    format!("`{}`", word.chars().take(24).flat_map(char::escape_debug).collect::<String>())
}
