//! How the Domineering commands are given their boards.

use std::path::Path;

use crate::Result;
use crate::cli::Session;
use crate::cli::arguments::InputArgs;
use crate::cli::positions::{Positions, Source};
use crate::games::domineering::Board;

#[derive(clap::Args)]
pub(in crate::cli) struct BoardArgs {
    /// A size such as 8x9 (rows by columns), a grid such as '..#|...' (# is blocked), or a file with
    /// a picture of one board, a row a line
    #[arg(value_name = "BOARD")]
    boards: Vec<String>,
    #[command(flatten)]
    input: InputArgs,
}

impl Source for BoardArgs {
    type Position = Board;

    fn typed(&self) -> (Vec<String>, Option<&Path>) {
        (self.boards.clone(), self.input.path())
    }

    fn read<'a>(&'a self, session: &'a Session) -> Result<Positions<'a, Board>> {
        let mut texts = session.texts(self.typed(), Board::COLUMN)?;
        if self.input.path().is_none() {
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
pub(super) fn read_board(session: &Session, argument: &str) -> Result<Board> {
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
