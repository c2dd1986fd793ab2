//! A table that never drops an entry, and keeps to the memory budget.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use crate::Halt;
use crate::run::{Reservation, Run};

const FIRST_CAPACITY: usize = 224;

/// One multiplication for each word of a key. Every move tried waits for a hash, and a general one
/// takes three times as long.
#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let product = u128::from(self.0 ^ u64::from_le_bytes(word)) * 0x9E37_79B9_7F4A_7C15;
            self.0 = product as u64 ^ (product >> 64) as u64;
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

pub(super) struct Memo<K, V> {
    entries: HashMap<K, V, BuildHasherDefault<Mixer>>,
    reservation: Reservation,
}

impl<K: Eq + Hash, V: Copy> Memo<K, V> {
    pub(super) fn new(run: &Run) -> Self {
        Self { entries: HashMap::default(), reservation: run.reservation() }
    }

    #[inline(always)]
    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.entries.get(key).copied()
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, key: K, value: V) -> Result<(), Halt> {
        if self.entries.len() == self.entries.capacity() {
            self.grow()?;
        }
        self.entries.insert(key, value);
        Ok(())
    }

    /// Forgets every entry, and keeps the room.
    pub(super) fn clear(&mut self) {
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
