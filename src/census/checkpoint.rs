//! The files of a census checkpoint.
//!
//! The results of a stage are written once, in unit order, into numbered *parts*. The *state* says
//! which parts count and which units they hold. A save commits a part and then the state, so a
//! process that dies between the two leaves a part that nothing names, and that is written again.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::piece::Destination;
use super::plan::released_name;
use super::rows::UnitRows;
use super::{Plan, Shard};
use crate::run::{FileKind, Folder, Frame, Run, StoredReader, StoredWriter, expect_job};
use crate::{Error, Result};

const STATE: FileKind = FileKind { name: "census-state", version: 1 };
/// Version 2 allows a further layout of the totals of `orders`, and changes nothing else.
const PART: FileKind = FileKind { name: "census-part", version: 2 };
const STATE_FILE: &str = "census.state";

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    pub(super) job: String,
    pub(super) shard: Shard,
    pub(super) command: Vec<String>,
    stages: Vec<StageState>,
    /// The names of the stages of the last run, if it came to its end.
    pub(super) finished_run: Option<Vec<String>>,
}

#[derive(Default, Serialize, Deserialize)]
struct StageState {
    name: String,
    /// A bit for each unit, lowest first: whether its result is in the parts.
    finished: Vec<u8>,
    /// The checksum of each part.
    parts: Vec<u64>,
    /// Known once the stage is done.
    extent: Option<Extent>,
}

/// How many units a stage has had so far, in all shards, and a hash of what they were given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Extent {
    pub(super) units: usize,
    pub(super) fingerprint: u64,
}

impl State {
    pub(super) fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(STATE_FILE);
        let state: Self = STATE.load(&path)?;
        match Shard::new(state.shard.number, state.shard.count) {
            Ok(_) => Ok(state),
            Err(_) => Err(Error::stored(path, "it is damaged: there is no such shard")),
        }
    }

    pub(super) fn is_in(folder: &Path) -> bool {
        folder.join(STATE_FILE).exists()
    }

    fn index_of(&self, stage: &str) -> Option<usize> {
        self.stages.iter().position(|known| known.name == stage)
    }

    /// The stored results of the stage called `name`.
    pub(super) fn records(&self, folder: &Path, name: &str) -> Option<Records> {
        let index = self.index_of(name)?;
        let stage = &self.stages[index];
        let parts = stage.parts.iter().enumerate();
        Some(Records {
            folder: folder.into(),
            finished: stage.finished.clone(),
            extent: stage.extent,
            unread: parts.rev().map(|(part, &sum)| (part_path(folder, index, part), sum)).collect(),
            open: None,
        })
    }
}

fn part_path(folder: &Path, stage: usize, part: usize) -> PathBuf {
    folder.join(format!("stage-{stage:03}.part-{part:05}"))
}

/// Reads the stored results of one stage, in order.
pub(super) struct Records {
    pub(super) folder: PathBuf,
    finished: Vec<u8>,
    pub(super) extent: Option<Extent>,
    /// The parts to come, last first, with their checksums.
    unread: Vec<(PathBuf, u64)>,
    open: Option<StoredReader>,
}

impl Records {
    pub(super) fn holds(&self, unit: usize) -> bool {
        self.finished.get(unit / 8).is_some_and(|byte| byte >> (unit % 8) & 1 == 1)
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.open.is_none() && self.unread.is_empty()
    }

    /// Reads the next record, which must be that of `unit`: its fingerprint, result and rows.
    pub(super) fn read<'a, T>(
        &mut self,
        unit: usize,
        read_result: &dyn Fn(&mut Frame) -> Result<T>,
        run: &'a Run,
        to: &'a Destination,
    ) -> Result<(u64, T, UnitRows<'a>)> {
        let mut part = self.current_part()?;
        let (found, fingerprint): (usize, u64) = part.read_value()?;
        if found != unit {
            return Err(part.damaged("its units are out of order"));
        }
        let mut frame = part.open_frame()?;
        let (result, rows) = (read_result(&mut frame)?, UnitRows::read(&mut frame, run, to)?);
        frame.finish()?;
        if part.is_at_end()? {
            part.finish()?
        } else {
            self.open = Some(part)
        }
        Ok((fingerprint, result, rows))
    }

    fn current_part(&mut self) -> Result<StoredReader> {
        if let Some(part) = self.open.take() {
            return Ok(part);
        }
        let missing = || Error::stored(&self.folder, "it is damaged: results are missing");
        let (path, checksum) = self.unread.pop().ok_or_else(missing)?;
        StoredReader::open_exactly(&path, PART, checksum)
    }
}

