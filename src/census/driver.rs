//! The loop that computes, stores, replays and merges units.

use std::fmt::Display;
use std::path::Path;
use std::sync::Mutex;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::checkpoint::{CensusFolder, Extent, Records};
use super::listing::{Field, Lister};
use super::piece::Destination;
use super::rows::{LISTING_WINDOW, UnitRows};
use super::shards::Shards;
use super::stage::Sharing;
use super::{Listing, Plan, Shard, Stage};
use crate::report::{Fields, Row, Sink};
use crate::run::{Frame, Run, SERIAL_SECONDS, encode, lock};
use crate::{Error, Result};

/// How many units each thread may be ahead of the oldest unfinished one.
const WINDOW: usize = 256;

/// Runs the stages of one census according to a [`Plan`].
pub struct Driver<'a> {
    plan: Plan,
    run: &'a Run,
    sink: &'a mut (dyn Sink + Send),
    checkpoint: Option<CensusFolder>,
    shards: Option<Shards>,
    stages: Vec<String>,
    /// Whether each row of totals gets the serial time since the last.
    pub(super) shows_stats: bool,
    /// Those of a listing, if the job has named them.
    pub(super) fields: Vec<Field>,
}

/// A piece of work, with a hash of all that its stage was given up to and including it.
struct Unit<'a> {
    index: usize,
    fingerprint: u64,
    compute: Compute<'a>,
}

type Compute<'a> = Box<dyn FnOnce(&mut Listing) -> Result<AnyResult<'a>> + Send + 'a>;
type AnyResult<'a> = Box<dyn UnitResult + 'a>;
type Units<'u, 'a> = &'u mut (dyn Iterator<Item = Result<Unit<'a>>> + Send);

/// A stage whose type of result is forgotten, so that the driver's loops are compiled once.
struct StageWork<'a> {
    stage: Stage,
    /// How many units there are, if that is known at the start.
    units: Option<usize>,
    read: &'a dyn Fn(&mut Frame) -> Result<AnyResult<'a>>,
}

/// The result of a unit, with the means to fold it.
trait UnitResult: Send {
    fn encode(&self) -> Result<Vec<u8>>;

    fn fold(self: Box<Self>, unit: usize) -> Result<()>;
}

impl<T: Serialize + Send, F: FnMut(usize, T) -> Result<()> + Send> UnitResult for (T, &Mutex<F>) {
    fn encode(&self) -> Result<Vec<u8>> {
        encode(&self.0)
    }

    fn fold(self: Box<Self>, unit: usize) -> Result<()> {
        lock(self.1)(unit, self.0)
    }
}

impl<'a> Driver<'a> {
    /// Starts or resumes the census called `job`, whose rows go to `sink`.
    ///
    /// `job` must say all that changes the result of a stage. It should leave out how many stages
    /// there are, so that a checkpoint serves for a larger bound.
    ///
    /// # Errors
    /// If the checkpoint is in use, damaged or of another job, or the shards to be merged are not
    /// each of this job's once.
    pub fn new(
        job: &str,
        plan: &Plan,
        run: &'a Run,
        sink: &'a mut (dyn Sink + Send),
    ) -> Result<Self> {
        let job = plan.describe(job);
        let (mut checkpoint, mut shards) = (None, None);
        if !plan.merged.is_empty() {
            shards.insert(Shards::gather(&plan.merged)?).expect_job(&job)?;
        } else if let Some(folder) = &plan.checkpoint {
            checkpoint = Some(CensusFolder::open(folder, &job, plan, run)?);
        }
        run.take_serial_time();
        let (plan, stages) = (plan.clone(), Vec::new());
        Ok(Self {
            plan,
            run,
            sink,
            checkpoint,
            shards,
            stages,
            shows_stats: false,
            fields: Vec::new(),
        })
    }

    /// Calls `compute` on the units `0..units` in parallel, and `fold` on their results in order.
    ///
    /// A result that is already stored goes to `fold` without a call to `compute`, so it must not
    /// refer to anything that lives only in this process. A unit should take well under a minute, or
    /// call [`Run::check`] as it goes.
    ///
    /// # Errors
    /// The first error of `compute`, `fold`, the sink or the checkpoint, or a halt of the run. What
    /// was folded before it is saved.
    pub fn stage<T: Serialize + DeserializeOwned + Send>(
        &mut self,
        stage: Stage,
        units: usize,
        compute: impl Fn(usize, &mut Listing) -> Result<T> + Sync,
        mut fold: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        self.stage_by_unit(stage, units, compute, move |_, result| fold(result))
    }

