//! What the stops, the marks and the atomic weights of its parts say about one sum.
//!
//! The player who starts does no better than by starting in every part, and no worse than by
//! starting in one part and only answering in the others. That bounds each stop of the sum.

use std::ops::RangeInclusive;

use crate::game::Outcome;
use crate::report::{Cell, Fields, Kind, Row, Scalar};
use crate::values::{Dyadic, MarkedStop, OUTCOMES, Value, Values, class};
use crate::{Error, Result};

/// One part of a sum, with all that the rules read of it.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub(super) value: Value,
    pub(super) text: String,
    pub(super) outcome: Outcome,
    pub(super) left: MarkedStop,
    pub(super) right: MarkedStop,
    /// The atomic weight of what is left without the stop, if that is all-small.
    pub(super) weight: Option<Value>,
}

impl Part {
    pub(super) fn all(values: &Values, games: &[Value]) -> Result<Vec<Self>> {
        games.iter().map(|&game| Self::new(values, game)).collect()
    }

    fn new(values: &Values, value: Value) -> Result<Self> {
        values.run().check()?;
        let (left, right) = values.marked_stops(value);
        let weight = if left.number() == right.number() {
            values.atomic_weight(values.sum(value, values.number(-left.number())?)?)?
        } else {
            None
        };
        let (text, outcome) = (values.display(value)?, values.outcome(value));
        Ok(Self { value, text, outcome, left, right, weight })
    }
}

/// The sum of `parts`, as an expression.
pub(super) fn expression<'p>(parts: impl IntoIterator<Item = &'p Part>) -> String {
    parts.into_iter().map(|part| &*part.text).collect::<Vec<_>>().join(" + ")
}

/// What the bounds on the stops make of a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The outcomes of the parts already give that of the sum.
    Forced,
    /// Both ranges lie strictly on one side of 0.
    Settled,
    /// A range ends at 0, and the true stop is 0 in each range that does.
    Level,
    /// A range ends at 0, and its true stop is not 0.
    Slack,
    /// A range has 0 strictly inside.
    Straddles,
}

impl Verdict {
    /// The verdict as rows spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Forced => "forced",
            Self::Settled => "settled",
            Self::Level => "level",
            Self::Slack => "slack",
            Self::Straddles => "straddles",
        }
    }
}

/// What one rule says: whether Left wins by starting, and whether Right does.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prediction([Option<bool>; 2]);

impl Prediction {
    /// This prediction, with `other` where it is silent.
    pub(super) fn or(self, other: Self) -> Self {
        Self([self.0[0].or(other.0[0]), self.0[1].or(other.0[1])])
    }

    pub(super) fn outcome(self) -> Option<Outcome> {
        Some(Outcome::of_starters(self.0[0]?, self.0[1]?))
    }

    fn contradicts(self, outcome: Outcome) -> bool {
        let wins = [Outcome::L, Outcome::R].map(|own| outcome == own || outcome == Outcome::N);
        self.0[0] == Some(!wins[0]) || self.0[1] == Some(!wins[1])
    }
}

/// What the rules say about a sum, beside the truth.
#[derive(Clone, Debug)]
pub(super) struct Predictions {
    pub(super) ranges: [RangeInclusive<Dyadic>; 2],
    pub(super) stops: [Dyadic; 2],
    pub(super) outcome: Outcome,
    pub(super) verdict: Verdict,
    pub(super) by_stops: Prediction,
    pub(super) by_marks: Prediction,
    pub(super) by_weight: Prediction,
}

impl Predictions {
    /// Reads the sum of `parts`, whose true stops are `truth`.
    pub(super) fn new(
        values: &Values,
        parts: &[&Part],
        truth: (MarkedStop, MarkedStop),
    ) -> Result<Self> {
        // The right stop is minus the left stop of the negative.
        let left = StopBounds::new(parts.iter().map(|part| (part.left, part.right)))?;
        let right = StopBounds::new(parts.iter().map(|part| (-part.right, -part.left)))?;
        let by_stops = Prediction([left.by_stops(), right.by_stops()]);
        let stops = [truth.0.number(), truth.1.number()];
        let is_level = |side: usize| by_stops.0[side].is_some() || stops[side] == Dyadic::ZERO;
        let verdict = if is_forced(parts) {
            Verdict::Forced
        } else if by_stops.outcome().is_some() {
            Verdict::Settled
        } else if left.straddles() || right.straddles() {
            Verdict::Straddles
        } else if is_level(0) && is_level(1) {
            Verdict::Level
        } else {
            Verdict::Slack
        };
        Ok(Self {
            ranges: [left.least..=left.most, -right.most..=-right.least],
            stops,
            outcome: MarkedStop::outcome(truth),
            verdict,
            by_stops,
            by_marks: by_stops.or(Prediction([left.by_marks(), right.by_marks()])),
            by_weight: if left.most == Dyadic::ZERO {
                two_ahead_rule(values, parts)?
            } else {
                Prediction::default()
            },
        })
    }

