//! How much of a region's value can be read off its geometry.
//!
//! Regions with the same run multisets form a group, and a reading divides each group into classes.
//! A group's regions have one size, and go to one unit by a hash of their runs, so that the
//! totals of units simply add up.

mod reading;
mod totals;

use std::collections::BTreeMap;
use std::sync::Mutex;

use ahash::AHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::census::{region_cell, region_fields};
use super::regions::{Cropped, Packed, Polyominoes};
use super::{Evaluator, Player, kinds};
use crate::Result;
#[cfg(feature = "cli")]
use crate::census::Size;
use crate::census::{Job, Listing, Plan, Stage};
use crate::report::{Cell, Fields, Kind, Sink};
use crate::run::{Reservation, Run, lock};
use crate::values::{Dyadic, Values};
pub use reading::Reading;
use totals::ValuedRegion;
pub use totals::{MixedClass, ReadingTotals};

/// A study of readings over all regions up to a size.
///
/// ```
/// use lastmove::census::Plan;
/// use lastmove::games::domineering::Readings;
/// use lastmove::run::Run;
///
/// let study = Readings::new(8)?.with_readings(vec!["junctions".parse()?]);
/// let totals = study.run(&Plan::new(), &Run::new(), &mut Vec::new())?;
/// assert_eq!((totals[0].groups, totals[0].separated), (21, 19));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Readings {
    max_cells: usize,
    readings: Vec<Reading>,
    takes_all_values: bool,
    lists_left_over: bool,
}

impl Readings {
    /// The [standard](Reading::standard) readings of the regions of 1 to `max_cells` cells that are
    /// worth a number.
    ///
    /// # Errors
    /// If `max_cells` is 0 or past [`Census::MAX_CELLS`](super::Census::MAX_CELLS).
    pub fn new(max_cells: usize) -> Result<Self> {
        Polyominoes::check(max_cells)?;
        let readings = Reading::standard();
        Ok(Self { max_cells, readings, takes_all_values: false, lists_left_over: false })
    }

    /// Studies these readings. A listing tells the mixed classes of the last.
    #[must_use]
    pub fn with_readings(self, readings: Vec<Reading>) -> Self {
        Self { readings, ..self }
    }

    /// Takes every region, whatever its value.
    #[must_use]
    pub fn of_all_values(self) -> Self {
        Self { takes_all_values: true, ..self }
    }

    /// Keeps in a listing only the regions in mixed classes, class by class.
    #[must_use]
    pub fn listing_left_over(self) -> Self {
        Self { lists_left_over: true, ..self }
    }

