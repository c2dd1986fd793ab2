//! Runs a study as a census: on threads, in shards, with checkpoints.

use std::collections::BTreeMap;
use std::fmt::Display;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::findings::Tallies;
use super::{By, Findings, Study};
use crate::census::{Driver, Listing, Plan};
use crate::report::Sink;
use crate::run::Run;
use crate::search::measured::{Measurement, Search};
use crate::{Error, Result};

type Items<'a, I> = &'a mut (dyn Iterator<Item = Result<I>> + Send);

/// The positions of a study, and how their game measures them.
pub(crate) struct Subjects<'a, I> {
    pub(crate) game: &'static str,
    pub(crate) orders: Vec<String>,
    pub(crate) items: Items<'a, I>,
    pub(crate) measure: &'a (dyn Fn(Vec<I>) -> Result<Vec<Measurement>> + Sync),
}

impl Study {
    pub(crate) fn survey<I: Display + Send>(
        &self,
        Subjects { game, orders, items, measure }: Subjects<I>,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Findings> {
        let is_shared = self.searches.contains(&Search::Shared);
        if is_shared && plan.is_stored() {
            return Err(Error::input(
                "the shared search is one piece of work: it has no shards and no checkpoint",
            ));
        }
        let gives_totals = matches!(self.by, By::Order | By::Size);
        let study = Self {
            by: if gives_totals && plan.lists() { By::Position } else { self.by },
            ..self.clone()
        };
        let plan = if gives_totals { plan.clone() } else { plan.clone().listing() };

        let compute = |items: Vec<I>, listing: &mut Listing| {
            let mut tallies = Tallies::default();
            for measured in measure(items)? {
                // A checkpoint must not keep an unknown that a larger budget would settle.
                if let Some(halt) = measured.halt.filter(|_| plan.is_stored()) {
                    return Err(halt.into());
                }
                tallies.add(&measured);
                study.list(&measured, &orders).into_iter().for_each(|row| listing.add(|| row));
            }
            Ok(tallies)
        };
        let mut tallies = Tallies::default();
        let fold = |unit: Tallies| {
            tallies.merge(&unit);
            Ok(())
        };
        let mut driver = Driver::new(&study.job(game, &orders), &plan, run, sink)?;
        driver.stream(
            "positions",
            self.sampled(items, run),
            if is_shared { usize::MAX } else { 1 },
            compute,
            fold,
        )?;

        let findings = Findings { study, orders, tallies };
        let rows = if self.by == By::Size { findings.rows_by_size() } else { findings.rows() };
        rows.into_iter().try_for_each(|row| driver.total(row))?;
        driver.finish()?;
        Ok(findings)
    }

    /// All that changes what a unit stores.
    fn job(&self, game: &str, orders: &[String]) -> String {
        let searches: Vec<&str> = self.searches.iter().map(|search| search.name()).collect();
        let flags = [
            (self.pair_skip, ", pair skip"),
            (self.details, ", details"),
            (self.by == By::Exception, ", by exception"),
            (self.by == By::Move, ", by move"),
        ];
        let flags: String =
            flags.iter().filter(|(is_set, _)| *is_set).map(|(_, text)| *text).collect();
        format!(
            "{game} orders {}; searches {}, seed {}{flags}",
            orders.join("; "),
            searches.join(" "),
            self.seed
        )
    }

    /// The items, or a sample of them in their order, after any errors.
    ///
    /// Each item draws a lot from its place and the seed, and the least lots win.
    fn sampled<'a, I: Send>(
        &self,
        items: Items<'a, I>,
        run: &'a Run,
    ) -> Box<dyn Iterator<Item = Result<I>> + Send + 'a> {
        let Some(size) = self.sample else { return Box::new(items) };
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