/// A checkpoint that this process is writing.
pub(super) struct CensusFolder {
    folder: Folder,
    state: State,
    /// The index of the stage at hand.
    stage: usize,
    /// The part being written, and the units in it.
    unsaved: Option<(StoredWriter, Vec<usize>)>,
    save_every: Duration,
    last_save: Instant,
}

impl CensusFolder {
    pub(super) fn open(path: &Path, job: &str, plan: &Plan, run: &Run) -> Result<Self> {
        let with_shard = |job: &str, shard| match shard {
            Shard::WHOLE => released_name(job),
            shard => format!("{}, shard {shard}", released_name(job)),
        };
        let folder = Folder::claim(path, &with_shard(job, plan.shard))?;
        let stages = if State::is_in(path) {
            let state = State::load(path)?;
            expect_job(path, &with_shard(&state.job, state.shard), &with_shard(job, plan.shard))?;
            // What was chosen by spelling is computed again.
            if state.job == job { state.stages } else { Vec::new() }
        } else if part_path(path, 0, 0).exists() {
            return Err(Error::stored(path, format!("it is damaged: {STATE_FILE} is missing")));
        } else {
            Vec::new()
        };
        folder.track(run)?;
        let (job, shard, command) = (job.to_owned(), plan.shard, plan.command.clone());
        let mut checkpoint = Self {
            folder,
            state: State { job, shard, command, stages, finished_run: None },
            stage: 0,
            unsaved: None,
            save_every: plan.save_every,
            last_save: Instant::now(),
        };
        checkpoint.save()?;
        Ok(checkpoint)
    }

    pub(super) fn job(&self) -> &str {
        &self.state.job
    }

    pub(super) fn knows(&self, name: &str) -> bool {
        self.state.index_of(name).is_some()
    }

    pub(super) fn has_done(&self, name: &str) -> bool {
        self.state.index_of(name).is_some_and(|index| self.state.stages[index].extent.is_some())
    }

    /// Turns to the stage called `name`, and returns what earlier runs stored of it.
    pub(super) fn begin(&mut self, name: &str) -> Option<Records> {
        let records = self.state.records(self.folder.path(), name);
        self.stage = self.state.index_of(name).unwrap_or_else(|| {
            self.state.stages.push(StageState { name: name.to_owned(), ..StageState::default() });
            self.state.stages.len() - 1
        });
        records
    }

    /// Stores the encoded result and the rows of the next unit, and saves if it is time to.
    pub(super) fn append(
        &mut self,
        unit: usize,
        fingerprint: u64,
        result: Vec<u8>,
        rows: &mut UnitRows,
    ) -> Result<()> {
        // A part that fails is dropped with its units, so no later save can commit half a record.
        let (mut part, mut units) = match self.unsaved.take() {
            Some(unsaved) => unsaved,
            None => {
                let number = self.state.stages[self.stage].parts.len();
                let path = part_path(self.folder.path(), self.stage, number);
                (StoredWriter::create(&path, PART)?, Vec::new())
            }
        };
        part.write_value(&(unit, fingerprint))?;
        rows.store(result, &mut part)?;
        units.push(unit);
        self.unsaved = Some((part, units));
        if self.last_save.elapsed() >= self.save_every { self.save() } else { Ok(()) }
    }

    /// Ends the stage at hand: done, if its extent is known, and otherwise to be resumed.
    pub(super) fn end(&mut self, extent: Option<Extent>) -> Result<()> {
        let is_news = self.commit_part()?;
        let stage = &mut self.state.stages[self.stage];
        let was_done = stage.extent.is_some();
        stage.extent = stage.extent.or(extent);
        if is_news || (extent.is_some() && !was_done) { self.save() } else { Ok(()) }
    }

    pub(super) fn finish(mut self, stages: Vec<String>) -> Result<()> {
        self.state.finished_run = Some(stages);
        self.save().map(|()| self.folder.finish())
    }

    /// Returns whether there was a part to commit.
    fn commit_part(&mut self) -> Result<bool> {
        let Some((part, units)) = self.unsaved.take() else { return Ok(false) };
        let stage = &mut self.state.stages[self.stage];
        stage.parts.push(part.commit()?);
        for unit in units {
            stage.finished.resize(stage.finished.len().max(unit / 8 + 1), 0);
            stage.finished[unit / 8] |= 1 << (unit % 8);
        }
        Ok(true)
    }

    fn save(&mut self) -> Result<()> {
        self.commit_part()?;
        STATE.save(&self.folder.path().join(STATE_FILE), &self.state)?;
        self.last_save = Instant::now();
        Ok(())
    }
}
