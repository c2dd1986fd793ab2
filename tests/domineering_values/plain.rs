//! Slow and obvious versions, to test against.

use std::collections::{BTreeSet, HashMap};

use lastmove::games::domineering::{Board, Cell, Player};
use lastmove::values::{Value, Values};

use crate::common::Random;

/// Values by the definition: a sum over regions, and every move in each.
pub struct Plain<'a> {
    values: &'a Values,
    known: HashMap<Board, Value>,
}

impl<'a> Plain<'a> {
    pub fn new(values: &'a Values) -> Self {
        Self { values, known: HashMap::new() }
    }

    pub fn value(&mut self, board: &Board) -> Value {
        board.regions().iter().fold(Value::ZERO, |sum, region| self.values.sum(sum, self.region(region.cropped())).unwrap())
    }

    fn region(&mut self, region: Board) -> Value {
        if let Some(&value) = self.known.get(&region) {
            return value;
        }
        let [left, right] = Player::BOTH.map(|player| {
            region.moves(player).map(|domino| self.value(&region.play(domino).unwrap())).collect::<Vec<_>>()
        });
        let value = self.values.from_options(&left, &right).unwrap();
        self.known.insert(region, value);
        value
    }
}

/// The cropped board of these rows and columns, which may be negative.
pub fn board_of(cells: impl IntoIterator<Item = (i32, i32)> + Clone) -> Board {
    let top = cells.clone().into_iter().map(|cell| cell.0).min().unwrap();
    let left = cells.clone().into_iter().map(|cell| cell.1).min().unwrap();
    let cells = cells.into_iter().map(|(row, column)| Cell::new((row - top) as usize, (column - left) as usize));
    Board::new(1024, 1024, cells).unwrap().cropped()
}

pub fn cells_of(board: &Board) -> BTreeSet<(i32, i32)> {
    board.cells().iter().map(|cell| (cell.row as i32, cell.column as i32)).collect()
}

pub const STEPS: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// A board on which each cell is empty with this chance.
pub fn scattered(random: &mut Random, rows: usize, columns: usize, percent: u64) -> Board {
    let cells = (0..rows * columns).filter(|_| random.below(100) < percent);
    Board::new(rows, columns, cells.map(|index| Cell::new(index / columns, index % columns))).unwrap()
}

/// A region of `size` cells or a few more, drawn in random strokes of up to `longest` cells.
pub fn scribbled(random: &mut Random, size: usize, longest: u64) -> Board {
    let (mut cells, mut at) = (BTreeSet::from([(0, 0)]), (0, 0));
    while cells.len() < size {
        let (down, right) = STEPS[random.below(4) as usize];
        for _ in 0..=random.below(longest) {
            at = (at.0 + down, at.1 + right);
            cells.insert(at);
        }
    }
    board_of(cells)
}
