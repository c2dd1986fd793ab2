//! The strips of a large empty rectangle, by their exact values.
//!
//! Each sum of floors may lose a little, which adds up over many long strips. But the strips of a
//! rectangle are all alike, so at its first move their exact values are cheap, and settle many boards.

use super::{Bitboards, FastDomineering, STRIPS, View};
use crate::Result;
use crate::bits::Bits;
use crate::games::domineering::{Board, Cell, Evaluator, Player};
use crate::run::Run;
use crate::values::{Value, Values};

/// A smaller board is searched in about the time that the values take.
const FEWEST_CELLS: usize = 84;

/// The value of a longer strip takes seconds.
const MOST_COLUMNS: u32 = 24;

/// Exact values of strips of two rows, for one player.
pub(super) struct ExactStrips {
    evaluator: Evaluator,
    rows: u32,
    columns: u32,
}

impl<B: Bits> FastDomineering<B> {
    /// The exact strips of `player`, if they suit a `position` that is at most a move from the start.
    /// They are valued afresh at each call, since values that were kept would crowd a small budget.
    pub(super) fn exact_strips(
        &self,
        position: &Bitboards<B>,
        player: Player,
    ) -> Option<ExactStrips> {
        let (view, cells) = (self.rules.view(player), self.board.cells().len());
        let (rows, columns) = (view.rows, view.columns());
        let suits = cells >= FEWEST_CELLS
            && cells == (rows * columns) as usize
            && cells <= position.own[0].count() as usize + 2
            && self.rules.followers.start() == 0
            && rows % 2 == 0
            && columns <= MOST_COLUMNS;
        (suits && self.shortcuts.allows(STRIPS) && !self.is_citable)
            .then(|| ExactStrips::new(view, &self.run))
    }
}

impl ExactStrips {
    /// For a view with an even number of rows.
    pub(super) fn new<B: Bits>(view: &View<B>, run: &Run) -> Self {
        Self {
            evaluator: Evaluator::new(&Values::new(run)),
            rows: view.rows,
            columns: view.columns(),
        }
    }

    /// Whether the player is sure to win `cells`. At a limit of the run the answer is no.
    pub(super) fn wins<B: Bits>(&self, cells: B, moving_first: bool) -> bool {
        let values = &self.evaluator.values;
        let wins = |sum| match moving_first {
            true => values.le(sum, Value::ZERO).map(|loses| !loses),
            false => values.le(Value::ZERO, sum),
        };
        let sum = self.sum(&|row, column| cells.contains(row * self.columns + column));
        sum.and_then(wins).unwrap_or(false)
    }

    fn sum(&self, is_empty: &dyn Fn(u32, u32) -> bool) -> Result<Value> {
        (0..self.rows).step_by(2).try_fold(Value::ZERO, |sum, top| {
            let places = (0..2).flat_map(|row| (0..self.columns).map(move |column| (row, column)));
            let empty = places.filter(|&(row, column)| is_empty(top + row, column));
            let cells = empty.map(|(row, column)| Cell::new(row as usize, column as usize));
            let strip = Board::new(2, self.columns as usize, cells)?;
            self.evaluator.values.sum(sum, self.evaluator.value(&strip)?)
        })
    }
}
