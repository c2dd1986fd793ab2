//! Domineering, with bounds from areas, from strips and from pieces.
//!
//! Each claim is turned so that Left is its winner. So Left is to move in every won position, and
//! Right in every lost one.

mod areas;
mod cells;
mod floors;
mod pieces;
#[cfg(test)]
mod tests;
mod values;

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::listed::Identity;
use super::proof::{Proof, Rules};
use super::reader::Reader;
use super::rounds::Header;
use super::words::{Words, number, quoted};
use super::{ExactPosition, ensure};
use crate::{Error, Result};
use cells::{Cell, Cells, HORIZONTAL, VERTICAL, step};
use pieces::Pieces;
use values::Values;

/// The limit on the sides of a board, and on its empty cells.
const MOST_CELLS: usize = 1024;

/// One board, with one starter or both.
pub(super) struct Domineering {
    cells: Vec<Cell>,
    /// Whether Left starts, and whether Right does.
    starters: [bool; 2],
    values: Mutex<Values>,
    pieces: Pieces,
}

impl Domineering {
    pub(super) fn read_root(reader: &mut Reader) -> Result<Header<Self>> {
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
        let size = format!("{}x{}", sizes[0], sizes[1]);
        let board = if grid.contains('#') { grid.clone() } else { size };

        reader.heading("first")?;
        let first = reader.word()?;
        let (starters, shown) = match first {
            "left" => ([true, false], format!("{board} with Left first")),
            "right" => ([false, true], format!("{board} with Right first")),
            "either" => ([true, true], board),
            _ => return Err(Error::input("expected `left`, `right` or `either`")),
        };
        let root = ExactPosition::domineering(grid, Some(first));
        Ok((
            Self { cells, starters, values: Mutex::default(), pieces: Pieces::default() },
            shown,
            root,
        ))
    }

    fn values(&self) -> MutexGuard<'_, Values> {
        self.values.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Checks that the bound which `word` cites shows Left to win.
    fn check_bound(
        &self,
        cells: &Cells,
        left_starts: bool,
        word: &str,
        words: &mut Words,
    ) -> Result<()> {
        if let Some(letters) = word.strip_prefix('a') {
            let bound = areas::bound(cells, letters)?;
            ensure(bound >= i32::from(left_starts), || {
                format!("the areas show only that {cells} is worth {bound} or more")
            })
        } else if let Some(heights) = word.strip_prefix('s') {
            // Taking out the pairs may lose value, so a board that is not cut has a second chance.
            let wins = self.wins_in_strips(cells, left_starts, heights, words)?
                || (heights.is_empty() && self.wins_by_value(cells, left_starts, words)?);
            ensure(wins, || format!("Left does not win {cells} within these strips"))
        } else if let Some(parts) = word.strip_prefix('c') {
            let floor = self.pieces.floor(cells, parts, words)?;
            ensure(floor.wins(left_starts), || {
                format!("these parts do not show that Left wins {cells}")
            })
        } else {
            Err(Error::input(format!("{} is no bound", quoted(word))))
        }
    }

    /// Whether Left wins even if she never plays across the border of two strips, or out of a pair:
    /// a safe move at the top of its run, or else at the bottom. The board is then a sum.
    /// Only rows that hold a cell count towards `heights`.
    fn wins_in_strips(
        &self,
        cells: &Cells,
        left_starts: bool,
        heights: &str,
        words: &mut Words,
    ) -> Result<bool> {
        let values = &mut *self.values();
        let is_safe = |first: Cell| {
            let is_private = |cell| cells.has(cell) && cells.is_sheltered(cell, HORIZONTAL);
            is_private(first) && is_private(step(first, VERTICAL, 1))
        };
        let is_at_top = |first: Cell| is_safe(first) && !cells.has(step(first, VERTICAL, -1));
        let is_at_bottom = |first: Cell| is_safe(first) && !cells.has(step(first, VERTICAL, 2));
        let is_pair = |&first: &Cell| {
            is_at_top(first) || (is_at_bottom(first) && !is_at_top(step(first, VERTICAL, -1)))
        };
        let pairs: Vec<Cell> = cells.moves(VERTICAL).filter(is_pair).collect();
        let in_pair =
            |cell: Cell| pairs.contains(&cell) || pairs.contains(&step(cell, VERTICAL, -1));
        let mut halves = [values.integer(pairs.len()), values.integer(0)];

        ensure(heights.bytes().all(|digit| digit.is_ascii_digit()), || "a height is no digit")?;
        let heights = heights.bytes().map(|digit| usize::from(digit - b'0')).chain([usize::MAX]);
        let all: Vec<Cell> = cells.iter().collect();
        let mut rows = all.chunk_by(|a, b| a.0 == b.0);
        for (index, height) in heights.enumerate() {
            let inside: Vec<Cell> = rows.by_ref().take(height).flatten().copied().collect();
            let outside_pairs = inside.iter().filter(|&&cell| !in_pair(cell));
            let strip = Cells::new(outside_pairs.map(|&cell| step(cell, VERTICAL, -inside[0].0)));
            let value = values.of_board(&strip, words)?;
            halves[index % 2] = values.sum(halves[index % 2], value);
        }
        let wins = values.left_wins(halves, left_starts);
        values.report(words).map(|()| wins)
    }

    /// Whether Left wins, by the exact value of the whole board.
    fn wins_by_value(&self, cells: &Cells, left_starts: bool, words: &mut Words) -> Result<bool> {
        let values = &mut *self.values();
        let halves = [values.of_board(cells, words)?, values.integer(0)];
        let wins = values.left_wins(halves, left_starts);
        values.report(words).map(|()| wins)
    }
}

/// Right's moves. One on cells that Left can never cover is no better than all the others.
fn moves_to_answer(cells: &Cells) -> Vec<Cell> {
    let is_safe = |&first: &Cell| {
        [first, step(first, HORIZONTAL, 1)].iter().all(|&c| cells.is_sheltered(c, VERTICAL))
    };
    let (safe, others): (Vec<Cell>, Vec<Cell>) = cells.moves(HORIZONTAL).partition(is_safe);
    if others.is_empty() { safe } else { others }
}

impl Rules for Domineering {
    type Position = Cells;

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

    fn cites_win(&self, cells: &Cells, words: &mut Words) -> Result<bool> {
        let Some(start) = words.peek().find(['a', 'c', 's']) else { return Ok(false) };
        let word = words.word()?.to_owned();
        let (mv, bound) = word.split_at(start);
        if mv.is_empty() {
            self.check_bound(cells, true, bound, words)?;
        } else {
            self.check_bound(&self.after(cells, number(mv)?)?, false, bound, words)?;
        }
        Ok(true)
    }

    fn check_lost(&self, cells: &Cells, proof: &mut Proof<Self>) -> Result<()> {
        if proof.words.take("bound") {
            let word = proof.words.word()?.to_owned();
            return self.check_bound(cells, false, &word, &mut proof.words);
        }
        let answer = |cell| proof.check_won(&cells.play(cell, HORIZONTAL)).map(drop);
        moves_to_answer(cells).into_iter().try_for_each(answer)
    }

    fn identity(&self, cells: &Cells) -> Identity<Cells> {
        let cells = cells.identity();
        cells.packed().map_or(Identity::Whole(cells), Identity::Packed)
    }

    fn heap_bytes(cells: &Cells) -> usize {
        cells.iter().len() * size_of::<Cell>()
    }

    fn show(&self, cells: &Cells) -> String {
        cells.to_string()
    }
}
