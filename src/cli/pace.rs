//! How long a job has left, judged by its recent pace.

use std::time::Duration;

/// A time, and the share of the work that was done by then.
type Mark = (Duration, f64);

/// The pace is that of the last half to three quarters of the time, so that a slow start is forgotten.
#[derive(Default)]
pub(super) struct Pace<K> {
    /// The marks are dropped when this changes.
    subject: K,
    started: Duration,
    marks: Option<[Mark; 2]>,
}

impl<K: PartialEq> Pace<K> {
    /// Hears that the `share` of `subject` is done by `now`, and returns the time that the rest will take.
    pub(super) fn time_left(&mut self, subject: K, now: Duration, share: f64) -> Option<Duration> {
        if subject != self.subject || self.marks.is_none_or(|[_, newer]| share < newer.1) {
            *self = Self { subject, started: now, marks: Some([(now, share); 2]) };
        }
        let [older, newer] = self.marks.as_mut()?;
        if now - self.started >= 2 * (newer.0 - self.started) && share > newer.1 {
            *older = std::mem::replace(newer, (now, share));
        }
        let seconds = (now - older.0).as_secs_f64() * (1.0 - share) / (share - older.1);
        Duration::try_from_secs_f64(seconds).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_start_and_replayed_work_do_not_count() {
        let mut pace = Pace::default();
        let mut left = |replayed: u64, second: u32, share| {
            pace.time_left(replayed, Duration::from_secs(second.into()), share)
        };
        assert_eq!((left(0, 0, 0.0), left(7, 1, 0.5), left(7, 2, 0.5)), (None, None, None));
        let last =
            (10..=100).map(|second| left(7, second, 0.5 + f64::from(second - 10) / 1e3)).last();
        assert!((last.flatten().unwrap().as_secs_f64() - 410.0).abs() < 0.01, "{last:?}");
    }
}
