//! Sets of small numbers, packed one to a bit.

use std::any::Any;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

/// A set of the numbers below [`CAPACITY`](Bits::CAPACITY): `u64`, `u128` or
/// [`Words`](super::Words).
///
/// The operators are those of unsigned integers, and so is the order. A shift is by less than the
/// capacity.
///
/// ```
/// use lastmove::bits::{Bits, Words};
///
/// let set = Words::<3>::single(63).with(130) << 1;
/// assert_eq!(set.ones().collect::<Vec<_>>(), [64, 131]);
/// ```
pub trait Bits:
    Copy
    + Debug
    + Default
    + Ord
    + Hash
    + Send
    + Sync
    + 'static
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// How many numbers fit.
    const CAPACITY: u32;

    /// The set with no member.
    const EMPTY: Self;

    /// The set of `member` alone.
    fn single(member: u32) -> Self;

    /// Whether `member` is in the set.
    fn contains(self, member: u32) -> bool;

    /// How many members there are.
    fn count(self) -> u32;

    /// The least member.
    fn first(self) -> Option<u32>;

    /// The greatest member.
    fn last(self) -> Option<u32>;

    /// The set less its least member.
    fn without_first(self) -> Self;

    /// The sum of two sets as integers, whose carries run along lines of members.
    #[must_use]
    fn carrying_sum(self, other: Self) -> Self;

    /// Members `64 * index` to `64 * index + 63`, as one word.
    fn word(self, index: usize) -> u64;

    /// The numbers below `end`, which is at most the capacity.
    #[inline(always)]
    fn below(end: u32) -> Self {
        if end == 0 { Self::EMPTY } else { !Self::EMPTY >> (Self::CAPACITY - end) }
    }

    /// Whether there is no member.
    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// The set with `member`.
    #[inline(always)]
    #[must_use]
    fn with(self, member: u32) -> Self {
        self | Self::single(member)
    }

    /// The set without `member`.
    #[inline(always)]
    #[must_use]
    fn without(self, member: u32) -> Self {
        self & !Self::single(member)
    }

    /// The members, ascending.
    #[inline(always)]
    fn ones(self) -> Ones<Self> {
        Ones(self)
    }
}

/// The members of a set, ascending.
#[derive(Clone, Debug)]
pub struct Ones<B>(B);

/// The same members in a set of another width, if they fit.
pub(crate) fn resized<A: Bits, B: Bits>(set: A) -> Option<B> {
    if let Some(&same) = (&set as &dyn Any).downcast_ref() {
        return Some(same);
    }
    let Some(last) = set.last() else { return Some(B::EMPTY) };
    let members = |word: u32| set.word(word as usize).ones().map(move |bit| 64 * word + bit);
    (last < B::CAPACITY).then(|| (0..=last / 64).flat_map(members).fold(B::EMPTY, B::with))
}

/// The members of one word in a set of any width. For the integers it is a plain conversion.
#[inline(always)]
pub(crate) fn from_word<B: Bits>(word: u64) -> B {
    let forms: [&dyn Any; 2] = [&word, &u128::from(word)];
    let same = forms[0].downcast_ref().or(forms[1].downcast_ref()).copied();
    same.unwrap_or_else(|| word.ones().fold(B::EMPTY, B::with))
}

impl<B: Bits> Iterator for Ones<B> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let member = self.0.first()?;
        self.0 = self.0.without_first();
        Some(member)
    }
}

macro_rules! integer_bits {
    ($($integer:ty),*) => {$(
        impl Bits for $integer {
            const CAPACITY: u32 = Self::BITS;
            const EMPTY: Self = 0;

            #[inline(always)]
            fn single(member: u32) -> Self {
                1 << member
            }

            #[inline(always)]
            fn contains(self, member: u32) -> bool {
                self >> member & 1 == 1
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> Option<u32> {
                (self != 0).then_some(self.trailing_zeros())
            }

            #[inline(always)]
            fn last(self) -> Option<u32> {
                self.checked_ilog2()
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn carrying_sum(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                (self >> (64 * index)) as u64
            }
        }
    )*};
}

integer_bits!(u64, u128);
