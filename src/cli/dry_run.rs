//! `--dry-run`: estimates a census from *trials*, which are the same command at smaller sizes.
//!
//! Each trial is a process of its own, so that its peak memory is its own too. The first is tiny, and
//! tells the costs that do not grow. What the last adds to those is scaled by the census's [`Size`].

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::Session;
use super::manifest::{Cost, command_line};
use super::session::Status;
use crate::census::{Size, without_flag};
use crate::report::{Fields, Row, Scalar};
use crate::{Error, Result};

/// The trials end when one takes this much longer than the first, and its estimate of the time is within
/// this factor of the last but one.
const ENOUGH_SECONDS: f64 = 2.0;
const AGREEMENT: f64 = 1.3;

/// Or else when one has taken this long.
const LONG_SECONDS: f64 = 20.0;
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// The flags that a trial lacks, or has with other values.
const REPLACED: [&str; 6] =
    ["--plot", "--panel", "--flamegraph", "--manifest", "--output", "--checkpoint"];

/// The command at one size: the flags that it has in place of those typed, as `--name=value`.
pub(super) type Trial = (Vec<String>, Size);

/// The command that is to be estimated.
pub(super) struct DryRun<'a> {
    pub(super) session: &'a Session,
    pub(super) lists: bool,
    pub(super) is_stored: bool,
    /// How many shards its own is one of.
    pub(super) shards: u32,
}

/// What makes the whole of a census take more memory than a shard of it.
#[derive(Clone, Copy)]
pub(super) enum MemoryGrowth {
    /// Nothing that its [`Size`] does not tell.
    None,
    /// Each unit has its own table, and the more units there are, the harder the hardest is.
    HardestUnit,
    /// The units fill one cache, in which they find ever more of what they need.
    SharedCache,
}

impl MemoryGrowth {
    /// The memory grows as this power of the work. These are fits to measured runs.
    fn exponent(self) -> f64 {
        match self {
            Self::None => 0.0,
            Self::HardestUnit => 0.2,
            Self::SharedCache => 0.35,
        }
    }
}

/// What a run costs.
#[derive(Clone, Copy)]
struct Costs {
    seconds: f64,
    memory_bytes: Option<f64>,
    output_bytes: f64,
    checkpoint_bytes: f64,
}

