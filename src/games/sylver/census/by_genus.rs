//! Visits every semigroup, a genus at a time, to solve it or to list it.

use serde::{Deserialize, Serialize};

use super::branch::{Branch, least_genus};
use super::growth::size_of_genus;
use super::outcomes::{BATCH, BatchSolver, play_in_all};
use super::p_positions::{Found, GapSets, PPositions};
use super::scope::{Counts, Invariant, Tally};
use super::units::{LISTED_UNIT, SMALL_LISTED_UNIT, UNIT, units};
use super::{CensusOptions, Counters, FILTER, GenusTotals, LEARNED_ORDER, MOST_VISITED_FROBENIUS};
use crate::Result;
use crate::bits::{Bits, Words};
use crate::census::{Driver, Listing, Plan, Stage, expect_possible, shares};
use crate::game::Outcome;
use crate::games::sylver::position::generators_of;
use crate::report::{Cell, Query};
use crate::run::Run;

/// In steps, the shards divide each genus from this one on.
const FIRST_EXCHANGED_GENUS: u32 = 26;

/// Bounds on the factor by which the P-positions grow over two steps of the genus, on average from
/// genus 20 to 42. They serve only to estimate memory.
const GROWTH: [f64; 2] = [2.5, 2.66];
const STEADY_GENUS: usize = 20;

/// What a unit holds.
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
    match options.last_frobenius() {
        ..=MOST_VISITED_FROBENIUS => visit_in::<u128>(options, plan, run, driver),
        _ => visit_in::<Words<16>>(options, plan, run, driver),
    }
}

/// The sets `B` hold every Frobenius number of the census.
fn visit_in<B: Bits>(
    options: &CensusOptions,
    plan: &Plan,
    run: &Run,
    driver: &mut Driver,
) -> Result<Vec<GenusTotals>> {
    let (solves, genera) = (!options.count_only, 1..=options.last_genus());
    let mut known = vec![PPositions::new(&Found::default(), run)?];
    let (mut bytes_by_genus, mut memory) = (vec![0], run.reservation());
    let mut tally = Tally::new(options, [LEARNED_ORDER, FILTER]);
    let works = genera.clone().map(|genus| size_of_genus(genus, options).work);
    for (genus, share) in genera.zip(shares(works)) {
        let is_kept = solves && genus < options.last_genus();
        if solves && options.max_multiplicity.or(options.max_frobenius).is_none() {
            let estimate =
                |growth| estimated_bytes(bytes_by_genus.clone(), options.max_genus, growth);
            let [least, most] =
                GROWTH.map(|growth| estimate(growth).saturating_sub(memory.bytes()));
            run.expect_room_between(least, most + most / 16)?;
        }
        let (stage, most) = stage_of(genus, is_kept, options, plan, driver);
        let units = units::<B>(genus, most, options);
        let work = GenusStage { genus, known: solves.then_some(&known), is_kept, options, run };
        let (mut found, mut found_memory) = (Found::default(), run.reservation());
        driver.stage_by_unit(
            stage.with_share(share),
            units.len(),
            |unit, listing| match units[unit].frobenius() {
                0..64 => work.unit(units[unit].resized::<u64>(), listing),
                64..128 => work.unit(units[unit].resized::<u128>(), listing),
                128..256 => work.unit(units[unit].resized::<Words<4>>(), listing),
                _ => work.unit(units[unit].resized::<Words<16>>(), listing),
            },
            |unit, (counts, positions): (GenusCounts, GapSets)| {
                expect_possible(positions.are_of(genus, units[unit].frobenius()))?;
                let GenusCounts { semigroups, irreducible, p_positions, counters } = counts;
                let counts = Counts { semigroups: semigroups.into(), irreducible, p_positions };
                tally.add(&units[unit], genus, counts);
                tally.counters += counters;
                found_memory.grow(positions.bytes())?;
                found.push(units[unit].frobenius(), positions);
                Ok(())
            },
        )?;
        tally.close(Invariant::Genus, genus, driver)?;

        memory.grow(PPositions::bytes_for(found_memory.bytes()))?;
        bytes_by_genus.push(found_memory.bytes());
        known.push(PPositions::new(&found, run)?);
    }
    tally.finish(driver)
}

