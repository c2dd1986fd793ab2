//! Sylver Coinage for the fast search, on Kunz coordinates.
//!
//! Every later position holds the root's multiplicity m, so it is fixed by how many gaps it has in
//! each residue class of m. Those counts are one vector, a move is a few rotations of it, and since
//! no count ever rises, the counts are the digits of an exact key.

mod assumed;
mod certificate;
mod key;
mod knowledge;
mod pairs;
#[cfg(test)]
mod tests;
mod width;

use super::Position;
use super::position::is_ender;
use crate::bits::Bits;
use crate::bits::lanes::{Lanes, Vector};
use crate::game::{Game, Shortcuts};
use assumed::AssumedLosses;
use key::KeyCode;
pub(super) use width::{FiniteSolver, solver};

/// A smaller table is so near the processor that taking turns gains nothing.
const UNCACHED_BYTES: u64 = 8 << 20;

/// A gap, by its index in the lanes. Indices ascend as the numbers do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Gap(u32);

/// The positions that follow one root, on lanes `L`, with keys from `K`.
struct Kunz<L: Lanes, K> {
    lanes: L,
    keys: K,
    root: L::Vector,
    /// The root's largest gap.
    last: Gap,
    /// The indices of 1, 2 and 3.
    first: [Gap; 3],
    shortcuts: Shortcuts,
    assumed: AssumedLosses<L::Vector>,
    /// From this size of the table on, searches take turns on a thread.
    uncached_bytes: u64,
    /// Whether the table has room for the winning moves that a certificate will ask for.
    keeps_notes: bool,
}

impl<L: Lanes, K: KeyCode> Kunz<L, K> {
    fn new(
        lanes: L,
        keys: K,
        root: &[u32],
        shortcuts: Shortcuts,
        assumed: AssumedLosses<L::Vector>,
    ) -> Self {
        let root = L::Vector::pack(root);
        let last = Gap(lanes.last(&root));
        let game = Self {
            lanes,
            keys,
            root,
            last,
            first: [last; 3],
            shortcuts,
            assumed,
            uncached_bytes: UNCACHED_BYTES,
            keeps_notes: false,
        };
        Self { first: [1, 2, 3].map(|number| game.gap(number)), ..game }
    }

    /// The coordinates of a position that holds the root.
    fn pack(&self, position: &Position) -> L::Vector {
        L::Vector::pack(&position.gaps_by_residue(self.lanes.modulus()))
    }

    /// The index of `number`.
    #[inline(always)]
    fn gap(&self, number: u32) -> Gap {
        Gap((number / self.lanes.modulus()) << self.lanes.stride_bits()
            | (number % self.lanes.modulus()))
    }

    /// The number at an index.
    #[inline(always)]
    fn number(&self, gap: Gap) -> u32 {
        let (row, lane) = self.lanes.split(gap.0);
        row * self.lanes.modulus() + lane
    }

    #[inline(always)]
    fn has_gap(&self, position: &L::Vector, gap: Gap) -> bool {
        let (row, lane) = self.lanes.split(gap.0);
        row < position.count(lane)
    }

    /// Adds the multiples of `gap` to a position with no gap past `last`.
    #[inline(always)]
    fn close(&self, position: &L::Vector, gap: Gap, last: Gap) -> L::Vector {
        self.lanes.close(position, gap.0, last.0)
    }

    /// The least member of `position` in `lane`.
    #[inline(always)]
    fn least_member(&self, position: &L::Vector, lane: u32) -> Gap {
        Gap(position.count(lane) << self.lanes.stride_bits() | lane)
    }

    /// Which of at most 64 lanes have, as their least member, a minimal generator of `position`
    /// that is a gap of the root. Every other member is in the root or is a sum of two positive ones.
    #[inline(always)]
    fn named_generators(&self, position: &L::Vector) -> u64 {
        let positive = self.lanes.raised(position, 0);
        let mut implied = self.root.clone();
        for lane in 1..self.lanes.modulus() {
            implied =
                self.lanes.relax_from(&implied, &positive, self.least_member(position, lane).0);
        }
        self.lanes.above(&implied, position)
    }

    /// Whether a position whose largest gap is `last` is an ender other than {2,3}.
    #[inline(always)]
    fn is_won_ender(&self, position: &L::Vector, last: Gap) -> bool {
        last != self.first[0] && is_ender(self.number(last).into(), position.sum().into())
    }
}

impl<L: Lanes, K: KeyCode> Game for Kunz<L, K> {
    type Position = L::Vector;
    type Move = Gap;

    #[inline(always)]
    fn moves(&self, position: &L::Vector) -> impl Iterator<Item = Gap> {
        let words = 0..=self.lanes.last(position) / 64;
        let gaps = move |word| {
            self.lanes.members(position, word).ones().map(move |bit| Gap(64 * word + bit))
        };
        words.flat_map(gaps).skip(1)
    }

    #[inline(always)]
    fn play(&self, position: &L::Vector, gap: Gap) -> L::Vector {
        self.close(position, gap, self.last)
    }

    #[inline(always)]
    fn is_struck(&self, position: &L::Vector) -> bool {
        self.is_won_ender(position, Gap(self.lanes.last(position)))
    }
}
