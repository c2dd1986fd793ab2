//! How the Domineering commands are given their boards.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::cli::Session;
use crate::cli::arguments::InputArgs;
use crate::cli::batch::Task;
use crate::games::domineering::Board;
use crate::report::Row;
use crate::Result;

#[derive(clap::Args)]
pub(super) struct BoardArgs {
    /// A size such as 8x9 (rows by columns), a grid such as '..#|...' (# is blocked), or a file with
    /// a picture of one board, a row a line
    #[arg(value_name = "BOARD")]
    pub(super) boards: Vec<String>,
    #[command(flatten)]
    pub(super) input: InputArgs,
}

impl BoardArgs {
    /// Whether there is just one board.
    pub(super) fn is_single(&self) -> bool {
        self.boards.len() == 1
    }

    /// Writes the row that `answer` gives for each board.
    pub(super) fn answer_each(&self, session: &Session, answer: &(dyn Fn(Board, Task) -> Result<Row> + Sync)) -> Result<()> {
        let (lines, bare_rows) = (AtomicUsize::new(0), AtomicUsize::new(0));
        session.answer_each(&self.boards, &self.input, Board::COLUMN, &|text, task| {
            if self.input.input.is_none() {
                return answer(read_board(session, text)?, task);
            }
            lines.fetch_add(1, Ordering::Relaxed);
            bare_rows.fetch_add(text.chars().all(|c| c == '.' || c == '#').into(), Ordering::Relaxed);
            answer(text.parse()?, task)
        })?;
        if bare_rows.into_inner() == lines.into_inner().max(2) {
            session.note("each line was taken for a board of one row; for a picture of one board, leave out --input");
        }
        Ok(())
    }
}

/// The board that an argument spells, or else the one in the file that it names.
pub(super) fn read_board(session: &Session, argument: &str) -> Result<Board> {
    let path = Path::new(argument.trim());
    argument.parse().or_else(|error| {
        let has_extension = path.extension().and_then(|end| end.to_str()).is_some_and(|end| end.len() > 1 && end.chars().all(char::is_alphabetic));
        if path == Path::new("-") || path.exists() || has_extension { Board::read(session.open(path)?) } else { Err(error) }
    })
}
