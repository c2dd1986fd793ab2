//! What a rule may know of each part.

use std::fmt;
use std::str::FromStr;

use super::part::Part;
use crate::values::Values;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Measure {
    Outcome,
    Stops,
    Mean,
    Temperature,
    AtomicWeight,
    MarkedStops,
    Value,
}

impl Measure {
    /// In the order of the variants.
    const NAMED: [(Self, &str); 7] = [
        (Self::Outcome, "outcome"),
        (Self::Stops, "stops"),
        (Self::Mean, "mean"),
        (Self::Temperature, "temperature"),
        (Self::AtomicWeight, "atomic_weight"),
        (Self::MarkedStops, "marked_stops"),
        (Self::Value, "value"),
    ];

    fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }

    fn of(self, values: &Values, part: &Part) -> Result<String> {
        Ok(match self {
            Self::Outcome => part.outcome.to_string(),
            Self::Stops => format!("({},{})", part.left.number(), part.right.number()),
            Self::Mean => values.mean(part.value)?.to_string(),
            Self::Temperature => values.temperature(part.value)?.to_string(),
            Self::AtomicWeight => {
                part.weight.map_or(Ok("none".to_owned()), |w| values.display(w))?
            }
            Self::MarkedStops => format!("({},{})", part.left, part.right),
            Self::Value => part.text.clone(),
        })
    }
}

/// A list of measures, written with `+` between them, as in `stops+outcome`.
///
/// The measures are `outcome`, `stops`, `mean`, `temperature`, `atomic_weight`, `marked_stops` and
/// `value`. Here the atomic weight is that of a game less its stop, where that is all-small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary(Vec<Measure>);

impl Summary {
    /// Six summaries, from the outcome alone to the whole value.
    pub fn standard() -> Vec<Self> {
        use Measure::{Mean, Outcome, Stops, Temperature, Value};
        let lists: [&[Measure]; 6] = [
            &[Outcome],
            &[Stops],
            &[Stops, Outcome],
            &[Stops, Mean, Temperature],
            &[Stops, Mean, Temperature, Outcome],
            &[Value],
        ];
        lists.into_iter().map(|measures| Self(measures.to_vec())).collect()
    }

    /// The measures of `part`. Two parts have the same text exactly when their measures agree.
    pub(super) fn of(&self, values: &Values, part: &Part) -> Result<String> {
        let measures = self.0.iter().map(|measure| measure.of(values, part));
        Ok(measures.collect::<Result<Vec<_>>>()?.join(" "))
    }
}

impl FromStr for Summary {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let measure = |word: &str| {
            let name = word.trim().to_lowercase().replace(['-', ' '], "_");
            let known = Measure::NAMED.into_iter().find(|&(_, known)| known == name);
            known.map(|(measure, _)| measure).ok_or_else(|| {
                let names = Measure::NAMED.map(|(_, name)| name).join(", ");
                Error::input(format!(
                    "`{word}` is no part of a summary; join any of {names} with +"
                ))
            })
        };
        text.split('+').map(measure).collect::<Result<_>>().map(Self)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(|measure| measure.name()).collect::<Vec<_>>().join("+"))
    }
}
