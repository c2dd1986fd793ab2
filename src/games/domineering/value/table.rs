//! What is known about regions, shared by all threads and kept within the memory budget.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use ahash::RandomState;
use dashmap::DashMap;

use super::contest::Contest;
use crate::Result;
use crate::games::domineering::regions::Shape;
use crate::run::{Reservation, Run, lock};
use crate::values::Value;

/// Memory is reserved in steps of this size.
const STEP_BYTES: u64 = 1 << 18;

/// Enough locks that two threads seldom want the same, and that one part's doubling is small.
const SHARDS: usize = 64;

/// A contest on a region, and whether the player to move wins it.
pub(super) type Fact = (Contest, bool);

/// Values and facts by the keys of their regions. Nothing is ever dropped.
#[derive(Debug)]
pub(super) struct Table {
    values: DashMap<Shape, Value, RandomState>,
    facts: DashMap<Shape, Vec<Fact>, RandomState>,
    bytes: AtomicU64,
    reservation: Mutex<Reservation>,
}

/// The most that one more `T` costs on average: a map that has just doubled is 7/16 full.
const fn entry_bytes<T>() -> usize {
    (size_of::<(Shape, T)>() + 1) * 16 / 7
}

impl Table {
    pub(super) fn new(run: &Run) -> Self {
        Self {
            values: DashMap::with_hasher_and_shard_amount(RandomState::new(), SHARDS),
            facts: DashMap::with_hasher_and_shard_amount(RandomState::new(), SHARDS),
            bytes: AtomicU64::new(0),
            reservation: Mutex::new(run.reservation()),
        }
    }

    /// What the values of so many packed regions take.
    pub(super) const fn bytes_for(regions: u64) -> u64 {
        regions * entry_bytes::<Value>() as u64
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes.load(Ordering::Relaxed)
    }

    #[inline]
    pub(super) fn value(&self, key: &Shape) -> Option<Value> {
        self.values.get(key).map(|value| *value)
    }

    pub(super) fn store_value(&self, key: Shape, value: Value) -> Result<()> {
        self.pay(entry_bytes::<Value>() + key.heap_bytes())?;
        self.values.insert(key, value);
        Ok(())
    }

    /// Lets `read`, which must not use this table, see the facts about a region.
    pub(super) fn read_facts<R>(&self, key: &Shape, read: impl FnOnce(&[Fact]) -> R) -> R {
        read(self.facts.get(key).as_deref().map_or(&[], Vec::as_slice))
    }

    pub(super) fn store_fact(&self, key: &Shape, fact: Fact) -> Result<()> {
        let mut facts = self.facts.entry(key.clone()).or_default();
        let entry = if facts.is_empty() { entry_bytes::<Vec<Fact>>() + key.heap_bytes() } else { 0 };
        let room = facts.capacity();
        facts.push(fact);
        self.pay(entry + (facts.capacity() - room) * size_of::<Fact>())
    }

    fn pay(&self, bytes: usize) -> Result<()> {
        let before = self.bytes.fetch_add(bytes as u64, Ordering::Relaxed);
        if before.div_ceil(STEP_BYTES) < (before + bytes as u64).div_ceil(STEP_BYTES) {
            lock(&self.reservation).resize(self.bytes().next_multiple_of(STEP_BYTES))?;
        }
        Ok(())
    }
}
