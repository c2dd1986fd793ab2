//! What is known of one position with gcd above 1, and which of its moves still need an answer.

use super::odd_moves::OddMoves;
use super::pairing::Pairing;
use super::recurrence::RepeatedState;
use super::theorem::{Theorem, Theorems};
use crate::games::sylver::Position;
use crate::games::sylver::position::{MOST_NUMBER, gcd};

/// In place of a bound on the moves, where there is none.
pub(super) const UNBOUNDED: u64 = u64::MAX;

/// What is wanted of a position.
#[derive(Clone, Copy)]
pub(super) struct MovesWanted {
    /// Every winning move, not just one.
    pub(super) all: bool,
    /// The largest move to try.
    pub(super) to: u32,
}

/// A winning move, with what it leaves.
pub(super) struct Win {
    pub(super) mv: u32,
    pub(super) left: Position,
    /// Where the recurrence started, if it was that which found the move.
    pub(super) start: Option<u32>,
}

/// A position of gcd d. Its *coprime* moves leave gcd 1; its other moves share a factor with d.
pub(super) struct InfiniteNode {
    pub(super) position: Position,
    pub(super) gcd: u32,
    /// In the order found.
    pub(super) wins: Vec<Win>,
    /// The theorem by which every coprime move that lies in the quotient loses, if there is one.
    pub(super) quiet: Option<Theorem>,
    /// The coprime moves below this are answered.
    pub(super) next_coprime: u64,
    /// No coprime move above this wins.
    pub(super) last_coprime: u64,
    /// The other moves below this are answered, or open.
    pub(super) next_shared: u64,
    /// No other move above this wins.
    pub(super) last_shared: u64,
    /// Moves that leave an undecided node, with its index.
    pub(super) open: Vec<(u32, usize)>,
    pub(super) odd_moves: Option<Box<OddMoves>>,
    /// Where the recurrence started, if it has answered a move, and the state that repeats.
    pub(super) start: Option<u32>,
    pub(super) repeat: Option<RepeatedState>,
    /// The strategy that answers every move, if one is found, and whether one may yet be.
    pub(super) pairing: Option<Pairing>,
    pub(super) may_have_pairing: bool,
    /// What the winning moves rest on, and what the answers to the others do.
    pub(super) wins_rest_on: Theorems,
    pub(super) losses_rest_on: Theorems,
    /// The effort of the last visit.
    pub(super) effort: u64,
    /// Whether the last visit met nothing but moves that may not be tried.
    pub(super) is_stuck: bool,
}

impl InfiniteNode {
    /// `allows` says whether a theorem may be used.
    pub(super) fn new(position: Position, allows: impl Fn(Theorem) -> bool) -> Self {
        let gcd = position.gcd();
        let quotient = quotient(&position);
        let quiet = match quotient.as_ref().map(|t| (t.frobenius(), t.genus())) {
            Some((None, _)) => Some(Theorem::Hutchings),
            Some((Some(f), Some(genus))) if 2 * u64::from(genus) == u64::from(f) + 1 => {
                Some(Theorem::QuietEnd)
            }
            _ => None,
        };
        let quiet = quiet.filter(|&theorem| allows(theorem));
        let last_gap = largest_missing_multiple(&position);
        let is_prime = prime_factors(gcd).eq([gcd]);
        Self {
            position,
            gcd,
            wins: Vec::new(),
            quiet,
            next_coprime: 2,
            last_coprime: quiet.map_or(UNBOUNDED, |_| (last_gap / u64::from(gcd)).max(3)),
            next_shared: 2,
            last_shared: if is_prime { last_gap } else { UNBOUNDED },
            open: Vec::new(),
            odd_moves: None,
            start: None,
            repeat: None,
            pairing: None,
            // A short position is decided without one.
            may_have_pairing: allows(Theorem::Pairing) && !(is_prime && quiet.is_some()),
            wins_rest_on: Theorems::default(),
            losses_rest_on: Theorems::of(quiet),
            effort: 0,
            is_stuck: false,
        }
    }

    /// Whether every move is answered, so that `wins` is whole.
    pub(super) fn is_complete(&self) -> bool {
        self.next_coprime > self.last_coprime
            && self.next_shared > self.last_shared
            && self.open.is_empty()
    }

