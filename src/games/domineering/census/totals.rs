//! The totals of one size of a census.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::game::Outcome;
use crate::games::domineering::regions::Cropped;
use crate::report::{Cell, Row};
use crate::values::{Dyadic, Value, Values};

/// The outcomes that a value can have, in the order of their columns.
const OUTCOMES: [Outcome; 4] = [Outcome::L, Outcome::R, Outcome::N, Outcome::P];

/// The regions of the greatest temperature so far.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Hottest {
    #[serde(with = "crate::games::domineering::census::fraction")]
    temperature: Dyadic,
    regions: u64,
    /// The greatest of their names.
    name: String,
}

/// What a census finds among the regions of one size.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CensusTotals {
    /// The size.
    pub cells: usize,
    /// How many regions there are.
    pub regions: u64,
    /// How many of them are worth a number.
    pub numbers: u64,
    /// How many different values they have.
    pub values: u64,
    outcomes: [u64; 4],
    hottest: Option<Hottest>,
}

impl CensusTotals {
    /// Counts a region in every total but `values`.
    pub(super) fn count(
        &mut self,
        region: Cropped,
        value: Value,
        temperature: Dyadic,
        values: &Values,
    ) {
        self.regions += 1;
        self.numbers += u64::from(temperature < Dyadic::ZERO);
        let outcome = values.outcome(value);
        for (count, kind) in self.outcomes.iter_mut().zip(OUTCOMES) {
            *count += u64::from(kind == outcome);
        }
        if self.max_temperature() <= Some(temperature) {
            self.keep_hottest(Hottest { temperature, regions: 1, name: region.name() });
        }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.regions += other.regions;
        self.numbers += other.numbers;
        for (count, more) in self.outcomes.iter_mut().zip(other.outcomes) {
            *count += more;
        }
        other.hottest.into_iter().for_each(|hottest| self.keep_hottest(hottest));
    }

    fn keep_hottest(&mut self, other: Hottest) {
        match &mut self.hottest {
            Some(hottest) if hottest.temperature > other.temperature => {}
            Some(hottest) if hottest.temperature == other.temperature => {
                hottest.regions += other.regions;
                hottest.name = other.name.max(std::mem::take(&mut hottest.name));
            }
            hottest => *hottest = Some(other),
        }
    }

    /// The greatest temperature. Only a shard can be without a region, and so without one.
    pub fn max_temperature(&self) -> Option<Dyadic> {
        self.hottest.as_ref().map(|hottest| hottest.temperature)
    }

    /// The name of a region that has the greatest temperature: the greatest such name.
    pub fn hottest(&self) -> Option<&str> {
        self.hottest.as_ref().map(|hottest| hottest.name.as_str())
    }

    /// How many regions have this outcome.
    pub fn with_outcome(&self, outcome: Outcome) -> u64 {
        OUTCOMES.iter().position(|&kind| kind == outcome).map_or(0, |index| self.outcomes[index])
    }

    /// As many fields as fit a terminal.
    pub(super) fn narrow_row(&self) -> Row {
        Row::new()
            .with("cells", self.cells)
            .with("regions", self.regions)
            .with("numbers", self.numbers)
            .with("values", self.values)
            .with("max_temperature", self.max_temperature().map(Cell::text))
            .with("at_max", self.hottest.as_ref().map_or(0, |hottest| hottest.regions))
    }

    /// The fields of `lastmove domineering census`.
    pub fn row(&self) -> Row {
        let row = self.narrow_row().with("hottest", self.hottest());
        OUTCOMES
            .into_iter()
            .fold(row, |row, outcome| row.with(outcome.name(), self.with_outcome(outcome)))
    }
}

/// The row of one region in a listing.
pub(crate) fn region_row(region: Cropped, value: Value, values: &Values) -> Result<Row> {
    let (left_stop, right_stop) = values.stops(value);
    Ok(Row::new()
        .with("grid", region.name())
        .with("cells", region.size())
        .with("value", values.display(value)?)
        .with("outcome", values.outcome(value).name())
        .with("left_stop", Cell::text(left_stop))
        .with("right_stop", Cell::text(right_stop))
        .with("mean", Cell::text(values.mean(value)?))
        .with("temperature", Cell::text(values.temperature(value)?)))
}
