//! Runs a study as a census: on threads, in shards, with checkpoints.
//!
//! A built-in game supplies the starts of its positions, at the width that fits: see [`Studied`].

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::iter::{Once, once};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::stored::StoredTotals;
use super::totals::TotalsBySize;
use super::{By, Findings, Lineup, Measurement, Naming, Study, UNNAMED_GAME};
use crate::census::{Driver, Job, Listing, Plan, Stage, expect_possible};
use crate::report::{Row, Sink};
use crate::run::{Run, Turns};
use crate::search::{Measurable, Search};
use crate::{Error, Result};

/// A position as a user gives it, whose starts can be measured.
pub(crate) trait Studied: Sized + Send + Sync {
    /// The name of the game in checkpoints.
    const GAME: &'static str;

    /// Whether all positions have the same rules, and so can share a table. Otherwise only the
    /// starts of one do.
    const HAS_FIXED_RULES: bool = false;

    /// The rules at any one width, for the names of their orders and features.
    type Rules: Measurable;

    /// The fields that name a start in rows, and the kind of a move.
    fn naming(run: &Run) -> Naming;

    /// How many starts there are, or why the position cannot be measured.
    fn starts(&self) -> Result<usize>;

    /// Writes what a checkpoint knows a start by.
    fn identify(&self, start: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result;

    /// Calls [`Measurement::of_each`] on some starts that have the same rules.
    fn measure(starts: &[Start<Self>], study: &Study, run: &Run) -> Result<Vec<Measurement>>;
}

/// One start of a position: a vertex of a graph, or a player on a board.
pub(crate) struct Start<P> {
    pub(crate) position: Arc<P>,
    pub(crate) index: usize,
}

impl<P> Clone for Start<P> {
    fn clone(&self) -> Self {
        Self { position: Arc::clone(&self.position), index: self.index }
    }
}

impl<P: Studied> Start<P> {
    /// Every start of `position`, or else its error.
    pub(crate) fn all(position: Result<P>) -> Vec<Result<Self>> {
        match position.and_then(|position| Ok((position.starts()?, Arc::new(position)))) {
            Ok((starts, shared)) => {
                (0..starts).map(|index| Ok(Self { position: Arc::clone(&shared), index })).collect()
            }
            Err(error) => vec![Err(error)],
        }
    }
}

impl<P: Studied> Display for Start<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.identify(self.index, f)
    }
}

type Items<'a, I> = Box<dyn Iterator<Item = Result<I>> + Send + 'a>;

/// Positions that a checkpoint stores as one stage, so that it also serves a study of more groups.
pub(crate) struct Group<'a, I> {
    pub(crate) name: String,
    /// The size of all its positions, if every later group has larger ones.
    pub(crate) size: Option<u32>,
    /// How many positions make a unit of work. Those of a unit share what they have in common.
    pub(crate) chunk: usize,
    /// About what share of the study's work it is.
    pub(crate) share: f64,
    pub(crate) items: Items<'a, I>,
}

impl<'a, I> Group<'a, I> {
    /// The groups of a study that has just one.
    pub(super) fn only(items: impl Iterator<Item = Result<I>> + Send + 'a) -> Once<Self> {
        once(Self {
            name: "positions".to_owned(),
            size: None,
            chunk: 1,
            share: 1.0,
            items: Box::new(items),
        })
    }

    /// A group of exactly `count` items, whose progress can thus be shown with a time estimate.
    pub(crate) fn counted(
        name: String,
        count: usize,
        mut items: impl Iterator<Item = Result<I>> + Send + 'a,
    ) -> Self {
        let next = move |_| items.next().expect("the items were counted");
        Self { name, size: None, chunk: 1, share: 1.0, items: Box::new((0..count).map(next)) }
    }
}

/// The positions of a study, and how their game measures them.
pub(super) struct StudyInput<'a, 'i, I> {
    pub(super) game: &'a str,
    pub(super) naming: Naming,
    pub(super) lineup: Lineup,
    pub(super) groups: &'a mut (dyn Iterator<Item = Group<'i, I>> + Send),
    pub(super) measure: &'a Measure<'a, I>,
}

type Measure<'a, I> = dyn Fn(&[I], &Run) -> Result<Vec<Measurement>> + Sync + 'a;