    /// Whether any rule names a winner who in truth loses.
    pub(super) fn is_wrong(&self) -> bool {
        [self.by_stops, self.by_marks, self.by_weight]
            .iter()
            .any(|rule| rule.contradicts(self.outcome))
    }

    /// The fields that follow the parts, whose entries and values are of these kinds.
    pub(super) fn fields(entry: Kind, value: Kind) -> Fields {
        use Verdict::{Forced, Level, Settled, Slack, Straddles};
        Fields::new()
            .with(&["entry"], entry)
            .numbers_as(Scalar::Fraction, &["left_min", "left_max", "right_min", "right_max"])
            .with(
                &["reading"],
                Kind::words([Forced, Settled, Level, Slack, Straddles].map(Verdict::name)),
            )
            .with(&["by_stops", "by_weight", "by_marks", "by_both"], Kind::words(OUTCOMES))
            .with(&["value"], value)
            .with(&["outcome"], Kind::words(OUTCOMES))
            .numbers_as(Scalar::Fraction, &["left_stop", "right_stop"])
    }

    /// One of those fields, other than `entry` and `value`.
    pub(super) fn cell(&self, field: &str) -> Cell {
        let named = |prediction: Prediction| prediction.outcome().map(Outcome::name).into();
        match field {
            "reading" => self.verdict.name().into(),
            "by_stops" => named(self.by_stops),
            "by_weight" => named(self.by_stops.or(self.by_weight)),
            "by_marks" => named(self.by_marks),
            "by_both" => named(self.by_marks.or(self.by_weight)),
            "outcome" => self.outcome.name().into(),
            _ => {
                self.number(field).map_or_else(|| unreachable!("a sum has no {field}"), Cell::text)
            }
        }
    }

    /// The number in that field, if it holds one.
    #[inline]
    pub(super) fn number(&self, field: &str) -> Option<Dyadic> {
        Some(match field {
            "left_min" => *self.ranges[0].start(),
            "left_max" => *self.ranges[0].end(),
            "right_min" => *self.ranges[1].start(),
            "right_max" => *self.ranges[1].end(),
            "left_stop" => self.stops[0],
            "right_stop" => self.stops[1],
            _ => return None,
        })
    }

    /// A number that tells the verdict, the outcome and what each rule says.
    pub(super) fn code(&self) -> u64 {
        let claims = [self.by_stops, self.by_marks, self.by_weight].map(|rule| rule.0);
        let start = 4 * self.verdict as u64 + class(self.outcome) as u64;
        claims.as_flattened().iter().fold(start, |code, wins| 3 * code + wins.map_or(2, u64::from))
    }
}

/// Bounds on the left stop of a sum.
struct StopBounds {
    least: Dyadic,
    most: Dyadic,
    /// Some way to get `least` leaves Left the last move in every part.
    ends_above: bool,
    /// Getting `most` leaves Right the last move in every part.
    ends_below: bool,
}

impl StopBounds {
    /// From the left and the right stop of each part.
    fn new(mut stops: impl Iterator<Item = (MarkedStop, MarkedStop)>) -> Result<Self> {
        let (left, mut answering) =
            stops.next().map(|(left, right)| (left, total(right))).expect("a part");
        let (mut least, mut most) = (total(left), total(-left));
        for (left, right) in stops {
            least = plus(least, right)?.max(plus(answering, left)?);
            answering = plus(answering, right)?;
            most = plus(most, -left)?;
        }
        Ok(Self { least: least.0, most: -most.0, ends_above: least.1, ends_below: most.1 })
    }

    fn straddles(&self) -> bool {
        self.least < Dyadic::ZERO && Dyadic::ZERO < self.most
    }

    fn by_stops(&self) -> Option<bool> {
        wins(self.least > Dyadic::ZERO, self.most < Dyadic::ZERO)
    }

    /// What the marks add, at a bound of 0.
    fn by_marks(&self) -> Option<bool> {
        wins(
            self.least == Dyadic::ZERO && self.ends_above,
            self.most == Dyadic::ZERO && self.ends_below,
        )
    }
}

