//! Move orders in the fast search, which counts no costs and has positions of its own.
//!
//! An order reads plain rules. A [`Sorter`] of those rules runs it, and a [`Translates`] makes that
//! a sorter of the fast search's positions.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::threads::MakeSorter;
use super::{Knowledge, Solver, Sorter};
use crate::game::Game;
use crate::run::Run;
use crate::search::order::{MovesOf, Oracle, ParsedOrder, WithOracle};
use crate::search::{Choice, Measurable, MoveOrder};
use crate::{Error, Result};

/// Readies an order for the rules of one root.
type Prepare<G> = dyn Fn(&G, &Run) -> Result<MakeSorter<G>> + Send + Sync;

/// A move order to replace the fast search's own: a name, an expression, or a [`MoveOrder`].
///
/// The fast search tells an order only of the moves that win, so [`MoveOrder::learn`] hears of no
/// failures. Each thread has its own copy, which lasts as long as the solver.
///
/// ```
/// use lastmove::games::sylver::Sylver;
/// use lastmove::search::SolverOrder;
///
/// assert!("move < 4, move".parse::<SolverOrder<Sylver<u64>>>().is_ok());
/// assert!("smalest".parse::<SolverOrder<Sylver<u64>>>().is_err());
/// ```
pub struct SolverOrder<G: Game> {
    /// The name or the expression, unless the order is written in Rust.
    text: Option<String>,
    prepare: Arc<Prepare<G>>,
}

impl<G: Measurable + 'static> SolverOrder<G> {
    /// An order of your own. Each built-in game has a `solver_order` that takes any width of sets.
    pub fn new(order: impl MoveOrder<G> + Clone + Send + Sync + 'static) -> Self {
        Self::made_by(None, move |_| order.clone())
    }

    fn made_by<O: MoveOrder<G> + Send + 'static>(
        text: Option<String>,
        make: impl Fn(&Run) -> O + Send + Sync + 'static,
    ) -> Self {
        let (make, is_own) = (Arc::new(make), text.is_none());
        let prepare = move |_: &G, run: &Run| -> Result<MakeSorter<G>> {
            let (make, run) = (Arc::clone(&make), run.clone());
            Ok(Box::new(move || {
                Box::new(OrderSorter { order: make(&run), is_own, list: MovesOf::<G>::default() })
            }))
        };
        Self { text, prepare: Arc::new(prepare) }
    }

    /// The same order for the rules `W` on wider sets, of which `narrow` makes its own.
    pub(crate) fn widened<W: Game + 'static>(self, narrow: fn(&W) -> Result<G>) -> SolverOrder<W>
    where
        G: Translates<W>,
    {
        let text = self.text.clone();
        let prepare = move |wide: &W, run: &Run| self.translated(narrow(wide)?, run);
        SolverOrder { text, prepare: Arc::new(prepare) }
    }

    /// The name or the expression, unless the order is written in Rust.
    pub(crate) fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// Whether the order finds the winning moves by a plain search of its own.
    pub(crate) fn is_oracle(&self) -> bool {
        let parsed = self.text.as_deref().map(ParsedOrder::<G>::parse);
        matches!(parsed, Some(Ok(ParsedOrder::Oracle { .. })))
    }

    /// The maker of sorters for `rules`.
    pub(crate) fn sorters(&self, rules: &G, run: &Run) -> Result<MakeSorter<G>> {
        (self.prepare)(rules, run)
    }

    /// The maker of sorters for the game `K`, whose positions `rules` can read.
    pub(crate) fn translated<K: Game>(&self, rules: G, run: &Run) -> Result<MakeSorter<K>>
    where
        G: Translates<K>,
    {
        let (make, rules) = (self.sorters(&rules, run)?, Arc::new(rules));
        Ok(Box::new(move || {
            Box::new(Translated { rules: Arc::clone(&rules), sorter: make(), moves: Vec::new() })
        }))
    }
}

impl<G: Measurable + 'static> FromStr for SolverOrder<G> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let order = ParsedOrder::<G>::parse(text)?;
        let make = move |run: &Run| WithOracle(order.seeded(0), Oracle::new(run));
        Ok(Self::made_by(Some(text.to_owned()), make))
    }
}

impl<G: Game> Clone for SolverOrder<G> {
    fn clone(&self) -> Self {
        Self { text: self.text.clone(), prepare: Arc::clone(&self.prepare) }
    }
}

