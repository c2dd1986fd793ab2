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
    use crate::census::Plan;
    use crate::games::geography::{Census, Collection, ConnectedGraphs, Criteria, Profiles};
    use crate::games::sylver::{CensusOptions, census};
    use crate::run::Run;
    use crate::sums::{Study, Summary};
    use crate::values::Values;

    #[test]
    fn the_shares_of_a_census_make_up_nearly_the_whole() -> crate::Result<()> {
        let family = ConnectedGraphs::new(1..=6)?;
        let graphs = Collection::generate(&family, &Run::new())?;
        let one_by_one = Census::new().with_shortcuts(Census::shortcuts().without("sweep")?);
        let bounded = CensusOptions { max_frobenius: Some(15), ..CensusOptions::new(99) };
        for (case, plan) in
            (0..7).flat_map(|case| [(case, Plan::new()), (case, Plan::new().listing())])
        {
            let (run, rows) = (&Run::new(), &mut Vec::new());
            let values = Values::new(run);
            let sums = Study::new(&values, &values.born_by(2)?, &values.born_by(1)?)?;
            match case {
                0 => _ = one_by_one.of_connected(&family, &plan, run, rows)?,
                1 => _ = Criteria::new().score(&graphs, &plan, run, rows)?,
                2 => _ = Profiles::new().score(&graphs, &plan, run, rows)?,
                3 => _ = census(&bounded, &plan, run, rows)?,
                4 => _ = sums.lookup(&Summary::standard(), &plan, rows)?,
                5 => _ = sums.companions(&plan, rows)?,
                _ => _ = sums.words(&plan, rows)?,
            }
            let done = run.progress().share_done();
            assert!(done.is_some_and(|done| (0.8..1.001).contains(&done)), "{case}: {done:?}");
        }
        Ok(())
    }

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
