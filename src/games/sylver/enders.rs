//! The enders of one genus, enumerated directly.
//!
//! An ender of genus g has the Frobenius number F = 2g − 1 or 2g − 2, and above F/2 it holds x
//! exactly when it lacks F − x. So its members below F/2 determine it, and they may be any set that
//! is closed under addition and has no sum equal to F. The census's decision tree finds them.

use super::Position;
use super::census::branch::ender_gaps;
use super::position::generators_of;
use crate::{Error, Result};

/// The gaps of an ender of this genus still fit in 128 bits.
const MAX_GENUS: u32 = 64;

/// The enders (irreducible numerical semigroups) of exactly this genus, in the order of their generators.
///
/// ```
/// let enders: Vec<String> = lastmove::games::sylver::enders(3)?.map(|ender| ender.to_string()).collect();
/// assert_eq!(enders, ["{2,7}", "{3,4}", "{3,5,7}"]);
/// # Ok::<(), lastmove::Error>(())
/// ```
///
/// # Errors
/// If the genus is above 64.
pub fn enders(genus: u32) -> Result<impl Iterator<Item = Position>> {
    if genus > MAX_GENUS {
        return Err(Error::input(format!(
            "genus {genus} is past the limit of {MAX_GENUS} for listing enders"
        )));
    }
    let walk = |less: u32| ender_gaps((2 * genus).saturating_sub(less)).peekable();
    let (mut symmetric, mut pseudo_symmetric) = (walk(1), walk(2));
    // Of two semigroups, the one that holds the least number on which they differ comes first.
    let merged = std::iter::from_fn(move || match (symmetric.peek(), pseudo_symmetric.peek()) {
        (Some(one), Some(other)) if other.reverse_bits() < one.reverse_bits() => {
            pseudo_symmetric.next()
        }
        _ => symmetric.next().or_else(|| pseudo_symmetric.next()),
    });
    Ok(merged.map(|gaps| Position::new(generators_of(gaps)).expect("these are within the limits")))
}
