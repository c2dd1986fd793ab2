//! The table of one layer of a census: sized in advance, filled once, and from then on only read.
//!
//! It is a bare array with linear probing. An entry is one word that holds its whole key, so a hit
//! is exact, and none is ever dropped. The caller supplies the hash. An entry's *home* slot is its
//! hash scaled to the table, so that homes rise with hashes.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::bits::scaled;
use crate::run::Run;
use crate::table::prefetch;

/// How many slots [`LayerTable::find`] reads before it branches.
const WINDOW: usize = 4;

/// What holds one entry: an integer, or atomic words where several threads fill the table.
pub(crate) trait LayerSlot: From<Self::Entry> + Send {
    type Entry: Copy + Eq;

    /// All ones, which no entry may be.
    const EMPTY: Self::Entry;

    fn entry(&self) -> Self::Entry;
}

/// A slot that is filled while other threads fill theirs. None is read until all have finished, so
/// relaxed ordering suffices.
pub(crate) trait SharedSlot: LayerSlot {
    /// Takes `entry` if the slot is empty. Returns whether it is known to hold it then.
    fn offer(&self, entry: Self::Entry) -> bool;
}

/// An entry of 128 bits, whose high word is not all ones. One that is offered twice is held twice.
#[derive(Debug)]
pub(crate) struct WordPair {
    low: AtomicU64,
    high: AtomicU64,
}

impl From<u128> for WordPair {
    fn from(entry: u128) -> Self {
        Self { low: (entry as u64).into(), high: ((entry >> 64) as u64).into() }
    }
}

macro_rules! layer_slots {
    ($($slot:ty: $entry:ty = $read:expr;)*) => {$(
        impl LayerSlot for $slot {
            type Entry = $entry;
            const EMPTY: $entry = <$entry>::MAX;

            #[inline(always)]
            fn entry(&self) -> $entry {
                $read(self)
            }
        }
    )*};
}

layer_slots! {
    u64: u64 = u64::clone;
    AtomicU64: u64 = |slot: &AtomicU64| slot.load(Relaxed);
    WordPair: u128 = |pair: &WordPair| u128::from(pair.high.entry()) << 64 | u128::from(pair.low.entry());
}

/// Writes `word` to `slot` if that is empty, or else returns what it holds.
#[inline(always)]
fn claim(slot: &AtomicU64, word: u64) -> Result<u64, u64> {
    assert!(word != u64::EMPTY);
    match slot.entry() {
        u64::MAX => slot.compare_exchange(u64::MAX, word, Relaxed, Relaxed),
        held => Err(held),
    }
}

impl SharedSlot for AtomicU64 {
    #[inline(always)]
    fn offer(&self, entry: u64) -> bool {
        claim(self, entry).err().is_none_or(|held| held == entry)
    }
}

impl SharedSlot for WordPair {
    #[inline(always)]
    fn offer(&self, entry: u128) -> bool {
        let claimed = claim(&self.high, (entry >> 64) as u64);
        claimed.map(|_| self.low.store(entry as u64, Relaxed)).is_ok()
    }
}

#[derive(Debug)]
pub(crate) struct LayerTable<S>(Box<[S]>);

impl<S: LayerSlot> LayerTable<S> {
    /// An empty table. It needs more slots than it will get entries: an empty slot ends each probe.
    pub(crate) fn new(slots: usize) -> Self {
        Self((0..slots).map(|_| S::EMPTY.into()).collect())
    }

    /// Starts to fetch the home slot of `hash`.
    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        prefetch(&self.0[scaled(hash, self.0.len())..]);
    }

    /// The first slot from the home of `hash` that is empty, or whose entry `matches`.
    #[inline(always)]
    fn probe(&self, hash: u64, matches: impl Fn(S::Entry) -> bool) -> usize {
        let mut slot = scaled(hash, self.0.len());
        while let entry = self.0[slot].entry()
            && !matches(entry)
            && entry != S::EMPTY
        {
            slot = if slot + 1 == self.0.len() { 0 } else { slot + 1 };
        }
        slot
    }

    #[inline(always)]
    pub(crate) fn contains(&self, hash: u64, entry: S::Entry) -> bool {
        self.has_match(hash, |held| held == entry)
    }

    /// Whether an entry with this `hash` `matches`, which is also asked of an empty slot.
    #[inline(always)]
    pub(crate) fn has_match(&self, hash: u64, matches: impl Fn(S::Entry) -> bool) -> bool {
        self.0[self.probe(hash, matches)].entry() != S::EMPTY
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, hash: u64, entry: S::Entry) {
        assert!(entry != S::EMPTY);
        self.0[self.probe(hash, |held| held == entry)] = entry.into();
    }

    /// Every entry whose hash lies in the range at `index` among `ranges` equal ones, and some
    /// others. A few may come twice.
    pub(crate) fn entries_near(
        &self,
        index: usize,
        ranges: usize,
    ) -> impl Iterator<Item = S::Entry> {
        let [first, last] = [index, index + 1].map(|index| index * self.0.len() / ranges);
        let displaced = self.0[last..].iter().chain(&self.0[..last]).map(S::entry);
        let within = self.0[first..last].iter().map(S::entry).filter(|&entry| entry != S::EMPTY);
        within.chain(displaced.take_while(|&entry| entry != S::EMPTY))
    }
}

