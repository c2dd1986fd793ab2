//! What move orders cost over many positions: the rows and plots of `orders`, and `tune`.

mod fields;
mod findings;
mod lineup;
mod listing;
mod measurement;
mod paired;
mod plots;
mod run;
mod searches;
mod stored;
mod template;
mod totals;
mod tuning;

use std::borrow::Borrow;
use std::time::Duration;
use std::{fmt, ptr};

pub(crate) use fields::Naming;
pub use findings::Findings;
pub(crate) use lineup::Lineup;
pub(crate) use measurement::Measurement;
pub use measurement::Root;
pub use plots::Panel;
use run::StudyInput;
pub(crate) use run::{Group, Start, Studied};
pub use tuning::{Tuned, Tuning};

use crate::census::Plan;
use crate::report::Sink;
use crate::run::Run;
use crate::search::order::{default_orders, vocabulary};
use crate::search::{Measurable, Order, Search, TableLimit};
use crate::{Error, Result};

/// What a checkpoint calls a game whose name it is not told.
const UNNAMED_GAME: &str = "a game";

/// What to measure, and which rows to give.
///
/// ```
/// use lastmove::games::sylver::Sylver;
/// use lastmove::report::{Cell, Row};
/// use lastmove::run::Run;
/// use lastmove::study::{Root, Study};
///
/// let game = Sylver::<u64>::new();
/// let root = Root::new(game.start(&"5 7".parse()?).unwrap(), "5 7", 12);
/// let mut study = Study::default();
/// study.orders = vec!["smallest".into(), "frobenius_left, move".into()];
///
/// let mut rows: Vec<Row> = Vec::new();
/// study.compare(&game, &[root], &[], &Run::new(), &mut rows)?;
/// assert_eq!(rows[0].get("finish"), Some(&Cell::Count(28)));
/// assert_eq!(rows[1].get("finish"), Some(&Cell::Count(36)));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Study {
    /// The orders, as names or expressions, each perhaps after `NAME:`. An empty list stands for the game's usual ones.
    pub orders: Vec<String>,
    /// The searches. By default: finish, proof and deepening.
    pub searches: Vec<Search>,
    /// Whether a finishing search passes over the moves that [pair](Measurable::is_pair) with a refuted one.
    pub pair_skip: bool,
    /// Measure only this many of the positions, chosen at random.
    pub sample: Option<usize>,
    /// Fixes the sample and the feature `random`.
    pub seed: u64,
    /// Whether rows also give states, time, how often the first move wins, and the share recovered.
    pub details: bool,
    /// What a row stands for.
    pub by: By,
    /// The order that the others are held against, by the first of the searches. It is measured too.
    pub against: Option<String>,
    /// Bounds on the table, under each of which every order is measured. By default there is none.
    pub tables: Vec<TableLimit>,
    /// The time limit for each search of each position.
    pub timeout: Option<Duration>,
    /// How often [`Search::Solver`] solves each position under each order. With 0 it solves each once,
    /// with no solve before that to warm the caches.
    pub repeats: u32,
    /// The ε of [`Search::Dfpn`], in hundredths.
    pub epsilon_percent: u32,
}

/// What a row of a study stands for, under each order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum By {
    /// All the positions together.
    #[default]
    Order,
    /// The positions of one size.
    Size,
    /// One position.
    Position,
    /// One position whose proof is cheaper than its finishing search.
    Exception,
    /// One move of one position.
    Move,
}

impl Default for Study {
    fn default() -> Self {
        Self {
            orders: Vec::new(),
            searches: Search::USUAL.to_vec(),
            pair_skip: false,
            sample: None,
            seed: 0,
            details: false,
            by: By::Order,
            against: None,
            tables: Vec::new(),
            timeout: None,
            repeats: 5,
            epsilon_percent: 25,
        }
    }
}

