//! A game's *floor*: lower bounds on it that stay sharp when games are added.
//!
//! A number alone is a poor bound on a hot game: ±1 is only at least −1, yet two of them sum to 0.
//! So a game G is measured beside each of a few *companions* H, namely 0, ∗, ±½ and ±1. Each is its
//! own negative, so if G + H ≥ x and G′ + H ≥ y then G + G′ ≥ x + y.

use std::array;

use crate::bits::Quads;

/// The number 1. Bounds are multiples of its 32nd part, which stands in for "a little less".
pub(super) const ONE: i16 = 32;

/// The companions: lane 0 is the game 0, and each other lane is the switch {t | −t} for its t.
const SWITCHES: [i16; LANES] = [0, 0, ONE / 2, ONE];
const LANES: usize = 4;

/// For each companion H, numbers x such that Left wins G + H − x: [`LANES`] of them when she moves
/// second, then as many when she moves first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Floor(Quads);

/// The options of a game, as far as its [`Floor`] depends on them.
pub(super) struct OptionFloors {
    left: [i16; LANES],
    right: [i16; LANES],
}

impl OptionFloors {
    /// The options of the game 0. The two ends lie past any value, and leave room to add a switch.
    pub(super) const NONE: Self =
        Self { left: [i16::MIN / 2; LANES], right: [i16::MAX / 2; LANES] };

    pub(super) fn add_left(&mut self, option: Floor) {
        self.left = array::from_fn(|lane| self.left[lane].max(option.bounds()[lane]));
    }

    pub(super) fn add_right(&mut self, option: Floor) {
        self.right = array::from_fn(|lane| self.right[lane].min(option.bounds()[LANES + lane]));
    }

    /// The floor of the game with these options.
    ///
    /// In K = G + H, let some Left option be at least `left`, and let Left, moving first, win every
    /// Right option less `right`. She then wins K − `left` moving first. She wins K − x moving second
    /// if x ≤ `right` and Right's own move in −x, to a simpler number, gives her `left` or less to beat.
    pub(super) fn floor(&self) -> Floor {
        let mut floor = [0; 2 * LANES];
        for (lane, switch) in SWITCHES.into_iter().enumerate() {
            let (mut left, mut right) = (self.left[lane], self.right[lane]);
            if lane > 0 {
                (left, right) = (left.max(floor[0] + switch), right.min(floor[LANES] - switch));
            }
            (floor[lane], floor[LANES + lane]) = if left < right {
                let number = simplest(left, right);
                (number, number - 1)
            } else {
                (right, left)
            };
        }
        Floor(Quads::new(floor))
    }
}

/// The simplest number that is above `low` and at most `high`.
fn simplest(low: i16, high: i16) -> i16 {
    let nearest_integer = if high < 0 { high & -ONE } else { ((low & -ONE) + ONE).max(0) };
    if low < nearest_integer && nearest_integer <= high {
        return nearest_integer;
    }
    // No integer lies between, so the two agree down to some bit of their fractions.
    high & (-1 << (low ^ high).ilog2())
}

impl Floor {
    /// The floor of 0: each switch is a little more than −t, and Left can move it to t.
    pub(super) const ZERO: Self =
        Self(Quads::new([0, -1, -ONE / 2 - 1, -ONE - 1, -1, 0, ONE / 2, ONE]));

    #[inline(always)]
    pub(super) fn bounds(self) -> [i16; 2 * LANES] {
        self.0.lanes()
    }

    /// The floor of this game plus a number.
    #[inline(always)]
    pub(super) fn raised(self, number: i16) -> Self {
        Self(self.0.sum(Quads::new([number; 2 * LANES])))
    }

    /// The better of two floors of one game.
    #[inline(always)]
    pub(super) fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// A floor of the sum. A companion may go with either game, or with neither while the two share
    /// another. Left moves first in at most one part, and answers Right in the rest.
    #[inline(always)]
    pub(super) fn plus(self, Self(other): Self) -> Self {
        let (own, own_second, other_second) = (self.0, self.0.first_twice(), other.first_twice());
        let shared = own.sum(other_second).max(own_second.sum(other)).greatest();
        let with_own = own.sum(other_second.leaders()).max(own_second.sum(other.leaders()));
        let with_other = other.sum(own_second.leaders()).max(other_second.sum(own.leaders()));
        Self(shared.sum(Self::ZERO.0.first_twice()).max(with_own).max(with_other))
    }

    /// Whether Left is sure to win the sum of the two games moving first.
    #[inline(always)]
    pub(super) fn wins_first_with(self, other: Self) -> bool {
        self.0.sum(other.0.swapped()).reaches_zero()
    }

    /// A number x such that Left wins the sum of the two games, less x, moving first.
    #[inline(always)]
    pub(super) fn margin_with(self, other: Self) -> i16 {
        let sums = self.0.sum(other.0.swapped());
        sums.max(sums.swapped()).greatest().lanes()[0]
    }

    /// Whether Left is sure to win the sum of the two games moving second.
    #[inline(always)]
    pub(super) fn wins_second_with(self, other: Self) -> bool {
        self.0.sum(other.0).first_twice().reaches_zero()
    }

    /// A number that G is at least.
    #[inline(always)]
    pub(super) fn moving_second(self) -> i16 {
        self.bounds()[0]
    }

    /// A number x such that Left wins G − x moving first.
    #[inline(always)]
    pub(super) fn moving_first(self) -> i16 {
        self.bounds()[LANES]
    }
}
