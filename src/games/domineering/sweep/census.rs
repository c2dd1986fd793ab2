//! Every sweep of every region up to a size, and how their values move.

use serde::{Deserialize, Serialize};

use super::{Along, Sweep};
use crate::Result;
#[cfg(feature = "cli")]
use crate::census::Size;
use crate::census::{Job, Listing, Plan, Stage};
use crate::games::domineering::regions::{CellSet, Cropped, Packed, Polyominoes};
use crate::games::domineering::value::ValueSearch;
use crate::games::domineering::{Board, Cell, Evaluator, kinds};
use crate::report::plot::Chart;
use crate::report::{self, Fields, Kind, Row, Scalar, Sink};
use crate::run::Run;
use crate::values::{Dyadic, Spelling, Value, Values, value_kind};

/// How the values of a sweep go: the first of these that holds.
const PATTERNS: [&str; 5] = ["short", "constant", "parity", "monotone", "irregular"];

/// What the difference of two values is: the first of these that holds.
const CHANGES: [&str; 4] = ["level", "numeric", "tepid", "hot"];

/// About what the differences of values take, with their thermographs, for each region.
const CHANGE_BYTES: u64 = 200;

/// How the values of all sweeps of one size move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SweepTotals {
    /// The size of the regions.
    pub cells: usize,
    /// The sweeps that have just two offsets; and those of more whose value is constant, depends
    /// on the offset's parity alone, never falls or never rises, or does none of these.
    pub patterns: [u64; 5],
    /// The steps from an offset to the next that change the value by nothing, by a number, by a
    /// game of temperature 0, and by a hot game.
    pub changes: [u64; 4],
    /// The steps from an offset to the next but one.
    pub double_steps: u64,
    /// Those that change nothing.
    pub double_level: u64,
    /// The most by which one step moves the mean.
    #[serde(with = "Dyadic")]
    pub largest_step: Dyadic,
}

impl SweepTotals {
    fn absorb(&mut self, other: &Self) {
        let counts = self.patterns.iter_mut().chain(&mut self.changes);
        counts
            .zip(other.patterns.iter().chain(&other.changes))
            .for_each(|(count, more)| *count += more);
        self.double_steps += other.double_steps;
        self.double_level += other.double_level;
        self.largest_step = self.largest_step.max(other.largest_step);
    }

    /// Counts a sweep with these values at these offsets, and returns its pattern.
    fn count(&mut self, sweep: &[(usize, Value)], values: &Values) -> Result<&'static str> {
        let at =
            |wanted| sweep.iter().find(|&&(offset, _)| offset == wanted).map(|&(_, value)| value);
        for &(offset, value) in sweep {
            if let Some(next) = at(offset + 1) {
                let change = values.difference(next, value)?;
                let (temperature, mean) = (values.temperature(change)?, values.mean(change)?);
                let holds =
                    [next == value, temperature < Dyadic::ZERO, temperature == Dyadic::ZERO];
                self.changes[first_that(holds)] += 1;
                self.largest_step = self.largest_step.max(mean).max(-mean);
            }
            self.double_steps += u64::from(at(offset + 2).is_some());
            self.double_level += u64::from(at(offset + 2) == Some(value));
        }
        let repeats = |period| {
            sweep.iter().all(|a| sweep.iter().all(|b| a.0 % period != b.0 % period || a.1 == b.1))
        };
        let (mut rises, mut falls) = (true, true);
        for pair in sweep.windows(2) {
            rises &= values.le(pair[0].1, pair[1].1)?;
            falls &= values.le(pair[1].1, pair[0].1)?;
        }
        let pattern = first_that([sweep.len() == 2, repeats(1), repeats(2), rises || falls]);
        self.patterns[pattern] += 1;
        Ok(PATTERNS[pattern])
    }

    /// The fields of `lastmove domineering sweep --max-cells`.
    pub fn row(&self) -> Row {
        let counts = |total, names: &[&'static str], counts: &[u64]| {
            let row = Row::new().with(total, counts.iter().sum::<u64>());
            names.iter().zip(counts).fold(row, |row, (&name, &count)| row.with(name, count))
        };
        Row::new()
            .with("cells", self.cells)
            .followed_by(counts("sweeps", &PATTERNS, &self.patterns))
            .followed_by(counts("steps", &CHANGES, &self.changes))
            .with("largest_step", report::Cell::text(self.largest_step))
            .with("double_steps", self.double_steps)
            .with("double_level", self.double_level)
    }
}

/// The index of the first condition that holds, or the one after the last.
fn first_that<const N: usize>(conditions: [bool; N]) -> usize {
    conditions.into_iter().position(|holds| holds).unwrap_or(N)
}

/// A census of the sweeps along a row that have two offsets or more, up to reflections.
///
/// The sweeps along a column are their transposes, and have the same totals.
#[derive(Clone, Debug)]
pub struct SweepCensus {
    max_cells: usize,
}

impl SweepCensus {
    /// The census over the regions of 1 to `max_cells` cells.
    ///
    /// # Errors
    /// If `max_cells` is 0 or past [`Census::MAX_CELLS`](crate::games::domineering::Census::MAX_CELLS).
    pub fn new(max_cells: usize) -> Result<Self> {
        Polyominoes::check(max_cells).map(|()| Self { max_cells })
    }

