//! One thread's floors of the strips that it met last, which spare most of the work on pieces.

use super::floor::{Floor, PackedFloor};
use super::pieces::Pieces;
use crate::bits::{Backend, slot_of};
use crate::run::{Reservation, Run};
use crate::table::prefetch;

const FIRST_SLOTS: usize = 1 << 7;

/// A larger cache misses little less, and is further from the processor.
const MOST_SLOTS: usize = 1 << 18;

/// The caches of all threads take at most one part in so many of the memory, for each player.
const MEMORY_PARTS: u64 = 32;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Slot {
    strip: u64,
    floor: PackedFloor,
}

/// A direct-mapped cache in front of [`Pieces`]. A strip is its rows, packed as in a view.
pub(super) struct StripCache {
    pub(super) pieces: Pieces,
    slots: Vec<Slot>,
    memory: Reservation,
    backend: Backend,
    floors: Vec<PackedFloor>,
    missed: Vec<usize>,
}

impl StripCache {
    pub(super) fn new(pieces: Pieces, run: &Run) -> Self {
        let (slots, floors, missed) = Default::default();
        let (memory, backend) = (run.reservation(), run.backend());
        let mut cache = Self { pieces, slots, memory, backend, floors, missed };
        cache.reset(FIRST_SLOTS, run);
        cache
    }

    /// Forgets every strip, and makes room for about `wanted` if the memory allows.
    pub(super) fn reset(&mut self, wanted: usize, run: &Run) {
        let share = run.memory_bytes() / MEMORY_PARTS / run.threads() as u64;
        let length = wanted.min(MOST_SLOTS).min(share as usize / size_of::<Slot>());
        let length = length.max(self.slots.len());
        self.slots = Vec::new();
        let fits = self.memory.resize((length * size_of::<Slot>()) as u64).is_ok();
        let empty = Slot { strip: 0, floor: PackedFloor::new(Floor::ZERO) };
        self.slots = vec![empty; if fits { length.max(FIRST_SLOTS) } else { FIRST_SLOTS }];
    }

    /// Whether a reset might make the cache much larger.
    pub(super) fn is_smaller_than(&self, wanted: usize) -> bool {
        2 * self.slots.len() <= wanted.min(MOST_SLOTS)
    }

    /// The floor of each of `strips`.
    #[inline(never)]
    pub(super) fn floors(&mut self, strips: &[u64]) -> &[PackedFloor] {
        self.backend.dispatch(
            #[inline(always)]
            || {
                let Self { pieces, slots, floors, missed, .. } = self;
                let length = slots.len();
                for &strip in strips {
                    prefetch(&slots[slot_of(strip, length)..]);
                }
                floors.resize(floors.len().max(strips.len()), PackedFloor::default());
                missed.resize(floors.len(), 0);
                let mut misses = 0;
                for (index, (&strip, floor)) in strips.iter().zip(&mut *floors).enumerate() {
                    let slot = &slots[slot_of(strip, length)];
                    (*floor, missed[misses]) = (slot.floor, index);
                    misses += usize::from(slot.strip != strip);
                }
                pieces.known.move_to_latest();
                for &index in missed[..misses].iter().rev() {
                    pieces.push(strips[index]);
                }
                for &index in &missed[..misses] {
                    let (strip, floor) = (strips[index], PackedFloor::new(pieces.pop()));
                    (slots[slot_of(strip, length)], floors[index]) = (Slot { strip, floor }, floor);
                }
            },
        );
        &self.floors[..strips.len()]
    }
}