    /// Whether nothing more is `wanted` of it.
    pub(super) fn is_answered(&self, wanted: MovesWanted) -> bool {
        self.is_complete() || !wanted.all && !self.wins.is_empty()
    }

    /// Whether the player to move wins, if that is known.
    pub(super) fn outcome(&self) -> Option<bool> {
        (!self.wins.is_empty() || self.is_complete()).then_some(!self.wins.is_empty())
    }

    /// What the outcome rests on.
    pub(super) fn theorems(&self) -> Theorems {
        if self.wins.is_empty() { self.losses_rest_on } else { self.wins_rest_on }
    }

    pub(super) fn is_coprime(&self, mv: u32) -> bool {
        gcd(mv, self.gcd) == 1
    }

    /// Whether `mv` leaves a quiet ender, by the theorem in `quiet`. From {2} and {3} that might be
    /// {2,3}, which is lost.
    pub(super) fn leaves_quiet_ender(&self, mv: u32) -> bool {
        let in_quotient = mv.checked_mul(self.gcd).is_some_and(|n| self.position.contains(n));
        let is_exception = mv <= 3 && self.position.multiplicity() <= 3;
        self.quiet.is_some() && in_quotient && self.is_coprime(mv) && !is_exception
    }

    /// Whether `mv` is a move that no known win settles. If a winning move makes it a sum, then that
    /// move answers it.
    pub(super) fn is_candidate(&self, mv: u32) -> bool {
        !self.position.contains(mv) && !self.wins.iter().any(|win| win.left.contains(mv))
    }

    /// Whether `mv`, which is legal, may yet turn out to win.
    pub(super) fn is_undecided(&self, mv: u32) -> bool {
        let untried = match self.is_coprime(mv) {
            true => self.next_coprime..=self.last_coprime,
            false => self.next_shared..=self.last_shared,
        };
        let is_open = self.open.iter().any(|&(open, _)| open == mv);
        (is_open || untried.contains(&mv.into()))
            && self.is_candidate(mv)
            && !self.leaves_quiet_ender(mv)
    }

    /// Records that every move loses, by these `theorems`.
    pub(super) fn set_lost(&mut self, theorems: Theorems) {
        (self.last_coprime, self.last_shared, self.losses_rest_on) = (0, 0, theorems);
        self.open.clear();
    }

    /// Records a winning move, which bounds the others.
    pub(super) fn add_win(&mut self, win: Win, theorems: Theorems) {
        self.wins_rest_on |= theorems;
        self.open.retain(|&(mv, _)| !win.left.contains(mv));
        self.wins.push(win);
        // The last multiple of `factor` that every win leaves open.
        let last = |factor: u32| {
            let within = self.wins.iter().filter(|win| factor.is_multiple_of(win.left.gcd()));
            within.map(|win| largest_missing_multiple(&win.left)).min().unwrap_or(UNBOUNDED)
        };
        let last_shared = prime_factors(self.gcd).map(last).max().unwrap_or(UNBOUNDED);
        self.last_coprime = self.last_coprime.min(last(1));
        self.last_shared = self.last_shared.min(last_shared);
    }
}

/// The position divided by its gcd, if that is within the limits.
fn quotient(position: &Position) -> Option<Position> {
    let gcd = position.gcd();
    Position::new(position.generators().iter().map(|generator| generator / gcd)).ok()
}

/// The largest multiple of the gcd that is no sum: 0 if there is none, unbounded if it is no move.
pub(super) fn largest_missing_multiple(position: &Position) -> u64 {
    let last = |t: Position| u64::from(t.frobenius().unwrap_or(0)) * u64::from(position.gcd());
    quotient(position).map(last).filter(|&last| last <= MOST_NUMBER.into()).unwrap_or(UNBOUNDED)
}

/// The primes that divide `number`, ascending.
pub(super) fn prime_factors(number: u32) -> impl Iterator<Item = u32> {
    (2..=number)
        .filter(move |&p| number.is_multiple_of(p) && (2..=p.isqrt()).all(|factor| p % factor != 0))
}
