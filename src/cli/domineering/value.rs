//! `lastmove domineering value`.

use std::time::Instant;

use super::boards::BoardArgs;
use crate::Result;
use crate::cli::Session;
use crate::cli::arguments::{PlotArgs, ShortcutArgs, TimeoutArgs};
use crate::cli::positions::{Source, one_for};
use crate::cli::value::SpellingArgs;
use crate::games::domineering::Evaluator;
use crate::report::Row;
use crate::values::{Description, Values};

/// What a board is worth: its canonical form, stops, mean and temperature
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove domineering value 5x6
  lastmove domineering value '..#|..#|...' --plot thermograph.svg")]
pub(in crate::cli) struct Arguments {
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

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let shortcuts = self.shortcuts.shortcuts(Evaluator::SHORTCUTS)?;
        let boards = one_for(&[("--plot", self.plot.is_set())], self.boards.read(session)?)?;
        session.answer_each(boards, &|board, turn| {
            let (started, values) = (Instant::now(), Values::new(&self.timeout.start(turn.run)));
            let evaluator = Evaluator::new(&values).with_shortcuts(shortcuts);
            let described = evaluator.value(&board).and_then(|value| {
                self.plot.save(session, || values.thermograph(value)?.plot(&board.name()));
                Ok(values.describe(value, self.spelling.spelling())?.row())
            });
            let described =
                session.unless_limited(described)?.unwrap_or_else(Description::unknown_row);
            let row = Row::new().with("board", board.name()).followed_by(described);
            let row = row.with("states", evaluator.states()).with("seconds", started.elapsed());
            Ok(if self.shortcuts.stats { row.followed_by(evaluator.statistics()) } else { row })
        })
    }
}
