//! `lastmove GAME orders`.

use super::Session;
use super::arguments::{PlotArgs, one_of};
use super::census::CensusArgs;
use super::positions::Positions;
use super::session::Status;
use crate::Result;
use crate::census::{Plan, Shards};
use crate::games::domineering::Board;
use crate::games::geography::Graph;
use crate::games::sylver::Position;
use crate::search::Search;
use crate::study::{By, Findings, Naming, Studied, Study};

/// A game's part of `orders`: its positions and its own flags.
pub(super) trait GameArgs: clap::Args {
    type Position: Studied;

    const EXAMPLES: [&str; 2];

    fn pair_skip(&self) -> bool {
        false
    }

    /// Measures the positions that the flags name.
    fn measure(&self, study: &Study, plan: &Plan, session: &Session) -> Result<Findings>;
}

#[derive(clap::Args)]
#[command(after_help = help::<G::Position>(G::EXAMPLES))]
pub(super) struct Orders<G: GameArgs> {
    #[command(flatten)]
    game: G,
    #[command(flatten)]
    study: StudyArgs,
}

impl<G: GameArgs> Orders<G> {
    pub(super) fn execute(mut self, mut session: &Session) -> Result<()> {
        self.study.searches.sort_unstable();
        self.study.searches.dedup();
        self.study.run(self.game.pair_skip(), session, |study, plan| {
            let orders = study.order_names::<<G::Position as Studied>::Rules>()?;
            let naming = G::Position::naming(session.run());
            if plan.merged.is_empty() {
                // A bad condition is refused before any position is made or read.
                plan.for_fields(&study.fields(naming, &orders, plan))?;
                return self.game.measure(study, plan, session);
            }
            study.merge((G::Position::GAME, naming), orders, plan, session.run(), &mut session)
        })
    }
}

/// The command that the shards of a study store if the library ran it. Its game and its orders may
/// be a user's own, and its searches stay unsorted, as the name of its job has them.
#[derive(clap::Parser)]
pub(super) struct LibraryStudy {
    #[arg(long)]
    game: String,
    #[arg(long)]
    pair_skip: bool,
    #[command(flatten)]
    study: StudyArgs,
}

impl LibraryStudy {
    pub(super) fn merge(self, mut session: &Session) -> Result<()> {
        let naming = match &*self.game {
            Position::GAME => Position::naming(session.run()),
            Graph::GAME => Graph::naming(session.run()),
            Board::GAME => Board::naming(session.run()),
            _ => Naming::default(),
        };
        self.study.run(self.pair_skip, session, |study, plan| {
            study.merge(
                (&self.game, naming),
                study.orders.clone(),
                plan,
                session.run(),
                &mut session,
            )
        })
    }
}

#[derive(clap::Args)]
struct StudyArgs {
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
    /// [default: order, or position with --list or --where]
    #[arg(long, value_parser = one_of(BY))]
    by: Option<By>,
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

const BY: [(&str, By); 5] = [
    ("order", By::Order),
    ("size", By::Size),
    ("position", By::Position),
    ("exception", By::Exception),
    ("move", By::Move),
];

impl StudyArgs {
    /// Has `measure` carry out the study that the flags describe.
    fn run(
        self,
        pair_skip: bool,
        session: &Session,
        measure: impl FnOnce(&Study, &Plan) -> Result<Findings>,
    ) -> Result<()> {
        let Self { orders, searches, by, details, sample, seed, .. } = self;
        _ = session.seed.set(seed);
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
        let by = by.unwrap_or_default();
        let findings =
            measure(&Study { orders, searches, by, details, sample, seed, pair_skip }, &plan)?;
        if let count @ 1.. = findings.unknown() {
            session.note(format_args!("--memory is too small for {count} of the positions: the figures that need them are unknown"));
            session.raise(Status::Unknown);
        }
        self.plot.save(session, || findings.plot());
        Ok(())
    }
}

/// Measures the given positions. One that cannot be measured is reported at its place.
pub(super) fn measure_each<P: Studied>(
    positions: Positions<P>,
    study: &Study,
    plan: &Plan,
    mut session: &Session,
) -> Result<Findings> {
    let checked = positions.map(|given| given?.map(|item| item.starts().map(|_| item)));
    study.of_positions(checked.map(|given| Ok(given?.item)), plan, session.run(), &mut session)
}

fn help<P: Studied>(examples: [&str; 2]) -> String {
    let grammar = "\
An expression is a list of sort keys, separated by commas, and the least comes
first. It may use + - * / %, comparisons, and, or, not, abs, floor, min, max and
if(condition, then, else).";
    let vocabulary = Study::vocabulary::<P::Rules>();
    format!("{vocabulary}\n{grammar}\n\nExamples:\n  {}", examples.join("\n  "))
}
