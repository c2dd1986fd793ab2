//! One thread's search. Finding a region's value and finding who wins it call each other.

use rayon::prelude::*;

use super::table::{Fact, Query, RegionCache};
use super::{BOUNDS, BRIDGES, DOMINATED, Evaluator, GIFT_HORSES, LINES, MONOTONY, SYMMETRY};
use crate::Result;
use crate::game::{Cutoffs, Shortcut};
use crate::games::domineering::Player::{self, Left, Right};
use crate::games::domineering::regions::{CellSet, Cropped};
use crate::run::lock;
use crate::values::{MarkedStop, Value, Values};

/// The moves of a smaller region are not worth sharing among threads.
pub(super) const SHARED_CELLS: u32 = 24;

/// After so many queries on one region, its value is the cheaper way to answer more.
const MOST_FACTS: usize = 32;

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

/// One thread's part in a search. Dropping it adds its counts to the evaluator's.
#[derive(Debug)]
pub(crate) struct ValueSearch<'a> {
    evaluator: &'a Evaluator,
    pub(crate) values: &'a Values,
    recent: RegionCache,
    counters: Counters,
}

impl<'a> ValueSearch<'a> {
    pub(super) fn new(evaluator: &'a Evaluator) -> Self {
        let (values, counters) = (&evaluator.values, Counters::default());
        Self { evaluator, values, recent: RegionCache::new(), counters }
    }

    #[inline]
    fn allows(&self, shortcut: Shortcut) -> bool {
        self.evaluator.shortcuts.allows(shortcut)
    }

    #[inline]
    fn count(&mut self, shortcut: Shortcut) {
        self.counters.cutoffs.add(shortcut, 1);
    }

    /// The key of a region, and whether that is its transpose.
    #[inline]
    fn key(&mut self, region: CellSet) -> (CellSet, bool) {
        let (key, transposed) = region.key(self.allows(SYMMETRY));
        self.counters.cutoffs.add(SYMMETRY, transposed.into());
        (key, transposed)
    }

    /// The places of the moves that need trying.
    ///
    /// A safe move costs its player a whole move and the opponent nothing. While the player has a
    /// move that is not safe, one such is at least as good.
    #[inline]
    fn places(&mut self, region: &CellSet, player: Player) -> Vec<u32> {
        let (places, skipped) = region.places(player, self.allows(DOMINATED));
        self.counters.cutoffs.add(DOMINATED, skipped as u64);
        places
    }

    /// As [`Self::places`], the most promising first.
    fn ranked_places(&mut self, region: &CellSet, player: Player) -> Vec<u32> {
        let mut places = self.places(region, player);
        places.sort_by_cached_key(|&place| -region.move_score(player, place));
        places
    }

    /// Runs `expand`, one level of recursion on `region`, if the limits allow.
    #[inline]
    fn descend<T>(
        &mut self,
        region: &CellSet,
        expand: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let is_listed = matches!(region, CellSet::Listed(_));
        if is_listed || self.counters.states() % STATES_BETWEEN_CHECKS == 1 {
            self.values.run().check()?;
            self.values.run().check_memory()?;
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
    fn first_passing(
        &mut self,
        region: &CellSet,
        places: &[u32],
        test: &(dyn Fn(&mut Self, u32) -> Result<bool> + Sync),
    ) -> Result<Option<usize>> {
        let (evaluator, mut next) = (self.evaluator, 0);
        let run = evaluator.values.run();
        let is_shared = || region.size() >= SHARED_CELLS && run.free_threads() > 1;
        while next < places.len() && (next == 0 || !is_shared()) {
            if test(self, places[next])? {
                return Ok(Some(next));
            }
            next += 1;
        }
        if next == places.len() {
            return Ok(None);
        }
        let verdict = |index| {
            test(&mut Self::new(evaluator), places[index]).map(|passes| passes.then_some(index))
        };
        let rest = (next..places.len()).into_par_iter();
        run.in_pool(|| rest.find_map_first(|index| verdict(index).transpose())).transpose()
    }
}

impl Drop for ValueSearch<'_> {
    fn drop(&mut self) {
        self.values.run().progress().add_states(self.counters.states() % STATES_BETWEEN_CHECKS);
        let mut total = lock(&self.evaluator.counters);
        total.valued += self.counters.valued;
        total.queries += self.counters.queries;
        total.hits += self.counters.hits;
        total.cutoffs += &self.counters.cutoffs;
    }
}

/// Values.
impl ValueSearch<'_> {
    /// The value of any set of cells.
    #[inline]
    pub(crate) fn total(&mut self, cells: &CellSet) -> Result<Value> {
        let mut total = Value::ZERO;
        cells.each_region(|region| {
            let value = self.region(region)?;
            total = self.values.sum(total, value)?;
            Ok(())
        })?;
        Ok(total)
    }