    /// Writes to `sink` a row for each size, or for each sweep if `plan` lists.
    ///
    /// # Errors
    /// If the run is halted, the census cannot fit its budget, or the sink or the checkpoint fails.
    pub fn run(
        &self,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Vec<SweepTotals>> {
        let change_bytes = Polyominoes::estimate(self.max_cells) * CHANGE_BYTES;
        let evaluator = Evaluator::for_census(run, self.max_cells, self.max_cells, change_bytes)?;
        let job = Job::new("Domineering sweeps", "domineering sweep").listing(fields(run));
        let mut driver = job.flag("max-cells", [self.max_cells]).start(plan, run, sink)?;
        let mut sizes = Vec::new();
        driver.declare(&Fields::new().numbers_as(Scalar::Fraction, &["largest_step"]));
        for (cells, share) in Polyominoes::sizes(self.max_cells) {
            let (polyominoes, mut totals) =
                (Polyominoes::new(cells), SweepTotals { cells, ..SweepTotals::default() });
            let count_unit = |unit, listing: &mut Listing| {
                let (mut search, mut found) = (evaluator.search(), SweepTotals::default());
                for region in polyominoes.unit(unit).into_iter().flat_map(Cropped::with_transpose) {
                    run.check()?;
                    count_sweeps(region, &mut search, &mut found, listing)?;
                }
                Ok(found)
            };
            let stage = Stage::split(format!("{cells} cells")).with_share(share);
            driver.stage(stage, polyominoes.units(), count_unit, |found| {
                totals.absorb(&found);
                Ok(())
            })?;
            driver.total(totals.row())?;
            sizes.push(totals);
        }
        driver.finish()?;
        Ok(sizes)
    }

    /// The size of a census up to `max_cells`.
    #[cfg(feature = "cli")]
    pub(crate) fn size(max_cells: usize) -> Size {
        let change_bytes = Polyominoes::estimate(max_cells) * CHANGE_BYTES;
        let bytes = Evaluator::census_bytes(max_cells, max_cells) + change_bytes;
        let size = Polyominoes::census_size(max_cells, bytes);
        Size { stored: Polyominoes::new(max_cells).units() as f64, ..size }
    }

    /// An SVG chart of how often a step of one offset, and of two, leaves the value as it is.
    ///
    /// # Errors
    /// If it cannot be drawn.
    pub fn plot(sizes: &[SweepTotals]) -> Result<String> {
        let shares = |counts: fn(&SweepTotals) -> (u64, u64)| {
            sizes.iter().filter(move |size| counts(size).1 > 0).map(move |size| {
                (size.cells as f64, 100.0 * counts(size).0 as f64 / counts(size).1 as f64)
            })
        };
        Chart::new("Slides of a junction that keep the value", "cells", "per cent")
            .line("by one cell", shares(|size| (size.changes[0], size.changes.iter().sum())))
            .line("by two cells", shares(|size| (size.double_level, size.double_steps)))
            .to_svg()
    }
}

/// The fields of a listed sweep.
fn fields(run: &Run) -> Fields {
    Fields::new()
        .with(&["grid"], kinds::region())
        .numbers(&["cells"])
        .with(&["at"], kinds::cell())
        .with(&["pattern"], Kind::words(PATTERNS))
        .with(&["offsets"], Kind::set_of_numbers())
        .with(&["values"], Kind::sequence(value_kind(run, Spelling::Display)))
}

/// The greatest of the four images of a region with one cell marked, and the mark in that image.
fn greatest_image(board: &Board, mark: Cell) -> Option<(Packed, Packed)> {
    let region = Packed::of(board).expect("every region of a census can be packed").cropped();
    let bit = mark.row * region.packed.stride() as usize + mark.column;
    let marks = Cropped { packed: region.packed.with_cells(1 << bit), ..region }.images();
    region.images().into_iter().zip(marks).max()
}

/// Counts the sweeps that `region` stands for: those of which it is the greater end.
fn count_sweeps(
    region: Cropped,
    search: &mut ValueSearch,
    totals: &mut SweepTotals,
    listing: &mut Listing,
) -> Result<()> {
    let (board, values) = (region.named().to_board(), search.values);
    let mut counted = Vec::new();
    for &junction in board.cells() {
        let Ok(sweep) = Sweep::of_region(&board, junction, Along::Row) else { continue };
        let offsets: Vec<usize> = sweep.offsets().collect();
        let other_end = match offsets[..] {
            [first, .., last] if first == sweep.given_offset => sweep.board(last),
            [first, .., last] if last == sweep.given_offset => sweep.board(first),
            _ => continue,
        };
        let this_end = greatest_image(&board, junction);
        if this_end < greatest_image(&other_end.0, other_end.1) || counted.contains(&this_end) {
            continue;
        }
        counted.push(this_end);
        let valued =
            |&offset: &usize| Ok((offset, search.total(&CellSet::of(&sweep.board(offset).0))?));
        let stations: Vec<(usize, Value)> = offsets.iter().map(valued).collect::<Result<_>>()?;
        let pattern = totals.count(&stations, values)?;
        if listing.is_wanted() {
            let displayed: Vec<String> =
                stations.iter().map(|&(_, value)| values.display(value)).collect::<Result<_>>()?;
            let row = Row::new().with("grid", board.to_string()).with("cells", region.size());
            let row = row.with("at", junction.to_string()).with("pattern", pattern);
            listing.add(|| row.with("offsets", offsets).with("values", displayed));
        }
    }
    Ok(())
}
