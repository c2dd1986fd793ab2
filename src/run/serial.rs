//! The time in which only one thread could work, however many there are.
//!
//! It is measured from the shape of the work, so a small machine can tell what a large one would gain.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{Run, lock};

/// The field in which `--stats` gives it.
pub(crate) const SERIAL_SECONDS: &str = "serial_seconds";

/// A clock that stands still while any parallel section is open.
#[derive(Debug)]
pub(super) struct SerialClock(Mutex<Reading>);

#[derive(Debug)]
struct Reading {
    open_sections: usize,
    /// The serial time up to `since`.
    time: Duration,
    since: Instant,
}

impl SerialClock {
    pub(super) fn new() -> Self {
        Self(Mutex::new(Reading { open_sections: 0, time: Duration::ZERO, since: Instant::now() }))
    }

    /// Brings the reading up to date, and hands it to `change`.
    fn update<R>(&self, change: impl FnOnce(&mut Reading) -> R) -> R {
        let reading = &mut *lock(&self.0);
        let now = Instant::now();
        if reading.open_sections == 0 {
            reading.time += now - reading.since;
        }
        reading.since = now;
        change(reading)
    }

    /// Calls `work`, which any number of threads could share.
    pub(super) fn in_parallel<R>(&self, work: impl FnOnce() -> R) -> R {
        self.update(|reading| reading.open_sections += 1);
        let result = work();
        self.update(|reading| reading.open_sections -= 1);
        result
    }

    /// Counts time that threads spent one after another, inside a parallel section.
    pub(super) fn add(&self, time: Duration) {
        lock(&self.0).time += time;
    }
}

impl Run {
    /// Measures the serial time afresh, and apart from that of any other clone.
    pub(crate) fn with_own_clock(self) -> Self {
        Self { clock: SerialClock::new().into(), ..self }
    }

    /// The time since the last call in which only one thread could work.
    pub(crate) fn take_serial_time(&self) -> Duration {
        self.clock.update(|reading| std::mem::take(&mut reading.time))
    }
}

#[cfg(test)]
mod tests {
    use std::thread::sleep;

    use super::*;

    #[test]
    fn the_clock_runs_only_outside_every_parallel_section() {
        let (started, run, pause) = (Instant::now(), Run::new(), Duration::from_millis(5));
        sleep(pause);
        let parallel = run.clock.in_parallel(|| {
            let opened = Instant::now();
            run.clock.in_parallel(|| sleep(pause));
            sleep(pause);
            opened.elapsed()
        });
        run.clock.add(Duration::from_secs(60));
        let serial = run.take_serial_time() - Duration::from_secs(60);
        assert!(pause <= serial && serial + parallel <= started.elapsed(), "{serial:?}");
    }
}
