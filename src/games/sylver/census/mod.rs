//! The censuses of numerical semigroups by genus: how many there are, and who wins each.
//!
//! Neither walks the tree of semigroups. Both fix the Frobenius number and decide the smaller
//! numbers in turn ([`branch`]). Counting stops deciding once what is left is independent
//! ([`count`]). Outcomes come by retrograde analysis, genus by genus, since every move lowers the
//! genus ([`outcomes`]). It keeps only the P-positions ([`p_positions`]).

pub(super) mod branch;
mod by_genus;
mod count;
mod growth;
mod ideals;
mod narrow;
mod outcomes;
mod p_positions;
mod plot;
mod scope;
mod units;

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::kinds;
use crate::census::{Job, Plan, ShardGain};
use crate::game::{Cutoffs, Outcome, Shortcut, Shortcuts};
use crate::report::{Fields, Kind, Row, Scalar, Sink};
use crate::run::Run;
use crate::{Error, Result};
pub use scope::Invariant;

const BINOMIALS: Shortcut =
    Shortcut::new(0, "binomials", "numbers that constrain no other are counted, not decided");
const BOTH_ENDS: Shortcut = Shortcut::new(
    1,
    "both-ends",
    "decide the greatest open number if it settles more than the least",
);
const LEARNED_ORDER: Shortcut =
    Shortcut::new(2, "learned-order", "try first the moves that won in similar semigroups");
const FILTER: Shortcut =
    Shortcut::new(3, "filter", "a Bloom filter answers most lookups of positions that are not P");
const NARROW_ORDERS: Shortcut =
    Shortcut::new(4, "narrow-orders", "the last few related numbers are counted once, and cached");
const LAST_GAPS: Shortcut =
    Shortcut::new(5, "last-gaps", "the last two gaps are counted by a formula");

/// The shortcuts of [`census`]. `learned-order` and `filter` serve outcomes, and the others counting.
pub const CENSUS_SHORTCUTS: Shortcuts =
    Shortcuts::all(&[BINOMIALS, BOTH_ENDS, LEARNED_ORDER, FILTER, NARROW_ORDERS, LAST_GAPS]);

/// The largest Frobenius numbers that fit the sets: in counting, in visiting semigroups one by one, and in
/// visiting those of a bounded multiplicity.
const MOST_COUNTED_FROBENIUS: u32 = 191;
const MOST_VISITED_FROBENIUS: u32 = 127;
const MOST_BOUNDED_FROBENIUS: u32 = 1023;

/// Up to this genus the semigroups together number less than 2⁶³.
const MOST_GENUS_IN_A_WORD: u32 = 85;

/// What [`census`] is to find.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CensusOptions {
    /// The last genus.
    pub max_genus: u32,
    /// Count the semigroups without finding who wins them, which is far quicker.
    pub count_only: bool,
    /// Add the counters of the work to each row.
    pub stats: bool,
    /// Which of [`CENSUS_SHORTCUTS`] to take.
    pub shortcuts: Shortcuts,
    /// Take only the semigroups up to this multiplicity. No move raises it, so their outcomes need no others.
    pub max_multiplicity: Option<u32>,
    /// Likewise for the Frobenius number.
    pub max_frobenius: Option<u32>,
    /// What each row of totals stands for: one value of each of these. By default, a genus.
    pub by: Vec<Invariant>,
}

impl CensusOptions {
    /// The outcomes of all semigroups of genus 1 to `max_genus`.
    pub fn new(max_genus: u32) -> Self {
        let (count_only, stats, max_multiplicity, max_frobenius) = Default::default();
        let (shortcuts, by) = (CENSUS_SHORTCUTS, vec![Invariant::Genus]);
        Self { max_genus, count_only, stats, shortcuts, max_multiplicity, max_frobenius, by }
    }

    /// Whether the semigroups are visited one by one, for a listing if the census `lists`.
    pub(crate) fn visits(&self, lists: bool) -> bool {
        let is_past_counting = self.last_frobenius() > MOST_COUNTED_FROBENIUS;
        !self.count_only || lists || (is_past_counting && self.max_multiplicity.is_some())
    }

    /// Refuses bounds that are past the limits.
    pub(crate) fn check(&self, lists: bool) -> Result<()> {
        let is_repeated = |(place, invariant)| self.by[..place].contains(invariant);
        if self.by.is_empty() || self.by.iter().enumerate().any(is_repeated) {
            return Err(Error::input(
                "the totals must be by one invariant or more, and by each once",
            ));
        }
        let (most, task) = match (self.visits(lists), self.max_multiplicity) {
            (_, Some(..2)) => {
                return Err(Error::input("a semigroup with a gap has multiplicity 2 or more"));
            }
            (true, Some(_)) => (MOST_BOUNDED_FROBENIUS, "reached with a bound on the multiplicity"),
            (true, None) => (MOST_VISITED_FROBENIUS, "solved or listed"),
            (false, _) => (MOST_COUNTED_FROBENIUS, "counted"),
        };
        let (name, bound, most) = match self.max_frobenius {
            _ if (1..=most).contains(&self.last_frobenius()) => return Ok(()),
            Some(bound) if bound == self.last_frobenius() => ("Frobenius number", bound, most),
            _ => ("genus", self.max_genus, most.div_ceil(2)),
        };
        Err(Error::input(format!(
            "{name} {bound} is outside the limit of 1 to {most} that can be {task}"
        )))
    }
}

