//! `lastmove value`.

use std::cell::Cell as Slot;
use std::cmp::Ordering;
use std::sync::atomic::Ordering::Relaxed;

use super::arguments::{InputArgs, ListArgs, PlotArgs, ShortcutArgs, TimeoutArgs};
use super::positions::{Given, one_for};
use super::session::Status;
use crate::cli::Session;
use crate::game::Cutoffs;
use crate::games::domineering::{Player, Sum};
use crate::input::Column;
use crate::report::{Cell, Fields, Kind, Row};
use crate::run::Run;
use crate::values::{Description, Dyadic, SHORTCUTS, Spelling, Value, Values, value_kind};
use crate::{Error, Result};

/// What a header calls a column of games.
pub(super) const EXPRESSIONS: Column = Column::named(&["expression", "value", "game"]);

const WINNING_MOVES: [&str; 2] = ["left_winning_moves", "right_winning_moves"];

/// A context serves for the next expression too, until it has taken this fraction of the budget.
const KEPT_SHARE: u64 = 16;
const MOST_KEPT_BYTES: u64 = 16 << 20;

thread_local! {
    static CONTEXT: Slot<Option<Values>> = const { Slot::new(None) };
}

/// The canonical form of a game, with its stops and temperature
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  lastmove value '{2|0} + ^*'
  lastmove value '{4|0}' --cool 1 --compare 2 --options
  lastmove value '3x3 + [..#|...] - 1/2' --winning-moves
  lastmove value --day 2")]
pub(super) struct Arguments {
    /// A game or a sum, such as '{3||2|1} - 1/2^*', whose terms may be Domineering boards, such as 3x3
    /// or '[..#|...]'; quote it for the shell
    #[arg(value_name = "EXPRESSION")]
    expressions: Vec<String>,
    #[command(flatten)]
    input: InputArgs,
    /// Take every value born by this day, from 0 to 3
    #[arg(long, value_name = "N", conflicts_with_all = ["expressions", "input"])]
    day: Option<u32>,
    #[command(flatten)]
    spelling: SpellingArgs,
    /// First cool the game by this number
    #[arg(long, value_name = "TAX", value_parser = parse_tax)]
    cool: Option<Dyadic>,
    /// Say whether the game is less than this one, equal, greater or confused with it
    #[arg(long, value_name = "EXPRESSION")]
    compare: Option<String>,
    /// List each player's options in the canonical form
    #[arg(long)]
    options: bool,
    /// List each player's winning first moves, as TERM:MOVE=>VALUE, with the value that the sum is left with
    #[arg(long, conflicts_with = "cool")]
    winning_moves: bool,
    #[command(flatten)]
    plot: PlotArgs,
    #[command(flatten)]
    list: ListArgs,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

#[derive(clap::Args)]
pub(super) struct SpellingArgs {
    /// Print values as CGSuite reads them
    #[arg(long)]
    plain: bool,
}

impl SpellingArgs {
    pub(super) fn spelling(&self) -> Spelling {
        if self.plain { Spelling::Plain } else { Spelling::Display }
    }
}

fn parse_tax(text: &str) -> Result<Dyadic> {
    let tax: Dyadic = text.trim().parse()?;
    if tax < Dyadic::ZERO { Err(Error::input("a tax must not be negative")) } else { Ok(tax) }
}

impl Arguments {
    pub(super) fn execute(mut self, session: &Session) -> Result<()> {
        let fields = self.fields(session.run());
        session.expect_fields(&fields);
        if let Some((_, condition)) = &self.list.condition {
            let condition =
                condition.for_fields(&fields).map_err(|error| error.in_source("--where"));
            _ = session.condition.set(condition?);
            session.chooses_rows.store(true, Relaxed);
        }
        // A fault in a flag is reported once, and not for each expression.
        let values = self.new_context(session.run())?.with_run(self.timeout.start(session.run()));
        self.prepare_rival(&values)?;
        let born = self.day.map(|day| values.born_by(day)).transpose()?;
        let texts = match born {
            Some(games) => Box::new(
                games.into_iter().map(move |game| values.display(game).map(Given::unplaced)),
            ),
            None => {
                drop(values);
                session
                    .texts((self.expressions.clone(), self.input.path.as_deref()), EXPRESSIONS)?
            }
        };
        let texts = one_for(&[("--plot", self.plot.is_set())], texts)?;
        session.answer_each(texts, &|text: &String, run, _| self.answer(text, run, session))
    }

    fn fields(&self, run: &Run) -> Fields {
        let value = value_kind(run, self.spelling.spelling());
        let comparison = Kind::words(["less", "equal", "greater", "confused"]);
        let cutoffs = self.shortcuts.stats.then(|| Cutoffs::default().row(SHORTCUTS));
        Fields::new()
            .with_if(self.day.is_none(), &["expression"], Kind::label())
            .followed_by(Description::fields(&value))
            .with_if(self.compare.is_some(), &["comparison"], comparison)
            .with_if(self.options, &["left_options", "right_options"], Kind::set(value))
            .with_if(self.shortcuts.stats, &["values", "bytes"], Kind::number())
            .numbers_of(cutoffs.unwrap_or_default())
            .with_if(self.winning_moves, &WINNING_MOVES, Kind::set(Kind::label()))
    }

