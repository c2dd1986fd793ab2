//! Visits every semigroup, a genus at a time, to solve it or to list it.

use serde::{Deserialize, Serialize};

use super::branch::{Branch, least_genus};
use super::outcomes::{BATCH, BatchSolver, play_in_all};
use super::p_positions::{GapSets, PPositions};
use super::{CensusOptions, Counters, FILTER, GenusTotals, LEARNED_ORDER};
use crate::bits::{Bits, resized};
use crate::census::{Driver, Listing, Plan, Stage};
use crate::game::Outcome;
use crate::games::sylver::position::generators_of;
use crate::report::{Cell, Row};
use crate::run::Run;
use crate::{Halt, Result};

/// The most semigroups in a unit, and in one that holds its rows.
const UNIT: f64 = (1 << 24) as f64;
const LISTED_UNIT: f64 = (1 << 13) as f64;
/// Bounds on the factor by which the P-positions grow over two steps of the genus, on average from
/// genus 20 to 42. They serve only to estimate memory.
const GROWTH: [f64; 2] = [2.5, 2.66];
const STEADY_GENUS: usize = 20;

/// What a unit, or a whole genus, holds.
#[derive(Default, Serialize, Deserialize)]
struct GenusCounts {
    semigroups: u64,
    irreducible: u64,
    p_positions: u64,
    counters: Counters,
}

/// The work on one genus.
struct GenusStage<'a> {
    genus: u32,
    /// The P-positions of each smaller genus, unless outcomes are not wanted.
    known: Option<&'a [PPositions]>,
    /// Whether a later genus will look up the P-positions of this one.
    is_kept: bool,
    options: &'a CensusOptions,
    run: &'a Run,
}

pub(super) fn visit(
    options: &CensusOptions,
    plan: &Plan,
    run: &Run,
    driver: &mut Driver,
) -> Result<Vec<GenusTotals>> {
    let solves = !options.count_only;
    let mut known = vec![PPositions::new(&[], run)?];
    let mut bytes_by_genus = vec![0];
    let mut memory = run.reservation();
    let mut totals = Vec::new();
    for genus in 1..=options.max_genus {
        let is_kept = solves && genus < options.max_genus;
        if solves {
            let estimate =
                |growth| estimated_bytes(bytes_by_genus.clone(), options.max_genus, growth);
            let [least, most] =
                GROWTH.map(|growth| estimate(growth).saturating_sub(memory.bytes()));
            run.expect_room_between(least, most + most / 16)?;
        }
        let stage = match is_kept {
            true => Stage::whole(format!("genus {genus}")),
            false => Stage::split(format!("genus {genus} alone")),
        };
        let units = units(genus, if plan.lists() { LISTED_UNIT } else { UNIT });
        let work = GenusStage { genus, known: solves.then_some(&known), is_kept, options, run };
        let (mut counts, mut found, mut found_memory) =
            (GenusCounts::default(), Vec::new(), run.reservation());
        driver.stage(
            stage,
            units.len(),
            |unit, listing| match units[unit].frobenius() {
                0..64 => work.unit(units[unit].resized::<u64>(), listing),
                _ => work.unit(units[unit], listing),
            },
            |(some, positions): (GenusCounts, GapSets)| {
                counts.add(&some);
                found_memory.grow(positions.bytes())?;
                found.push(positions);
                Ok(())
            },
        )?;
        let [irreducible, p_positions] =
            [counts.irreducible, counts.p_positions].map(|count| solves.then_some(count));
        let total =
            GenusTotals { genus, semigroups: counts.semigroups.into(), irreducible, p_positions };
        driver.total(counts.counters.added_to(total.row(), [LEARNED_ORDER, FILTER], options))?;
        totals.push(total);

        memory.grow(PPositions::bytes_for(found_memory.bytes()))?;
        bytes_by_genus.push(found_memory.bytes());
        known.push(PPositions::new(&found, run)?);
    }
    Ok(totals)
}

/// The memory that a census to `max_genus` needs at this `growth`, from the bytes of the
/// P-positions of each genus so far. It peaks while the last layer is made from its positions.
fn estimated_bytes(mut bytes_by_genus: Vec<u64>, max_genus: u32, growth: f64) -> u64 {
    let done = bytes_by_genus.len();
    if done <= STEADY_GENUS || done >= max_genus as usize {
        return 0;
    }
    for genus in done..max_genus as usize {
        bytes_by_genus.push((bytes_by_genus[genus - 2] as f64 * growth) as u64);
    }
    PPositions::bytes_for(bytes_by_genus.iter().sum()) + bytes_by_genus[max_genus as usize - 1]
}

/// The units of work: branches of at most `most` semigroups of this genus, by Frobenius number.
fn units(genus: u32, most: f64) -> Vec<Branch<u128>> {
    let is_small = |branch: &Branch<u128>| most_semigroups(branch, genus) <= most;
    let parts = (genus..2 * genus).flat_map(|frobenius| Branch::root(frobenius).parts(&is_small));
    parts.filter(|branch| most_semigroups(branch, genus) > 0.0).collect()
}

