//! Counts semigroups without visiting them.
//!
//! The semigroups of a [family](super::branch) are the ways to choose, among its open numbers, a set
//! of gaps that is closed downwards: an order ideal. An open number that is related to no other
//! open one is *free*.
//! The search decides related numbers until only free ones are left: with f of them and a gaps so
//! far, the branch holds C(f, k) semigroups with a + k gaps more than the family's ender.
//!
//! It decides the least open number or the greatest, whichever is related to more. The greatest is
//! often better: as a gap it makes gaps of all below it, which soon passes the largest genus.

use super::branch::{Branch, least_genus};
use super::{BINOMIALS, BOTH_ENDS, CensusOptions, Counters, GenusTotals, MOST_COUNTED_GENUS};
use crate::bits::{Bits, Words};
use crate::census::{Driver, Stage};
use crate::run::Run;
use crate::{Halt, Result};

/// More than the open numbers of any family.
const MOST_OPEN: usize = MOST_COUNTED_GENUS as usize;
/// How many families are counted between two looks at the stop flag.
const FAMILIES_PER_CHECK: u32 = 1024;

/// Counts each Frobenius number as a stage. Genus g is whole after 2g − 1, the last that it has.
pub(super) fn count(
    options: &CensusOptions,
    run: &Run,
    driver: &mut Driver,
) -> Result<Vec<GenusTotals>> {
    let max_genus = options.max_genus;
    let mut semigroups = vec![0; max_genus as usize + 1];
    let mut counters = Counters::default();
    let mut totals = Vec::new();
    for frobenius in 1..2 * max_genus {
        let genus = least_genus(frobenius);
        let units = units(frobenius);
        driver.stage(
            Stage::split(format!("Frobenius number {frobenius} to genus {max_genus}")),
            units.len(),
            |unit, _| Ok(count_unit(&units[unit], options, run)?),
            |(counts, spent)| {
                let sums = semigroups[genus as usize..].iter_mut();
                sums.zip(counts).for_each(|(sum, count)| *sum += count);
                counters += spent;
                Ok(())
            },
        )?;
        if frobenius % 2 == 1 {
            let semigroups = semigroups[genus as usize];
            let total = GenusTotals { genus, semigroups, irreducible: None, p_positions: None };
            let counters = std::mem::take(&mut counters);
            driver.total(counters.added_to(total.row(), [BINOMIALS, BOTH_ENDS], options))?;
            totals.push(total);
        }
    }
    Ok(totals)
}

/// The units of work for F. Both their number and their size grow slowly with F.
fn units(frobenius: u32) -> Vec<Branch<Words<3>>> {
    let most_open = (frobenius / 8).max(12);
    Branch::root(frobenius).parts(&|branch| branch.open_small_numbers() <= most_open)
}

/// The semigroups of a unit by genus, from that of its enders to the largest.
fn count_unit(
    unit: &Branch<Words<3>>,
    options: &CensusOptions,
    run: &Run,
) -> Result<(Vec<u128>, Counters), Halt> {
    let mut ideals = IdealCounter::new(options.max_genus - least_genus(unit.frobenius()), options);
    match unit.frobenius() {
        0..128 => ideals.add_unit(unit.resized::<u128>(), run)?,
        _ => ideals.add_unit(*unit, run)?,
    }
    run.progress().add_states(ideals.counters.states);
    Ok((ideals.by_extra_gaps(), ideals.counters))
}

/// Some semigroups of one family.
#[derive(Clone, Copy, Default)]
struct Subproblem<B> {
    open: B,
    /// The gaps decided so far, beyond those of the family's ender.
    gaps: u32,
    /// The free numbers set aside so far.
    free: u32,
}

/// The partial order of a family: two open numbers are related if they differ by a small member.
#[derive(Clone, Copy)]
struct Poset<B> {
    upwards: B,
    /// `upwards` reversed, so that difference d is bit `CAPACITY − 1 − d`.
    downwards: B,
}

impl Poset<u128> {
    #[inline(always)]
    fn narrowed(self) -> Poset<u64> {
        Poset { upwards: self.upwards as u64, downwards: (self.downwards >> 64) as u64 }
    }
}

struct IdealCounter {
    most_gaps: u32,
    sets_free_aside: bool,
    takes_both_ends: bool,
    /// How many subproblems ended with each number of gaps, and of free numbers.
    leaves: Vec<[u64; MOST_OPEN]>,
    counters: Counters,
}

