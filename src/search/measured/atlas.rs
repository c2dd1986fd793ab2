//! The same counts as the meter's, sooner, for an order that looks at the position alone.
//!
//! Such an order sorts a position's moves alike at every depth and under every root, and the roots
//! of a census share most of their positions. So each position is sorted once, and its children are
//! written down in that order. A search then walks those lists with its table in their margins, and
//! is charged as if it had built each child again. Its time says nothing about the order, so a
//! study that reports times uses the meter.

use super::memo::Memo;
use super::meter::UNLIMITED;
use super::pace::{descend, tick};
use super::task::{Found, Goal};
use super::{Cost, Oracle};
use crate::Halt;
use crate::run::{Reservation, Run};
use crate::search::order::{Builtin, Choice, Measurable, MoveList};

/// The place of every child that is struck.
const STRUCK: u32 = 0;
/// A depth is a bit: this one for finishing, and bit d + 1 for a proof at depth d.
const FINISH: u64 = 1 << 63;
/// The bit of depth −1, where there is no cut-off.
const TOO_DEEP: u64 = 1;
const MOST_DEPTH: u32 = 61;
/// With more children than this, the next search starts on an empty atlas.
const CROWDED: usize = 1 << 22;

/// Why the atlas has no answer.
pub(crate) enum Refusal {
    /// The order needs the meter, or the search is too deep or too large.
    Unsuited,
    Halted(Halt),
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// What one search has found out about a position.
#[derive(Clone, Copy)]
struct Marks {
    /// The depths at which it has a cut-off.
    with: u64,
    /// The depths at which it has none.
    without: u64,
}

const UNMARKED: Marks = Marks { with: 0, without: TOO_DEEP };

/// The sorted children of a position.
#[derive(Clone, Copy)]
struct Route {
    start: u32,
    end: u32,
    /// What the order paid to sort them.
    built: u32,
    /// Whether each try is still to be paid for.
    is_lazy: bool,
}

/// The positions that one order has met, each at a numbered place.
pub(crate) struct Atlas<'a, G: Measurable> {
    game: &'a G,
    order: Builtin<G>,
    oracle: Oracle<G>,
    run: &'a Run,
    places: Memo<G::Position, u32>,
    /// By place, each until it has its route.
    positions: Vec<Option<G::Position>>,
    routes: Vec<Option<Route>>,
    marks: Vec<Marks>,
    children: Vec<u32>,
    /// The places that the current search has marked.
    marked: Vec<u32>,
    list: MoveList<G>,
    reservation: Reservation,
    cost: Cost,
}

impl<'a, G: Measurable> Atlas<'a, G> {
    /// An empty atlas, unless the order learns.
    pub(crate) fn new(game: &'a G, order: &Builtin<G>, run: &'a Run) -> Option<Self> {
        (!order.learns()).then(|| Self {
            game,
            order: order.seeded(0),
            oracle: Oracle::new(run),
            run,
            places: Memo::new(run),
            positions: vec![None],
            routes: vec![None],
            marks: vec![Marks { with: u64::MAX, without: 0 }],
            children: Vec::new(),
            marked: Vec::new(),
            list: MoveList::default(),
            reservation: run.reservation(),
            cost: Cost::default(),
        })
    }

    /// What the search of `root` costs. After a refusal the atlas must be dropped.
    pub(crate) fn perform(
        &mut self,
        root: &G::Position,
        goal: Goal,
    ) -> Result<Found<G::Move>, Refusal> {
        if self.children.len() > CROWDED {
            *self = Self::new(self.game, &self.order, self.run).ok_or(Refusal::Unsuited)?;
        }
        self.marked.drain(..).for_each(|place| self.marks[place as usize] = UNMARKED);
        self.cost = Cost::default();
        let root = self.place(root.clone())?;
        let depth = goal.pursue(|depth| match depth {
            UNLIMITED => self.has_cut_off(root, FINISH, 0),
            ..=MOST_DEPTH => self.has_cut_off(root, 2 << depth, 0),
            _ => Err(Refusal::Unsuited),
        })?;
        Ok(Found { depth, cost: self.cost, ledger: Vec::new() })
    }

    /// Expands the position at `place`, which has no mark for this `depth`.
    fn has_cut_off(&mut self, place: u32, depth: u64, ply: usize) -> Result<bool, Refusal> {
        tick(&mut self.cost.states, self.run)?;
        let route = self.routes[place as usize].map_or_else(|| self.chart(place), Ok)?;
        let below = if depth == FINISH { FINISH } else { depth >> 1 };
        let (mut next, mut is_found) = (route.start, false);
        while next < route.end && !is_found {
            let child = self.children[next as usize];
            let Marks { with, without } = self.marks[child as usize];
            next += 1;
            is_found = with & below == 0
                && (without & below != 0
                    || !descend(ply, || self.has_cut_off(child, below, ply + 1))?);
        }
        let tries = u32::from(route.is_lazy) * (next - route.start);
        self.cost.built += u64::from(route.built) + u64::from(tries);
        let marks = &mut self.marks[place as usize];
        marks.with |= depth * u64::from(is_found);
        marks.without |= depth * u64::from(!is_found);
        self.marked.push(place);
        Ok(is_found)
    }

    #[inline(never)]
    fn chart(&mut self, place: u32) -> Result<Route, Refusal> {
        let position = self.positions[place as usize].take().ok_or(Refusal::Unsuited)?;
        self.list.refill(self.game.moves(&position));
        let mut choice = Choice::new(self.game, &position, 0, None, &mut self.list);
        if !choice.moves().is_empty() {
            self.order.sort(&mut choice, &mut self.oracle);
        }
        self.oracle.halt.map_or(Ok(()), Err)?;
        let built = u32::try_from(choice.built()).ok().filter(|_| !choice.has_told_its_place());
        let (start, mut is_lazy) = (self.children.len(), false);
        while let Some((mv, child)) = self.list.take() {
            is_lazy = child.is_none();
            let child = child.unwrap_or_else(|| self.game.play(&position, mv));
            let child = if self.game.is_struck(&child) { STRUCK } else { self.place(child)? };
            self.children.push(child);
        }
        let end = u32::try_from(self.children.len()).ok();
        let (built, end) = built.zip(end).ok_or(Refusal::Unsuited)?;
        self.reserve()?;
        Ok(*self.routes[place as usize].insert(Route { start: start as u32, end, built, is_lazy }))
    }

    fn place(&mut self, position: G::Position) -> Result<u32, Halt> {
        if let Some(place) = self.places.get(&position) {
            return Ok(place);
        }
        let place = self.positions.len() as u32;
        self.places.insert(position.clone(), place)?;
        self.positions.push(Some(position));
        self.routes.push(None);
        self.marks.push(UNMARKED);
        Ok(place)
    }

    /// Holds twice the bytes of the vectors, so that they have room to grow, and gives up if that
    /// leaves the meter less than three quarters of the budget.
    fn reserve(&mut self) -> Result<(), Refusal> {
        let place_bytes = size_of::<(Option<G::Position>, Option<Route>, Marks)>();
        let links = self.children.capacity() + self.marked.capacity();
        let bytes = 2 * (self.positions.capacity() * place_bytes + links * size_of::<u32>()) as u64;
        if bytes != self.reservation.bytes() {
            self.reservation.resize(bytes)?;
            if self.run.available_bytes() < self.run.memory_bytes() / 4 * 3 {
                return Err(Refusal::Unsuited);
            }
        }
        Ok(())
    }
}
