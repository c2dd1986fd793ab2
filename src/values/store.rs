//! Hash-consing: one node for each value, so that equal values have equal links.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use ahash::RandomState;
use dashmap::{DashMap, Entry};
use portable_atomic::AtomicU128;

use super::arena::{Arena, zeroed};
use super::cache::Cache;
use super::dyadic::FRACTION_BITS;
use super::node::{ALL_SMALL, FOLDED, HEADER, Link, Links, NUMBER, NUS, ROUGH, ValueNode, WIDE};
use super::nus::Nus;
use super::side::Side;
use super::stop::{MarkedStop, is_exact};
use super::thermograph::Thermograph;
use super::work::{Fallible, STOPS};
use super::{Dyadic, Value};
use crate::Error;
use crate::game::{Cutoffs, Shortcuts};
use crate::run::{Run, SharedReservation};

/// A closed form with more ups, or a larger nimber, is stored without its options.
const MOST_UNFOLDED: u64 = 16;

/// The multiples of 1/16 from −32 to 32 are found without a lock.
const COMMON_SHIFT: u32 = FRACTION_BITS - 4;
const COMMON_NUMBERS: usize = 1024;

/// Each cache may take this fraction of the memory budget.
const CACHE_SHARE: u64 = 16;

pub(super) type Map<K, V> = DashMap<K, V, RandomState>;

/// All that the threads of one context share.
pub(super) struct ValueStore {
    arena: Arena,
    /// From the hash of a value to its address. If two hashes collide, the later takes the next key.
    index: Map<u32, u32>,
    /// The links of the common numbers in order, or 0 for those not met yet.
    common_numbers: Box<[AtomicU64]>,
    pub(super) comparisons: Cache<AtomicU64>,
    pub(super) sums: Cache<AtomicU128>,
    pub(super) birthdays: Map<Value, u64>,
    pub(super) thermographs: Map<Value, Arc<Thermograph>>,
    pub(super) atomic_weights: Map<Value, Link>,
    pub(super) memory: SharedReservation,
    pub(super) shortcuts: Shortcuts,
    pub(super) cutoffs: Mutex<Cutoffs>,
}

impl ValueStore {
    pub(super) fn new(run: &Run, shortcuts: Shortcuts) -> Self {
        let store = Self {
            arena: Arena::new(),
            index: Map::with_hasher_and_shard_amount(
                RandomState::new(),
                (32 * run.threads().min(64)).next_power_of_two(),
            ),
            common_numbers: zeroed(COMMON_NUMBERS),
            comparisons: Cache::new(run.memory_bytes() / CACHE_SHARE),
            sums: Cache::new(run.memory_bytes() / CACHE_SHARE),
            birthdays: Map::default(),
            thermographs: Map::default(),
            atomic_weights: Map::default(),
            memory: SharedReservation::new(run),
            shortcuts,
            cutoffs: Mutex::default(),
        };
        store.nus(Nus::default()).expect("the first chunk holds 0, at address 0");
        store
    }

