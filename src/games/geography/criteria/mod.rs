//! Which simple readings of a graph name the winner of the edge game, and how often.

mod features;
mod score;
mod states;

use std::collections::BTreeMap;

use super::collection::{Collection, Member};
use super::kinds;
use super::trails::{ProfileScore, RECURRENCE, SYMMETRY, stats_fields};
use crate::Result;
#[cfg(feature = "cli")]
use crate::census::Size;
use crate::census::{BY_MEANING, Job, Listing, Plan, Stage, expect_possible};
use crate::game::{Outcome, Shortcuts};
use crate::report::plot::Chart;
use crate::report::{Cell, Condition, Fields, Row, Sink};
use crate::run::Run;
use features::{CycleStructure, StartFeatures, TreeFeatures};
pub use score::{CriteriaScore, Group, Grouping, PredictionScore};

/// A score, and for each of its starts the number of its profile and whether it is `N`.
type GroupScore = (CriteriaScore, Vec<(u32, bool)>);

/// A reading that the plot shows: its name, and the starts that it gets right.
type Series = (&'static str, fn(&CriteriaScore) -> u64);

const SERIES: [Series; 7] = [
    ("best rule on trail lengths", |score| score.best_rule_0),
    ("matching criterion", CriteriaScore::criterion_right),
    ("odd degree", |score| score.odd_degree_right),
    ("odd number of edges", |score| score.odd_edges_right),
    ("first fork", |score| score.first_fork_right),
    ("forks per trail", |score| score.forks_per_trail_right),
    ("always N", |score| score.edge_wins),
];

/// The study of the matching criterion, the parity rules and their kin.
///
/// ```
/// use lastmove::census::Plan;
/// use lastmove::games::geography::{Collection, ConnectedGraphs, Criteria};
/// use lastmove::run::Run;
///
/// let (run, mut rows) = (Run::new(), Vec::new());
/// let graphs = Collection::generate(&ConnectedGraphs::new(1..=6)?, &run)?;
/// let scores = Criteria::new().score(&graphs, &Plan::new(), &run, &mut rows)?;
/// let all = scores.last().unwrap();
/// assert_eq!((all.criterion_right(), all.starts), (545, 810));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Criteria {
    shortcuts: Shortcuts,
    shows_stats: bool,
    grouping: Grouping,
    prediction: Option<(String, Condition)>,
}

impl Criteria {
    /// Every shortcut of this study, switched on.
    pub const SHORTCUTS: Shortcuts = Shortcuts::all(&[SYMMETRY, RECURRENCE]);

    /// The study by cycle rank, with no prediction.
    pub fn new() -> Self {
        let (shortcuts, grouping) = (Self::SHORTCUTS, Grouping::default());
        Self { shortcuts, shows_stats: false, grouping, prediction: None }
    }

    /// Splits the scores this way.
    #[must_use]
    pub fn by(self, grouping: Grouping) -> Self {
        Self { grouping, ..self }
    }

    /// Uses [`SHORTCUTS`](Self::SHORTCUTS) less some.
    #[must_use]
    pub fn with_shortcuts(self, shortcuts: Shortcuts) -> Self {
        Self { shortcuts, ..self }
    }

    /// Adds to each row of totals the counters of the work that this process did.
    #[must_use]
    pub fn with_stats(self, shows_stats: bool) -> Self {
        Self { shows_stats, ..self }
    }

    /// Also scores a conjecture: a [`Condition`] on the fields of a listed start, which says `N`
    /// where it holds.
    ///
    /// # Errors
    /// If the text is no condition.
    pub fn predicting(self, condition: &str) -> Result<Self> {
        Ok(Self { prediction: Some((condition.trim().to_owned(), condition.parse()?)), ..self })
    }

    /// The fields of a listed start.
    pub(crate) fn fields(&self, run: &Run) -> Fields {
        StartFeatures::fields(run).with_if(
            self.prediction.is_some(),
            &["predicted"],
            kinds::winner(),
        )
    }

    /// The size of a study of `family`.
    #[cfg(feature = "cli")]
    pub(crate) fn size(family: &super::ConnectedGraphs) -> Size {
        let work = family.total(|vertices, edges| vertices * edges.powf(1.3));
        super::trails::Trees::size(family, work)
    }

    /// The conjecture, checked against the fields of a start and given their meanings.
    pub(crate) fn conjecture(&self, run: &Run) -> Result<Option<Condition>> {
        let check = |(_, typed): &(_, Condition)| typed.for_fields(&StartFeatures::fields(run));
        self.prediction
            .as_ref()
            .map(check)
            .transpose()
            .map_err(|error| error.in_source("--predict"))
    }

