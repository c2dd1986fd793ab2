//! What move orders cost over many positions: the rows and plots of `orders`.

mod fields;
mod findings;
mod listing;
mod measurement;
mod run;

use std::borrow::Borrow;
use std::{fmt, ptr};

pub(crate) use fields::Naming;
pub use findings::Findings;
pub(crate) use measurement::Measurement;
pub use measurement::Root;
use run::StudyInput;
pub(crate) use run::{Group, Start, Studied};

use crate::Result;
use crate::census::Plan;
use crate::report::Sink;
use crate::run::Run;
use crate::search::order::{default_orders, vocabulary};
use crate::search::{Measurable, Order, Search};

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
    /// The orders, as names or expressions. An empty list stands for the game's usual ones.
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
        }
    }
}

impl Study {
    /// Measures `roots` under the study's orders and your `own`, on the run's threads, and writes rows to `sink`.
    ///
    /// A search that outgrows the memory budget leaves its figures null: see [`Findings::unknown`].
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
        self.run("a game", roots.iter().map(|root| (game, root)), own, &Plan::new(), run, sink)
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
        let mut orders = self.order_names::<G>()?;
        orders.extend(own.iter().map(|order| order.name().to_owned()));
        let groups = &mut Group::only(roots.map(|(rules, root)| Ok(WithRules(rules, root))));
        let measure = &|roots: &[WithRules<G, _>], run: &Run| {
            run::concat(roots.chunk_by(|one, next| ptr::eq(one.0, next.0)).map(|roots| {
                Measurement::of_each(roots[0].0, roots.iter().map(WithRules::root), own, self, run)
            }))
        };
        let naming = Naming::default();
        self.as_census(StudyInput { game, naming, orders, groups, measure }, plan, run, sink)
    }

    /// The named orders of a game and its features with their charges, as two lists for people.
    pub fn vocabulary<G: Measurable>() -> String {
        vocabulary::<G>()
    }

    fn parsed_orders<G: Measurable>(&self) -> Result<Vec<Order<G>>> {
        let texts = if self.orders.is_empty() { &default_orders::<G>() } else { &self.orders };
        texts.iter().map(|text| Order::parse(text)).collect()
    }

    /// The names of the orders, once each is known to be one.
    pub(crate) fn order_names<G: Measurable>(&self) -> Result<Vec<String>> {
        Ok(self.parsed_orders::<G>()?.iter().map(|order| order.name().to_owned()).collect())
    }

    /// Whether the truth about every move of a root is needed.
    pub(crate) fn looks_at_moves(&self) -> bool {
        self.details || self.by == By::Move
    }

    /// Whether rows say how much of the way to the oracle an order goes.
    pub(crate) fn gives_recovered(&self) -> bool {
        self.details && self.gives_totals() && self.searches.contains(&Search::Finish)
    }

    fn gives_totals(&self) -> bool {
        matches!(self.by, By::Order | By::Size)
    }

    /// The searches that have fields in rows, whether or not they are run.
    fn columns(&self) -> impl Iterator<Item = Search> {
        Search::ALL
            .into_iter()
            .filter(|search| Search::USUAL.contains(search) || self.searches.contains(search))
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
