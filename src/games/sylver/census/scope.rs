//! Which semigroups a census takes, and the rows in which it counts them.

use std::collections::BTreeMap;
use std::fmt;

use super::branch::Branch;
use super::{CensusOptions, Counters, GenusTotals};
use crate::Result;
use crate::bits::Bits;
use crate::census::Driver;
use crate::game::Shortcut;
use crate::report::Row;

/// A number by which a census may group its semigroups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Invariant {
    /// The number of gaps.
    Genus,
    /// The greatest gap.
    Frobenius,
    /// The least positive member.
    Multiplicity,
}

impl Invariant {
    /// Its field in rows.
    pub(crate) fn name(self) -> &'static str {
        ["genus", "frobenius", "multiplicity"][self as usize]
    }
}

impl CensusOptions {
    /// No genus passes the Frobenius number.
    pub(crate) fn last_genus(&self) -> u32 {
        self.max_genus.min(self.max_frobenius.unwrap_or(u32::MAX))
    }

    /// No Frobenius number reaches twice the genus.
    pub(super) fn last_frobenius(&self) -> u32 {
        self.max_genus
            .saturating_mul(2)
            .saturating_sub(1)
            .min(self.max_frobenius.unwrap_or(u32::MAX))
    }

    /// The most gaps that this Frobenius number allows: all numbers up to it but the multiples of one.
    fn greatest_genus(&self, frobenius: u32) -> u32 {
        let multiplicities = 2..=self.max_multiplicity.unwrap_or(u32::MAX).min(frobenius + 1);
        let greatest = multiplicities.rev().find(|&least| !frobenius.is_multiple_of(least));
        greatest.map_or(0, |least| frobenius - frobenius / least)
    }

    /// Whether all the semigroups of a unit must have one multiplicity.
    pub(super) fn parts_by_multiplicity(&self) -> bool {
        self.max_multiplicity.is_some() || self.by.contains(&Invariant::Multiplicity)
    }

    /// The census's semigroups with this Frobenius number, in any genus.
    pub(super) fn roots<B: Bits>(&self, frobenius: u32) -> Vec<Branch<B>> {
        let root = Branch::root(frobenius);
        if !self.parts_by_multiplicity() {
            return vec![root];
        }
        let most = self.max_multiplicity.unwrap_or(u32::MAX).min(frobenius + 1);
        (2..=most).rev().filter_map(|least| root.with_multiplicity(least)).collect()
    }

    /// What changes the units, as the end of the name of a job.
    pub(super) fn scope_in_words(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            self.max_frobenius
                .iter()
                .try_for_each(|most| write!(f, ", Frobenius number to {most}"))?;
            match self.max_multiplicity {
                Some(most) => write!(f, ", multiplicity to {most}"),
                None if self.parts_by_multiplicity() => write!(f, ", by multiplicity"),
                None => Ok(()),
            }
        })
    }
}

/// How many of some semigroups there are, and how many are enders and P-positions.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub(super) semigroups: u128,
    pub(super) irreducible: u64,
    pub(super) p_positions: u64,
}

impl Counts {
    fn add(&mut self, other: Self) {
        self.semigroups += other.semigroups;
        self.irreducible += other.irreducible;
        self.p_positions += other.p_positions;
    }

    fn totals(self, genus: u32, options: &CensusOptions) -> GenusTotals {
        let [irreducible, p_positions] = [self.irreducible, self.p_positions]
            .map(|count| (!options.count_only).then_some(count));
        GenusTotals { genus, semigroups: self.semigroups, irreducible, p_positions }
    }
}

/// The totals so far.
pub(super) struct Tally<'a> {
    options: &'a CensusOptions,
    /// The rows that are not written yet, by their invariants.
    open: BTreeMap<Vec<u32>, Counts>,
    by_genus: Vec<Counts>,
    /// Since the last row, and the two shortcuts that they count.
    pub(super) counters: Counters,
    shortcuts: [Shortcut; 2],
}

impl<'a> Tally<'a> {
    pub(super) fn new(options: &'a CensusOptions, shortcuts: [Shortcut; 2]) -> Self {
        // Even a shard that has none of its semigroups gives a genus its row.
        let genera = (1..=options.last_genus()).filter(|_| options.by == [Invariant::Genus]);
        let open = genera.map(|genus| (vec![genus], Counts::default())).collect();
        let by_genus = vec![Counts::default(); options.last_genus() as usize + 1];
        Self { options, open, by_genus, counters: Counters::default(), shortcuts }
    }

    /// Adds the semigroups that `unit` has in this `genus`.
    pub(super) fn add<B: Bits>(&mut self, unit: &Branch<B>, genus: u32, counts: Counts) {
        if counts.semigroups > 0 {
            let invariants = [genus, unit.frobenius(), unit.least_member()];
            let key = self.options.by.iter().map(|&invariant| invariants[invariant as usize]);
            self.open.entry(key.collect()).or_default().add(counts);
            self.by_genus[genus as usize].add(counts);
        }
    }

    /// Writes the rows that are whole now that every semigroup with `invariant` up to `most` is counted.
    pub(super) fn close(&mut self, invariant: Invariant, most: u32, to: &mut Driver) -> Result<()> {
        if self.options.by.first() != Some(&invariant) {
            return Ok(());
        }
        let later = self.open.split_off(&vec![most + 1]);
        std::mem::replace(&mut self.open, later).into_iter().try_for_each(|row| self.write(row, to))
    }

    /// Writes the other rows, and returns the totals of each genus.
    pub(super) fn finish(mut self, to: &mut Driver) -> Result<Vec<GenusTotals>> {
        std::mem::take(&mut self.open).into_iter().try_for_each(|row| self.write(row, to))?;
        let by_genus = (0..).zip(self.by_genus).skip(1);
        Ok(by_genus.map(|(genus, counts)| counts.totals(genus, self.options)).collect())
    }

    fn write(&mut self, (key, counts): (Vec<u32>, Counts), to: &mut Driver) -> Result<()> {
        let options = self.options;
        let invariants = options.by.iter().zip(&key);
        let row =
            invariants.fold(Row::new(), |row, (invariant, &it)| row.with(invariant.name(), it));
        let mut row = row.followed_by(counts.totals(0, options).count_fields());
        if let ([Invariant::Frobenius], &[frobenius]) = (&options.by[..], &key[..]) {
            row.push("complete", options.greatest_genus(frobenius) <= options.max_genus);
        }
        to.total(std::mem::take(&mut self.counters).added_to(row, self.shortcuts, options))
    }
}
