//! Exact dyadic rationals.

use std::fmt;
use std::ops::Neg;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Result};

/// The binary digits after the point.
pub(super) const FRACTION_BITS: u32 = 62;

/// The number 1, in units.
pub(super) const ONE: i128 = 1 << FRACTION_BITS;

/// A fraction with a numerator of at most 63 bits, and a power of two up to 2⁶² below it.
///
/// It is kept as a count of *units* of 2⁻⁶², so that order and addition are those of integers.
///
/// ```
/// use lastmove::values::Dyadic;
///
/// let sum = Dyadic::new(3, 8)?.checked_add(Dyadic::from(-1))?;
/// assert_eq!(sum.to_string(), "-5/8");
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dyadic(pub(super) i128);

impl Dyadic {
    /// Nought.
    pub const ZERO: Self = Self(0);

    /// The fraction `numerator / denominator`.
    ///
    /// # Errors
    /// If the denominator is not a power of two, or the fraction is past the limits.
    pub fn new(numerator: i64, denominator: u64) -> Result<Self> {
        if !denominator.is_power_of_two() {
            return Err(Error::input(format!("{denominator} is not a power of two")));
        }
        let scaled = i128::from(numerator) << FRACTION_BITS;
        if scaled.trailing_zeros() < denominator.ilog2() {
            return Err(too_fine());
        }
        Self::from_units(scaled >> denominator.ilog2())
    }

    pub(super) fn from_units(units: i128) -> Result<Self> {
        let numerator = units >> Self(units).spare_bits();
        if numerator.unsigned_abs() >> 63 == 0 { Ok(Self(units)) } else { Err(too_large()) }
    }

    /// The numerator, in lowest terms.
    pub fn numerator(self) -> i64 {
        (self.0 >> self.spare_bits()) as i64
    }

    /// The denominator, in lowest terms.
    pub fn denominator(self) -> u64 {
        1 << (FRACTION_BITS - self.spare_bits())
    }

    /// Whether the denominator is 1.
    pub fn is_integer(self) -> bool {
        self.denominator() == 1
    }

    /// The sum.
    ///
    /// # Errors
    /// If its numerator needs more than 63 bits.
    pub fn checked_add(self, other: Self) -> Result<Self> {
        Self::from_units(self.0 + other.0)
    }

    /// The nearest floating-point number.
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / ONE as f64
    }

    /// A checkpoint holds the numerator and the denominator, by `#[serde(with = "Dyadic")]`.
    pub(crate) fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.numerator(), self.denominator()).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(stored: D) -> Result<Self, D::Error> {
        let (numerator, denominator) = Deserialize::deserialize(stored)?;
        Self::new(numerator, denominator).map_err(de::Error::custom)
    }

    /// The day on which this number is born.
    pub(super) fn birthday(self) -> u64 {
        let whole = (self.0.unsigned_abs() >> FRACTION_BITS) as u64;
        if self.is_integer() { whole } else { whole + 1 + u64::from(self.denominator().ilog2()) }
    }

    /// How many of the last binary digits after the point are 0.
    fn spare_bits(self) -> u32 {
        self.0.trailing_zeros().min(FRACTION_BITS)
    }
}

pub(super) fn too_large() -> Error {
    Error::input("overflow: a numerator would pass the limit of 63 bits")
}

pub(super) fn too_fine() -> Error {
    Error::input("overflow: a denominator would pass the limit of 2^62")
}

impl From<i32> for Dyadic {
    fn from(integer: i32) -> Self {
        Self(i128::from(integer) << FRACTION_BITS)
    }
}

impl Neg for Dyadic {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator() {
            1 => write!(f, "{}", self.numerator()),
            denominator => write!(f, "{}/{denominator}", self.numerator()),
        }
    }
}

impl fmt::Debug for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
