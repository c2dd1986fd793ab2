//! Rows that wait until there are enough of them to choose a layout or the types of columns by.

use std::ops::Deref;

use super::Row;

pub(super) struct WaitingRows {
    rows: Vec<Row>,
    bytes: usize,
    most_rows: usize,
    /// The memory from which they wait no longer.
    pub(super) most_bytes: usize,
}

/// As many as a table for people lays out together.
impl Default for WaitingRows {
    fn default() -> Self {
        Self { most_rows: 2000, ..Self::within(4 << 20) }
    }
}

impl WaitingRows {
    pub(super) fn within(most_bytes: usize) -> Self {
        Self { rows: Vec::new(), bytes: 0, most_rows: usize::MAX, most_bytes }
    }

    /// Whether `row` has the fields of those that wait.
    pub(super) fn suit(&self, row: &Row) -> bool {
        self.rows.first().is_none_or(|first| first.names().eq(row.names()))
    }

    pub(super) fn are_full(&self) -> bool {
        self.rows.len() >= self.most_rows || self.bytes >= self.most_bytes
    }

    pub(super) fn push(&mut self, row: Row) {
        self.bytes += row.heap_bytes();
        self.rows.push(row);
    }

    pub(super) fn take(&mut self) -> Vec<Row> {
        self.bytes = 0;
        std::mem::take(&mut self.rows)
    }
}

impl Deref for WaitingRows {
    type Target = [Row];

    fn deref(&self) -> &[Row] {
        &self.rows
    }
}
