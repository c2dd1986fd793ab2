//! The public face of the arithmetic.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::node::{ALL_SMALL, FOLDED, Link, Links, NUMBER, NUS};
use super::side::Side::{self, Left, Right};
use super::store::ValueStore;
use super::work::{Fallible, Work};
use super::{Dyadic, MarkedStop, SHORTCUTS, Thermograph};
use crate::Result;
use crate::game::{Cutoffs, Outcome, Shortcuts};
use crate::run::{Run, lock};

/// A short partizan game, up to equality: a handle on a canonical form in some [`Values`].
///
/// Two handles from one context are equal exactly when the games are. A handle means nothing to
/// another context, which may panic on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(super) u32);

impl Value {
    /// The game in which nobody can move, in every context.
    pub const ZERO: Self = Self(0);

    /// A number that no other value of its context has.
    pub(crate) fn index(self) -> u64 {
        self.0.into()
    }

    pub(super) fn of(link: Link) -> Self {
        Self(link.address())
    }
}

/// The outcomes that a value can have, in the order in which rows and counts name them.
pub(crate) const OUTCOMES: [Outcome; 4] = [Outcome::L, Outcome::R, Outcome::N, Outcome::P];

/// The place of `outcome` in [`OUTCOMES`].
pub(crate) fn class(outcome: Outcome) -> usize {
    OUTCOMES.iter().position(|&class| class == outcome).expect("a value has a known outcome")
}

/// A context: it holds values, and does arithmetic on them.
///
/// Threads may share it, and clones share its values. It keeps to the memory budget of its [`Run`],
/// and gives everything back when the last clone is dropped.
///
/// # Errors
/// A method that returns a `Result` fails with [`Error::Halted`](crate::Error::Halted) when the
/// run's time, memory or stop flag ends it, and with [`Error::Input`](crate::Error::Input) when a
/// number, a count of ups or a nimber overflows. The context stays usable. Only long operations
/// look at the clock and the flag, so a loop of short ones should call [`Run::check`].
#[derive(Clone)]
pub struct Values {
    pub(super) store: Arc<ValueStore>,
    run: Run,
    is_counting: bool,
}

impl Values {
    /// An empty context that works within the limits of `run`.
    pub fn new(run: &Run) -> Self {
        Self::with_shortcuts(run, SHORTCUTS)
    }

    /// An empty context that takes only `shortcuts`, a choice from [`SHORTCUTS`].
    pub fn with_shortcuts(run: &Run, shortcuts: Shortcuts) -> Self {
        Self {
            store: Arc::new(ValueStore::new(run, shortcuts)),
            run: run.clone(),
            is_counting: false,
        }
    }

    /// The same values, under the time limit and the stop flag of `run`.
    #[must_use]
    pub fn with_run(&self, run: Run) -> Self {
        Self { store: Arc::clone(&self.store), run, is_counting: self.is_counting }
    }

    /// Counts the uses of each shortcut from now on, which costs a lock for each operation.
    #[must_use]
    pub fn counting(self) -> Self {
        Self { is_counting: true, ..self }
    }

    /// How often each shortcut has been taken since [`Values::counting`].
    pub fn cutoffs(&self) -> Cutoffs {
        lock(&self.store.cutoffs).clone()
    }

    /// The run whose limits apply.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// How many distinct values the context holds.
    pub fn count(&self) -> usize {
        self.store.len()
    }

    /// How much of the memory budget the context has taken.
    pub fn memory_bytes(&self) -> u64 {
        self.store.memory.bytes()
    }

    /// The value of a number.
    pub fn number(&self, number: Dyadic) -> Result<Value> {
        self.make(|work| work.store.number(number))
    }

    /// The value of an integer.
    pub fn integer(&self, integer: i64) -> Result<Value> {
        self.number(Dyadic::new(integer, 1)?)
    }

    /// The value of `{left | right}`. Options may come in any order, and more than once.
    pub fn from_options(&self, left: &[Value], right: &[Value]) -> Result<Value> {
        let links = |options: &[Value]| options.iter().map(|&g| self.link(g)).collect::<Links>();
        self.make(|work| work.game([&mut links(left), &mut links(right)]))
    }

    /// The value of playing `g` and `h` side by side.
    #[inline]
    pub fn sum(&self, g: Value, h: Value) -> Result<Value> {
        if g == Value::ZERO || h == Value::ZERO {
            return Ok(if g == Value::ZERO { h } else { g });
        }
        match self.store.known_sum(g, h) {
            Some(sum) => Ok(Value::of(sum)),
            None => self.make(|work| work.new_sum(self.link(g), self.link(h))),
        }
    }

    /// `g` with the players exchanged.
    #[inline]
    pub fn negative(&self, g: Value) -> Result<Value> {
        self.make(|work| work.negative(self.link(g)))
    }

    /// The sum of `g` and the negative of `h`.
    pub fn difference(&self, g: Value, h: Value) -> Result<Value> {
        self.make(|work| work.difference(self.link(g), self.link(h)))
    }

    /// Whether `g` ≤ `h`: Left wins `h − g` moving second.
    #[inline]
    pub fn le(&self, g: Value, h: Value) -> Result<bool> {
        self.work(|work| work.le(self.link(g), self.link(h)))
    }

