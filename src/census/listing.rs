//! The rows that a unit lists beside its result, and its errors about bad lines.
//!
//! A large census lists an object field by field, so that only the fields that the condition reads are
//! computed for one that fails it. Objects also fall into *classes*, such as the regions of one value,
//! whose members agree in most fields. Those fields, and what they decide of the condition, are computed
//! once for a class. If the verdict also turns on an object's own fields, the census may *answer* the
//! condition's [queries](Query) without making the cells. Members that answer alike share their verdict too.

use std::sync::Mutex;

use smallvec::SmallVec;

use super::Plan;
use super::classes::{Answers, CellPool, Class, Classes};
use super::piece::Destination;
use super::rows::UnitRows;
use crate::report::{Cell, Condition, Fields, Query, Row};
use crate::run::{Run, lock};
use crate::{Error, Result};

/// Computes the cell of an object in the field of a name.
pub(crate) type CellOf<'a> = &'a dyn Fn(&str) -> Result<Cell>;

/// What the listings of one stage have in common.
pub(super) struct Lister<'a> {
    run: &'a Run,
    is_wanted: bool,
    condition: Option<&'a Condition>,
    fields: &'a [Field],
    /// What the condition asks of the fields that a class does not share.
    queries: Vec<(&'a str, Query)>,
    destination: &'a Destination,
    /// Those that no unit is using.
    spare_classes: Mutex<Vec<Classes>>,
}

/// A field of a listing, and whether the condition reads it.
#[derive(Clone)]
pub(super) struct Field {
    name: String,
    is_shared: bool,
    is_read: bool,
}

/// Collects the rows of one unit, which the driver writes when that unit's turn comes.
pub struct Listing<'a> {
    lister: &'a Lister<'a>,
    classes: Classes,
    /// Those of the object at hand that its class does not supply.
    own_cells: Vec<Cell>,
    rows: UnitRows<'a>,
    /// The first fault of the plan's condition or of the temporary file, which ends the census.
    fault: Option<Error>,
}

impl Field {
    /// Those of a listing under `plan`.
    pub(super) fn all(fields: &Fields, plan: &Plan) -> Vec<Self> {
        let is_read = |name| plan.early_condition().is_some_and(|it| it.mentions(name));
        let field = |(name, is_shared)| Self {
            is_read: is_read(name),
            name: String::from(name),
            is_shared,
        };
        fields.sharing().map(field).collect()
    }
}

impl<'a> Lister<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        fields: &'a [Field],
        run: &'a Run,
        to: &'a Destination,
    ) -> Self {
        let (is_wanted, condition) = (plan.lists(), plan.early_condition());
        let mut queries = Vec::new();
        for Field { name, .. } in fields.iter().filter(|field| !field.is_shared) {
            for query in condition.into_iter().flat_map(|condition| condition.queries(name)) {
                let query = (name.as_str(), query);
                // With more than it can answer, the rest make no difference.
                if queries.len() <= Answers::default().len() && !queries.contains(&query) {
                    queries.push(query);
                }
            }
        }
        let spare_classes = Mutex::default();
        Self { run, is_wanted, condition, fields, queries, destination: to, spare_classes }
    }

    pub(super) fn listing(&'a self) -> Listing<'a> {
        let classes = lock(&self.spare_classes).pop().unwrap_or_default();
        Listing {
            lister: self,
            classes,
            own_cells: Vec::new(),
            rows: UnitRows::new(self.run, self.destination),
            fault: None,
        }
    }

    /// What the fields that the condition reads, and that `is_chosen`, decide of it.
    fn verdict(&self, is_chosen: fn(&Field) -> bool, cell: CellOf) -> Result<Option<bool>> {
        let Some(condition) = self.condition else { return Ok(Some(true)) };
        let mut cells = SmallVec::<[(&str, Option<Cell>); 4]>::new();
        for field in self.fields.iter().filter(|field| field.is_read) {
            cells.push((&field.name, is_chosen(field).then(|| cell(&field.name)).transpose()?));
        }
        let verdict = condition.verdict(cells.iter().map(|(name, cell)| (*name, cell.as_ref())));
        verdict.map_err(|error| error.in_source("--where"))
    }

    #[inline(always)]
    fn answers(&self, answer: impl Fn(&str, &Query) -> Option<u64>) -> Option<Answers> {
        let mut answers = Answers::default();
        for (place, (field, query)) in self.queries.iter().enumerate() {
            *answers.get_mut(place)? = answer(field, query)?;
        }
        Some(answers)
    }

    fn holds(&self, cell: CellOf) -> Result<bool> {
        Ok(self.verdict(|_| true, cell)? == Some(true))
    }

    /// The entry of the `class` of the object of `cell`.
    fn class<'c>(
        &self,
        class: u64,
        cell: CellOf,
        known: &'c mut Classes,
    ) -> Result<(&'c mut Class, &'c mut CellPool)> {
        known.entry(class, self.run, || self.verdict(|field| field.is_shared, cell))
    }
}

