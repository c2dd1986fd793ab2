//! The words and lines of a certificate, and their way to its file.

use std::fmt::Display;
use std::fs;
use std::io::Write;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use crate::game::certificate::{Checksum, LISTED, NEW, NO_WORDS, ROUNDS_VERSION, TITLE};
use crate::run::Run;
use crate::solve::destination;
use crate::{Error, Result};

/// How much text goes to the file at a time.
const BLOCK_BYTES: usize = 1 << 16;

/// Whole lines, and then the words of one more, each with a space after it.
#[derive(Default)]
pub(crate) struct Words {
    bytes: Vec<u8>,
}

impl Words {
    #[inline]
    pub(crate) fn word(&mut self, word: impl AsRef<[u8]>) {
        self.bytes.extend_from_slice(word.as_ref());
        self.bytes.push(b' ');
    }

    pub(crate) fn number(&mut self, number: u32) {
        self.reply(number, false);
    }

    /// Writes a number that the next word goes on from, with no space between.
    pub(crate) fn begin_word(&mut self, number: u32) {
        self.number(number);
        self.bytes.pop();
    }

    /// Writes the word for a won position: its winning move, and whether what that leaves is new.
    #[inline]
    pub(crate) fn reply(&mut self, mv: u32, is_new: bool) {
        if mv >= 100 {
            self.bytes.extend_from_slice((mv / 100).to_string().as_bytes());
        }
        // Four bytes are written and some taken back, since branches here would be mispredicted.
        let (tens, units) = (b'0' + (mv / 10 % 10) as u8, b'0' + (mv % 10) as u8);
        let ending = if is_new { [NEW.as_bytes()[0], b' '] } else { [b' ', 0] };
        let word =
            u32::from_le_bytes([tens, units, ending[0], ending[1]]) >> (8 * u32::from(mv < 10));
        let length = self.bytes.len() + 2 + usize::from(mv >= 10) + usize::from(is_new);
        self.bytes.extend_from_slice(&word.to_le_bytes());
        self.bytes.truncate(length);
    }

    /// Writes the word for a lost position.
    pub(crate) fn lost(&mut self, is_new: bool) {
        self.word(if is_new { NEW } else { LISTED });
    }

    pub(super) fn close_line(&mut self) {
        if self.bytes.last() != Some(&b' ') {
            self.word(NO_WORDS);
        }
        self.bytes.pop();
        self.bytes.push(b'\n');
    }
}

/// A certificate that is being written. It dereferences to the text that is not in the file yet.
pub(crate) struct Text {
    path: PathBuf,
    file: Box<dyn Write + Send>,
    words: Words,
    checksum: Checksum,
    is_long: bool,
}

impl Text {
    /// Writes a certificate for `game`, whose lines from the root's on come from `body`. If that fails,
    /// no file is left. It has this `version` of the format, unless it turns out [long](Self::is_long).
    pub(in crate::solve) fn write(
        path: &Path,
        (game, version): (&str, u32),
        run: &Run,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        run.progress().begin("certificate", None);
        let file =
            destination::create(path, run.stop_flag()).map_err(|cause| Error::io(path, cause))?;
        let (words, checksum, is_long) = Default::default();
        let mut text = Self { path: path.into(), file, words, checksum, is_long };
        let written = (|| {
            text.line(TITLE, [version])?;
            text.line("game", [game])?;
            body(&mut text)?;
            text.flush()?;
            let last_line = text.checksum.last_line();
            writeln!(text.file, "{last_line}").map_err(|cause| Error::io(path, cause))
        })();
        // A pipe, a device or a link stays.
        if written.is_err() && fs::symlink_metadata(path).is_ok_and(|file| file.is_file()) {
            _ = fs::remove_file(path);
        }
        written
    }

    /// Writes a whole line: `heading`, then `words`.
    pub(crate) fn line(
        &mut self,
        heading: &str,
        words: impl IntoIterator<Item: Display>,
    ) -> Result<()> {
        self.word(heading);
        words.into_iter().for_each(|word| self.word(word.to_string()));
        self.end_line()
    }

    pub(crate) fn end_line(&mut self) -> Result<()> {
        self.close_line();
        self.flush_if_due()
    }

    /// Adds whole lines.
    pub(super) fn append(&mut self, lines: &Words) -> Result<()> {
        self.words.bytes.extend_from_slice(&lines.bytes);
        self.flush_if_due()
    }

    /// Whether the text has passed a block, and so may have rounds.
    pub(super) fn is_long(&self) -> bool {
        self.is_long
    }

    fn flush_if_due(&mut self) -> Result<()> {
        if self.words.bytes.len() < BLOCK_BYTES {
            return Ok(());
        }
        if !std::mem::replace(&mut self.is_long, true) {
            let title = format!("{TITLE} {ROUNDS_VERSION}");
            self.words.bytes[..title.len()].copy_from_slice(title.as_bytes());
        }
        self.flush()
    }

    fn flush(&mut self) -> Result<()> {
        self.checksum.update(&self.words.bytes);
        self.file.write_all(&self.words.bytes).map_err(|cause| Error::io(&self.path, cause))?;
        self.words.bytes.clear();
        Ok(())
    }
}

impl Deref for Text {
    type Target = Words;

    fn deref(&self) -> &Words {
        &self.words
    }
}

impl DerefMut for Text {
    fn deref_mut(&mut self) -> &mut Words {
        &mut self.words
    }
}
