//! The positions that a command is given, as arguments or in a file, and a row for each.

use std::path::Path;
use std::sync::Arc;

use super::Session;
use crate::input::{Column, Line};
use crate::report::Row;
use crate::run::Run;
use crate::solve::batch;
use crate::{Error, Halt, Result};

/// A position, or the text of one, with the means to say where it stands.
pub(super) struct Given<T> {
    pub(super) item: T,
    pub(super) locate: Box<dyn Fn(Error) -> Error + Send>,
}

impl<T> Given<T> {
    pub(super) fn unplaced(item: T) -> Self {
        Self { item, locate: Box::new(|error| error) }
    }

    /// What `read` makes of the item, at the same place.
    pub(super) fn map<U>(self, read: impl FnOnce(T) -> Result<U>) -> Result<Given<U>> {
        Ok(Given { item: read(self.item).map_err(&self.locate)?, locate: self.locate })
    }
}

/// Positions, with the errors of bad lines among them.
pub(super) type Positions<'a, T> = Box<dyn Iterator<Item = Result<Given<T>>> + Send + 'a>;

/// A game's part of the command line that says which positions to take.
pub(super) trait ReadsPositions: clap::Args + Sync {
    type Position: Send;

    /// The arguments that spell positions, and the file of `--input`.
    fn typed(&self) -> (Vec<String>, Option<&Path>);

    fn read<'a>(&'a self, session: &'a Session) -> Result<Positions<'a, Self::Position>>;
}

/// Requires exactly one position if any of `flags` is set, such as `--plot`, which names one file.
pub(super) fn one_for<'a, T: Send + 'a>(
    flags: &[(&str, bool)],
    positions: Positions<'a, T>,
) -> Result<Positions<'a, T>> {
    let Some((flag, _)) = flags.iter().find(|(_, is_set)| *is_set) else { return Ok(positions) };
    let first = Vec::from_iter(positions.take(2));
    if first.iter().any(|item| matches!(item, Err(Error::Halted(Halt::Interrupted)))) {
        return Err(Halt::Interrupted.into());
    }
    let found = match first.len() {
        1 => return Ok(Box::new(first.into_iter())),
        0 => "is none",
        _ => "are several",
    };
    Err(Error::input(format!("{flag} is for one position, and there {found}")))
}

impl Session {
    /// The texts of `arguments`, or else of the lines of `input`.
    pub(super) fn texts(
        &self,
        (arguments, input): (Vec<String>, Option<&Path>),
        column: Column,
    ) -> Result<Positions<'_, String>> {
        match (&arguments[..], input) {
            ([], None) => Err(Error::input("give a position, or a file of them with --input")),
            ([], Some(path)) => self.lines(path, column),
            ([only], None) => Ok(Box::new([Ok(Given::unplaced(only.trim().into()))].into_iter())),
            (_, None) => {
                Ok(Box::new(arguments.into_iter().zip(1..).map(|(text, number): (_, u64)| {
                    let locate = move |error: Error| error.in_source(format!("position {number}"));
                    Ok(Given { item: text.trim().to_owned(), locate: Box::new(locate) })
                })))
            }
            _ => Err(Error::input("give positions as arguments or with --input, not both")),
        }
    }

    /// The texts in the file at `path`. A title that is passed over gets a note.
    pub(super) fn lines(&self, path: &Path, column: Column) -> Result<Positions<'_, String>> {
        let mut entries = self.open(path)?.entries(column);
        let (source, mut is_first) = (Arc::<str>::from(entries.source()), true);
        Ok(Box::new(std::iter::from_fn(move || {
            let entry = entries.next();
            if std::mem::take(&mut is_first) {
                for Line { number, text, .. } in entries.titles() {
                    self.note(format_args!("{source}, line {number}: taken for a title: {text}"));
                }
            }
            let source = Arc::clone(&source);
            Some(entry?.map(|mut line| Given {
                item: std::mem::take(&mut line.text),
                locate: Box::new(move |error| line.locate(error, &source)),
            }))
        })))
    }

    /// Writes the row that `answer` gives for each position, as [`batch::answer_each`] does.
    pub(super) fn answer_each<T: Send>(
        &self,
        mut positions: Positions<T>,
        answer: &(dyn Fn(&T, &Run, bool) -> Result<Row> + Sync),
    ) -> Result<()> {
        let located = |given: &Given<T>, run: &Run, is_alone| {
            answer(&given.item, run, is_alone).map_err(&given.locate)
        };
        batch::answer_each(&mut positions, self.run(), &located, &mut { self })
    }
}