    /// As [`Self::stage`], but `fold` is told whose result it gets.
    pub(crate) fn stage_by_unit<T: Serialize + DeserializeOwned + Send>(
        &mut self,
        stage: Stage,
        units: usize,
        compute: impl Fn(usize, &mut Listing) -> Result<T> + Sync,
        fold: impl FnMut(usize, T) -> Result<()> + Send,
    ) -> Result<()> {
        let mut all = (0..units).map(|index| Ok((units as u64, index)));
        self.drive_typed(stage, Some(units), &mut all, compute, fold)
    }

    /// Runs a split stage whose units are the `items` of a stream, `chunk` at a time.
    ///
    /// Bad lines among the items go to [`Sink::reject`]. What the items display is hashed, so that a
    /// checkpoint notices other input. A merge reads no items.
    ///
    /// # Errors
    /// As for [`Driver::stage`], and any error among the items that is not about a line.
    pub fn stream<I: Display + Send, T: Serialize + DeserializeOwned + Send>(
        &mut self,
        name: impl Into<String>,
        items: impl Iterator<Item = Result<I>> + Send,
        chunk: usize,
        compute: impl Fn(Vec<I>, &mut Listing) -> Result<T> + Sync,
        fold: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        self.stream_stage(Stage::split(name), items, chunk, compute, fold)
    }

    pub(crate) fn stream_stage<I: Display + Send, T: Serialize + DeserializeOwned + Send>(
        &mut self,
        stage: Stage,
        items: impl Iterator<Item = Result<I>> + Send,
        chunk: usize,
        compute: impl Fn(Vec<I>, &mut Listing) -> Result<T> + Sync,
        mut fold: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let is_stored = self.checkpoint.is_some();
        let (fewest, most) = items.size_hint();
        let count = most.filter(|&most| most == fewest && self.shards.is_none());
        let mut items = items.fuse();
        let mut fingerprint = 0;
        let mut units = std::iter::from_fn(|| {
            let (mut good, mut bad) = (Vec::new(), Vec::new());
            for item in items.by_ref().take(chunk.max(1)) {
                if is_stored {
                    let text = item.as_ref().map_or_else(|_| String::new(), I::to_string);
                    fingerprint = xxh3_64_with_seed(text.as_bytes(), fingerprint);
                }
                match item {
                    Ok(item) => good.push(item),
                    Err(error @ Error::Input { .. }) => bad.push(error),
                    Err(error) => return Some(Err(error)),
                }
            }
            (good.len() + bad.len() > 0).then_some(Ok((fingerprint, (good, bad))))
        });
        let compute = |(good, bad): (Vec<I>, Vec<Error>), listing: &mut Listing| {
            bad.into_iter().for_each(|error| listing.reject(error));
            compute(good, listing)
        };
        let count = count.map(|count| count.div_ceil(chunk.max(1)));
        self.drive_typed(stage, count, &mut units, compute, move |_, it| fold(it))
    }

    /// Whether [`Driver::stage`] would compute any unit of `stage`, so that it is worth preparing for.
    pub fn has_work(&self, stage: &Stage, units: usize) -> bool {
        !self.has_done(stage) && (0..units).any(|unit| self.owns(stage, unit))
    }

    /// Whether this run's part of `stage` is stored.
    pub(crate) fn has_done(&self, stage: &Stage) -> bool {
        self.shards.is_some() || self.checkpoint.as_ref().is_some_and(|it| it.has_done(&stage.name))
    }

    /// Whether the checkpoint, or the shards to be merged, have begun the stage called `name`.
    pub(crate) fn knows(&self, name: &str) -> bool {
        self.checkpoint.as_ref().is_some_and(|stored| stored.knows(name))
            || self.shards.as_ref().is_some_and(|shards| shards.know(name))
    }

    /// Whether this run computes a unit of `stage`, if any is still to do.
    pub(crate) fn owns(&self, stage: &Stage, unit: usize) -> bool {
        stage.falls_to(self.plan.shard, unit)
    }

    /// Tells the sink the types of some `fields` of the totals.
    pub(crate) fn declare(&mut self, fields: &Fields) {
        fields.declare_to(self.sink);
    }

    /// Writes a row of totals, unless the plan asks for a listing.
    ///
    /// # Errors
    /// If the sink refuses it.
    pub fn total(&mut self, mut row: Row) -> Result<()> {
        if self.shows_stats {
            row = row.with(SERIAL_SECONDS, self.run.take_serial_time());
        }
        if self.plan.lists() || !self.plan.keeps(&row)? { Ok(()) } else { self.sink.write(row) }
    }

