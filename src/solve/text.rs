//! The lines and words of a certificate, on their way to its file.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::game::certificate::{Checksum, LISTED, NEW, NO_WORDS, TITLE, VERSION};
use crate::run::Run;
use crate::{Error, Result};

/// How much text goes to the file at a time.
const BLOCK_BYTES: usize = 1 << 16;

/// A certificate in the making.
pub(crate) struct Text {
    path: PathBuf,
    file: File,
    /// The lines that are not in the file yet, then the words of this one, each with a space after it.
    bytes: Vec<u8>,
    checksum: Checksum,
}

impl Text {
    /// Writes a certificate for `game`, whose lines from the root's on come from `body`. If that
    /// fails, no file is left.
    pub(super) fn write(
        path: &Path,
        game: &str,
        run: &Run,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        run.progress().begin("certificate", None);
        let file = File::create(path).map_err(|cause| Error::io(path, cause))?;
        let mut text =
            Self { path: path.into(), file, bytes: Vec::new(), checksum: Checksum::default() };
        let written = (|| {
            text.line(TITLE, [VERSION])?;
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

    pub(crate) fn end_line(&mut self) -> Result<()> {
        if self.bytes.last() != Some(&b' ') {
            self.word(NO_WORDS);
        }
        self.bytes.pop();
        self.bytes.push(b'\n');
        if self.bytes.len() >= BLOCK_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        self.checksum.update(&self.bytes);
        self.file.write_all(&self.bytes).map_err(|cause| Error::io(&self.path, cause))?;
        self.bytes.clear();
        Ok(())
    }
}
