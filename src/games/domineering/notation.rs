//! Boards, cells, moves and players as text.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::board::{Board, Cell, Move, Player, check_cells, check_sides};
use crate::{Error, Result};

/// What may stand between the two sides of a size.
const TIMES: [char; 4] = ['x', 'X', '×', '*'];

/// Reads a size, such as `8x9` (rows by columns), or a grid, such as `..#|...`.
///
/// A grid is its rows, top first, joined by `|`, with `.` for an empty cell and `#` for a blocked one.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().chars().next() {
            None => {
                Err(Error::input("no board: give a size such as 8x8, or a grid such as ..#|..."))
            }
            Some(first) if first.is_ascii_digit() => parse_size(text),
            Some(_) => parse_grid(text),
        }
    }
}

fn parse_size(text: &str) -> Result<Board> {
    let Some((rows, columns)) = text.split_once(TIMES) else {
        return Err(Error::input("a size is rows by columns, such as 8x9")
            .at_column(text.chars().count() + 1));
    };
    Board::rectangle(parse_side(rows, 1)?, parse_side(columns, rows.chars().count() + 2)?)
}

/// Reads a number that starts in column `start` of the input. It saturates at `usize::MAX`.
fn parse_side(text: &str, start: usize) -> Result<usize> {
    let start = start + indent(text);
    let digits = text.trim();
    if digits.is_empty() {
        return Err(Error::input("a side is missing: a size is rows by columns, such as 8x9")
            .at_column(start));
    }
    match digits.chars().enumerate().find(|(_, symbol)| !symbol.is_ascii_digit()) {
        Some((offset, symbol)) => {
            Err(Error::input(format!("unexpected {symbol:?} in a size such as 8x9"))
                .at_column(start + offset))
        }
        None => Ok(digits.parse().unwrap_or(usize::MAX)),
    }
}

fn parse_grid(text: &str) -> Result<Board> {
    let mut grid = BoardBuilder::default();
    let mut start = 1;
    for row in text.split('|') {
        grid.push_row(row, start)?;
        start += row.chars().count() + 1;
    }
    grid.finish()
}

fn indent(text: &str) -> usize {
    text.chars().take_while(|symbol| symbol.is_whitespace()).count()
}

/// Builds a board a row at a time, and refuses it as soon as it passes a limit.
#[derive(Default)]
pub(super) struct BoardBuilder {
    rows: usize,
    columns: usize,
    cells: Vec<Cell>,
}

impl BoardBuilder {
    /// Adds a row whose text starts in column `start` of the input. Spaces at its ends do not count.
    pub(super) fn push_row(&mut self, text: &str, start: usize) -> Result<()> {
        let start = start + indent(text);
        let (row, mut width) = (self.rows, 0);
        for (offset, symbol) in text.trim().chars().enumerate() {
            let (length, empty) = match symbol {
                '.' => (1, true),
                // Word processors and spreadsheets turn three dots into an ellipsis.
                '…' => (3, true),
                '#' => (1, false),
                _ => {
                    let cause =
                        format!("unexpected {symbol:?}: a cell is '.' (empty) or '#' (blocked)");
                    return Err(Error::input(cause).at_column(start + offset));
                }
            };
            if empty {
                self.cells.extend((width..width + length).map(|column| Cell::new(row, column)));
            }
            width += length;
            check_sides(row + 1, width)
                .and_then(|()| check_cells(self.cells.len()))
                .map_err(|error| error.at_column(start + offset))?;
        }
        if width == 0 {
            return Err(Error::input(format!("row {} has no cells", row + 1)).at_column(start));
        }
        if row > 0 && width != self.columns {
            let cause = format!(
                "ragged rows: row {} has length {width}, but row 1 has {}",
                row + 1,
                self.columns
            );
            return Err(Error::input(cause).at_column(start));
        }
        (self.rows, self.columns) = (row + 1, width);
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Board> {
        Board::new(self.rows, self.columns, self.cells)
    }
}

/// Writes the grid, such as `..#|...`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut empty = self.cells().iter().peekable();
        for row in 0..self.rows() {
            if row > 0 {
                f.write_char('|')?;
            }
            for column in 0..self.columns() {
                let is_empty = empty.next_if_eq(&&Cell::new(row, column)).is_some();
                f.write_char(if is_empty { '.' } else { '#' })?;
            }
        }
        Ok(())
    }
}

impl Board {
    /// Returns the size, such as `8x9`, if no cell is blocked, and otherwise the grid. Either reads back as this board.
    pub fn name(&self) -> String {
        if self.cells().len() == self.rows() * self.columns() {
            format!("{}x{}", self.rows(), self.columns())
        } else {
            self.to_string()
        }
    }
}

/// Writes the row and the column, counted from 1: `2,3`.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row.saturating_add(1), self.column.saturating_add(1))
    }
}

/// Reads a row and a column, counted from 1: `2,3`.
impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let from_one = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1);
        text.split_once(',')
            .and_then(|(row, column)| Some(Self::new(from_one(row)?, from_one(column)?)))
            .ok_or_else(|| {
                Error::input("a cell is its row and column, counted from 1, such as 2,3")
            })
    }
}

/// Writes the top or left cell, then `v` or `h`: `2,3v`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.cell, if self.player == Player::Left { 'v' } else { 'h' })
    }
}

/// Reads the top or left cell, then `v` or `h`: `2,3v`.
impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let ending =
            |letters: [char; 2], player| Some((text.trim_end().strip_suffix(letters)?, player));
        let (cell, player) = ending(['v', 'V'], Player::Left)
            .or_else(|| ending(['h', 'H'], Player::Right))
            .ok_or_else(|| Error::input("a move is a cell and then v or h, such as 2,3v"))?;
        Ok(Self { player, cell: cell.parse()? })
    }
}

/// Writes `left` or `right`.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Left { "left" } else { "right" })
    }
}

/// Reads `left`, `vertical`, `right`, `horizontal` or the first letter of one, in either case.
impl FromStr for Player {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "left" | "l" | "vertical" | "v" => Ok(Self::Left),
            "right" | "r" | "horizontal" | "h" => Ok(Self::Right),
            _ => Err(Error::input("a player is left (vertical) or right (horizontal)")),
        }
    }
}
