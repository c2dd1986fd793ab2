//! `lastmove domineering value`.

use std::time::Instant;

use crate::cli::Session;
use crate::cli::arguments::{InputArgs, PlotArgs, ShortcutArgs, TimeoutArgs};
use crate::games::domineering::{Board, Evaluator};
use crate::input::Column;
use crate::report::Row;
use crate::values::{Description, Spelling, Values};
use crate::{Error, Halt, Result};

/// What a board is worth: its canonical form, stops, mean and temperature
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lastmove domineering value 5x6\n  lastmove domineering value '..#|...|#..' --plot heat.svg")]
pub(super) struct Arguments {
    boards: Vec<String>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let shortcuts = self.shortcuts.shortcuts(Evaluator::SHORTCUTS)?;
        session.answer_each(&self.boards, &self.input, Column::named(&["board", "grid"]).of_boards(), &|text, task| {
            let board: Board = text.parse()?;
            let started = Instant::now();
            let values = Values::new(&self.timeout.start(task.run));
            let evaluator = Evaluator::new(&values).with_shortcuts(shortcuts);
            let row = match evaluator.value(&board).and_then(|value| values.describe(value, Spelling::Display)) {
                Ok(description) => description.row(),
                Err(Error::Halted(halt)) if halt != Halt::Interrupted => Description::unknown_row(),
                Err(error) => return Err(error),
            };
            let row = Row::new().with("board", board.name()).followed_by(row).with("states", evaluator.states()).with("seconds", started.elapsed());
            Ok(if self.shortcuts.stats { row.followed_by(evaluator.statistics()) } else { row })
        })
    }
}
