//! What GAP and its package NumericalSgps print, and what their users type.

use std::iter;

use super::position::MOST_MULTIPLICITY;
use crate::{Error, Result};

/// The functions whose arguments are generators.
const CONSTRUCTORS: [&str; 3] = [
    "NumericalSemigroup",
    "NumericalSemigroupByGenerators",
    "NumericalSemigroupByMinimalGenerators",
];

/// The arguments of `S := NumericalSemigroup( [ 4, 6, 9 ] );`, or the value in `L := [ 4, 6, 9 ];`.
/// Any other `text` comes back as it is.
///
/// # Errors
/// If it gives a semigroup by something other than its generators.
pub(super) fn generators_in(text: &str) -> Result<&str> {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let value = text.strip_prefix("gap>").unwrap_or(text);
    let value = match value.split_once(":=") {
        Some((name, value)) if is_name(name.trim()) => value,
        _ => value,
    };
    let value = value.trim_start().trim_end_matches([';', ',', ' ']);
    let call = value.split_once('(').filter(|(name, _)| name.starts_with("NumericalSemigroup"));
    let described = value.starts_with('<') && value.contains("umerical semigroup");
    match call {
        Some((name, arguments)) if CONSTRUCTORS.contains(&name.trim_end()) => {
            let unclosed = || Error::input("`(` is never closed");
            Ok(arguments.strip_suffix(')').ok_or_else(unclosed)?.trim())
        }
        None if !described => Ok(value),
        _ => Err(Error::input(
            "this gives a semigroup of GAP without its generators: print `MinimalGenerators` of it",
        )),
    }
}

/// The numbers of the range `[ first .. last ]` or `[ first, second .. last ]`, less some that are
/// sums of the others.
///
/// # Errors
/// If it is no range of GAP, or it is empty.
pub(super) fn range(starts: &[u32], ends: &[u32]) -> Result<Vec<u32>> {
    let (first, second, last) = match (starts, ends) {
        (&[first], &[last]) => (first, first + 1, last),
        (&[first, second], &[last]) => (first, second, last),
        _ => return Err(Error::input("a range is `[ 4 .. 7 ]`, or `[ 3, 5 .. 9 ]` with a step")),
    };
    let (step, least, most) = (first.abs_diff(second), first.min(last), first.max(last));
    if step == 0
        || (most - least) % step != 0
        || (first != last && (second < first) != (last < first))
    {
        return Err(Error::input(format!("steps from {first} to {second} never reach {last}")));
    }
    // After `least` steps the residues of `least` repeat, so no later number is a minimal generator.
    // No position has a smallest generator that calls for more.
    let numbers = iter::successors(Some(least), |number| number.checked_add(step));
    let needed = least.min(MOST_MULTIPLICITY) as usize;
    Ok(numbers.take_while(|&number| number <= most).take(needed).collect())
}