    /// The value of a region.
    #[inline]
    fn region(&mut self, region: CellSet) -> Result<Value> {
        let CellSet::Packed(packed) = region else { return self.look_up(region) };
        if let Some(value) = self.recent.get(packed) {
            self.counters.hits += 1;
            return Ok(value);
        }
        self.look_up(region).inspect(|&value| self.recent.insert(packed, value))
    }

    /// The value of a region, from the shared table if it is there.
    fn look_up(&mut self, region: CellSet) -> Result<Value> {
        if let Some(owner) = region.owner().filter(|_| self.allows(LINES)) {
            self.count(LINES);
            let moves = i64::from(region.size() / 2);
            return self.values.integer(if owner == Left { moves } else { -moves });
        }
        let (key, transposed) = self.key(region);
        let value = match self.evaluator.table.value(&key) {
            Some(value) => {
                self.counters.hits += 1;
                value
            }
            None => self.compute_and_store(key)?,
        };
        if transposed { self.values.negative(value) } else { Ok(value) }
    }

    /// The value of a region of a census, given in its canonical image, and then of its transpose.
    ///
    /// It is stored only if larger ones will look it up: a move takes two cells, so the last two
    /// sizes, which hold nine tenths of all regions, take no memory.
    pub(crate) fn census_regions(
        &mut self,
        region: Cropped,
    ) -> Result<impl Iterator<Item = (Cropped, Value)> + Clone + use<>> {
        let key = CellSet::Packed(region.packed);
        let value = if region.size() <= self.evaluator.stored_cells && self.allows(SYMMETRY) {
            self.compute_and_store(key)?
        } else {
            self.compute(&key)?
        };
        let negative = self.values.negative(value)?;
        Ok(region.with_transpose().zip([value, negative]))
    }

    fn compute_and_store(&mut self, key: CellSet) -> Result<Value> {
        let value = self.compute(&key)?;
        self.evaluator.table.store_value(key, value)?;
        Ok(value)
    }

    fn compute(&mut self, region: &CellSet) -> Result<Value> {
        self.counters.valued += 1;
        self.descend(region, |search| {
            if let Some((arm, rest)) = search.cut_at_bridge(region, u32::MAX)? {
                let rest = search.region(rest)?;
                search.values.sum(arm, rest)
            } else if search.is_searched(region) {
                search.by_relevant_options(region)
            } else {
                search.by_all_options(region)
            }
        })
    }

    /// Whether comparing a region with a value is likely to cost less than valuing it.
    #[inline]
    fn is_searched(&self, region: &CellSet) -> bool {
        region.size() > self.evaluator.small_cells
            && self.allows(GIFT_HORSES)
            && !region.is_long_snake()
    }

