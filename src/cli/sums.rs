//! `lastmove sums`.

use std::path::{Path, PathBuf};

use ahash::AHashSet;

use super::arguments::PlotArgs;
use super::census::CensusArgs;
use super::dry_run::MemoryGrowth;
use super::value::EXPRESSIONS;
use crate::cli::Session;
use crate::sums::{Reading, Study, Summary};
use crate::values::{Value, Values};
use crate::{Error, Result};

/// The day of a pool that no flag names, and of the companions.
const DEFAULT_DAY: u32 = 2;

/// Studies of what the parts of a sum tell about who wins it
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  lastmove sums bounds --days 2,2")]
pub(super) enum Command {
    Bounds(Bounds),
    Lookup(Lookup),
    Companions(Companions),
}

impl Command {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let (Self::Bounds(Bounds { census, .. })
        | Self::Lookup(Lookup { census, .. })
        | Self::Companions(Companions { census, .. })) = &self;
        if let Some(dry_run) = census.dry_run(false, session) {
            return dry_run.by_shards(MemoryGrowth::SharedCache);
        }
        let values = Values::new(session.run());
        match self {
            Self::Bounds(bounds) => bounds.execute(&values, session),
            Self::Lookup(lookup) => lookup.execute(&values, session),
            Self::Companions(companions) => companions.execute(&values, session),
        }
    }
}

/// Which sums the stops, marks and atomic weights of their parts settle
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  lastmove sums bounds --days 2,3
  lastmove sums bounds --days 2,2 --where 'reading == slack'
  lastmove sums bounds '{2|0}' '{0|-1}' --plot ranges.svg")]
pub(super) struct Bounds {
    /// Read only the sum of these parts, two or more
    #[arg(value_name = "PART", conflicts_with_all = ["days", "pool", "condition", "checkpoint", "shard", "dry_run"])]
    parts: Vec<String>,
    #[command(flatten)]
    pools: PoolArgs,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl Bounds {
    fn execute(self, values: &Values, mut session: &Session) -> Result<()> {
        if !self.parts.is_empty() {
            let reading = Reading::new(values, &parse_each(values, &self.parts, "part")?)?;
            session.expect_fields(&Reading::fields());
            session.emit(reading.row())?;
            self.plot.save(session, || reading.plot());
            return Ok(());
        }
        let plan = self.census.plan(session)?;
        let bounds = self.pools.study(values, session)?.bounds(&plan, &mut session)?;
        self.plot.save(session, || bounds.plot());
        Ok(())
    }
}

/// How many sums a table on a summary of each part must leave undecided
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  lastmove sums lookup --days 2,3
  lastmove sums lookup --summary marked_stops+atomic_weight --where undecided")]
pub(super) struct Lookup {
    /// Any of outcome, stops, mean, temperature, atomic_weight, marked_stops and value, joined by +
    /// (repeatable) [default: six, from outcome to value]
    #[arg(long, value_name = "SUMMARY", value_delimiter = ',')]
    summary: Vec<Summary>,
    #[command(flatten)]
    pools: PoolArgs,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl Lookup {
    fn execute(self, values: &Values, mut session: &Session) -> Result<()> {
        let summaries = if self.summary.is_empty() { Summary::standard() } else { self.summary };
        let plan = self.census.plan(session)?;
        let lookup = self.pools.study(values, session)?.lookup(&summaries, &plan, &mut session)?;
        self.plot.save(session, || lookup.plot());
        Ok(())
    }
}

/// The smallest sets of day-2 games whose sums with a value tell it from all others
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  lastmove sums companions --day 2
  lastmove sums companions --day 3 0 -1 1 '*'")]
pub(super) struct Companions {
    /// Give the words that these companions produce, and search no sets
    #[arg(value_name = "COMPANION")]
    companions: Vec<String>,
    /// Tell apart the values born by this day, from 0 to 3
    #[arg(long, value_name = "N", default_value_t = DEFAULT_DAY)]
    day: u32,
    /// Tell apart the values in this file, one a line; - is standard input
    #[arg(long, visible_alias = "input", value_name = "FILE", conflicts_with = "day")]
    pool: Option<PathBuf>,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl Companions {
    fn execute(self, values: &Values, mut session: &Session) -> Result<()> {
        let plan = self.census.plan(session)?;
        let pool = match &self.pool {
            Some(path) => read_pool(values, path, session)?,
            None => values.born_by(self.day)?,
        };
        if self.companions.is_empty() {
            let study = Study::new(values, &pool, &values.born_by(DEFAULT_DAY)?)?;
            let companions = study.companions(&plan, &mut session)?;
            self.plot.save(session, || companions.plot());
            return Ok(());
        }
        let study = Study::new(values, &pool, &parse_each(values, &self.companions, "companion")?)?;
        let words = study.words(&plan, &mut session)?;
        self.plot.save(session, || words.plot());
        Ok(())
    }
}

/// The two pools of a study. If one is named, it serves as both.
#[derive(clap::Args)]
struct PoolArgs {
    /// Take each part from the values born by a day, from 0 to 3 [default: 2,2]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    days: Vec<u32>,
    /// Take a part from the values in this file, one a line (once or twice); - is standard input
    #[arg(long, visible_alias = "input", value_name = "FILE")]
    pool: Vec<PathBuf>,
}

impl PoolArgs {
    fn study(&self, values: &Values, session: &Session) -> Result<Study> {
        let days = match self.days.len() + self.pool.len() {
            0 => &[DEFAULT_DAY],
            1 | 2 => &self.days[..],
            _ => return Err(Error::input("--days and --pool name more than two pools")),
        };
        let born = days.iter().map(|&day| values.born_by(day));
        let read = self.pool.iter().map(|path| read_pool(values, path, session));
        let pools = born.chain(read).collect::<Result<Vec<_>>>()?;
        Study::new(values, &pools[0], &pools[pools.len() - 1])
    }
}

/// The distinct values in a file. A bad line is reported, and left out.
fn read_pool(values: &Values, path: &Path, session: &Session) -> Result<Vec<Value>> {
    let source = if path == "-" { "standard input".into() } else { path.display().to_string() };
    let (mut pool, mut seen, mut repeats) = (Vec::new(), AHashSet::new(), 0);
    for line in session.lines(path, EXPRESSIONS)? {
        session.run().check()?;
        match line.and_then(|line| values.parse(&line.item).map_err(line.locate)) {
            Ok(game) if seen.insert(game) => pool.push(game),
            Ok(_) => repeats += 1,
            Err(error @ Error::Input { .. }) => session.report(&error),
            Err(error) => return Err(error),
        }
    }
    if repeats > 0 {
        session.note(format_args!("{source}: each value counts once; repeats left out: {repeats}"));
    }
    if pool.is_empty() {
        Err(Error::input("it holds no values").in_source(source))
    } else {
        Ok(pool)
    }
}

fn parse_each(values: &Values, texts: &[String], role: &str) -> Result<Vec<Value>> {
    let parse = |(text, number): (&String, usize)| {
        values.parse(text.trim()).map_err(|error| error.in_source(format!("{role} {number}")))
    };
    texts.iter().zip(1..).map(parse).collect()
}
