//! Comparison: G ≤ H unless some G^L ≥ H, or some H^R ≤ G.
//!
//! The cheapest evidence comes first: the stops of the two games, which their links hold; then the
//! stops of their options, which their nodes hold; and only then the cache and recursion.

use std::collections::BTreeSet;

use ahash::AHashSet;
use rayon::iter::Either;

use super::Value;
use super::cache::pair;
use super::node::{FOLDED, Link, ROUGH, ValueNode, WIDE};
use super::nus::Nus;
use super::side::Side::{self, Left, Right};
use super::work::{Fallible, REMOTE_STARS, STOPS, Work};

const UNUSUAL: u64 = ROUGH | FOLDED | WIDE;

/// A comparison of so few steps is not worth a larger cache.
const CHEAP_STEPS: u32 = 8;

impl<'a> Work<'a> {
    #[inline(always)]
    pub(super) fn le(&mut self, g: Link, h: Link) -> Fallible<bool> {
        match g.le_by_stops(h) {
            Some(answer) => {
                self.cutoffs.add(STOPS, u64::from(g != h));
                Ok(answer)
            }
            None => self.le_by_options(g, h),
        }
    }

    /// Whether `side` likes `g` no better than `h`.
    #[inline(always)]
    pub(super) fn no_better(&mut self, side: Side, g: Link, h: Link) -> Fallible<bool> {
        let [low, high] = side.arrange([g, h]);
        self.le(low, high)
    }

    /// Compares two values that [`Link::le_by_stops`] leaves open.
    ///
    /// Stops may show that an option does not refute `g` ≤ `h`, but never that it does: such an
    /// option would have given its game a stop that refutes. So the rest are left open in turn.
    fn le_by_options(&mut self, g: Link, h: Link) -> Fallible<bool> {
        let (g_node, h_node) = (self.node(g), self.node(h));
        if g_node.is(UNUSUAL) | h_node.is(UNUSUAL) {
            return self.le_of_unusual(g, h);
        }
        // Which options may refute it is unpredictable, so they are marked without a branch.
        let (mut lefts, mut rights, mut is_option) = (0_u64, 0_u64, false);
        for left in g_node.options(Left).rev() {
            lefts = lefts << 1 | u64::from(h.may_be_le(left));
            is_option |= left == h;
        }
        for right in h_node.options(Right).rev() {
            rights = rights << 1 | u64::from(right.may_be_le(g));
            is_option |= right == g;
        }
        if is_option | (lefts | rights == 0) {
            return Ok(!is_option);
        }
        self.cached_le(g, h, |work| {
            for left in g_node.chosen_options(Left, lefts) {
                if work.le_by_options(h, left)? {
                    return Ok(false);
                }
            }
            for right in h_node.chosen_options(Right, rights) {
                if work.le_by_options(right, g)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    /// Compares values of which one has rough stops, or options that are folded or many.
    #[cold]
    fn le_of_unusual(&mut self, g: Link, h: Link) -> Fallible<bool> {
        let (g_node, h_node) = (self.node(g), self.node(h));
        if let (Some(g), Some(h)) = (g_node.nus(), h_node.nus()) {
            return Ok(g.le(h));
        }
        if self.allows(STOPS) {
            let stop = |game, side| self.store.stop(game, side);
            let is_refuted = Side::BOTH.into_iter().any(|side| stop(g, side) > stop(h, side));
            if is_refuted || stop(g, Left) < stop(h, Right) {
                self.cutoffs.add(STOPS, 1);
                return Ok(!is_refuted);
            }
        }
        // If one is a number, the other is not, and no move in the number need be tried.
        self.cached_le(g, h, |work| {
            let lefts = work.representative_options(g_node, Left, [&[h], &[]])?;
            let rights = work.representative_options(h_node, Right, [&[g], &[]])?;
            for (low, high) in lefts.map(|left| (h, left)).chain(rights.map(|right| (right, g))) {
                if work.le(low, high)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    #[inline(always)]
    fn cached_le(
        &mut self,
        g: Link,
        h: Link,
        compute: impl FnOnce(&mut Self) -> Fallible<bool>,
    ) -> Fallible<bool> {
        let key = pair(Value::of(g), Value::of(h));
        if let Some(answer) = self.store.comparisons.get(key) {
            return Ok(answer);
        }
        let before = self.steps();
        let answer = self.deeper(compute)?;
        let is_costly = self.steps().wrapping_sub(before) > CHEAP_STEPS;
        self.store.comparisons.insert(key, answer, is_costly, &self.store.memory);
        Ok(answer)
    }

    /// Enough options of `g` to show every way in which one of them can compare with a game made of
    /// `others`. That is all of them, unless `g` is a number plus a large nimber.
    #[inline(always)]
    pub(super) fn representative_options(
        &mut self,
        g: ValueNode<'a>,
        side: Side,
        others: [&[Link]; 2],
    ) -> Fallible<impl Iterator<Item = Link> + use<'a>> {
        Ok(if g.is(FOLDED) {
            Either::Right(self.unfold_representatives(g, side, &others.concat())?.into_iter())
        } else {
            Either::Left(g.options(side))
        })
    }

    #[cold]
    fn unfold_representatives(
        &mut self,
        g: ValueNode,
        side: Side,
        others: &[Link],
    ) -> Fallible<Vec<Link>> {
        let nus = g.nus().expect("only closed forms are folded");
        let is_nimber = nus.ups == 0 && self.allows(REMOTE_STARS);
        let stars = is_nimber.then(|| self.representative_stars(others, nus.star)).transpose()?;
        let Some(stars) = stars.flatten() else { return self.unfold(g, side) };
        self.cutoffs.add(REMOTE_STARS, 1);
        stars.range(..nus.star).map(|&star| self.store.nus(Nus { star, ..nus })).collect()
    }

    /// The nimbers in the closed forms that `games` are made of, and the least other nimber; or
    /// `None` if finding them takes more than `effort` steps.
    ///
    /// By induction on the options, a game compares alike with x + *k for every k that it does not
    /// hold, unless it equals the least of them. So that one stands for the rest.
    pub(super) fn representative_stars(
        &mut self,
        games: &[Link],
        effort: u32,
    ) -> Fallible<Option<BTreeSet<u32>>> {
        let (mut stars, mut bound) = (BTreeSet::new(), 1);
        let (mut pending, mut seen) = (games.to_vec(), AHashSet::new());
        while let Some(game) = pending.pop() {
            self.step()?;
            let node = self.node(game);
            if let Some(nus) = node.nus() {
                stars.extend([nus.star, nus.star ^ 1]);
            } else if node.stars() < u8::MAX {
                bound = bound.max(node.stars());
            } else {
                let options = node.options(Left).chain(node.options(Right));
                pending.extend(options.filter(|&option| seen.insert(option)));
                if seen.len() > effort as usize {
                    return Ok(None);
                }
            }
        }
        stars.extend(0..=u32::from(bound));
        stars.extend((0..).find(|star| !stars.contains(star)));
        Ok(Some(stars))
    }
}
