//! A position, as its minimal generators.

use std::fmt;

use crate::bits::Bits;
use crate::{Error, Result};

/// The limit on the smallest generator.
pub(super) const MOST_MULTIPLICITY: u32 = 4096;

/// The limit on every generator, and on the Frobenius number.
pub(super) const MOST_NUMBER: u32 = 1 << 31;

/// The least sum in a residue class that holds none.
const NONE: u64 = u64::MAX;

/// The sums of the numbers named so far.
///
/// ```
/// use lastmove::games::sylver::Position;
///
/// let position: Position = "<7, 5, 12>".parse()?;
/// assert_eq!(position.generators(), [5, 7]);
/// assert_eq!((position.frobenius(), position.genus()), (Some(23), Some(12)));
/// assert_eq!(position.play(8)?.to_string(), "{5,7,8}");
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    /// Minimal and ascending; never empty.
    generators: Vec<u32>,
    /// The Apéry set: the least sum in each residue class of the smallest generator, or `NONE`.
    least: Vec<u64>,
}

impl Position {
    /// The position after these numbers, given in any order and with any repeats.
    ///
    /// # Errors
    /// If there is no number, one is 0, the smallest is above 4,096, or one of them or the Frobenius
    /// number is above 2³¹.
    pub fn new(numbers: impl IntoIterator<Item = u32>) -> Result<Self> {
        let mut numbers: Vec<u32> = numbers.into_iter().collect();
        numbers.sort_unstable();
        let multiplicity = match numbers[..] {
            [] => return Err(Error::input("a position needs at least one generator")),
            [0, ..] => return Err(Error::input("0 is not a move: generators are positive")),
            [.., last] if last > MOST_NUMBER => return Err(too_large(last)),
            [first, ..] if first > MOST_MULTIPLICITY => {
                let limit = "the limit of 4,096";
                return Err(Error::input(format!(
                    "the smallest generator, {first}, is above {limit}"
                )));
            }
            [first, ..] => first,
        };
        let mut least = vec![NONE; multiplicity as usize];
        least[0] = 0;
        let mut position = Self { generators: vec![multiplicity], least };
        for number in numbers {
            if !position.contains(number) {
                position.adjoin(number);
            }
        }
        match position.largest_gap() {
            Some(frobenius) if frobenius > u64::from(MOST_NUMBER) => Err(Error::input(format!(
                "the Frobenius number, {frobenius}, is above the limit of 2^31"
            ))),
            _ => Ok(position),
        }
    }

    /// Adds a generator larger than all before, by the round-robin algorithm. Adding it leads
    /// through the residues in cycles, and two laps of a cycle include one from its least sum.
    fn adjoin(&mut self, generator: u32) {
        self.generators.push(generator);
        let modulus = self.least.len();
        let cycles = gcd(generator, modulus as u32) as usize;
        let step = generator as usize % modulus;
        for mut residue in 0..cycles {
            let mut sum = self.least[residue];
            for _ in 0..2 * modulus / cycles {
                residue += step;
                residue = residue.checked_sub(modulus).unwrap_or(residue);
                sum = self.least[residue].min(sum.saturating_add(u64::from(generator)));
                self.least[residue] = sum;
            }
        }
    }

    /// The position after naming `number`.
    ///
    /// # Errors
    /// As for [`Position::new`].
    pub fn play(&self, number: u32) -> Result<Self> {
        Self::new(self.generators.iter().copied().chain([number]))
    }

    /// The minimal generators, ascending.
    pub fn generators(&self) -> &[u32] {
        &self.generators
    }

    /// The smallest generator.
    pub fn multiplicity(&self) -> u32 {
        self.generators[0]
    }

    /// The greatest common divisor of the generators. If it is 1 there are finitely many moves.
    pub fn gcd(&self) -> u32 {
        self.generators.iter().copied().fold(0, gcd)
    }

    /// Whether `number` is a sum of the generators. 0 is.
    pub fn contains(&self, number: u32) -> bool {
        u64::from(number) >= self.least[number as usize % self.least.len()]
    }

