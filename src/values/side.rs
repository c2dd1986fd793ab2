//! The two players, so that each rule is written once for both.

use std::ops::{Neg, Not};

/// Left or Right. Arrays of two hold Left's part first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Left,
    Right,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// `amount` as this player sees it: more is better.
    #[inline(always)]
    pub(super) fn view<T: Neg<Output = T>>(self, amount: T) -> T {
        match self {
            Self::Left => amount,
            Self::Right => -amount,
        }
    }

    /// This player's part and the opponent's, with Left's first. It is its own inverse.
    #[inline(always)]
    pub(super) fn arrange<T>(self, [own, other]: [T; 2]) -> [T; 2] {
        match self {
            Self::Left => [own, other],
            Self::Right => [other, own],
        }
    }
}

impl Not for Side {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}
