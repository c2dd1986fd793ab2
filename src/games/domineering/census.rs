//! Every region up to a size, with its value.
//!
//! Each size is a stage. A region's options are sums of regions at least two cells smaller, which
//! the table holds from earlier stages; a shard or a resumed run finds those that it lacks as it
//! needs them. So no stage depends on another, and all of them are split among shards.

use ahash::RandomState;
use dashmap::DashMap;
use serde::{Deserialize, Serialize};

use super::gallery::{Figure, Gallery};
use super::regions::{Cropped, Polyominoes};
use super::{Evaluator, kinds};
use crate::Result;
#[cfg(feature = "cli")]
use crate::census::Size;
use crate::census::{Job, Listing, Plan, Stage};
use crate::game::{Outcome, Shortcuts};
use crate::report::plot::Chart;
use crate::report::{Cell, Fields, Kind, Row, Scalar, Sink};
use crate::run::Run;
use crate::values::{Dyadic, OUTCOMES, Spelling, Value, Values, class, value_kind};

/// What it takes to remember that one size has a value, in a map with room to spare.
const SEEN_BYTES: u64 = 2 * size_of::<(Value, Dyadic)>() as u64;

/// A census of regions, each counted once up to shifts, reflections and the half turn.
///
/// ```
/// use lastmove::census::Plan;
/// use lastmove::games::domineering::Census;
/// use lastmove::run::Run;
///
/// let mut rows = Vec::new();
/// let totals = Census::new(8)?.run(&Plan::new(), &Run::new(), &mut rows)?;
/// assert_eq!(totals.iter().map(|size| size.regions).sum::<u64>(), 1042);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Census {
    max_cells: usize,
    shortcuts: Shortcuts,
    has_statistics: bool,
    is_drawn: bool,
    /// The one value to list, as it is displayed.
    listed_value: Option<String>,
}

/// What one unit finds.
#[derive(Default, Serialize, Deserialize)]
struct UnitResult {
    totals: CensusTotals,
    /// If the unit is to be stored: the values that it was the first in its process to meet, less
    /// their negatives. A merge or a resumed run counts the distinct values from these.
    new_values: Vec<String>,
}

/// The work on one size.
struct SizeStage<'a> {
    evaluator: &'a Evaluator,
    is_stored: bool,
    listed_value: Option<Value>,
    /// The temperature of each value that a region of this size has.
    seen: DashMap<Value, Dyadic, RandomState>,
}

impl Census {
    /// The greatest size that a census can have.
    pub const MAX_CELLS: usize = Polyominoes::MAX_CELLS;

    /// The census of the regions of 1 to `max_cells` cells.
    ///
    /// # Errors
    /// If `max_cells` is 0 or past [`Self::MAX_CELLS`].
    pub fn new(max_cells: usize) -> Result<Self> {
        Polyominoes::check(max_cells)?;
        Ok(Self {
            max_cells,
            shortcuts: Evaluator::SHORTCUTS,
            has_statistics: false,
            is_drawn: false,
            listed_value: None,
        })
    }

    /// Takes only `shortcuts`, a choice from [`Evaluator::SHORTCUTS`].
    #[must_use]
    pub fn with_shortcuts(self, shortcuts: Shortcuts) -> Self {
        Self { shortcuts, ..self }
    }

    /// Adds to each row of totals the counters of this process so far.
    #[must_use]
    pub fn with_statistics(self) -> Self {
        Self { has_statistics: true, ..self }
    }

    /// Fits the totals to a terminal: leaves out the outcomes, and draws the hottest regions under
    /// the last row in place of naming them.
    #[must_use]
    pub fn drawn(self) -> Self {
        Self { is_drawn: true, ..self }
    }

    /// Keeps in a listing only the regions whose value equals `expression`.
    ///
    /// # Errors
    /// If that is no game value, or is too large for `run`.
    pub fn listing_value(self, expression: &str, run: &Run) -> Result<Self> {
        let values = Values::new(run);
        Ok(Self { listed_value: Some(values.display(values.parse(expression)?)?), ..self })
    }

