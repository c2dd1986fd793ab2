//! Rows that are encoded for their sink on the thread that made them.

use std::io;

use serde::{Deserialize, Serialize};

use super::columns::{Column, Values};
use super::lines::LineEncoder;
use super::{Cell, Format};

/// The format and the fields in which a sink takes [`EncodedRows`].
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Encoding {
    pub(super) format: Format,
    pub(super) names: Vec<String>,
    /// In Parquet.
    pub(super) columns: Vec<Column>,
}

/// Some rows: as lines, or as the values of each column.
#[doc(hidden)]
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct EncodedRows {
    pub(super) lines: Vec<u8>,
    pub(super) columns: Vec<Values>,
    /// Whether any of them [is unknown](is_unknown).
    pub(crate) has_unknown: bool,
}

impl EncodedRows {
    pub(crate) fn heap_bytes(&self) -> usize {
        self.lines.capacity() + self.columns.iter().map(Values::heap_bytes).sum::<usize>()
    }

    /// Adds a row of these `cells` to the `columns`.
    pub(super) fn push(&mut self, columns: &[Column], cells: &[&Cell]) -> io::Result<()> {
        self.columns.resize_with(columns.len(), Values::new);
        columns.iter().zip(&mut self.columns).try_for_each(|(it, values)| it.take(cells, values))
    }
}

/// Makes [`EncodedRows`].
pub(crate) struct RowEncoder<'a> {
    encoding: &'a Encoding,
    lines: Option<Box<LineEncoder>>,
    pub(crate) rows: EncodedRows,
}

impl Encoding {
    /// An encoder of rows with these `names`, if they are the right ones.
    pub(crate) fn encoder(&self, names: &[String]) -> Option<RowEncoder<'_>> {
        let lines =
            || (self.format != Format::Parquet).then(|| LineEncoder::new(self.format).into());
        let encoder =
            || RowEncoder { encoding: self, lines: lines(), rows: EncodedRows::default() };
        (self.names == names).then(encoder)
    }
}

impl RowEncoder<'_> {
    pub(crate) fn push(&mut self, cells: &[&Cell]) -> io::Result<()> {
        let fields = || self.encoding.names.iter().map(String::as_str).zip(cells.iter().copied());
        self.rows.has_unknown |= is_unknown(fields());
        match &mut self.lines {
            Some(lines) => lines.row(fields(), &mut self.rows.lines),
            None => self.rows.push(&self.encoding.columns, cells),
        }
    }

    pub(crate) fn finish(mut self) -> EncodedRows {
        self.rows.lines.shrink_to_fit();
        self.rows
    }
}

/// Whether a row with these `fields` has an `outcome` or a `winner` that is `unknown`.
pub(crate) fn is_unknown<'a>(mut fields: impl Iterator<Item = (&'a str, &'a Cell)>) -> bool {
    fields
        .any(|field| matches!(field, ("outcome" | "winner", Cell::Text(text)) if text == "unknown"))
}
