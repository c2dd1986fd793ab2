//! The best that any rule can do which reads only a summary of each part.
//!
//! Sums whose parts have the same summaries form a *cell*. A rule must give all of a cell one
//! answer, so it cannot decide a cell that holds two outcomes.

use std::fmt;
use std::str::FromStr;

use ahash::AHashSet;

use super::reading::{Part, expression};
use super::{Class, Outcomes, Study};
use crate::census::{Listing, Plan, ShardGain, Stage};
use crate::game::Outcome;
use crate::report::{Cell, Fields, Kind, Row, Scalar, Sink};
use crate::values::{OUTCOMES, Values, class};
use crate::{Error, Result};

/// The name of a measure, and what gives its text for a part.
type Measure = (&'static str, fn(&Values, &Part) -> Result<String>);

const MEASURES: [Measure; 7] = [
    ("outcome", |_, part| Ok(part.outcome.to_string())),
    ("stops", |_, part| Ok(format!("({},{})", part.left.number(), part.right.number()))),
    ("mean", |values, part| Ok(values.mean(part.value)?.to_string())),
    ("temperature", |values, part| Ok(values.temperature(part.value)?.to_string())),
    ("atomic_weight", |values, part| part.weight.map_or(Ok("none".into()), |w| values.display(w))),
    ("marked_stops", |_, part| Ok(format!("({},{})", part.left, part.right))),
    ("value", |_, part| Ok(part.text.clone())),
];

/// The text of any of the [`MEASURES`].
fn measure_kind(value: Kind) -> Kind {
    let word = Kind::words(OUTCOMES.map(Outcome::name).into_iter().chain(["none"]));
    let stop = |text: &str| {
        let number = text.trim().trim_end_matches(['+', '-']);
        Some(Kind::number().respell(number).ok()? + &text.trim()[number.len()..])
    };
    Kind::simple("an outcome, a pair of stops, a game value or none", move |text| {
        let pair = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')?.split_once(','));
        let stops =
            pair.and_then(|(left, right)| Some(format!("({},{})", stop(left)?, stop(right)?)));
        stops.or_else(|| word.respell(text).or_else(|_| value.respell(text)).ok())
    })
}

/// A list of measures, written with `+` between them, as in `stops+outcome`.
///
/// The measures are `outcome`, `stops`, `mean`, `temperature`, `atomic_weight`, `marked_stops` and
/// `value`. Here the atomic weight is that of a game less its stop, where that is all-small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// Places in [`MEASURES`].
    measures: Vec<usize>,
}

impl Summary {
    /// Six summaries, from the outcome alone to the whole value.
    pub fn standard() -> Vec<Self> {
        let texts = [
            "outcome",
            "stops",
            "stops+outcome",
            "stops+mean+temperature",
            "stops+mean+temperature+outcome",
            "value",
        ];
        texts.map(|text| text.parse().expect("each names only measures")).into()
    }

    /// The measures of `part`. Two parts have the same text exactly when their measures agree.
    fn of(&self, values: &Values, part: &Part) -> Result<String> {
        let measures = self.measures.iter().map(|&measure| MEASURES[measure].1(values, part));
        Ok(measures.collect::<Result<Vec<_>>>()?.join(" "))
    }
}

impl FromStr for Summary {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let names = MEASURES.map(|(name, _)| name);
        let measure = |word: &str| {
            let name = word.trim().to_lowercase().replace(['-', ' '], "_");
            names.iter().position(|&known| known == name).ok_or_else(|| {
                let names = names.join(", ");
                Error::input(format!(
                    "`{word}` is no part of a summary; join any of {names} with +"
                ))
            })
        };
        Ok(Self { measures: text.split('+').map(measure).collect::<Result<_>>()? })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Vec::from_iter(self.measures.iter().map(|&measure| MEASURES[measure].0)).join("+"))
    }
}

/// How finely one summary tells sums apart.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resolution {
    /// What is known of each part.
    pub summary: Summary,
    /// The distinct summaries in the two pools together.
    pub classes: u64,
    /// The sums in cells that hold more than one outcome.
    pub undecided: u64,
    /// Two sums from the first such cell, with their different outcomes.
    pub witness: Option<[(String, Outcome); 2]>,
}

impl Resolution {
    /// The fields of `lastmove sums lookup`.
    pub fn row(&self) -> Row {
        let sum = |index: usize| self.witness.as_ref().map(|pair| &pair[index].0);
        let outcome = |index: usize| self.witness.as_ref().map(|pair| pair[index].1.name());
        Row::new()
            .with("summary", Cell::text(&self.summary))
            .with("classes", self.classes)
            .with("undecided", self.undecided)
            .with("witness", sum(0))
            .with("witness_outcome", outcome(0))
            .with("rival", sum(1))
            .with("rival_outcome", outcome(1))
    }
}

/// The result of [`Study::lookup`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lookup {
    /// How many sums there are.
    pub sums: u64,
    /// One for each summary, in the order given.
    pub resolutions: Vec<Resolution>,
}

/// A sum, by the places of its parts in their pools.
type Pair = (usize, usize);

/// The first sum of a cell with each outcome.
struct Examples([Option<Pair>; 4]);

impl Examples {
    fn of_cell(outcomes: &Outcomes, firsts: &Class, seconds: &Class) -> Self {
        let mut examples = [None; 4];
        for &first in &firsts.members {
            let row = &outcomes.rows[first];
            for &second in &seconds.members {
                examples[usize::from(row[second])].get_or_insert((first, second));
            }
        }
        Self(examples)
    }

    /// The first sum of the cell whose outcome is not `outcome`.
    fn other_than(&self, outcome: Outcome) -> Option<Pair> {
        let others = self.0.iter().zip(OUTCOMES).filter(|&(_, class)| class != outcome);
        others.filter_map(|(&example, _)| example).min()
    }
}

