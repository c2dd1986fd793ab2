//! Counts semigroups without visiting them.
//!
//! The semigroups of a [family](super::branch) are the ways to choose, among its open numbers, a set
//! of gaps that is closed downwards: an [order ideal](super::ideals).

use std::sync::Mutex;

use super::branch::{Branch, least_genus};
use super::growth::counting_work;
use super::ideals::IdealCounter;
use super::scope::{Counts, Invariant, Tally};
use super::{BINOMIALS, BOTH_ENDS, CensusOptions, Counters, GenusTotals};
use crate::bits::{Bits, Words};
use crate::census::{Driver, Listing, Stage, expect_possible, shares};
use crate::run::{Run, lock};
use crate::{Halt, Result};

/// The most small numbers whose choices are listed at once.
const MOST_INDEPENDENT: u32 = 9;

/// How many such lists are counted between two looks at the stop flag.
const LISTS_PER_CHECK: u32 = 16;

/// Counts each Frobenius number as a stage. Genus g is whole after 2g − 1, the last that it has.
pub(super) fn count(
    options: &CensusOptions,
    run: &Run,
    driver: &mut Driver,
) -> Result<Vec<GenusTotals>> {
    let (max_genus, numbers) = (options.last_genus(), 1..=options.last_frobenius());
    let mut tally = Tally::new(options, [BINOMIALS, BOTH_ENDS]);
    let works = numbers.clone().map(|frobenius| counting_work(frobenius, max_genus));
    for (frobenius, share) in numbers.zip(shares(works)) {
        let (genus, units) = (least_genus(frobenius), units(frobenius, options));
        let spare = Mutex::new(Vec::new());
        let compute = |unit: usize, _: &mut Listing| {
            let new = || IdealCounter::new(max_genus - genus, options.shortcuts);
            let mut ideals = { lock(&spare).pop() }.unwrap_or_else(new);
            let counted = count_unit(&units[unit], &mut ideals, run)?;
            lock(&spare).push(ideals);
            Ok(counted)
        };
        let stage = Stage::split(format!("Frobenius number {frobenius} to genus {max_genus}"))
            .with_share(share);
        driver.stage_by_unit(stage, units.len(), compute, |unit, (by_genus, spent)| {
            for (genus, semigroups) in (genus..).zip(by_genus) {
                expect_possible(genus <= max_genus || semigroups == 0)?;
                tally.add(&units[unit], genus, Counts { semigroups, ..Counts::default() });
            }
            tally.counters += spent;
            Ok(())
        })?;
        tally.close(Invariant::Frobenius, frobenius, driver)?;
        tally.close(Invariant::Genus, frobenius.div_ceil(2), driver)?;
    }
    tally.finish(driver)
}

/// The units of work for F. Both their number and their size grow slowly with F.
fn units(frobenius: u32, options: &CensusOptions) -> Vec<Branch<Words<3>>> {
    let most_open = (frobenius / 8).max(12);
    let parts = |root: Branch<_>| root.parts(&|branch| branch.open_small_numbers() <= most_open);
    options.roots(frobenius).into_iter().flat_map(parts).collect()
}

/// The semigroups of a unit by genus, from that of its enders to the largest.
fn count_unit(
    unit: &Branch<Words<3>>,
    ideals: &mut IdealCounter,
    run: &Run,
) -> Result<(Vec<u128>, Counters), Halt> {
    match unit.frobenius() {
        0..128 => add_families(unit.resized::<u128>(), ideals, run)?,
        _ => add_families(*unit, ideals, run)?,
    }
    let (by_genus, counters) = ideals.take();
    run.progress().add_states(counters.states);
    Ok((by_genus, counters))
}

/// Most families differ only in small numbers that lie less than half the multiplicity below F/2. Such
/// a number rules out no other small one, and brings none with it. So every choice of them is a family,
/// and a list of all is made by doubling.
fn add_families<B: Bits>(
    unit: Branch<B>,
    ideals: &mut IdealCounter,
    run: &Run,
) -> Result<(), Halt> {
    let low_bits = |set: B| u128::from(set.word(1)) << 64 | u128::from(set.word(0));
    let (frobenius, half) = (unit.frobenius(), least_genus(unit.frobenius()));
    let is_independent = |branch: &Branch<B>| match branch.open().first() {
        Some(least) if least < half => {
            frobenius - 2 * least < branch.least_member().min(least)
                && branch.open_small_numbers() <= MOST_INDEPENDENT
        }
        _ => true,
    };
    let (mut families, mut lists) = (Vec::new(), 0_u32);
    run.backend().dispatch(
        #[inline(always)]
        || {
            unit.split(
                is_independent,
                #[inline(always)]
                |branch: Branch<B>| {
                    families.clear();
                    families.push((low_bits(branch.members()), low_bits(branch.open() >> half)));
                    // F/2 is a gap, or else F would be a member.
                    for number in
                        (low_bits(branch.open()) & u128::below(frobenius.div_ceil(2))).ones()
                    {
                        let without = families.len();
                        families.extend_from_within(..);
                        for (members, open) in &mut families[without..] {
                            *members = members.with(number);
                            *open &= !(*members >> (half - number)).with(frobenius - number - half);
                        }
                    }
                    let gaps = branch.extra_gaps();
                    for &(members, open) in &families {
                        ideals.add_family(members.without(0), open, gaps);
                    }
                    lists += 1;
                    if lists.is_multiple_of(LISTS_PER_CHECK) { run.check() } else { Ok(()) }
                },
            )
        },
    )
}
