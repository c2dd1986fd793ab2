//! A game's *floor*: lower bounds on it that stay sharp when games are added.
//!
//! A number alone is a poor bound on a hot game: ±1 is only at least −1, yet two of them sum to 0.
//! So a game G is measured beside each of eight *companions* H, the sums of ∗, ±½ and ±1. Each is
//! its own negative, so they form a group under exclusive or, and if G + H ≥ x and G′ + H′ ≥ y then
//! G + G′ + (H ⊕ H′) ≥ x + y.

use std::array;

use crate::bits::{Shorts, mixed};

/// The number 1. Bounds are multiples of its 32nd part, which stands in for "a little less".
pub(super) const ONE: i16 = 32;

/// Bit `i` of a companion's number says that it holds the switch {t | −t} for the `i`th t.
const SWITCHES: [i16; 3] = [0, ONE / 2, ONE];
const COMPANIONS: usize = 1 << SWITCHES.len();

/// For each companion H, numbers x such that Left wins G + H − x.
#[derive(Clone, Copy, Debug)]
pub(super) struct Floor {
    /// When she moves second, which is to say that G + H ≥ x.
    second: Shorts,
    /// When she moves first.
    first: Shorts,
}

/// The options of a game, as far as its [`Floor`] depends on them.
pub(super) struct OptionFloors {
    left: Shorts,
    right: Shorts,
}

impl OptionFloors {
    /// The options of the game 0. The two ends lie past any value, and leave room to add a switch.
    pub(super) const NONE: Self =
        Self { left: Shorts::splat(i16::MIN / 2), right: Shorts::splat(i16::MAX / 2) };

    #[inline(always)]
    pub(super) fn add_left(&mut self, option: Floor) {
        self.left = self.left.max(option.second);
    }

    #[inline(always)]
    pub(super) fn add_right(&mut self, option: Floor) {
        self.right = self.right.min(option.first);
    }

    /// The floor of the game with these options.
    ///
    /// In K = G + H, let some Left option be at least `left`, and let Left, moving first, win every
    /// Right option less `right`. She then wins K − `left` moving first. She wins K − x moving second
    /// if x ≤ `right` and Right's own move in −x, to a simpler number, gives her `left` or less to beat.
    #[inline(always)]
    pub(super) const fn floor(&self) -> Floor {
        let (mut second, mut first) = ([0; COMPANIONS], [0; COMPANIONS]);
        let mut companion = 0;
        while companion < COMPANIONS {
            let (mut left, mut right) =
                (self.left.lanes()[companion], self.right.lanes()[companion]);
            let mut switches = companion;
            while switches != 0 {
                let switch = switches.trailing_zeros() as usize;
                let rest = companion ^ 1 << switch;
                let (hers, his) = (second[rest] + SWITCHES[switch], first[rest] - SWITCHES[switch]);
                left = if hers > left { hers } else { left };
                right = if his < right { his } else { right };
                switches ^= 1 << switch;
            }
            (second[companion], first[companion]) = if left < right {
                let number = simplest(left, right);
                (number, number - 1)
            } else {
                (right, left)
            };
            companion += 1;
        }
        Floor { second: Shorts::new(second), first: Shorts::new(first) }
    }
}

/// The simplest number that is above `low` and at most `high`.
#[inline(always)]
const fn simplest(low: i16, high: i16) -> i16 {
    let above = (low & -ONE) + ONE;
    let nearest_integer = match (high < 0, above < 0) {
        (true, _) => high & -ONE,
        (false, true) => 0,
        (false, false) => above,
    };
    if low < nearest_integer && nearest_integer <= high {
        return nearest_integer;
    }
    // No integer lies between, so the two agree down to some bit of their fractions.
    high & (-1 << (low ^ high).ilog2())
}

impl Floor {
    pub(super) const ZERO: Self = OptionFloors::NONE.floor();

    /// Below every floor, for [`max`](Self::max). Nothing may be added to it.
    pub(super) const LEAST: Self =
        Self { second: Shorts::splat(i16::MIN), first: Shorts::splat(i16::MIN) };

    /// A floor of any board with so many `cells`: Right gets them all.
    #[inline(always)]
    pub(super) fn of_any(cells: u32) -> Self {
        Self::ZERO.raised(-((cells / 2) as i16) * ONE)
    }

