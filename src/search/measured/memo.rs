//! A table that never drops an entry, and keeps to the memory budget.

use std::hash::Hash;

use ahash::AHashMap;

use crate::Halt;
use crate::run::{Reservation, Run};

const FIRST_CAPACITY: usize = 224;

pub(crate) struct Memo<K, V> {
    entries: AHashMap<K, V>,
    reservation: Reservation,
}

impl<K: Eq + Hash, V: Copy> Memo<K, V> {
    pub(crate) fn new(run: &Run) -> Self {
        Self { entries: AHashMap::new(), reservation: run.reservation() }
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: &K) -> Option<V> {
        self.entries.get(key).copied()
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, key: K, value: V) -> Result<(), Halt> {
        if self.entries.len() == self.entries.capacity() {
            self.grow()?;
        }
        self.entries.insert(key, value);
        Ok(())
    }

    /// Forgets every entry, and keeps the room.
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Halt> {
        let capacity = FIRST_CAPACITY.max(2 * self.entries.capacity());
        // The map fills seven slots in eight, with a byte of its own for each.
        let bytes = (capacity / 7 * 8 * (size_of::<(K, V)>() + 1)) as u64;
        let both_bytes = self.reservation.bytes() + bytes;
        self.reservation.resize(both_bytes)?;
        let more = capacity - self.entries.len();
        self.entries.try_reserve(more).map_err(|_| Halt::Memory { needed_bytes: both_bytes })?;
        self.reservation.resize(bytes)
    }
}
