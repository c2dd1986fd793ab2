//! The assumed P-positions that the fast search may meet.

use std::sync::Arc;

use ahash::AHashMap;

use crate::bits::Bits;
use crate::bits::lanes::Vector;
use crate::games::sylver::Position;
use crate::games::sylver::assumptions::{Assumed, Premises};

pub(super) struct AssumedLosses<V> {
    positions: AHashMap<V, Arc<Assumed>>,
    /// No position of a smaller genus is assumed, or has a move to one that is.
    pub(super) least_genus: u32,
    /// A bit for the genus of each, modulo 128, which spares most look-ups.
    genera: u128,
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
        let genera =
            positions.keys().fold(0, |genera, position| genera | 1 << (position.sum() % 128));
        Self {
            genera,
            digest: premises.digest.filter(|_| !positions.is_empty()),
            positions,
            least_genus,
        }
    }

    /// Whether `position` is assumed. If so it counts as met.
    #[inline(always)]
    pub(super) fn meets(&self, position: &V) -> bool {
        self.genera.contains(position.sum() % 128) && self.look_up(position)
    }

    #[cold]
    fn look_up(&self, position: &V) -> bool {
        self.positions.get(position).inspect(|assumed| assumed.meet()).is_some()
    }
}
