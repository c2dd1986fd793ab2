//! Fits the weights of an expression.
//!
//! A cost is a step function of the weights, with no gradient to follow. So this is a (1 + λ) evolution
//! strategy: each generation measures some variations of the best weights so far, and keeps the best.
//! The weights are whole hundredths, so a seed gives the same result on every machine.

use std::collections::BTreeSet;

use super::template::Template;
use super::{By, Findings, Root, Study};
#[cfg(feature = "cli")]
use super::{Group, Start, Studied};
use crate::bits::Draws;
use crate::report::{Cell, Row};
use crate::run::Run;
use crate::search::{Measurable, Search};
use crate::{Error, Halt, Result};

/// The variations in a generation.
const GENERATION: usize = 8;

/// A variation is given up after so many times the states of the first weights, and some. A bad order
/// can cost thousands of times as much as a good one.
const PATIENCE: u64 = 4;
const FREE_STATES: u64 = 100_000;

/// No weight passes this, in hundredths.
pub(super) const MOST_WEIGHT: i64 = 100_000_000_000;

/// What to fit, and for how long.
///
/// ```
/// use lastmove::games::sylver::{Sylver, enders};
/// use lastmove::run::Run;
/// use lastmove::study::{Root, Tuning};
///
/// let game = Sylver::<u64>::new();
/// let roots = |genus| -> lastmove::Result<Vec<_>> {
///     Ok(enders(genus)?.map(|it| Root::new(game.start(&it).unwrap(), it.to_string(), genus)).collect())
/// };
/// let mut tuning = Tuning::new("move + ?*(move < 4)");
/// tuning.evaluations = 24;
/// let tuned = tuning.fit(&game, &roots(10)?, &roots(11)?, &Run::new())?;
/// assert!(tuned.test < tuned.test_start);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tuning {
    /// An expression in which each `?` is a weight. It starts from 0, or from a number, as in `?2.5`.
    pub order: String,
    /// How many sets of weights to try at most.
    pub evaluations: usize,
    /// How an order is measured. What is made small is the total of its first search. Its
    /// seed also fixes the variations. Its orders and its sample are not used.
    pub study: Study,
}

/// The weights that were found, and what they cost. A cost is `None` if a search met a limit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// The expression, with its weights.
    pub order: String,
    /// Its cost on the positions that it was fitted to.
    pub train: u64,
    /// Its cost on the others.
    pub test: Option<u64>,
    /// The cost of the first weights on the positions that they were fitted to.
    pub train_start: u64,
    /// Their cost on the others.
    pub test_start: Option<u64>,
    /// On how many positions of the test some search met a limit.
    pub unknown: u64,
    /// How many positions each part has.
    positions: [u64; 2],
    /// The test's cost over that of the study's `against`, or else of the first weights.
    ratio: Row,
}

/// Measures a study on the positions to fit to, or on those to test on.
type MeasurePart<'a> = &'a dyn Fn(&Study, Part, &Run) -> Result<Findings>;

#[derive(Clone, Copy)]
enum Part {
    Train,
    Test,
}

impl Tuning {
    /// Fits the weights of `order` to the cost of finishing.
    pub fn new(order: impl Into<String>) -> Self {
        let study = Study { searches: vec![Search::Finish], ..Study::default() };
        Self { order: order.into(), evaluations: 200, study }
    }

    /// Fits the weights on the roots of `train`, on the run's threads, and measures them on `test`.
    ///
    /// # Errors
    /// If the order is no expression or has no weight, if the first weights meet a limit, or if the run
    /// is stopped.
    pub fn fit<G: Measurable>(
        &self,
        game: &G,
        train: &[Root<G>],
        test: &[Root<G>],
        run: &Run,
    ) -> Result<Tuned> {
        self.fit_by(self.template::<G>()?, run, &|study, part, run| {
            study.compare(game, [train, test][part as usize], &[], run, &mut Vec::new())
        })
    }