impl<S: SharedSlot> LayerTable<S> {
    /// As [`new`](Self::new), on the threads of `run`.
    pub(crate) fn new_shared(slots: usize, run: &Run) -> Self {
        Self(run.array_of(slots, || S::EMPTY.into()))
    }

    /// Inserts an entry while other threads insert theirs.
    #[inline]
    pub(crate) fn insert_shared(&self, hash: u64, entry: S::Entry) {
        let (before, after) = self.0.split_at(scaled(hash, self.0.len()));
        let is_held = after.iter().chain(before).any(|slot| slot.offer(entry));
        assert!(is_held, "a layer has room for every entry");
    }
}

/// Lookups of entries that hold a value of `VALUE_BITS` below their key.
impl LayerTable<u64> {
    /// Starts to fetch what [`Self::find`] will read.
    #[inline(always)]
    pub(crate) fn prefetch_window(&self, hash: u64) {
        let near = &self.0[scaled(hash, self.0.len())..];
        prefetch(near);
        prefetch(near.get(WINDOW - 1..).unwrap_or(near));
    }

    /// The value under `key`, whose own lowest `VALUE_BITS` are 0.
    ///
    /// If hashes rise with keys and the entries were inserted in ascending order, as in an ordered
    /// hash table, counting the lesser entries of a window finds most keys without a branch.
    #[inline(always)]
    pub(crate) fn find<const VALUE_BITS: usize>(&self, hash: u64, key: u64) -> Option<u64> {
        let value = |entry: u64| {
            Some(entry ^ key).filter(|value| value >> VALUE_BITS == 0 && entry != u64::EMPTY)
        };
        let near = &self.0[scaled(hash, self.0.len())..];
        let window = near.first_chunk::<WINDOW>();
        let lesser = window.map_or(0, |window| window.iter().filter(|&&entry| entry < key).count());
        let likely = near[lesser..].iter().find(|&&entry| entry >= key);
        likely.and_then(|&entry| value(entry)).or_else(|| {
            mark_cold();
            value(self.0[self.probe(hash, |entry| value(entry).is_some())])
        })
    }
}

/// Tells the compiler that the path of a call is seldom taken.
#[cold]
fn mark_cold() {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_crowd_one_home_lose_no_wide_entry_and_mix_none() {
        let run = Run::new().with_threads(16);
        let table = LayerTable::<WordPair>::new_shared(1001, &run);
        let entry = |index: usize| (index as u128 % 3) << 64 | index as u128;
        run.for_each_index(1000, &|index| table.insert_shared(u64::MAX, entry(index))).unwrap();
        assert!((0..1000).all(|index| table.contains(u64::MAX, entry(index))));
        assert!(!(0..1000).any(|index| table.contains(u64::MAX, entry(index) ^ 1 << 64)));
    }

    /// A key is its own hash here, so the greatest keys wrap round the end of the table.
    #[test]
    fn a_table_with_one_empty_slot_holds_just_its_entries_in_either_order() {
        let keys = [0, 1, 2, 3, 4, 5, 77, 128, 129, 200, 250, 251, 252, 253, 254].map(|k| k << 56);
        let cases = (0..=keys.len()).map(|count| keys[keys.len() - count..].to_vec());
        for keys in cases.flat_map(|keys| [keys.iter().copied().rev().collect(), keys]) {
            let mut table = LayerTable::<u64>::new(keys.len() + 1);
            let shared = LayerTable::<AtomicU64>::new(keys.len() + 1);
            for &key in keys.iter().chain(&keys) {
                table.insert(key, key | 9);
                shared.insert_shared(key, key);
            }
            for key in (0..256).map(|key| key << 56) {
                let is_held = keys.contains(&key);
                assert_eq!(table.find::<56>(key, key), is_held.then_some(9), "{key:x}");
                assert_eq!(table.contains(key, key | 9), is_held, "{key:x}");
                let mut near = shared.entries_near(scaled(key, 4), 4);
                assert_eq!(near.any(|entry| entry == key), is_held, "{key:x}");
            }
        }
    }
}
