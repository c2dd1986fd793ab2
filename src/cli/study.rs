//! The flags that describe a study of move orders, in every game.

use std::time::Duration;

use super::Session;
use super::arguments::{PlotArgs, one_of};
use super::census::CensusArgs;
use super::dry_run::MemoryGrowth;
use super::quantities::parse_duration;
use super::session::Status;
use crate::census::{Plan, Shards};
use crate::search::{Replacement, Search, TableLimit};
use crate::study::{By, Findings, Panel, Study};
use crate::{Error, Result};

/// How a search is measured, in `orders` and in `tune`.
#[derive(clap::Args)]
pub(super) struct MeterArgs {
    /// Add `ratio`, the first search's total over that of this order, with its 95% interval
    #[arg(long, value_name = "ORDER")]
    against: Option<String>,
    /// Bound the table to so many entries, or to each of several; 0 is no table
    #[arg(long, value_name = "N", value_delimiter = ',')]
    table_entries: Vec<u64>,
    /// What a bounded table keeps: any of always, deeper, more-work and two-level
    #[arg(
        long,
        value_name = "POLICY",
        value_delimiter = ',',
        default_value = "two-level",
        requires = "table_entries"
    )]
    replace: Vec<Replacement>,
    /// The ε of dfpn's thresholds, in steps of 0.01
    #[arg(long, value_name = "X", default_value = "0.25", value_parser = percent)]
    epsilon: u32,
    /// Give up on each search of a position after this long, such as 90s or 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
    /// Measure only this many of the positions, chosen at random
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Fixes every random choice: the sample, the feature `random`, and a tuning
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

fn percent(text: &str) -> Result<u32, &'static str> {
    let hundredths = text.trim().parse().map(|number: f64| 100.0 * number).ok();
    let whole = hundredths.filter(|it| (0.0..=1e8).contains(it) && (it - it.round()).abs() < 1e-6);
    whole
        .map(|it| it.round() as u32)
        .ok_or("expected a number from 0 to a million, with at most two decimals")
}

impl MeterArgs {
    pub(super) fn study(&self, session: &Session) -> Study {
        _ = session.seed.set(self.seed);
        let tables = self.replace.iter().flat_map(|&policy| {
            self.table_entries.iter().map(move |&entries| TableLimit::new(entries, policy))
        });
        let Self { timeout, sample, seed, epsilon: epsilon_percent, .. } = *self;
        let (against, tables) = (self.against.clone(), tables.collect());
        Study { against, tables, timeout, sample, seed, epsilon_percent, ..Study::default() }
    }
}

#[derive(clap::Args)]
pub(super) struct StudyArgs {
    /// A named order, or sort keys over features, as listed below; 'NAME: …' names it (repeatable)
    #[arg(long = "order", value_name = "NAME|EXPRESSION")]
    orders: Vec<String>,
    /// Any of finish, proof, deepening, guided, shared, pn, dfpn, minimal and solver
    #[arg(
        long = "search",
        value_name = "NAMES",
        value_delimiter = ',',
        default_value = "finish,proof,deepening"
    )]
    searches: Vec<Search>,
    /// What a row stands for; an exception is a position whose proof is the cheaper search
    /// [default: order, or position with --list or --where]
    #[arg(long, value_parser = one_of(BY))]
    by: Option<By>,
    /// Add states, seconds, how often the first move wins, and the share of the way to the oracle
    #[arg(long)]
    details: bool,
    /// How often the search `solver` solves each position under each order
    #[arg(long, value_name = "N", default_value_t = Study::default().repeats, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    repeats: u32,
    #[command(flatten)]
    meter: MeterArgs,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    plot: PlotArgs,
    /// Draw only these panels of --plot
    #[arg(long = "panel", value_name = "PANELS", value_delimiter = ',', value_parser = one_of(PANELS))]
    panels: Vec<Panel>,
}

pub(super) const PANELS: [(&str, Panel); 4] = [
    ("totals", Panel::Totals),
    ("ratio", Panel::Ratio),
    ("positions", Panel::Positions),
    ("table", Panel::Table),
];

const BY: [(&str, By); 5] = [
    ("order", By::Order),
    ("size", By::Size),
    ("position", By::Position),
    ("exception", By::Exception),
    ("move", By::Move),
];

impl StudyArgs {
    pub(super) fn study(&self, session: &Session) -> Study {
        let (orders, searches) = (self.orders.clone(), self.searches.clone());
        let (by, details, repeats) = (self.by.unwrap_or_default(), self.details, self.repeats);
        Study { orders, searches, by, details, repeats, ..self.meter.study(session) }
    }

    /// Has `measure` carry out `study` under the plan that the flags describe.
    pub(super) fn run(
        &self,
        study: &Study,
        session: &Session,
        measure: impl FnOnce(&Plan) -> Result<Findings>,
    ) -> Result<()> {
        for &panel in &self.panels {
            study.check_panel(panel).map_err(|error| error.in_source("--panel"))?;
        }
        if !(self.panels.is_empty() || self.plot.is_set() || session.merged.get().is_some()) {
            return Err(Error::input(
                "--panel chooses among the panels of --plot, which is not given",
            ));
        }
        if let Some(dry_run) =
            self.census.dry_run(!matches!(study.by, By::Order | By::Size), session)
        {
            return dry_run.by_shards(MemoryGrowth::HardestUnit);
        }
        let by = self.by;
        let plan = match (by, session.merged.get()) {
            (None, _) => self.census.plan(session)?,
            (_, None) => self.census.plan_listing_if(false, session)?,
            // Release 0.1.0 listed positions under every `--where`.
            (_, Some(folders)) => {
                self.census.plan_listing_if(Shards::gather(folders)?.are_listed(), session)?
            }
        };
        if matches!(by, Some(By::Order | By::Size)) && plan.lists() && plan.merged.is_empty() {
            session.note("--list gives a row for each position, not the totals of --by");
        }
        let findings = measure(&plan)?;
        let timed_out = findings.timed_out();
        for (limit, count) in [
            ("--timeout is too short", timed_out),
            ("--memory is too small", findings.unknown() - timed_out),
        ] {
            if count > 0 {
                session.note(format_args!(
                    "{limit} for {count} of the positions: the figures that need them are unknown"
                ));
                session.raise(Status::Unknown);
            }
        }
        self.plot.save(session, || match &self.panels[..] {
            [] => findings.plot(),
            panels => findings.plot_panels(panels),
        });
        Ok(())
    }
}
