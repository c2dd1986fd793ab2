//! Comparison: G ≤ H unless some G^L ≥ H, or some H^R ≤ G.
//!
//! The cheapest evidence comes first: the stops of the two games, which their links hold; then the
//! stops of their options, which their nodes hold; and only then the cache and recursion.

use std::collections::BTreeSet;

use ahash::AHashSet;
use rayon::iter::Either;

use super::node::{FOLDED, Link, Node, ROUGH};
use super::nus::Nus;
use super::shortcuts::{REMOTE_STARS, STOPS};
use super::side::Side::{self, Left, Right};
use super::work::{Fallible, Work};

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

    fn le_by_options(&mut self, g: Link, h: Link) -> Fallible<bool> {
        let (g_node, h_node) = (self.node(g), self.node(h));
        if g_node.is(ROUGH | FOLDED) | h_node.is(ROUGH | FOLDED) {
            return self.le_of_unusual(g, h);
        }
        let (lefts, rights) = (g_node.options(Left), h_node.options(Right));
        let mut is_open = false;
        let mut refutes = |answer: Option<bool>| {
            is_open |= answer.is_none();
            answer == Some(true)
        };
        if lefts.clone().any(|left| refutes(h.le_by_stops(left)))
            || rights.clone().any(|right| refutes(right.le_by_stops(g)))
        {
            return Ok(false);
        }
        if !is_open {
            return Ok(true);
        }
        self.cached_le(g, h, |work| work.is_unrefuted(g, h, lefts, rights))
    }

    /// Compares values of which one has rough stops or is folded.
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
            let lefts = work.telling_options(g_node, Left, [&[h], &[]])?;
            let rights = work.telling_options(h_node, Right, [&[g], &[]])?;
            work.is_unrefuted(g, h, lefts, rights)
        })
    }

    #[inline(always)]
    fn cached_le(
        &mut self,
        g: Link,
        h: Link,
        compute: impl FnOnce(&mut Self) -> Fallible<bool>,
    ) -> Fallible<bool> {
        if let Some(answer) = self.store.comparisons.get(g.pair(h)) {
            return Ok(answer);
        }
        let answer = self.deeper(compute)?;
        self.store.comparisons.insert(g.pair(h), answer, &self.store.ledger);
        Ok(answer)
    }

    #[inline(always)]
    fn is_unrefuted(
        &mut self,
        g: Link,
        h: Link,
        lefts: impl Iterator<Item = Link>,
        rights: impl Iterator<Item = Link>,
    ) -> Fallible<bool> {
        for left in lefts {
            if self.le(h, left)? {
                return Ok(false);
            }
        }
        for right in rights {
            if self.le(right, g)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Enough options of `g` to show every way in which one of them can compare with a game made of
    /// `others`. That is all of them, unless `g` is a number plus a large nimber.
    #[inline(always)]
    pub(super) fn telling_options(
        &mut self,
        g: Node<'a>,
        side: Side,
        others: [&[Link]; 2],
    ) -> Fallible<impl Iterator<Item = Link> + use<'a>> {
        Ok(if g.is(FOLDED) {
            Either::Right(self.unfold_telling(g, side, &others.concat())?.into_iter())
        } else {
            Either::Left(g.options(side))
        })
    }

    #[cold]
    fn unfold_telling(&mut self, g: Node, side: Side, others: &[Link]) -> Fallible<Vec<Link>> {
        let nus = g.nus().expect("only closed forms are folded");
        let is_nimber = nus.ups == 0 && self.allows(REMOTE_STARS);
        let Some(stars) = is_nimber.then(|| self.telling_stars(others, nus.star)).flatten() else {
            return self.unfold(g, side);
        };
        self.cutoffs.add(REMOTE_STARS, 1);
        stars.range(..nus.star).map(|&star| self.store.nus(Nus { star, ..nus })).collect()
    }

    /// The nimbers in the closed forms that `games` are made of, and the least other nimber; or
    /// `None` if finding them takes more than `effort` steps.
    ///
    /// By induction on the options, a game compares alike with x + *k for every k that it does not
    /// hold, unless it equals the least of them. So that one stands for the rest.
    pub(super) fn telling_stars(&self, games: &[Link], effort: u32) -> Option<BTreeSet<u32>> {
        let (mut stars, mut bound) = (BTreeSet::new(), 1);
        let (mut pending, mut seen) = (games.to_vec(), AHashSet::new());
        while let Some(game) = pending.pop() {
            let node = self.node(game);
            if let Some(nus) = node.nus() {
                stars.extend([nus.star, nus.star ^ 1]);
            } else if node.stars() < u8::MAX {
                bound = bound.max(node.stars());
            } else {
                let options = node.options(Left).chain(node.options(Right));
                pending.extend(options.filter(|&option| seen.insert(option)));
                if seen.len() > effort as usize {
                    return None;
                }
            }
        }
        stars.extend(0..=u32::from(bound));
        stars.extend((0..).find(|star| !stars.contains(star)));
        Some(stars)
    }
}
