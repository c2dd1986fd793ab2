//! Comparing a set of cells with a value, by finding who wins their sum.

use super::search::ValueSearch;
use super::shortcuts::{BOUNDS, MONOTONY};
use super::table::{Fact, Query};
use crate::Result;
use crate::games::domineering::Player::{self, Left, Right};
use crate::games::domineering::regions::CellSet;
use crate::values::{MarkedStop, Value};

/// After so many queries on one region, its value is the cheaper way to answer more.
const MOST_FACTS: usize = 32;

impl ValueSearch<'_> {
    /// Answers a query on any set of cells. All its regions but the largest join the game beside.
    pub(super) fn wins(&mut self, cells: &CellSet, mut query: Query) -> Result<bool> {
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
