//! The floors of connected pieces, in one table that all threads share.
//!
//! Pieces far outnumber their floors, so an index gives each piece the *place* of its floor in a
//! list. The same index finds a floor that is listed already, by its [`name`]. Nothing is ever changed
//! or removed, and look-ups take no lock. A crowded index is copied to a larger one, to which each
//! thread moves when it notices. A piece that was added to the old one meanwhile is only learnt again.

use std::iter::repeat_with;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock};

use super::floor::PackedFloor;
use crate::bits::slot_of;
use crate::run::{Reservation, Run, SharedReservation, lock};
use crate::table::prefetch;

/// The entries in a cache line.
const WAYS: usize = 5;

const FIRST_BUCKETS: usize = 64;

/// How many buckets a look-up reads before it gives up.
const MOST_PROBES: usize = 64;

/// A thread adds to the count of entries in steps of this size.
const COUNTED_TOGETHER: u64 = 32;

/// The index of one player takes at most one part in so many of the memory.
const MEMORY_PARTS: u64 = 3;

/// Chunk `i` of the list holds 2<sup>`i`</sup> floors, from place 2<sup>`i`</sup> on.
type Chunk = OnceLock<Box<[OnceLock<PackedFloor>]>>;

pub(super) struct PieceTable {
    latest: Mutex<Arc<Index>>,
    entries: AtomicU64,
    floors: [Chunk; 32],
    next_place: AtomicU32,
    floor_memory: SharedReservation,
    is_full: AtomicBool,
    run: Run,
}

/// Open addressing by buckets. A key of 0 is a free slot, and a place of 0 is not written yet.
struct Index {
    buckets: Box<[Bucket]>,
    is_replaced: AtomicBool,
    _memory: Reservation,
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket {
    keys: [AtomicU64; WAYS],
    places: [AtomicU32; WAYS],
}

const _: () = assert!(size_of::<Bucket>() == 64);

impl Index {
    fn new(buckets: usize, memory: Reservation) -> Self {
        let buckets = repeat_with(Bucket::default).take(buckets).collect();
        Self { buckets, is_replaced: AtomicBool::new(false), _memory: memory }
    }

    /// The buckets in which `key` may lie, in order. There is a power of two of them.
    #[inline(always)]
    fn probes(&self, key: u64) -> impl Iterator<Item = &Bucket> {
        let first = slot_of(key, self.buckets.len());
        (first..first + MOST_PROBES).map(|index| &self.buckets[index & (self.buckets.len() - 1)])
    }

    #[inline(always)]
    fn place(&self, key: u64) -> u32 {
        for Bucket { keys, places } in self.probes(key) {
            let is_match = |way: usize| u32::from(keys[way].load(Relaxed) == key) << way;
            let matches: u32 = (0..WAYS).map(is_match).sum();
            if let Some(place) = places.get(matches.trailing_zeros() as usize) {
                return place.load(Acquire);
            } else if keys[WAYS - 1].load(Relaxed) == 0 {
                break;
            }
        }
        0
    }

    /// Returns whether `key` is new.
    fn insert(&self, key: u64, place: u32) -> bool {
        for bucket in self.probes(key) {
            for (slot, slot_place) in bucket.keys.iter().zip(&bucket.places) {
                let held = slot.load(Relaxed);
                if held == key {
                    return false;
                } else if held == 0 && slot.compare_exchange(0, key, Relaxed, Relaxed).is_ok() {
                    slot_place.store(place, Release);
                    return true;
                }
            }
        }
        false
    }

    fn bytes(&self) -> u64 {
        size_of_val(&*self.buckets) as u64
    }
}

impl PieceTable {
    pub(super) fn new(run: &Run) -> Self {
        Self {
            latest: Mutex::new(Arc::new(Index::new(FIRST_BUCKETS, run.reservation()))),
            entries: AtomicU64::new(0),
            floors: Default::default(),
            next_place: AtomicU32::new(1),
            floor_memory: SharedReservation::new(run),
            is_full: AtomicBool::new(false),
            run: run.clone(),
        }
    }

    #[inline(always)]
    fn floor(&self, place: u32) -> Option<PackedFloor> {
        let chunk = place.checked_ilog2()?;
        self.floors[chunk as usize].get()?[(place ^ 1 << chunk) as usize].get().copied()
    }