    /// Fits the weights on the starts of some of the `positions`, and keeps `test_share` of them for the
    /// test. Bad lines are rejected to `sink`.
    #[cfg(feature = "cli")]
    pub(crate) fn fit_positions<P: Studied, I: Iterator<Item = Result<P>> + Send>(
        &self,
        positions: impl FnOnce() -> Result<I>,
        test_share: f64,
        run: &Run,
        sink: &mut dyn crate::report::Sink,
    ) -> Result<Tuned> {
        let template = self.template::<P::Rules>()?;
        let (starts, _memory) = self.study.gather(positions()?, run, sink)?;
        // A position that is given twice must not be in both parts.
        let mut places = std::collections::BTreeMap::new();
        let families = Vec::from_iter(starts.iter().map(|start| {
            let (name, next) =
                (Start { index: 0, ..start.clone() }.to_string(), places.len() as u64);
            *places.entry(crate::bits::stable_hash(&name)).or_insert(next)
        }));
        let count = places.len() as u64;
        if count < 2 {
            return Err(Error::input(
                "a tuning needs two positions or more: some to fit to, and others for the test",
            ));
        }
        let tested = ((count as f64 * test_share).round() as u64).clamp(1, count - 1);
        let tested = Draws::new(!self.study.seed).subset(tested, count);
        self.fit_by(template, run, &|study, part, run| {
            let is_in_part =
                |&(family, _): &(&u64, _)| tested.contains(family) == matches!(part, Part::Test);
            let starts = Vec::from_iter(
                families.iter().zip(&starts).filter(is_in_part).map(|(_, start)| start),
            );
            let chunk = if P::HAS_FIXED_RULES { (starts.len() / 32).clamp(1, 64) } else { 1 };
            let group =
                Group::counted("tuning".into(), starts.len(), starts.into_iter().cloned().map(Ok));
            let groups = &mut std::iter::once(Group { chunk, ..group });
            study.of_groups(groups, &crate::census::Plan::new(), run, &mut Vec::new())
        })
    }

    /// The order's template, once all that the tuning names is known to suit the game.
    fn template<G: Measurable>(&self) -> Result<Template> {
        let template =
            Template::parse::<G>(&self.order).map_err(|error| error.in_source("--order"))?;
        if self.study.searches.first().is_none_or(|&search| search == Search::Minimal) {
            return Err(Error::input("a tuning needs a search whose cost depends on the order"));
        }
        if self.study.tables.len() > 1 {
            return Err(Error::input("a tuning is for one size of table, and one policy"));
        }
        Study { against: self.study.against.clone(), ..self.study_of(Vec::new()) }
            .lineup::<G>(&[])?;
        Ok(template)
    }

    fn study_of(&self, orders: Vec<String>) -> Study {
        let mut study =
            Study { orders, repeats: 0, details: false, by: By::Order, ..self.study.clone() };
        (study.sample, study.against) = (None, None);
        study.searches.truncate(1);
        study
    }

