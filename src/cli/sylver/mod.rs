//! `lastmove sylver`.

mod census;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Session;
use super::arguments::{CheckpointArgs, InputArgs, ShortcutArgs, TimeoutArgs};
use super::orders::{self, Orders, measure_each};
use super::positions::{Given, Positions, ReadsPositions};
use super::solve::{self, Solve};
use super::tune::Tune;
use crate::census::Plan;
use crate::games::sylver::{
    Assumptions, Position, Question, SHORTCUTS, Sweep, enders, measure_enders,
};
use crate::input::Column;
use crate::report::{Fields, Kind, Scalar};
use crate::run::Run;
use crate::solve::Options;
use crate::study::{Findings, Studied, Study};
use crate::{Error, Result};

/// What a header calls a column of positions.
pub(super) const COLUMN: Column = Position::COLUMN;

/// The time limit of a search that might never end, unless the user sets a limit.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Who wins a position, and with which moves
    #[command(after_help = "Examples:\n  lastmove sylver solve 9 10 12 --all\n  \
        lastmove sylver solve 5 7 --after 8 11 --line")]
    Solve(Solve<SolveArgs>),
    Sweep(SweepArgs),
    /// Measure what move orders cost, on the enders up to a genus or on given positions
    Orders(Box<Orders<OrdersArgs>>),
    /// Fit the weights of a move order on some positions, and test it on others
    Tune(Tune<OrdersArgs>),
    Census(census::Arguments),
}

impl Command {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        match self {
            Self::Solve(arguments) => arguments.execute(session),
            Self::Sweep(arguments) => arguments.execute(session),
            Self::Orders(arguments) => arguments.execute(session),
            Self::Tune(arguments) => arguments.execute(session),
            Self::Census(arguments) => arguments.execute(session),
        }
    }
}

#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// The numbers named so far, as 16 23, 16,23, '{16, 23}' or '<16,23>'
    #[arg(allow_negative_numbers = true)]
    generators: Vec<String>,
    #[command(flatten)]
    input: InputArgs,
}

impl ReadsPositions for PositionArgs {
    type Position = Position;

    fn typed(&self) -> (Vec<String>, Option<&Path>) {
        let position = (!self.generators.is_empty()).then(|| self.generators.join(" "));
        (Vec::from_iter(position), self.input.path.as_deref())
    }

    fn read<'a>(&'a self, session: &'a Session) -> Result<Positions<'a, Position>> {
        let texts = session.texts(self.typed(), COLUMN)?;
        Ok(Box::new(texts.map(|text| text?.map(|text| text.parse()))))
    }
}

#[derive(clap::Args)]
struct AssumeArgs {
    /// Take these positions to be P: one a line, or the P rows of a table. Adds the field `assumed`
    #[arg(long, value_name = "FILE")]
    assume: Option<PathBuf>,
}

impl AssumeArgs {
    fn read(&self, session: &Session) -> Result<Option<Assumptions>> {
        self.assume.as_ref().map(|path| Assumptions::read(session.open(path)?)).transpose()
    }
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("assuming").arg("assume").conflicts_with_all(["certificate", "line"]))]
pub(super) struct SolveArgs {
    /// With gcd above 1, the largest move to try. With gcd above 2 and no limit, --timeout is 60s
    #[arg(long, value_name = "N")]
    to: Option<u32>,
    #[command(flatten)]
    assume: AssumeArgs,
}

impl solve::GameArgs for SolveArgs {
    type Positions = PositionArgs;

    const MOVE: Scalar = Scalar::Integer;

    fn question(&self) -> Question {
        Question { to: self.to, assumptions: None }
    }

    fn read(&self, question: &mut Question, session: &Session) -> Result<()> {
        self.assume.read(session).map(|assumptions| question.assumptions = assumptions)
    }

    fn fields(question: &Question) -> Fields {
        Fields::new()
            .with(&["generators"], Self::moves())
            .numbers(&["frobenius", "genus"])
            .texts(&["outcome"])
            .followed_by(Self::move_fields())
            .followed_by(solve::cost_fields())
            .with(&["theorems"], Kind::sequence(Kind::label()))
            .numbers(&["searched_to"])
            .with(&["remaining", "ruled_out"], Self::moves())
            .with_if(question.assumptions.is_some(), &["assumed"], Kind::sequence(Kind::label()))
    }