    /// Says which fields of the rows to come a table for people should show.
    pub(crate) fn prefer(&mut self, names: &[&str]) {
        self.sink.prefer(names);
    }

    /// Records that the census came to its end. Only then can its checkpoint be merged.
    ///
    /// # Errors
    /// If the checkpoint cannot be written.
    pub fn finish(self) -> Result<()> {
        self.checkpoint.map_or(Ok(()), |checkpoint| checkpoint.finish(self.stages))
    }

    /// Runs a stage of `count` units, each given as its fingerprint and its input.
    fn drive_typed<U: Send, T: Serialize + DeserializeOwned + Send>(
        &mut self,
        stage: Stage,
        count: Option<usize>,
        inputs: &mut (impl Iterator<Item = Result<(u64, U)>> + Send),
        compute: impl Fn(U, &mut Listing) -> Result<T> + Sync,
        fold: impl FnMut(usize, T) -> Result<()> + Send,
    ) -> Result<()> {
        let (compute, fold) = (&compute, &Mutex::new(fold));
        let boxed = move |result: T| -> AnyResult<'_> { Box::new((result, fold)) };
        let mut units = inputs.enumerate().map(|(index, input)| {
            let (fingerprint, input) = input?;
            let compute = move |listing: &mut Listing| compute(input, listing).map(boxed);
            Ok(Unit { index, fingerprint, compute: Box::new(compute) })
        });
        let read = |frame: &mut Frame| frame.next_value().map(boxed);
        self.drive(&StageWork { stage, units: count, read: &read }, &mut units)
    }

    fn drive(&mut self, work: &StageWork, units: Units) -> Result<()> {
        let stage = &work.stage;
        if self.stages.contains(&stage.name) {
            return Err(Error::input(format!("this census has two stages called {}", stage.name)));
        }
        self.stages.extend((!stage.is_preparation).then(|| stage.name.clone()));
        if let Some(shards) = &self.shards {
            let (extent, records) = shards.stage(&stage.name)?;
            self.run.progress().begin_share(
                stage.name.clone(),
                Some(extent.units as u64),
                stage.share,
            );
            return self.merge(work, extent.units, records, &self.destination());
        }
        self.do_own_units(work, units).map_err(|error| match &self.plan.checkpoint {
            Some(folder) => in_folder(error, folder),
            None => error,
        })?;
        if stage.sharing == Sharing::Exchanged {
            let peers = Shards::in_steps(&self.plan, self.checkpoint.as_ref(), &stage.name)?;
            let (extent, records) = peers.stage(&stage.name)?;
            self.merge(
                work,
                extent.units,
                records,
                &Destination { is_muted: true, ..Destination::default() },
            )?;
        }
        Ok(())
    }

    /// Where rows go that are not to be stored.
    fn destination(&self) -> Destination {
        let (encoding, condition) = (self.sink.encoding(), self.plan.late_condition().cloned());
        Destination { encoding, condition, ..Destination::default() }
    }

