//! The rows that a unit lists beside its result, and its errors about bad lines.
//!
//! A large census lists an object field by field, so that only the fields that the condition reads are
//! computed for one that fails it. Objects also fall into *classes*, such as the regions of one value,
//! whose members agree in most fields. Those fields, and what they decide of the condition, are computed
//! once for a class.

use std::collections::hash_map::Entry;
use std::sync::Mutex;

use ahash::AHashMap;
use smallvec::SmallVec;

use super::Plan;
use super::piece::Destination;
use super::rows::UnitRows;
use crate::report::{Cell, Condition, Fields, Row};
use crate::run::{Reservation, Run, lock};
use crate::{Error, Result};

/// The classes that all threads remember get one part in so many of the memory that is free.
const CLASS_PARTS: u64 = 16;
const MOST_CLASS_BYTES: u64 = 32 << 20;

/// Computes the cell of an object in the field of a name.
pub(crate) type CellOf<'a> = &'a dyn Fn(&str) -> Result<Cell>;

/// What the listings of one stage have in common.
pub(super) struct Lister<'a> {
    run: &'a Run,
    is_wanted: bool,
    condition: Option<&'a Condition>,
    fields: &'a [Field],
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

#[derive(Default)]
struct Classes {
    known: AHashMap<u64, Class>,
    bytes: u64,
    memory: Option<Reservation>,
}

struct Class {
    /// Whether its members meet the condition, unless that turns on their own fields.
    verdict: Option<bool>,
    /// Its shared cells, once a member is listed.
    cells: Option<Box<[Cell]>>,
}

/// Collects the rows of one unit, which the driver writes when that unit's turn comes.
pub struct Listing<'a> {
    lister: &'a Lister<'a>,
    classes: Classes,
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
        let spare_classes = Mutex::default();
        Self { run, is_wanted, condition, fields, destination: to, spare_classes }
    }

    pub(super) fn listing(&'a self) -> Listing<'a> {
        let classes = lock(&self.spare_classes).pop().unwrap_or_default();
        Listing {
            lister: self,
            classes,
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

    fn cells(&self, is_shared: bool, cell: CellOf) -> impl Iterator<Item = Result<Cell>> {
        let fields = self.fields.iter().filter(move |field| field.is_shared == is_shared);
        fields.map(move |field| cell(&field.name))
    }
}

impl Classes {
    /// The entry of a class, to which the object of `cell` belongs.
    fn entry(&mut self, class: u64, lister: &Lister, cell: CellOf) -> Result<&mut Class> {
        let (run, bytes) = (lister.run, self.bytes);
        if self.memory.as_ref().is_none_or(|memory| memory.bytes() < bytes) {
            let most = run.available_bytes() / CLASS_PARTS / run.threads() as u64;
            let memory = self.memory.get_or_insert_with(|| run.reservation());
            if bytes > most.min(MOST_CLASS_BYTES) || memory.cover(bytes + bytes / 8).is_err() {
                self.known.clear();
                self.bytes = 0;
            }
        }
        Ok(match self.known.entry(class) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                // A map has up to two slots for each entry, and three while it grows.
                self.bytes += 3 * size_of::<(u64, Class)>() as u64;
                vacant.insert(Class {
                    verdict: lister.verdict(|it| it.is_shared, cell)?,
                    cells: None,
                })
            }
        })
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
            self.rows.push(row.fields())
        } else {
            Ok(())
        }
    }

    /// Lists an object of `class` in the job's fields, if it meets the plan's condition.
    pub(crate) fn add_by_field(&mut self, class: Option<u64>, cell: CellOf) -> Result<()> {
        if self.keeps(class, cell)? { self.add_kept(class, cell) } else { Ok(()) }
    }

    /// Whether such an object is to be listed.
    pub(crate) fn keeps(&mut self, class: Option<u64>, cell: CellOf) -> Result<bool> {
        let lister = self.lister;
        if !lister.is_wanted || lister.condition.is_none() {
            return Ok(lister.is_wanted);
        }
        let class = class.map(|class| self.classes.entry(class, lister, cell)).transpose()?;
        match class.and_then(|class| class.verdict) {
            Some(verdict) => Ok(verdict),
            None => Ok(lister.verdict(|_| true, cell)? == Some(true)),
        }
    }

    /// Lists an object that it [keeps](Self::keeps).
    pub(crate) fn add_kept(&mut self, class: Option<u64>, cell: CellOf) -> Result<()> {
        let lister = self.lister;
        let (mut unshared, mut new_bytes) = (None, 0);
        let shared = match class {
            Some(class) => &mut self.classes.entry(class, lister, cell)?.cells,
            None => &mut unshared,
        };
        if shared.is_none() {
            let cells = shared.insert(lister.cells(true, cell).collect::<Result<_>>()?);
            new_bytes = class.map_or(0, |_| cells.iter().map(Cell::bytes).sum());
        }
        let own: SmallVec<[Cell; 4]> = lister.cells(false, cell).collect::<Result<_>>()?;
        let mut sources = [own.iter(), shared.as_deref().unwrap_or_default().iter()];
        let fields = lister.fields.iter().filter_map(|field| {
            Some((field.name.as_str(), sources[usize::from(field.is_shared)].next()?))
        });
        let pushed = self.rows.push(SmallVec::<[_; 16]>::from_iter(fields).iter().copied());
        self.classes.bytes += new_bytes as u64;
        pushed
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
        if self.classes.memory.is_some() {
            lock(&self.lister.spare_classes).push(self.classes);
        }
        self.fault.map_or_else(|| self.rows.finish(), Err)
    }
}
