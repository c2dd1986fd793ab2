//! Lends an order to the fast search, which counts no costs and has positions of its own.

use super::{Builtin, Choice, Measurable, MoveList};
use crate::Result;
use crate::run::Run;
use crate::search::measured::Oracle;

/// One thread's order. A game's [`Sorter`](crate::search::Sorter) translates to and from the plain rules for it.
pub(crate) struct Guide<G: Measurable> {
    order: Builtin<G>,
    oracle: Oracle<G>,
    list: MoveList<G>,
    sorted: Vec<G::Move>,
}

impl<G: Measurable> Guide<G> {
    /// Something that makes a guide for each thread, from a name or an expression.
    pub(crate) fn maker(
        order: &str,
        run: &Run,
    ) -> Result<impl Fn() -> Self + Send + Sync + use<G>> {
        let (order, run) = (Builtin::parse(order)?, run.clone());
        Ok(move || Self {
            order: order.seeded(0),
            oracle: Oracle::new(&run),
            list: MoveList::default(),
            sorted: Vec::new(),
        })
    }

    /// Every legal move of `position`, best first.
    #[inline(never)]
    pub(crate) fn sort(
        &mut self,
        game: &G,
        position: &G::Position,
        ply: usize,
        previous: Option<G::Move>,
    ) -> &[G::Move] {
        self.list.refill(game.moves(position));
        if self.list.len() > 0 {
            self.order.sort(
                &mut Choice::new(game, position, ply, previous, &mut self.list),
                &mut self.oracle,
            );
        }
        self.sorted.clear();
        self.sorted.extend(std::iter::from_fn(|| self.list.take()).map(|(mv, _)| mv));
        &self.sorted
    }

    /// Hears that `mv` wins `position`. The fast search does not report the moves that fail.
    #[inline(never)]
    pub(crate) fn won(
        &mut self,
        game: &G,
        position: &G::Position,
        ply: usize,
        previous: Option<G::Move>,
        mv: G::Move,
    ) {
        self.order.learn(&Choice::new(game, position, ply, previous, &mut self.list), mv, true);
    }
}