/// A sum of marked stops: its number, and whether every mark is `+`.
type Total = (Dyadic, bool);

fn total(stop: MarkedStop) -> Total {
    (stop.number(), stop.is_above())
}

fn plus((number, is_above): Total, stop: MarkedStop) -> Result<Total> {
    Ok((number.checked_add(stop.number())?, is_above && stop.is_above()))
}

fn wins(surely_wins: bool, surely_loses: bool) -> Option<bool> {
    (surely_wins || surely_loses).then_some(surely_wins)
}

/// The two-ahead rule, for parts whose left stops add up to 0.
fn two_ahead_rule(values: &Values, parts: &[&Part]) -> Result<Prediction> {
    let mut total = Value::ZERO;
    for part in parts {
        let Some(weight) = part.weight else { return Ok(Prediction::default()) };
        total = values.sum(total, weight)?;
    }
    let two_behind = values.integer(-2)?;
    let starter = |weight| -> Result<_> {
        Ok(wins(!values.le(weight, Value::ZERO)?, values.le(weight, two_behind)?))
    };
    Ok(Prediction([starter(total)?, starter(values.negative(total)?)?]))
}

/// Whether the outcomes of the parts give that of their sum.
fn is_forced(parts: &[&Part]) -> bool {
    let mut others = parts.iter().map(|part| part.outcome).filter(|&outcome| outcome != Outcome::P);
    others.next().is_none_or(|first| others.all(|other| other == first && first != Outcome::N))
}

/// The outcomes of `parts` in their fixed order, such as `L+N`.
pub(super) fn entry(parts: &[&Part]) -> String {
    let mut classes: Vec<usize> = parts.iter().map(|part| class(part.outcome)).collect();
    classes.sort_unstable();
    classes.into_iter().map(|class| OUTCOMES[class].name()).collect::<Vec<_>>().join("+")
}

/// One sum of two or more parts, read by the rules and then solved.
///
/// ```
/// use lastmove::run::Run;
/// use lastmove::sums::{Reading, Verdict};
/// use lastmove::values::{Dyadic, Values};
///
/// let values = Values::new(&Run::new());
/// let reading = Reading::new(&values, &[values.parse("{2|0}")?, values.parse("{0|-1}")?])?;
/// assert_eq!(reading.right_range(), Dyadic::from(-1)..=Dyadic::ZERO);
/// assert_eq!(reading.verdict(), Verdict::Level);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reading {
    pub(super) sum: String,
    pub(super) predictions: Predictions,
    entry: String,
    value: String,
}

impl Reading {
    /// Reads the sum of `parts`.
    ///
    /// # Errors
    /// If there are fewer than two, or as for [`Values`].
    pub fn new(values: &Values, parts: &[Value]) -> Result<Self> {
        if parts.len() < 2 {
            return Err(Error::input("a sum has two parts or more: give each on its own"));
        }
        let sum = parts.iter().try_fold(Value::ZERO, |sum, &part| values.sum(sum, part))?;
        let parts = Part::all(values, parts)?;
        let listed: Vec<&Part> = parts.iter().collect();
        Ok(Self {
            sum: expression(&parts),
            predictions: Predictions::new(values, &listed, values.marked_stops(sum))?,
            entry: entry(&listed),
            value: values.display(sum)?,
        })
    }

    /// Where the stops of the parts put the left stop of the sum.
    pub fn left_range(&self) -> RangeInclusive<Dyadic> {
        self.predictions.ranges[0].clone()
    }

    /// Where the stops of the parts put the right stop of the sum.
    pub fn right_range(&self) -> RangeInclusive<Dyadic> {
        self.predictions.ranges[1].clone()
    }

    /// What the two ranges make of the sum.
    pub fn verdict(&self) -> Verdict {
        self.predictions.verdict
    }

    /// Who in truth wins the sum.
    pub fn outcome(&self) -> Outcome {
        self.predictions.outcome
    }

    /// The sum, its ranges, what each rule says, and the truth.
    pub fn row(&self) -> Row {
        let cell = |field: &str| match field {
            "sum" => Cell::from(&self.sum),
            "entry" => Cell::from(&self.entry),
            "value" => Cell::from(&self.value),
            _ => self.predictions.cell(field),
        };
        Self::fields()
            .names()
            .into_iter()
            .fold(Row::new(), |row, name| row.with(name.to_owned(), cell(name)))
    }

    pub(crate) fn fields() -> Fields {
        Fields::new()
            .with(&["sum"], Kind::label())
            .followed_by(Predictions::fields(Kind::label(), Kind::label()))
    }
}