    fn fit_by(&self, template: Template, run: &Run, measure: MeasurePart) -> Result<Tuned> {
        let train = |weights: &[i64], run: &Run| {
            measure(&self.study_of(vec![template.expression(weights)]), Part::Train, run)
        };
        let states_before = run.progress().states();
        let first = train(&template.start, run)?;
        let limit = if first.totals.timed_out > 0 { Halt::Timeout } else { Halt::past(0) };
        let start = costs(&first)[0].ok_or(limit)?;
        let states = (run.progress().states() - states_before).max(start);
        let patience = states.saturating_mul(PATIENCE).saturating_add(FREE_STATES);
        let cost_of =
            |weights: &[i64]| match train(weights, &run.clone().with_most_states(patience)) {
                Err(Error::Halted(Halt::Timeout)) if run.check().is_ok() => Ok(None),
                found => found.map(|findings| costs(&findings)[0]),
            };
        let (mut best, mut least) = (template.start.clone(), start);
        let (mut tried, mut draws) = (BTreeSet::from([best.clone()]), Draws::new(self.study.seed));
        let mut joined = None;
        while tried.len() < self.evaluations {
            let room = GENERATION.min(self.evaluations - tried.len());
            let variations =
                std::iter::repeat_with(|| varied(&best, &mut draws)).take(64 * GENERATION);
            let unseen = joined
                .take()
                .into_iter()
                .chain(variations)
                .filter(|it| tried.insert(Vec::clone(it)));
            let generation = Vec::from_iter(unseen.take(room));
            if generation.is_empty() {
                break;
            }
            let scores: Vec<_> = generation.iter().map(|it| cost_of(it)).collect::<Result<_>>()?;
            let scored = scores.into_iter().zip(generation);
            let mut better = Vec::from_iter(
                scored.filter_map(|(cost, it)| Some((cost.filter(|&cost| cost < least)?, it))),
            );
            better.sort_by_key(|&(cost, _)| cost);
            // The next generation also tries all these changes together.
            let changed =
                |at: usize| better.iter().map(|(_, it)| it[at]).find(|&it| it != best[at]);
            joined =
                Some(Vec::from_iter((0..best.len()).map(|at| changed(at).unwrap_or(best[at]))));
            (least, best) = better.into_iter().next().unwrap_or((least, best));
        }

        let orders = [&best, &template.start].map(|weights| template.expression(weights));
        let against = self.study.against.clone().or(Some(orders[1].clone()));
        let tested =
            measure(&Study { against, ..self.study_of(orders.to_vec()) }, Part::Test, run)?;
        let ratio = tested
            .rows()
            .swap_remove(0)
            .into_fields()
            .filter(|(name, _)| name.starts_with("ratio"));
        let test = costs(&tested);
        Ok(Tuned {
            order: template.name.clone() + &orders[0],
            train: least,
            test: test[0],
            train_start: start,
            test_start: test[1],
            unknown: tested.unknown(),
            positions: [&first, &tested].map(|findings| findings.overall()[0].positions),
            ratio: ratio.fold(Row::new(), |row, (name, cell)| row.with(name, cell)),
        })
    }
}

/// The total of the first search under each order.
fn costs(findings: &Findings) -> Vec<Option<u64>> {
    let study = &findings.study;
    findings
        .overall()
        .iter()
        .map(|totals| Some(totals.cost(study.searches[0], study)?.built))
        .collect()
}

/// `weights` with one of them changed, or a few.
fn varied(weights: &[i64], draws: &mut Draws) -> Vec<i64> {
    let mut weights = weights.to_vec();
    for _ in 0..=draws.below(8).trailing_ones() {
        let place = draws.below(weights.len() as u64) as usize;
        // Either a share of the weight or, since its right scale is unknown, anything from 0.1 to 200.
        let scale = match weights[place].abs() {
            size @ 8.. if draws.below(3) > 0 => size >> draws.below(4),
            _ => 20 << draws.below(11),
        };
        let step = scale - draws.below(scale as u64 / 2 + 1) as i64;
        let weight = weights[place] + if draws.below(2) == 0 { step } else { -step };
        // Two digits are all that the costs can tell apart.
        let unit = 10_i64.pow(weight.unsigned_abs().max(10).ilog10() - 1);
        weights[place] =
            ((weight + weight.signum() * unit / 2) / unit * unit).clamp(-MOST_WEIGHT, MOST_WEIGHT);
    }
    weights
}

impl Tuned {
    #[cfg(feature = "cli")]
    pub(crate) fn fields() -> crate::report::Fields {
        crate::report::Fields::new()
            .texts(&["order"])
            .numbers(&[
                "train",
                "test",
                "train_start",
                "test_start",
                "train_positions",
                "test_positions",
            ])
            .with(&["ratio", "ratio_low", "ratio_high"], crate::report::Kind::ratio())
    }

    /// The row of `tune`.
    pub fn row(&self) -> Row {
        Row::new()
            .with("order", Cell::label(&self.order))
            .with("train", self.train)
            .with("test", self.test)
            .with("train_start", self.train_start)
            .with("test_start", self.test_start)
            .with("train_positions", self.positions[0])
            .with("test_positions", self.positions[1])
            .followed_by(self.ratio.clone())
    }
}