    fn do_own_units(&mut self, work: &StageWork, units: Units) -> Result<()> {
        let stage = &work.stage;
        let shard = self.plan.shard;
        let is_ours = |unit| stage.falls_to(shard, unit);
        let total = work.units.map(|units| (0..units).filter(|&unit| is_ours(unit)).count() as u64);
        self.run.progress().begin_share(stage.name.clone(), total, stage.share);

        let mut extent = Extent::default();
        let mut ours = units.filter(|unit| {
            let Ok(Unit { index, fingerprint, .. }) = *unit else { return true };
            extent = Extent { units: index + 1, fingerprint };
            is_ours(index)
        });
        let mut records =
            self.checkpoint.as_mut().and_then(|checkpoint| checkpoint.begin(&stage.name));
        let first_new = match &mut records {
            Some(records) => self.replay(work, records, &mut ours)?,
            None => None,
        };
        let computed = self.compute(stage, &mut first_new.map(Ok).into_iter().chain(ours));
        if let (Ok(()), Some(Records { folder, extent: Some(stored), .. })) = (&computed, &records)
            && *stored != extent
        {
            return Err(other_input(folder, stage));
        }
        let done = computed.is_ok().then_some(extent);
        self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.end(done)).and(computed)
    }

    /// Folds the stored results, and returns the first unit that has none.
    fn replay<'u>(
        &mut self,
        work: &StageWork,
        records: &mut Records,
        units: Units<'_, 'u>,
    ) -> Result<Option<Unit<'u>>> {
        let (mut next, to) = (units.next().transpose()?, &self.destination());
        while let Some(unit) = next.as_ref().filter(|unit| records.holds(unit.index)) {
            self.run.check()?;
            let (fingerprint, result, rows) = records.read(unit.index, work.read, self.run, to)?;
            if fingerprint != unit.fingerprint {
                return Err(other_input(&records.folder, &work.stage));
            }
            self.run.progress().count_replay();
            self.deliver(&work.stage, unit.index, result, rows)?;
            next = units.next().transpose()?;
        }
        let fits = match &next {
            Some(_) => records.extent.is_none(),
            None => records.is_exhausted(),
        };
        if fits { Ok(next) } else { Err(other_input(&records.folder, &work.stage)) }
    }

    fn compute<'u>(&mut self, stage: &Stage, units: Units<'_, 'u>) -> Result<()> {
        let (plan, run, is_stored) = (&self.plan.clone(), self.run, self.checkpoint.is_some());
        let (to, fields) = (&Destination { is_stored, ..self.destination() }, &self.fields.clone());
        let lister = &Lister::new(plan, fields, run, to);
        let compute_unit = |unit: Result<Unit<'u>>| {
            let Unit { index, fingerprint, compute } = unit?;
            run.check()?;
            let mut listing = lister.listing();
            let (result, rows) = (compute(&mut listing)?, listing.close()?);
            // Work that was cut short may hold `unknown` where a resumed run would know.
            run.check()?;
            let encoded = if is_stored { result.encode()? } else { Vec::new() };
            Ok((index, fingerprint, result, rows, encoded))
        };
        let window = run.threads() * if plan.lists() { LISTING_WINDOW } else { WINDOW };
        run.map_in_order(units, window, &compute_unit, &mut |computed: Result<(
            _,
            _,
            _,
            UnitRows,
            _,
        )>| {
            let (index, fingerprint, result, mut rows, encoded) = computed?;
            if let Some(checkpoint) = &mut self.checkpoint {
                checkpoint.append(index, fingerprint, encoded, &mut rows)?;
            }
            self.deliver(stage, index, result, rows)
        })
    }

    /// Folds each of `units` from the shard that has it. `records` holds each shard's results.
    fn merge(
        &mut self,
        work: &StageWork,
        units: usize,
        mut records: Vec<Records>,
        to: &Destination,
    ) -> Result<()> {
        let (Stage { name, sharing, .. }, shards) = (&work.stage, records.len() as u64);
        if work.units.is_some_and(|expected| expected != units) {
            return Err(other_input(&records[0].folder, &work.stage));
        }
        for unit in 0..units {
            self.run.check()?;
            let owner =
                if *sharing == Sharing::Whole { 0 } else { Shard::owner(shards, name, unit) };
            let (_, result, rows) = records[owner].read(unit, work.read, self.run, to)?;
            self.run.progress().advance(u64::from(!to.is_muted));
            rows.deliver(self.sink)?;
            result.fold(unit).map_err(|error| in_folder(error, &records[owner].folder))?;
        }
        Ok(())
    }

    /// Counts a unit as done, writes its rows, and folds its result unless that waits for the exchange.
    /// Of a whole stage, a shard lists only its share.
    fn deliver(
        &mut self,
        stage: &Stage,
        unit: usize,
        result: AnyResult,
        rows: UnitRows,
    ) -> Result<()> {
        self.run.progress().advance(1);
        if self.plan.shard.owns(&stage.name, unit) {
            rows.deliver(self.sink)?;
        }
        if stage.sharing == Sharing::Exchanged { Ok(()) } else { result.fold(unit) }
    }
}

/// A stage's refusal of a stored result that no unit can give. The driver names the folder.
pub(crate) fn impossible_result() -> Error {
    Error::stored("", "it is damaged: a result is impossible")
}

pub(crate) fn expect_possible(is_possible: bool) -> Result<()> {
    is_possible.then_some(()).ok_or_else(impossible_result)
}

fn in_folder(error: Error, folder: &Path) -> Error {
    match error {
        Error::Stored { path, cause } if path.as_os_str().is_empty() => {
            Error::stored(folder, cause)
        }
        error => error,
    }
}

fn other_input(folder: &Path, stage: &Stage) -> Error {
    let cause = format!("this checkpoint is of another job: it had other input for {}", stage.name);
    Error::stored(folder, cause)
}