impl Study {
    /// Measures `roots` under the study's orders and your `own`, on the run's threads, and writes rows to `sink`.
    ///
    /// A search that outgrows the memory budget or the time limit leaves its figures null: see [`Findings::unknown`].
    ///
    /// # Errors
    /// If an order is neither a name nor an expression, if the sink fails, or if the run is stopped.
    pub fn compare<G: Measurable>(
        &self,
        game: &G,
        roots: &[Root<G>],
        own: &[Order<G>],
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Findings> {
        self.run(UNNAMED_GAME, roots.iter().map(|root| (game, root)), own, &Plan::new(), run, sink)
    }

    /// Like [`compare`](Self::compare), with the checkpoint, shard and listing of `plan`, and for
    /// `roots` that each come with their rules, such as the starts of many graphs.
    ///
    /// A checkpoint knows the study by `game` and by the names of the orders and the roots. It
    /// cannot tell that the code of an order has changed, so give that a new name.
    ///
    /// # Errors
    /// As for `compare`, and if the plan's checkpoint or shards cannot be used.
    pub fn run<'g, G: Measurable + 'g>(
        &self,
        game: &str,
        roots: impl Iterator<Item = (&'g G, impl Borrow<Root<G>> + Send)> + Send,
        own: &[Order<G>],
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Findings> {
        let lineup = self.lineup(own)?;
        let groups = &mut Group::only(roots.map(|(rules, root)| Ok(WithRules(rules, root))));
        let measure = &|roots: &[WithRules<G, _>], run: &Run| {
            run::concat(roots.chunk_by(|one, next| ptr::eq(one.0, next.0)).map(|roots| {
                Measurement::of_each(roots[0].0, roots.iter().map(WithRules::root), own, self, run)
            }))
        };
        let naming = Naming::default();
        self.as_census(StudyInput { game, naming, lineup, groups, measure }, plan, run, sink)
    }

    /// The named orders of a game and its features with their charges, as two lists for people.
    pub fn vocabulary<G: Measurable>() -> String {
        vocabulary::<G>()
    }

    /// The orders that are given as text: `against` too, unless it is among them or the `own` ones.
    fn parsed_orders<G: Measurable>(&self, own: &[Order<G>]) -> Result<Vec<Order<G>>> {
        let texts = if self.orders.is_empty() { &default_orders::<G>() } else { &self.orders };
        let mut orders: Vec<Order<G>> =
            texts.iter().map(|text| Order::parse(text)).collect::<Result<_>>()?;
        if let Some(against) = &self.against
            && !orders
                .iter()
                .chain(own)
                .any(|it| lineup::means(against, it.name(), it.text().unwrap_or(it.name())))
        {
            orders.push(Order::parse(against).map_err(|error| error.moved_to("--against"))?);
        }
        Ok(orders)
    }

    /// What is compared, once the study is known to suit the game.
    pub(crate) fn lineup<G: Measurable>(&self, own: &[Order<G>]) -> Result<Lineup> {
        let written = self.parsed_orders(own)?;
        if self.by == By::Move && self.against.is_some() {
            return Err(Error::input("a row for one move has no ratio to another order"));
        }
        let cause = match self.searches.contains(&Search::Solver) {
            true if G::fast_search().is_none() => "needs a game that has a `fast_search`",
            true if !own.is_empty() => "takes orders as text: make a feature of your idea",
            true if self.by == By::Move => "has no costs of single moves",
            _ => return Lineup::of(&Vec::from_iter(written.iter().chain(own)), self),
        };
        Err(Error::input(format!("the search `solver` {cause}")))
    }

    /// Whether the truth about every move of a root is needed.
    pub(crate) fn looks_at_moves(&self) -> bool {
        self.details || self.by == By::Move
    }

    /// Whether rows say how much of the way to the oracle an order goes.
    pub(crate) fn gives_recovered(&self) -> bool {
        self.details
            && self.gives_totals()
            && self.searches.contains(&Search::Finish)
            && self.tables.is_empty()
    }

    fn gives_totals(&self) -> bool {
        matches!(self.by, By::Order | By::Size)
    }

    /// Whether some search is only for won positions.
    fn has_proofs(&self) -> bool {
        self.searches.iter().any(|search| search.needs_win())
    }
}

/// A root and its rules. A checkpoint knows it by the root's name.
struct WithRules<'a, G, R>(&'a G, R);

impl<G: Measurable, R: Borrow<Root<G>>> WithRules<'_, G, R> {
    fn root(&self) -> &Root<G> {
        self.1.borrow()
    }
}

impl<G: Measurable, R: Borrow<Root<G>>> fmt::Display for WithRules<'_, G, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.root().name())
    }
}
