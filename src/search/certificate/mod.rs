//! Writes certificates. Each game's `certificate` module says what goes in them.
//!
//! A certificate comes from a second pass over a solved position. It goes breadth first through the
//! lost positions that the proof needs, and asks the solver for a winning move at each won one. So
//! it does not matter what the table has dropped, or which thread found what.

pub(crate) mod format;

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::{self, File};
use std::hash::Hash;
use std::io::Write;
use std::path::{Path, PathBuf};

use ahash::AHashSet;

use crate::run::{Reservation, Run};
use crate::{Error, Result};
use format::{Checksum, LISTED, NEW, NO_WORDS, TITLE, VERSION};

/// How much text goes to the file at a time.
const BLOCK_BYTES: usize = 1 << 16;

/// A certificate in the making, for positions `P`. Two positions may share a key `K` only if the
/// checker takes them for the same. Unless it is finished, its file is removed.
pub(crate) struct Certificate<P, K> {
    pub(crate) text: Text,
    listed: AHashSet<K>,
    /// The listed positions that have no line yet.
    waiting: VecDeque<P>,
    /// The heap memory of one position or key.
    heap_bytes: usize,
    memory: Reservation,
    run: Run,
}

impl<P, K: Eq + Hash> Certificate<P, K> {
    /// Opens the file, and leaves the text at the start of the root's lines.
    pub(crate) fn create(path: &Path, game: &str, heap_bytes: usize, run: &Run) -> Result<Self> {
        let mut text = Text::create(path)?;
        text.line(TITLE, [VERSION])?;
        text.line("game", [game])?;
        run.progress().begin("certificate", None);
        let (listed, waiting, memory) = (AHashSet::new(), VecDeque::new(), run.reservation());
        Ok(Self { text, listed, waiting, heap_bytes, memory, run: run.clone() })
    }

    /// Whether the position with this key is listed already, so that it costs no further line.
    #[inline]
    pub(crate) fn is_listed(&self, key: &K) -> bool {
        self.listed.contains(key)
    }

    /// Writes the word for a won position: the move that leaves the lost position `left`.
    #[inline]
    pub(crate) fn reply(&mut self, mv: u32, key: K, left: P) {
        self.text.number(mv);
        if self.listed.insert(key) {
            self.text.bytes.extend_from_slice(NEW.as_bytes());
            self.waiting.push_back(left);
        }
    }

    /// Writes the word for a lost position.
    pub(crate) fn lost(&mut self, key: K, position: P) {
        let is_new = self.listed.insert(key);
        self.text.word(if is_new { NEW } else { LISTED });
        self.waiting.extend(is_new.then_some(position));
    }

    /// Ends the line. Returns the position that the next line is about, or else finishes the file.
    pub(crate) fn next_position(&mut self) -> Result<Option<P>> {
        self.text.end_line()?;
        if self.text.lines % 64 == 0 || self.heap_bytes > 0 {
            self.run.check()?;
            // While the set grows, it holds its old slots beside twice as many new ones.
            let slots = self.listed.capacity().max(self.listed.len() * 3 / 2) * 8 / 7;
            let set = slots * (size_of::<K>() + 1) + self.listed.len() * self.heap_bytes;
            let queue = self.waiting.capacity() * (size_of::<P>() + self.heap_bytes);
            self.memory.resize((set + queue) as u64)?;
        }
        let position = self.waiting.pop_front();
        match position {
            Some(_) => self.run.progress().advance(1),
            None => self.text.finish()?,
        }
        Ok(position)
    }
}

/// Lines of words, on their way to a file.
pub(crate) struct Text {
    path: PathBuf,
    file: File,
    /// Whole lines that are not written yet, then the words of this one.
    bytes: Vec<u8>,
    line_start: usize,
    lines: u64,
    checksum: Checksum,
    is_finished: bool,
}

impl Text {
    fn create(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.into(),
            file: File::create(path).map_err(|cause| Error::io(path, cause))?,
            bytes: Vec::new(),
            line_start: 0,
            lines: 0,
            checksum: Checksum::default(),
            is_finished: false,
        })
    }

    /// Writes a whole line: `heading`, then `words`.
    pub(crate) fn line(
        &mut self,
        heading: &str,
        words: impl IntoIterator<Item: Display>,
    ) -> Result<()> {
        self.word(heading);
        words.into_iter().for_each(|word| self.word(&word.to_string()));
        self.end_line()
    }

    #[inline]
    pub(crate) fn word(&mut self, word: &str) {
        if self.bytes.len() > self.line_start {
            self.bytes.push(b' ');
        }
        self.bytes.extend_from_slice(word.as_bytes());
    }

    #[inline]
    pub(crate) fn number(&mut self, number: u32) {
        self.word("");
        self.digits(number);
    }

    /// Goes on with the last word.
    #[inline]
    pub(crate) fn letter(&mut self, letter: u8) {
        self.bytes.push(letter);
    }

    /// Goes on with the last word, in decimal.
    #[inline]
    pub(crate) fn digits(&mut self, number: u32) {
        if number >= 100 {
            self.digits(number / 100);
        }
        if number >= 10 {
            self.letter(b'0' + (number / 10 % 10) as u8);
        }
        self.letter(b'0' + (number % 10) as u8);
    }

    fn end_line(&mut self) -> Result<()> {
        if self.bytes.len() == self.line_start {
            self.word(NO_WORDS);
        }
        self.letter(b'\n');
        if self.bytes.len() >= BLOCK_BYTES {
            self.flush()?;
        }
        (self.line_start, self.lines) = (self.bytes.len(), self.lines + 1);
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.checksum.update(&self.bytes);
        self.file.write_all(&self.bytes).map_err(|cause| Error::io(&self.path, cause))?;
        self.bytes.clear();
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.flush()?;
        let last_line = self.checksum.last_line();
        writeln!(self.file, "{last_line}").map_err(|cause| Error::io(&self.path, cause))?;
        self.is_finished = true;
        Ok(())
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        // A pipe or a device stays, and so does a link to one.
        if !self.is_finished && fs::symlink_metadata(&self.path).is_ok_and(|file| file.is_file()) {
            _ = fs::remove_file(&self.path);
        }
    }
}
