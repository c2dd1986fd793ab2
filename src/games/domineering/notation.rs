//! Boards, cells, moves and players as text, and files that hold one board.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::board::{Board, Cell, Move, Player, check_cells, check_sides};
use crate::input::{Column, DELIMITERS, Line, Lines};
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

/// The board that `text` starts with as a term of a sum, if any: `3x3` or `[..#|...]`.
///
/// `3*3` is no size here, since it is a number and a nimber.
pub(super) fn leading_term(text: &str) -> Result<Option<&str>> {
    fn past_digits(text: &str) -> &str {
        text.trim_start_matches(|symbol: char| symbol.is_ascii_digit())
    }
    let length = match text.as_bytes() {
        [b'[', ..] => {
            let unclosed = || Error::input("unbalanced bracket: `[` is never closed");
            text.find(']').ok_or_else(unclosed)? + 1
        }
        [b'0'..=b'9', ..] => match past_digits(text).strip_prefix(['x', 'X', '×']) {
            Some(rest) => text.len() - past_digits(rest).len(),
            None => return Ok(None),
        },
        [b'.' | b'#', b'.' | b'#' | b'|', ..] => {
            return Err(Error::input("a grid stands in square brackets, as in `[..#|...]`"));
        }
        _ => return Ok(None),
    };
    parse_term(&text[..length]).map(|_| Some(&text[..length]))
}

/// Reads what [`leading_term`] has found.
pub(super) fn parse_term(term: &str) -> Result<Board> {
    match term.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(inside) => inside.parse().map_err(|error: Error| error.starting_at(2)),
        None => term.parse(),
    }
}

fn indent(text: &str) -> usize {
    text.chars().take_while(|symbol| symbol.is_whitespace()).count()
}

/// Builds a board a row at a time, and refuses it as soon as it passes a limit.
#[derive(Default)]
struct BoardBuilder {
    rows: usize,
    columns: usize,
    cells: Vec<Cell>,
}

impl BoardBuilder {
    /// Adds a row whose text starts in column `start` of the input. Spaces at its ends do not count.
    fn push_row(&mut self, text: &str, start: usize) -> Result<()> {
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

    fn finish(self) -> Result<Board> {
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

impl Board {
    /// The column of a file of many boards, one a line, for [`Lines::entries`].
    pub const COLUMN: Column =
        Column::named(&["board", "grid"]).with_hash_positions(starts_with_grid);

    /// Reads a file that holds one board: a picture with one row a line, or a size or grid on one line.
    ///
    /// ```
    /// use lastmove::games::domineering::Board;
    /// use lastmove::input::Lines;
    ///
    /// let picture = "# an L\n.##\n...\n";
    /// assert_eq!(Board::read(Lines::new(picture.as_bytes(), "ell.txt"))?.to_string(), ".##|...");
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be read, is malformed, or may hold more than one board.
    pub fn read(mut lines: Lines<'_>) -> Result<Self> {
        refuse_mistyped_rows(&mut lines)?;
        let source = lines.source().to_owned();
        let mut entries = lines.entries(Self::COLUMN);
        let Some(first) = entries.next().transpose()? else {
            return Err(Error::input("this file holds no board").in_source(source));
        };
        let is_whole = |line: &Line| {
            line.text.contains('|') || line.text.starts_with(|c: char| c.is_ascii_digit())
        };
        let mut grid = BoardBuilder::default();
        let mut last = first;
        for next in entries {
            let next = next?;
            if is_whole(&last) || is_whole(&next) {
                let cause =
                    "a second board: a file of many boards, one a line, is read with --input";
                return Err(next.locate(Error::input(cause), &source));
            }
            grid.push_row(&last.text, 1).map_err(|error| last.locate(error, &source))?;
            if next.number != last.number + 1 {
                let cause = "this line breaks the picture in two: a file holds one picture, with its rows together";
                return Err(Error::input(cause).at_line(last.number + 1).in_source(source));
            }
            last = next;
        }
        let board = if is_whole(&last) {
            last.text.parse()
        } else {
            grid.push_row(&last.text, 1).and_then(|()| grid.finish())
        };
        board.map_err(|error| last.locate(error, &source))
    }
}

impl Column {
    /// Makes a line of only `.`, `#` and `|` a position even if it starts with `#`.
    #[deprecated(note = "use `Board::COLUMN`, or `Column::with_hash_positions`")]
    #[must_use]
    pub const fn of_boards(self) -> Self {
        self.with_hash_positions(starts_with_grid)
    }
}

/// Whether a line that starts with `#` is a grid, perhaps with further columns or a comment after it.
fn starts_with_grid(line: &str) -> bool {
    let rest = line.trim_start_matches(['.', '#', '|']);
    let grid = &line[..line.len() - rest.len()];
    let ends_there = rest.starts_with(DELIMITERS) || rest.trim_start().starts_with("# ");
    rest.is_empty() || (grid.contains(['.', '|']) && ends_there)
}

/// Refuses a line such as `#..o.`, which would otherwise pass for a comment and drop out of the picture.
fn refuse_mistyped_rows(lines: &mut Lines<'_>) -> Result<()> {
    const MOST_BYTES: usize = 4 * Board::MAX_SIDE * Board::MAX_SIDE;

    let (mut seen, mut bytes) = (Vec::new(), 0);
    while bytes < MOST_BYTES
        && let Some(line) = lines.next().transpose()?
    {
        let word = line.text.split([' ', '\t', ',', ';', '|']).next().unwrap_or_default();
        let marks = word.matches(['.', '#']).count();
        if word.starts_with('#') && word.contains('.') && 2 * marks > word.chars().count() {
            BoardBuilder::default()
                .push_row(word, 1)
                .map_err(|error| line.locate(error, lines.source()))?;
        }
        bytes += size_of::<Line>() + line.text.len();
        seen.push(line);
    }
    lines.unread(seen.into_iter().map(Ok));
    Ok(())
}
