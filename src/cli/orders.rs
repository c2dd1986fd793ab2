//! The flags of every game's `orders`, and `--order` for `solve`.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Session;
use super::arguments::PlotArgs;
use super::census::CensusArgs;
use super::session::Status;
use crate::Result;
use crate::census::Plan;
use crate::input::Column;
use crate::search::{Measurable, Search, check_order};
use crate::study::{By, Findings, Study};

#[derive(clap::Args)]
pub(super) struct StudyArgs {
    /// A named order, or sort keys over features, as listed below (repeatable)
    #[arg(long = "order", value_name = "NAME|EXPRESSION")]
    orders: Vec<String>,
    /// Any of finish, proof, deepening, guided and shared
    #[arg(
        long = "search",
        value_name = "NAMES",
        value_delimiter = ',',
        default_value = "finish,proof,deepening"
    )]
    searches: Vec<Search>,
    /// What a row stands for; an exception is a position whose proof is the cheaper search
    #[arg(long, default_value = "order", value_parser = by_parser())]
    by: By,
    /// Add states, seconds, how often the first move wins, and the share of the way to the oracle
    #[arg(long)]
    details: bool,
    /// Measure only this many of the positions, chosen at random
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Fixes the sample and the feature `random`
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

fn by_parser() -> impl TypedValueParser<Value = By> {
    PossibleValuesParser::new(["order", "size", "position", "exception", "move"]).map(|name| {
        match name.as_str() {
            "size" => By::Size,
            "position" => By::Position,
            "exception" => By::Exception,
            "move" => By::Move,
            _ => By::Order,
        }
    })
}

impl StudyArgs {
    /// Has `measure` carry out the study that the flags describe.
    pub(super) fn conduct(
        self,
        session: &Session,
        measure: impl FnOnce(Study, &Plan) -> Result<Findings>,
    ) -> Result<()> {
        let Self { orders, mut searches, by, details, sample, seed, census, plot } = self;
        searches.sort_unstable();
        searches.dedup();
        session.record_seed(seed);
        let study = Study { orders, searches, by, details, sample, seed, pair_skip: false };
        let findings = measure(study, &census.plan(session)?)?;
        if findings.unknown() > 0 {
            let count = findings.unknown();
            session.note(format_args!("--memory is too small for {count} of the positions: the figures that need them are unknown"));
            session.raise(Status::Unknown);
        }
        plot.save(|| findings.plot())
    }
}

#[derive(clap::Args)]
pub(super) struct OrderArgs {
    /// Try moves in this order; the help of `orders` lists the names and the features
    #[arg(long, value_name = "NAME|EXPRESSION")]
    order: Option<String>,
}

impl OrderArgs {
    /// The order, if it is one of the game's.
    pub(super) fn checked<G: Measurable>(&self) -> Result<Option<String>> {
        check_order::<G>(self.order.as_deref()).map(|()| self.order.clone())
    }
}

/// The end of the help of a command that takes `--order`.
pub(super) fn help<G: Measurable>(examples: &[&str]) -> String {
    let grammar = "\
An expression is a list of sort keys, separated by commas, and the least comes
first. It may use + - * / %, comparisons, and, or, not, abs, floor, min, max and
if(condition, then, else).";
    format!("{}\n{grammar}\n\nExamples:\n  {}", Study::vocabulary::<G>(), examples.join("\n  "))
}

/// The positions of a study, with the errors of bad lines among them.
pub(super) type Items<'a, T> = Box<dyn Iterator<Item = Result<T>> + Send + 'a>;

/// The positions in the file at `path`. A merge has no need of the file.
pub(super) fn read<'a, T: Send + 'a>(
    session: &'a Session,
    path: &Path,
    column: Column,
    parse: fn(&str) -> Result<T>,
) -> Result<Items<'a, T>> {
    if session.merged.get().is_some() {
        return Ok(Box::new(std::iter::empty()));
    }
    let (source, lines) = session.entries(path, column)?;
    Ok(Box::new(lines.map(move |line| {
        line.and_then(|line| parse(&line.text).map_err(|error| line.locate(error, &source)))
    })))
}