    fn new_context(&self, run: &Run) -> Result<Values> {
        let values = Values::with_shortcuts(run, self.shortcuts.shortcuts(SHORTCUTS)?);
        Ok(if self.shortcuts.stats { values.counting() } else { values })
    }

    fn rival(&self, values: &Values) -> Result<Option<Value>> {
        let rival = self.compare.as_ref().map(|text| Sum::parse(values, text.trim())).transpose();
        Ok(rival.map_err(|error| error.in_source("--compare"))?.map(|sum| sum.value()))
    }

    /// Refuses a faulty `--compare`. If it has boards, it is replaced by its value, so that they
    /// are searched only once.
    fn prepare_rival(&mut self, values: &Values) -> Result<()> {
        let rival = match self.rival(values) {
            Err(error @ Error::Input { .. }) => return Err(error),
            rival => rival.ok().flatten(),
        };
        if let Some((rival, text)) = rival.zip(self.compare.as_mut())
            && values.parse(text).is_err()
            && let Ok(spelt) = values.display(rival)
            && values.parse(&spelt).is_ok()
        {
            *text = spelt;
        }
        Ok(())
    }

    fn answer(&self, text: &str, run: &Run, session: &Session) -> Result<Row> {
        let values = CONTEXT.take().map_or_else(|| self.new_context(run), Ok)?;
        let values = values.with_run(self.timeout.start(run));
        let row = self.row(&values, text, run, session);
        let is_small = values.memory_bytes() < MOST_KEPT_BYTES.min(run.memory_bytes() / KEPT_SHARE);
        if is_small && !self.shortcuts.stats {
            CONTEXT.set(Some(values));
        }
        row
    }

    fn row(&self, values: &Values, text: &str, run: &Run, session: &Session) -> Result<Row> {
        let described = Sum::parse(values, text)
            .and_then(|sum| Ok((self.describe(values, sum.value(), session)?, sum)));
        let (described, sum) = session.unless_limited(run, described)?.unzip();
        // The moves may take far longer than the value, which a limit on them does not cost.
        let moves = sum.filter(|_| self.winning_moves).map(|sum| self.winning_moves(values, &sum));
        let moves = session.unless_limited(run, moves.transpose())?.flatten();

        let unknown =
            || Description::unknown_row().followed_by(self.extras(None, [Cell::Null, Cell::Null]));
        let given =
            if self.day.is_none() { Row::new().with("expression", text) } else { Row::new() };
        let mut row = given.followed_by(described.unwrap_or_else(unknown));
        if self.shortcuts.stats {
            row = row.with("values", values.count()).with("bytes", values.memory_bytes());
            row = row.followed_by(values.cutoffs().row(SHORTCUTS));
        }
        if self.winning_moves {
            let [left, right] = moves.unwrap_or_else(|| {
                session.raise(Status::Unknown);
                [Cell::Null, Cell::Null]
            });
            row = row.with(WINNING_MOVES[0], left).with(WINNING_MOVES[1], right);
        }
        Ok(row)
    }

    fn winning_moves(&self, values: &Values, sum: &Sum) -> Result<[Cell; 2]> {
        let mut memory = values.run().reservation();
        let mut list = |player| -> Result<Cell> {
            let cells = sum.winning_moves(player)?.into_iter().map(|mv| {
                let text = mv.spell(values, self.spelling.spelling())?;
                memory.grow((size_of::<Cell>() + text.capacity()) as u64)?;
                Ok(Cell::Text(text))
            });
            cells.collect::<Result<_>>().map(Cell::List)
        };
        Ok([list(Player::Left)?, list(Player::Right)?])
    }

    fn describe(&self, values: &Values, game: Value, session: &Session) -> Result<Row> {
        let spelling = self.spelling.spelling();
        let game = self.cool.map_or(Ok(game), |tax| values.cool(game, tax))?;
        let description = values.describe(game, spelling)?;
        self.plot.save(session, || values.thermograph(game)?.plot(&description.value));
        let comparison =
            self.rival(values)?.map(|rival| values.compare(game, rival)).transpose()?;
        let spelt = |options: Vec<Value>| {
            let texts = options.into_iter().map(|option| values.spell(option, spelling));
            texts.collect::<Result<Vec<_>>>().map(Cell::list)
        };
        let options = if self.options {
            [spelt(values.left_options(game)?)?, spelt(values.right_options(game)?)?]
        } else {
            [Cell::Null, Cell::Null]
        };
        Ok(description.row().followed_by(self.extras(comparison, options)))
    }

    /// The fields that `--compare` and `--options` ask for.
    fn extras(&self, comparison: Option<Option<Ordering>>, [left, right]: [Cell; 2]) -> Row {
        let mut row = Row::new();
        if self.compare.is_some() {
            let name = |order| match order {
                Some(Ordering::Less) => "less",
                Some(Ordering::Equal) => "equal",
                Some(Ordering::Greater) => "greater",
                None => "confused",
            };
            row.push("comparison", comparison.map(name));
        }
        if self.options { row.with("left_options", left).with("right_options", right) } else { row }
    }
}
