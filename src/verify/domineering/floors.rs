//! Lower bounds on a game beside each of eight *companions*, the sums of ∗, ±½ and ±1.
//!
//! Each companion is its own negative. So with a bit for each of the three, two companions add by
//! exclusive or.

use std::array::from_fn;

/// The number 1. Bounds are multiples of its 32nd part.
const ONE: i16 = 32;

/// Bit `i` of a companion stands for the switch {t | −t} with the `i`th t.
const SWITCHES: [i16; 3] = [0, ONE / 2, ONE];

/// For a game G and each companion H, numbers x such that Left wins G + H − x, moving second and
/// moving first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Floor {
    pub(super) second: [i16; 8],
    pub(super) first: [i16; 8],
}

impl Floor {
    /// The floor of the game whose options have these floors.
    ///
    /// Let some Left option of K = G + H be at least `low`, and let Left, moving first, win each Right
    /// option less `high`. Then she wins K − `low` moving first. If `high` ≤ `low` she wins K − `high`
    /// moving second: Right's move in the number leaves less than `low` to beat. Otherwise the same holds
    /// for the simplest number above `low` and up to `high`, where his move leaves `low` or less.
    pub(super) fn of_options(left: &[Self], right: &[Self]) -> Self {
        let (mut second, mut first) = ([0; 8], [0; 8]);
        for h in 0..8 {
            let mut low = left.iter().map(|option| option.second[h]).max().unwrap_or(-i16::MAX);
            let mut high = right.iter().map(|option| option.first[h]).min().unwrap_or(i16::MAX);
            for bit in (0..3).filter(|bit| h >> bit & 1 == 1) {
                low = low.max(second[h ^ 1 << bit] + SWITCHES[bit]);
                high = high.min(first[h ^ 1 << bit] - SWITCHES[bit]);
            }
            (second[h], first[h]) = match simplest(low, high) {
                Some(number) => (number, number - 1),
                None => (high, low),
            };
        }
        Self { second, first }
    }

    /// The floor of this game plus an integer.
    pub(super) fn raised(self, integer: i16) -> Self {
        let raise = |bound| bound + integer * ONE;
        Self { second: self.second.map(raise), first: self.first.map(raise) }
    }

    /// The floor of the sum. The two games divide each companion between them, and Left moves first
    /// in at most one.
    pub(super) fn plus(&self, other: &Self) -> Self {
        let best = |a: &[i16; 8], b: &[i16; 8]| -> [i16; 8] {
            from_fn(|h| (0..8).fold(i16::MIN, |best, k| best.max(a[h ^ k] + b[k])))
        };
        let firsts = [best(&self.first, &other.second), best(&self.second, &other.first)];
        let first = from_fn(|h| firsts[0][h].max(firsts[1][h]));
        Self { second: best(&self.second, &other.second), first }
    }

    pub(super) fn wins(&self, left_starts: bool) -> bool {
        (if left_starts { self.first[0] } else { self.second[0] }) >= 0
    }
}

/// The simplest number above `low` and up to `high`, if there is any.
fn simplest(low: i16, high: i16) -> Option<i16> {
    // Of the multiples of the largest step that has any there, it is the nearest to 0.
    [ONE, 16, 8, 4, 2, 1].into_iter().find_map(|step| {
        let (least, most) = (low.div_euclid(step) + 1, high.div_euclid(step));
        (least <= most).then(|| 0.clamp(least, most) * step)
    })
}
