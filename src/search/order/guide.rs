//! Lends an order to the fast search, which counts no costs and has positions of its own.

use std::sync::Arc;

use super::{Builtin, Choice, Measurable, MoveList};
use crate::Result;
use crate::game::Game;
use crate::run::Run;
use crate::search::measured::Oracle;
use crate::search::{Knowledge, Solver, Sorter};

/// Plain rules that can read the positions and moves of the fast search `K`.
pub(crate) trait Translates<K: Game>: Measurable + Send + 'static {
    /// `None` leaves the position's moves as the fast search has them.
    fn position(&self, fast: &K, position: &K::Position) -> Option<Self::Position>;

    fn translate(&self, fast: &K, mv: K::Move) -> Self::Move;
}

/// Refuses what is neither the name of one of the game's orders nor an expression over its features.
pub(crate) fn check_order<G: Measurable>(order: Option<&str>) -> Result<()> {
    order.map_or(Ok(()), |order| Builtin::<G>::parse(order).map(drop))
}

impl<K: Knowledge> Solver<K> {
    /// Tries moves in `order`, if there is one. It has passed [`check_order`].
    pub(crate) fn follow<G: Translates<K>>(
        &mut self,
        order: Option<&str>,
        game: impl FnOnce() -> G,
        run: &Run,
    ) {
        let Some(Ok(order)) = order.map(Builtin::parse) else { return };
        let (game, run) = (Arc::new(game()), run.clone());
        self.sort_with(move || Box::new(Guide::new(&game, &order, &run)));
    }
}

/// One thread's order.
struct Guide<G: Measurable> {
    game: Arc<G>,
    order: Builtin<G>,
    oracle: Oracle<G>,
    list: MoveList<G>,
}

impl<G: Measurable> Guide<G> {
    #[inline(never)]
    fn new(game: &Arc<G>, order: &Builtin<G>, run: &Run) -> Self {
        Self {
            game: Arc::clone(game),
            order: order.seeded(0),
            oracle: Oracle::new(run),
            list: MoveList::default(),
        }
    }

    /// Lists every legal move of `position`, best first.
    #[inline(never)]
    fn rank(&mut self, position: &G::Position, ply: usize, previous: Option<G::Move>) {
        self.list.refill(self.game.moves(position));
        if self.list.len() > 0 {
            self.order.sort(
                &mut Choice::new(&*self.game, position, ply, previous, &mut self.list),
                &mut self.oracle,
            );
        }
    }
}

impl<K: Game, G: Translates<K>> Sorter<K> for Guide<G> {
    fn sort(
        &mut self,
        fast: &K,
        position: &K::Position,
        ply: usize,
        last: Option<K::Move>,
        mut moves: &mut [K::Move],
    ) {
        let Some(position) =
            (moves.len() > 1).then(|| self.game.position(fast, position)).flatten()
        else {
            return;
        };
        self.rank(&position, ply, last.map(|mv| self.game.translate(fast, mv)));
        while moves.len() > 1
            && let Some((next, _)) = self.list.take()
        {
            if let Some(place) = moves.iter().position(|&mv| self.game.translate(fast, mv) == next)
            {
                moves.swap(0, place);
                moves = &mut moves[1..];
            }
        }
    }

    /// The fast search reports only the moves that win, so `failures` stays 0.
    fn won(
        &mut self,
        fast: &K,
        position: &K::Position,
        ply: usize,
        last: Option<K::Move>,
        mv: K::Move,
    ) {
        let Some(position) = self.game.position(fast, position) else { return };
        let (previous, mv) =
            (last.map(|mv| self.game.translate(fast, mv)), self.game.translate(fast, mv));
        self.order.learn(
            &Choice::new(&*self.game, &position, ply, previous, &mut self.list),
            mv,
            true,
        );
    }
}
