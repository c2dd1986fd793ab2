//! `lastmove domineering`: its commands, and how they are given their boards.

mod censuses;

use std::path::Path;
use std::time::{Duration, Instant};

use super::Session;
use super::arguments::{InputArgs, PlotArgs, ShortcutArgs, TimeoutArgs};
use super::orders::{self, Orders};
use super::positions::{Positions, ReadsPositions, one_for};
use super::random::RandomArgs;
use super::solve::{self, Solve};
use super::tune::Tune;
use super::value::SpellingArgs;
use crate::Result;
use crate::games::domineering::{Board, Evaluator, Player, Question, Sum};
use crate::report::{Fields, Kind, Row};
use crate::values::{Description, Values};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Who wins a board, and with which first moves
    #[command(after_help = "Examples:\n  lastmove domineering solve 8x8 --first left\n  \
        lastmove domineering solve '..#..|.....|.....|#....' --all\n  \
        lastmove domineering solve 7x7 --plus '+-1'\n  \
        lastmove domineering solve 5x5 --after 2,2v 4,3h --line")]
    Solve(Solve<SolveArgs>),
    Value(ValueArgs),
    Census(censuses::RegionArgs),
    Readings(censuses::ReadingsArgs),
    Sweep(censuses::SweepArgs),
    /// Measure what move orders cost on boards, with each player to start
    Orders(Orders<BoardArgs>),
    /// Fit the weights of a move order on some boards, and test it on others
    Tune(Tune<BoardArgs>),
    Random(HolesArgs),
}

impl Command {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        match self {
            Self::Solve(arguments) => arguments.execute(session),
            Self::Value(arguments) => arguments.execute(session),
            Self::Census(arguments) => arguments.execute(session),
            Self::Readings(arguments) => arguments.execute(session),
            Self::Sweep(arguments) => arguments.execute(session),
            Self::Orders(arguments) => arguments.execute(session),
            Self::Tune(arguments) => arguments.execute(session),
            Self::Random(arguments) => arguments.execute(session),
        }
    }
}

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct StarterArgs {
    /// Who starts: left (vertical) or right (horizontal) [default: each, for the outcome class]
    #[arg(long, value_name = "PLAYER")]
    first: Option<Player>,
}

impl StarterArgs {
    pub(super) fn question(&self) -> Question {
        Question { first: self.first, plus: None }
    }
}

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct SolveArgs {
    #[command(flatten)]
    starter: StarterArgs,
    /// Solve the board beside this game value, such as '+-1' or '-1/2 - 2x3'
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, value_parser = expression)]
    #[arg(conflicts_with_all = ["order", "line", "certificate"])]
    plus: Option<String>,
}

fn expression(text: &str) -> Result<String> {
    Sum::check(text).map(|()| text.to_owned())
}

impl solve::GameArgs for SolveArgs {
    type Positions = BoardArgs;

    fn question(&self) -> Question {
        Question { plus: self.plus.clone(), ..self.starter.question() }
    }

    fn fields(question: &Question) -> Fields {
        let winner: &[_] =
            if question.first.is_some() { &["first", "winner"] } else { &["outcome"] };
        (Fields::new().texts(&["board"]).texts(winner))
            .followed_by(Self::move_fields())
            .followed_by(solve::cost_fields())
            .with_if(question.plus.is_some(), &["plus"], Kind::label())
            .with_if(question.plus.is_some(), &["winning_options"], Self::moves())
    }
}

impl orders::GameArgs for BoardArgs {
    type Position = Board;

    const EXAMPLES: [&str; 2] = [
        "lastmove domineering orders 3x7 4x5",
        "lastmove domineering orders 5x5 --order 'replies - own_moves' --by position",
    ];

    const TUNING: &str =
        "lastmove domineering tune 3x6 3x7 4x4 4x5 --order 'replies + ?*own_moves + ?*edge'";

    fn positions<'a>(&'a self, session: &'a Session) -> Result<Positions<'a, Board>> {
        self.read(session)
    }
}

/// Make boards with holes at random, from a seed
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  lastmove domineering random 5x5 --holes 4 --count 20 --output boards.csv")]
pub(super) struct HolesArgs {
    /// The board to make holes in: a size such as 6x7, a grid or a file
    #[arg(value_name = "BOARD")]
    board: String,
    /// How many of its empty cells to block [default: an eighth, rounded up]
    #[arg(long, value_name = "N")]
    holes: Option<usize>,
    #[command(flatten)]
    random: RandomArgs,
}