impl<'a> Listing<'a> {
    /// Whether the plan asks for a row for each object.
    pub fn is_wanted(&self) -> bool {
        self.lister.is_wanted
    }

    /// Lists the object that `row` describes, if it meets the plan's condition. Unless the plan asks
    /// for a listing, `row` is not called.
    #[inline]
    pub fn add(&mut self, row: impl FnOnce() -> Row) {
        if self.is_wanted() && self.fault.is_none() {
            self.fault = self.offer(&row()).err();
        }
    }

    fn offer(&mut self, row: &Row) -> Result<()> {
        let holds = self.lister.condition.map_or(Ok(true), |condition| condition.holds(row));
        if holds.map_err(|error| error.in_source("--where"))? {
            self.rows.push(
                row.fields().map(|(name, _)| name),
                &Vec::from_iter(row.fields().map(|(_, cell)| cell)),
            )
        } else {
            Ok(())
        }
    }

    /// Lists an object of `class` in the job's fields, if it meets the plan's condition.
    pub(crate) fn add_by_field(&mut self, class: Option<u64>, cell: CellOf) -> Result<()> {
        if self.keeps(class, cell)? { self.add_kept(class, cell) } else { Ok(()) }
    }

    /// As [`Self::add_by_field`], for an object that can `answer` some queries about its own fields. Two objects
    /// may give the same number only if their true answers are equal. `None` declines to answer.
    #[inline(always)]
    pub(crate) fn add_by_answer(
        &mut self,
        class: u64,
        answer: impl Fn(&str, &Query) -> Option<u64>,
        cell: CellOf,
    ) -> Result<()> {
        let lister = self.lister;
        let is_kept = match self.verdict_of_class(Some(class), cell)? {
            Some(verdict) => verdict,
            None => match lister.answers(answer) {
                Some(answers) => self.classes.verdict(class, answers, || lister.holds(cell))?,
                None => lister.holds(cell)?,
            },
        };
        if is_kept { self.add_kept(Some(class), cell) } else { Ok(()) }
    }

    /// Whether such an object is to be listed.
    pub(crate) fn keeps(&mut self, class: Option<u64>, cell: CellOf) -> Result<bool> {
        self.verdict_of_class(class, cell)?.map_or_else(|| self.lister.holds(cell), Ok)
    }

    /// Likewise, unless that turns on its own fields.
    fn verdict_of_class(&mut self, class: Option<u64>, cell: CellOf) -> Result<Option<bool>> {
        let lister = self.lister;
        if !lister.is_wanted || lister.condition.is_none() {
            return Ok(Some(lister.is_wanted));
        }
        let class = class.map(|class| lister.class(class, cell, &mut self.classes)).transpose()?;
        Ok(class.and_then(|(class, _)| class.verdict))
    }

    /// Lists an object that it [keeps](Self::keeps).
    pub(crate) fn add_kept(&mut self, class: Option<u64>, cell: CellOf) -> Result<()> {
        let lister = self.lister;
        let mut known =
            class.map(|class| lister.class(class, cell, &mut self.classes)).transpose()?;
        if let Some((class, pool)) = known.as_mut().filter(|(class, _)| class.cells.is_empty()) {
            let shared = lister.fields.iter().filter(|field| field.is_shared);
            class.cells =
                shared.map(|field| Ok(pool.add(cell(&field.name)?))).collect::<Result<_>>()?;
        }
        self.own_cells.clear();
        for field in lister.fields.iter().filter(|field| !field.is_shared || known.is_none()) {
            self.own_cells.push(cell(&field.name)?);
        }
        let (mut own, mut shared) = (self.own_cells.iter(), 0);
        let mut cells = SmallVec::<[&Cell; 32]>::new();
        for field in lister.fields {
            match &known {
                Some((class, pool)) if field.is_shared => {
                    cells.push(pool.get(class.cells[shared]));
                    shared += 1;
                }
                _ => cells.extend(own.next()),
            }
        }
        self.rows.push(lister.fields.iter().map(|field| field.name.as_str()), &cells)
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
        if self.classes.is_used() {
            lock(&self.lister.spare_classes).push(self.classes);
        }
        self.fault.map_or_else(|| self.rows.finish(), Err)
    }
}
