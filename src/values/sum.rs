//! Sums and negatives.

use super::Value;
use super::cache::pair;
use super::node::{FOLDED, Link, Links, NUMBER, ValueNode};
use super::nus::Nus;
use super::side::Side::{self, Left, Right};
use super::stop::MarkedStop;
use super::store::ValueStore;
use super::work::{Fallible, INCENTIVES, TRANSLATION, Work};

/// Up to this size, playing out an infinitesimal costs less than weighing its incentives.
const MOST_PLAYED_OUT: u64 = 64;

impl ValueStore {
    /// The sum of two values that are not both 0, if the cache has it. It visits no node.
    #[inline(always)]
    pub(super) fn known_sum(&self, g: Value, h: Value) -> Option<Link> {
        self.sums.get(sum_key(g, h)).map(Link)
    }
}

#[inline(always)]
fn sum_key(g: Value, h: Value) -> u64 {
    pair(g, h).min(pair(h, g))
}

impl<'a> Work<'a> {
    #[inline(always)]
    pub(super) fn sum(&mut self, g: Link, h: Link) -> Fallible<Link> {
        if g.address() == 0 || h.address() == 0 {
            return Ok(if g.address() == 0 { h } else { g });
        }
        self.store.known_sum(Value::of(g), Value::of(h)).map_or_else(|| self.new_sum(g, h), Ok)
    }

    pub(super) fn difference(&mut self, g: Link, h: Link) -> Fallible<Link> {
        let negative = self.negative(h)?;
        self.sum(g, negative)
    }

    #[inline(never)]
    pub(super) fn new_sum(&mut self, g: Link, h: Link) -> Fallible<Link> {
        let (g_node, h_node) = (self.node(g), self.node(h));
        let sum = match (g_node.nus(), h_node.nus()) {
            (Some(g), Some(h)) => self.store.nus(g.checked_add(h)?),
            _ if g_node.is(NUMBER) => self.deeper(|work| work.translate(h_node, g)),
            _ if h_node.is(NUMBER) => self.deeper(|work| work.translate(g_node, h)),
            _ => self.deeper(|work| work.sum_by_options(g_node, h_node)),
        }?;
        let key = sum_key(Value::of(g), Value::of(h));
        self.store.sums.insert(key, sum.0, true, &self.store.memory);
        Ok(sum)
    }

    /// Number translation: G + x = {G^L + x | G^R + x}, for a number x and a game G that is none.
    fn translate(&mut self, g: ValueNode<'a>, x: Link) -> Fallible<Link> {
        let mut options = [Links::new(), Links::new()];
        for side in Side::BOTH {
            for option in g.options(side) {
                options[side as usize].push(self.sum(option, x)?);
            }
        }
        if !self.allows(TRANSLATION) {
            return self.game(options.each_mut().map(|list| &mut list[..]));
        }
        self.cutoffs.add(TRANSLATION, 1);
        self.store.tree(&mut options)
    }

    #[inline(never)]
    fn sum_by_options(&mut self, g: ValueNode<'a>, h: ValueNode<'a>) -> Fallible<Link> {
        let mut options = Links::new();
        let mut ends = [0; 4];
        let moves = [(Left, g, h), (Left, h, g), (Right, g, h), (Right, h, g)];
        for (end, (side, moved, other)) in ends.iter_mut().zip(moves) {
            if !(moved.is(FOLDED) && self.has_lesser_incentives(side, moved, other)?) {
                for option in self.options(moved, side)? {
                    options.push(self.sum(option, other.link())?);
                }
            }
            *end = options.len();
        }
        // Adding one game to each of an antichain gives an antichain.
        let [a, b, c, _] = ends;
        let (left, right) = ([&options[..a], &options[a..b]], [&options[b..c], &options[c..]]);
        self.game_of_antichains([left.into_iter(), right.into_iter()])
    }

    /// The stops of a sum, from the sums one move on. The sum itself is neither reduced nor stored.
    pub(super) fn stops_of_sum(&mut self, g: Link, h: Link) -> Fallible<[MarkedStop; 2]> {
        let (g_node, h_node) = (self.node(g), self.node(h));
        if !(g_node.is(NUMBER | FOLDED) || h_node.is(NUMBER | FOLDED)) {
            let mut stop = |side| -> Fallible<_> {
                let in_g = g_node.options(side).map(|option| (option, h));
                let moves = in_g.chain(h_node.options(side).map(|option| (g, option)));
                // Collecting the sums for `best_stop` makes `sums bounds` take 1.5 times as long.
                let mut best = None;
                for (g, h) in moves {
                    let option = self.sum(g, h)?;
                    best = best.max(Some(side.view(self.store.stop(option, !side))));
                }
                Ok(best.map(|best| side.view(best)))
            };
            if let (Some(left), Some(right)) = (stop(Left)?, stop(Right)?)
                && left >= right
            {
                return Ok([left, right]);
            }
        }
        let sum = self.sum(g, h)?;
        Ok(Side::BOTH.map(|side| self.store.stop(sum, side)))
    }

    /// Whether one move in `other` gains `side` at least as much as any move in `folded`. Those are
    /// then dominated in the sum, which spares `^1000000 + {1|0}` a million levels.
    #[cold]
    fn has_lesser_incentives(
        &mut self,
        side: Side,
        folded: ValueNode<'a>,
        other: ValueNode<'a>,
    ) -> Fallible<bool> {
        let nus = folded.nus().expect("only closed forms are folded");
        if nus.size() <= MOST_PLAYED_OUT || self.in_incentive || !self.allows(INCENTIVES) {
            return Ok(false);
        }
        for option in other.options(side) {
            self.in_incentive = true;
            let incentive = self.difference(option, other.link());
            self.in_incentive = false;
            if self.dominates_incentives(side, incentive?, nus)? {
                self.cutoffs.add(INCENTIVES, 1);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn dominates_incentives(&mut self, side: Side, incentive: Link, nus: Nus) -> Fallible<bool> {
        let rivals: Vec<(i64, u32)> = if nus.ups == 0 {
            // A move in a nimber gains some nimber other than 0.
            let stars = self
                .representative_stars(&[incentive], u32::MAX)?
                .expect("the effort is unlimited");
            stars.range(1..).map(|&star| (0, star)).collect()
        } else {
            nus.options(side).map(|option| (option.ups - nus.ups, option.star ^ nus.star)).collect()
        };
        for (ups, star) in rivals {
            if !self.no_better(side, self.infinitesimal(ups, star)?, incentive)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn negative(&mut self, g: Link) -> Fallible<Link> {
        let node = self.node(g);
        node.negative().map_or_else(|| self.deeper(|work| work.new_negative(node)), Ok)
    }

    #[inline(never)]
    fn new_negative(&mut self, g: ValueNode<'a>) -> Fallible<Link> {
        let negative = if let Some(nus) = g.nus() {
            self.store.nus(-nus)?
        } else {
            let mut options = [Links::new(), Links::new()];
            for side in Side::BOTH {
                for option in g.options(side) {
                    options[!side as usize].push(self.negative(option)?);
                }
            }
            self.store.tree(&mut options)?
        };
        g.set_negative(negative);
        self.node(negative).set_negative(g.link());
        Ok(negative)
    }
}
