//! Cells as the values of typed columns, which any thread can make ready for a Parquet file.

use std::io;

use serde::{Deserialize, Serialize};

use super::Cell;
use super::expression::fraction;

/// The digits of a [`Scalar::BigInteger`].
pub(super) const MOST_DIGITS: u32 = 38;

/// What a column holds, or each item of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scalar {
    YesOrNo,
    Integer,
    BigInteger,
    Float,
    /// Exact, as text, with a column of floats beside it.
    Fraction,
    /// Text that seldom recurs, but starts much as that of the row before.
    Name,
    Text,
}

/// The type of a field in a typed format.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldType {
    pub(super) scalar: Scalar,
    pub(super) is_list: bool,
}

impl FieldType {
    /// The narrowest type that holds each of `cells` and is no narrower than `declared`. If nothing
    /// tells, it is text, which holds anything.
    pub(super) fn holding<'a>(
        cells: impl Iterator<Item = &'a Cell>,
        declared: Option<Self>,
    ) -> Self {
        let (mut scalar, mut is_list) = (None, false);
        for cell in cells {
            is_list |= matches!(cell, Cell::List(_));
            scalar = scalar.max(Scalar::of(cell));
        }
        match declared {
            Some(Self { scalar: Scalar::Integer, is_list })
                if scalar == Some(Scalar::BigInteger) =>
            {
                Self { scalar: Scalar::BigInteger, is_list }
            }
            Some(declared) => declared,
            None => Self { scalar: scalar.unwrap_or(Scalar::Text), is_list },
        }
    }
}

impl Scalar {
    /// `None` for null, and for an empty list.
    pub(super) fn of(cell: &Cell) -> Option<Self> {
        Some(match *cell {
            Cell::Null => return None,
            Cell::List(ref items) => return items.iter().map(Self::of).max()?,
            Cell::Bool(_) => Self::YesOrNo,
            Cell::Count(count) if i64::try_from(count).is_err() => Self::BigInteger,
            Cell::BigCount(ref digits) if digits.len() <= MOST_DIGITS as usize => Self::BigInteger,
            Cell::Count(_) | Cell::Integer(_) => Self::Integer,
            Cell::Ratio(_) | Cell::Seconds(_) => Self::Float,
            Cell::BigCount(_) | Cell::Text(_) | Cell::Label(_) => Self::Text,
        })
    }
}

/// One column of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Column {
    pub(super) name: String,
    /// The place of its field in a row.
    field: usize,
    pub(super) holds: FieldType,
}

impl Column {
    /// The columns of rows with these `fields`.
    pub(super) fn all<'a>(fields: impl Iterator<Item = (&'a String, FieldType)>) -> Vec<Self> {
        let mut columns = Vec::new();
        for (field, (name, holds)) in fields.enumerate() {
            columns.push(Self { name: name.clone(), field, holds });
            if holds.scalar == Scalar::Fraction {
                let holds = FieldType { scalar: Scalar::Float, ..holds };
                columns.push(Self { name: format!("{name}_decimal"), field, holds });
            }
        }
        columns
    }

    /// Adds to `values` what the column holds of a row with these `cells`.
    pub(super) fn take(&self, cells: &[&Cell], values: &mut Values) -> io::Result<()> {
        let FieldType { scalar, is_list } = self.holds;
        let taken = match cells[self.field] {
            cell if !is_list => values.push(cell, scalar, 0),
            Cell::List(items) if !items.is_empty() => {
                values.repetitions.push(0);
                values.repetitions.extend(std::iter::repeat_n(1, items.len() - 1));
                items.iter().try_for_each(|item| values.push(item, scalar, 2))
            }
            cell @ (Cell::Null | Cell::List(_)) => {
                values.repetitions.push(0);
                values.definitions.push((*cell != Cell::Null).into());
                Some(())
            }
            _ => None,
        };
        taken.ok_or_else(|| {
            let (name, cell) = (&self.name, cells[self.field].for_people());
            io::Error::other(format!("the column `{name}` cannot hold {cell}: write CSV or JSON"))
        })
    }
}

/// Some rows of one column, with the levels by which Parquet tells nulls and lists.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Values {
    pub(super) definitions: Vec<i16>,
    pub(super) repetitions: Vec<i16>,
    /// For each value that is not null: itself, the bits of a float, or how many `bytes` it has.
    pub(super) words: Vec<i64>,
    pub(super) bytes: Vec<u8>,
}

impl Values {
    /// Room for the first rows, which spares most of the steps by which a vector grows.
    pub(super) fn new() -> Self {
        const ROWS: usize = 64;
        Self {
            definitions: Vec::with_capacity(ROWS),
            words: Vec::with_capacity(ROWS),
            ..Self::default()
        }
    }

    /// Adds a cell whose definition level is `depth` if it is null. `None` if it is no `scalar`.
    fn push(&mut self, cell: &Cell, scalar: Scalar, depth: i16) -> Option<()> {
        let word = match (scalar, cell) {
            (_, Cell::Null) => {
                self.definitions.push(depth);
                return Some(());
            }
            (Scalar::YesOrNo, &Cell::Bool(yes)) => yes.into(),
            (Scalar::Integer, &Cell::Integer(integer)) => integer,
            (Scalar::Integer, &Cell::Count(count)) => count.try_into().ok()?,
            (Scalar::Integer, Cell::Label(digits)) => digits.parse().ok()?,
            (Scalar::YesOrNo | Scalar::Integer, _) => return None,
            (Scalar::BigInteger, _) => {
                let integer: i128 = cell.plain().parse().ok()?;
                (integer < 10_i128.pow(MOST_DIGITS)).then(|| self.append(&integer.to_be_bytes()))?
            }
            (Scalar::Float, Cell::Text(text)) => fraction::parse_rounded(text)?.to_bits() as i64,
            (Scalar::Float, _) => cell.number()?.to_bits() as i64,
            (_, Cell::Text(text) | Cell::Label(text)) => self.append(text.as_bytes()),
            _ => self.append(cell.plain().as_bytes()),
        };
        self.definitions.push(depth + 1);
        self.words.push(word);
        Some(())
    }

    fn append(&mut self, bytes: &[u8]) -> i64 {
        self.bytes.extend_from_slice(bytes);
        bytes.len() as i64
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let levels = self.definitions.capacity() + self.repetitions.capacity();
        2 * levels + 8 * self.words.capacity() + self.bytes.capacity()
    }
}
