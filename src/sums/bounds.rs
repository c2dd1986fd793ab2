//! How many sums the rules settle, for each pair of outcome classes.

use serde::{Deserialize, Serialize};

use super::Study;
use super::reading::{Part, Predictions, Verdict, entry};
use crate::Result;
use crate::census::{Listing, Plan, Stage, expect_possible};
use crate::game::Outcome;
use crate::report::{Fields, Kind, Row, Sink};
use crate::values::{Dyadic, OUTCOMES, class};

/// Counts of sums. Those from `settled` to `by_both` count only open sums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// All sums.
    pub sums: u64,
    /// Those whose outcome does not follow from the outcomes of their parts.
    pub open: u64,
    /// Both ranges lie strictly on one side of 0.
    pub settled: u64,
    /// A range ends at 0, and the true stop is 0 in each range that does.
    pub level: u64,
    /// A range ends at 0, and its true stop is not 0.
    pub slack: u64,
    /// A range has 0 strictly inside.
    pub straddles: u64,
    /// Settled by stops and atomic weight.
    pub by_weight: u64,
    /// Settled by marked stops.
    pub by_marks: u64,
    /// Settled by marked stops and atomic weight.
    pub by_both: u64,
    /// Sums on which a rule names a winner who in truth loses.
    pub wrong: u64,
    /// The sums whose outcome is `L`, `R`, `N` and `P`.
    pub outcomes: [u64; 4],
}

impl Tally {
    /// The open sums in which a range ends at 0.
    pub fn on_nought(&self) -> u64 {
        self.level + self.slack
    }

    fn count(&mut self, predictions: &Predictions) {
        self.sums += 1;
        self.wrong += u64::from(predictions.is_wrong());
        self.outcomes[class(predictions.outcome)] += 1;
        *match predictions.verdict {
            Verdict::Forced => return,
            Verdict::Settled => &mut self.settled,
            Verdict::Level => &mut self.level,
            Verdict::Slack => &mut self.slack,
            Verdict::Straddles => &mut self.straddles,
        } += 1;
        let Predictions { by_stops, by_marks, by_weight, .. } = *predictions;
        self.open += 1;
        self.by_weight += u64::from(by_stops.or(by_weight).outcome().is_some());
        self.by_marks += u64::from(by_marks.outcome().is_some());
        self.by_both += u64::from(by_marks.or(by_weight).outcome().is_some());
    }

    fn plus(self, other: Self) -> Self {
        Self {
            sums: self.sums + other.sums,
            open: self.open + other.open,
            settled: self.settled + other.settled,
            level: self.level + other.level,
            slack: self.slack + other.slack,
            straddles: self.straddles + other.straddles,
            by_weight: self.by_weight + other.by_weight,
            by_marks: self.by_marks + other.by_marks,
            by_both: self.by_both + other.by_both,
            wrong: self.wrong + other.wrong,
            outcomes: std::array::from_fn(|class| self.outcomes[class] + other.outcomes[class]),
        }
    }

    fn row(&self, entry: &str) -> Row {
        Row::new()
            .with("entry", entry)
            .with("sums", self.sums)
            .with("open", self.open)
            .with("settled", self.settled)
            .with("on_nought", self.on_nought())
            .with("straddles", self.straddles)
            .with("wrong", self.wrong)
            .with("level", self.level)
            .with("slack", self.slack)
            .with("by_weight", self.by_weight)
            .with("by_marks", self.by_marks)
            .with("by_both", self.by_both)
            .with("outcome_l", self.outcomes[0])
            .with("outcome_r", self.outcomes[1])
            .with("outcome_n", self.outcomes[2])
            .with("outcome_p", self.outcomes[3])
    }
}

/// The result of [`Study::bounds`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// By the class of the first part, then of the second.
    tallies: [[Tally; 4]; 4],
}

