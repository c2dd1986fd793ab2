//! The transposition table: what is known of positions, under exact keys.
//!
//! A hit is never a hash collision. Threads probe and store without locks: a key of up to 128 bits
//! lives in one atomic word, and a wider one behind a version number. The table starts small and
//! grows within the memory budget. A full bucket gives up the entry that is worth least, so a full
//! table forgets, and never lies.

#![allow(unsafe_code)]

mod bucket;
mod entry;
mod filter;
mod growth;
mod key;
mod memory;
#[cfg(test)]
mod model;
mod quotiented;
mod released;
mod saved;
mod seqlock;
mod wide;
#[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
mod x86;

use std::sync::atomic::{AtomicU64, Ordering};

use crate::Halt;
use crate::run::{Reservation, Run, Team, address_space_bytes};
pub use entry::{Entry, Layout};
pub use key::Key;
use key::{Sizing, Store};
pub(crate) use memory::prefetch;
pub use released::*;

/// A key as the table has prepared it, so that it is hashed once for all its uses.
pub(crate) type Hashed<K> = <<K as Key>::Store as Store<K>>::Hashed;

/// The size below which a table grows fourfold, since memory is then cheaper than moving entries.
const SMALL_BYTES: u64 = 1 << 20;

/// Whether `u64` suits keys of so many bits, with any notes. Close to 64 bits the smallest table of
/// them has megabytes, and a small budget is better spent on `u128`.
pub(crate) fn fits_a_word(key_bits: u32, run: &Run) -> bool {
    let layout = Layout::new(key_bits).with_note_bits(Layout::MOST_NOTE_BITS);
    let first_bytes = || (quotiented::first_buckets::<u64>(layout) * memory::LINE_BYTES) as u64;
    key_bits <= u64::BITS && first_bytes() <= SMALL_BYTES.max(run.available_bytes() / 4)
}

/// A concurrent map from exact keys to [`Entry`]s, which may forget.
///
/// ```
/// use lastmove::run::Run;
/// use lastmove::table::{Entry, Layout, Table};
///
/// let table = Table::<u64>::new(Layout::new(40), &Run::new());
/// table.store(&7, Entry::new(true, 3));
/// assert_eq!(table.probe(&7).map(Entry::wins), Some(true));
/// assert_eq!(table.probe(&8), None);
/// ```
pub struct Table<K: Key> {
    store: K::Store,
    reservation: Reservation,
    layout: Layout,
    /// How many slots the entries stored so far ask for, as far as writers have reported.
    demand: Demand,
    /// The size that it may not pass, once the system or a search has been short of memory.
    most_bytes: u64,
}

/// A count that every thread adds to, in cache lines apart from what every probe reads.
#[derive(Default)]
#[repr(align(128))]
struct Demand(AtomicU64);

impl<K: Key> Table<K> {
    /// The smallest table for such keys. It is granted even if the budget is spent.
    pub fn new(layout: Layout, run: &Run) -> Self {
        let (store, reservation) = (K::Store::new(layout), run.reservation());
        let mut table =
            Self { store, reservation, layout, demand: Demand::default(), most_bytes: u64::MAX };
        _ = table.reserve();
        table
    }

    /// Reserves the present size, unless it is small or reserved already.
    pub(crate) fn reserve(&mut self) -> Result<(), Halt> {
        let is_due = self.bytes() >= SMALL_BYTES && self.reservation.bytes() == 0;
        if is_due { self.reservation.resize(self.bytes()) } else { Ok(()) }
    }

    /// What is stored under `key`. Nothing is, under a key wider than the layout.
    #[inline(always)]
    pub fn probe(&self, key: &K) -> Option<Entry> {
        self.probe_hashed(&self.hash(key.clone())?)
    }

    /// Starts to fetch the bucket of `key`, for a probe that comes soon.
    #[inline(always)]
    pub fn prefetch(&self, key: &K) {
        self.hash(key.clone()).inspect(|hashed| self.prefetch_hashed(hashed));
    }

    /// How many entries fit at the present size.
    pub fn slots(&self) -> u64 {
        self.store.buckets() * K::Store::WAYS
    }

    /// The present size.
    pub fn bytes(&self) -> u64 {
        self.store.buckets() * self.store.bucket_bytes()
    }

    /// The share of the slots that is in use, from a sample if the table is large.
    pub fn load(&self) -> f64 {
        self.store.load()
    }