    /// For each companion the bound moving second, and then for each the bound moving first.
    #[inline(always)]
    pub(super) fn bounds(self) -> [i16; 2 * COMPANIONS] {
        let halves = [self.second.lanes(), self.first.lanes()];
        array::from_fn(|lane| halves[lane / COMPANIONS][lane % COMPANIONS])
    }

    /// The floor of this game plus a number.
    #[inline(always)]
    pub(super) fn raised(self, number: i16) -> Self {
        let number = Shorts::splat(number);
        Self { second: self.second.sum(number), first: self.first.sum(number) }
    }

    /// The better of two floors of one game.
    #[inline(always)]
    pub(super) fn max(self, other: Self) -> Self {
        Self { second: self.second.max(other.second), first: self.first.max(other.first) }
    }

    /// A floor of the sum: the best way to divide each companion between the two games.
    #[inline(always)]
    pub(super) fn plus(self, other: Self) -> Self {
        let low = self.with(other, 0).max(self.with(other, 1));
        let low = low.max(self.with(other, 2).max(self.with(other, 3)));
        let high = self.with(other, 4).max(self.with(other, 5));
        low.max(high.max(self.with(other, 6).max(self.with(other, 7))))
    }

    /// A floor of the sum with `other`, if there is one.
    #[inline(always)]
    pub(super) fn beside(self, other: Option<Self>) -> Self {
        match other {
            Some(other) => self.plus(other),
            None => self,
        }
    }

    /// A floor of the sum in which `other` has this `companion`. Left moves first in at most one
    /// part, and answers Right in the rest.
    #[inline(always)]
    fn with(self, other: Self, companion: usize) -> Self {
        let (second, first) = (self.second.exchanged(companion), self.first.exchanged(companion));
        let other_second = Shorts::splat(other.second.lanes()[companion]);
        let other_first = Shorts::splat(other.first.lanes()[companion]);
        Self {
            second: second.sum(other_second),
            first: first.sum(other_second).max(second.sum(other_first)),
        }
    }

    /// A number x such that Left wins the sum of the two games, less x, moving first.
    #[inline(always)]
    pub(super) fn margin_with(self, other: Self) -> i16 {
        self.first.sum(other.second).max(self.second.sum(other.first)).greatest()
    }

    /// Whether Left is sure to win G.
    #[inline(always)]
    pub(super) fn wins(self, moving_first: bool) -> bool {
        (if moving_first { self.moving_first() } else { self.moving_second() }) >= 0
    }

    /// A number that G is at least.
    #[inline(always)]
    pub(super) fn moving_second(self) -> i16 {
        self.second.lanes()[0]
    }

    /// A number x such that Left wins G − x moving first.
    #[inline(always)]
    pub(super) fn moving_first(self) -> i16 {
        self.first.lanes()[0]
    }
}

/// A [`Floor`] in 18 bytes: its least bound, and how far above that each is. One that is more than a
/// byte above is lowered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct PackedFloor {
    least: i16,
    above: [u8; 2 * COMPANIONS],
}

impl PackedFloor {
    /// What the number 1 adds to a [`mean`](Self::mean).
    pub(super) const MEAN_OF_ONE: i32 = 2 * COMPANIONS as i32 * ONE as i32;

    #[inline(always)]
    pub(super) fn new(floor: Floor) -> Self {
        let bounds = floor.bounds();
        let least = bounds.into_iter().fold(i16::MAX, i16::min);
        Self { least, above: array::from_fn(|lane| (bounds[lane] - least).min(255) as u8) }
    }

    #[inline(always)]
    pub(super) fn floor(self) -> Floor {
        let half = |start| Shorts::new(array::from_fn(|lane| self.above[start + lane] as i16));
        Floor { second: half(0), first: half(COMPANIONS) }.raised(self.least)
    }

    /// A hash, whose high bits are the best.
    #[inline(always)]
    pub(super) fn fingerprint(self) -> u64 {
        let bytes = u128::from_le_bytes(self.above);
        mixed(mixed(mixed(bytes as u64) ^ (bytes >> 64) as u64) ^ self.least as u64)
    }

    /// The sum of the bounds. Like a game's mean, it nearly adds when games do.
    #[inline(always)]
    pub(super) fn mean(self) -> i32 {
        let above: i32 = self.above.iter().map(|&byte| i32::from(byte)).sum();
        above + 2 * COMPANIONS as i32 * i32::from(self.least)
    }
}
