//! What the notations of Domineering mean in the fields of rows.

use super::{Board, Cell, Move, Player};
use crate::report::Kind;
use crate::{Error, Result};

/// A region under its name, as censuses list it.
pub(super) fn region() -> Kind {
    Kind::notation("a region, such as '..|.#' or '2x3'", |text| {
        let board: Board = text.parse()?;
        match board.regions().len() {
            1 => greatest_image(&board),
            regions => Err(Error::input(format!("this board has {regions} regions"))),
        }
    })
}

/// A board in any of its images.
pub(super) fn board() -> Kind {
    Kind::notation("a board, such as '..|.#' or '2x3'", |text| greatest_image(&text.parse()?))
        .with_many_spellings()
}

pub(super) fn cell() -> Kind {
    Kind::notation("a cell", |text| Ok(text.parse::<Cell>()?.to_string()))
}

pub(super) fn domino() -> Kind {
    Kind::notation("a move", |text| Ok(text.parse::<Move>()?.to_string()))
}

pub(super) fn player() -> Kind {
    Kind::simple("left or right", |text| Some(text.parse::<Player>().ok()?.to_string()))
}

/// The greatest grid of the cropped board, its two reflections and its half turn.
fn greatest_image(board: &Board) -> Result<String> {
    let board = board.cropped();
    let (rows, columns) = (board.rows(), board.columns());
    let image = |(flips_rows, flips_columns)| {
        let cells = board.cells().iter().map(|&Cell { row, column }| {
            let row = if flips_rows { rows - 1 - row } else { row };
            Cell::new(row, if flips_columns { columns - 1 - column } else { column })
        });
        Board::new(rows, columns, cells).map(|image| image.to_string())
    };
    let mut flips = [(false, true), (true, false), (true, true)].into_iter();
    flips.try_fold(board.to_string(), |greatest, flip| Ok(greatest.max(image(flip)?)))
}
