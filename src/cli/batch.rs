//! Answers one position with every thread, or many with one thread each, in the order given.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::mpsc;
use std::time::Duration;

use super::Session;
use super::arguments::InputArgs;
use crate::input::{Column, Line};
use crate::report::Row;
use crate::run::Run;
use crate::{Error, Result};

/// How many rows may wait behind a slow position.
const WINDOW: usize = 4096;
/// A position is alone if no other follows this soon, as when a person types them.
const PATIENCE: Duration = Duration::from_millis(100);

/// The means for answering one position.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    /// Every thread and the whole budget for a lone position, else one thread and its share.
    pub(super) run: &'a Run,
    /// Whether the row should have a picture: the position is alone and the format is a table.
    pub(super) wants_picture: bool,
}

type Answer<'a, T> = &'a (dyn Fn(T, Task) -> Result<Row> + Sync);

impl Session {
    /// The positions in the file at `path`. A title that is passed over gets a note.
    pub(super) fn entries(
        &self,
        path: &Path,
        column: Column,
    ) -> Result<(String, impl Iterator<Item = Result<Line>> + Send + use<'_>)> {
        let mut entries = self.open(path)?.entries(column);
        let source = entries.source().to_owned();
        let mut is_first = true;
        let noted = std::iter::from_fn(move || {
            let entry = entries.next();
            if std::mem::take(&mut is_first) {
                for Line { number, text, .. } in entries.titles() {
                    let source = entries.source();
                    self.note(format_args!("{source}, line {number}: taken for a title: {text}"));
                }
            }
            entry
        });
        Ok((source, noted))
    }

    /// Writes the row that `answer` gives for each of `arguments`, or for each line of `--input`.
    pub(super) fn answer_each(
        &self,
        arguments: &[String],
        input: &InputArgs,
        column: Column,
        answer: &(dyn Fn(&str, Task) -> Result<Row> + Sync),
    ) -> Result<()> {
        match (arguments, &input.input) {
            ([], None) => Err(Error::input("give a position, or a file of them with --input")),
            (_, None) => {
                let texts = arguments.iter().map(|text| text.trim()).zip(1..).map(Ok);
                self.answer_all(texts, &|(text, number): (&str, usize), task| {
                    answer(text, task).map_err(|error| match arguments.len() {
                        1 => error,
                        _ => error.in_source(format!("position {number}")),
                    })
                })
            }
            ([], Some(path)) => {
                let (source, lines) = self.entries(path, column)?;
                self.answer_all(lines, &|line: Line, task| {
                    answer(&line.text, task).map_err(|error| match error {
                        Error::Halted(halt) if self.run().check().is_ok() => {
                            self.note(format_args!("{source}, line {}: left unknown", line.number));
                            halt.into()
                        }
                        error => line.locate(error, &source),
                    })
                })
            }
            _ => Err(Error::input("give positions as arguments or with --input, not both")),
        }
    }

    /// Writes the row that `answer` gives for each item. Bad ones are reported, and the rest answered.
    pub(super) fn answer_all<T: Send>(
        &self,
        mut items: impl Iterator<Item = Result<T>> + Send,
        answer: Answer<T>,
    ) -> Result<()> {
        let is_short = items.size_hint().1.is_some_and(|most| most <= 1);
        let mut items = std::iter::from_fn(|| {
            self.run().check().ok()?;
            self.awaits_input.store(true, Ordering::Relaxed);
            let item = items.next();
            self.awaits_input.store(false, Ordering::Relaxed);
            item
        })
        .fuse();
        let answer_alone = |item: Result<T>| {
            let task = Task { run: self.run(), wants_picture: self.shows_pictures() };
            self.deliver(item.and_then(|item| answer(item, task)))
        };
        let Some(first) = items.next() else { return Ok(()) };
        if is_short {
            return answer_alone(first);
        }
        let opening = std::thread::scope(|scope| {
            let (sender, second) = mpsc::channel();
            let items = &mut items;
            scope.spawn(move || items.next().map(|item| sender.send(item).is_ok()));
            match second.recv_timeout(PATIENCE) {
                Ok(second) => Ok([Some(first), Some(second)]),
                Err(_) => answer_alone(first).map(|()| [second.recv().ok(), None]),
            }
        })?;
        self.answer_many(&mut opening.into_iter().flatten().chain(items), answer)
    }

    fn answer_many<T>(
        &self,
        items: &mut (dyn Iterator<Item = Result<T>> + Send),
        answer: Answer<T>,
    ) -> Result<()> {
        let run = self.run();
        // With one budget between them, the table of a hard position would starve its neighbours.
        let share = |_| match run.threads() as u64 {
            1 => run.clone(),
            threads => run.clone().with_threads(1).with_memory(run.memory_bytes() / threads),
        };
        let shares: Vec<Run> = (0..run.threads()).map(share).collect();
        let work = |item: Result<T>, thread: usize| {
            item.and_then(|item| answer(item, Task { run: &shares[thread], wants_picture: false }))
        };
        run.map_in_order(items, WINDOW, &work, &mut |answered| self.deliver(answered))
    }

    fn deliver(&self, answered: Result<Row>) -> Result<()> {
        self.run().progress().advance(1);
        match answered {
            Ok(row) => self.emit(row),
            Err(error @ (Error::Input { .. } | Error::Halted(_))) => {
                self.report(&error);
                Ok(())
            }
            Err(error) => Err(error),
        }
    }
}
