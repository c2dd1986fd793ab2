//! The thread that watches a command: it delivers waiting rows, shows progress and hears signals.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use super::Session;
use super::pace::Pace;
use super::signals::Signals;
use crate::Halt;
use crate::run::{Refuted, Snapshot, lock, resident};

const TICK: Duration = Duration::from_millis(50);
/// Work that is shorter than this shows no progress.
const QUIET: Duration = Duration::from_secs(1);
/// A table's first rows wait this long for others that may need wider columns.
const TABLE_WAIT: Duration = Duration::from_millis(400);
const LONGEST_LOG_PAUSE: Duration = Duration::from_secs(30);

/// Runs `command` while another thread watches it.
pub(super) fn watch<R>(session: &Session, command: impl FnOnce() -> R) -> R {
    let signals =
        Signals::register(&[Arc::clone(&session.is_signalled), session.run().stop_flag()]);
    std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel();
        let watcher = move || poll(session, &ended, signals);
        _ = std::thread::Builder::new().spawn_scoped(scope, watcher);
        command()
    })
}

fn poll(session: &Session, ended: &Receiver<()>, mut signals: Signals) {
    let started = Instant::now();
    let mut pace = Pace::default();
    let mut next_log = QUIET;
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        if resident::is_exhausted() {
            let halt = Halt::past(session.run().memory_bytes());
            std::process::exit(session.end(Err(halt.into())).code().into());
        }
        let elapsed = started.elapsed();
        if elapsed >= TABLE_WAIT || !session.shows_pictures() {
            session.flush();
        }
        let progress = session.run().progress();
        let (snapshot, whole) = (progress.snapshot(), progress.share_done());
        let of_stage = snapshot.total.map(|total| snapshot.done as f64 / total as f64);
        // What came from a checkpoint says nothing of the pace.
        let subject = (progress.replayed(), whole.is_none().then(|| snapshot.stage.clone()));
        let left = whole.or(of_stage).and_then(|share| pace.time_left(subject, elapsed, share));
        let scope = if whole.is_some() { "" } else { " in this stage" };
        let remaining = left.map(|time| format!("about {} left{scope}", HumanDuration(time)));
        if elapsed >= QUIET && session.display.is_terminal && snapshot != Snapshot::default() {
            session.display.draw(&snapshot, describe(&snapshot, elapsed, remaining));
        } else if elapsed >= next_log && session.display.logs {
            session.note(describe(&snapshot, elapsed, remaining));
            next_log = elapsed + elapsed.min(LONGEST_LOG_PAUSE);
        }
        if signals.is_repeated() {
            std::process::exit(session.end(Err(Halt::Interrupted.into())).code().into());
        }
    }
}

/// Such as `genus 38: 412 of 1,024, about 2 minutes left (75 s)`.
fn describe(snapshot: &Snapshot, elapsed: Duration, remaining: Option<String>) -> String {
    let Snapshot { done, total, states, standing, earlier, .. } = *snapshot;
    let refuted =
        |moves: Option<Refuted>, name| moves.map(|it| format!("{} of {} {name}", it.count, it.of));
    let parts = [
        total.map(|total| format!("{} of {}", HumanCount(done), HumanCount(total))),
        (total.is_none() && done > 0).then(|| format!("{} done", HumanCount(done))),
        standing.and_then(|it| refuted(it.root, "moves refuted")),
        standing.and_then(|it| refuted(it.replies, "replies")),
        standing.map(|it| format!("load {}%", it.load_per_mille / 10)),
        (states > 0).then(|| format!("{} states", HumanCount(states))),
        remaining,
    ];
    let figures = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let stage = if snapshot.stage.is_empty() { "working" } else { &snapshot.stage };
    let colon = if figures.is_empty() { "" } else { ": " };
    let mut spent = format!("{} s", elapsed.as_secs());
    if earlier.runs > 0 {
        let (states, time) =
            (earlier.states.saturating_add(states), earlier.time.saturating_add(elapsed));
        spent += &format!(
            "; {} runs: {} states, {} s",
            earlier.runs.saturating_add(1),
            HumanCount(states),
            time.as_secs()
        );
    }
    format!("{stage}{colon}{figures} ({spent})")
}

/// The progress bar on standard error.
pub(super) struct ProgressDisplay {
    is_terminal: bool,
    logs: bool,
    bar: Mutex<Option<ProgressBar>>,
}

impl ProgressDisplay {
    pub(super) fn new(logs: bool) -> Self {
        Self { is_terminal: io::stderr().is_terminal(), logs, bar: Mutex::new(None) }
    }

    fn draw(&self, snapshot: &Snapshot, text: String) {
        let template = match snapshot.total {
            Some(_) => "{bar:16} {wide_msg}",
            None => "{spinner} {wide_msg}",
        };
        let mut bar = lock(&self.bar);
        let bar = bar.get_or_insert_with(ProgressBar::no_length);
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        bar.set_length(snapshot.total.unwrap_or(0));
        bar.set_position(snapshot.done);
        bar.set_message(text);
        bar.tick();
    }

    /// Runs `print` with the bar off the screen. The next tick brings it back.
    pub(super) fn hidden_during<R>(&self, print: impl FnOnce() -> R) -> R {
        if !self.is_terminal {
            return print();
        }
        let mut bar = lock(&self.bar);
        if let Some(bar) = bar.take() {
            bar.finish_and_clear();
        }
        print()
    }

    pub(super) fn clear(&self) {
        self.hidden_during(|| ());
    }
}
