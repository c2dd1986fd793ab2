//! Exact fractions whose arithmetic gives `None` where it would overflow.

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedMul};

/// A fraction in lowest terms. Neither part is ever `i128::MIN`, so each can be negated.
pub(crate) type Fraction = Ratio<i128>;

/// Reads `7`, `-3/2` or `0.25`.
pub(crate) fn parse(text: &str) -> Option<Fraction> {
    let part = |digits: &str| digits.parse().ok().filter(|&part| part != i128::MIN);
    if let Some((numerator, denominator)) = text.split_once('/') {
        return Some(Ratio::new(part(numerator)?, part(denominator).filter(|&part| part != 0)?));
    }
    let Some((whole, decimals)) = text.split_once('.') else { return part(text).map(Ratio::from) };
    if !decimals.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let scale = 10_i128.checked_pow(decimals.len().try_into().ok()?)?;
    Some(Ratio::new(part(&format!("{whole}{decimals}"))?, scale))
}

/// The float that is nearest to `7` or `-3/2`, if its parts are floats.
pub(in crate::report) fn parse_rounded(text: &str) -> Option<f64> {
    let part = |digits: &str| {
        digits.parse().map_or_else(|_| digits.parse().ok(), |it: i32| Some(it.into()))
    };
    match text.bytes().position(|byte| byte == b'/') {
        Some(bar) => Some(part(&text[..bar])? / part(&text[bar + 1..])?),
        None => part(text),
    }
}

pub(crate) fn rounded(a: Fraction) -> f64 {
    *a.numer() as f64 / *a.denom() as f64
}

/// The simple fraction that rounds to `number`, by its continued fraction.
pub(in crate::report) fn of_rounded(number: f64) -> Option<Fraction> {
    let simple = Ratio::<i64>::approximate_float(number)?;
    Some(Ratio::new((*simple.numer()).into(), (*simple.denom()).into()))
}

/// Unlike [`Ratio::floor`], it cannot overflow.
pub(super) fn floor(a: Fraction) -> Fraction {
    a.numer().div_euclid(*a.denom()).into()
}

pub(super) fn sum(a: Fraction, b: Fraction) -> Option<Fraction> {
    a.checked_add(&b).filter(|sum| *sum.numer() != i128::MIN)
}

pub(super) fn product(a: Fraction, b: Fraction) -> Option<Fraction> {
    a.checked_mul(&b).filter(|product| *product.numer() != i128::MIN)
}

/// The remainder that has the sign of `b`, which is not 0.
pub(super) fn modulo(a: Fraction, b: Fraction) -> Option<Fraction> {
    sum(a, -product(floor(product(a, b.recip())?), b)?)
}
