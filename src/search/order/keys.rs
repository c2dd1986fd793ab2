//! Sort keys for all the moves of a position, computed a column at a time, so that an operator is
//! decoded once for each position and not once for each move.
//!
//! The numbers are doubles. Whole numbers are exact below 2⁵³, nothing can overflow, and the
//! operators used here round alike on every machine.

use std::sync::Arc;

use super::typed::Inputs;
use super::{Choice, Measurable};
use crate::report::expression::{Binary, Op, Program, Unary};
use crate::{Error, Result};

const MAX_KEYS: usize = 64;

/// How much of a column is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ColumnExtent {
    /// The first cell holds the number for every move.
    Shared,
    /// Each move has its cell.
    PerMove,
}

/// The code of an order, with its stack of columns.
#[derive(Clone, Debug)]
pub(super) struct SortKeys {
    code: Arc<[Op]>,
    count: usize,
    filled: Vec<ColumnExtent>,
    cells: Vec<f64>,
}

impl SortKeys {
    /// Refuses a `program` that holds what has no meaning for numbers.
    pub(super) fn new(program: Program) -> Result<Self> {
        if let Some(&column) = program.commas.get(MAX_KEYS - 1) {
            let cause = format!("an order has more keys than the limit of {MAX_KEYS}");
            return Err(Error::input(cause).at_column(column));
        }
        let (mut height, mut greatest) = (0, 0);
        for op in &program.code {
            match op {
                Op::Text(_) | Op::Null | Op::Unary(Unary::Length) | Op::Binary(Binary::In) => {
                    return Err(Error::input(
                        "an order is made of numbers: text, `null`, `in` and `length` are for conditions",
                    ));
                }
                Op::Number(..) | Op::Read(_) => height += 1,
                Op::Call(_) | Op::Unary(_) | Op::Then(_) | Op::Else(_) => {}
                Op::Binary(_) => height -= 1,
                Op::Select => height -= 2,
            }
            greatest = height.max(greatest);
        }
        let filled = vec![ColumnExtent::Shared; greatest];
        Ok(Self { code: program.code.into(), count: height, filled, cells: Vec::new() })
    }

    /// Computes the keys of the moves of `choice`, of which there is at least one.
    pub(super) fn compute<G: Measurable>(&mut self, choice: &mut Choice<G>, inputs: &Inputs<G>) {
        let moves = choice.moves().len();
        if self.cells.len() < self.filled.len() * moves {
            self.cells.resize(self.filled.len() * moves, 0.0);
        }
        let mut stack =
            Stack { cells: &mut self.cells, filled: &mut self.filled, moves, height: 0 };
        let mut address = 0;
        while let Some(op) = self.code.get(address) {
            address += 1;
            match *op {
                Op::Number(_, number) => stack.push_shared(number),
                Op::Read(name) => stack.push(|column| inputs.read(name, choice, column)),
                Op::Call(name) => inputs.call(name, choice, stack.top()),
                Op::Unary(operator) => stack.unary(operator),
                Op::Binary(operator) => stack.binary(operator),
                // A branch that no move takes is not computed, so its features are not paid for.
                Op::Then(end) if stack.shared_truth(0) == Some(false) => {
                    stack.push_shared(0.0);
                    address = end + 1;
                }
                Op::Else(end) if stack.shared_truth(1) == Some(true) => {
                    stack.push_shared(0.0);
                    address = end;
                }
                Op::Then(_) | Op::Else(_) | Op::Text(_) | Op::Null => {}
                Op::Select => stack.select(),
            }
        }
    }

    /// The keys just computed, the most significant first, without those that all moves share.
    #[inline]
    pub(super) fn columns(&self, moves: usize) -> impl Iterator<Item = &[f64]> {
        let varying = (0..self.count).filter(|&key| self.filled[key] == ColumnExtent::PerMove);
        varying.map(move |key| &self.cells[key * moves..][..moves])
    }
}

struct Stack<'a> {
    cells: &'a mut [f64],
    filled: &'a mut [ColumnExtent],
    moves: usize,
    height: usize,
}

