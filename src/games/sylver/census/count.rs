//! Counts semigroups without visiting them.
//!
//! The semigroups of a [family](super::branch) are the ways to choose, among its open numbers, a set
//! of gaps that is closed downwards. An open number that is related to no other open one is *free*.
//! The search decides related numbers until only free ones are left: with f of them and a gaps so
//! far, the branch holds C(f, k) semigroups with a + k gaps more than the family's ender.
//!
//! It decides the least open number or the greatest, whichever is related to more. The greatest is
//! often better: as a gap it makes gaps of all below it, which soon passes the largest genus.

use super::branch::{Branch, least_genus};
use super::{BINOMIALS, BOTH_ENDS, CensusOptions, Effort, GenusTotals, MOST_COUNTED_GENUS};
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
    let mut effort = Effort::default();
    let mut totals = Vec::new();
    for frobenius in 1..2 * max_genus {
        let genus = least_genus(frobenius);
        let units = units(frobenius)?;
        driver.stage(
            Stage::split(format!("Frobenius number {frobenius} to genus {max_genus}")),
            units.len(),
            |unit, _| Ok(count_unit(&units[unit], options, run)?),
            |(counts, spent)| {
                semigroups[genus as usize..]
                    .iter_mut()
                    .zip(counts)
                    .for_each(|(sum, count)| *sum += count);
                effort += spent;
                Ok(())
            },
        )?;
        if frobenius % 2 == 1 {
            let semigroups = semigroups[genus as usize];
            let total = GenusTotals { genus, semigroups, irreducible: None, p_positions: None };
            driver.total(std::mem::take(&mut effort).added_to(
                total.row(),
                [BINOMIALS, BOTH_ENDS],
                options,
            ))?;
            totals.push(total);
        }
    }
    Ok(totals)
}

/// Both the number of units and their size grow with F, and neither fast.
fn units(frobenius: u32) -> Result<Vec<Branch<Words<3>>>, Halt> {
    let mut units = Vec::new();
    let most_open = (frobenius / 8).max(12);
    Branch::root(frobenius).split(
        |branch| branch.open_small_numbers() <= most_open,
        |branch| {
            units.push(branch);
            Ok(())
        },
    )?;
    Ok(units)
}

/// The semigroups of a unit by genus, from that of its enders to the largest.
fn count_unit(
    unit: &Branch<Words<3>>,
    options: &CensusOptions,
    run: &Run,
) -> Result<(Vec<u128>, Effort), Halt> {
    let mut counter = Counter::new(options.max_genus - least_genus(unit.frobenius()), options);
    match unit.frobenius() {
        0..128 => counter.add_unit(unit.resized::<u128>(), run)?,
        _ => counter.add_unit(*unit, run)?,
    }
    run.progress().add_states(counter.effort.states);
    Ok((counter.by_extra_gaps(), counter.effort))
}

/// Some semigroups of one family.
#[derive(Clone, Copy, Default)]
struct Part<B> {
    open: B,
    /// The gaps decided so far, beyond those of the family's ender.
    gaps: u32,
    /// The free numbers set aside so far.
    free: u32,
}

/// The differences by which two open numbers are related: the members of the family's lower half.
#[derive(Clone, Copy)]
struct Order<B> {
    upwards: B,
    /// `upwards` reversed, so that difference d is bit `CAPACITY − 1 − d`.
    downwards: B,
}

impl Order<u128> {
    #[inline(always)]
    fn narrowed(self) -> Order<u64> {
        Order { upwards: self.upwards as u64, downwards: (self.downwards >> 64) as u64 }
    }
}

struct Counter {
    most_gaps: u32,
    sets_free_aside: bool,
    takes_both_ends: bool,
    /// How many parts ended with each number of gaps, and of free numbers.
    ends: Vec<[u64; MOST_OPEN]>,
    effort: Effort,
}

impl Counter {
    fn new(most_gaps: u32, options: &CensusOptions) -> Self {
        Self {
            most_gaps,
            sets_free_aside: options.shortcuts.allows(BINOMIALS),
            takes_both_ends: options.shortcuts.allows(BOTH_ENDS),
            ends: vec![[0; MOST_OPEN]; most_gaps as usize + 1],
            effort: Effort::default(),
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
                let order = Order { upwards, downwards: upwards.reverse_bits() };
                wide.push(Part { open: low_bits(family.open() >> half), gaps: 0, free: 0 });
                self.add_parts(order, &mut wide, &mut narrow);
                families += 1;
                if families.is_multiple_of(FAMILIES_PER_CHECK) { run.check() } else { Ok(()) }
            },
        )
    }

    /// Counts the parts in `wide`, each in one word as soon as its open numbers lie that close.
    #[inline(always)]
    fn add_parts(
        &mut self,
        order: Order<u128>,
        wide: &mut Vec<Part<u128>>,
        narrow: &mut Vec<Part<u64>>,
    ) {
        while let Some(mut part) = wide.pop() {
            loop {
                if let Ok(open) = u64::try_from(part.open >> part.open.first().unwrap_or(0)) {
                    narrow.push(Part { open, gaps: part.gaps, free: part.free });
                    break;
                }
                if !self.decide(order, &mut part, wide) {
                    break;
                }
            }
        }
        while let Some(mut part) = narrow.pop() {
            while self.decide(order.narrowed(), &mut part, narrow) {}
        }
    }

    /// Takes one number out of those open in `part`, and leaves the other choice for it in `later`.
    /// If there is no choice left, counts the part and returns false.
    #[inline(always)]
    fn decide<B: Bits>(
        &mut self,
        order: Order<B>,
        part: &mut Part<B>,
        later: &mut Vec<Part<B>>,
    ) -> bool {
        let ends = part.open.first().zip(part.open.last());
        let Some((least, greatest)) = ends.filter(|_| part.gaps < self.most_gaps) else {
            return self.end(part.gaps, part.free);
        };
        let above = order.upwards << least & part.open;
        let below = order.downwards >> (B::CAPACITY - 1 - greatest) & part.open;
        if self.sets_free_aside && (above.is_empty() || below.is_empty()) {
            let is_antichain = order.upwards.first().is_none_or(|step| greatest - least < step);
            if is_antichain {
                return self.end(part.gaps, part.free + part.open.count());
            }
            part.open = part.open.without(if above.is_empty() { least } else { greatest });
            part.free += 1;
        } else if self.takes_both_ends && below.count() >= above.count() {
            self.effort.uses[1] += 1;
            part.open = part.open.without(greatest);
            let gaps = part.gaps + 1 + below.count();
            if gaps <= self.most_gaps {
                later.push(Part { open: part.open & !below, gaps, free: part.free });
            }
        } else {
            part.open = part.open.without_first();
            later.push(Part { open: part.open & !above, ..*part });
            part.gaps += 1;
        }
        true
    }

    #[inline(always)]
    fn end(&mut self, gaps: u32, free: u32) -> bool {
        self.ends[gaps as usize][free as usize] += 1;
        self.effort.states += 1;
        self.effort.uses[0] += u64::from(free);
        false
    }

    /// The coefficients of the sum of `ends[a][f]` · xᵃ · (1 + x)ᶠ, by Horner's rule in 1 + x.
    fn by_extra_gaps(&self) -> Vec<u128> {
        let mut counts = vec![0_u128; self.ends.len()];
        for free in (0..MOST_OPEN).rev() {
            for gaps in (0..counts.len()).rev() {
                let one_fewer = gaps.checked_sub(1).map_or(0, |fewer| counts[fewer]);
                counts[gaps] += one_fewer + u128::from(self.ends[gaps][free]);
            }
        }
        counts
    }
}
