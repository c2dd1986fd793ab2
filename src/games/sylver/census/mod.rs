//! The censuses of numerical semigroups by genus: how many there are, and who wins each.
//!
//! Neither walks the tree of semigroups. Both fix the Frobenius number and decide the smaller
//! numbers in turn ([`branch`]). Counting stops deciding once what is left is independent
//! ([`count`]). Outcomes come by retrograde analysis, genus by genus, since every move lowers the
//! genus ([`outcomes`]). It keeps only the P-positions ([`p_positions`]).

pub(super) mod branch;
mod by_genus;
mod count;
mod outcomes;
mod p_positions;

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::kinds;
use crate::census::{Job, Plan};
use crate::game::{Cutoffs, Outcome, Shortcut, Shortcuts};
use crate::report::{Fields, Kind, Row, Sink};
use crate::run::Run;
use crate::{Error, Result};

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

/// The shortcuts of [`census`]. The first two serve counting, and the others outcomes.
pub const CENSUS_SHORTCUTS: Shortcuts =
    Shortcuts::all(&[BINOMIALS, BOTH_ENDS, LEARNED_ORDER, FILTER]);

/// The largest genus that can be counted: its Frobenius numbers fit 192 bits.
const MOST_COUNTED_GENUS: u32 = 96;
/// The largest genus whose semigroups can be visited one by one: they fit 128 bits.
const MOST_VISITED_GENUS: u32 = 64;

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
}

impl CensusOptions {
    /// The outcomes of all semigroups of genus 1 to `max_genus`.
    pub fn new(max_genus: u32) -> Self {
        Self { max_genus, count_only: false, stats: false, shortcuts: CENSUS_SHORTCUTS }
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
        let row = Row::new().with("genus", self.genus).with("semigroups", self.semigroups);
        match self.irreducible.zip(self.p_positions) {
            Some((irreducible, lost)) => {
                row.with("irreducible", irreducible).with("p_positions", lost)
            }
            None => row,
        }
    }
}

/// Takes the census of each genus from 1, and writes its row to `sink` as soon as it is known.
///
/// If `plan` asks for a listing, the rows are the semigroups instead, by genus and Frobenius number.
///
/// # Errors
/// If the genus is 0 or past the limit (96 for counts, otherwise 64), if the P-positions will not
/// fit the memory budget, if the run is halted, or if the checkpoint or the sink fails.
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
    let visits = !options.count_only || plan.lists();
    let (most, task) = match visits {
        true => (MOST_VISITED_GENUS, "solved or listed"),
        false => (MOST_COUNTED_GENUS, "counted"),
    };
    if !(1..=most).contains(&options.max_genus) {
        let genus = options.max_genus;
        return Err(Error::input(format!(
            "genus {genus} is outside the limit of 1 to {most} that can be {task}"
        )));
    }
    let job = if options.count_only { "sylver census, counts only" } else { "sylver census" };
    let job = Job::new(job, "sylver census")
        .flag("max-genus", [options.max_genus])
        .switch("count-only", options.count_only)
        .listing(semigroup_fields(options));
    let mut driver = job.shortcuts(options.shortcuts, options.stats).start(plan, run, sink)?;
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
    if options.count_only {
        return fields;
    }
    let fields = fields.with(&["outcome"], Kind::words([Outcome::N, Outcome::P]));
    fields.with(&["winning_moves"], Kind::set_of_numbers())
}

/// The counters of `--stats`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Counters {
    /// Branches counted, or positions looked up.
    states: u64,
    /// The uses of the two shortcuts of the census at hand.
    uses: [u64; 2],
}

impl Counters {
    fn added_to(self, row: Row, shortcuts: [Shortcut; 2], options: &CensusOptions) -> Row {
        if !options.stats {
            return row;
        }
        let mut cutoffs = Cutoffs::default();
        cutoffs.add(shortcuts[0], self.uses[0]);
        cutoffs.add(shortcuts[1], self.uses[1]);
        row.with("states", self.states).followed_by(cutoffs.row(options.shortcuts))
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.states += other.states;
        self.uses = [self.uses[0] + other.uses[0], self.uses[1] + other.uses[1]];
    }
}