/// The totals for the semigroups of one genus.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GenusTotals {
    /// Their number of gaps.
    pub genus: u32,
    /// How many there are.
    pub semigroups: u128,
    /// How many are enders, unless they were only counted.
    pub irreducible: Option<u64>,
    /// In how many the player to move loses, unless they were only counted.
    pub p_positions: Option<u64>,
}

impl GenusTotals {
    /// The row of `lastmove sylver census`.
    pub fn row(&self) -> Row {
        Row::new().with("genus", self.genus).followed_by(self.count_fields())
    }

    fn count_fields(&self) -> Row {
        let row = Row::new().with("semigroups", self.semigroups);
        match self.irreducible.zip(self.p_positions) {
            Some((irreducible, lost)) => {
                row.with("irreducible", irreducible).with("p_positions", lost)
            }
            None => row,
        }
    }
}

/// Takes the census, writes each row to `sink` as soon as it is known, and returns the totals of each genus.
///
/// If `plan` asks for a listing, the rows are the semigroups instead, by genus and Frobenius number.
///
/// # Errors
/// If the genus is 0 or past the limit (96 for counts, otherwise 64, or 512 with a bound on the
/// multiplicity), if the P-positions will not fit the memory budget, if the run is halted, or if the checkpoint or the sink fails.
///
/// ```
/// use lastmove::census::Plan;
/// use lastmove::games::sylver::{CensusOptions, census};
/// use lastmove::run::Run;
///
/// let totals = census(&CensusOptions::new(7), &Plan::new(), &Run::new(), &mut Vec::new())?;
/// assert_eq!((totals[6].semigroups, totals[6].p_positions), (39, Some(15)));
/// # Ok::<(), lastmove::Error>(())
/// ```
pub fn census(
    options: &CensusOptions,
    plan: &Plan,
    run: &Run,
    sink: &mut (dyn Sink + Send),
) -> Result<Vec<GenusTotals>> {
    options.check(plan.lists())?;
    let visits = options.visits(plan.lists());
    let job = if options.count_only { "sylver census, counts only" } else { "sylver census" };
    let by = options.by.iter().filter(|_| options.by != [Invariant::Genus]).map(|by| by.name());
    let mut job = Job::new(format!("{job}{}", options.scope_in_words()), "sylver census")
        .flag("max-genus", [options.max_genus])
        .flag("max-frobenius", options.max_frobenius)
        .flag("max-multiplicity", options.max_multiplicity)
        .flag("by", by)
        .switch("count-only", options.count_only)
        .listing(semigroup_fields(options));
    if !options.count_only {
        job = job.gaining(ShardGain::InSteps(
            "time only on the last genus: each solves all the smaller ones",
        ));
    }
    let mut driver = job.shortcuts(options.shortcuts, options.stats).start(plan, run, sink)?;
    if !visits && options.last_genus() > MOST_GENUS_IN_A_WORD {
        driver.declare(&Fields::new().numbers_as(Scalar::BigInteger, &["semigroups"]));
    }
    let totals = match visits {
        true => by_genus::visit(options, plan, run, &mut driver)?,
        false => count::count(options, run, &mut driver)?,
    };
    driver.finish().map(|()| totals)
}

fn semigroup_fields(options: &CensusOptions) -> Fields {
    let fields = Fields::new()
        .with(&["generators"], kinds::generators())
        .numbers(&["frobenius", "genus", "multiplicity"])
        .with(&["irreducible"], Kind::yes_or_no());
    fields
        .with_if(!options.count_only, &["outcome"], Kind::words([Outcome::N, Outcome::P]))
        .with_if(!options.count_only, &["winning_moves"], Kind::set_of_numbers())
        .shared(&["frobenius", "genus", "multiplicity", "irreducible", "outcome"])
}

/// The counters of `--stats`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Counters {
    /// Branches counted, or positions looked up.
    states: u64,
    /// The uses of the two shortcuts of the census at hand.
    uses: [u64; 2],
    /// Those of `narrow-orders` and `last-gaps`, for which the stored format has no room.
    #[serde(skip)]
    unstored_uses: [u64; 2],
}

impl Counters {
    fn added_to(self, row: Row, shortcuts: [Shortcut; 2], options: &CensusOptions) -> Row {
        if !options.stats {
            return row;
        }
        let mut cutoffs = Cutoffs::default();
        cutoffs.add(shortcuts[0], self.uses[0]);
        cutoffs.add(shortcuts[1], self.uses[1]);
        cutoffs.add(NARROW_ORDERS, self.unstored_uses[0]);
        cutoffs.add(LAST_GAPS, self.unstored_uses[1]);
        row.with("states", self.states).followed_by(cutoffs.row(options.shortcuts))
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.states += other.states;
        let sums = self.uses.iter_mut().chain(&mut self.unstored_uses);
        sums.zip(other.uses.iter().chain(&other.unstored_uses))
            .for_each(|(sum, more)| *sum += more);
    }
}
