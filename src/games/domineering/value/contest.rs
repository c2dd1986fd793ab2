//! Comparing a shape with a value, by finding who wins their sum.

use super::shortcuts::{BOUNDS, MONOTONY};
use super::table::Fact;
use super::worker::Worker;
use crate::Result;
use crate::games::domineering::Player::{self, Left, Right};
use crate::games::domineering::regions::Shape;
use crate::values::{MarkedStop, Value};

/// After so many contests on one region, its value is the cheaper way to answer more.
const MOST_FACTS: usize = 32;

/// A question about a shape: does `mover` win, moving first, if the game `beside` is added to it?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Contest {
    pub(super) mover: Player,
    pub(super) beside: Value,
}

impl Worker<'_> {
    /// Answers a contest on any set of cells. All its regions but the largest join the game beside.
    pub(super) fn wins(&mut self, shape: &Shape, mut contest: Contest) -> Result<bool> {
        if let Some(wins) = self.by_bounds(shape, contest) {
            return Ok(wins);
        }
        let (mut largest, mut others) = (None::<Shape>, Value::ZERO);
        shape.each_region(|region| {
            let is_largest = largest.as_ref().is_none_or(|largest| region.size() > largest.size());
            let other = if is_largest { largest.replace(region) } else { Some(region) };
            if let Some(other) = other {
                let value = self.region(other)?;
                others = self.values.sum(others, value)?;
            }
            Ok(())
        })?;
        let Some(region) = largest else { return self.wins_value(Value::ZERO, contest) };
        if !self.is_searched(&region) {
            let value = self.region(region)?;
            return self.wins_value(self.values.sum(others, value)?, contest);
        }
        if others != Value::ZERO {
            contest.beside = self.values.sum(contest.beside, others)?;
            if let Some(wins) = self.by_bounds(&region, contest) {
                return Ok(wins);
            }
        }
        let (key, transposed) = self.key(region);
        if transposed {
            contest = Contest {
                mover: contest.mover.opponent(),
                beside: self.values.negative(contest.beside)?,
            };
        }
        self.wins_region(&key, contest)
    }

    /// Answers a contest on a shape whose value is known.
    fn wins_value(&self, value: Value, Contest { mover, beside }: Contest) -> Result<bool> {
        Ok(!self.no_better(mover, beside, self.values.negative(value)?)?)
    }

    /// Whether `player` likes `g` no better than `h`.
    fn no_better(&self, player: Player, g: Value, h: Value) -> Result<bool> {
        if player == Left { self.values.le(g, h) } else { self.values.le(h, g) }
    }

    /// The answer, if it is the same for the least and the most that the shape may be worth.
    fn by_bounds(&mut self, shape: &Shape, Contest { mover, beside }: Contest) -> Option<bool> {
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
        let wins = wins_with(shape.lead(mover));
        (wins || !wins_with(-shape.lead(mover.opponent()))).then(|| {
            self.count(BOUNDS);
            wins
        })
    }

    /// Answers a contest on the key of a region, from the table if that can tell.
    fn wins_region(&mut self, key: &Shape, contest: Contest) -> Result<bool> {
        let table = &self.evaluator.table;
        if let Some(value) = table.value(key) {
            self.counters.hits += 1;
            return self.wins_value(value, contest);
        }
        let (known, facts) =
            table.read_facts(key, |facts| (self.by_facts(facts, contest), facts.len()));
        if let Some(wins) = known? {
            self.counters.hits += 1;
            return Ok(wins);
        }
        if facts >= MOST_FACTS {
            let value = self.compute_and_store(key.clone())?;
            return self.wins_value(value, contest);
        }
        self.counters.contests += 1;
        let wins = self.descend(key, |worker| worker.by_moves(key, contest))?;
        table.store_fact(key, (contest, wins))?;
        Ok(wins)
    }

    fn by_facts(
        &mut self,
        facts: &[Fact],
        Contest { mover, beside }: Contest,
    ) -> Result<Option<bool>> {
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

    fn by_moves(&mut self, region: &Shape, contest: Contest) -> Result<bool> {
        let Contest { mover, beside } = contest;
        if let Some((arm, rest)) = self.cut_at_bridge(region, self.evaluator.small_cells)? {
            return self.wins(&rest, Contest { mover, beside: self.values.sum(beside, arm)? });
        }
        let reply = Contest { mover: mover.opponent(), beside };
        let places = self.ranked_places(region, mover);
        let refutes =
            |worker: &mut Self, place| Ok(!worker.wins(&region.after(mover, place), reply)?);
        if self.first_passing(region, &places, &refutes)?.is_some() {
            return Ok(true);
        }
        // The region may be a number in disguise, so even a number beside it must be tried.
        let options = match mover {
            Left => self.values.unsorted_left_options(beside)?,
            Right => self.values.unsorted_right_options(beside)?,
        };
        for beside in options {
            let reply = Contest { beside, ..reply };
            if !self.by_bounds(region, reply).map_or_else(|| self.wins_region(region, reply), Ok)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