impl<G: Game> fmt::Debug for SolverOrder<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SolverOrder").field(&self.text).finish()
    }
}

impl<K: Knowledge> Solver<K> {
    /// Tries moves in `order`, if there is one, which reads the positions through `rules`. A typed
    /// order takes the `narrow` rules if there are any, since it runs twice as fast on them.
    pub(crate) fn follow<G: Translates<K>, N: Translates<K>>(
        mut self,
        order: Option<&SolverOrder<G>>,
        rules: impl FnOnce() -> Result<G>,
        narrow: impl FnOnce() -> Option<N>,
        run: &Run,
    ) -> Result<Self> {
        let Some(order) = order else { return Ok(self) };
        self.sort_by(match order.text.as_ref().and_then(|text| Some((text, narrow()?))) {
            Some((text, narrow)) => text.parse::<SolverOrder<N>>()?.translated(narrow, run)?,
            None => order.translated(rules()?, run)?,
        });
        Ok(self)
    }
}

/// One thread's order, on its own rules.
struct OrderSorter<G: Game, O> {
    order: O,
    /// Only an order in Rust may read the legal moves when it learns.
    is_own: bool,
    list: MovesOf<G>,
}

impl<G: Game, O: MoveOrder<G> + Send> Sorter<G> for OrderSorter<G, O> {
    /// The order sorts every legal move, of which `moves` may be only some.
    fn sort(
        &mut self,
        game: &G,
        position: &G::Position,
        ply: usize,
        last: Option<G::Move>,
        mut moves: &mut [G::Move],
    ) {
        self.list.refill(game.moves(position));
        if self.list.len() > 0 {
            self.order.sort(&mut Choice::new(game, position, ply, last, &mut self.list));
        }
        while moves.len() > 1
            && let Some((next, _)) = self.list.take()
        {
            if let Some(place) = moves.iter().position(|&mv| mv == next) {
                moves.swap(0, place);
                moves = &mut moves[1..];
            }
        }
    }

    fn won(&mut self, game: &G, at: &G::Position, ply: usize, last: Option<G::Move>, mv: G::Move) {
        if self.is_own {
            self.list.refill(game.moves(at));
        }
        self.order.learn(&Choice::new(game, at, ply, last, &mut self.list), mv, true);
    }
}

/// Plain rules that can read the positions and moves of another form `K` of the same game.
pub(crate) trait Translates<K: Game>: Measurable + Send + 'static {
    /// `None` if the position is too large for these rules. Its moves then stay as they are.
    fn position(&self, other: &K, position: &K::Position) -> Option<Self::Position>;

    fn translate(&self, other: &K, mv: K::Move) -> Self::Move;
}

/// A sorter of the rules `G`, at work on another form of the game.
struct Translated<G: Game> {
    rules: Arc<G>,
    sorter: Box<dyn Sorter<G>>,
    moves: Vec<G::Move>,
}

impl<K: Game, G: Translates<K>> Sorter<K> for Translated<G> {
    fn sort(
        &mut self,
        game: &K,
        position: &K::Position,
        ply: usize,
        last: Option<K::Move>,
        moves: &mut [K::Move],
    ) {
        let translate = |mv| self.rules.translate(game, mv);
        let position = (moves.len() > 1).then(|| self.rules.position(game, position));
        let Some(Some(position)) = &position else { return };
        self.moves.clear();
        self.moves.extend(moves.iter().map(|&mv| translate(mv)));
        self.sorter.sort(&self.rules, position, ply, last.map(translate), &mut self.moves);
        arrange(moves, &self.moves, |&mv| translate(mv));
    }

    fn won(&mut self, game: &K, at: &K::Position, ply: usize, last: Option<K::Move>, mv: K::Move) {
        let translate = |mv| self.rules.translate(game, mv);
        if let Some(at) = &self.rules.position(game, at) {
            self.sorter.won(&self.rules, at, ply, last.map(translate), translate(mv));
        }
    }
}

/// Puts `items` in the order in which their moves stand in `moves`.
pub(super) fn arrange<T, M: Eq>(items: &mut [T], moves: &[M], move_of: impl Fn(&T) -> M) {
    for (place, mv) in moves.iter().enumerate() {
        if let Some(offset) = items[place..].iter().position(|item| move_of(item) == *mv) {
            items.swap(place, place + offset);
        }
    }
}
