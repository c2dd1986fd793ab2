//! What a condition asks of a field, which may be far less than its cell.

use super::{Binary, Op, Program, Unary};

/// One use of a field. Rows that give the same answer to it cannot be told apart by that use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    /// How many items has the list?
    Length,
    /// Is this number an item?
    Contains(u32),
    /// Are these the items?
    Equals(Vec<u32>),
    /// What is the cell?
    Cell,
}

impl Query {
    /// The answer of a list of `items`, unless the whole cell is asked for.
    #[inline(always)]
    pub(crate) fn of_list(&self, mut items: impl Iterator<Item = u32>) -> Option<u64> {
        match self {
            Self::Length => Some(items.count() as u64),
            Self::Contains(number) => Some(items.any(|item| item == *number).into()),
            Self::Equals(numbers) => Some(items.eq(numbers.iter().copied()).into()),
            Self::Cell => None,
        }
    }
}

impl Program {
    /// The query of the name that is read at `address`. An operator that `is_special` has a meaning that
    /// the field's kind gives it.
    pub(super) fn query(&self, address: usize, is_special: impl Fn(usize) -> bool) -> Query {
        use Binary::{Equal, In, Unequal};
        let (before, after) = (&self.code[..address], &self.code[address + 1..]);
        let query = match (before, after) {
            (_, [Op::Unary(Unary::Length), ..]) => Some(Query::Length),
            ([.., constant], [Op::Binary(In), ..]) if !is_special(address + 1) => {
                numbers(constant).and_then(|it| (it.len() == 1).then(|| Query::Contains(it[0])))
            }
            ([.., constant], [Op::Binary(Equal | Unequal), ..]) if !is_special(address + 1) => {
                numbers(constant).map(Query::Equals)
            }
            (_, [constant, Op::Binary(Equal | Unequal), ..]) if !is_special(address + 2) => {
                numbers(constant).map(Query::Equals)
            }
            _ => None,
        };
        query.unwrap_or(Query::Cell)
    }
}

/// The items of a constant that spells a list of whole numbers. A check leaves every constant that meets a
/// field as text.
fn numbers(constant: &Op) -> Option<Vec<u32>> {
    let Op::Text(text) = constant else { return None };
    text.split_whitespace().map(|item| item.parse().ok()).collect()
}
