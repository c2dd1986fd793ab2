//! The rows of a table for people, while they wait to be laid out together.

use super::Row;

const MOST_ROWS: usize = 2000;

/// Rows of the same fields.
pub(super) struct WaitingRows {
    rows: Vec<Row>,
    bytes: usize,
    /// The memory from which they wait no longer.
    pub(super) most_bytes: usize,
}

impl Default for WaitingRows {
    fn default() -> Self {
        Self { rows: Vec::new(), bytes: 0, most_bytes: 4 << 20 }
    }
}

impl WaitingRows {
    /// Whether `row` has the fields of those that wait.
    pub(super) fn suit(&self, row: &Row) -> bool {
        self.rows.first().is_none_or(|first| first.names().eq(row.names()))
    }

    pub(super) fn are_full(&self) -> bool {
        self.rows.len() >= MOST_ROWS || self.bytes >= self.most_bytes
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
