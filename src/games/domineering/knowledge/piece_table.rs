//! The floors of connected pieces, in one table that all threads share.
//!
//! Pieces far outnumber their floors, so an index gives each piece the *place* of its floor in a
//! list. Nothing is ever changed or removed, and look-ups take no lock. A crowded index is copied to
//! a larger one, to which each thread moves when it notices. A piece that was added to the old one
//! meanwhile is only learnt again.

use std::iter::repeat_with;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock};

use dashmap::DashMap;

use super::floor::PackedFloor;
use crate::bits::slot_of;
use crate::run::{Reservation, Run, SharedReservation, lock};
use crate::table::prefetch;

/// The pieces in a cache line.
const WAYS: usize = 5;

const FIRST_BUCKETS: usize = 64;

/// How many buckets a look-up reads before it gives up.
const MOST_PROBES: usize = 64;

/// A thread adds to the count of pieces in steps of this size.
const COUNTED_TOGETHER: u64 = 32;

/// The index of one player takes at most one part in so many of the memory.
const MEMORY_PARTS: u64 = 3;

/// Chunk `i` of the list holds 2<sup>`i`</sup> floors, from place 2<sup>`i`</sup> on.
type Chunk = OnceLock<Box<[OnceLock<PackedFloor>]>>;

/// What a floor takes, in the list and in the map that finds it.
const FLOOR_BYTES: u64 = 80;

pub(super) struct PieceTable {
    latest: Mutex<Arc<Index>>,
    pieces: AtomicU64,
    floors: [Chunk; 32],
    next_place: AtomicU32,
    places: DashMap<PackedFloor, u32, ahash::RandomState>,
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

    fn insert(&self, key: u64, place: u32) {
        for bucket in self.probes(key) {
            for (slot, slot_place) in bucket.keys.iter().zip(&bucket.places) {
                let held = slot.load(Relaxed);
                if held == key {
                    return;
                } else if held == 0 && slot.compare_exchange(0, key, Relaxed, Relaxed).is_ok() {
                    return slot_place.store(place, Release);
                }
            }
        }
    }

    fn bytes(&self) -> u64 {
        size_of_val(&*self.buckets) as u64
    }
}

impl PieceTable {
    pub(super) fn new(run: &Run) -> Self {
        Self {
            latest: Mutex::new(Arc::new(Index::new(FIRST_BUCKETS, run.reservation()))),
            pieces: AtomicU64::new(0),
            floors: Default::default(),
            next_place: AtomicU32::new(1),
            places: DashMap::default(),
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

    /// Where `floor` stands in the list, unless it is new and finds no room.
    fn place(&self, floor: PackedFloor) -> Option<u32> {
        let append = || {
            let place = self.next_place.fetch_add(1, Relaxed);
            let chunk = self.floors[place.ilog2() as usize].get_or_init(|| {
                let length = 1 << place.ilog2();
                let fits = length < 256 || self.floor_memory.grow(FLOOR_BYTES * length).is_ok();
                repeat_with(OnceLock::new).take(if fits { length as usize } else { 0 }).collect()
            });
            let slot = chunk.get((place ^ 1 << place.ilog2()) as usize).ok_or(())?;
            slot.set(floor).map(|()| place).map_err(drop)
        };
        self.places.entry(floor).or_try_insert_with(append).ok().map(|place| *place)
    }

    /// Whether the index may ever take `bytes`.
    fn affords(&self, bytes: u64) -> bool {
        bytes <= self.run.memory_bytes() / MEMORY_PARTS
    }

    /// Counts `more` pieces, and doubles `index` if it is crowded and still the latest.
    #[cold]
    fn count(&self, more: u64, index: &Index) {
        let pieces = self.pieces.fetch_add(more, Relaxed) + more;
        if 4 * pieces < (3 * WAYS * index.buckets.len()) as u64 {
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

    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Option<PackedFloor> {
        self.table.floor(self.index.place(key))
    }

    pub(super) fn insert(&mut self, key: u64, floor: PackedFloor) {
        let Some(place) = self.table.place(floor) else {
            return self.table.is_full.store(true, Relaxed);
        };
        self.index.insert(key, place);
        self.uncounted += 1;
        if self.uncounted == COUNTED_TOGETHER {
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

    /// About how many pieces are known.
    pub(super) fn count(&self) -> u64 {
        self.table.pieces.load(Relaxed)
    }

    /// Whether the memory has run out, so that no more can be added.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.table.is_full.load(Relaxed)
    }

    /// Whether there is memory for many times as many pieces.
    pub(super) fn is_roomy(&self) -> bool {
        !self.is_full() && self.table.affords(8 * self.index.bytes())
    }
}
