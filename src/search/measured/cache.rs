//! The counts of the depth-first search, sooner, for an order that looks at the position alone.
//!
//! Such an order sorts a position's moves alike at every depth and under every root, and the roots
//! of a census share most of their positions. So each position is sorted once, and its children are
//! cached in that order. A search then walks those lists, keeps its table in an array beside them,
//! and is charged as if it had built each child again. Its time says nothing about the order, so a
//! study that reports times does without the cache.

use super::depth_first::UNLIMITED;
use super::{Cost, Goal, Measured};
use crate::Halt;
use crate::run::{BudgetedMap, Reservation, Run};
use crate::search::order::{
    Choice, Measurable, MoveOrder, MovesOf, Oracle, ParsedOrder, WithOracle,
};
use crate::search::recursion::{descend, tick};

/// The index of every child that is struck.
const STRUCK: u32 = 0;
/// A depth is a bit: this one for finishing, and bit d + 1 for a proof at depth d.
const FINISH: u64 = 1 << 63;
/// The bit of depth −1, where there is no cut-off.
const TOO_DEEP: u64 = 1;
const MOST_DEPTH: u32 = 61;
/// With more children than this, the next search starts on an empty cache.
const MOST_CHILDREN: usize = 1 << 22;

/// Why the cache has no answer.
pub(crate) enum CacheFailure {
    /// The order reads more than the position, or the search is too deep or too large.
    Unsuited,
    Halted(Halt),
}

impl From<Halt> for CacheFailure {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// What one search has found out about a position.
#[derive(Clone, Copy)]
struct Answered {
    /// The depths at which it has a cut-off.
    with: u64,
    /// The depths at which it has none.
    without: u64,
}

const UNANSWERED: Answered = Answered { with: 0, without: TOO_DEEP };

/// The sorted children of a position.
#[derive(Clone, Copy)]
struct Successors {
    start: u32,
    end: u32,
    /// What the order paid to sort them.
    built: u32,
    /// Whether each try is still to be paid for.
    is_lazy: bool,
}

/// The positions that one order has met, each with an index.
pub(crate) struct SuccessorCache<'a, G: Measurable> {
    game: &'a G,
    order: WithOracle<G, Oracle<G>>,
    run: &'a Run,
    indices: BudgetedMap<G::Position, u32>,
    /// By index. A position is dropped once its children are sorted.
    positions: Vec<Option<G::Position>>,
    successors: Vec<Option<Successors>>,
    answered: Vec<Answered>,
    children: Vec<u32>,
    /// The positions that the current search has answered.
    touched: Vec<u32>,
    list: MovesOf<G>,
    reservation: Reservation,
    cost: Cost,
}

impl<'a, G: Measurable> SuccessorCache<'a, G> {
    /// An empty cache, unless the order learns.
    pub(crate) fn new(game: &'a G, order: &ParsedOrder<G>, run: &'a Run) -> Option<Self> {
        (!order.learns()).then(|| Self {
            game,
            order: WithOracle(order.seeded(0), Oracle::new(run)),
            run,
            indices: BudgetedMap::new(run),
            positions: vec![None],
            successors: vec![None],
            answered: vec![Answered { with: u64::MAX, without: 0 }],
            children: Vec::new(),
            touched: Vec::new(),
            list: Default::default(),
            reservation: run.reservation(),
            cost: Cost::default(),
        })
    }

    /// What the search of `root` costs. After a refusal the cache must be dropped.
    pub(crate) fn perform(
        &mut self,
        root: &G::Position,
        goal: Goal,
    ) -> Result<Measured<G::Move>, CacheFailure> {
        if self.children.len() > MOST_CHILDREN {
            *self = Self::new(self.game, &self.order.0, self.run).ok_or(CacheFailure::Unsuited)?;
        }
        self.touched.drain(..).for_each(|index| self.answered[index as usize] = UNANSWERED);
        self.cost = Cost::default();
        let root = self.index(root.clone())?;
        let depth = goal.pursue(|depth| match depth {
            UNLIMITED => self.has_cut_off(root, FINISH, 0),
            ..=MOST_DEPTH => self.has_cut_off(root, 2 << depth, 0),
            _ => Err(CacheFailure::Unsuited),
        })?;
        Ok(Measured { depth, cost: self.cost, root_costs: Vec::new() })
    }

