//! What one thread remembers of the classes of a listing: what the condition makes of each, and its cells.

use std::collections::hash_map::Entry;

use ahash::AHashMap;
use smallvec::SmallVec;

use crate::Result;
use crate::bits::{mixed, slot_of};
use crate::report::Cell;
use crate::run::{Reservation, Run};

/// The classes that all threads remember get one part in so many of the memory that is free.
const BUDGET_PARTS: u64 = 16;
const MOST_BYTES: u64 = 64 << 20;

/// The cache of verdicts has so many slots, and takes less than a piece of rows does.
const VERDICT_SLOTS: usize = 1 << 10;

/// What an object answers to a condition's queries, if there are no more than these.
pub(super) type Answers = [u64; 3];

#[derive(Default)]
pub(super) struct Classes {
    known: AHashMap<u64, Class>,
    /// A direct-mapped cache of the verdicts on the members of a class that give some answers.
    verdicts: Vec<Option<(u64, Answers, bool)>>,
    cells: CellPool,
    memory: Option<Reservation>,
}

pub(super) struct Class {
    /// Whether its members meet the condition, unless that turns on their own fields.
    pub(super) verdict: Option<bool>,
    /// The places of its shared cells in the pool, once a member is listed.
    pub(super) cells: SmallVec<[u32; 8]>,
}

/// Most cells of a class are short texts that many classes have. Held once, they stay in the cache.
#[derive(Default)]
pub(super) struct CellPool {
    cells: Vec<Cell>,
    short_texts: AHashMap<SmallVec<[u8; SHORT_BYTES]>, u32>,
    bytes: u64,
}

const SHORT_BYTES: usize = 8;

impl CellPool {
    /// Returns the place of `cell`.
    pub(super) fn add(&mut self, cell: Cell) -> u32 {
        let next = self.cells.len() as u32;
        let place = match &cell {
            Cell::Text(text) if text.len() <= SHORT_BYTES => {
                *self.short_texts.entry(text.as_bytes().into()).or_insert(next)
            }
            _ => next,
        };
        if place == next {
            self.bytes += (size_of::<Cell>() + cell.bytes()) as u64;
            self.cells.push(cell);
        }
        place
    }

    pub(super) fn get(&self, place: u32) -> &Cell {
        &self.cells[place as usize]
    }
}

impl Classes {
    pub(super) fn is_used(&self) -> bool {
        self.memory.is_some()
    }

    /// The entry of a class, which gets its `verdict` if it is new. All are forgotten when they pass
    /// their share of the memory.
    pub(super) fn entry(
        &mut self,
        class: u64,
        run: &Run,
        verdict: impl FnOnce() -> Result<Option<bool>>,
    ) -> Result<(&mut Class, &mut CellPool)> {
        // A map has up to two slots for each entry, and three while it grows.
        let bytes = self.cells.bytes + (3 * size_of::<(u64, Class)>() * self.known.len()) as u64;
        if self.memory.as_ref().is_none_or(|memory| memory.bytes() < bytes) {
            let most = run.available_bytes() / BUDGET_PARTS / run.threads() as u64;
            let memory = self.memory.get_or_insert_with(|| run.reservation());
            if bytes > most.min(MOST_BYTES) || memory.cover(bytes + bytes / 8).is_err() {
                self.known.clear();
                self.cells = CellPool::default();
            }
        }
        let class = match self.known.entry(class) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Class { verdict: verdict()?, cells: SmallVec::new() }),
        };
        Ok((class, &mut self.cells))
    }

    /// The verdict on the members of `class` that give these `answers`. The first of them has it found.
    #[inline(always)]
    pub(super) fn verdict(
        &mut self,
        class: u64,
        answers: Answers,
        find: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        if self.verdicts.is_empty() {
            self.verdicts.resize(VERDICT_SLOTS, None);
        }
        let hash = answers.iter().fold(class, |hash, answer| mixed(hash) ^ answer);
        let slot = &mut self.verdicts[slot_of(hash, VERDICT_SLOTS)];
        match *slot {
            Some((known, given, verdict)) if (known, given) == (class, answers) => Ok(verdict),
            _ => Ok(slot.insert((class, answers, find()?)).2),
        }
    }
}
