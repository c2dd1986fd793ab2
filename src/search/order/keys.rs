//! Sort keys for all the moves of a position, computed a column at a time, so that an operator is
//! decoded once for each position and not once for each move.
//!
//! The numbers are doubles. Whole numbers are exact below 2⁵³, nothing can overflow, and the
//! operators used here round alike on every machine.

use crate::report::expression::{Binary, Op, Program, Unary};
use crate::{Error, Result};

const MAX_KEYS: usize = 64;

/// How much of a column is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Filled {
    /// The first cell holds the number for every move.
    Shared,
    /// Each move has its cell.
    PerMove,
}

/// What the names of a program stand for, in one position.
pub(crate) trait Inputs {
    /// Fills `column`, which has a cell for each move, with the name of this index.
    fn read(&mut self, name: usize, column: &mut [f64]) -> Filled;

    /// Applies the function of this index to each of the `arguments`, in place.
    fn call(&mut self, name: usize, arguments: &mut [f64]);
}

/// An operation on the top columns of the stack.
#[derive(Clone, Copy, Debug)]
enum Instruction {
    Number(f64),
    Read(usize),
    Call(usize),
    Unary(Unary),
    Binary(Binary),
    Then(usize),
    Else(usize),
    Select,
}

/// A program compiled to steps, with its stack of columns.
#[derive(Clone, Debug)]
pub(crate) struct SortKeys {
    steps: Vec<Instruction>,
    count: usize,
    shapes: Vec<Filled>,
    cells: Vec<f64>,
}

impl SortKeys {
    /// Compiles `program`, which may hold only what has a meaning for numbers.
    pub(crate) fn new(program: &Program) -> Result<Self> {
        if let Some(&column) = program.commas.get(MAX_KEYS - 1) {
            return Err(Error::input(format!(
                "an order has more keys than the limit of {MAX_KEYS}"
            ))
            .at_column(column));
        }
        let (mut height, mut greatest) = (0, 0);
        let mut steps = Vec::new();
        for op in &program.code {
            let (step, taken) = match *op {
                Op::Text(_) | Op::Null | Op::Unary(Unary::Length) | Op::Binary(Binary::In) => {
                    return Err(Error::input(
                        "an order is made of numbers: text, `null`, `in` and `length` are for conditions",
                    ));
                }
                Op::Number(number) => (Instruction::Number(number.to_f64()), 0),
                Op::Read(name) => (Instruction::Read(name), 0),
                Op::Call(name) => (Instruction::Call(name), 1),
                Op::Unary(operator) => (Instruction::Unary(operator), 1),
                Op::Binary(operator) => (Instruction::Binary(operator), 2),
                Op::Then(address) => (Instruction::Then(address), 1),
                Op::Else(address) => (Instruction::Else(address), 1),
                Op::Select => (Instruction::Select, 3),
            };
            steps.push(step);
            height = height + 1 - taken;
            greatest = height.max(greatest);
        }
        Ok(Self { steps, count: height, shapes: vec![Filled::Shared; greatest], cells: Vec::new() })
    }

    /// Computes the keys of a position with this many `moves`, at least one.
    pub(crate) fn compute(&mut self, moves: usize, inputs: &mut impl Inputs) {
        if self.cells.len() < self.shapes.len() * moves {
            self.cells.resize(self.shapes.len() * moves, 0.0);
        }
        let mut stack =
            Stack { cells: &mut self.cells, shapes: &mut self.shapes, moves, height: 0 };
        let mut address = 0;
        while let Some(&step) = self.steps.get(address) {
            address += 1;
            match step {
                Instruction::Number(number) => stack.push_shared(number),
                Instruction::Read(name) => stack.push(|column| inputs.read(name, column)),
                Instruction::Call(name) => inputs.call(name, stack.top()),
                Instruction::Unary(operator) => stack.unary(operator),
                Instruction::Binary(operator) => stack.binary(operator),
                // A branch that no move takes is not computed, so its features are not paid for.
                Instruction::Then(end) if stack.shared_truth(0) == Some(false) => {
                    stack.push_shared(0.0);
                    address = end + 1;
                }
                Instruction::Else(end) if stack.shared_truth(1) == Some(true) => {
                    stack.push_shared(0.0);
                    address = end;
                }
                Instruction::Then(_) | Instruction::Else(_) => {}
                Instruction::Select => stack.select(),
            }
        }
    }

    /// The keys just computed, the most significant first, without those that all moves share.
    #[inline]
    pub(crate) fn columns(&self, moves: usize) -> impl Iterator<Item = &[f64]> {
        let telling = (0..self.count).filter(|&key| self.shapes[key] == Filled::PerMove);
        telling.map(move |key| &self.cells[key * moves..][..moves])
    }
}

struct Stack<'a> {
    cells: &'a mut [f64],
    shapes: &'a mut [Filled],
    moves: usize,
    height: usize,
}

impl Stack<'_> {
    #[inline(always)]
    fn push(&mut self, fill: impl FnOnce(&mut [f64]) -> Filled) {
        self.shapes[self.height] = fill(&mut self.cells[self.height * self.moves..][..self.moves]);
        self.height += 1;
    }

    #[inline]
    fn push_shared(&mut self, number: f64) {
        self.push(|column| {
            column[0] = number;
            Filled::Shared
        });
    }

    /// The filled cells of the top column.
    #[inline]
    fn top(&mut self) -> &mut [f64] {
        let top = self.height - 1;
        let filled = if self.shapes[top] == Filled::Shared { 1 } else { self.moves };
        &mut self.cells[top * self.moves..][..filled]
    }

    /// The truth of the column this far below the top, if all moves share it.
    #[inline]
    fn shared_truth(&self, depth: usize) -> Option<bool> {
        let column = self.height - 1 - depth;
        (self.shapes[column] == Filled::Shared).then(|| self.cells[column * self.moves] != 0.0)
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
        match (self.shapes[self.height - 1], self.shapes[self.height]) {
            (Filled::Shared, Filled::Shared) => left[0] = operator(shared_left, shared_right),
            (Filled::PerMove, Filled::Shared) => {
                left.iter_mut().for_each(|a| *a = operator(*a, shared_right))
            }
            (Filled::PerMove, Filled::PerMove) => {
                left.iter_mut().zip(right).for_each(|(a, b)| *a = operator(*a, *b))
            }
            (Filled::Shared, Filled::PerMove) => {
                left.iter_mut().zip(right).for_each(|(a, b)| *a = operator(shared_left, *b));
                self.shapes[self.height - 1] = Filled::PerMove;
            }
        }
    }

    fn select(&mut self) {
        let (moves, condition) = (self.moves, self.height - 3);
        if let Some(truth) = self.shared_truth(2) {
            let branch = condition + if truth { 1 } else { 2 };
            self.cells.copy_within(branch * moves..(branch + 1) * moves, condition * moves);
            self.shapes[condition] = self.shapes[branch];
        } else {
            for index in 0..moves {
                let branch =
                    condition + if self.cells[condition * moves + index] != 0.0 { 1 } else { 2 };
                let offset = if self.shapes[branch] == Filled::Shared { 0 } else { index };
                self.cells[condition * moves + index] = self.cells[branch * moves + offset];
            }
        }
        self.height -= 2;
    }
}