    /// Expands the position at `index`, which has no answer at this `depth`.
    fn has_cut_off(&mut self, index: u32, depth: u64, ply: usize) -> Result<bool, CacheFailure> {
        tick(&mut self.cost.states, self.run)?;
        let successors =
            self.successors[index as usize].map_or_else(|| self.sort_children(index), Ok)?;
        let below = if depth == FINISH { FINISH } else { depth >> 1 };
        let (mut next, mut is_found) = (successors.start, false);
        while next < successors.end && !is_found {
            let child = self.children[next as usize];
            let Answered { with, without } = self.answered[child as usize];
            next += 1;
            is_found = with & below == 0
                && (without & below != 0
                    || !descend(ply, || self.has_cut_off(child, below, ply + 1))?);
        }
        let tries = u32::from(successors.is_lazy) * (next - successors.start);
        self.cost.built += u64::from(successors.built) + u64::from(tries);
        let answered = &mut self.answered[index as usize];
        answered.with |= depth * u64::from(is_found);
        answered.without |= depth * u64::from(!is_found);
        self.touched.push(index);
        Ok(is_found)
    }

    #[inline(never)]
    fn sort_children(&mut self, index: u32) -> Result<Successors, CacheFailure> {
        let position = self.positions[index as usize].take().ok_or(CacheFailure::Unsuited)?;
        self.list.refill(self.game.moves(&position));
        let mut choice = Choice::new(self.game, &position, 0, None, &mut self.list);
        if !choice.moves().is_empty() {
            self.order.sort(&mut choice);
        }
        self.order.1.halt.map_or(Ok(()), Err)?;
        let built = u32::try_from(choice.built()).ok().filter(|_| !choice.depends_on_path());
        let (start, mut is_lazy) = (self.children.len() as u32, false);
        while let Some((mv, child)) = self.list.take() {
            is_lazy = child.is_none();
            let child = child.unwrap_or_else(|| self.game.play(&position, mv));
            let child = if self.game.is_struck(&child) { STRUCK } else { self.index(child)? };
            self.children.push(child);
        }
        let end = u32::try_from(self.children.len()).ok();
        let (built, end) = built.zip(end).ok_or(CacheFailure::Unsuited)?;
        self.reserve()?;
        Ok(*self.successors[index as usize].insert(Successors { start, end, built, is_lazy }))
    }

    fn index(&mut self, position: G::Position) -> Result<u32, Halt> {
        if let Some(&index) = self.indices.get(&position) {
            return Ok(index);
        }
        let index = self.positions.len() as u32;
        self.indices.insert(position.clone(), index)?;
        self.positions.push(Some(position));
        self.successors.push(None);
        self.answered.push(UNANSWERED);
        Ok(index)
    }

    /// Holds twice the bytes of the vectors, so that they have room to grow, and gives up if that
    /// leaves the other searches less than three quarters of the budget.
    fn reserve(&mut self) -> Result<(), CacheFailure> {
        let position_bytes = size_of::<(Option<G::Position>, Option<Successors>, Answered)>();
        let links = self.children.capacity() + self.touched.capacity();
        let bytes =
            2 * (self.positions.capacity() * position_bytes + links * size_of::<u32>()) as u64;
        if bytes != self.reservation.bytes() {
            self.reservation.resize(bytes)?;
            if self.run.available_bytes() < self.run.memory_bytes() / 4 * 3 {
                return Err(CacheFailure::Unsuited);
            }
        }
        Ok(())
    }
}