    /// How `g` compares with `h`, or `None` if they are confused.
    pub fn compare(&self, g: Value, h: Value) -> Result<Option<Ordering>> {
        Ok(if g == h {
            Some(Ordering::Equal)
        } else if self.le(g, h)? {
            Some(Ordering::Less)
        } else {
            self.le(h, g)?.then_some(Ordering::Greater)
        })
    }

    /// Left's options in the canonical form, in the order in which they are printed.
    pub fn left_options(&self, g: Value) -> Result<Vec<Value>> {
        self.options(g, Left)
    }

    /// Right's options in the canonical form, in the order in which they are printed.
    pub fn right_options(&self, g: Value) -> Result<Vec<Value>> {
        self.options(g, Right)
    }

    fn options(&self, g: Value, side: Side) -> Result<Vec<Value>> {
        let node = self.store.node(self.link(g));
        let options = self.work(|work| {
            if node.is(NUS) {
                work.unfold(node, side)
            } else {
                work.printed_options(node.link(), side)
            }
        })?;
        Ok(options.into_iter().map(Value::of).collect())
    }

    /// Left's options or Right's, quickly, in an order that depends on when they were made.
    pub(crate) fn unsorted_options(&self, g: Value, of_left: bool) -> Result<SmallVec<[Value; 8]>> {
        let side = if of_left { Left } else { Right };
        let node = self.store.node(self.link(g));
        if node.is(NUMBER | FOLDED) {
            return self.options(g, side).map(SmallVec::from_vec);
        }
        Ok(node.options(side).map(Value::of).collect())
    }

    /// The number that `g` equals, if it is one.
    pub fn as_number(&self, g: Value) -> Option<Dyadic> {
        let (left, right) = self.marked_stops(g);
        (left < right).then(|| left.number())
    }

    /// The numbers that best play reaches when Left starts, and when Right does.
    pub fn stops(&self, g: Value) -> (Dyadic, Dyadic) {
        let (left, right) = self.marked_stops(g);
        (left.number(), right.number())
    }

    /// The left and the right stop, each with who is to move when it is reached.
    pub fn marked_stops(&self, g: Value) -> (MarkedStop, MarkedStop) {
        let g = self.link(g);
        (self.store.stop(g, Left), self.store.stop(g, Right))
    }

    /// Who wins `g`: one of `L`, `R`, `N` and `P`.
    pub fn outcome(&self, g: Value) -> Outcome {
        MarkedStop::outcome(self.marked_stops(g))
    }

    /// The marked stops of `g + h`, for less time and memory than the sum takes.
    pub(crate) fn marked_stops_of_sum(
        &self,
        g: Value,
        h: Value,
    ) -> Result<(MarkedStop, MarkedStop)> {
        self.work(|work| work.stops_of_sum(self.link(g), self.link(h))).map(Into::into)
    }

    /// The height of the canonical form.
    pub fn birthday(&self, g: Value) -> Result<u64> {
        self.work(|work| work.birthday(self.link(g)))
    }

    /// The stops of `g` at every degree of cooling.
    pub fn thermograph(&self, g: Value) -> Result<Thermograph> {
        self.work(|work| work.thermograph(self.link(g))).map(Arc::unwrap_or_clone)
    }

    /// The tax on moves at which `g` loses its urgency. A number with denominator d has −1/d.
    pub fn temperature(&self, g: Value) -> Result<Dyadic> {
        self.work(|work| Ok(work.thermograph(self.link(g))?.temperature()))
    }

    /// As [`Self::thermograph`], for a caller that asks once: that of `g` itself is not kept.
    pub(crate) fn uncached_thermograph(&self, g: Value) -> Result<Thermograph> {
        self.work(|work| work.new_thermograph(self.link(g)))
    }

    /// What a copy of `g` is worth in a sum of many.
    pub fn mean(&self, g: Value) -> Result<Dyadic> {
        self.work(|work| Ok(work.thermograph(self.link(g))?.mean()))
    }

    /// `g` cooled by `tax`, which must not be negative.
    pub fn cool(&self, g: Value, tax: Dyadic) -> Result<Value> {
        self.make(|work| work.cool(self.link(g), tax))
    }

    /// About how many ups `g` is worth, itself a game; `None` unless `g` is all-small.
    pub fn atomic_weight(&self, g: Value) -> Result<Option<Value>> {
        let g = self.link(g);
        let is_all_small = self.store.node(g).is(ALL_SMALL);
        is_all_small.then(|| self.make(|work| work.atomic_weight(g))).transpose()
    }

    #[inline(always)]
    pub(super) fn link(&self, g: Value) -> Link {
        self.store.link(g)
    }

    #[inline(always)]
    pub(super) fn make(
        &self,
        operation: impl FnOnce(&mut Work) -> Fallible<Link>,
    ) -> Result<Value> {
        self.work(operation).map(Value::of)
    }

    #[inline(always)]
    pub(super) fn work<'a, T>(
        &'a self,
        operation: impl FnOnce(&mut Work<'a>) -> Fallible<T>,
    ) -> Result<T> {
        let mut work = Work::new(&self.store, &self.run);
        let result = operation(&mut work);
        if self.is_counting {
            *lock(&self.store.cutoffs) += &work.cutoffs;
        }
        result.map_err(|error| *error)
    }
}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Values").field("count", &self.count()).finish_non_exhaustive()
    }
}
