//! The initial conditions of the recurrence: the outcomes below its start.

use std::collections::BTreeSet;

use super::shape::{self, Gaps, Shape};
use crate::bits::Bits;

/// The even parts that matter at an odd number, the *start*, and their outcomes just below it.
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
        (3 * shape::largest(root) + 2) | 1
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
            for odd in (3..start - 2 * shape::largest(evens)).step_by(2) {
                if is_lost(Shape::first(evens), odd)? {
                    seed.winner = seed.winner.or((evens == root).then_some(odd));
                    continue 'even_parts;
                }
            }
            let Some(ideals) = shape::ideals(evens, most_shapes) else { return Ok(None) };
            most_shapes -= ideals.len();
            for shape in ideals.iter().rev().map(|&odds| Shape { evens, odds }) {
                for odd in (1..=shape.depth()).map(|lag| start - 2 * lag) {
                    if is_lost(shape, odd)? {
                        seed.lost.push((shape, odd));
                    }
                }
            }
            unseen.extend(evens.ones().map(|half| shape::closed(evens, half)));
            seed.even_parts.push((evens, ideals));
        }
        seed.even_parts.reverse();
        Ok(Some(seed))
    }
}