    /// Whether every sum of `earlier` is one here, so that this is `earlier` or can follow it.
    pub(super) fn holds(&self, earlier: &Self) -> bool {
        earlier.generators.iter().all(|&generator| self.contains(generator))
    }

    /// Whether 1 has been named.
    pub fn is_finished(&self) -> bool {
        self.multiplicity() == 1
    }

    /// The largest gap. There is none if the gcd is above 1 or the game is finished.
    pub fn frobenius(&self) -> Option<u32> {
        self.largest_gap().and_then(|gap| u32::try_from(gap).ok())
    }

    fn largest_gap(&self) -> Option<u64> {
        let largest = self.least.iter().max().filter(|&&sum| sum != NONE)?;
        largest.checked_sub(self.multiplicity().into())
    }

    /// The number of gaps, 1 included. `None` if the gcd is above 1.
    pub fn genus(&self) -> Option<u32> {
        // A residue class holds as many gaps as the multiplicity goes into its least sum.
        let modulus = self.least.len() as u64;
        self.least.iter().map(|&sum| (sum != NONE).then_some((sum / modulus) as u32)).sum()
    }

    /// Whether every other move removes the largest gap, which makes the semigroup irreducible.
    /// By strategy stealing, the player to move wins every ender but {2,3}.
    pub fn is_ender(&self) -> bool {
        let (Some(frobenius), Some(genus)) = (self.frobenius(), self.genus()) else { return false };
        is_ender(frobenius.into(), genus.into())
    }

    /// Whether this is an ender other than {2,3}.
    pub(super) fn is_won_ender(&self) -> bool {
        self.is_ender() && self.generators != [2, 3]
    }

    /// The gaps, ascending, 1 included. With gcd above 1 they go on to 2³¹.
    pub fn gaps(&self) -> impl Iterator<Item = u32> {
        let last = if self.is_finished() { 0 } else { self.frobenius().unwrap_or(MOST_NUMBER) };
        (1..=last).filter(|&number| !self.contains(number))
    }

    /// How many gaps lie in each residue class of `modulus`, which is a member. The gcd is 1.
    pub(super) fn gaps_by_residue(&self, modulus: u32) -> Vec<u32> {
        let largest_gap = self.frobenius().unwrap_or(MOST_NUMBER);
        let count = |residue: u32| {
            // A class is gaps and then members, so its first member is found by halving.
            let (mut gaps, mut most) = (0, largest_gap / modulus + 1);
            while gaps < most {
                let middle = gaps.midpoint(most);
                if self.contains(middle * modulus + residue) {
                    most = middle
                } else {
                    gaps = middle + 1
                }
            }
            gaps
        };
        (0..modulus).map(count).collect()
    }
}

/// Whether a semigroup with this Frobenius number and genus is irreducible.
#[inline(always)]
pub(super) fn is_ender(frobenius: u64, genus: u64) -> bool {
    2 * genus <= frobenius + 2
}

/// The minimal generators of the semigroup with these gaps: the members above 0 that are no sum of
/// two such. None is past F + m, where m is the least.
#[inline(always)]
pub(super) fn generators_of<B: Bits>(gaps: B) -> impl Iterator<Item = u32> {
    let (positive, frobenius) = ((!gaps).without_first(), gaps.last().unwrap_or(0));
    let least = positive.first().unwrap_or(frobenius + 1);
    // Bit i stands for `least` + i. No generator passes F + `least`, so the smaller term of a sum that
    // matters is at most half of that.
    let mut generators = !(gaps >> (least - 1) >> 1) & B::below(frobenius + 1);
    let mut terms = generators & B::below((frobenius + 2).saturating_sub(least) / 2);
    while let Some(place) = terms.first() {
        generators &= !(positive << place);
        terms = terms.without_first() & generators;
    }
    generators.ones().map(move |place| least + place)
}

pub(super) fn too_large(generator: impl fmt::Display) -> Error {
    Error::input(format!("the generator {generator} is above the limit of 2^31"))
}

pub(super) fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
