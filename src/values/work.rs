//! One operation on one thread: its shortcuts, its limits, its counters and its stack.

use rayon::iter::Either;

use super::node::{FOLDED, Link, ValueNode};
use super::nus::Nus;
use super::side::Side;
use super::store::{Map, ValueStore};
use super::{Dyadic, Value};
use crate::Error;
use crate::game::{Cutoffs, Shortcut, Shortcuts};
use crate::run::Run;

pub(super) const STOPS: Shortcut =
    Shortcut::new(0, "stops", "stops settle a comparison, or show that an option reverses out");
pub(super) const ANTICHAINS: Shortcut =
    Shortcut::new(1, "antichains", "the options of one canonical form are not compared again");
pub(super) const TRANSLATION: Shortcut =
    Shortcut::new(2, "translation", "a number added to a canonical form leaves it canonical");
pub(super) const REMOTE_STARS: Shortcut =
    Shortcut::new(3, "remote-stars", "the nimbers that a game does not hold compare with it alike");
pub(super) const INCENTIVES: Shortcut =
    Shortcut::new(4, "incentives", "moves in a large infinitesimal yield to a hotter move");

/// Every shortcut of the arithmetic of values, switched on. None changes a result.
pub const SHORTCUTS: Shortcuts =
    Shortcuts::all(&[STOPS, ANTICHAINS, TRANSLATION, REMOTE_STARS, INCENTIVES]);

/// A result whose error is boxed, so that it returns in registers.
pub(super) type Fallible<T> = Result<T, Box<Error>>;

/// The steps between two looks at the clock and the stop flag.
const STEPS_BETWEEN_CHECKS: u32 = 1 << 12;

/// The levels of recursion between two looks at the stack, and the room that they may need.
const LEVELS_BETWEEN_CHECKS: u32 = 16;
const RED_ZONE_BYTES: usize = 256 << 10;
const STACK_SEGMENT_BYTES: usize = 1 << 20;

/// What an entry of a side table costs the budget, slack and growth included.
const ENTRY_BYTES: u64 = 64;

/// The state of one operation. The algorithms are its methods, in a module for each.
pub(super) struct Work<'a> {
    pub(super) store: &'a ValueStore,
    pub(super) run: &'a Run,
    pub(super) cutoffs: Cutoffs,
    /// Whether an incentive is being computed, in which case no other is.
    pub(super) in_incentive: bool,
    steps: u32,
    depth: u32,
}

impl<'a> Work<'a> {
    #[inline(always)]
    pub(super) fn new(store: &'a ValueStore, run: &'a Run) -> Self {
        Self { store, run, cutoffs: Cutoffs::default(), in_incentive: false, steps: 0, depth: 0 }
    }

    #[inline(always)]
    pub(super) fn node(&self, g: Link) -> ValueNode<'a> {
        self.store.node(g)
    }

    #[inline(always)]
    pub(super) fn allows(&self, shortcut: Shortcut) -> bool {
        self.store.shortcuts.allows(shortcut)
    }

    /// The value `ups·↑ + *star`.
    pub(super) fn infinitesimal(&self, ups: i64, star: u32) -> Fallible<Link> {
        self.store.nus(Nus::new(Dyadic::ZERO, ups, star))
    }

    /// Counts a step, and now and then asks whether work may go on.
    #[inline(always)]
    pub(super) fn step(&mut self) -> Fallible<()> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) { self.check() } else { Ok(()) }
    }

    /// The steps so far, modulo 2³².
    #[inline(always)]
    pub(super) fn steps(&self) -> u32 {
        self.steps
    }

    #[cold]
    fn check(&self) -> Fallible<()> {
        Ok(self.run.check().and_then(|()| self.run.check_memory()).map_err(Error::from)?)
    }

    /// Runs a level of recursion. Every recursion passes here, so none can overflow the stack.
    #[inline(always)]
    pub(super) fn deeper<T>(
        &mut self,
        level: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        self.step()?;
        self.depth += 1;
        let is_short = || stacker::remaining_stack().is_none_or(|bytes| bytes < RED_ZONE_BYTES);
        let result = if self.depth.is_multiple_of(LEVELS_BETWEEN_CHECKS) && is_short() {
            self.on_new_stack(level)
        } else {
            level(self)
        };
        self.depth -= 1;
        result
    }

    #[cold]
    fn on_new_stack<T>(&mut self, level: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        let _held = self.run.reserve(STACK_SEGMENT_BYTES as u64).map_err(Error::from)?;
        stacker::grow(STACK_SEGMENT_BYTES, || level(self))
    }

    /// All the options of `g`, unless it is a number.
    #[inline(always)]
    pub(super) fn options(
        &mut self,
        g: ValueNode<'a>,
        side: Side,
    ) -> Fallible<impl Iterator<Item = Link> + use<'a>> {
        Ok(if g.is(FOLDED) {
            Either::Right(self.unfold(g, side)?.into_iter())
        } else {
            Either::Left(g.options(side))
        })
    }

    /// The options of a closed form, a number's too.
    #[cold]
    pub(super) fn unfold(&mut self, g: ValueNode, side: Side) -> Fallible<Vec<Link>> {
        let options = g.nus().expect("a closed form").options(side);
        // A nimber may have 2³¹ options: refuse at once what cannot fit.
        self.run.reserve(options.size_hint().0 as u64 * 2 * ENTRY_BYTES).map_err(Error::from)?;
        options.map(|option| self.step().and_then(|()| self.store.nus(option))).collect()
    }

    /// What `table` holds for `g`, computed a level deeper if it is not there yet.
    pub(super) fn memoised<T: Clone>(
        &mut self,
        table: &Map<Value, T>,
        g: Link,
        compute: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        if let Some(known) = table.get(&Value::of(g)) {
            return Ok(known.clone());
        }
        let found = self.deeper(compute)?;
        self.store.memory.grow(ENTRY_BYTES).map_err(Error::from)?;
        table.insert(Value::of(g), found.clone());
        Ok(found)
    }
}
