//! The finitely many shapes that follow a position of gcd 2.
//!
//! Let f be the largest even number outside the position. A later position whose least odd member x
//! is above f/2 is E ∪ (x + I), for sets E ⊆ I of even numbers with I + E ⊆ I. The pair (E, I) is its
//! *shape*. All numbers here are halved, and each set is stored as what it lacks.

use std::collections::BTreeSet;

use ahash::AHashMap;

use crate::bits::Bits;
use crate::game::Game;
use crate::games::sylver::{Position, Sylver};

/// The even numbers outside a set: bit `i` stands for 2·`i`.
pub(super) type Gaps = u128;

/// A move that keeps part of I. Any other is odd and so small that it leaves E + y.
#[derive(Clone, Copy, Debug)]
pub(super) enum ShapeMove {
    /// The even number twice this.
    Even(u32),
    /// The least odd member, plus twice this.
    Above(u32),
    /// The least odd member, less twice this.
    Below(u32),
}

impl ShapeMove {
    /// The number to name when the least odd member is `odd`.
    pub(super) fn number(self, odd: u32) -> u32 {
        match self {
            Self::Even(half) => 2 * half,
            Self::Above(half) => odd + 2 * half,
            Self::Below(half) => odd - 2 * half,
        }
    }

    /// Half of how far the least odd member falls.
    pub(super) fn lag(self) -> u32 {
        if let Self::Below(half) = self { half } else { 0 }
    }
}

/// The pair (E, I). A move with no lag leaves a smaller shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    pub(super) evens: Gaps,
    pub(super) odds: Gaps,
}

impl Shape {
    /// The longest lag of a move that leaves this shape: such a move adds nothing below its lag to E.
    fn depth(self) -> u32 {
        (self.evens ^ self.odds).trailing_zeros().min(largest(self.evens))
    }

    /// The position that the shape generates with `odd` as its least odd member.
    pub(super) fn at(self, odd: u32) -> crate::Result<Position> {
        let multiplicity = (!self.evens & !1).trailing_zeros();
        // The least member of each class modulo the multiplicity.
        let least = move |gaps: Gaps| {
            let is_gap = move |half: u32| gaps.unbounded_shr(half) & 1 == 1;
            (0..=largest(gaps) + multiplicity).filter(move |&half| {
                !is_gap(half) && half.checked_sub(multiplicity).is_none_or(is_gap)
            })
        };
        let evens = least(self.evens).skip(1).chain([multiplicity]).map(|half| 2 * half);
        Position::new(evens.chain(least(self.odds).map(|half| odd + 2 * half)))
    }
}

/// The even numbers outside `position`, if its multiplicity is even and they are all below 256.
pub(super) fn even_gaps(position: &Position) -> Option<Gaps> {
    let (multiplicity, limit) = (position.multiplicity(), 2 * Gaps::BITS);
    let fits = (limit..limit + multiplicity).step_by(2).all(|even| position.contains(even));
    let gaps = (0..Gaps::BITS).filter(|half| !position.contains(2 * half));
    (multiplicity % 2 == 0 && fits).then(|| gaps.map(|half| 1 << half).sum())
}

/// The largest gap, or 0.
pub(super) fn largest(gaps: Gaps) -> u32 {
    gaps.checked_ilog2().unwrap_or(0)
}

/// The gaps of a set once `half` is added to each member.
fn shifted(gaps: Gaps, half: u32) -> Gaps {
    !(!gaps << half)
}

/// The gaps of a set once every multiple of `half` is added to each member.
pub(super) fn closed(gaps: Gaps, half: u32) -> Gaps {
    Sylver::new().play(&gaps, half)
}

/// Every I that goes with the even part `evens`, ascending, unless there are more than `most`.
fn ideals(evens: Gaps, most: usize) -> Option<Vec<Gaps>> {
    // Each I arises once, by taking in its generators in ascending order.
    let (mut ideals, mut stack) = (Vec::new(), vec![(evens, evens)]);
    while let Some((odds, later)) = stack.pop() {
        if ideals.len() == most {
            return None;
        }
        ideals.push(odds);
        for half in (odds & later).ones() {
            stack.push((odds & shifted(evens, half), Gaps::MAX << half));
        }
    }
    ideals.sort_unstable();
    Some(ideals)
}

/// The shapes with one even part.
pub(super) struct EvenPart {
    pub(super) evens: Gaps,
    /// The number of each I among the shapes of all even parts.
    pub(super) numbers: AHashMap<Gaps, u32>,
    /// The even moves that lead to another even part, with its index.
    pub(super) children: Vec<(u32, usize)>,
}

impl EvenPart {
    /// Visits each move from `odds` that stays within `even_parts`, with the number of what it leaves.
    pub(super) fn visit_moves(
        &self,
        odds: Gaps,
        even_parts: &[Self],
        mut visit: impl FnMut(ShapeMove, u32),
    ) {
        for &(half, child) in &self.children {
            visit(ShapeMove::Even(half), even_parts[child].numbers[&closed(odds, half)]);
        }
        for half in (1..=largest(self.evens)).rev() {
            visit(ShapeMove::Below(half), self.numbers[&(self.evens & shifted(odds, half))]);
        }
        for half in odds.ones() {
            visit(ShapeMove::Above(half), self.numbers[&(odds & shifted(self.evens, half))]);
        }
    }
}

/// The initial conditions of the recurrence: the even parts that matter at an odd number, the
/// *start*, and their outcomes just below it.
pub(super) struct Seed {
    pub(super) start: u32,
    /// Each even part with all its I, ascending. None is *flagged*: won by an odd move that lies
    /// more than its largest gap below the start. Even moves reach each from the root, which is last.
    pub(super) even_parts: Vec<(Gaps, Vec<Gaps>)>,
    /// The shapes that are lost within their depth of the start, each with its least odd member.
    pub(super) lost: Vec<(Shape, u32)>,
    /// The odd move that flags the root, in which case there are no even parts.
    pub(super) winner: Option<u32>,
}

impl Seed {
    /// The least start at which the recurrence holds for `root`.
    pub(super) fn least_start(root: Gaps) -> u32 {
        (3 * largest(root) + 2) | 1
    }

    /// Asks `is_lost` all that is needed, in the order in which a certificate gives the answers.
    /// Returns `None` if there are more than `most_shapes`.
    pub(super) fn gather<E>(
        root: Gaps,
        start: u32,
        mut most_shapes: usize,
        mut is_lost: impl FnMut(Shape, u32) -> Result<bool, E>,
    ) -> Result<Option<Self>, E> {
        let mut seed = Self { start, even_parts: Vec::new(), lost: Vec::new(), winner: None };
        let mut unseen = BTreeSet::from([root]);
        'even_parts: while let Some(evens) = unseen.pop_last() {
            for odd in (3..start - 2 * largest(evens)).step_by(2) {
                // E + x has the shape in which I = E.
                if is_lost(Shape { evens, odds: evens }, odd)? {
                    seed.winner = seed.winner.or((evens == root).then_some(odd));
                    continue 'even_parts;
                }
            }
            let Some(ideals) = ideals(evens, most_shapes) else { return Ok(None) };
            most_shapes -= ideals.len();
            for shape in ideals.iter().rev().map(|&odds| Shape { evens, odds }) {
                for odd in (1..=shape.depth()).map(|lag| start - 2 * lag) {
                    if is_lost(shape, odd)? {
                        seed.lost.push((shape, odd));
                    }
                }
            }
            unseen.extend(evens.ones().map(|half| closed(evens, half)));
            seed.even_parts.push((evens, ideals));
        }
        seed.even_parts.reverse();
        Ok(Some(seed))
    }
}
