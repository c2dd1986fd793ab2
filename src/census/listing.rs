//! The rows that a unit lists beside its result, and its errors about bad lines.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Plan;
use crate::report::{Cell, Row, Sink};
use crate::{Error, Place, Result};

/// Collects the rows of one unit, which the driver writes when that unit's turn comes.
pub struct Listing<'a> {
    plan: &'a Plan,
    rows: UnitRows,
    /// The first fault of the plan's condition, which ends the census.
    fault: Option<Error>,
}

impl<'a> Listing<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        Self { plan, rows: UnitRows::default(), fault: None }
    }

    /// Whether the plan asks for a row for each object.
    pub fn is_wanted(&self) -> bool {
        self.plan.lists()
    }

    /// Lists the object that `row` describes, if it meets the plan's condition. Unless the plan asks
    /// for a listing, `row` is not called.
    #[inline]
    pub fn add(&mut self, row: impl FnOnce() -> Row) {
        if self.is_wanted() && self.fault.is_none() {
            self.offer(row());
        }
    }

    fn offer(&mut self, row: Row) {
        match self.plan.keeps(&row) {
            Ok(true) => self.rows.push(row),
            Ok(false) => {}
            Err(fault) => self.fault = Some(fault),
        }
    }

    /// Reports a bad line, which is left out of the census.
    pub fn reject(&mut self, error: Error) {
        match error {
            Error::Input { place: Place { source, line, column }, cause } => {
                self.rows.0.push(Listed::Rejection { source, line, column, cause });
            }
            error => self.fault = self.fault.take().or(Some(error)),
        }
    }

    pub(super) fn close(self) -> Result<UnitRows> {
        self.fault.map_or(Ok(self.rows), Err)
    }
}

/// A unit's rows and errors, in order, as they are stored.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct UnitRows(Vec<Listed>);

#[derive(Serialize, Deserialize)]
enum Listed {
    /// Rows of the same fields, which are named once.
    Rows {
        names: Vec<Cow<'static, str>>,
        cells: Vec<Cell>,
    },
    Rejection {
        source: Option<String>,
        line: Option<usize>,
        column: Option<usize>,
        cause: String,
    },
}

impl UnitRows {
    fn push(&mut self, row: Row) {
        match self.0.last_mut() {
            Some(Listed::Rows { names, cells }) if row.names().eq(names.iter()) => {
                cells.extend(row.into_fields().map(|(_, cell)| cell));
            }
            _ => {
                let (names, cells) = row.into_fields().unzip();
                self.0.push(Listed::Rows { names, cells });
            }
        }
    }

    pub(super) fn deliver(self, sink: &mut dyn Sink) -> Result<()> {
        for listed in self.0 {
            match listed {
                Listed::Rows { names, cells } => {
                    let mut cells = cells.into_iter();
                    while cells.len() > 0 && !names.is_empty() {
                        let fields = names.iter().cloned().zip(&mut cells);
                        sink.write(
                            fields.fold(Row::new(), |row, (name, cell)| row.with(name, cell)),
                        )?;
                    }
                }
                Listed::Rejection { source, line, column, cause } => {
                    sink.reject(Error::Input { place: Place { source, line, column }, cause })?;
                }
            }
        }
        Ok(())
    }
}
