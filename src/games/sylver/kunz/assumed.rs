//! The assumed P-positions that the fast search may meet.

use std::sync::Arc;

use ahash::AHashMap;

use super::{Gap, KeyCode, Kunz};
use crate::bits::lanes::{Lanes, Vector};
use crate::game::Game;
use crate::games::sylver::Position;
use crate::games::sylver::assumptions::{Assumed, Premises};

pub(super) struct AssumedLosses<V> {
    positions: AHashMap<V, Arc<Assumed>>,
    /// No position of a smaller genus is assumed, or has a move to one that is.
    pub(super) least_genus: u32,
    /// As in [`Premises`], unless there are none here.
    pub(super) digest: Option<u128>,
}

impl<V: Vector> AssumedLosses<V> {
    /// Those of `premises` that follow `root`, which has gcd 1.
    pub(super) fn new(premises: &Premises, root: &Position) -> Self {
        let pack = |position: &Position| V::pack(&position.gaps_by_residue(root.multiplicity()));
        let packed = premises.after(root).map(|assumed| (pack(&assumed.position), assumed.clone()));
        let positions: AHashMap<V, _> = packed.collect();
        let least_genus = positions.keys().map(V::sum).min().unwrap_or(u32::MAX);
        Self { digest: premises.digest.filter(|_| !positions.is_empty()), positions, least_genus }
    }

    /// Whether `position` is assumed. If so it counts as met.
    #[cold]
    pub(super) fn meets(&self, position: &V) -> bool {
        self.positions.get(position).inspect(|assumed| assumed.meet()).is_some()
    }
}

impl<L: Lanes, K: KeyCode> Kunz<L, K> {
    /// A move to an assumed position, and what it leaves.
    #[inline(always)]
    pub(super) fn move_to_assumed(&self, position: &L::Vector) -> Option<(Gap, L::Vector)> {
        for gap in self.moves(position) {
            let child = self.play(position, gap);
            if self.assumed.meets(&child) {
                return Some((gap, child));
            }
        }
        None
    }
}
