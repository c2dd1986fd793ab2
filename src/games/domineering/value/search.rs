//! One thread's part in a search: its counters, its limits, and how it shares out work.

use std::ops::AddAssign;

use rayon::prelude::*;

use super::Evaluator;
use super::shortcuts::{DOMINATED, SYMMETRY};
use super::table::RegionCache;
use crate::Result;
use crate::game::{Cutoffs, Shortcut};
use crate::games::domineering::Player;
use crate::games::domineering::regions::CellSet;
use crate::run::lock;
use crate::values::Values;

/// The moves of a smaller region are not worth sharing among threads.
pub(super) const SHARED_CELLS: u32 = 24;

/// The packed regions expanded between two looks at the clock.
const STATES_BETWEEN_CHECKS: u64 = 256;

/// Play on a packed region is too short to use up this much stack.
const RED_ZONE_BYTES: usize = 512 << 10;
const STACK_SEGMENT_BYTES: usize = 2 << 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Counters {
    /// The regions whose values were computed.
    pub(super) valued: u64,
    /// The queries that took a search, which `--stats` calls `contests`.
    pub(super) queries: u64,
    /// The values and facts that the table supplied.
    pub(super) hits: u64,
    pub(super) cutoffs: Cutoffs,
}

impl Counters {
    pub(super) fn states(&self) -> u64 {
        self.valued + self.queries
    }
}

impl AddAssign<&Self> for Counters {
    fn add_assign(&mut self, other: &Self) {
        self.valued += other.valued;
        self.queries += other.queries;
        self.hits += other.hits;
        self.cutoffs += &other.cutoffs;
    }
}

/// The search is this type's methods, in `exact` and `outcome`. Dropping it hands in its counts.
#[derive(Debug)]
pub(crate) struct ValueSearch<'a> {
    pub(super) evaluator: &'a Evaluator,
    pub(super) values: &'a Values,
    pub(super) recent: RegionCache,
    pub(super) counters: Counters,
}

impl<'a> ValueSearch<'a> {
    pub(super) fn new(evaluator: &'a Evaluator) -> Self {
        let (values, counters) = (&evaluator.values, Counters::default());
        Self { evaluator, values, recent: RegionCache::new(), counters }
    }

    #[inline]
    pub(super) fn allows(&self, shortcut: Shortcut) -> bool {
        self.evaluator.shortcuts.allows(shortcut)
    }

    #[inline]
    pub(super) fn count(&mut self, shortcut: Shortcut) {
        self.counters.cutoffs.add(shortcut, 1);
    }

    /// The key of a region, and whether that is its transpose.
    #[inline]
    pub(super) fn key(&mut self, region: CellSet) -> (CellSet, bool) {
        let (key, transposed) = region.key(self.allows(SYMMETRY));
        self.counters.cutoffs.add(SYMMETRY, transposed.into());
        (key, transposed)
    }

    /// The places of the moves that need trying.
    ///
    /// A safe move costs its player a whole move and the opponent nothing. While the player has a
    /// move that is not safe, one such is at least as good.
    #[inline]
    pub(super) fn places(&mut self, region: &CellSet, player: Player) -> Vec<u32> {
        let (places, spared) = region.places(player, self.allows(DOMINATED));
        self.counters.cutoffs.add(DOMINATED, spared as u64);
        places
    }

    /// As [`Self::places`], the most promising first.
    pub(super) fn ranked_places(&mut self, region: &CellSet, player: Player) -> Vec<u32> {
        let mut places = self.places(region, player);
        places.sort_by_cached_key(|&place| -region.move_score(player, place));
        places
    }

    /// Runs `expand`, one level of recursion on `region`, if the limits allow.
    #[inline]
    pub(super) fn descend<T>(
        &mut self,
        region: &CellSet,
        expand: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let is_listed = matches!(region, CellSet::CellList(_));
        if is_listed || self.counters.states() % STATES_BETWEEN_CHECKS == 1 {
            self.values.run().check()?;
        }
        if self.counters.states().is_multiple_of(STATES_BETWEEN_CHECKS) {
            self.values.run().progress().add_states(STATES_BETWEEN_CHECKS);
        }
        if is_listed {
            stacker::maybe_grow(RED_ZONE_BYTES, STACK_SEGMENT_BYTES, || expand(self))
        } else {
            expand(self)
        }
    }

    /// The index of the first of `places` in `region` that passes `test`.
    ///
    /// The first is tried alone, since it usually settles the matter if any does. The threads then
    /// share the rest ("young brothers wait").
    pub(super) fn first_passing(
        &mut self,
        region: &CellSet,
        places: &[u32],
        test: &(dyn Fn(&mut Self, u32) -> Result<bool> + Sync),
    ) -> Result<Option<usize>> {
        let is_shared = self.values.run().threads() > 1 && region.size() >= SHARED_CELLS;
        let alone = if is_shared { places.len().min(1) } else { places.len() };
        for (index, &place) in places[..alone].iter().enumerate() {
            if test(self, place)? {
                return Ok(Some(index));
            }
        }
        if alone == places.len() {
            return Ok(None);
        }
        let evaluator = self.evaluator;
        let verdict = |index| {
            test(&mut Self::new(evaluator), places[index]).map(|passes| passes.then_some(index))
        };
        (alone..places.len())
            .into_par_iter()
            .find_map_first(|index| verdict(index).transpose())
            .transpose()
    }
}

impl Drop for ValueSearch<'_> {
    fn drop(&mut self) {
        self.values.run().progress().add_states(self.counters.states() % STATES_BETWEEN_CHECKS);
        *lock(&self.evaluator.counters) += &self.counters;
    }
}