    /// Puts `floor` in the list, if that has room, and returns its place.
    fn append(&self, floor: PackedFloor) -> Option<u32> {
        let place = self.next_place.fetch_add(1, Relaxed);
        let chunk = self.floors[place.ilog2() as usize].get_or_init(|| {
            let length = 1 << place.ilog2();
            let bytes = (length * size_of::<OnceLock<PackedFloor>>()) as u64;
            let fits = length < 256 || self.floor_memory.grow(bytes).is_ok();
            repeat_with(OnceLock::new).take(if fits { length } else { 0 }).collect()
        });
        chunk.get((place ^ 1 << place.ilog2()) as usize)?.set(floor).ok().map(|()| place)
    }

    /// Whether the index may ever take `bytes`.
    fn affords(&self, bytes: u64) -> bool {
        bytes <= self.run.memory_bytes() / MEMORY_PARTS
    }

    /// Counts `more` entries, and doubles `index` if it is crowded and still the latest.
    #[cold]
    fn count(&self, more: u64, index: &Index) {
        if self.run.check().is_err() {
            return self.is_full.store(true, Relaxed);
        }
        let entries = self.entries.fetch_add(more, Relaxed) + more;
        if 4 * entries < (3 * WAYS * index.buckets.len()) as u64 {
            return;
        }
        let mut latest = lock(&self.latest);
        if index.is_replaced.load(Relaxed) {
            return;
        }
        let bytes = 2 * index.bytes();
        let Some(memory) = self.affords(bytes).then(|| self.run.reserve(bytes).ok()).flatten()
        else {
            return self.is_full.store(true, Relaxed);
        };
        let larger = Index::new(2 * index.buckets.len(), memory);
        for Bucket { keys, places } in &index.buckets {
            for (key, place) in keys.iter().zip(places) {
                if let place @ 1.. = place.load(Acquire) {
                    larger.insert(key.load(Relaxed), place);
                }
            }
        }
        *latest = Arc::new(larger);
        index.is_replaced.store(true, Relaxed);
    }
}

/// The key under which the place of a floor is sought. It is no piece's, whose first row is not empty.
#[inline(always)]
fn name(floor: PackedFloor) -> u64 {
    (floor.fingerprint() | 1 << 32) & !u64::from(u32::MAX)
}

/// One thread's way into a [`PieceTable`].
pub(super) struct KnownPieces {
    table: Arc<PieceTable>,
    index: Arc<Index>,
    uncounted: u64,
}

impl KnownPieces {
    pub(super) fn new(table: &Arc<PieceTable>) -> Self {
        Self { table: Arc::clone(table), index: Arc::clone(&lock(&table.latest)), uncounted: 0 }
    }

    /// Starts to fetch what [`get`](Self::get) will read.
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.index.buckets[slot_of(key, self.index.buckets.len())..]);
    }

    /// Starts to fetch what [`insert`](Self::insert) will read.
    #[inline(always)]
    pub(super) fn prefetch_floor(&self, floor: PackedFloor) {
        self.prefetch(name(floor));
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Option<PackedFloor> {
        self.table.floor(self.index.place(key))
    }

    pub(super) fn insert(&mut self, key: u64, floor: PackedFloor) {
        let name = name(floor);
        let mut place = self.index.place(name);
        if self.table.floor(place) != Some(floor) {
            let Some(appended) = self.table.append(floor) else {
                return self.table.is_full.store(true, Relaxed);
            };
            place = appended;
            self.uncounted += u64::from(self.index.insert(name, place));
        }
        self.uncounted += u64::from(self.index.insert(key, place));
        if self.uncounted >= COUNTED_TOGETHER {
            self.table.count(std::mem::take(&mut self.uncounted), &self.index);
        }
        self.move_to_latest();
    }

    #[inline(always)]
    pub(super) fn move_to_latest(&mut self) {
        if self.index.is_replaced.load(Relaxed) {
            self.index = Arc::clone(&lock(&self.table.latest));
        }
    }

    /// About how many pieces and floors are known.
    pub(super) fn count(&self) -> u64 {
        self.table.entries.load(Relaxed)
    }

    /// Whether no more are to be learnt, since the memory has run out or the run is halted.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.table.is_full.load(Relaxed)
    }

    /// Whether there is memory for many times as many pieces.
    pub(super) fn is_roomy(&self) -> bool {
        !self.is_full() && self.table.affords(8 * self.index.bytes())
    }
}
