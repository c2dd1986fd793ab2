//! Runs one search under one order. The order's type is known from here inwards.

use std::time::Instant;

use super::atlas::Atlas;
use super::memo::Memo;
use super::meter::{Answers, Meter, UNLIMITED};
use super::{Cost, Oracle};
use crate::run::Run;
use crate::search::order::{Builtin, Choice, Measurable, MoveOrder};
use crate::{Halt, Result};

/// A move order with a name, ready to be measured.
pub struct Order<G: Measurable> {
    name: String,
    kind: Kind<G>,
}

enum Kind<G: Measurable> {
    Builtin(Builtin<G>),
    Own(Box<dyn Performer<G>>),
}

impl<G: Measurable> Order<G> {
    /// Names an order of your own. Every search starts from a clone of it.
    pub fn new(name: impl Into<String>, order: impl MoveOrder<G> + Clone + Sync + 'static) -> Self {
        Self { name: name.into(), kind: Kind::Own(Box::new(order)) }
    }

    /// The order that a name or an expression stands for.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        Ok(Self { name: text.trim().to_owned(), kind: Kind::Builtin(Builtin::parse(text)?) })
    }

    /// The name that rows give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// An empty atlas of this order, if it may suit one.
    pub(crate) fn atlas<'a>(&self, game: &'a G, run: &'a Run) -> Option<Atlas<'a, G>> {
        match &self.kind {
            Kind::Builtin(order) => Atlas::new(game, order, run),
            Kind::Own(_) => None,
        }
    }

    pub(crate) fn perform(
        &self,
        task: Task<G>,
        oracle: &mut Oracle<G>,
    ) -> Result<Found<G::Move>, Halt> {
        match &self.kind {
            Kind::Own(order) => order.perform(task),
            Kind::Builtin(order) => {
                let (order, run) = (order.seeded(task.seed), task.run);
                let found = task.perform(Informed { order, oracle });
                let Some(halt) = oracle.halt else { return found };
                *oracle = Oracle::new(run);
                Err(halt)
            }
        }
    }
}

/// An order whose type is forgotten outside the search.
trait Performer<G: Measurable>: Sync {
    fn perform(&self, task: Task<G>) -> Result<Found<G::Move>, Halt>;
}

impl<G: Measurable, O: MoveOrder<G> + Clone + Sync> Performer<G> for O {
    fn perform(&self, task: Task<G>) -> Result<Found<G::Move>, Halt> {
        task.perform(self.clone())
    }
}

/// A built-in order, with the oracle that it may consult.
struct Informed<'a, G: Measurable> {
    order: Builtin<G>,
    oracle: &'a mut Oracle<G>,
}

impl<G: Measurable> MoveOrder<G> for Informed<'_, G> {
    #[inline]
    fn sort(&mut self, choice: &mut Choice<G>) {
        self.order.sort(choice, self.oracle);
    }

    #[inline]
    fn learn(&mut self, choice: &Choice<G>, mv: G::Move, cut_off: bool) {
        self.order.learn(choice, mv, cut_off);
    }
}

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

pub(crate) struct Task<'a, G: Measurable> {
    pub(crate) game: &'a G,
    pub(crate) root: &'a G::Position,
    pub(crate) goal: Goal,
    pub(crate) answers: &'a mut Answers<G>,
    pub(crate) seed: u64,
    pub(crate) run: &'a Run,
}

pub(crate) struct Found<M> {
    /// The depth at which the root had a cut-off, if it had one.
    pub(crate) depth: Option<u32>,
    pub(crate) cost: Cost,
    /// The root's moves as they were tried, and what each cost.
    pub(crate) ledger: Vec<(M, u64)>,
}

impl<G: Measurable> Task<'_, G> {
    fn perform(self, order: impl MoveOrder<G>) -> Result<Found<G::Move>, Halt> {
        let started = Instant::now();
        let mut meter = Meter::new(self.game, order, self.answers, self.run);
        meter.pair_skip = matches!(self.goal, Goal::Finish { pair_skip: true });
        meter.hints =
            matches!(self.goal, Goal::Deepen { guided: true }).then(|| Memo::new(self.run));
        let depth = self.goal.pursue(|depth| {
            meter.cut_off(self.root.clone(), depth).map(|cut_off| cut_off.is_some())
        })?;
        let cost = Cost { built: meter.cost, states: meter.states, time: started.elapsed() };
        Ok(Found { depth, cost, ledger: meter.ledger })
    }
}
