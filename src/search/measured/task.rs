//! Runs one search under one order. The order's type is known from here inwards.

use super::Cost;
use super::cache::SuccessorCache;
use super::depth_first::{self, CutOffs, UNLIMITED};
use crate::run::Run;
use crate::search::order::{Measurable, MoveOrder, Oracle, ParsedOrder, WithOracle};
use crate::{Halt, Result};

/// A move order with a name, ready to be measured.
pub struct Order<G: Measurable> {
    name: String,
    kind: Kind<G>,
}

enum Kind<G: Measurable> {
    Parsed(ParsedOrder<G>),
    Own(Box<dyn AnyOrder<G>>),
}

impl<G: Measurable> Order<G> {
    /// Names an order of your own. Every search starts from a clone of it.
    pub fn new(name: impl Into<String>, order: impl MoveOrder<G> + Clone + Sync + 'static) -> Self {
        Self { name: name.into(), kind: Kind::Own(Box::new(order)) }
    }

    /// The order that a name or an expression stands for.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        Ok(Self { name: text.trim().to_owned(), kind: Kind::Parsed(ParsedOrder::parse(text)?) })
    }

    /// The name that rows give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// An empty cache of this order's sorted children, unless the order learns or may do so.
    pub(crate) fn cache<'a>(&self, game: &'a G, run: &'a Run) -> Option<SuccessorCache<'a, G>> {
        match &self.kind {
            Kind::Parsed(order) => SuccessorCache::new(game, order, run),
            Kind::Own(_) => None,
        }
    }

    pub(crate) fn perform(
        &self,
        task: SearchTask<G>,
        oracle: &mut Oracle<G>,
    ) -> Result<Measured<G::Move>, Halt> {
        match &self.kind {
            Kind::Own(order) => order.perform(task),
            Kind::Parsed(order) => {
                let (order, run) = (order.seeded(task.seed), task.run);
                let found = task.perform(WithOracle(order, &mut *oracle));
                let Some(halt) = oracle.halt else { return found };
                *oracle = Oracle::new(run);
                Err(halt)
            }
        }
    }
}

/// An order whose type is forgotten outside the search.
trait AnyOrder<G: Measurable>: Sync {
    fn perform(&self, task: SearchTask<G>) -> Result<Measured<G::Move>, Halt>;
}

impl<G: Measurable, O: MoveOrder<G> + Clone + Sync> AnyOrder<G> for O {
    fn perform(&self, task: SearchTask<G>) -> Result<Measured<G::Move>, Halt> {
        task.perform(self.clone())
    }
}

/// What one search is to do, and so which algorithm does it.
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    Finish { pair_skip: bool },
    Prove { depth: u32 },
    Deepen { guided: bool },
}

impl Goal {
    /// Whether the search tries a position's moves just as the order has them.
    pub(crate) fn is_plain(self) -> bool {
        !matches!(self, Self::Finish { pair_skip: true } | Self::Deepen { guided: true })
    }

    /// The depth, if any, at which this goal finds that the root `has_cut_off`.
    pub(crate) fn pursue<E>(
        self,
        mut has_cut_off: impl FnMut(u32) -> Result<bool, E>,
    ) -> Result<Option<u32>, E> {
        let mut depth = match self {
            Self::Finish { .. } => UNLIMITED,
            Self::Prove { depth } => depth,
            Self::Deepen { .. } => 1,
        };
        while !has_cut_off(depth)? {
            let Self::Deepen { .. } = self else { return Ok(None) };
            depth += 2;
        }
        Ok(Some(depth))
    }
}

/// One search of one root.
pub(crate) struct SearchTask<'a, G: Measurable> {
    pub(crate) game: &'a G,
    pub(crate) root: &'a G::Position,
    pub(crate) goal: Goal,
    pub(crate) cut_offs: &'a mut CutOffs<G>,
    pub(crate) seed: u64,
    pub(crate) run: &'a Run,
}

/// What one search found, and what that cost.
pub(crate) struct Measured<M> {
    /// The depth at which the root had a cut-off, if it had one.
    pub(crate) depth: Option<u32>,
    pub(crate) cost: Cost,
    /// The root's moves as they were tried, and what each cost.
    pub(crate) root_costs: Vec<(M, u64)>,
}

impl<G: Measurable> SearchTask<'_, G> {
    /// Each algorithm is a module beside this one, and an arm here.
    fn perform(self, order: impl MoveOrder<G>) -> Result<Measured<G::Move>, Halt> {
        match self.goal {
            Goal::Finish { .. } | Goal::Prove { .. } | Goal::Deepen { .. } => {
                depth_first::search(self, order)
            }
        }
    }
}