    /// Writes to `sink` a row for each size as it is done, or for each region if `plan` lists.
    ///
    /// # Errors
    /// If the run is halted, the census cannot fit its budget, or the sink or the checkpoint fails.
    pub fn run(
        &self,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Vec<CensusTotals>> {
        let stored_cells = self.max_cells.saturating_sub(2);
        let seen_bytes = Evaluator::estimate_values(self.max_cells) * SEEN_BYTES;
        let evaluator = &Evaluator::for_census(run, self.max_cells, stored_cells, seen_bytes)?
            .with_shortcuts(self.shortcuts);
        let (values, _held) = (&evaluator.values, run.reserve(seen_bytes)?);
        let listed_value =
            self.listed_value.as_deref().map(|text| values.parse(text)).transpose()?;
        let worth =
            self.listed_value.as_ref().map_or_else(String::new, |value| format!(" worth {value}"));
        let job = Job::new(format!("Domineering regions{worth}"), "domineering census")
            .flag("max-cells", [self.max_cells])
            .flag("value", self.listed_value.as_ref().filter(|_| plan.lists()))
            .listing(region_fields(run));
        let mut driver =
            job.shortcuts(self.shortcuts, self.has_statistics).start(plan, run, sink)?;
        let mut sizes = Vec::new();
        driver.declare(&Fields::new().numbers_as(Scalar::Fraction, &["max_temperature"]));
        for (cells, share) in Polyominoes::sizes(self.max_cells) {
            let polyominoes = Polyominoes::new(cells);
            let (is_stored, seen) = (plan.is_stored(), DashMap::default());
            let stage = SizeStage { evaluator, is_stored, listed_value, seen };
            let mut totals = CensusTotals::default();
            driver.stage(
                Stage::split(format!("{cells} cells")).with_share(share),
                polyominoes.units(),
                |unit, listing| stage.value_unit(polyominoes.unit(unit), listing),
                |result: UnitResult| {
                    totals.absorb(result.totals);
                    let mut texts = result.new_values.iter();
                    texts.try_for_each(|text| stage.note_value(values.parse(text)?).map(drop))
                },
            )?;
            (totals.cells, totals.values) = (cells, stage.seen.len() as u64);
            sizes.push(totals);
            let statistics = self.has_statistics.then(|| evaluator.statistics());
            driver.total(self.last_row(&sizes).followed_by(statistics.unwrap_or_default()))?;
        }
        driver.finish()?;
        Ok(sizes)
    }

    /// The size of a census up to `max_cells`.
    #[cfg(feature = "cli")]
    pub(crate) fn size(max_cells: usize) -> Size {
        let value_bytes = Evaluator::estimate_values(max_cells) * SEEN_BYTES;
        let bytes = Evaluator::census_bytes(max_cells, max_cells.saturating_sub(2)) + value_bytes;
        Polyominoes::census_size(max_cells, bytes)
    }

    /// The row of the last of `sizes`.
    fn last_row(&self, sizes: &[CensusTotals]) -> Row {
        let last = &sizes[sizes.len() - 1];
        if !self.is_drawn {
            return last.row();
        }
        if last.cells < self.max_cells {
            return last.narrow_row();
        }
        let figure = |size: &CensusTotals| {
            let caption = format!("{}: {}", size.cells, size.max_temperature()?);
            Some(Figure::new(size.hottest()?, &caption))
        };
        let records =
            sizes.chunk_by(|smaller, larger| smaller.max_temperature() >= larger.max_temperature());
        let sets = vec![records.filter_map(|sizes| figure(&sizes[0])).collect()];
        let title = "The first region of each greatest temperature (cells: temperature)".to_owned();
        last.narrow_row().with_picture(Gallery { title, sets }.to_text())
    }

    /// An SVG chart of how the counts grow with the size.
    ///
    /// # Errors
    /// If it cannot be drawn.
    pub fn plot(sizes: &[CensusTotals]) -> Result<String> {
        let series = |count: fn(&CensusTotals) -> u64| {
            sizes.iter().map(move |size| (size.cells as f64, count(size) as f64))
        };
        Chart::new("Domineering regions", "cells", "count")
            .log_y()
            .line("regions", series(|size| size.regions))
            .line("worth a number", series(|size| size.numbers))
            .line("distinct values", series(|size| size.values))
            .to_svg()
    }
}

impl SizeStage<'_> {
    /// Notes that some region has `value`, and its transpose the negative. Returns the temperature
    /// of both, and whether they are new.
    fn note_value(&self, value: Value) -> Result<(Dyadic, bool)> {
        if let Some(temperature) = self.seen.get(&value) {
            return Ok((*temperature, false));
        }
        let temperature = self.evaluator.values.uncached_thermograph(value)?.temperature();
        self.seen.insert(self.evaluator.values.negative(value)?, temperature);
        self.seen.insert(value, temperature);
        Ok((temperature, true))
    }

