//! Lock-free caches of comparisons and sums, like the computed table of a BDD package.
//!
//! A slot is one atomic word that holds both operands and the result, so a hit is always right. A
//! new entry replaces whatever its slot held: a cache may forget, and the work is then done again.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use portable_atomic::AtomicU128;

use super::Value;
use super::arena::{Padded, zeroed};
use crate::bits::slot_of;
use crate::run::SharedReservation;

/// The first table has 2¹⁰ slots, and each later one four times as many.
const FIRST_BITS: u32 = 10;
const GENERATIONS: usize = 11;

/// Up to this size a table stays near the processor, so any write makes it grow.
const NEAR_SLOTS: usize = 1 << 16;

/// Writes are counted in one slot of so many, which keeps threads off the counter.
const SAMPLE: usize = 64;

/// The key of an ordered pair of values, which are not both 0.
#[inline(always)]
pub(super) fn pair(g: Value, h: Value) -> u64 {
    u64::from(g.0) << 31 | u64::from(h.0)
}

/// One entry. Keys have 63 bits and are never 0, which marks an empty slot.
pub(super) trait CacheSlot: Default {
    type Answer: Copy;

    fn read(&self) -> (u64, Self::Answer);
    fn write(&self, key: u64, answer: Self::Answer);
}

impl CacheSlot for AtomicU64 {
    type Answer = bool;

    #[inline(always)]
    fn read(&self) -> (u64, bool) {
        let word = self.load(Ordering::Relaxed);
        (word >> 1, word & 1 == 1)
    }

    #[inline(always)]
    fn write(&self, key: u64, answer: bool) {
        self.store(key << 1 | u64::from(answer), Ordering::Relaxed);
    }
}

/// The answer is a link, so the slot also publishes the node behind it.
impl CacheSlot for AtomicU128 {
    type Answer = u64;

    #[inline(always)]
    fn read(&self) -> (u64, u64) {
        let word = self.load(Ordering::Acquire);
        (word as u64, (word >> 64) as u64)
    }

    #[inline(always)]
    fn write(&self, key: u64, answer: u64) {
        self.store(u128::from(answer) << 64 | u128::from(key), Ordering::Release);
    }
}

/// A direct-mapped cache that grows with use. Outgrown tables stay, since a reader may be in one.
pub(super) struct Cache<S> {
    tables: [OnceLock<Box<[S]>>; GENERATIONS],
    generation: AtomicUsize,
    most_bytes: u64,
    sampled_writes: Padded,
}

impl<S: CacheSlot> Cache<S> {
    /// A cache whose table stops growing at `most_bytes`.
    pub(super) fn new(most_bytes: u64) -> Self {
        let tables = [const { OnceLock::new() }; GENERATIONS];
        tables[0].get_or_init(|| zeroed(1 << FIRST_BITS));
        Self { tables, generation: 0.into(), most_bytes, sampled_writes: Padded::default() }
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Option<S::Answer> {
        let table = self.table();
        let (held, answer) = table[slot_of(key, table.len())].read();
        (held == key).then_some(answer)
    }

    /// Stores an answer. Only those that were `costly` make the cache grow: a cheap one is found
    /// again sooner than it is fetched from a large table.
    #[inline(always)]
    pub(super) fn insert(
        &self,
        key: u64,
        answer: S::Answer,
        costly: bool,
        memory: &SharedReservation,
    ) {
        let table = self.table();
        let index = slot_of(key, table.len());
        table[index].write(key, answer);
        if index.is_multiple_of(SAMPLE) && (costly || table.len() < NEAR_SLOTS) {
            self.count_write(table, memory);
        }
    }

    #[inline(always)]
    fn table(&self) -> &[S] {
        let table = self.tables[self.generation.load(Ordering::Acquire)].get();
        table.expect("a table is filled before it is named")
    }

    /// Moves on to a larger table once there has been a write for each slot, if the budget allows.
    #[cold]
    fn count_write(&self, table: &[S], memory: &SharedReservation) {
        let writes = self.sampled_writes.0.fetch_add(1, Ordering::Relaxed);
        if writes != (table.len() / SAMPLE) as u64 {
            return;
        }
        let next = ((table.len().ilog2() - FIRST_BITS) / 2 + 1) as usize;
        let bytes = 4 * size_of_val(table) as u64;
        let is_unused = self.tables.get(next).is_some_and(|table| table.get().is_none());
        if is_unused && bytes <= self.most_bytes && memory.grow(bytes).is_ok() {
            let larger: &[S] = self.tables[next].get_or_init(|| zeroed(4 * table.len()));
            for (key, answer) in table.iter().map(S::read).filter(|&(key, _)| key != 0) {
                larger[slot_of(key, larger.len())].write(key, answer);
            }
            self.generation.store(next, Ordering::Release);
            self.sampled_writes.0.store(0, Ordering::Relaxed);
        }
    }
}
