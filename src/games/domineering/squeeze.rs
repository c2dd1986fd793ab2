//! A board without its waste space, so that it packs into fewer bits.

use super::{Board, Cell, Move};

/// Drops the cells that nobody can cover, and closes up the rows and columns that are then blank.
/// One blank line stays wherever two others must be kept apart.
pub(super) struct Squeeze {
    /// The cells that somebody can cover, where they lie at first.
    live: Board,
    /// The same cells, in the same order, closed up.
    squeezed: Board,
}

impl Squeeze {
    pub(super) fn new(board: &Board) -> Self {
        let live = board.keeping(|cell| board.neighbours(cell).next().is_some());
        let rows = closed_up(live.cells().iter().map(|cell| cell.row), board.rows());
        let columns = closed_up(live.cells().iter().map(|cell| cell.column), board.columns());
        let cells = live.cells().iter().map(|cell| Cell::new(rows[cell.row], columns[cell.column]));
        let squeezed = Board::new(board.rows(), board.columns(), cells)
            .expect("cells move only up and left")
            .cropped();
        Self { live, squeezed }
    }

    pub(super) fn board(&self) -> &Board {
        &self.squeezed
    }

    /// Whether the cells lie as far apart as they did, so that the two boards have the same reflections.
    pub(super) fn is_only_cropped(&self) -> bool {
        self.live.cropped() == self.squeezed
    }

    /// The move on the first board that is the legal move `domino` on the squeezed one.
    pub(super) fn original(&self, domino: Move) -> Move {
        let index =
            self.squeezed.index_of(domino.cell).expect("a legal move starts on an empty cell");
        Move { cell: self.live.cells()[index], ..domino }
    }
}

/// The new place of each of `count` lines, when each stretch without a `used` one shrinks to one line.
fn closed_up(used: impl Iterator<Item = usize>, count: usize) -> Vec<usize> {
    let mut is_used = vec![false; count];
    used.for_each(|line| is_used[line] = true);
    let mut places = vec![0; count];
    for line in 1..count {
        places[line] = places[line - 1] + usize::from(is_used[line] || is_used[line - 1]);
    }
    places
}
