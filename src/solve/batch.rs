//! Answers one position with every thread, or many side by side, in the order given.

use std::sync::mpsc;
use std::time::Duration;

use crate::report::{Row, Sink};
use crate::run::{ReadAhead, Run, Turns};
use crate::{Error, Result};

/// How many rows may wait behind a slow position.
const WINDOW: usize = 4096;
/// A position is alone if no other follows this soon, as when a person types them.
const LONE_AFTER: Duration = Duration::from_millis(100);

/// Writes to `sink` the row that `answer` gives for each item. Bad input goes to [`Sink::reject`],
/// and so does a limit that leaves an item without a row.
///
/// `answer` is told its run, and whether the item is the only one. It is called again for an item
/// that [needs more memory](Turns::take).
pub(crate) fn answer_each<T: Send>(
    items: &mut (dyn Iterator<Item = Result<T>> + Send),
    run: &Run,
    answer: &(dyn Fn(&T, &Run, bool) -> Result<Row> + Sync),
    sink: &mut (dyn Sink + Send),
) -> Result<()> {
    let is_short = items.size_hint().1.is_some_and(|most| most <= 1);
    let mut items = std::iter::from_fn(|| run.check().ok().and_then(|()| items.next())).fuse();
    let alone = |read: ReadAhead<Result<T>>| answer(&read.into_item()?, run, true);
    let mut deliver = |answered| {
        run.progress().advance(1);
        match answered {
            Err(error @ (Error::Input { .. } | Error::Halted(_))) => sink.reject(error),
            answered => sink.write(answered?),
        }
    };

    let Some(first) = ReadAhead::next_of(&mut items) else { return Ok(()) };
    if is_short {
        return deliver(alone(first));
    }
    let opening = std::thread::scope(|scope| {
        let (sender, second) = mpsc::channel();
        let items = &mut items;
        let read = move || ReadAhead::next_of(items).map(|item| sender.send(item).is_ok());
        if std::thread::Builder::new().spawn_scoped(scope, read).is_err() {
            return Ok([Some(first), None]);
        }
        match second.recv_timeout(LONE_AFTER) {
            Ok(second) => Ok([Some(first), Some(second)]),
            Err(_) => deliver(alone(first)).map(|()| [second.recv().ok(), None]),
        }
    })?;
    let items = &mut opening.into_iter().flatten().map(ReadAhead::into_item).chain(items);
    let turns = Turns::new(run);
    let work = |item: Result<T>| item.and_then(|item| turns.take(|run| answer(&item, run, false)));
    run.map_in_order(items, WINDOW, &work, &mut deliver)
}