    /// The value of an arm of at most `most_cells`, and a smaller region, that add up to `region`.
    ///
    /// Say a cell joins arms A and B on opposite sides of it. Cutting it off A can only hurt the
    /// player along that line, and giving each arm a copy of it can only help, so the region lies
    /// between A + B⁺ and A⁺ + B⁺. If A⁺ = A, it is A + B⁺.
    fn cut_at_bridge(
        &mut self,
        region: &CellSet,
        most_cells: u32,
    ) -> Result<Option<(Value, CellSet)>> {
        if !self.allows(BRIDGES) {
            return Ok(None);
        }
        for place in region.corridor_ends() {
            let Some([arm, longer_arm, rest]) = region.bridge(place) else { continue };
            if (2..=most_cells).contains(&arm.size()) {
                let value = self.region(arm)?;
                if value == self.region(longer_arm)? {
                    self.count(BRIDGES);
                    return Ok(Some((value, rest)));
                }
            }
        }
        Ok(None)
    }

    fn by_all_options(&mut self, region: &CellSet) -> Result<Value> {
        let mut options = [Vec::new(), Vec::new()];
        for (player, options) in Player::BOTH.into_iter().zip(&mut options) {
            let places = self.places(region, player);
            options.reserve(places.len());
            for place in places {
                options.push(self.total(&region.after(player, place))?);
            }
        }
        self.values.from_options(&options[0], &options[1])
    }

    /// Values only the options that change the value.
    ///
    /// Let H be the game of the options valued so far. By the gift horse principle, H keeps its
    /// value when Left gains options that are not ≥ H and Right gains options that are not ≤ H. So
    /// once every other option is of that kind, H is the region. To show that of an option takes
    /// one winning line, where its value would take its whole tree.
    fn by_relevant_options(&mut self, region: &CellSet) -> Result<Value> {
        let mut unvalued = Player::BOTH.map(|player| self.ranked_places(region, player));
        let mut options = [Vec::new(), Vec::new()];
        let mut value = Value::ZERO;
        // A player's new option makes H better for that player, whose gift horses stay so.
        let mut gift_horses = [0, 0];
        for player in Player::BOTH.into_iter().cycle() {
            let (own, other) = (player as usize, player.opponent() as usize);
            if gift_horses == unvalued.each_ref().map(Vec::len) {
                break;
            }
            let query = Query { mover: player.opponent(), beside: self.values.negative(value)? };
            let is_relevant =
                |search: &mut Self, place| Ok(!search.wins(&region.after(player, place), query)?);
            match self.first_passing(region, &unvalued[own][gift_horses[own]..], &is_relevant)? {
                None => gift_horses[own] = unvalued[own].len(),
                Some(index) => {
                    gift_horses[own] += index;
                    gift_horses[other] = 0;
                    let place = unvalued[own].remove(gift_horses[own]);
                    options[own].push(self.total(&region.after(player, place))?);
                    value = self.values.from_options(&options[0], &options[1])?;
                }
            }
        }
        self.counters.cutoffs.add(GIFT_HORSES, gift_horses.iter().sum::<usize>() as u64);
        Ok(value)
    }
}

