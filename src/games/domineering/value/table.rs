//! What is known about regions: a table that all threads share, and a cache for each thread.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use ahash::RandomState;
use dashmap::DashMap;

use crate::Result;
use crate::bits::{Bits, slot_of};
use crate::games::domineering::Player;
use crate::games::domineering::regions::{CellSet, Packed};
use crate::run::{Reservation, Run, lock};
use crate::values::Value;

/// Memory is reserved in steps of this size.
const STEP_BYTES: u64 = 1 << 18;

/// Enough locks that two threads seldom want the same, and that one part's doubling is small.
const SHARDS: usize = 64;

/// The size of a thread's cache: few enough to stay near the processor.
const CACHE_SLOTS: usize = 1 << 11;

/// Does `mover` win some set of cells, moving first, if the game `beside` is added to it?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Query {
    pub(super) mover: Player,
    pub(super) beside: Value,
}

/// A query on a region, and whether the player to move wins it.
pub(super) type Fact = (Query, bool);

/// Values and facts by the keys of their regions. Nothing is ever dropped.
#[derive(Debug)]
pub(super) struct RegionTable {
    values: DashMap<CellSet, Value, RandomState>,
    facts: DashMap<CellSet, Vec<Fact>, RandomState>,
    bytes: AtomicU64,
    reservation: Mutex<Reservation>,
}

/// The most that one more `T` costs on average: a map that has just doubled is 7/16 full.
const fn entry_bytes<T>() -> usize {
    (size_of::<(CellSet, T)>() + 1) * 16 / 7
}

impl RegionTable {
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
    pub(super) fn value(&self, key: &CellSet) -> Option<Value> {
        self.values.get(key).map(|value| *value)
    }

    pub(super) fn store_value(&self, key: CellSet, value: Value) -> Result<()> {
        self.charge(entry_bytes::<Value>() + key.heap_bytes())?;
        self.values.insert(key, value);
        Ok(())
    }

    /// Lets `read`, which must not use this table, see the facts about a region.
    pub(super) fn read_facts<R>(&self, key: &CellSet, read: impl FnOnce(&[Fact]) -> R) -> R {
        read(self.facts.get(key).as_deref().map_or(&[], Vec::as_slice))
    }

    pub(super) fn store_fact(&self, key: &CellSet, fact: Fact) -> Result<()> {
        let mut facts = self.facts.entry(key.clone()).or_default();
        let entry =
            if facts.is_empty() { entry_bytes::<Vec<Fact>>() + key.heap_bytes() } else { 0 };
        let room = facts.capacity();
        facts.push(fact);
        self.charge(entry + (facts.capacity() - room) * size_of::<Fact>())
    }

    fn charge(&self, bytes: usize) -> Result<()> {
        let before = self.bytes.fetch_add(bytes as u64, Ordering::Relaxed);
        if before.div_ceil(STEP_BYTES) < (before + bytes as u64).div_ceil(STEP_BYTES) {
            lock(&self.reservation).resize(self.bytes().next_multiple_of(STEP_BYTES))?;
        }
        Ok(())
    }
}

/// The regions that one thread has met lately, uncropped, in a direct-mapped cache with exact keys.
///
/// Most moves leave some piece just where an earlier move left it. Finding it here spares cropping
/// it, turning it, and taking a lock of the shared table.
#[derive(Debug)]
pub(super) struct RegionCache(Box<[(Packed, Value)]>);

impl RegionCache {
    pub(super) fn new() -> Self {
        Self(vec![(Packed::EMPTY, Value::ZERO); CACHE_SLOTS].into())
    }

    #[inline]
    pub(super) fn get(&self, region: Packed) -> Option<Value> {
        let (held, value) = self.0[slot(region)];
        (held == region).then_some(value)
    }

    #[inline]
    pub(super) fn insert(&mut self, region: Packed, value: Value) {
        self.0[slot(region)] = (region, value);
    }
}

#[inline]
fn slot(region: Packed) -> usize {
    slot_of(region.cells().word(0) ^ region.cells().word(1).rotate_left(5), CACHE_SLOTS)
}
