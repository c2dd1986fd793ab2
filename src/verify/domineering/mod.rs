//! Domineering, with bounds from areas and from strips.
//!
//! Each claim is turned so that Left is its winner. So Left is to move in every won position, and
//! Right in every lost one.

mod areas;
mod cells;
mod values;

use std::cell::RefCell;

use super::ensure;
use super::proof::{Proof, Rules};
use super::reader::Reader;
use crate::{Error, Result};
use cells::{Cell, Cells, HORIZONTAL, VERTICAL, step};
use values::Values;

/// The limit on the sides of a board, and on its empty cells.
const MOST_CELLS: usize = 1024;

/// The limit on the cells of a strip, whose value takes exponential time.
const MOST_STRIP_CELLS: usize = 32;

/// One board, with one starter or both.
pub(super) struct Domineering {
    cells: Vec<Cell>,
    /// Whether Left starts, and whether Right does.
    starters: [bool; 2],
    values: RefCell<Values>,
}

impl Domineering {
    /// Whether the next word cites a bound, in which case that must show Left to win.
    fn cites_bound(&self, cells: &Cells, left_starts: bool, reader: &mut Reader) -> Result<bool> {
        if reader.sees('a') {
            let bound = areas::bound(cells, &reader.word()?[1..])?;
            ensure(bound >= i32::from(left_starts), || {
                format!("the areas show only that {cells} is worth {bound} or more")
            })?;
        } else if reader.sees('s') {
            let before = self.values.borrow().bytes();
            let wins = self.wins_in_strips(cells, left_starts, &reader.word()?[1..])?;
            ensure(wins, || format!("Left does not win {cells} within these strips"))?;
            reader.hold(self.values.borrow().bytes() - before)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether Left wins even if she keeps her safe moves apart, and otherwise never plays across
    /// the border of two strips. The board is then a sum.
    fn wins_in_strips(&self, cells: &Cells, left_starts: bool, heights: &str) -> Result<bool> {
        let values = &mut *self.values.borrow_mut();
        let safe = cells.packing(VERTICAL, |cell| cells.is_sheltered(cell, HORIZONTAL));
        let is_kept = |cell: Cell| safe.contains(&cell) || safe.contains(&step(cell, VERTICAL, -1));
        let mut top = cells.iter().next().map_or(0, |cell| cell.0);
        let mut halves = [values.integer(safe.len()), values.integer(0)];
        for (index, height) in heights.bytes().enumerate() {
            let is_height = (b'1'..=b'9').contains(&height) && top <= MOST_CELLS as i16;
            ensure(is_height, || "the strips must be from 1 to 9 rows high, and on the board")?;
            let rows = top..top + i16::from(height - b'0');
            let inside = cells.iter().filter(|&cell| rows.contains(&cell.0) && !is_kept(cell));
            let strip = Cells::new(inside.map(|cell| step(cell, VERTICAL, -top)));
            ensure(strip.iter().len() <= MOST_STRIP_CELLS, || "a strip has too many cells")?;
            let value = values.of_board(&strip);
            halves[index % 2] = values.sum(halves[index % 2], value);
            top = rows.end;
        }
        ensure(cells.iter().all(|cell| cell.0 < top), || "the strips do not cover the board")?;
        // Comparing one half with the negative of the other spares the largest sum.
        let (g, h) = (halves[0], values.negative(halves[1]));
        Ok(if left_starts { !values.le(g, h) } else { values.le(h, g) })
    }
}

impl Rules for Domineering {
    type Position = Cells;

    fn read_root(reader: &mut Reader) -> Result<(Self, String)> {
        reader.heading("position")?;
        let grid = reader.word()?.to_owned();
        let rows: Vec<&[u8]> = grid.as_bytes().split(|&byte| byte == b'|').collect();
        let is_row =
            |row: &&[u8]| row.len() == rows[0].len() && row.iter().all(|c| b".#".contains(c));
        ensure(rows.iter().all(is_row), || "a grid is rows of one length, made of . and #")?;
        let sizes = [rows.len(), rows[0].len(), grid.matches('.').count()];
        ensure(sizes.iter().all(|&size| size <= MOST_CELLS), || "the board is too large")?;
        let mut cells = Vec::new();
        for (r, row) in (0..).zip(&rows) {
            cells.extend((0..).zip(*row).filter(|&(_, &c)| c == b'.').map(|(c, _)| (r, c)));
        }
        let board = if grid.contains('#') { grid } else { format!("{}x{}", sizes[0], sizes[1]) };

        reader.heading("first")?;
        let (starters, root) = match reader.word()? {
            "left" => ([true, false], format!("{board} with Left first")),
            "right" => ([false, true], format!("{board} with Right first")),
            "either" => ([true, true], board),
            _ => return Err(Error::input("expected `left`, `right` or `either`")),
        };
        Ok((Self { cells, starters, values: RefCell::default() }, root))
    }

    fn claims(&self, outcome: &str) -> Option<impl Iterator<Item = (Cells, bool)>> {
        // Whether Left wins when Left starts, and when Right starts.
        let left_wins = match (self.starters == [true, true], outcome) {
            (true, "L") | (false, "left") => [true, true],
            (true, "R") | (false, "right") => [false, false],
            (true, "N") => [true, false],
            (true, "P") => [false, true],
            _ => return None,
        };
        Some((0..2).filter(|&starter| self.starters[starter]).map(move |starter| {
            let turn = |&(r, c): &Cell| if left_wins[starter] { (r, c) } else { (c, r) };
            (Cells::new(self.cells.iter().map(turn)), left_wins[starter] == (starter == 0))
        }))
    }

    fn play(&self, cells: &Cells, mv: usize) -> Option<Cells> {
        Some(cells.play(cells.moves(VERTICAL).nth(mv)?, VERTICAL))
    }

    fn cites_win(&self, cells: &Cells, reader: &mut Reader) -> Result<bool> {
        self.cites_bound(cells, true, reader)
    }

    fn check_lost(&self, cells: &Cells, proof: &mut Proof<Self>) -> Result<()> {
        if self.cites_bound(cells, false, proof.reader)? {
            return Ok(());
        }
        // A move on cells that Left can never cover is no better than all other moves.
        let is_safe = |&first: &Cell| {
            [first, step(first, HORIZONTAL, 1)].iter().all(|&c| cells.is_sheltered(c, VERTICAL))
        };
        let (safe, others): (Vec<Cell>, Vec<Cell>) = cells.moves(HORIZONTAL).partition(is_safe);
        let moves = if others.is_empty() { safe } else { others };
        moves
            .into_iter()
            .try_for_each(|cell| proof.check_won(&cells.play(cell, HORIZONTAL)).map(drop))
    }

    fn identity(&self, cells: &Cells) -> Cells {
        cells.identity()
    }

    fn heap_bytes(cells: &Cells) -> usize {
        cells.iter().len() * size_of::<Cell>()
    }

    fn show(&self, cells: &Cells) -> String {
        cells.to_string()
    }
}
