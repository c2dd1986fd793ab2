//! Marked stops: cuts in the line of numbers, which say how a game compares with every number.

use std::fmt;
use std::ops::Neg;

use super::dyadic::{self, Dyadic, FRACTION_BITS, ONE};
use crate::Result;
use crate::game::Outcome;

/// A key tells apart the multiples of 2⁻⁷.
const KEY_SHIFT: u32 = FRACTION_BITS - 7;

/// The key of everything above about 64.
const GREATEST_KEY: i128 = i16::MAX as i128 - 1;

/// The number at which best play stops, and who is then to move.
///
/// It is `x-`, just below the number x, if Left is to move there, and `x+` if Right is. A game is at
/// most x exactly when its left stop is at most `x-`, and at least x exactly when its right stop is
/// at least `x+`.
///
/// It is kept as four times the number's units, less or plus 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MarkedStop(pub(super) i128);

impl MarkedStop {
    pub(super) fn below(number: Dyadic) -> Self {
        Self(4 * number.0 - 1)
    }

    pub(super) fn above(number: Dyadic) -> Self {
        Self(4 * number.0 + 1)
    }

    /// The stop without its mark.
    pub fn number(self) -> Dyadic {
        Dyadic((self.0 + 1) >> 2)
    }

    /// Whether the mark is `+`: Left has moved last.
    pub fn is_above(self) -> bool {
        self.0 & 3 == 1
    }

    /// Who wins a game with this left and this right stop.
    pub(crate) fn outcome((left, right): (Self, Self)) -> Outcome {
        Outcome::of_starters(left.0 > 0, right.0 < 0)
    }

    /// Sixteen bits whose order never contradicts that of the stops, and which negate with them.
    ///
    /// An odd key is *exact*, and names one stop. An even key is *rough*: it stands for all stops
    /// between two multiples of 2⁻⁷, or for all that are very large.
    pub(super) fn key(self) -> i16 {
        let units = self.number().0;
        let within = match (units.trailing_zeros() >= KEY_SHIFT, self.is_above()) {
            (true, true) => 1,
            (true, false) => -1,
            (false, _) => 2,
        };
        (4 * (units >> KEY_SHIFT) + within).clamp(-GREATEST_KEY, GREATEST_KEY) as i16
    }

    /// The stop that `key` names, if it is exact.
    #[inline]
    pub(super) fn from_key(key: i16) -> Option<Self> {
        let number = Dyadic(((i128::from(key) + 1) >> 2) << KEY_SHIFT);
        is_exact(key).then(|| if key & 3 == 1 { Self::above(number) } else { Self::below(number) })
    }
}

#[inline(always)]
pub(super) fn is_exact(key: i16) -> bool {
    key & 1 == 1
}

/// The simplest number above `low` and below `high`. A missing end is no bound.
pub(super) fn simplest_between(
    low: Option<MarkedStop>,
    high: Option<MarkedStop>,
) -> Result<Dyadic> {
    let least = low.map_or(-i128::MAX, |low| (low.0 >> 2) + 1);
    let greatest = high.map_or(i128::MAX, |high| high.0 >> 2);
    let simplest_positive = |least: i128, greatest: i128| {
        let integer = (least + ONE - 1) & -ONE;
        if integer <= greatest {
            return integer;
        }
        let first_difference = ((least - 1) ^ greatest).ilog2();
        greatest >> first_difference << first_difference
    };
    if least > greatest {
        Err(dyadic::too_fine())
    } else if least > 0 {
        Dyadic::from_units(simplest_positive(least, greatest))
    } else if greatest < 0 {
        Dyadic::from_units(-simplest_positive(-greatest, -least))
    } else {
        Ok(Dyadic::ZERO)
    }
}

impl Neg for MarkedStop {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for MarkedStop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number(), if self.is_above() { '+' } else { '-' })
    }
}

impl fmt::Debug for MarkedStop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_the_order_and_exact_keys_name_their_stop() {
        let stops: Vec<MarkedStop> = (-40_000..=40_000)
            .map(|numerator| Dyadic::new(numerator, 512).unwrap())
            .flat_map(|number| [MarkedStop::below(number), MarkedStop::above(number)])
            .collect();
        assert!(stops.is_sorted_by_key(|stop| stop.key()));
        for stop in stops {
            assert_eq!((-stop).key(), -stop.key());
            assert!(MarkedStop::from_key(stop.key()).is_none_or(|named| named == stop), "{stop}");
        }
    }
}
