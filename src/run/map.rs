//! A hash map that never drops an entry, and keeps to the memory budget.

use std::hash::Hash;

use ahash::AHashMap;

use super::{Reservation, Run};
use crate::Halt;

/// Seven eighths of a power of two, as every capacity of the map is.
const FIRST_CAPACITY: usize = 224;

/// A hash map that reserves its slots before it allocates them.
#[derive(Debug)]
pub(crate) struct BudgetedMap<K, V> {
    entries: AHashMap<K, V>,
    slot_bytes: u64,
    /// What the keys and values hold on the heap, as far as the owner has charged it.
    heap_bytes: u64,
    free_bytes: u64,
    memory: Reservation,
}

impl<K: Eq + Hash, V> BudgetedMap<K, V> {
    pub(crate) fn new(run: &Run) -> Self {
        Self::with_free_bytes(run, 0)
    }

    /// A map whose first `free_bytes` count as part of the program's own share of the budget.
    pub(crate) fn with_free_bytes(run: &Run, free_bytes: u64) -> Self {
        let (entries, memory) = (AHashMap::new(), run.reservation());
        Self { entries, slot_bytes: 0, heap_bytes: 0, free_bytes, memory }
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: &K) -> Option<&V> {
        self.entries.get(key)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &K> {
        self.entries.keys()
    }

    /// Returns the value that `key` had before. If the budget has no room, nothing changes.
    #[inline(always)]
    pub(crate) fn insert(&mut self, key: K, value: V) -> Result<Option<V>, Halt> {
        if self.entries.len() == self.entries.capacity() {
            self.grow()?;
        }
        Ok(self.entries.insert(key, value))
    }

    /// Reserves what a key or a value holds on the heap, until the map is cleared or dropped.
    pub(crate) fn charge(&mut self, heap_bytes: usize) -> Result<(), Halt> {
        self.reserve(heap_bytes as u64).map(|()| self.heap_bytes += heap_bytes as u64)
    }

    /// Forgets every entry and every charge, and keeps the slots.
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        if std::mem::take(&mut self.heap_bytes) > 0 {
            _ = self.reserve(0);
        }
    }

    /// Holds what the map has, and `more`.
    fn reserve(&mut self, more: u64) -> Result<(), Halt> {
        let bytes = (self.slot_bytes + self.heap_bytes).saturating_add(more);
        self.memory.resize(bytes.saturating_sub(self.free_bytes))
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Halt> {
        let capacity = FIRST_CAPACITY.max(2 * self.entries.capacity());
        // The map fills seven slots in eight, with a control byte for each.
        let bytes = (capacity / 7 * 8 * (size_of::<(K, V)>() + 1)) as u64;
        // While the entries move, the old slots and the new ones both exist.
        self.reserve(bytes)?;
        let refused = Halt::past(self.memory.bytes());
        let more = capacity - self.entries.len();
        self.entries.try_reserve(more).map_err(|_| refused)?;
        self.slot_bytes = bytes;
        self.reserve(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_map_keeps_its_entries_and_returns_its_memory() {
        let run = Run::new().with_memory(1 << 20);
        let (before, mut map) = (run.available_bytes(), BudgetedMap::new(&run));
        let count = (0_u64..).take_while(|&key| map.insert(key, !key) == Ok(None)).count();
        assert!(count == map.len() && 16 * count as u64 <= before - run.available_bytes());
        assert!((0..count as u64).all(|key| map.get(&key) == Some(&!key)));

        let left = run.available_bytes();
        assert!(map.charge(left as usize).is_ok() && map.charge(1).is_err());
        map.clear();
        assert_eq!((map.len(), run.available_bytes()), (0, left));
        drop(map);
        assert_eq!(run.available_bytes(), before);
    }
}