    /// Writes to `sink` a row for each reading, or for each region if `plan` lists.
    ///
    /// # Errors
    /// If the run is halted, the regions cannot fit its budget, or the sink or the checkpoint fails.
    pub fn run(
        &self,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Vec<ReadingTotals>> {
        let (largest, stored) = (self.max_cells, self.max_cells.saturating_sub(2));
        let evaluator = &Evaluator::for_census(run, largest, stored, bucket_bytes(largest))?;
        let mut driver = self.job().listing(member_fields(run)).start(plan, run, sink)?;
        let named = |reading: &Reading| ReadingTotals {
            reading: reading.to_string(),
            ..ReadingTotals::default()
        };
        let mut totals: Vec<ReadingTotals> = self.readings.iter().map(named).collect();
        for (cells, share) in Polyominoes::sizes(self.max_cells) {
            let (stage, units) = (
                Stage::split(format!("{cells} cells")).with_share(share),
                1 << (2 * cells.saturating_sub(10)),
            );
            let partitioned =
                driver.has_work(&stage, units).then(|| partition(cells, units, run)).transpose()?;
            driver.stage(
                stage,
                units,
                |unit, listing| {
                    let regions =
                        partitioned.as_ref().map_or(&[][..], |(buckets, _)| &buckets[unit]);
                    self.study(regions, evaluator, listing)
                },
                |found: Vec<ReadingTotals>| {
                    totals.iter_mut().zip(found).for_each(|(totals, found)| totals.absorb(found));
                    Ok(())
                },
            )?;
        }
        driver.declare(&Fields::new().with(&["confused"], Kind::sequence(kinds::region())));
        for (index, totals) in totals.iter().enumerate() {
            let mut row = totals.row();
            if index + 1 == self.readings.len() && totals.mixed > 0 {
                row = row.with_picture(totals.gallery().to_text());
            }
            driver.total(row)?;
        }
        driver.finish()?;
        Ok(totals)
    }

    /// The size of a study up to `max_cells`.
    #[cfg(feature = "cli")]
    pub(crate) fn size(max_cells: usize) -> Size {
        let bytes = Evaluator::census_bytes(max_cells, max_cells.saturating_sub(2));
        Polyominoes::census_size(max_cells, bytes + bucket_bytes(max_cells))
    }

    fn job(&self) -> Job {
        let names: Vec<String> = self.readings.iter().map(Reading::to_string).collect();
        let values = if self.takes_all_values { "all values" } else { "numbers" };
        let left_over = if self.lists_left_over { ", left over" } else { "" };
        let name = format!("Domineering readings {} of {values}{left_over}", names.join(","));
        (Job::new(name, "domineering readings").flag("max-cells", [self.max_cells]))
            .flag("reading", names)
            .flag("values", self.takes_all_values.then_some("all"))
            .switch("left-over", self.lists_left_over)
    }

    /// The groups of `regions` and their transposes, each in the order of its members' names.
    fn groups(&self, regions: &[Packed], evaluator: &Evaluator) -> Result<Vec<Vec<ValuedRegion>>> {
        let mut groups: BTreeMap<[Vec<u8>; 2], Vec<ValuedRegion>> = BTreeMap::new();
        let (mut search, values) = (evaluator.search(), &evaluator.values);
        for region in regions {
            for (region, value) in search.census_regions(region.cropped())? {
                if self.takes_all_values || values.as_number(value).is_some() {
                    let [low, high] = region.packing_interval().map(Dyadic::from);
                    let (left_stop, right_stop) = values.stops(value);
                    let is_inside = low <= right_stop && left_stop <= high;
                    let runs = Player::BOTH.map(|player| region.run_lengths(player));
                    groups.entry(runs).or_default().push(ValuedRegion { region, value, is_inside });
                }
            }
        }
        for group in groups.values_mut() {
            group.sort_by_cached_key(|member| member.region.name_order());
        }
        Ok(groups.into_values().collect())
    }

    /// Counts the groups of `regions`. A listing gets the mixed classes of each, called by their
    /// first members, and then the rest of it.
    fn study(
        &self,
        regions: &[Packed],
        evaluator: &Evaluator,
        listing: &mut Listing,
    ) -> Result<Vec<ReadingTotals>> {
        let values = &evaluator.values;
        let mut totals = vec![ReadingTotals::default(); self.readings.len()];
        for group in &self.groups(regions, evaluator)? {
            let mut mixed = Vec::new();
            for (reading, totals) in self.readings.iter().zip(&mut totals) {
                values.run().check()?;
                mixed = totals.count(reading, group, values)?;
            }
            if !listing.is_wanted() {
                continue;
            }
            let mut listed = AHashSet::new();
            for class in mixed {
                for member in &class {
                    listed.insert(member.region.packed);
                    list(member, Some(class[0].region), values, listing)?;
                }
            }
            let rest = group.iter().filter(|member| !listed.contains(&member.region.packed));
            for member in rest.filter(|_| !self.lists_left_over) {
                list(member, None, values, listing)?;
            }
        }
        Ok(totals)
    }
}

fn member_fields(run: &Run) -> Fields {
    region_fields(run)
        .with(&["vertical_runs", "horizontal_runs"], Kind::set_of_numbers())
        .numbers(&["packing_low", "packing_high"])
        .with(&["inside"], Kind::yes_or_no())
        .followed_by(reading::fields())
        .with(&["left_over"], Kind::yes_or_no())
        .with(&["mixed_class"], kinds::region())
}

/// Lists a region, whose mixed class is called by its `first` member.
fn list(
    member: &ValuedRegion,
    first: Option<Cropped>,
    values: &Values,
    listing: &mut Listing,
) -> Result<()> {
    let ValuedRegion { region, value, is_inside } = *member;
    listing.add_by_field(Some(value.index()), &|field| {
        Ok(match field {
            "vertical_runs" => Cell::list(region.run_lengths(Player::Left)),
            "horizontal_runs" => Cell::list(region.run_lengths(Player::Right)),
            "packing_low" => region.packing_interval()[0].into(),
            "packing_high" => region.packing_interval()[1].into(),
            "inside" => is_inside.into(),
            "left_over" => first.is_some().into(),
            "mixed_class" => first.map(Cropped::name).into(),
            _ => reading::cell(region, field)
                .map_or_else(|| region_cell(region, value, values, field), Ok)?,
        })
    })
}

/// The most that the regions of one size take while they are partitioned, in vectors that double.
fn bucket_bytes(cells: usize) -> u64 {
    2 * size_of::<Packed>() as u64 * Polyominoes::estimate(cells)
}

/// The regions of one size in `units` buckets, with a group and its transpose in the same.
fn partition(cells: usize, units: usize, run: &Run) -> Result<(Vec<Vec<Packed>>, Reservation)> {
    let (polyominoes, reservation) = (Polyominoes::new(cells), run.reserve(bucket_bytes(cells))?);
    let buckets: Vec<Mutex<Vec<Packed>>> = (0..units).map(|_| Mutex::default()).collect();
    let add_unit = |unit| {
        for region in polyominoes.unit(unit) {
            let [left, right] = Player::BOTH.map(|player| xxh3_64(&region.run_lengths(player)));
            lock(&buckets[(left.wrapping_add(right) >> 1) as usize % units]).push(region.packed);
        }
    };
    run.for_each_index(polyominoes.units(), &add_unit)?;
    Ok((buckets.iter().map(|bucket| std::mem::take(&mut *lock(bucket))).collect(), reservation))
}