impl Stack<'_> {
    #[inline(always)]
    fn push(&mut self, fill: impl FnOnce(&mut [f64]) -> ColumnExtent) {
        self.filled[self.height] = fill(&mut self.cells[self.height * self.moves..][..self.moves]);
        self.height += 1;
    }

    #[inline]
    fn push_shared(&mut self, number: f64) {
        self.push(|column| {
            column[0] = number;
            ColumnExtent::Shared
        });
    }

    /// The filled cells of the top column.
    #[inline]
    fn top(&mut self) -> &mut [f64] {
        let top = self.height - 1;
        let length = if self.filled[top] == ColumnExtent::Shared { 1 } else { self.moves };
        &mut self.cells[top * self.moves..][..length]
    }

    /// The truth of the column this far below the top, if all moves share it.
    #[inline]
    fn shared_truth(&self, depth: usize) -> Option<bool> {
        let column = self.height - 1 - depth;
        (self.filled[column] == ColumnExtent::Shared)
            .then(|| self.cells[column * self.moves] != 0.0)
    }

    fn unary(&mut self, operator: Unary) {
        let cells = self.top().iter_mut();
        match operator {
            Unary::Not => cells.for_each(|cell| *cell = f64::from(*cell == 0.0)),
            Unary::Abs => cells.for_each(|cell| *cell = cell.abs()),
            Unary::Floor => cells.for_each(|cell| *cell = cell.floor()),
            Unary::Negate | Unary::Length => cells.for_each(|cell| *cell = -*cell),
        }
    }

    fn binary(&mut self, operator: Binary) {
        match operator {
            Binary::Or => self.combine(|a, b| f64::from((a != 0.0) | (b != 0.0))),
            Binary::And => self.combine(|a, b| f64::from((a != 0.0) & (b != 0.0))),
            Binary::Equal | Binary::In => self.combine(|a, b| f64::from(a == b)),
            Binary::Unequal => self.combine(|a, b| f64::from(a != b)),
            Binary::Less => self.combine(|a, b| f64::from(a < b)),
            Binary::AtMost => self.combine(|a, b| f64::from(a <= b)),
            Binary::Greater => self.combine(|a, b| f64::from(a > b)),
            Binary::AtLeast => self.combine(|a, b| f64::from(a >= b)),
            Binary::Add => self.combine(|a, b| a + b),
            Binary::Subtract => self.combine(|a, b| a - b),
            Binary::Multiply => self.combine(|a, b| a * b),
            Binary::Divide => self.combine(|a, b| a / b),
            Binary::Modulo => self.combine(|a, b| a - b * (a / b).floor()),
            Binary::Min => self.combine(f64::min),
            Binary::Max => self.combine(f64::max),
        }
    }

    /// Replaces the top two columns with one.
    #[inline(always)]
    fn combine(&mut self, operator: impl Fn(f64, f64) -> f64) {
        self.height -= 1;
        let (left, right) =
            self.cells[(self.height - 1) * self.moves..][..2 * self.moves].split_at_mut(self.moves);
        let (shared_left, shared_right) = (left[0], right[0]);
        match (self.filled[self.height - 1], self.filled[self.height]) {
            (ColumnExtent::Shared, ColumnExtent::Shared) => {
                left[0] = operator(shared_left, shared_right)
            }
            (ColumnExtent::PerMove, ColumnExtent::Shared) => {
                left.iter_mut().for_each(|a| *a = operator(*a, shared_right))
            }
            (ColumnExtent::PerMove, ColumnExtent::PerMove) => {
                left.iter_mut().zip(right).for_each(|(a, b)| *a = operator(*a, *b))
            }
            (ColumnExtent::Shared, ColumnExtent::PerMove) => {
                left.iter_mut().zip(right).for_each(|(a, b)| *a = operator(shared_left, *b));
                self.filled[self.height - 1] = ColumnExtent::PerMove;
            }
        }
    }

    fn select(&mut self) {
        let (moves, condition) = (self.moves, self.height - 3);
        if let Some(truth) = self.shared_truth(2) {
            let branch = condition + if truth { 1 } else { 2 };
            self.cells.copy_within(branch * moves..(branch + 1) * moves, condition * moves);
            self.filled[condition] = self.filled[branch];
        } else {
            for index in 0..moves {
                let branch =
                    condition + if self.cells[condition * moves + index] != 0.0 { 1 } else { 2 };
                let offset = if self.filled[branch] == ColumnExtent::Shared { 0 } else { index };
                self.cells[condition * moves + index] = self.cells[branch * moves + offset];
            }
        }
        self.height -= 2;
    }
}
