//! A number plus ups plus a nimber: the values that have a closed form.

use std::ops::Neg;

use super::dyadic::{Dyadic, ONE};
use super::side::Side;
use super::stop::MarkedStop;
use crate::{Error, Result};

/// The most ups, and the greatest nimber.
pub(super) const LIMIT: u32 = 1 << 31;

/// The value `number + ups·↑ + *star`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Nus {
    pub(super) number: Dyadic,
    pub(super) ups: i64,
    pub(super) star: u32,
}

impl Nus {
    pub(super) fn new(number: Dyadic, ups: i64, star: u32) -> Self {
        Self { number, ups, star }
    }

    pub(super) fn is_number(self) -> bool {
        self.ups == 0 && self.star == 0
    }

    /// The greater of its count of ups or downs, and its nimber.
    pub(super) fn size(self) -> u64 {
        self.ups.unsigned_abs().max(self.star.into())
    }

    pub(super) fn within_limits(self) -> Result<Self> {
        if self.size() <= LIMIT.into() { Ok(self) } else { Err(too_many()) }
    }

    pub(super) fn checked_add(self, other: Self) -> Result<Self> {
        let number = self.number.checked_add(other.number)?;
        Self::new(number, self.ups + other.ups, self.star ^ other.star).within_limits()
    }

    pub(super) fn le(self, other: Self) -> bool {
        if self.number == other.number {
            Self::new(Dyadic::ZERO, other.ups - self.ups, self.star ^ other.star).survives()
        } else {
            self.number < other.number
        }
    }

    /// Whether the infinitesimal part is at least 0.
    fn survives(self) -> bool {
        self.is_number() || self.ups > 1 || (self.ups == 1 && self.star != 1)
    }

    pub(super) fn stops(self) -> [MarkedStop; 2] {
        let mark = |above| if above { MarkedStop::above } else { MarkedStop::below };
        [mark(!(-self).survives())(self.number), mark(self.survives())(self.number)]
    }

    /// The options of the canonical form.
    pub(super) fn options(self, side: Side) -> impl Iterator<Item = Self> {
        let nimbers = match (side.view(self.ups), self.star) {
            (0, star) => star,
            (1, 1) => 2,
            (1.., _) | (-1, 1) => 1,
            _ => 0,
        };
        let single = if self.is_number() {
            let step = ONE / i128::from(self.number.denominator());
            let exists = !self.number.is_integer() || side.view(self.number) > Dyadic::ZERO;
            exists.then(|| Dyadic(self.number.0 - side.view(step)).into())
        } else {
            let fewer = || Self::new(self.number, self.ups - self.ups.signum(), self.star ^ 1);
            (nimbers == 0).then(fewer)
        };
        (0..nimbers).map(move |star| Self::new(self.number, 0, star)).chain(single)
    }

    /// The value whose canonical form has these options, if it has a closed form and is no number.
    pub(super) fn from_options(options: [&[Self]; 2]) -> Option<Self> {
        let number = options[0].first()?.number;
        let is_nimber = |list: &[Self]| {
            let belongs =
                |o: &Self| o.number == number && o.ups == 0 && list.len() > o.star as usize;
            list.iter().all(belongs).then_some(list.len() as u32)
        };
        Side::BOTH.into_iter().find_map(|side| {
            let [own, other] = side.arrange(options);
            match (is_nimber(own)?, is_nimber(other), other) {
                (star, Some(same), _) if star == same => Some(Self::new(number, 0, star)),
                (2, Some(1), _) => Some(Self::new(number, side.view(1), 1)),
                (1, _, [only]) if only.number == number && side.view(only.ups) >= 0 => {
                    Some(Self::new(number, only.ups + side.view(1), only.star ^ 1))
                }
                _ => None,
            }
        })
    }

    pub(super) fn birthday(self) -> u64 {
        let infinitesimal = match self.ups.unsigned_abs() {
            0 => self.star.into(),
            // Each up is one level, down to a nimber; ↑ and ↑* both end in `*`.
            ups => ups + (u64::from(self.star) ^ (ups & 1)).max(1),
        };
        self.number.birthday() + infinitesimal
    }
}

pub(super) fn too_many() -> Error {
    Error::input("overflow: ups and nimbers would pass the limit of 2^31")
}

impl From<Dyadic> for Nus {
    fn from(number: Dyadic) -> Self {
        Self::new(number, 0, 0)
    }
}

impl Neg for Nus {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.number, -self.ups, self.star)
    }
}
