//! Sylver Coinage, with enders, Hutchings' theorem and the Quiet End Theorem.

use std::collections::HashSet;

use super::listed::Identity;
use super::proof::{Proof, Rules};
use super::reader::Reader;
use super::rounds::Header;
use super::words::Words;
use super::{ExactPosition, ensure, pairing, periodicity};
use crate::Result;

/// The most that the smallest generator of a root may be.
const LARGEST_MODULUS: usize = 4096;

/// Stands for the least member of a class that has none.
const NONE: u64 = u64::MAX;

/// The sums of the numbers named so far: the least of them in each class modulo one of them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Sums(Vec<u64>);

impl Sums {
    pub(super) fn multiples_of(modulus: usize) -> Self {
        Self((0..modulus).map(|class| if class == 0 { 0 } else { NONE }).collect())
    }

    pub(super) fn modulus(&self) -> usize {
        self.0.len()
    }

    pub(super) fn holds(&self, number: usize) -> bool {
        self.0[number % self.modulus()] <= number as u64
    }

    /// Adds each multiple of `number` to every member, up to the first that is a member already.
    pub(super) fn with(&self, number: usize) -> Self {
        let mut least = self.0.clone();
        for multiple in (1..).map(|times| times * number).take_while(|&n| !self.holds(n)) {
            let (wrapped, later) = least.split_at_mut(multiple % self.modulus());
            let (early, late) = self.0.split_at(later.len());
            for (sums, members) in [(later, early), (wrapped, late)] {
                for (sum, member) in sums.iter_mut().zip(members) {
                    *sum = member.saturating_add(multiple as u64).min(*sum);
                }
            }
        }
        Self(least)
    }

    pub(super) fn least_odd(&self) -> Option<usize> {
        self.least_members().filter(|least| least % 2 == 1).min()
    }

    fn least_members(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter(|&&least| least != NONE).map(|&least| least as usize)
    }

    pub(super) fn gcd(&self) -> usize {
        self.modulus() / self.least_members().count()
    }

    /// How many multiples of the gcd are missing.
    fn genus(&self) -> usize {
        self.least_members().map(|least| least / self.modulus()).sum()
    }

    /// The largest of them, or 0.
    pub(super) fn largest_gap(&self) -> usize {
        self.least_members().max().unwrap_or(0).saturating_sub(self.modulus())
    }

    pub(super) fn generators(&self) -> Vec<usize> {
        let mut members: Vec<usize> = self.least_members().skip(1).collect();
        members.push(self.modulus());
        members.sort_unstable();
        let is_sum = |&n: &usize| members.iter().any(|&part| part < n && self.holds(n - part));
        members.iter().copied().filter(|member| !is_sum(member)).collect()
    }
}

/// The game from one root.
pub(super) struct Sylver(Sums);

impl Sylver {
    pub(super) fn read_root(reader: &mut Reader) -> Result<Header<Self>> {
        reader.heading("position")?;
        let generators = reader.numbers()?;
        let modulus = generators.first().copied().unwrap_or(0);
        ensure((1..=LARGEST_MODULUS).contains(&modulus), || {
            format!("the first generator must be from 1 to {LARGEST_MODULUS}")
        })?;
        let mut root = Sums::multiples_of(modulus);
        for (before, &generator) in generators.iter().zip(&generators[1..]) {
            let is_minimal = *before < generator && !root.holds(generator);
            ensure(is_minimal, || "the generators must be minimal and ascend")?;
            root = root.with(generator);
        }
        let words: Vec<String> = generators.iter().map(usize::to_string).collect();
        Ok((Self(root), words.join(" "), ExactPosition::sylver(&words)))
    }

    /// Reads an answer to each of `numbers`, which ascend, that is a move.
    fn check_moves(
        position: &Sums,
        numbers: impl Iterator<Item = usize>,
        proof: &mut Proof<Self>,
    ) -> Result<()> {
        // If a larger y answers x, then x answers y, and leaves the same position.
        let mut paired = HashSet::with_capacity_and_hasher(64, ahash::RandomState::new());
        for mv in numbers.filter(|&number| !position.holds(number)) {
            if !paired.contains(&mv) {
                paired.extend(proof.check_won(&position.with(mv))?);
            }
        }
        Ok(())
    }
}

impl Rules for Sylver {
    type Position = Sums;

    fn claims(&self, outcome: &str) -> Option<impl Iterator<Item = (Sums, bool)>> {
        let is_won = match (outcome, self.0.holds(1)) {
            ("N", false) => Some(true),
            ("P", false) => Some(false),
            ("finished", true) => None,
            _ => return None,
        };
        Some(is_won.map(|is_won| (self.0.clone(), is_won)).into_iter())
    }

    fn play(&self, position: &Sums, mv: usize) -> Option<Sums> {
        (mv > 1 && !position.holds(mv)).then(|| position.with(mv))
    }

    fn cites_win(&self, position: &Sums, words: &mut Words) -> Result<bool> {
        if !words.take("e") {
            return Ok(false);
        }
        let (genus, frobenius) = (position.genus(), position.largest_gap());
        ensure(position.gcd() == 1 && genus > 1 && 2 * genus <= frobenius + 2, || {
            format!("{} is no ender with a move", self.show(position))
        })?;
        Ok(true)
    }

    fn check_lost(&self, position: &Sums, proof: &mut Proof<Self>) -> Result<()> {
        let (gcd, genus, last) = (position.gcd(), position.genus(), position.largest_gap());
        let is_prime = gcd > 1 && (2..gcd).all(|factor| gcd % factor != 0);
        if proof.words.take("hutchings") {
            ensure(is_prime && gcd >= 5 && genus == 0, || "it is not one prime of 5 or more")
        } else if proof.words.take("quiet-end") {
            ensure(is_prime, || "the gcd is not prime")?;
            ensure(2 * genus == last / gcd + 1, || "divided by its gcd it is no quiet ender")?;
            // Each other move is coprime to the gcd and lies in the quotient: it leaves an ender.
            let multiples = (gcd..=last).step_by(gcd);
            let gaps = (2..=last / gcd).filter(|&gap| gap % gcd != 0 && !position.holds(gap * gcd));
            Self::check_moves(position, multiples, proof)?;
            Self::check_moves(position, gaps, proof)
        } else if proof.words.take("periodicity") {
            periodicity::check_odd_moves_lose(position, proof)?;
            Self::check_moves(position, (2..=last).step_by(2), proof)
        } else if proof.words.take("pairing") {
            pairing::check_pairing_wins(position, &mut proof.words)
        } else if proof.words.take("shapes") {
            periodicity::check_shape_is_lost(position, proof)
        } else {
            ensure(gcd == 1, || "it has infinitely many moves, and no theorem is cited")?;
            Self::check_moves(position, 2..=last, proof)
        }
    }

    /// The digits count the gaps in each class.
    fn identity(&self, position: &Sums) -> Identity<Sums> {
        let modulus = position.modulus() as u64;
        let bits = (u128::BITS / (modulus as u32 - 1).max(1)).min(32);
        let code = position.0[1..].iter().map(|least| least / modulus).try_fold(0, |code, gaps| {
            (gaps >> bits == 0).then_some(code << bits | u128::from(gaps))
        });
        code.map_or_else(|| Identity::Whole(position.clone()), Identity::Packed)
    }

    fn heap_bytes(position: &Sums) -> usize {
        size_of_val(&position.0[..])
    }

    fn show(&self, position: &Sums) -> String {
        let words: Vec<String> = position.generators().iter().map(usize::to_string).collect();
        format!("{{{}}}", words.join(","))
    }
}