/// Who wins a set of cells beside a value, which compares the two.
impl ValueSearch<'_> {
    /// Answers a query on any set of cells. All its regions but the largest join the game beside.
    fn wins(&mut self, cells: &CellSet, mut query: Query) -> Result<bool> {
        if let Some(wins) = self.by_bounds(cells, query) {
            return Ok(wins);
        }
        let (mut largest, mut others) = (None::<CellSet>, Value::ZERO);
        cells.each_region(|region| {
            let is_largest = largest.as_ref().is_none_or(|largest| region.size() > largest.size());
            let other = if is_largest { largest.replace(region) } else { Some(region) };
            if let Some(other) = other {
                let value = self.region(other)?;
                others = self.values.sum(others, value)?;
            }
            Ok(())
        })?;
        let Some(region) = largest else { return self.wins_value(Value::ZERO, query) };
        if !self.is_searched(&region) {
            let value = self.region(region)?;
            return self.wins_value(self.values.sum(others, value)?, query);
        }
        if others != Value::ZERO {
            query.beside = self.values.sum(query.beside, others)?;
            if let Some(wins) = self.by_bounds(&region, query) {
                return Ok(wins);
            }
        }
        let (key, transposed) = self.key(region);
        if transposed {
            query.mover = query.mover.opponent();
            query.beside = self.values.negative(query.beside)?;
        }
        self.wins_region(&key, query)
    }

    /// Answers a query on a set whose value is known.
    fn wins_value(&self, value: Value, Query { mover, beside }: Query) -> Result<bool> {
        Ok(!self.no_better(mover, beside, self.values.negative(value)?)?)
    }

    /// Whether `player` likes `g` no better than `h`.
    fn no_better(&self, player: Player, g: Value, h: Value) -> Result<bool> {
        if player == Left { self.values.le(g, h) } else { self.values.le(h, g) }
    }

    /// The answer, if it is the same for the least and the most that the set may be worth.
    fn by_bounds(&mut self, cells: &CellSet, Query { mover, beside }: Query) -> Option<bool> {
        if !self.allows(BOUNDS) {
            return None;
        }
        let (left_stop, right_stop) = self.values.marked_stops(beside);
        let exceeds =
            |stop: MarkedStop, n: i32| (stop.number(), stop.is_above()) > (n.into(), false);
        let wins_with = |lead: i32| match mover {
            Left => exceeds(left_stop, -lead),
            Right => !exceeds(right_stop, lead),
        };
        let wins = wins_with(cells.lead(mover));
        (wins || !wins_with(-cells.lead(mover.opponent()))).then(|| {
            self.count(BOUNDS);
            wins
        })
    }

    /// Answers a query on the key of a region, from the table if that can tell.
    fn wins_region(&mut self, key: &CellSet, query: Query) -> Result<bool> {
        let table = &self.evaluator.table;
        if let Some(value) = table.value(key) {
            self.counters.hits += 1;
            return self.wins_value(value, query);
        }
        let (known, facts) =
            table.read_facts(key, |facts| (self.by_facts(facts, query), facts.len()));
        if let Some(wins) = known? {
            self.counters.hits += 1;
            return Ok(wins);
        }
        if facts >= MOST_FACTS {
            let value = self.compute_and_store(key.clone())?;
            return self.wins_value(value, query);
        }
        self.counters.queries += 1;
        let wins = self.descend(key, |search| search.by_moves(key, query))?;
        table.store_fact(key, (query, wins))?;
        Ok(wins)
    }

    /// The answer, if an earlier one implies it.
    fn by_facts(&mut self, facts: &[Fact], query: Query) -> Result<Option<bool>> {
        let Query { mover, beside } = query;
        for &(known, wins) in facts.iter().rev().filter(|(known, _)| known.mover == mover) {
            if known.beside == beside {
                return Ok(Some(wins));
            }
            let winner = if wins { mover } else { mover.opponent() };
            if self.allows(MONOTONY) && self.no_better(winner, known.beside, beside)? {
                self.count(MONOTONY);
                return Ok(Some(wins));
            }
        }
        Ok(None)
    }

    fn by_moves(&mut self, region: &CellSet, query: Query) -> Result<bool> {
        let Query { mover, beside } = query;
        if let Some((arm, rest)) = self.cut_at_bridge(region, self.evaluator.small_cells)? {
            return self.wins(&rest, Query { mover, beside: self.values.sum(beside, arm)? });
        }
        let reply = Query { mover: mover.opponent(), beside };
        let places = self.ranked_places(region, mover);
        let refutes =
            |search: &mut Self, place| Ok(!search.wins(&region.after(mover, place), reply)?);
        if self.first_passing(region, &places, &refutes)?.is_some() {
            return Ok(true);
        }
        // The region may equal a number, so number avoidance does not apply: even a number beside
        // it must be tried.
        for beside in self.values.unsorted_options(beside, mover == Left)? {
            let reply = Query { beside, ..reply };
            if !self.by_bounds(region, reply).map_or_else(|| self.wins_region(region, reply), Ok)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
