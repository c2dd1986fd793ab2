//! Pairing strategies: the moves are matched so that each answers its partner, whatever came before.
//!
//! A pairing wins if, after any two moves and their answers, each answer was legal and no pair has
//! lost just one of its members. Ours repeat with the multiplicity, so a bounded window of pairs
//! shows that. `docs/sylver-infinite.md` has the proof. A pairing is found by backtracking: the least
//! unpaired move tries each near partner, and whenever the pairs might repeat, they are made to.

use crate::bits::{Bits, Words};
use crate::games::sylver::Position;

/// The members of a position, as far as a window reaches.
type Members = Words<16>;

/// Two moves, the smaller first.
type Pair = [u32; 2];

/// A partner is at most so many periods away, and the pairs must repeat within so many.
const WIDEST_PERIODS: u32 = 2;
const IRREGULAR_PERIODS: u32 = 3;

/// A winning strategy for the player who does not move first.
pub(super) struct Pairing {
    pub(super) period: u32,
    /// A pair whose smaller move is this or more stands also for its shifts by the period.
    pub(super) start: u32,
    /// Those whose smaller move is below `start + period`, ascending.
    pub(super) pairs: Vec<Pair>,
}

/// The search needs more effort.
pub(super) struct Spent;

impl Pairing {
    /// A pairing for `position`, in which every multiple of the gcd above `last_gap` is a sum.
    /// `effort` is the most positions to work out.
    pub(super) fn find(
        position: &Position,
        last_gap: u64,
        effort: u64,
    ) -> Result<Option<Self>, Spent> {
        let largest = position.generators().iter().fold(last_gap, |most, &g| most.max(g.into()));
        let period = position.multiplicity();
        if largest.saturating_add(3 * u64::from(period)) >= u64::from(Members::CAPACITY / 2) {
            return Ok(None);
        }
        let members = (0..Members::CAPACITY).filter(|&number| position.contains(number));
        let root = members.fold(Members::EMPTY, Members::with);
        let (pairs, after_two) = Default::default();
        let least_start = largest as u32 + 1;
        Search { period, least_start, pairs, after_one: vec![root], after_two, effort }.extend()
    }
}

/// The first pairs of a pairing, which break no condition among themselves.
struct Search {
    period: u32,
    least_start: u32,
    pairs: Vec<Pair>,
    /// The root, and what each pair leaves of it.
    after_one: Vec<Members>,
    /// What each two pairs leave.
    after_two: Vec<Members>,
    effort: u64,
}

impl Search {
    fn extend(&mut self) -> Result<Option<Pairing>, Spent> {
        let taken = self
            .pairs
            .as_flattened()
            .iter()
            .fold(self.after_one[0].with(1), |set, &mv| set.with(mv));
        let (count, smaller) = (self.pairs.len(), (!taken).first().unwrap_or(u32::MAX));
        let start = smaller.saturating_sub(self.period);
        if start >= self.least_start + IRREGULAR_PERIODS * self.period {
            return Ok(None);
        }
        if start >= self.least_start && self.repeats_from(start, taken)? {
            let pairs = self.pairs[..count].to_vec();
            return Ok(Some(Pairing { period: self.period, start, pairs }));
        }
        for larger in smaller + 1..=smaller + WIDEST_PERIODS * self.period {
            self.truncate(count);
            if !taken.contains(larger)
                && self.add([smaller, larger])?
                && let Some(pairing) = self.extend()?
            {
                return Ok(Some(pairing));
            }
        }
        Ok(None)
    }

    /// Whether the pairs from `start` on, shifted again and again, make a pairing that wins. `taken`
    /// is the numbers that need no partner, or have one.
    fn repeats_from(&mut self, start: u32, mut taken: Members) -> Result<bool, Spent> {
        let width = self.pairs.iter().map(|[smaller, larger]| larger - smaller).max().unwrap_or(0);
        let last_played = start + 10 * width + 3 * self.period;
        let last_seen = 2 * (last_played + width);
        if last_seen + width >= Members::CAPACITY {
            return Ok(false);
        }
        let mut later = Vec::new();
        for shift in (self.period..=last_seen).step_by(self.period as usize) {
            let repeating = self.pairs.iter().filter(|[smaller, _]| *smaller >= start);
            let shifted = repeating.map(|pair| pair.map(|mv| mv + shift));
            for [smaller, larger] in shifted.filter(|[smaller, _]| *smaller <= last_seen) {
                if taken.contains(smaller) || taken.contains(larger) {
                    return Ok(false);
                }
                taken = taken.with(smaller).with(larger);
                later.push([smaller, larger]);
            }
        }
        if (!taken).first().is_some_and(|unpaired| unpaired <= last_seen) {
            return Ok(false);
        }
        for pair in later {
            if !if pair[0] <= last_played { self.add(pair)? } else { self.keeps(pair) } {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Adds `pair`, and says whether all conditions still hold. If not, the caller truncates.
    fn add(&mut self, pair: Pair) -> Result<bool, Spent> {
        if !self.keeps(pair) {
            return Ok(false);
        }
        self.pairs.push(pair);
        let alone = self.play(self.after_one[0], pair)?;
        if !self.pairs.iter().all(|&pair| is_whole(&alone, pair) && is_legal(&alone, pair)) {
            return Ok(false);
        }
        for earlier in 1..self.after_one.len() {
            let both = self.play(self.after_one[earlier], pair)?;
            if !self.pairs.iter().all(|&pair| is_whole(&both, pair)) {
                return Ok(false);
            }
            self.after_two.push(both);
        }
        self.after_one.push(alone);
        Ok(true)
    }

    /// Whether `pair` suits all that the pairs so far leave.
    fn keeps(&self, pair: Pair) -> bool {
        self.after_one.iter().all(|members| is_whole(members, pair) && is_legal(members, pair))
            && self.after_two.iter().all(|members| is_whole(members, pair))
    }

    fn truncate(&mut self, pairs: usize) {
        self.pairs.truncate(pairs);
        self.after_one.truncate(1 + pairs);
        self.after_two.truncate(pairs * pairs.saturating_sub(1) / 2);
    }

    fn play(&mut self, mut members: Members, pair: Pair) -> Result<Members, Spent> {
        self.effort = self.effort.checked_sub(1).ok_or(Spent)?;
        for mut step in pair {
            while step < Members::CAPACITY {
                members |= members << step;
                step *= 2;
            }
        }
        Ok(members)
    }
}

/// Whether both moves are left, or neither.
fn is_whole(members: &Members, [smaller, larger]: Pair) -> bool {
    members.contains(smaller) == members.contains(larger)
}

/// Whether the smaller move, if it can be made, leaves the larger.
fn is_legal(members: &Members, [smaller, larger]: Pair) -> bool {
    members.contains(smaller)
        || (1..=larger / smaller).all(|times| !members.contains(larger - times * smaller))
}
