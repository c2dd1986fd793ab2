//! How a value is stored, and how values refer to each other.

use std::sync::atomic::{AtomicU64, Ordering};

use smallvec::SmallVec;

use super::dyadic::Dyadic;
use super::nus::Nus;
use super::side::Side;
use super::stop::MarkedStop;
use crate::bits::Bits;

/// One player's options.
pub(super) type Links = SmallVec<[Link; 16]>;

/// The address of a node together with the keys of its stops, which settle most comparisons
/// without a visit to the node.
///
/// ```text
/// 63        48 47        32 31               0
/// | left key  | right key  |     address      |
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Link(pub(super) u64);

impl Link {
    #[inline(always)]
    pub(super) fn new(address: u32, [left, right]: [i16; 2]) -> Self {
        Self(u64::from(left as u16) << 48 | u64::from(right as u16) << 32 | u64::from(address))
    }

    /// Stands for a game that has these stops and no node yet.
    #[inline(always)]
    pub(super) fn unstored(keys: [i16; 2]) -> Self {
        Self::new(u32::MAX, keys)
    }

    #[inline(always)]
    pub(super) fn address(self) -> u32 {
        self.0 as u32
    }

    /// The key of the stop that is reached when `side` starts.
    #[inline(always)]
    pub(super) fn key(self, side: Side) -> i16 {
        match side {
            Side::Left => (self.0 >> 48) as i16,
            Side::Right => (self.0 >> 32) as i16,
        }
    }

    /// Whether `self` ≤ `other`, if the keys tell.
    ///
    /// Stops are monotone, so a greater stop refutes it. And if the left stop of `self` is below
    /// the right stop of `other`, a number lies between the two games.
    #[inline(always)]
    pub(super) fn le_by_stops(self, other: Self) -> Option<bool> {
        if self.may_be_le(other) {
            ((self == other) | (self.key(Side::Left) < other.key(Side::Right))).then_some(true)
        } else {
            Some(false)
        }
    }

    /// Whether neither key of `self` is the greater.
    #[inline(always)]
    pub(super) fn may_be_le(self, other: Self) -> bool {
        (self.key(Side::Left) <= other.key(Side::Left))
            & (self.key(Side::Right) <= other.key(Side::Right))
    }
}

/// The value has a closed form, which follows its options.
pub(super) const NUS: u64 = 1;
/// It is a number. No rule needs a number's options, so they are not stored.
pub(super) const NUMBER: u64 = 2;
/// It has a closed form with so many ups or so large a nimber that its options are not stored.
pub(super) const FOLDED: u64 = 4;
/// The key of a stop is rough. Both stops follow the options, unless a closed form does.
pub(super) const ROUGH: u64 = 8;
/// In every position, both players can move or neither can.
pub(super) const ALL_SMALL: u64 = 16;

/// A player has more options than a word has bits.
pub(super) const WIDE: u64 = 32;

/// The words before the options.
pub(super) const HEADER: usize = 3;

/// In place of the link to a negative that is not known yet.
const UNKNOWN: u64 = u64::MAX;

/// A canonical form in the arena.
///
/// ```text
/// word 0   its own link
/// word 1   the link of its negative, once known: the only word that changes
/// word 2   from the low end: 8 bits of flags, 8 of `stars`, 24 for each count of options
/// then     the links of Left's options, then of Right's, each list in increasing order
/// then     four words for a closed form or for two rough stops, if it has either
/// ```
#[derive(Clone, Copy)]
pub(super) struct ValueNode<'a> {
    words: &'a [AtomicU64],
    header: u64,
}

impl<'a> ValueNode<'a> {
    /// The most options that one player may have.
    pub(super) const MOST_OPTIONS: usize = (1 << 24) - 1;

    #[inline(always)]
    pub(super) fn read(words: &'a [AtomicU64]) -> Self {
        Self { words, header: words[2].load(Ordering::Relaxed) }
    }

    pub(super) fn write(
        words: &[AtomicU64],
        link: Link,
        (flags, stars): (u64, u8),
        [left, right]: [&[Link]; 2],
        trailer: Option<[i128; 2]>,
    ) {
        let counts = (left.len() as u64) << 16 | (right.len() as u64) << 40;
        let first_words = [link.0, UNKNOWN, flags | u64::from(stars) << 8 | counts];
        let mut free = words.iter();
        let mut put = |word| free.next().expect("allocated").store(word, Ordering::Relaxed);
        first_words.into_iter().for_each(&mut put);
        left.iter().chain(right).for_each(|option| put(option.0));
        for wide in trailer.into_iter().flatten() {
            put(wide as u64);
            put((wide >> 64) as u64);
        }
    }

    #[inline(always)]
    pub(super) fn link(self) -> Link {
        Link(self.words[0].load(Ordering::Relaxed))
    }

    #[inline(always)]
    pub(super) fn negative(self) -> Option<Link> {
        Some(self.words[1].load(Ordering::Acquire)).filter(|&word| word != UNKNOWN).map(Link)
    }

    pub(super) fn set_negative(self, negative: Link) {
        self.words[1].store(negative.0, Ordering::Release);
    }

    /// Whether any of `flags` is set.
    #[inline(always)]
    pub(super) fn is(self, flags: u64) -> bool {
        self.header & flags != 0
    }

    /// A bound on the nimbers in the closed forms below this node. At its maximum it bounds nothing.
    #[inline(always)]
    pub(super) fn stars(self) -> u8 {
        (self.header >> 8) as u8
    }

    /// Where Left's options end, and where Right's do.
    #[inline(always)]
    fn ends(self) -> [usize; 2] {
        let middle = HEADER + ((self.header >> 16) as usize & Self::MOST_OPTIONS);
        [middle, middle + (self.header >> 40) as usize]
    }

    #[inline(always)]
    fn option_words(self, side: Side) -> &'a [AtomicU64] {
        let [middle, end] = self.ends();
        match side {
            Side::Left => &self.words[HEADER..middle],
            Side::Right => &self.words[middle..end],
        }
    }

    /// The stored options: none for a number or a folded value.
    #[inline(always)]
    pub(super) fn options(self, side: Side) -> impl DoubleEndedIterator<Item = Link> + 'a {
        self.option_words(side).iter().map(|word| Link(word.load(Ordering::Relaxed)))
    }

    /// The stored options whose places are the set bits of `places`.
    #[inline(always)]
    pub(super) fn chosen_options(self, side: Side, places: u64) -> impl Iterator<Item = Link> + 'a {
        let words = self.option_words(side);
        places.ones().map(|place| Link(words[place as usize].load(Ordering::Relaxed)))
    }

    fn trailer(self) -> [i128; 2] {
        let word =
            |index: usize| i128::from(self.words[self.ends()[1] + index].load(Ordering::Relaxed));
        [word(1) << 64 | word(0), word(3) << 64 | word(2)]
    }

    pub(super) fn nus_trailer(nus: Nus) -> [i128; 2] {
        [nus.number.0, i128::from(nus.ups) << 64 | i128::from(nus.star)]
    }

    #[inline]
    pub(super) fn nus(self) -> Option<Nus> {
        self.is(NUS).then(|| {
            let [number, rest] = self.trailer();
            Nus::new(Dyadic(number), (rest >> 64) as i64, rest as u32)
        })
    }

    /// The stops of a node that is `ROUGH`.
    pub(super) fn rough_stops(self) -> [MarkedStop; 2] {
        self.nus().map_or_else(|| self.trailer().map(MarkedStop), Nus::stops)
    }
}
