//! Writes a certificate: its text, and the proof that it holds.
//!
//! The proof comes from a second pass over a solved position, which visits the lost positions that
//! it needs, the latest listed first, and asks the solver for a winning move at each won one. So
//! it does not matter what the table has dropped, or which thread found what.

use std::fmt::Display;
use std::fs;
use std::hash::Hash;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::destination;
use crate::game::certificate::{Checksum, LISTED, NEW, NO_WORDS, TITLE};
use crate::run::{BudgetedMap, Run};
use crate::search::{Knowledge, Solver};
use crate::{Error, Halt, Result};

/// How much text goes to the file at a time.
const BLOCK_BYTES: usize = 1 << 16;

/// The lines and words of a certificate, on their way to its file.
pub(crate) struct Text {
    path: PathBuf,
    file: Box<dyn Write + Send>,
    /// The lines that are not in the file yet, then the words of this one, each with a space after it.
    bytes: Vec<u8>,
    checksum: Checksum,
}

impl Text {
    /// Writes a certificate for `game` in a `version` of the format, whose lines from the root's on
    /// come from `body`. If that fails, no file is left.
    pub(super) fn write(
        path: &Path,
        (game, version): (&str, u32),
        run: &Run,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        run.progress().begin("certificate", None);
        let file =
            destination::create(path, run.stop_flag()).map_err(|cause| Error::io(path, cause))?;
        let mut text =
            Self { path: path.into(), file, bytes: Vec::new(), checksum: Checksum::default() };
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

/// How many lines pass between two looks at the clock.
const LINES_PER_CHECK: u64 = 16;

/// The lost positions that a certificate has listed, by their keys, and those that await their line.
pub(crate) struct LostPositions<K, P> {
    keys: BudgetedMap<K, ()>,
    waiting: Vec<P>,
    run: Run,
    lines: u64,
}

impl<K: Eq + Hash, P> LostPositions<K, P> {
    pub(crate) fn new(run: &Run) -> Self {
        let keys = BudgetedMap::with_free_bytes(run, 1 << 20);
        Self { keys, waiting: Vec::new(), run: run.clone(), lines: 0 }
    }

    #[inline]
    pub(crate) fn contains(&self, key: &K) -> bool {
        self.keys.get(key).is_some()
    }

    /// Lists the position with this key, and returns whether it is new. If so, its `heap_bytes` are
    /// charged to the budget, and it must be [pushed](Self::push).
    #[inline]
    pub(crate) fn insert(&mut self, key: K, heap_bytes: usize) -> Result<bool, Halt> {
        let is_new = self.keys.insert(key, ())?.is_none();
        if is_new && heap_bytes > 0 {
            self.keys.charge(heap_bytes)?;
        }
        Ok(is_new)
    }

    #[inline]
    pub(crate) fn push(&mut self, position: P) {
        self.waiting.push(position);
    }

    /// The position whose line comes next, unless a limit of the run has come first.
    #[inline]
    pub(crate) fn pop(&mut self) -> Result<Option<P>, Halt> {
        self.lines += 1;
        if self.lines.is_multiple_of(LINES_PER_CHECK) {
            self.run.progress().advance(LINES_PER_CHECK);
            self.run.check()?;
        }
        Ok(self.waiting.pop())
    }
}

/// What a game puts in a proof: the mirror of the checker's rules.
pub(crate) trait Prover: Sized {
    type Position;
    type Key: Eq + Hash;

    /// Two positions may share a key only if the checker takes them for the same.
    fn key(&self, position: &Self::Position) -> Self::Key;

    /// What a position and its key hold on the heap.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }

    /// A move that wins `position`, as the checker numbers it, and what it leaves.
    fn winning_move(&mut self, position: &Self::Position) -> Result<(u32, Self::Position)>;

    /// Writes the words of a lost position's line: a theorem, or one word for each move.
    fn write_lost(&mut self, position: &Self::Position, proof: &mut Proof<Self>) -> Result<()>;
}

/// A proof in the making.
pub(crate) struct Proof<'a, R: Prover> {
    pub(crate) text: &'a mut Text,
    lost: LostPositions<R::Key, R::Position>,
}

impl<'a, R: Prover> Proof<'a, R> {
    /// Writes all that follows the outcome. Each claim is a position, and whether the mover wins.
    pub(crate) fn write(
        prover: &mut R,
        claims: impl IntoIterator<Item = (R::Position, bool)>,
        text: &'a mut Text,
        run: &Run,
    ) -> Result<()> {
        let mut proof = Self { text, lost: LostPositions::new(run) };
        for (position, is_won) in claims {
            run.check()?;
            if is_won {
                proof.write_won(prover, &position)?;
            } else {
                let is_new = proof.list(prover, position)?;
                proof.text.lost(is_new);
            }
        }
        proof.text.end_line()?;
        while let Some(position) = proof.lost.pop()? {
            prover.write_lost(&position, &mut proof)?;
            proof.text.end_line()?;
        }
        Ok(())
    }

    /// Writes the word for a won position: the prover's winning move.
    pub(crate) fn write_won(&mut self, prover: &mut R, position: &R::Position) -> Result<()> {
        let reply = prover.winning_move(position)?;
        self.write_reply(prover, reply)
    }

    /// Writes the number of a winning move, and lists what it leaves.
    pub(crate) fn write_reply(&mut self, prover: &R, (mv, left): (u32, R::Position)) -> Result<()> {
        let is_new = self.list(prover, left)?;
        self.text.reply(mv, is_new);
        Ok(())
    }

    fn list(&mut self, prover: &R, position: R::Position) -> Result<bool, Halt> {
        let is_new = self.lost.insert(prover.key(&position), prover.heap_bytes(&position))?;
        if is_new {
            self.lost.push(position);
        }
        Ok(is_new)
    }
}

/// The proof that cites no theorem, for any game. A move's number is its place in the natural order.
impl<K: Knowledge> Prover for Solver<K> {
    type Position = K::Position;
    type Key = K::Position;

    fn key(&self, position: &K::Position) -> K::Position {
        position.clone()
    }

    fn heap_bytes(&self, _: &K::Position) -> usize {
        2 * self.game().heap_bytes()
    }

    fn winning_move(&mut self, position: &K::Position) -> Result<(u32, K::Position)> {
        let winner = Solver::winning_move(self, position)?.ok_or_else(contradiction)?;
        let number = self.game().moves(position).position(|mv| mv == winner);
        Ok((number.ok_or_else(contradiction)? as u32, self.game().play(position, winner)))
    }

    fn write_lost(&mut self, position: &K::Position, proof: &mut Proof<Self>) -> Result<()> {
        let game = self.game();
        let children: Vec<_> = game.moves(position).map(|mv| game.play(position, mv)).collect();
        children.iter().try_for_each(|child| proof.write_won(self, child))
    }
}

/// The error for a step of a proof that the solver denies, though its answer rests on it.
pub(crate) fn contradiction() -> Error {
    super::contradiction_in("certificate")
}
