//! A set that never drops a key, keeps to the memory budget, and can prefetch.

use std::hash::Hash;
use std::iter::repeat_with;

use ahash::RandomState;

use crate::Halt;
use crate::bits::scaled;
use crate::run::{Reservation, Run};
use crate::table::prefetch;

/// Open addressing with linear probing, by the high bits of a key's hash.
pub(super) struct KeySet<K> {
    /// The default key stands for a free slot. At least a quarter are free.
    slots: Vec<K>,
    holds_default: bool,
    len: usize,
    /// What the keys hold on the heap.
    heap_bytes: usize,
    /// What it may hold without a reservation.
    free_bytes: usize,
    memory: Reservation,
}

impl<K: Default + Eq + Hash> KeySet<K> {
    pub(super) fn new(run: &Run, free_bytes: usize) -> Self {
        let (slots, memory) = (vec![K::default()], run.reservation());
        Self { slots, holds_default: false, len: 0, heap_bytes: 0, free_bytes, memory }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(&self.slots[scaled(hash, self.slots.len())..]);
    }

    #[inline(always)]
    pub(super) fn contains(&self, key: &K, hash: u64) -> bool {
        if *key == K::default() {
            self.holds_default
        } else {
            self.slots[self.slot(key, hash)] == *key
        }
    }

    /// The slot that has `key`, or else the free one that would.
    #[inline(always)]
    fn slot(&self, key: &K, hash: u64) -> usize {
        let mut slot = scaled(hash, self.slots.len());
        while self.slots[slot] != *key && self.slots[slot] != K::default() {
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
        slot
    }

    /// Adds `keys` that it lacks, which hold `heap_bytes`.
    pub(super) fn extend(
        &mut self,
        keys: impl ExactSizeIterator<Item = K>,
        heap_bytes: usize,
        hasher: &RandomState,
    ) -> Result<(), Halt> {
        (self.len, self.heap_bytes) = (self.len + keys.len(), self.heap_bytes + heap_bytes);
        if 4 * self.len > 3 * self.slots.len() {
            self.reserve(self.slots.len() + 2 * self.len)?;
            let larger = repeat_with(K::default).take(2 * self.len).collect();
            for key in std::mem::replace(&mut self.slots, larger) {
                if key != K::default() {
                    self.put(key, hasher);
                }
            }
        }
        keys.for_each(|key| self.put(key, hasher));
        self.reserve(self.slots.len())
    }

    fn put(&mut self, key: K, hasher: &RandomState) {
        self.holds_default |= key == K::default();
        let slot = self.slot(&key, hasher.hash_one(&key));
        self.slots[slot] = key;
    }

    fn reserve(&mut self, slots: usize) -> Result<(), Halt> {
        let bytes = slots * size_of::<K>() + self.heap_bytes;
        self.memory.resize(bytes.saturating_sub(self.free_bytes) as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_holds_just_its_keys_until_the_budget_is_spent() {
        let (run, hasher) = (Run::new().with_memory(1 << 20), RandomState::with_seed(1));
        let mut set = KeySet::new(&run, 0);
        let holds = |set: &KeySet<u64>, key| set.contains(&key, hasher.hash_one(key));
        assert!(!holds(&set, 0));
        let evens = |batch: u64| (0..7).map(move |index: u32| 14 * batch + 2 * u64::from(index));
        let batches =
            (0..).take_while(|&batch| set.extend(evens(batch), 0, &hasher).is_ok()).count();
        let keys = 7 * batches as u64;
        assert!((5_000..1 << 17).contains(&keys), "{keys}");
        assert!((0..2 * keys).all(|key| holds(&set, key) == key.is_multiple_of(2)));
    }
}
