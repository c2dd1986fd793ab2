//! Exact fractions whose arithmetic reports overflow.

use std::cmp::Ordering;

/// A fraction in lowest terms, with a positive denominator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fraction {
    numerator: i128,
    denominator: i128,
}

impl Fraction {
    pub(crate) const fn integer(numerator: i128) -> Self {
        Self { numerator, denominator: 1 }
    }

    /// `None` if the denominator is zero, or if either part is `i128::MIN`.
    fn new(numerator: i128, denominator: i128) -> Option<Self> {
        let (mut divisor, mut rest) = (numerator.checked_abs()?, denominator.checked_abs()?);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let divisor = divisor * denominator.signum();
        Some(Self {
            numerator: numerator.checked_div(divisor)?,
            denominator: denominator / divisor,
        })
    }

    /// Reads `7`, `-3/2` or `0.25`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if let Some((numerator, denominator)) = text.split_once('/') {
            return Self::new(numerator.parse().ok()?, denominator.parse().ok()?);
        }
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        if !decimals.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let scale = 10_i128.checked_pow(decimals.len().try_into().ok()?)?;
        Self::new(format!("{whole}{decimals}").parse().ok()?, scale)
    }

    pub(crate) const fn is_zero(self) -> bool {
        self.numerator == 0
    }

    pub(crate) fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    pub(crate) const fn negated(self) -> Self {
        Self { numerator: -self.numerator, ..self }
    }

    pub(crate) const fn abs(self) -> Self {
        Self { numerator: self.numerator.abs(), ..self }
    }

    pub(crate) const fn floor(self) -> Self {
        Self::integer(self.numerator.div_euclid(self.denominator))
    }

    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        let left = self.numerator.checked_mul(other.denominator)?;
        let right = other.numerator.checked_mul(self.denominator)?;
        Self::new(left.checked_add(right)?, self.denominator.checked_mul(other.denominator)?)
    }

    pub(crate) fn times(self, other: Self) -> Option<Self> {
        Self::new(
            self.numerator.checked_mul(other.numerator)?,
            self.denominator.checked_mul(other.denominator)?,
        )
    }

    pub(crate) fn over(self, other: Self) -> Option<Self> {
        self.times(Self::new(other.denominator, other.numerator)?)
    }

    /// The remainder that has the sign of `other`.
    pub(crate) fn modulo(self, other: Self) -> Option<Self> {
        self.plus(self.over(other)?.floor().times(other)?.negated())
    }
}

/// Compares the continued fractions term by term, which cannot overflow.
impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        let (mut left, mut right) = (*self, *other);
        loop {
            let [left_rest, right_rest] =
                [left, right].map(|side| side.numerator.rem_euclid(side.denominator));
            let wholes = left.floor().numerator.cmp(&right.floor().numerator);
            if wholes.is_ne() || left_rest == 0 || right_rest == 0 {
                return wholes.then(left_rest.cmp(&right_rest));
            }
            (left, right) = (
                Self { numerator: right.denominator, denominator: right_rest },
                Self { numerator: left.denominator, denominator: left_rest },
            );
        }
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
