//! The rows of a batch that its checkpoint keeps, so that a later run solves only what is missing.
//!
//! A row is kept under the 128-bit XXH3 of its position, its question and every option that can
//! change it, and not under its line. So the input may be edited between runs, and a row is never
//! given for another question. Limits are no part of the key, since a row that met one is not kept.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::sync::Mutex;

use xxhash_rust::xxh3::Xxh3Default;

use super::{Options, Solution, Solvable};
use crate::Result;
use crate::report::{Cell, Row};
use crate::run::{FileKind, Journal, Run, encode, lock};

const KIND: FileKind = FileKind { name: "answered", version: 1 };
const FILE: &str = "answered";

/// The fields of a row, and its picture.
type Record = (Vec<(Cow<'static, str>, Cell)>, Option<String>);

pub(crate) struct AnsweredRows<'a, P: Solvable> {
    /// `None` if no rows are kept.
    journal: Option<Mutex<Journal>>,
    question: &'a P::Question,
    /// The options in words, which start every key. Rows are kept under the first spelling, and
    /// found under any.
    spellings: Vec<String>,
}

impl<'a, P: Solvable> AnsweredRows<'a, P> {
    /// The rows in the checkpoint of `run`, if it has one. `has_stats` says whether rows end with
    /// the counters.
    pub(crate) fn open(options: &'a Options<P>, has_stats: bool, run: &Run) -> Result<Self> {
        let Options { all, shortcuts, order, question, line, timeout: _, certificate: _ } = options;
        let without = shortcuts.switched_off();
        let order = order.as_ref().map_or("", |order| order.text().unwrap_or("(in Rust)"));
        // Only `line` adds a word, so that checkpoints of format 1 keep their key.
        let line = if *line { "line\0" } else { "" };
        let spell = |space| {
            format!("{line}all {all}\0stats {has_stats}\0without {without}\0order {space}{order}\0")
        };
        // Such a checkpoint may have a space before an order that starts with a minus.
        let spaced = order.starts_with('-').then(|| spell(" "));
        let spellings = [spell("")].into_iter().chain(spaced).collect();
        let journal = run.checkpoint().map(|checkpoint| {
            Journal::open(&checkpoint.folder().join(FILE), KIND, checkpoint.interval(), run)
        });
        Ok(Self { journal: journal.transpose()?.map(Mutex::new), question, spellings })
    }

    /// The row that is kept for `position`, or else the one that `answer` gives with its solution.
    /// Only a position that `is_alone` gets its picture back.
    pub(crate) fn row(
        &self,
        position: &P,
        is_alone: bool,
        answer: impl FnOnce() -> Result<(Row, Solution<P>)>,
    ) -> Result<Row> {
        let place = self.journal.as_ref().and_then(|journal| Some((journal, self.keys(position)?)));
        let Some((journal, keys)) = place else { return Ok(answer()?.0) };
        let find = |&key: &u128| lock(journal).get(key).transpose();
        let kept: Option<Record> = keys.iter().find_map(find).transpose()?;
        if let Some((fields, picture)) = kept {
            let row = fields.into_iter().fold(Row::new(), |row, (name, cell)| row.with(name, cell));
            return Ok(picture.filter(|_| is_alone).into_iter().fold(row, Row::with_picture));
        }
        let (row, solution) = answer()?;
        if solution.halt.is_none() && !P::is_open(&solution) {
            let record = encode(&(Vec::from_iter(row.fields()), row.picture()))?;
            lock(journal).append(keys[0], &record)?;
        }
        Ok(row)
    }

    /// Puts the rows on the disk, however the batch `ended`, and returns the first error.
    pub(crate) fn close(self, ended: Result<()>) -> Result<()> {
        let synced = self.journal.map_or(Ok(()), |journal| lock(&journal).sync());
        ended.and(synced)
    }

    fn keys(&self, position: &P) -> Option<Vec<u128>> {
        let key = |options| {
            let mut hash = TextHash(Xxh3Default::new());
            write!(hash, "{options}{}", position.identity(self.question)?).ok()?;
            Some(hash.0.digest128())
        };
        self.spellings.iter().map(key).collect()
    }
}

/// Hashes text as it is written: that of a large graph is too long to hold.
struct TextHash(Xxh3Default);

impl Write for TextHash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}
