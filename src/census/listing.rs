//! The rows that a unit lists beside its result, and its errors about bad lines.

use super::Plan;
use super::rows::{Destination, UnitRows};
use crate::report::Row;
use crate::run::Run;
use crate::{Error, Result};

/// Collects the rows of one unit, which the driver writes when that unit's turn comes.
pub struct Listing<'a> {
    plan: &'a Plan,
    rows: UnitRows<'a>,
    /// The first fault of the plan's condition or of the temporary file, which ends the census.
    fault: Option<Error>,
}

impl<'a> Listing<'a> {
    pub(super) fn new(plan: &'a Plan, run: &'a Run, destination: &'a Destination) -> Self {
        Self { plan, rows: UnitRows::new(run, destination), fault: None }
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
            Ok(true) => self.fault = self.rows.push(row).err(),
            Ok(false) => {}
            Err(fault) => self.fault = Some(fault),
        }
    }

    /// Reports a bad line, which is left out of the census.
    pub fn reject(&mut self, error: Error) {
        let fault = match error {
            Error::Input { place, cause } => self.rows.reject(place, cause).err(),
            error => Some(error),
        };
        self.fault = self.fault.take().or(fault);
    }

    pub(super) fn close(self) -> Result<UnitRows<'a>> {
        self.fault.map_or_else(|| self.rows.finish(), Err)
    }
}