    /// Scores each group that has a graph, and then all of them. The rows of the scores go to
    /// `sink`, or if the plan asks for a listing, a row for each start.
    ///
    /// # Errors
    /// If a condition names a field that starts lack, the run is stopped or out of memory, or the
    /// checkpoint or the sink fails.
    pub fn score(
        &self,
        graphs: &Collection,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Vec<CriteriaScore>> {
        let (identity, stage) = graphs.identity();
        let prediction = self.prediction.as_ref().map(|(text, _)| text);
        let conjecture = self.conjecture(run)?;
        let by_meaning = conjecture.as_ref().is_some_and(Condition::depends_on_meaning);
        let how = if by_meaning { BY_MEANING } else { "" };
        let predicting =
            prediction.map(|text| format!(", predicting {text}{how}")).unwrap_or_default();
        let (by, shortcuts) = (self.grouping.field(), self.shortcuts);
        // Units store the numbers of profiles, which depend on how the trees were found.
        let plain = if shortcuts.allows(SYMMETRY) { "" } else { ", without symmetry" };
        let job = format!("geography criteria of {identity} by {by}{plain}{predicting}");
        let job = Job::new(job, "geography criteria").flag("by", [by]).flag("predict", prediction);
        let job =
            graphs.name_in(job.shortcuts(shortcuts, self.shows_stats)).listing(self.fields(run));
        let (mut driver, stage) = (job.start(plan, run, sink)?, Stage::split(stage));
        let units = graphs.units();
        let trees = driver
            .has_work(&stage, units.len())
            .then(|| TreeFeatures::new(graphs, shortcuts, run))
            .transpose()?;

        // The conjecture, with the fields that it reads.
        let fields = StartFeatures::fields(run);
        let conjecture = conjecture.map(|condition| {
            let read = fields.names().into_iter().filter(|name| condition.mentions(name)).collect();
            (condition, read)
        });
        let (mut groups, mut memory) = (BTreeMap::new(), run.reservation());
        groups.insert(Group::All, self.empty(Group::All));
        let compute = |unit: usize, listing: &mut Listing| {
            let trees = trees.as_ref().expect("a stage with work has its trees");
            self.score_unit(units[unit], trees, conjecture.as_ref(), listing, run)
        };
        driver.stage(
            stage.with_share(1.0 - TreeFeatures::SHARE),
            units.len(),
            compute,
            |unit| {
                for (group, (score, profiles)) in unit {
                    expect_possible(score.is_possible())?;
                    for group in [group, Group::All] {
                        let total = groups.entry(group).or_insert_with(|| self.empty(group));
                        total.0.add(&score);
                        memory.make_room(&mut total.1, profiles.len())?;
                        total.1.extend(&profiles);
                    }
                }
                Ok(())
            },
        )?;

        let scores: Vec<CriteriaScore> = groups.into_values().map(with_profiles).collect();
        let trees = trees.as_ref().map(|features| &features.trees);
        let stats = if self.shows_stats { stats_fields(trees, shortcuts) } else { Row::new() };
        driver.declare(&Fields::new().numbers(&["false_win_start", "false_loss_start"]));
        for score in &scores {
            driver.total(score.row(self.grouping).followed_by(stats.clone()))?;
        }
        driver.finish().map(|()| scores)
    }

    /// Draws the share of starts that each reading gets right in each group, as SVG.
    ///
    /// # Errors
    /// If the drawing library fails.
    pub fn plot(&self, scores: &[CriteriaScore]) -> Result<String> {
        let groups: Vec<&CriteriaScore> =
            scores.iter().filter(|score| score.group != Group::All).collect();
        let across = self.grouping.field().replace('_', " ");
        let mut chart = Chart::new("Who wins edge geography?", &across, "starts right, %");
        if self.grouping == Grouping::Class {
            chart =
                chart.categories(groups.iter().map(|score| Cell::from(score.group).for_people()));
        }
        let predicts = scores.iter().any(|score| score.prediction.is_some());
        let prediction: Series = ("prediction", |score| score.predicted_right().unwrap_or(0));
        for (name, right) in SERIES.into_iter().chain(predicts.then_some(prediction)) {
            let shares =
                groups.iter().map(|score| 100.0 * right(score) as f64 / score.starts as f64);
            chart = match self.grouping {
                Grouping::Class => chart.bars(name, shares),
                Grouping::CycleRank => {
                    let ranks = groups.iter().filter_map(|score| Cell::from(score.group).number());
                    chart.line(name, ranks.zip(shares))
                }
            };
        }
        chart.to_svg()
    }

    fn empty(&self, group: Group) -> GroupScore {
        let prediction = self.prediction.is_some().then(PredictionScore::default);
        (CriteriaScore { group, prediction, ..CriteriaScore::default() }, Vec::new())
    }

    fn score_unit(
        &self,
        members: &[Member],
        trees: &TreeFeatures,
        conjecture: Option<&(Condition, Vec<&str>)>,
        listing: &mut Listing,
        run: &Run,
    ) -> Result<BTreeMap<Group, GroupScore>> {
        let mut groups = BTreeMap::new();
        for member in members {
            let graph = member.graph();
            let cycles = CycleStructure::of(&graph);
            let group = cycles.group(self.grouping);
            let (score, profiles) = groups.entry(group).or_insert_with(|| self.empty(group));
            score.graphs += 1;
            for start in trees.starts(&graph, cycles, member.first_start, run)? {
                let predict = |(condition, read): &(Condition, Vec<&str>)| {
                    let cells = Vec::from_iter(read.iter().map(|field| start.cell(field)));
                    let verdict =
                        condition.verdict(read.iter().copied().zip(cells.iter().map(Some)));
                    verdict.map(|it| it == Some(true)).map_err(|error| error.in_source("--predict"))
                };
                let predicted = conjecture.map(predict).transpose()?;
                listing.add_by_field(None, &|field| match field {
                    "predicted" => Ok(Outcome::of_mover(predicted).name().into()),
                    _ => Ok(start.cell(field)),
                })?;
                score.count(&start, predicted);
                profiles.push((start.profile, start.edge_wins));
            }
        }
        Ok(groups)
    }
}

impl Default for Criteria {
    fn default() -> Self {
        Self::new()
    }
}

fn with_profiles((mut score, mut profiles): GroupScore) -> CriteriaScore {
    let by_profile = ProfileScore::of(&mut profiles);
    (score.profiles_0, score.mixed_profiles_0, score.best_rule_0) =
        (by_profile.profiles, by_profile.mixed, by_profile.best_rule);
    score
}
