//! Numbers as people write them: `12`, `3/8`, `0.75` and `2½`.

use num_bigint::BigUint;

use super::scanner::{EIGHTHS, Scanner};
use crate::values::dyadic::{self, Dyadic, FRACTION_BITS, ONE};
use crate::{Error, Result};

/// Fractions are reduced before the limits apply, but not from terms longer than this.
const MOST_DIGITS: usize = 1000;

pub(super) fn starts_number(symbol: u8) -> bool {
    symbol.is_ascii_digit() || eighths(symbol).is_some()
}

fn eighths(symbol: u8) -> Option<u8> {
    symbol.checked_sub(EIGHTHS).filter(|&eighths| eighths < 8)
}

/// Reads the number that starts at the next symbol.
pub(super) fn read(scanner: &mut Scanner) -> Result<Dyadic> {
    let column = scanner.column() as usize;
    read_unplaced(scanner).map_err(|error| error.at_column(column))
}

fn read_unplaced(scanner: &mut Scanner) -> Result<Dyadic> {
    let mut digits = scanner.take_while(u8::is_ascii_digit).to_vec();
    if let Some(eighths) = eighths(scanner.peek()) {
        scanner.advance(1);
        quotient(natural(&digits)? * 8_u8 + eighths, &8_u8.into())
    } else if matches!(scanner.rest(), [b'.', b'0'..=b'9', ..]) {
        scanner.advance(1);
        let decimals = scanner.take_while(u8::is_ascii_digit);
        let places = decimals.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1);
        digits.extend(&decimals[..places]);
        let mut power_of_ten = vec![b'0'; places + 1];
        power_of_ten[0] = b'1';
        quotient(natural(&digits)?, &natural(&power_of_ten)?)
    } else if scanner.peek_past_spaces() == b'/' {
        scanner.skip_spaces();
        scanner.advance(1);
        scanner.skip_spaces();
        if !scanner.peek().is_ascii_digit() {
            return Err(scanner.error("missing denominator: `/` takes a positive whole number"));
        }
        quotient(natural(&digits)?, &natural(scanner.take_while(u8::is_ascii_digit))?)
    } else {
        Dyadic::from_units(i128::from(count(&digits)) * ONE)
    }
}

/// The number that `digits` spell, or `u64::MAX` if it is greater.
pub(super) fn count(digits: &[u8]) -> u64 {
    digits
        .iter()
        .fold(0, |n: u64, digit| n.saturating_mul(10).saturating_add((digit - b'0').into()))
}

fn natural(digits: &[u8]) -> Result<BigUint> {
    let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
    if digits.len() - zeros > MOST_DIGITS {
        return Err(Error::input("overflow: a numerator has at most 63 bits, a denominator 62"));
    }
    Ok(BigUint::parse_bytes(&digits[zeros..], 10).unwrap_or_default())
}

fn quotient(numerator: BigUint, denominator: &BigUint) -> Result<Dyadic> {
    let twos = denominator.trailing_zeros().ok_or_else(|| Error::input("zero denominator"))?;
    if &numerator % (denominator >> twos) != BigUint::ZERO {
        return Err(Error::input("not dyadic: the denominator must reduce to a power of two"));
    }
    let scaled = numerator << FRACTION_BITS;
    if &scaled % denominator != BigUint::ZERO {
        return Err(dyadic::too_fine());
    }
    Dyadic::from_units(i128::try_from(scaled / denominator).map_err(|_| dyadic::too_large())?)
}
