//! Naming a game by who wins it in the company of each of a few others.
//!
//! A set of companions fails to separate two games exactly when it lies within the companions on
//! which the two agree. So the sets that fail are marked for each pair, the marks are passed down to
//! all subsets, and whatever is unmarked separates the pool.

use bitvec::vec::BitVec;

use super::{Class, Outcomes, Study};
use crate::census::{Driver, Listing, Plan, ShardGain, Stage, shares};
use crate::report::{Cell, Fields, Kind, Row, Sink};
use crate::values::OUTCOMES;
use crate::{Error, Result};

/// The most companions from which sets are drawn.
const MOST_COMPANIONS: usize = 30;

/// How many rows make a unit of a listing.
const ROWS_IN_A_UNIT: usize = 1024;

/// The sets of companions of one size.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetSize {
    /// How many companions each has.
    pub size: usize,
    /// How many there are.
    pub sets: u64,
    /// How many give every game a word of its own.
    pub separating: u64,
    /// The first of those.
    pub example: Option<Vec<String>>,
}

impl SetSize {
    /// The fields of `lastmove sums companions`.
    pub fn row(&self) -> Row {
        Row::new()
            .with("size", self.size)
            .with("sets", self.sets)
            .with("separating", self.separating)
            .with("example", self.example.as_ref().map(Cell::list))
    }
}

/// The result of [`Study::companions`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Companions {
    /// From size 1 to the first size at which a set separates, or to all the companions.
    pub sizes: Vec<SetSize>,
}

/// The result of [`Study::words`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Words {
    /// Each word that occurs, with the games that have it, in the order of the first of them.
    pub words: Vec<(String, Vec<String>)>,
}

impl Study {
    /// Finds the smallest sets from the second pool whose words tell all of the first pool apart.
    /// A listing gives those sets.
    ///
    /// # Errors
    /// If the second pool has more than 30 values.
    pub fn companions(&self, plan: &Plan, sink: &mut (dyn Sink + Send)) -> Result<Companions> {
        let count = self.second.len();
        if count > MOST_COMPANIONS {
            return Err(Error::input(format!("{count} companions pass the limit of 30")));
        }
        let job = self.job("companions", "sums companions").words(self.first_pool());
        let fields =
            Fields::new().numbers(&["size"]).with(&["companions"], Kind::set(self.value_kind()));
        let mut driver =
            job.listing(fields).gaining(ShardGain::Listing).start(plan, self.values.run(), sink)?;
        // A sum takes about as long as 100 pairs of games, and a set as 3.
        let (games, progress) = (self.first.len() as u64, self.values.run().progress());
        let (pairs, all_sets) = (games * (games - 1) / 2, 1 << count);
        let mut shares =
            shares([100 * games * count as u64, pairs, 3 * all_sets].map(|it| it as f64));
        let outcomes = self.outcomes(shares.next().unwrap_or_default(), &mut driver)?;
        driver.declare(&Fields::new().with(&["example"], Kind::sequence(Kind::label())));
        let _held = self.values.run().reserve(all_sets / 8)?;
        progress.begin_share("pairs".into(), Some(pairs), shares.next());
        let failing = self.failing_sets(&outcomes)?;
        progress.begin_share("sets".into(), Some(all_sets), shares.next());
        let named = |set: u32| -> Vec<String> {
            let members = self.second.iter().enumerate().filter(|(index, _)| set >> index & 1 == 1);
            members.map(|(_, part)| part.text.clone()).collect()
        };
        let mut sizes = Vec::new();
        for size in 1..=count {
            self.values.run().check()?;
            let separating: Vec<u32> =
                subsets(count, size).filter(|&set| !failing[set as usize]).collect();
            let (sets, example) =
                (subsets(count, size).count() as u64, separating.first().map(|&set| named(set)));
            progress.advance(sets);
            sizes.push(SetSize { size, sets, separating: separating.len() as u64, example });
            driver.total(sizes[size - 1].row())?;
            if !separating.is_empty() {
                let row = |&set: &u32| Row::new().with("size", size).with("companions", named(set));
                list(&mut driver, plan, &separating, row)?;
                break;
            }
        }
        driver.finish()?;
        Ok(Companions { sizes })
    }

