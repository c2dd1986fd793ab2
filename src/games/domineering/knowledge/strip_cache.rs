//! One thread's floors of the strips that it met last, which spare most of the work on pieces.

use super::floor::{Floor, PackedFloor};
use super::pieces::{Boards, Pieces};
use crate::bits::{Backend, slot_of};
use crate::run::{Reservation, Run};
use crate::table::prefetch;

const FIRST_SLOTS: usize = 1 << 7;

/// A larger cache misses little less, and is further from the processor.
const MOST_SLOTS: usize = 1 << 16;

/// The caches of all threads take at most one part in so many of the memory, for each player.
const MEMORY_PARTS: u64 = 32;

/// A strip with its floor, and the mean of that.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Rated {
    pub(super) strip: u64,
    pub(super) floor: PackedFloor,
    pub(super) mean: i32,
}

impl Rated {
    #[inline(always)]
    fn new(strip: u64, floor: Floor) -> Self {
        let floor = PackedFloor::new(floor);
        Self { strip, floor, mean: floor.mean() }
    }
}

/// A direct-mapped cache in front of [`Pieces`]. A strip is its rows, packed as in a view.
pub(super) struct StripCache {
    pub(super) pieces: Pieces,
    slots: Vec<Rated>,
    memory: Reservation,
    backend: Backend,
    /// Working space: the slot and the floor of each strip that is asked for, and those that miss.
    places: Vec<usize>,
    found: Vec<Rated>,
    missed: Vec<usize>,
    boards: Boards,
}

impl StripCache {
    /// A cache with room for about `wanted` strips, if the memory allows.
    pub(super) fn new(pieces: Pieces, wanted: usize, run: &Run) -> Self {
        let (slots, places, found, missed, boards) = Default::default();
        let (memory, backend) = (run.reservation(), run.backend());
        let mut cache = Self { pieces, slots, memory, backend, places, found, missed, boards };
        cache.reset(wanted.max(FIRST_SLOTS), run);
        cache
    }

    /// Forgets every strip, and makes room for about `wanted` if the memory allows.
    pub(super) fn reset(&mut self, wanted: usize, run: &Run) {
        let share = run.memory_bytes() / MEMORY_PARTS / run.threads() as u64;
        let length = wanted.min(MOST_SLOTS).min(share as usize / size_of::<Rated>());
        let length = length.max(self.slots.len());
        self.slots = Vec::new();
        let fits = self.memory.resize((length * size_of::<Rated>()) as u64).is_ok();
        let empty = Rated::new(0, Floor::ZERO);
        self.slots = vec![empty; if fits { length.max(FIRST_SLOTS) } else { FIRST_SLOTS }];
    }

    /// Whether a reset might make the cache much larger.
    pub(super) fn is_smaller_than(&self, wanted: usize) -> bool {
        2 * self.slots.len() <= wanted.min(MOST_SLOTS)
    }

    /// The floor of each of `strips`.
    #[inline(never)]
    pub(super) fn floors(&mut self, strips: &[u64]) -> &[Rated] {
        if self.found.len() < strips.len() {
            self.found.resize(2 * strips.len(), self.slots[0]);
            self.places.resize(self.found.len(), 0);
            self.missed.resize(self.found.len(), 0);
        }
        self.backend.dispatch(
            #[inline(always)]
            || {
                let Self { pieces, slots, places, found, missed, boards, .. } = self;
                let (slots, places) = (&mut slots[..], &mut places[..strips.len()]);
                let (found, missed) = (&mut found[..strips.len()], &mut missed[..strips.len()]);
                for (&strip, place) in strips.iter().zip(&mut *places) {
                    *place = slot_of(strip, slots.len());
                    prefetch(&slots[*place..]);
                }
                let mut misses = 0;
                for index in 0..strips.len() {
                    (found[index], missed[misses]) = (slots[places[index]], index);
                    misses += usize::from(slots[places[index]].strip != strips[index]);
                }
                if misses == 0 {
                    return;
                }
                boards.clear();
                for (board, &index) in boards.add(misses).iter_mut().zip(&*missed) {
                    *board = strips[index];
                }
                pieces.known.move_to_latest();
                for (&floor, &index) in pieces.floors(boards).iter().zip(&*missed) {
                    let rated = Rated::new(strips[index], floor);
                    (slots[places[index]], found[index]) = (rated, rated);
                }
            },
        );
        &self.found[..strips.len()]
    }
}
