//! The units in which the semigroups of one genus are visited.

use super::CensusOptions;
use super::branch::{Branch, least_genus};
use crate::bits::Bits;

/// The most semigroups in a unit.
pub(super) const UNIT: f64 = (1 << 24) as f64;
/// In one that holds its rows.
pub(super) const LISTED_UNIT: f64 = (1 << 20) as f64;
/// In a listing that release 0.1.0 began, or in shards that may be merged with its shards.
pub(super) const SMALL_LISTED_UNIT: f64 = (1 << 13) as f64;

/// Branches of at most `most` semigroups of this genus, by Frobenius number.
pub(super) fn units<B: Bits>(genus: u32, most: f64, options: &CensusOptions) -> Vec<Branch<B>> {
    let is_small = |branch: &Branch<B>| {
        most_semigroups(branch, genus) <= most
            || (options.parts_by_multiplicity() && most_by_residues(branch) <= most)
    };
    let numbers = genus..=options.last_frobenius().min(2 * genus - 1);
    let roots = numbers.flat_map(|frobenius| options.roots(frobenius));
    let parts = roots.flat_map(|root| root.parts(&is_small));
    parts.filter(|branch| most_semigroups(branch, genus) > 0.0).collect()
}

/// A bound on the semigroups of this genus in a branch: each open number up to F/2 goes either way,
/// and the missing gaps are chosen among the larger ones. It is 0 only if there are none.
fn most_semigroups<B: Bits>(branch: &Branch<B>, genus: u32) -> f64 {
    let small = branch.open_small_numbers();
    let large = branch.open().count() - small;
    let gaps = if small > 0 { least_genus(branch.frobenius()) } else { branch.gaps().count() };
    let Some(missing) = genus.checked_sub(gaps).filter(|&missing| missing <= large) else {
        return 0.0;
    };
    let choices = (0..missing).fold(1.0, |ways, k| ways * f64::from(large - k) / f64::from(k + 1));
    (0..small).fold(choices, |ways, _| 2.0 * ways)
}

/// A bound that is closer where the multiplicity m is small: the gaps of each residue modulo m are its
/// least open numbers, and the genus tells how many one residue has.
fn most_by_residues<B: Bits>(branch: &Branch<B>) -> f64 {
    let mut choices = vec![1_u32; branch.least_member() as usize];
    for number in branch.open().ones() {
        choices[(number % branch.least_member()) as usize] += 1;
    }
    choices.sort_unstable();
    choices.into_iter().rev().skip(1).map(f64::from).product()
}
