//! Everything about one value, as a row.

use super::{Dyadic, Spelling, Value, Values};
use crate::Result;
use crate::game::Outcome;
use crate::report::{Cell, Row};
#[cfg(feature = "cli")]
use crate::report::{Fields, Kind, Scalar};

/// A value and its measures, ready to print. It does not depend on the context that made it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// The canonical form.
    pub value: String,
    /// Who wins.
    pub outcome: Outcome,
    /// The number that best play reaches when Left starts.
    pub left_stop: Dyadic,
    /// The number that best play reaches when Right starts.
    pub right_stop: Dyadic,
    /// What a copy is worth in a sum of many.
    pub mean: Dyadic,
    /// How urgent a move is.
    pub temperature: Dyadic,
    /// The canonical form of the atomic weight, if the game is all-small.
    pub atomic_weight: Option<String>,
    /// The height of the canonical form.
    pub birthday: u64,
}

impl Description {
    /// The fields of `lastmove value`.
    pub fn row(&self) -> Row {
        Row::new()
            .with("value", Cell::text(&self.value))
            .with("outcome", self.outcome.name())
            .with("left_stop", Cell::text(self.left_stop))
            .with("right_stop", Cell::text(self.right_stop))
            .with("mean", Cell::text(self.mean))
            .with("temperature", Cell::text(self.temperature))
            .with("atomic_weight", self.atomic_weight.as_ref().map(Cell::text))
            .with("birthday", self.birthday)
    }

    /// Those fields, where values are of the kind `value`.
    #[cfg(feature = "cli")]
    pub(crate) fn fields(value: &Kind) -> Fields {
        Fields::new()
            .with(&["value"], value.clone())
            .with(&["outcome"], Kind::words(super::OUTCOMES.into_iter().chain([Outcome::Unknown])))
            .numbers_as(Scalar::Fraction, &["left_stop", "right_stop", "mean", "temperature"])
            .with(&["atomic_weight"], value.clone())
            .numbers(&["birthday"])
    }

    /// The same fields for a game that a limit left unknown: all but the outcome are empty.
    pub fn unknown_row() -> Row {
        let row = Row::new().with("value", Cell::Null).with("outcome", Outcome::Unknown.name());
        let rest = ["left_stop", "right_stop", "mean", "temperature", "atomic_weight", "birthday"];
        rest.into_iter().fold(row, |row, name| row.with(name, Cell::Null))
    }
}

impl Values {
    /// Measures `g`, and prints it in `spelling`.
    pub fn describe(&self, g: Value, spelling: Spelling) -> Result<Description> {
        let (left_stop, right_stop) = self.stops(g);
        Ok(Description {
            value: self.spell(g, spelling)?,
            outcome: self.outcome(g),
            left_stop,
            right_stop,
            mean: self.mean(g)?,
            temperature: self.temperature(g)?,
            atomic_weight: self.atomic_weight(g)?.map(|w| self.spell(w, spelling)).transpose()?,
            birthday: self.birthday(g)?,
        })
    }
}