/// A bound on the semigroups of this genus in a branch: each open number up to F/2 goes either way,
/// and the missing gaps are chosen among the larger ones. It is 0 only if there are none.
fn most_semigroups(branch: &Branch<u128>, genus: u32) -> f64 {
    let small = branch.open_small_numbers();
    let large = branch.open().count() - small;
    let gaps = if small > 0 { least_genus(branch.frobenius()) } else { branch.gaps().count() };
    let Some(missing) = genus.checked_sub(gaps).filter(|&missing| missing <= large) else {
        return 0.0;
    };
    let choices = (0..missing).fold(1.0, |ways, k| ways * f64::from(large - k) / f64::from(k + 1));
    choices * (1_u64 << small) as f64
}

impl GenusCounts {
    fn add(&mut self, other: &Self) {
        self.semigroups += other.semigroups;
        self.irreducible += other.irreducible;
        self.p_positions += other.p_positions;
        self.counters += other.counters;
    }
}

impl GenusStage<'_> {
    fn unit<B: Bits>(
        &self,
        unit: Branch<B>,
        listing: &mut Listing,
    ) -> Result<(GenusCounts, GapSets)> {
        let frobenius = unit.frobenius();
        let mut solver =
            self.known.map(|known| BatchSolver::new(known, frobenius, self.options.shortcuts));
        let (mut counts, mut kept) = (GenusCounts::default(), GapSets::default());
        self.each_batch(unit, &mut |batch| {
            let lost = match &mut solver {
                Some(solver) => self.run.backend().dispatch(
                    #[inline(always)]
                    move || solver.lost_among(batch),
                ),
                None => &[],
            };
            counts.semigroups += batch.len() as u64;
            counts.p_positions += lost.len() as u64;
            if self.is_kept {
                lost.iter().for_each(|&gaps| kept.push(gaps));
            }
            if listing.is_wanted() {
                let mut lost = lost.iter().peekable();
                for gaps in batch {
                    let is_lost = lost.next_if_eq(&gaps).is_some();
                    listing.add(|| self.row(resized(*gaps).expect("F is below 128"), is_lost));
                }
            }
            self.run.check()
        })?;
        counts.irreducible =
            if least_genus(frobenius) == self.genus { counts.semigroups } else { 0 };
        counts.counters = solver.map(|solver| solver.counters).unwrap_or_default();
        self.run.progress().add_states(counts.semigroups);
        kept.shrink_to_fit();
        Ok((counts, kept))
    }

    /// Hands over the gaps of each semigroup of this genus in `unit`, a batch at a time.
    fn each_batch<B: Bits>(
        &self,
        unit: Branch<B>,
        take: &mut dyn FnMut(&[B]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut batch = Vec::with_capacity(BATCH);
        // Each is the gaps so far, the open numbers, and how many of those must still become gaps.
        let mut later = Vec::new();
        unit.each_family(
            self.run.backend(),
            #[inline(always)]
            |family| {
                let missing = self.genus.checked_sub(family.gaps().count());
                let missing = missing.filter(|&missing| missing <= family.open().count());
                later.extend(missing.map(|missing| (family.gaps(), family.open(), missing)));
                while let Some((mut gaps, mut open, mut missing)) = later.pop() {
                    while missing > 0 && missing < open.count() {
                        let number = open.first().unwrap_or(0);
                        let if_member = open & !(family.members() << number);
                        if if_member.count() >= missing {
                            later.push((gaps, if_member, missing));
                        }
                        (gaps, open, missing) =
                            (gaps.with(number), open.without_first(), missing - 1);
                    }
                    batch.push(if missing == 0 { gaps } else { gaps | open });
                    if batch.len() == BATCH {
                        take(&batch)?;
                        batch.clear();
                    }
                }
                Ok(())
            },
        )?;
        take(&batch)
    }

    fn row(&self, gaps: u128, is_lost: bool) -> Row {
        let frobenius = gaps.last().unwrap_or(0);
        let generators = generators_of(gaps);
        let multiplicity = generators[0];
        let row = Row::new()
            .with("generators", generators)
            .with("frobenius", frobenius)
            .with("genus", self.genus)
            .with("multiplicity", multiplicity)
            .with("irreducible", least_genus(frobenius) == self.genus);
        let Some(known) = self.known else { return row };
        let wins = |&number: &u32| {
            let mut child = [gaps];
            play_in_all(&mut child, number, frobenius);
            let layer = &known[child[0].count() as usize];
            layer.probe(child[0]).may_hit() && layer.contains(child[0])
        };
        let moves = if is_lost { 0 } else { gaps.without(1) };
        row.with("outcome", Cell::text(if is_lost { Outcome::P } else { Outcome::N }))
            .with("winning_moves", Cell::list(moves.ones().filter(wins)))
    }
}