    /// Whether the table is crowded and the budget would let it grow.
    pub fn wants_to_grow(&self, run: &Run) -> bool {
        self.next_buckets(run).is_some()
    }

    /// Grows by one step if the table [wants to](Self::wants_to_grow), keeping its entries.
    pub(crate) fn enlarge(&mut self, run: &Run, team: &Team) {
        let Some(buckets) = self.next_buckets(run) else { return };
        let (before, bucket_bytes) = (self.reservation.bytes(), self.store.bucket_bytes());
        // Address space for the largest size spares the copies, unless that is limited too.
        let limit = address_space_bytes().map_or(run.memory_bytes() / bucket_bytes, |_| buckets);
        if self.reservation.resize(buckets * bucket_bytes).is_ok()
            && self.store.grow(buckets, limit, team).is_none()
        {
            _ = self.reservation.resize(before);
            // Room that another thread took first may come back. What the system refused will not.
            if self.wants_to_grow(run) {
                self.most_bytes = self.bytes();
            }
        }
    }

    /// Forgets every entry, and from now on keeps to half the present size. Returns `false`, and
    /// changes nothing, if that would free next to nothing.
    pub(crate) fn halve(&mut self, team: &Team) -> bool {
        let smallest = K::Store::new(self.layout);
        let least_bytes = smallest.buckets() * smallest.bucket_bytes();
        let is_worth_it = self.bytes() / 2 >= least_bytes.max(SMALL_BYTES / 4);
        if is_worth_it {
            let buckets = self.store.buckets() / 2;
            self.store = smallest;
            self.store.grow(buckets, buckets, team);
            self.most_bytes = self.bytes();
            _ = self.reservation.resize(self.reservation.bytes().min(self.most_bytes));
        }
        is_worth_it
    }

    fn next_buckets(&self, run: &Run) -> Option<u64> {
        if self.demand.0.load(Ordering::Relaxed) * 8 < self.slots() * 5 {
            return None;
        }
        let room = (run.available_bytes() + self.reservation.bytes())
            .saturating_sub(run.memory_bytes() / K::Store::PARTS)
            .min(self.most_bytes);
        let wanted = self.bytes() * if self.bytes() < SMALL_BYTES { 4 } else { 2 };
        let buckets = wanted.min(room) / self.store.bucket_bytes();
        (buckets > self.store.buckets() / 8 * 9).then_some(buckets)
    }

    /// `None` if the key is wider than the layout.
    #[inline(always)]
    pub(crate) fn hash(&self, key: K) -> Option<Hashed<K>> {
        let (hashed, fits) = self.hash_and_check(key);
        fits.then_some(hashed)
    }

    /// The same without a branch. The hash of a key that does not fit must not be used.
    #[inline(always)]
    pub(crate) fn hash_and_check(&self, key: K) -> (Hashed<K>, bool) {
        self.store.hash(key)
    }

    /// 64 well-mixed bits of a key. Unequal keys may share them.
    #[inline(always)]
    pub(crate) fn fingerprint(hashed: &Hashed<K>) -> u64 {
        K::Store::fingerprint(hashed)
    }

    #[inline(always)]
    pub(crate) fn prefetch_hashed(&self, hashed: &Hashed<K>) {
        self.store.prefetch(hashed);
    }

    #[inline(always)]
    pub(crate) fn prefetch_filter(&self, hashed: &Hashed<K>) {
        self.store.prefetch_filter(hashed);
    }

    #[inline(always)]
    pub(crate) fn may_be_lost(&self, hashed: &Hashed<K>) -> bool {
        self.store.may_be_lost(hashed)
    }

    #[inline(always)]
    pub(crate) fn probe_hashed(&self, hashed: &Hashed<K>) -> Option<Entry> {
        self.store.probe(hashed)
    }

    /// Stores a key that a probe has missed, and returns whether that evicted another. Counting it
    /// here would make every thread write one cache line, so the caller owes a call of [`add_demand`](Self::add_demand).
    #[inline(always)]
    pub(crate) fn store_hashed(&self, hashed: &Hashed<K>, entry: Entry) -> bool {
        self.store.store(hashed, entry)
    }

    /// How many slots `entry` asks for.
    #[inline(always)]
    pub(crate) fn demand_of(&self, entry: Entry) -> u64 {
        self.layout.demands[usize::from(!entry.wins())].into()
    }

    pub(crate) fn add_demand(&self, slots: u64) {
        self.demand.0.fetch_add(slots, Ordering::Relaxed);
    }
}