    fn limit(position: &Position, options: &Options<Position>, run: Run) -> Run {
        let has_limit = options.question.to.is_some() || options.timeout.is_some();
        if position.gcd() > 2 && !has_limit { run.with_timeout(DEFAULT_TIMEOUT) } else { run }
    }
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("positions").args(["generators", "input", "max_genus"]).required(true))]
pub(super) struct OrdersArgs {
    #[command(flatten)]
    given: PositionArgs,
    /// Measure the enders (irreducible positions) up to this genus
    #[arg(long, value_name = "G")]
    max_genus: Option<u32>,
    /// Leave out the positions below this genus [default for enders: 2]
    #[arg(long, value_name = "G")]
    min_genus: Option<u32>,
    /// When finishing, pass over a move that has refuted a smaller one
    #[arg(long)]
    pair_skip: bool,
}

impl orders::GameArgs for OrdersArgs {
    type Position = Position;

    const EXAMPLES: [&str; 2] = [
        "lastmove sylver orders --max-genus 20",
        "lastmove sylver orders 5 7 --order 'move < 4, move' --by move",
    ];

    const TUNING: &str =
        "lastmove sylver tune --max-genus 14 --order 'move + ?*(move < 4) + ?*supersedes'";

    fn pair_skip(&self) -> bool {
        self.pair_skip
    }

    fn measure(&self, study: &Study, plan: &Plan, mut session: &Session) -> Result<Findings> {
        match self.genera()? {
            Some(genera) => measure_enders(genera, study, plan, session.run(), &mut session),
            None => measure_each(self.positions(session)?, study, plan, session),
        }
    }

    fn positions<'a>(&'a self, session: &'a Session) -> Result<Positions<'a, Position>> {
        if let Some(genera) = self.genera()? {
            let each = genera.map(enders).collect::<Result<Vec<_>>>()?;
            return Ok(Box::new(each.into_iter().flatten().map(Given::unplaced).map(Ok)));
        }
        // A lone argument that cannot be measured leaves nothing to study.
        if self.given.input.path.is_none() {
            self.given.read(session)?.try_for_each(|given| given?.item.starts().map(drop))?;
        }
        let is_small = |Given { item, .. }: &Given<Position>| {
            item.starts().is_ok() && item.genus() < self.min_genus
        };
        let positions =
            self.given.read(session)?.filter(move |given| !given.as_ref().is_ok_and(is_small));
        Ok(Box::new(positions))
    }
}

impl OrdersArgs {
    /// Those of the enders, if the flags ask for enders.
    fn genera(&self) -> Result<Option<RangeInclusive<u32>>> {
        let Some(most) = self.max_genus else { return Ok(None) };
        if self.min_genus > self.max_genus {
            return Err(Error::input("--min-genus is above --max-genus"));
        }
        Ok(Some(self.min_genus.unwrap_or(2)..=most))
    }
}

/// Solve a position plus each move in a range
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove sylver sweep 8 30 34 --to 201")]
pub(super) struct SweepArgs {
    /// The numbers named so far, as 8 30 34 or '{8,30,34}'
    #[arg(required = true, allow_negative_numbers = true)]
    generators: Vec<String>,
    /// The smallest move to try
    #[arg(long, value_name = "N", default_value_t = 2)]
    from: u32,
    /// The largest move to try [default with gcd 1: the largest there is]
    #[arg(long, value_name = "N")]
    to: Option<u32>,
    #[command(flatten)]
    assume: AssumeArgs,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

impl SweepArgs {
    fn execute(self, session: &Session) -> Result<()> {
        let position: Position = self.generators.join(" ").trim().parse()?;
        let to = self.to.or((position.gcd() == 1).then_some(u32::MAX)).ok_or_else(|| {
            Error::input(format!("{position} has infinitely many moves: give the last with --to"))
        })?;
        if self.from > to.max(2) {
            return Err(Error::input(format!("--from {} is above --to {to}", self.from)));
        }
        let sweep = Sweep {
            timeout: self.timeout.timeout,
            shortcuts: self.shortcuts.shortcuts(SHORTCUTS)?,
            assumptions: self.assume.read(session)?,
            ..Sweep::new(self.from..=to)
        };
        let fields = Fields::new().numbers(&["move"]).texts(&["outcome"]);
        session.expect_fields(
            &(fields.with(&["winning_moves"], Kind::set_of_numbers()))
                .followed_by(solve::cost_fields())
                .with(&["generators"], Kind::set_of_numbers())
                .with_if(sweep.assumptions.is_some(), &["assumed"], Kind::sequence(Kind::label())),
        );
        let stats = sweep.run_by(&position, &self.checkpoint.plan(), session.run(), |swept| {
            session.emit(swept.row())
        })?;
        if self.shortcuts.stats {
            for (name, cell) in stats.row(SHORTCUTS).fields() {
                session.note(format_args!("{name}: {}", cell.for_people()));
            }
        }
        Ok(())
    }
}