impl IdealCounter {
    fn new(most_gaps: u32, options: &CensusOptions) -> Self {
        Self {
            most_gaps,
            sets_free_aside: options.shortcuts.allows(BINOMIALS),
            takes_both_ends: options.shortcuts.allows(BOTH_ENDS),
            leaves: vec![[0; MOST_OPEN]; most_gaps as usize + 1],
            counters: Counters::default(),
        }
    }

    fn add_unit<B: Bits>(&mut self, unit: Branch<B>, run: &Run) -> Result<(), Halt> {
        let low_bits = |set: B| u128::from(set.word(1)) << 64 | u128::from(set.word(0));
        let half = least_genus(unit.frobenius());
        let (mut wide, mut narrow) = (Vec::new(), Vec::new());
        let mut families = 0_u32;
        unit.each_family(
            run.backend(),
            #[inline(always)]
            |family| {
                let upwards = low_bits(family.members()).without(0);
                let poset = Poset { upwards, downwards: upwards.reverse_bits() };
                wide.push(Subproblem { open: low_bits(family.open() >> half), gaps: 0, free: 0 });
                self.add_subproblems(poset, &mut wide, &mut narrow);
                families += 1;
                if families.is_multiple_of(FAMILIES_PER_CHECK) { run.check() } else { Ok(()) }
            },
        )
    }

    /// Counts the subproblems in `wide`, each in one word as soon as its open numbers lie that close.
    #[inline(always)]
    fn add_subproblems(
        &mut self,
        poset: Poset<u128>,
        wide: &mut Vec<Subproblem<u128>>,
        narrow: &mut Vec<Subproblem<u64>>,
    ) {
        while let Some(mut sub) = wide.pop() {
            loop {
                if let Ok(open) = u64::try_from(sub.open >> sub.open.first().unwrap_or(0)) {
                    narrow.push(Subproblem { open, gaps: sub.gaps, free: sub.free });
                    break;
                }
                if !self.decide(poset, &mut sub, wide) {
                    break;
                }
            }
        }
        while let Some(mut sub) = narrow.pop() {
            while self.decide(poset.narrowed(), &mut sub, narrow) {}
        }
    }

    /// Takes one number out of those open in `sub`, and leaves the other choice for it in `later`.
    /// If there is no choice left, counts the subproblem and returns false.
    #[inline(always)]
    fn decide<B: Bits>(
        &mut self,
        poset: Poset<B>,
        sub: &mut Subproblem<B>,
        later: &mut Vec<Subproblem<B>>,
    ) -> bool {
        let extremes = sub.open.first().zip(sub.open.last());
        let Some((least, greatest)) = extremes.filter(|_| sub.gaps < self.most_gaps) else {
            return self.count_leaf(sub.gaps, sub.free);
        };
        let above = poset.upwards << least & sub.open;
        let below = poset.downwards >> (B::CAPACITY - 1 - greatest) & sub.open;
        if self.sets_free_aside && (above.is_empty() || below.is_empty()) {
            let is_antichain = poset.upwards.first().is_none_or(|step| greatest - least < step);
            if is_antichain {
                return self.count_leaf(sub.gaps, sub.free + sub.open.count());
            }
            sub.open = sub.open.without(if above.is_empty() { least } else { greatest });
            sub.free += 1;
        } else if self.takes_both_ends && below.count() >= above.count() {
            self.counters.uses[1] += 1;
            sub.open = sub.open.without(greatest);
            let gaps = sub.gaps + 1 + below.count();
            if gaps <= self.most_gaps {
                later.push(Subproblem { open: sub.open & !below, gaps, free: sub.free });
            }
        } else {
            sub.open = sub.open.without_first();
            later.push(Subproblem { open: sub.open & !above, ..*sub });
            sub.gaps += 1;
        }
        true
    }

    #[inline(always)]
    fn count_leaf(&mut self, gaps: u32, free: u32) -> bool {
        self.leaves[gaps as usize][free as usize] += 1;
        self.counters.states += 1;
        self.counters.uses[0] += u64::from(free);
        false
    }

    /// The coefficients of the sum of `leaves[a][f]` · xᵃ · (1 + x)ᶠ, by Horner's rule in 1 + x.
    fn by_extra_gaps(&self) -> Vec<u128> {
        let mut counts = vec![0_u128; self.leaves.len()];
        for free in (0..MOST_OPEN).rev() {
            for gaps in (0..counts.len()).rev() {
                let one_fewer = gaps.checked_sub(1).map_or(0, |fewer| counts[fewer]);
                counts[gaps] += one_fewer + u128::from(self.leaves[gaps][free]);
            }
        }
        counts
    }
}