    /// A flag for each set of companions, as a number in binary: whether it confuses two games.
    fn failing_sets(&self, outcomes: &Outcomes) -> Result<BitVec> {
        let full_set = (1 << self.second.len()) - 1;
        // A word as two planes of bits, so that two words are compared in three operations.
        let plane = |word: &[u8], bit: u8| {
            word.iter().rev().fold(0, |set, class| set << 1 | usize::from(class >> bit & 1))
        };
        let words = Vec::from_iter(outcomes.rows.iter().map(|row| [plane(row, 0), plane(row, 1)]));
        let mut failing = BitVec::<usize>::repeat(false, full_set + 1);
        for (index, word) in words.iter().enumerate() {
            self.values.run().check()?;
            for other in &words[..index] {
                failing.set(full_set & !((word[0] ^ other[0]) | (word[1] ^ other[1])), true);
            }
            self.values.run().progress().advance(index as u64);
        }
        close_downward(failing.as_raw_mut_slice());
        Ok(failing)
    }

    /// Gives each game of the first pool its *word*: the outcome of its sum with each of the second
    /// pool in turn. Totals have a row for each word, and a listing one for each game.
    pub fn words(&self, plan: &Plan, sink: &mut (dyn Sink + Send)) -> Result<Words> {
        let job = self.job("words", "sums companions").words(self.first_pool());
        let job = job.words(self.second.iter().map(|companion| &companion.text));
        let fields = Fields::new().with(&["word"], Kind::letters("LRNP")).numbers(&["values"]);
        let job = job.listing(fields.with(&["value"], self.value_kind()));
        let mut driver = job.gaining(ShardGain::Listing).start(plan, self.values.run(), sink)?;
        let outcomes = self.outcomes(1.0, &mut driver)?;
        let letter = |&class: &u8| OUTCOMES[usize::from(class)].name();
        let word = |row: &Vec<u8>| row.iter().map(letter).collect();
        let named = |Class { label, members }| {
            (label, members.into_iter().map(|game| self.first[game].text.clone()).collect())
        };
        let classes = Class::partition(outcomes.rows.iter().map(word).collect());
        let words: Vec<(String, Vec<String>)> = classes.into_iter().map(named).collect();
        let shared = |word: &String, games: &[String]| {
            Row::new().with("word", word).with("values", games.len())
        };
        for (word, games) in &words {
            driver.total(shared(word, games).with("example", &games[0]))?;
        }
        let each: Vec<_> = words
            .iter()
            .flat_map(|(word, games)| games.iter().map(move |game| (word, games, game)))
            .collect();
        list(&mut driver, plan, &each, |&(word, games, game)| {
            shared(word, games).with("value", game)
        })?;
        driver.finish()?;
        Ok(Words { words })
    }
}

/// Lists `items`, if the plan asks for a listing.
fn list<T: Sync>(
    driver: &mut Driver,
    plan: &Plan,
    items: &[T],
    row: impl Fn(&T) -> Row + Sync,
) -> Result<()> {
    let units: Vec<&[T]> = items.chunks(ROWS_IN_A_UNIT).filter(|_| plan.lists()).collect();
    let list_unit = |unit: usize, listing: &mut Listing| {
        units[unit].iter().for_each(|item| listing.add(|| row(item)));
        Ok(())
    };
    driver.stage(Stage::split("listing").with_share(0.0), units.len(), list_unit, Ok)
}

/// The subsets of `size` out of `count` things, in increasing order, by Gosper's hack.
fn subsets(count: usize, size: usize) -> impl Iterator<Item = u32> {
    let next = |&set: &u32| {
        let carried = set + (1 << set.trailing_zeros());
        Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
    };
    std::iter::successors(Some((1 << size) - 1), next).take_while(move |set| set >> count == 0)
}

/// Flags every subset of a flagged set, by a zeta transform. Bit `s` of `flags` is the set `s`.
fn close_downward(flags: &mut [usize]) {
    for member in (0..usize::BITS.ilog2()).map(|index| 1 << index) {
        // The sets within a word that lack this member.
        let lacking = usize::MAX / ((1 << member) + 1);
        flags.iter_mut().for_each(|word| *word |= *word >> member & lacking);
    }
    for member in (0..flags.len().ilog2()).map(|index| 1 << index) {
        for word in (0..flags.len()).filter(|word| word & member == 0) {
            flags[word] |= flags[word | member];
        }
    }
}
