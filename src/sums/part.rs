//! One part of a sum, with all that the rules read of it.

use crate::Result;
use crate::game::Outcome;
use crate::values::{MarkedStop, Value, Values};

/// The outcome classes, in the order in which entries and counts name them.
pub(super) const OUTCOMES: [Outcome; 4] = [Outcome::L, Outcome::R, Outcome::N, Outcome::P];

/// The place of `outcome` in [`OUTCOMES`].
pub(super) fn class(outcome: Outcome) -> usize {
    OUTCOMES.iter().position(|&class| class == outcome).expect("a value has a known outcome")
}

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