impl HolesArgs {
    fn execute(self, session: &Session) -> Result<()> {
        let board = read_board(session, &self.board)?;
        let holes = self.holes.unwrap_or(board.cells().len().div_ceil(8));
        self.random.emit("board", session, |seed| Ok(board.with_random_holes(holes, seed)?.name()))
    }
}

#[derive(clap::Args)]
pub(super) struct BoardArgs {
    /// A size such as 8x9 (rows by columns), a grid such as '..#|...' (# is blocked), or a file with
    /// a picture of one board, a row a line
    #[arg(value_name = "BOARD")]
    boards: Vec<String>,
    #[command(flatten)]
    input: InputArgs,
}

impl ReadsPositions for BoardArgs {
    type Position = Board;

    fn typed(&self) -> (Vec<String>, Option<&Path>) {
        (self.boards.clone(), self.input.path.as_deref())
    }

    fn read<'a>(&'a self, session: &'a Session) -> Result<Positions<'a, Board>> {
        let mut texts = session.texts(self.typed(), Board::COLUMN)?;
        if self.input.path.is_none() {
            return Ok(Box::new(texts.map(|text| text?.map(|text| read_board(session, &text)))));
        }
        // How many lines there were, as long as each could be a row of one picture.
        let mut rows = Some(0);
        Ok(Box::new(std::iter::from_fn(move || {
            let Some(text) = texts.next() else {
                if rows.take() > Some(1) {
                    session.note("each line was taken for a board of one row; for a picture of one board, leave out --input");
                }
                return None;
            };
            Some(text.and_then(|text| {
                let is_row = text.item.chars().all(|c| c == '.' || c == '#');
                rows = rows.filter(|_| is_row).map(|rows: u64| rows + 1);
                text.map(|text| text.parse())
            }))
        })))
    }
}

/// The board that an argument spells, or else the one in the file that it names.
fn read_board(session: &Session, argument: &str) -> Result<Board> {
    let path = Path::new(argument.trim());
    argument.parse().or_else(|error| {
        let has_extension = path
            .extension()
            .and_then(|end| end.to_str())
            .is_some_and(|end| end.len() > 1 && end.chars().all(char::is_alphabetic));
        if path == Path::new("-") || path.exists() || has_extension {
            Board::read(session.open(path)?)
        } else {
            Err(error)
        }
    })
}

/// What a board is worth: its canonical form, stops, mean and temperature
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove domineering value 5x6
  lastmove domineering value '..#|..#|...' --plot thermograph.svg")]
pub(super) struct ValueArgs {
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    spelling: SpellingArgs,
    #[command(flatten)]
    plot: PlotArgs,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

impl ValueArgs {
    fn execute(self, session: &Session) -> Result<()> {
        let shortcuts = self.shortcuts.shortcuts(Evaluator::SHORTCUTS)?;
        let boards = one_for(&[("--plot", self.plot.is_set())], self.boards.read(session)?)?;
        let row = |name: String, described: Row, evaluator: &Evaluator, time: Duration| {
            let row = Row::new().with("board", name).followed_by(described);
            let row = row.with("states", evaluator.states()).with("seconds", time);
            if self.shortcuts.stats { row.followed_by(evaluator.statistics()) } else { row }
        };
        let stats =
            self.shortcuts.stats.then(|| Evaluator::new(&Values::new(session.run())).statistics());
        let fields =
            Fields::new().texts(&["board"]).followed_by(Description::fields(&Kind::label()));
        session.expect_fields(
            &fields.followed_by(solve::cost_fields()).numbers_of(stats.unwrap_or_default()),
        );
        session.answer_each(boards, &|board, run, _| {
            let (started, values) = (Instant::now(), Values::new(&self.timeout.start(run)));
            let evaluator = Evaluator::new(&values).with_shortcuts(shortcuts);
            let described = evaluator.value(board).and_then(|value| {
                self.plot.save(session, || values.thermograph(value)?.plot(&board.name()));
                Ok(values.describe(value, self.spelling.spelling())?.row())
            });
            let described =
                session.unless_limited(run, described)?.unwrap_or_else(Description::unknown_row);
            Ok(row(board.name(), described, &evaluator, started.elapsed()))
        })
    }
}
