//! `lastmove domineering value`.

use std::time::Instant;

use super::boards::BoardArgs;
use crate::cli::Session;
use crate::cli::arguments::{PlotArgs, ShortcutArgs, TimeoutArgs};
use crate::games::domineering::{Board, Evaluator};
use crate::report::Row;
use crate::values::{Description, Spelling, Value, Values};
use crate::{Error, Halt, Result};

/// What a board is worth: its canonical form, stops, mean and temperature
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove domineering value 5x6
  lastmove domineering value '..#|..#|...' --plot thermograph.svg")]
pub(super) struct Arguments {
    #[command(flatten)]
    boards: BoardArgs,
    /// Print values as CGSuite reads them
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    plot: PlotArgs,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        if self.plot.plot.is_some() && !self.boards.is_single() {
            return Err(Error::input("--plot draws the thermograph of one board"));
        }
        let shortcuts = self.shortcuts.shortcuts(Evaluator::SHORTCUTS)?;
        self.boards.answer_each(session, &|board, task| {
            let (started, values) = (Instant::now(), Values::new(&self.timeout.start(task.run)));
            let evaluator = Evaluator::new(&values).with_shortcuts(shortcuts);
            let described = match evaluator.value(&board).and_then(|value| self.describe(&board, value, &values)) {
                Err(Error::Halted(halt)) if halt != Halt::Interrupted => {
                    session.note(halt);
                    Description::unknown_row()
                }
                described => described?,
            };
            let row = Row::new().with("board", board.name()).followed_by(described);
            let row = row.with("states", evaluator.states()).with("seconds", started.elapsed());
            Ok(if self.shortcuts.stats { row.followed_by(evaluator.statistics()) } else { row })
        })
    }

    fn describe(&self, board: &Board, value: Value, values: &Values) -> Result<Row> {
        self.plot.save(|| values.thermograph(value)?.plot(&board.name()))?;
        Ok(values.describe(value, if self.plain { Spelling::Plain } else { Spelling::Display })?.row())
    }
}
