//! An expression as steps on a stack of values.

use crate::Error;
use crate::values::node::Link;
use crate::values::nus::Nus;
use crate::values::work::{Fallible, Work};

/// The least memory that each level of an uptimal takes.
const UPTIMAL_LEVEL_BYTES: u64 = 60;

/// An operation, and the column at which an error in it is reported.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    pub(super) operation: Operation,
    pub(super) column: u32,
}

/// Takes its operands from the top of the stack, and leaves one value there.
#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    Closed(Nus),
    /// `^[n]`
    UpSum(u32),
    /// `^<n>`
    UpPower(u32),
    Negate,
    Add,
    Tiny,
    Switch {
        options: u32,
    },
    Game {
        left: u32,
        right: u32,
    },
}

impl Operation {
    fn operands(self) -> usize {
        match self {
            Self::Closed(_) | Self::UpSum(_) | Self::UpPower(_) => 0,
            Self::Negate | Self::Tiny => 1,
            Self::Add => 2,
            Self::Switch { options } => options as usize,
            Self::Game { left, right } => (left + right) as usize,
        }
    }
}

impl Work<'_> {
    pub(super) fn evaluate(&mut self, program: &[Instruction]) -> Fallible<Link> {
        let mut stack = Vec::new();
        for &Instruction { operation, column } in program {
            self.step()?;
            let first = stack.len() - operation.operands();
            let result = self.apply(operation, &mut stack[first..]);
            stack.truncate(first);
            stack.push(result.map_err(|error| error.at_column(column as usize))?);
        }
        Ok(stack[0])
    }

    fn apply(&mut self, operation: Operation, operands: &mut [Link]) -> Fallible<Link> {
        match operation {
            Operation::Closed(nus) => self.store.nus(nus),
            Operation::UpSum(index) => self.up_sum(index, 0),
            Operation::UpPower(index) => {
                // The difference ^[n] - ^[n-1] is {0 | v[n-1]*}.
                let previous = self.up_sum(index - 1, 1)?;
                let right = self.negative(previous)?;
                self.game([&mut [self.infinitesimal(0, 0)?], &mut [right]])
            }
            Operation::Negate => self.negative(operands[0]),
            Operation::Add => self.sum(operands[0], operands[1]),
            Operation::Tiny => {
                let (zero, negative) = (self.infinitesimal(0, 0)?, self.negative(operands[0])?);
                let threat = self.game([&mut [zero], &mut [negative]])?;
                self.game([&mut [zero], &mut [threat]])
            }
            Operation::Switch { .. } => {
                let negatives = operands.iter().map(|&option| self.negative(option));
                let mut negatives = negatives.collect::<Fallible<Vec<_>>>()?;
                self.game([operands, &mut negatives])
            }
            Operation::Game { left, .. } => self.game(operands.split_at_mut(left as usize).into()),
        }
    }

    /// `^[index]` plus `*star`, for a star of 0 or 1.
    fn up_sum(&mut self, index: u32, star: u32) -> Fallible<Link> {
        self.run.reserve(u64::from(index) * UPTIMAL_LEVEL_BYTES).map_err(Error::from)?;
        let (zero, right) = (self.infinitesimal(0, 0)?, self.infinitesimal(0, star ^ 1)?);
        (0..index).try_fold(self.infinitesimal(0, star)?, |previous, _| {
            self.game([&mut [zero, previous], &mut [right]])
        })
    }
}