impl Bounds {
    /// The sums whose parts have these outcomes, in either order.
    ///
    /// # Panics
    /// Unless each is `L`, `R`, `N` or `P`.
    pub fn entry(&self, one: Outcome, other: Outcome) -> Tally {
        let (a, b) = (class(one), class(other));
        if a == b { self.tallies[a][a] } else { self.tallies[a][b].plus(self.tallies[b][a]) }
    }

    /// All the sums.
    pub fn all(&self) -> Tally {
        self.tallies.iter().flatten().copied().fold(Tally::default(), Tally::plus)
    }

    /// The ten entries, each with its name, and then `all`.
    pub(super) fn entries(&self) -> impl Iterator<Item = (String, Tally)> {
        let pairs = (0..4).flat_map(|a| (a..4).map(move |b| (OUTCOMES[a], OUTCOMES[b])));
        let entries = pairs.map(|(one, other)| (format!("{one}+{other}"), self.entry(one, other)));
        entries.chain([("all".to_owned(), self.all())])
    }

    /// A row for each entry, and one for all.
    pub fn rows(&self) -> Vec<Row> {
        self.entries().map(|(name, tally)| tally.row(&name)).collect()
    }
}

impl Study {
    /// Reads every sum by the rules on stops, marks and weight. A listing gives the sums.
    pub fn bounds(&self, plan: &Plan, sink: &mut (dyn Sink + Send)) -> Result<Bounds> {
        let job = self.job("bounds", "sums bounds").words(self.both_pools());
        let mut bounds = Bounds::default();
        let entries = bounds.entries().map(|(name, _)| name).filter(|name| name != "all");
        let fields = Fields::new()
            .with(&["first", "second"], self.value_kind())
            .followed_by(Predictions::fields(Kind::words(entries), self.value_kind()))
            .shared(&[
                "entry",
                "reading",
                "by_stops",
                "by_weight",
                "by_marks",
                "by_both",
                "outcome",
            ]);
        let mut driver = job.listing(fields).start(plan, self.values.run(), sink)?;
        driver.stage(
            Stage::split("sums").with_share(1.0),
            self.first.len(),
            |unit, listing| self.read_sums_with(&self.first[unit], listing),
            |(first, tallies)| {
                expect_possible(usize::from(first) < OUTCOMES.len())?;
                let totals: &mut [Tally; 4] = &mut bounds.tallies[usize::from(first)];
                *totals = std::array::from_fn(|second| totals[second].plus(tallies[second]));
                Ok(())
            },
        )?;
        bounds.rows().into_iter().try_for_each(|row| driver.total(row))?;
        driver.finish()?;
        Ok(bounds)
    }

    /// The class of `first`, and the tally of its sums with each class.
    fn read_sums_with(&self, first: &Part, listing: &mut Listing) -> Result<(u8, [Tally; 4])> {
        let mut tallies = [Tally::default(); 4];
        for second in &self.second {
            let parts = [first, second];
            let predictions =
                Predictions::new(&self.values, &parts, self.stops_of(first, second)?)?;
            tallies[class(second.outcome)].count(&predictions);
            if listing.is_wanted() {
                let outcomes = 4 * class(first.outcome) + class(second.outcome);
                listing.add_by_answer(
                    16 * predictions.code() + outcomes as u64,
                    |field, _| match field {
                        "first" => Some(first.value.index()),
                        "second" => Some(second.value.index()),
                        _ => predictions.number(field).and_then(packed),
                    },
                    &|field| {
                        Ok(match field {
                            "first" => (&first.text).into(),
                            "second" => (&second.text).into(),
                            "entry" => entry(&parts).into(),
                            "value" => self
                                .values
                                .display(self.values.sum(first.value, second.value)?)?
                                .into(),
                            _ => predictions.cell(field),
                        })
                    },
                )?;
            }
        }
        Ok((class(first.outcome) as u8, tallies))
    }
}

/// The numerator of `number` and the exponent of its denominator, if they fit 32 bits each.
fn packed(number: Dyadic) -> Option<u64> {
    let numerator = i32::try_from(number.numerator()).ok()?.cast_unsigned();
    Some(u64::from(numerator) << 32 | u64::from(number.denominator().ilog2()))
}