impl Study {
    /// Measures every start of `positions`.
    pub(crate) fn of_positions<P: Studied>(
        &self,
        positions: impl Iterator<Item = Result<P>> + Send,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Findings> {
        self.of_groups(&mut Group::only(positions.flat_map(Start::all)), plan, run, sink)
    }

    pub(crate) fn of_groups<P: Studied>(
        &self,
        groups: &mut (dyn Iterator<Item = Group<Start<P>>> + Send),
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Findings> {
        let same_rules = |one: &Start<P>, next: &Start<P>| {
            P::HAS_FIXED_RULES || Arc::ptr_eq(&one.position, &next.position)
        };
        let measure = &|starts: &[Start<P>], run: &Run| {
            concat(starts.chunk_by(same_rules).map(|starts| P::measure(starts, self, run)))
        };
        let lineup = self.lineup::<P::Rules>(&[])?;
        let (game, naming) = (P::GAME, P::naming(run));
        self.as_census(StudyInput { game, naming, lineup, groups, measure }, plan, run, sink)
    }

    pub(super) fn as_census<I: Display + Send>(
        &self,
        StudyInput { game, naming, lineup, groups, measure }: StudyInput<I>,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Findings> {
        let is_shared = self.searches.contains(&Search::Shared);
        if is_shared && (plan.is_stored() || plan.is_shard()) {
            return Err(Error::input(
                "the shared search is one piece of work: it has no shards and no checkpoint",
            ));
        }
        let study = Self { by: self.rows_by(plan), ..self.clone() };
        let plan = if self.gives_totals() { plan.clone() } else { plan.clone().listing() };

        let turns = Turns::new(run);
        let compute = |items: Vec<I>, listing: &mut Listing| {
            let mut totals = TotalsBySize::default();
            for measured in turns.take(|run| measure(&items, run))? {
                // A checkpoint must not keep an unknown that a larger budget would settle.
                if let Some(halt) = measured.halt.filter(|_| plan.is_stored()) {
                    return Err(halt.into());
                }
                totals.add(&measured, &study, &lineup);
                study.list(&measured, &lineup).into_iter().for_each(|row| listing.add(|| row));
            }
            Ok(StoredTotals::from(totals))
        };
        let title = naming.title.or((game != UNNAMED_GAME).then_some(game)).map(str::to_owned);
        let (size, totals) = (naming.size, TotalsBySize::default());
        let mut findings =
            Findings { study: study.clone(), lineup: lineup.clone(), title, size, totals };
        let fields = self.fields(naming, &lineup, &plan);
        let job = self.job(game, &lineup).listing(fields.clone()).totals(fields.clone());
        let mut driver = job.start(&plan, run, sink)?;
        driver.prefer(&self.fields_for_people(&fields, false));
        let write = |driver: &mut Driver, findings: &Findings, rows: Vec<Row>| {
            driver.prefer(&self.fields_for_people(&fields, findings.are_all_won()));
            rows.into_iter().try_for_each(|row| driver.total(row))
        };
        let groups: Box<dyn Iterator<Item = Group<I>>> = if is_shared || self.sample.is_some() {
            Box::new(Group::only(self.sampled(Box::new(groups.flat_map(|group| group.items)), run)))
        } else {
            // Each group is rebuilt so that its items may take the shorter lifetime of a sample.
            Box::new(groups.map(|group| Group { items: group.items, ..group }))
        };
        let mut unwritten_size = 0;
        for Group { name, size, chunk, share, items } in groups {
            // A halt may have cut the count of the group short.
            run.check()?;
            let chunk = if is_shared { usize::MAX } else { chunk };
            let stage = Stage::split(name).with_share(plan.merged.is_empty().then_some(share));
            driver.stream_stage(stage, items, chunk, compute, |unit: StoredTotals| {
                let unit = TotalsBySize::from(unit);
                expect_possible(unit.is_possible(lineup.variants()))?;
                findings.totals.merge(&unit);
                Ok(())
            })?;
            if let (By::Size, Some(size)) = (self.by, size) {
                let rows =
                    findings.rows_from_size(std::mem::replace(&mut unwritten_size, size + 1));
                write(&mut driver, &findings, rows)?;
            }
        }
        let rows = match self.by {
            By::Size => findings.rows_from_size(unwritten_size),
            _ => findings.rows(),
        };
        write(&mut driver, &findings, rows)?;
        driver.finish()?;
        Ok(findings)
    }

    /// Joins the shards of `plan`. Their results are the same in every game, so none is needed.
    #[cfg(feature = "cli")]
    pub(crate) fn merge(
        &self,
        (game, naming): (&str, Naming),
        lineup: Lineup,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Findings> {
        let stages = crate::census::Shards::gather(&plan.merged)?.stages();
        let groups =
            &mut stages.into_iter().map(|name| Group::<u8>::counted(name, 0, [].into_iter()));
        let positions =
            StudyInput { game, naming, lineup, groups, measure: &|_, _| Ok(Vec::new()) };
        Self { sample: None, ..self.clone() }.as_census(positions, plan, run, sink)
    }

    /// Its name says all that changes what a unit stores.
    fn job(&self, game: &str, lineup: &Lineup) -> Job {
        let orders = &lineup.texts;
        let searches: Vec<&str> = self.searches.iter().map(|search| search.name()).collect();
        let flags = [
            (self.pair_skip, ", pair skip"),
            (self.details, ", details"),
            (self.by == By::Exception, ", by exception"),
            (self.by == By::Move, ", by move"),
        ];
        let flags: String =
            flags.iter().filter(|(is_set, _)| *is_set).map(|(_, text)| *text).collect();
        let settings = Vec::from_iter(self.settings());
        let said =
            String::from_iter(settings.iter().map(|(flag, value)| format!(", {flag} {value}")));
        let name = format!(
            "{game} orders {}; searches {}, seed {}{flags}{said}",
            orders.join("; "),
            searches.join(" "),
            self.seed
        );
        let job = Job::new(name, "orders").flag("game", [game]).flag("order", orders);
        let job = job.flag("name", lineup.names.iter().filter(|_| lineup.names != *orders));
        let job = settings.into_iter().fold(job, |job, (flag, value)| job.flag(flag, [value]));
        (job.flag("search", searches).flag("seed", [self.seed]))
            .flag("by", [format!("{:?}", self.by).to_lowercase()])
            .switch("details", self.details)
            .switch("pair-skip", self.pair_skip)
    }

    /// The further settings that make a difference, as the flags of a stored command.
    fn settings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let with =
            |search, number: u32| self.searches.contains(&search).then(|| number.to_string());
        let settings = [
            ("against", self.against.clone()),
            ("timeout-nanos", self.timeout.map(|timeout| timeout.as_nanos().to_string())),
            ("repeats", with(Search::Solver, self.repeats.max(1))),
            ("epsilon-percent", with(Search::Dfpn, self.epsilon_percent)),
        ];
        let tables =
            self.tables.iter().map(|it| ("table", format!("{} {}", it.entries, it.replacement)));
        settings.into_iter().filter_map(|(flag, value)| Some((flag, value?))).chain(tables)
    }

    /// The starts of `positions`, or the study's sample of them, with the memory that they take. Bad
    /// lines are rejected to `sink`.
    #[cfg(feature = "cli")]
    pub(super) fn gather<P: Studied>(
        &self,
        positions: impl Iterator<Item = Result<P>> + Send,
        run: &Run,
        sink: &mut dyn Sink,
    ) -> Result<(Vec<Start<P>>, crate::run::Reservation)> {
        /// What a start and its share of a small position take.
        const START_BYTES: u64 = 384;

        let (mut starts, mut memory) = (Vec::new(), run.reservation());
        for start in self.sampled(Box::new(positions.flat_map(Start::all)), run) {
            run.check().and_then(|()| memory.grow(START_BYTES))?;
            match start {
                Err(error @ Error::Input { .. }) => sink.reject(error)?,
                start => starts.push(start?),
            }
        }
        Ok((starts, memory))
    }

    /// The items, or a sample of them in their order, after any errors.
    ///
    /// This is reservoir sampling: each item's place is hashed with the seed, and the least hashes stay.
    fn sampled<'a, I: Send + 'a>(&self, items: Items<'a, I>, run: &'a Run) -> Items<'a, I> {
        let Some(size) = self.sample else { return items };
        let seed = self.seed;
        let draw = move || {
            let (mut errors, mut chosen) = (Vec::new(), BTreeMap::new());
            for (place, item) in (0_u64..).zip(items.take_while(|_| run.check().is_ok())) {
                match item {
                    Ok(item) => {
                        _ = chosen
                            .insert((xxh3_64_with_seed(&place.to_le_bytes(), seed), place), item)
                    }
                    Err(error) => errors.push(Err(error)),
                }
                if chosen.len() > size {
                    chosen.pop_last();
                }
            }
            errors.extend(run.check().err().map(|halt| Err(halt.into())));
            let by_place: BTreeMap<u64, I> =
                chosen.into_iter().map(|((_, place), item)| (place, item)).collect();
            errors.into_iter().chain(by_place.into_values().map(Ok))
        };
        Box::new(std::iter::once_with(draw).flatten())
    }
}

pub(super) fn concat<T>(lists: impl Iterator<Item = Result<Vec<T>>>) -> Result<Vec<T>> {
    Ok(lists.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