/// The stage of a genus, and the most semigroups in one of its units.
fn stage_of(
    genus: u32,
    is_kept: bool,
    options: &CensusOptions,
    plan: &Plan,
    driver: &Driver,
) -> (Stage, f64) {
    let name = format!("genus {genus}{}", if is_kept { "" } else { " alone" });
    let in_large_units = format!("{name}, listing");
    let may_be_released = options.scope_in_words().to_string().is_empty() && !plan.is_in_steps;
    let (name, most) = match plan.lists() {
        false => (name, UNIT),
        true if may_be_released && (plan.is_shard() || driver.knows(&name)) => {
            (name, SMALL_LISTED_UNIT)
        }
        true => (in_large_units, LISTED_UNIT),
    };
    match is_kept {
        true if plan.is_in_steps && genus >= FIRST_EXCHANGED_GENUS => {
            (Stage::exchanged(name), most)
        }
        true => (Stage::whole(name), most),
        false => (Stage::split(name), most),
    }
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
                lost.iter().for_each(|&gaps| kept.push(gaps, frobenius));
            }
            if listing.is_wanted() {
                self.run.backend().dispatch(
                    #[inline(always)]
                    || self.list(batch, lost, frobenius, listing),
                )?;
            }
            Ok(self.run.check()?)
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
        take: &mut dyn FnMut(&[B]) -> Result<()>,
    ) -> Result<()> {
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

    /// Lists a batch, of which these are `lost`.
    #[inline(always)]
    fn list<B: Bits>(
        &self,
        batch: &[B],
        lost: &[B],
        frobenius: u32,
        listing: &mut Listing,
    ) -> Result<()> {
        let mut lost = lost.iter().peekable();
        for gaps in batch {
            let is_lost = lost.next_if_eq(&gaps).is_some();
            let class = [frobenius, multiplicity(*gaps, frobenius), is_lost.into()];
            listing.add_by_answer(
                class.into_iter().fold(0, |class, part| class << 16 | u64::from(part)),
                #[inline(always)]
                |field, query| self.answer(*gaps, is_lost, field, query),
                &|field| Ok(self.cell(*gaps, is_lost, field)),
            )?;
        }
        Ok(())
    }

    /// One field of the row of a semigroup.
    fn cell<B: Bits>(&self, gaps: B, is_lost: bool, field: &str) -> Cell {
        let frobenius = gaps.last().unwrap_or(0);
        match field {
            "generators" => Cell::list(generators_of(gaps)),
            "frobenius" => frobenius.into(),
            "genus" => self.genus.into(),
            "multiplicity" => multiplicity(gaps, frobenius).into(),
            "irreducible" => (least_genus(frobenius) == self.genus).into(),
            "outcome" => Outcome::of_mover(!is_lost).name().into(),
            "winning_moves" => Cell::list(self.winning_moves(gaps, gaps, is_lost)),
            _ => unreachable!("a semigroup has no {field}"),
        }
    }

    /// What a condition asks of one of the two lists in that row.
    #[inline(always)]
    fn answer<B: Bits>(&self, gaps: B, is_lost: bool, field: &str, query: &Query) -> Option<u64> {
        let moves = match (field, query) {
            ("generators", _) => return query.of_list(generators_of(gaps)),
            ("winning_moves", &Query::Contains(number)) if number < B::CAPACITY => {
                gaps & B::EMPTY.with(number)
            }
            ("winning_moves", _) => gaps,
            _ => return None,
        };
        query.of_list(self.winning_moves(gaps, moves, is_lost))
    }

    /// Those of `moves` that win.
    fn winning_moves<B: Bits>(
        &self,
        gaps: B,
        moves: B,
        is_lost: bool,
    ) -> impl Iterator<Item = u32> {
        let frobenius = gaps.last().unwrap_or(0);
        let wins = move |&number: &u32| {
            let mut child = [gaps];
            play_in_all(&mut child, number, frobenius);
            let layer = self.known.map(|known| &known[child[0].count() as usize]);
            layer.is_some_and(|layer| layer.probe(child[0]).may_hit() && layer.contains(child[0]))
        };
        if is_lost { B::EMPTY } else { moves.without(1) }.ones().filter(wins)
    }
}

#[inline(always)]
fn multiplicity<B: Bits>(gaps: B, frobenius: u32) -> u32 {
    (!gaps).without_first().first().unwrap_or(frobenius + 1)
}
