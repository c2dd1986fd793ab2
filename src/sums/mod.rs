//! What a summary of each part says about who wins a sum.
//!
//! A [`Reading`] applies the rules on stops, marks and atomic weight to one sum. A [`Study`] takes
//! every ordered pair from two pools of values, and asks three questions: how many sums those rules
//! settle ([`Study::bounds`]); how many any rule on a given [`Summary`] must leave undecided
//! ([`Study::lookup`]); and how few second parts tell the first parts apart
//! ([`Study::companions`]).
//!
//! ```
//! use lastmove::census::Plan;
//! use lastmove::run::Run;
//! use lastmove::sums::Study;
//! use lastmove::values::Values;
//!
//! let values = Values::new(&Run::new());
//! let day_2 = values.born_by(2)?;
//! let bounds = Study::new(&values, &day_2, &day_2)?.bounds(&Plan::new(), &mut Vec::new())?;
//! assert_eq!((bounds.all().open, bounds.all().settled), (369, 176));
//! # Ok::<(), lastmove::Error>(())
//! ```

mod bounds;
mod companions;
mod lookup;
mod picture;
mod reading;

use ahash::AHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::census::{Driver, Job, OWN_INPUT, Stage, expect_possible};
use crate::game::Outcome;
use crate::report::Kind;
use crate::run::Reservation;
use crate::values::{MarkedStop, OUTCOMES, Spelling, Value, Values, class, value_kind};
use crate::{Error, Result};
pub use bounds::{Bounds, Tally};
pub use companions::{Companions, SetSize, Words};
pub use lookup::{Lookup, Resolution, Summary};
use reading::Part;
pub use reading::{Reading, Verdict};

/// Every ordered pair with a first part from one pool and a second from another.
///
/// Each study writes its rows to a sink: totals, or a row for each object if its plan lists.
/// It runs on the threads of the context's run, and nothing that it reports depends on them.
///
/// # Errors
/// A study fails as [`Values`] and [`Driver`] do.
#[derive(Clone, Debug)]
pub struct Study {
    values: Values,
    first: Vec<Part>,
    second: Vec<Part>,
}

/// Who wins each sum, as a place in [`OUTCOMES`].
struct Outcomes {
    /// By the first part, then by the second.
    rows: Vec<Vec<u8>>,
    _held: Reservation,
}

impl Outcomes {
    fn get(&self, (first, second): (usize, usize)) -> Outcome {
        OUTCOMES[usize::from(self.rows[first][second])]
    }
}

/// The members of one pool that share a label, such as a summary or a word.
struct Class {
    label: String,
    members: Vec<usize>,
}

impl Class {
    /// The classes of a pool with these labels, in the order of their first members.
    fn partition(labels: Vec<String>) -> Vec<Self> {
        let (mut classes, mut places) = (Vec::new(), AHashMap::new());
        for (member, label) in labels.iter().enumerate() {
            let place = *places.entry(label).or_insert(classes.len());
            if place == classes.len() {
                classes.push(Self { label: label.clone(), members: Vec::new() });
            }
            classes[place].members.push(member);
        }
        classes
    }
}

impl Study {
    /// The study of `first` against `second`.
    ///
    /// # Errors
    /// If a pool is empty, or as for [`Values`].
    pub fn new(values: &Values, first: &[Value], second: &[Value]) -> Result<Self> {
        if first.is_empty() || second.is_empty() {
            return Err(Error::input("a pool holds no values"));
        }
        let (first, second) = (Part::all(values, first)?, Part::all(values, second)?);
        Ok(Self { values: values.clone(), first, second })
    }

    /// The study called `name`, as `command` gives it. A checkpoint knows the pools by a hash.
    fn job(&self, name: &str, command: &str) -> Job {
        let texts = self.first.iter().chain(&self.second).map(|part| part.text.as_bytes());
        let hash = texts.fold(0, |hash, text| xxh3_64_with_seed(text, hash));
        let (first, second) = (self.first.len(), self.second.len());
        Job::new(format!("sums {name} of {first} by {second} values ({hash:016x})"), command)
    }

    fn value_kind(&self) -> Kind {
        value_kind(self.values.run(), Spelling::Display)
    }

    /// The day by which the values of `pool`, and no others, are born.
    fn day_of(&self, pool: &[Part]) -> Option<u32> {
        let mut days = (0..).map_while(|day| Some((day, self.values.born_by(day).ok()?)));
        let (day, born) = days.find(|(_, born)| born.len() >= pool.len())?;
        pool.iter().map(|part| part.value).eq(born).then_some(day)
    }

    /// The flag of a command that names the first pool.
    fn first_pool(&self) -> [String; 1] {
        [self.day_of(&self.first).map_or(OWN_INPUT.to_owned(), |day| format!("--day={day}"))]
    }

    /// The flags of a command that name both pools.
    fn both_pools(&self) -> [String; 2] {
        match [&self.first, &self.second].map(|pool| self.day_of(pool)) {
            [Some(first), Some(second)] => [first, second].map(|day| format!("--days={day}")),
            _ => [OWN_INPUT; 2].map(String::from),
        }
    }

    fn stops_of(&self, first: &Part, second: &Part) -> Result<(MarkedStop, MarkedStop)> {
        self.values.marked_stops_of_sum(first.value, second.value)
    }

    /// Solves every sum, which is this `share` of the study's time.
    fn outcomes(&self, share: f64, driver: &mut Driver) -> Result<Outcomes> {
        let (run, sums) = (self.values.run(), self.first.len() as u64 * self.second.len() as u64);
        let held = run.expect_room(sums).and_then(|()| run.reserve(sums))?;
        let solve =
            |first, second| Ok(class(MarkedStop::outcome(self.stops_of(first, second)?)) as u8);
        let mut rows = Vec::new();
        driver.stage(
            Stage::whole("outcomes").with_share(share),
            self.first.len(),
            |unit, _| self.second.iter().map(|second| solve(&self.first[unit], second)).collect(),
            |row: Vec<u8>| {
                let is_class = |&class| usize::from(class) < OUTCOMES.len();
                expect_possible(row.len() == self.second.len() && row.iter().all(is_class))?;
                rows.push(row);
                Ok(())
            },
        )?;
        Ok(Outcomes { rows, _held: held })
    }
}