    fn value_unit(&self, regions: Vec<Cropped>, listing: &mut Listing) -> Result<UnitResult> {
        let (mut result, mut listed) = (UnitResult::default(), Vec::new());
        let (mut search, values) = (self.evaluator.search(), &self.evaluator.values);
        for region in regions {
            let both = search.census_regions(region)?;
            let value = both.clone().next().map_or(Value::ZERO, |(_, value)| value);
            let (temperature, is_new) = self.note_value(value)?;
            if is_new && self.is_stored {
                result.new_values.push(values.display(value)?);
            }
            for (region, value) in both {
                result.totals.count(region, values.outcome(value), temperature);
                let cell = |field: &str| region_cell(region, value, values, field);
                if self.listed_value.is_none_or(|listed| listed == value)
                    && listing.keeps(Some(value.index()), &cell)?
                {
                    listed.push((region, value));
                }
            }
        }
        listed.sort_by_cached_key(|(region, _)| region.name_order());
        for (region, value) in listed {
            listing.add_kept(Some(value.index()), &|field| {
                region_cell(region, value, values, field)
            })?;
        }
        Ok(result)
    }
}

/// The regions of the greatest temperature so far.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Hottest {
    #[serde(with = "Dyadic")]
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
    fn count(&mut self, region: Cropped, outcome: Outcome, temperature: Dyadic) {
        self.regions += 1;
        self.numbers += u64::from(temperature < Dyadic::ZERO);
        self.outcomes[class(outcome)] += 1;
        if self.max_temperature() <= Some(temperature) {
            self.keep_hottest(Hottest { temperature, regions: 1, name: region.name() });
        }
    }

    fn absorb(&mut self, other: Self) {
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
    fn narrow_row(&self) -> Row {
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

/// The fields of a listed region. A class is the regions of one size and value.
pub(super) fn region_fields(run: &Run) -> Fields {
    Fields::new()
        .with(&["grid"], kinds::region().held_as(Scalar::Name))
        .numbers(&["cells"])
        .with(&["value"], value_kind(run, Spelling::Display))
        .with(&["outcome"], Kind::words(OUTCOMES))
        .numbers_as(Scalar::Fraction, &["left_stop", "right_stop", "mean", "temperature"])
        .shared(&["cells", "value", "outcome", "left_stop", "right_stop", "mean", "temperature"])
}

/// One of those fields.
pub(super) fn region_cell(
    region: Cropped,
    value: Value,
    values: &Values,
    field: &str,
) -> Result<Cell> {
    Ok(match field {
        "grid" => region.name().into(),
        "cells" => region.size().into(),
        "value" => values.display(value)?.into(),
        "outcome" => values.outcome(value).name().into(),
        "left_stop" => Cell::text(values.stops(value).0),
        "right_stop" => Cell::text(values.stops(value).1),
        "mean" => Cell::text(values.uncached_thermograph(value)?.mean()),
        "temperature" => Cell::text(values.uncached_thermograph(value)?.temperature()),
        _ => unreachable!("a region has no {field}"),
    })
}