impl Study {
    /// Counts the sums that each summary leaves undecided. A listing gives the sums, cell by cell.
    pub fn lookup(
        &self,
        summaries: &[Summary],
        plan: &Plan,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Lookup> {
        let job = self.job("lookup", "sums lookup").words(self.both_pools());
        let job = job.flag("summary", summaries).listing(self.lookup_fields(summaries));
        let mut driver = job.gaining(ShardGain::Listing).start(plan, self.values.run(), sink)?;
        // To list a sum takes about three times as long as to solve it.
        let listing_work = if plan.lists() { 3.0 } else { 0.0 };
        let share = 1.0 / (1.0 + listing_work * summaries.len() as f64);
        let outcomes = self.outcomes(share, &mut driver)?;
        let mut resolutions = Vec::new();
        for (index, summary) in summaries.iter().enumerate() {
            let classes =
                [self.classes(&self.first, summary)?, self.classes(&self.second, summary)?];
            let resolution = self.resolve(summary, &classes, &outcomes)?;
            driver.total(resolution.row())?;
            resolutions.push(resolution);
            if plan.lists() {
                let [firsts, seconds] = &classes;
                let name = format!("summary {}, {summary}", index + 1);
                // Release 0.1.0 has a unit for each cell, and its shards may be merged with these.
                let (name, width) = match plan.is_shard() || driver.knows(&name) {
                    true => (name, 1),
                    false => (format!("{name}, listing"), seconds.len()),
                };
                let list = |unit: usize, listing: &mut Listing| {
                    let (row, column) =
                        (unit * width / seconds.len(), unit * width % seconds.len());
                    seconds[column..][..width].iter().try_for_each(|seconds| {
                        self.list_cell(summary, [&firsts[row], seconds], &outcomes, listing)
                    })
                };
                let stage = Stage::split(name).with_share(listing_work * share);
                driver.stage(stage, firsts.len() * seconds.len() / width, list, Ok)?;
            }
        }
        driver.finish()?;
        Ok(Lookup { sums: self.first.len() as u64 * self.second.len() as u64, resolutions })
    }

    fn classes(&self, pool: &[Part], summary: &Summary) -> Result<Vec<Class>> {
        let labels = pool.iter().map(|part| summary.of(&self.values, part));
        Ok(Class::partition(labels.collect::<Result<_>>()?))
    }

    fn resolve(
        &self,
        summary: &Summary,
        classes: &[Vec<Class>; 2],
        outcomes: &Outcomes,
    ) -> Result<Resolution> {
        let (mut undecided, mut witness) = (0, None);
        for firsts in &classes[0] {
            self.values.run().check()?;
            for seconds in &classes[1] {
                let sum = (firsts.members[0], seconds.members[0]);
                let examples = Examples::of_cell(outcomes, firsts, seconds);
                if let Some(rival) = examples.other_than(outcomes.get(sum)) {
                    undecided += firsts.members.len() as u64 * seconds.members.len() as u64;
                    witness.get_or_insert([sum, rival]);
                }
            }
        }
        let labels: AHashSet<&str> = classes.iter().flatten().map(|class| &*class.label).collect();
        let witness = witness.map(|pair| pair.map(|sum| (self.expression(sum), outcomes.get(sum))));
        let classes = labels.len() as u64;
        Ok(Resolution { summary: summary.clone(), classes, undecided, witness })
    }

    fn lookup_fields(&self, summaries: &[Summary]) -> Fields {
        let (outcome, value) = (Kind::words(OUTCOMES), self.value_kind());
        Fields::new()
            .with(&["summary"], Kind::words(summaries))
            .with(&["first", "second"], value.clone())
            .with(
                &["first_class", "second_class"],
                Kind::sequence(measure_kind(value.clone())).held_as(Scalar::Text),
            )
            .with(&["outcome"], outcome.clone())
            .with(&["undecided"], Kind::yes_or_no())
            .with(&["rival"], value.with_many_spellings())
            .with(&["rival_outcome"], outcome)
            .shared(&["summary", "outcome", "undecided", "rival_outcome"])
    }

    fn list_cell(
        &self,
        summary: &Summary,
        [firsts, seconds]: [&Class; 2],
        outcomes: &Outcomes,
        listing: &mut Listing,
    ) -> Result<()> {
        let examples = Examples::of_cell(outcomes, firsts, seconds);
        let mut rivals = [None; 4];
        for &first in &firsts.members {
            for &second in &seconds.members {
                let outcome = outcomes.get((first, second));
                let rival =
                    *rivals[class(outcome)].get_or_insert_with(|| examples.other_than(outcome));
                let rival_outcome = rival.map(|sum| outcomes.get(sum));
                let both = 4 * class(outcome) + class(rival_outcome.unwrap_or(outcome));
                listing.add_by_field(Some(both as u64), &|field| {
                    Ok(match field {
                        "summary" => Cell::text(summary),
                        "first" => (&self.first[first].text).into(),
                        "second" => (&self.second[second].text).into(),
                        "first_class" => (&firsts.label).into(),
                        "second_class" => (&seconds.label).into(),
                        "outcome" => outcome.name().into(),
                        "undecided" => rival.is_some().into(),
                        "rival" => rival.map(|sum| self.expression(sum)).into(),
                        "rival_outcome" => rival_outcome.map(Outcome::name).into(),
                        _ => unreachable!("a sum has no {field}"),
                    })
                })?;
            }
        }
        Ok(())
    }

    fn expression(&self, (first, second): Pair) -> String {
        expression([&self.first[first], &self.second[second]])
    }
}