    #[inline(always)]
    pub(super) fn node(&self, link: Link) -> ValueNode<'_> {
        ValueNode::read(self.arena.words(link.address()))
    }

    #[inline(always)]
    pub(super) fn link(&self, value: Value) -> Link {
        let link = ValueNode::read(self.arena.words(value.0)).link();
        assert_eq!(link.address(), value.0, "a value of another context");
        link
    }

    /// How many values there are.
    pub(super) fn len(&self) -> usize {
        self.index.len()
    }

    /// The marked stop that is reached when `side` starts.
    #[inline]
    pub(super) fn stop(&self, g: Link, side: Side) -> MarkedStop {
        MarkedStop::from_key(g.key(side))
            .unwrap_or_else(|| self.node(g).rough_stops()[side as usize])
    }

    /// The best stop that `side` can reach by moving to one of `options`.
    pub(super) fn best_stop(
        &self,
        side: Side,
        options: impl Iterator<Item = Link>,
    ) -> Option<MarkedStop> {
        options.map(|option| side.view(self.stop(option, !side))).max().map(|best| side.view(best))
    }

    #[inline]
    pub(super) fn number(&self, number: Dyadic) -> Fallible<Link> {
        let place = (number.0 >> COMMON_SHIFT) + COMMON_NUMBERS as i128 / 2;
        let place =
            usize::try_from(place).ok().filter(|_| number.0.trailing_zeros() >= COMMON_SHIFT);
        let Some(slot) = place.and_then(|place| self.common_numbers.get(place)) else {
            return self.nus(number.into());
        };
        match slot.load(Ordering::Acquire) {
            0 => self.nus(number.into()).inspect(|link| slot.store(link.0, Ordering::Release)),
            link => Ok(Link(link)),
        }
    }

    /// The node of a closed form.
    pub(super) fn nus(&self, nus: Nus) -> Fallible<Link> {
        let hash = self.index.hasher().hash_one(nus) as u32;
        let is_it = |node: ValueNode| node.nus() == Some(nus);
        // Interning the options takes locks, so it must come between the search and the insertion.
        if let Some(&address) = self.index.get(&hash).as_deref() {
            let node = ValueNode::read(self.arena.words(address));
            if is_it(node) {
                return Ok(node.link());
            }
        }
        let (mut flags, mut options) = (NUS, [Links::new(), Links::new()]);
        if nus.is_number() {
            flags |= NUMBER;
        } else if nus.size() > MOST_UNFOLDED {
            flags |= FOLDED;
        } else {
            for side in Side::BOTH {
                let list = &mut options[side as usize];
                *list =
                    nus.options(side).map(|option| self.nus(option)).collect::<Fallible<_>>()?;
                list.sort_unstable();
            }
        }
        if nus.number == Dyadic::ZERO {
            flags |= ALL_SMALL;
        }
        let keys =
            nus.stops().map(|stop| if self.shortcuts.allows(STOPS) { stop.key() } else { 0 });
        let traits = (flags, u8::try_from(nus.star | 1).unwrap_or(u8::MAX));
        let trailer = Some(ValueNode::nus_trailer(nus));
        self.intern(hash, is_it, || self.append(keys, traits, [&options[0], &options[1]], trailer))
    }

    /// The node of a canonical form that has no closed form. It sorts the options.
    #[inline]
    pub(super) fn tree(&self, [left, right]: &mut [Links; 2]) -> Fallible<Link> {
        left.sort_unstable();
        right.sort_unstable();
        let options = [&left[..], &right[..]];
        let is_it = |node: ValueNode| {
            let same = |side| node.options(side).eq(options[side as usize].iter().copied());
            same(Side::Left) && same(Side::Right)
        };
        self.intern(self.index.hasher().hash_one(options) as u32, is_it, || {
            self.append_tree(options)
        })
    }

    fn append_tree(&self, options: [&[Link]; 2]) -> Fallible<Link> {
        let (mut flags, mut stars) = (ALL_SMALL, 0);
        for option in options[0].iter().chain(options[1]).map(|&option| self.node(option)) {
            flags = if option.is(ALL_SMALL) { flags } else { 0 };
            stars = stars.max(option.stars());
        }
        let of = |side| options[side as usize].iter().copied();
        let keys = Side::BOTH.map(|side| best_key(side, of(side)));
        let stop = |side| self.best_stop(side, of(side)).expect("only integers lack an option").0;
        let trailer = (!keys.into_iter().all(is_exact)).then(|| Side::BOTH.map(stop));
        self.append(keys, (flags, stars), options, trailer)
    }

    #[inline]
    fn intern(
        &self,
        mut key: u32,
        is_it: impl Fn(ValueNode) -> bool,
        append: impl FnOnce() -> Fallible<Link>,
    ) -> Fallible<Link> {
        loop {
            match self.index.entry(key) {
                Entry::Occupied(taken) => {
                    let node = ValueNode::read(self.arena.words(*taken.get()));
                    if is_it(node) {
                        return Ok(node.link());
                    }
                }
                Entry::Vacant(free) => {
                    let link = append()?;
                    free.insert(link.address());
                    return Ok(link);
                }
            }
            key = key.wrapping_add(1);
        }
    }

    #[inline]
    fn append(
        &self,
        keys: [i16; 2],
        (flags, stars): (u64, u8),
        options: [&[Link]; 2],
        trailer: Option<[i128; 2]>,
    ) -> Fallible<Link> {
        let most_options = options[0].len().max(options[1].len());
        if most_options > ValueNode::MOST_OPTIONS {
            return Err(Error::input("overflow: a player would have 2^24 options").into());
        }
        let length = HEADER + options[0].len() + options[1].len() + trailer.map_or(0, |_| 4);
        let address = self.arena.allocate(length, &self.memory).map_err(Error::from)?;
        let flags = if keys.into_iter().all(is_exact) { flags } else { flags | ROUGH };
        let flags = if most_options > u64::BITS as usize { flags | WIDE } else { flags };
        let link = Link::new(address, keys);
        ValueNode::write(self.arena.words(address), link, (flags, stars), options, trailer);
        Ok(link)
    }
}

/// The key of [`ValueStore::best_stop`]. With no option it is even, and worse than any other.
#[inline(always)]
pub(super) fn best_key(side: Side, options: impl Iterator<Item = Link>) -> i16 {
    let worst = 1 - i16::MAX;
    side.view(options.fold(worst, |best, option| best.max(side.view(option.key(!side)))))
}