impl DryRun<'_> {
    /// Estimates it from ever larger shards of itself, for want of a bound that can be lowered.
    pub(super) fn by_shards(&self, growth: MemoryGrowth) -> Result<()> {
        // An even count would keep step with what alternates among the units.
        let counts =
            (1..=12).rev().map(|power| 3_u32.pow(power)).filter(|&count| count > self.shards);
        let size = |count| {
            let work = 1.0 / f64::from(count);
            Size { work, rows: work, stored: work, memory_bytes: 0.0 }
        };
        let parts = counts.map(|count| (vec![format!("--shard=1/{count}")], size(count)));
        self.estimate(parts.chain([(Vec::new(), size(self.shards))]).collect(), growth)
    }

    /// Estimates the last of `trials`, which grow, from some of them.
    pub(super) fn by_trials(&self, trials: Vec<Trial>) -> Result<()> {
        self.estimate(trials, MemoryGrowth::None)
    }

    fn estimate(&self, trials: Vec<Trial>, growth: MemoryGrowth) -> Result<()> {
        let Some(&(_, whole)) = trials.last() else { return Ok(()) };
        let (mut first, mut estimate, mut least_work) = (None, None::<Costs>, 0.0);
        for (flags, size) in trials {
            if size.work < least_work && size != whole {
                continue;
            }
            let Some(costs) = self.measure(&flags)? else { break };
            let base: (Size, Costs) = *first.get_or_insert((size, costs));
            let (latest, extra) =
                (self.scaled(base, (size, costs), whole, growth), costs.seconds - base.1.seconds);
            let is_near = |it: Costs| (it.seconds / latest.seconds).ln().abs() < AGREEMENT.ln();
            let is_steady = extra > ENOUGH_SECONDS && estimate.is_some_and(is_near);
            estimate = (extra > ENOUGH_SECONDS / 8.0 || size == whole).then_some(latest);
            if is_steady || extra > LONG_SECONDS {
                break;
            }
            least_work = size.work * if estimate.is_some() { 2.0 } else { 6.0 };
        }
        self.report(estimate)
    }

    /// The costs of the `whole`, on the line through those of two trials.
    fn scaled(
        &self,
        first: (Size, Costs),
        (size, last): (Size, Costs),
        whole: Size,
        growth: MemoryGrowth,
    ) -> Costs {
        let on_line = |cost: fn(Costs) -> f64, measure: fn(Size) -> f64| {
            let slope = (cost(last) - cost(first.1)) / (measure(size) - measure(first.0));
            let more = slope * (measure(whole) - measure(size));
            cost(last) + if more.is_finite() { more.max(0.0) } else { 0.0 }
        };
        let [listed, stored]: [fn(Size) -> f64; 2] =
            if self.lists { [|it| it.rows; 2] } else { [|_| 0.0, |it| it.stored] };
        let memory = |(peak, first_peak): (f64, f64)| {
            let factor = (whole.work / size.work).powf(growth.exponent());
            let grown = (peak - first_peak).max(0.0) * (factor - 1.0);
            peak + grown + whole.memory_bytes - size.memory_bytes
        };
        Costs {
            seconds: on_line(|it| it.seconds, |it| it.work),
            memory_bytes: last.memory_bytes.zip(first.1.memory_bytes).map(memory),
            output_bytes: on_line(|it| it.output_bytes, listed),
            checkpoint_bytes: on_line(|it| it.checkpoint_bytes, stored),
        }
    }

    fn report(&self, estimate: Option<Costs>) -> Result<()> {
        let session = self.session;
        let memory_bytes = estimate.and_then(|it| it.memory_bytes).map(|bytes| bytes as u64);
        if estimate.is_none() {
            session.note("no smaller run came to its end, so the costs are unknown");
            session.raise(Status::Unknown);
        } else if memory_bytes > Some(session.run().memory_bytes()) {
            session.note(format_args!(
                "this passes the --memory of {} MiB",
                session.run().memory_bytes() >> 20
            ));
        }
        let bytes = Fields::new().numbers(&["memory_bytes", "disk_bytes"]);
        session.expect_fields(&bytes.numbers_as(Scalar::Float, &["seconds"]));
        session.emit(
            Row::new()
                .with("memory_bytes", memory_bytes)
                .with(
                    "disk_bytes",
                    estimate.map(|it| (it.output_bytes + it.checkpoint_bytes) as u64),
                )
                .with("seconds", estimate.map(|it| crate::report::Cell::Seconds(it.seconds))),
        )
    }

    /// Runs the command with these `flags`, in a temporary folder. `None` if it meets a limit.
    fn measure(&self, flags: &[String]) -> Result<Option<Costs>> {
        let refused = |cause| Error::io("a trial of the dry run, in TMPDIR", cause);
        let (folder, run) = (tempfile::tempdir().map_err(refused)?, self.session.run());
        let [rows, checkpoint, manifest, notes] =
            ["rows", "checkpoint", "manifest.json", "notes"].map(|name| folder.path().join(name));
        let rows = rows.with_extension(self.session.planned_output.extension().unwrap_or_default());
        let files = [("output", &rows), ("manifest", &manifest), ("checkpoint", &checkpoint)];
        let files = files[..2 + usize::from(self.is_stored)].iter();
        let files = files.map(|(flag, path)| format!("--{flag}={}", path.display()));

        run.progress()
            .begin(format!("trying {}", flags.first().map_or("it all", |flag| flag)), None);
        let mut trial = Command::new(std::env::current_exe().map_err(refused)?)
            .args(arguments_with(flags.iter().cloned().chain(files).collect()))
            .stdin(Stdio::null())
            .stderr(File::create(&notes).map_err(refused)?)
            .spawn()
            .map_err(refused)?;
        let started = Instant::now();
        let ended = loop {
            if let Some(ended) = trial.try_wait().map_err(refused)? {
                break ended;
            } else if run.check().is_err() || started.elapsed() > TIME_LIMIT {
                trial.kill().and_then(|()| trial.wait()).map_err(refused)?;
                return Ok(run.check().map(|()| None)?);
            }
            std::thread::sleep(Duration::from_millis(5));
        };
        run.check()?;

        let notes = fs::read_to_string(notes).map_err(refused)?;
        match (ended.code(), notes.split_once("error: ").map(|(_, cause)| cause.trim())) {
            (Some(0 | 3), None) => {}
            (Some(2), Some(cause)) => return Err(Error::input(cause)),
            (_, cause) => {
                self.session.note(format_args!(
                    "a trial ended early: {}",
                    cause.unwrap_or("it was stopped")
                ));
                return Ok(None);
            }
        }
        let Cost { seconds, peak_memory_bytes } = Cost::read(&manifest)?;
        let stored = fs::read_dir(checkpoint).into_iter().flatten().flatten();
        Ok(Some(Costs {
            seconds,
            memory_bytes: peak_memory_bytes.map(|bytes| bytes as f64),
            output_bytes: bytes_of(&rows),
            checkpoint_bytes: stored.map(|entry| bytes_of(&entry.path())).sum(),
        }))
    }
}

/// The arguments of this process, with `flags` in place of `--dry-run` and of any of the same names.
fn arguments_with(flags: Vec<String>) -> Vec<String> {
    let names = flags.iter().filter_map(|flag| Some(flag.split_once('=')?.0)).chain(REPLACED);
    let mut words =
        names.fold(command_line().split_off(1), |words, name| without_flag(name, &words));
    if let Some(place) = words.iter().position(|word| word == "--dry-run") {
        words.splice(place..=place, flags);
    }
    words
}

fn bytes_of(path: &Path) -> f64 {
    path.metadata().map_or(0.0, |file| file.len() as f64)
}
