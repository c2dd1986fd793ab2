//! A lower bound on a board's value, from the exact play of its horizontal strips.
//!
//! If Left promises never to place a domino across some cuts, she cannot gain, and Right loses no
//! move. The board is then a sum of strips, so its value is at least the sum of theirs. Dynamic
//! programming down the board finds the best cuts: first on each strip's mean, which is one number,
//! and then on the whole [`Floor`]s of the strips that come close to the best.

use super::View;
use super::cuts::{Cuts, Span};
use super::floor::{Floor, ONE, PackedFloor};
use super::strip_cache::StripCache;
use crate::bits::{Backend, Bits, from_word};

/// How far the mean of a choice of cuts may be below the best, for its floors to be added.
const WINDOW: i32 = PackedFloor::MEAN_OF_ONE * 5 / 16;

/// The mean of a part of the board that no strips fill. Three of it still fit.
const NO_MEAN: i32 = i32::MIN / 4;

/// A futility margin: about the most by which a move of Right's does less damage in one strip than
/// in another.
const DAMAGE_SPREAD: i16 = 3 * ONE / 4;

/// About the most that the new cuts which a move of Right's allows raise its margin.
const SLIGHT: i16 = 5 * ONE / 8;

/// The most that one move of Right's is taken to lower a floor.
const MOST_DAMAGE: i16 = 4 * ONE;

/// What Right can do against Left's strips.
#[derive(Clone, Copy, Default)]
pub(super) struct Threats<B> {
    /// His moves that no floor refutes.
    pub(super) moves: B,
    /// The sum of the amounts by which their margins fall short of 0.
    pub(super) shortfall: i32,
    /// Those that fall so little short that other cuts may refute them, once they are played.
    pub(super) slight: B,
}

impl<B: Bits> Threats<B> {
    /// Adds a move, unless the `margin` after it refutes it.
    #[inline(always)]
    pub(super) fn add(&mut self, top: u32, margin: i16) {
        if margin < 0 {
            self.moves |= B::single(top);
            self.shortfall -= i32::from(margin);
            self.slight |= if margin >= -SLIGHT { B::single(top) } else { B::EMPTY };
        }
    }
}

/// A strip on a choice of cuts that is close to the best.
#[derive(Clone, Copy)]
struct Promising {
    floor: Floor,
    strip: u64,
    span: Span,
    /// How far below the best that choice is.
    slack: i32,
}

/// One thread's bounds for one player, and what it has worked out about the latest board.
pub(super) struct Strips<B> {
    view: View<B>,
    pub(super) cache: StripCache,
    backend: Backend,
    /// How many boards have been cut.
    pub(super) boards: u64,
    cuts: Cuts<B>,
    /// For each cut, the best means of the parts above it and below it.
    means: Vec<[i32; 2]>,
    /// From the bottom of the board up.
    promising: Vec<Promising>,
    /// For each cut on a promising choice, floors of the parts above it and below it.
    above: Vec<Floor>,
    below: Vec<Floor>,
    /// For each of Right's moves, the best margin after it and the least damage that it has done.
    margins: Vec<[i16; 2]>,
    /// For each move that is refuted, the promising strip in which that was found.
    refuted_in: Vec<u32>,
    by_slack: Vec<u64>,
    options: Vec<u64>,
}

impl<B: Bits> Strips<B> {
    pub(super) fn new(view: &View<B>, cache: StripCache, backend: Backend) -> Self {
        let (cuts, means, promising, above, below, by_slack, options) = Default::default();
        let (view, margins) = (view.clone(), vec![[0; 2]; (view.rows * view.columns()) as usize]);
        Self {
            view,
            cache,
            backend,
            boards: 0,
            cuts,
            means,
            promising,
            above,
            below,
            refuted_in: vec![0; margins.len()],
            margins,
            by_slack,
            options,
        }
    }

    /// A floor of `cells`.
    #[inline(never)]
    pub(super) fn floor_of(&mut self, cells: B) -> Floor {
        self.boards += 1;
        self.backend.dispatch(
            #[inline(always)]
            || {
                let (cells, pairs) = self.without_dead_ends(cells);
                self.cuts.stepping(&self.view, cells, self.cache.pieces.largest);
                self.find_promising();
                self.above.clear();
                self.above.resize(self.cuts.len(), Floor::LEAST);
                self.above[0] = Floor::ZERO.raised(pairs * ONE);
                self.above[self.cuts.len() - 1] = Floor::of_any(cells.count()).raised(pairs * ONE);
                for &Promising { floor, span, .. } in self.promising.iter().rev() {
                    let (from, to) = (span.from(), span.to());
                    let sum = match from {
                        0 => floor.raised(pairs * ONE),
                        _ => floor.plus(self.above[from]),
                    };
                    self.above[to] = self.above[to].max(sum);
                }
                self.above[self.cuts.len() - 1]
            },
        )
    }

    /// `cells` less some dead ends, and how many those are. To cut one off spares Left its loss should
    /// a cut cross it. One that touches a contested cell is worth more where it is: she may play one
    /// cell along, and break Right's run for nothing.
    #[inline(always)]
    fn without_dead_ends(&self, cells: B) -> (B, i16) {
        let (view, mut count) = (&self.view, 0);
        let mut cells = view.live(cells);
        loop {
            let pairs = view.idle_dead_ends(cells);
            if pairs.is_empty() {
                return (cells, count);
            }
            (cells, count) = (view.live(cells ^ view.covered(pairs)), count + pairs.count() as i16);
        }
    }

    #[inline(always)]
    fn find_promising(&mut self) {
        let (cuts, last) = (&self.cuts, self.cuts.len() - 1);
        let floors = self.cache.floors(cuts.strips());
        self.means.clear();
        self.means.resize(cuts.len(), [NO_MEAN; 2]);
        let means = &mut self.means[..];
        (means[0][0], means[last][1]) = (0, 0);
        for (span, rated) in cuts.spans().iter().zip(floors) {
            let (from, to) = (span.from(), span.to());
            means[to][0] = means[to][0].max(means[from][0] + rated.mean);
        }
        self.promising.clear();
        let best = means[last][0];
        if best < NO_MEAN / 2 {
            return;
        }
        for (&span, rated) in cuts.spans().iter().zip(floors).rev() {
            let below = rated.mean + means[span.to()][1];
            means[span.from()][1] = means[span.from()][1].max(below);
            let slack = best - means[span.from()][0] - below;
            if slack <= WINDOW {
                let (floor, strip) = (rated.floor.floor(), rated.strip);
                self.promising.push(Promising { floor, strip, span, slack });
            }
        }
    }

    /// What Right's `moves` threaten on the latest board, with a game `beside` it: those after which
    /// Left is not sure to win moving first.
    #[inline(never)]
    pub(super) fn threats(&mut self, moves: B, beside: Floor) -> Threats<B> {
        self.backend.dispatch(
            #[inline(always)]
            || {
                let margin = self.above[self.cuts.len() - 1].margin_with(beside);
                for cell in moves.ones() {
                    self.margins[cell as usize] = [margin.min(0) - MOST_DAMAGE, i16::MAX];
                }
                let mut threats = Threats::default();
                for cell in self.unrefuted(moves, beside).ones() {
                    threats.add(cell, self.margins[cell as usize][0]);
                }
                threats
            },
        )
    }

    /// Strikes out those of the `open` moves of Right's that some promising strip refutes, the best
    /// strips first, and raises the margins of the others.
    #[inline(always)]
    fn unrefuted(&mut self, mut open: B, beside: Floor) -> B {
        let last = self.cuts.len() - 1;
        self.below.clear();
        self.below.resize(last, Floor::LEAST);
        self.below.push(beside);
        self.by_slack.clear();
        for (index, &Promising { floor, span, slack, .. }) in (0..).zip(&self.promising) {
            let sum = floor.plus(self.below[span.to()]);
            self.below[span.from()] = self.below[span.from()].max(sum);
            self.by_slack.push((slack as u64) << 32 | index);
        }
        self.by_slack.sort_unstable();
        for &index in &self.by_slack {
            let Promising { floor, strip, span, .. } = self.promising[index as u32 as usize];
            let mut inside = (open >> span.shift).word(0) & strip;
            if inside == 0 {
                continue;
            }
            let outside = self.above[span.from()].plus(self.below[span.to()]);
            let (before, margins) =
                (outside.margin_with(floor), &mut self.margins[span.shift as usize..]);
            self.options.clear();
            for cell in inside.ones() {
                let [_, damage] = margins[cell as usize];
                if damage == i16::MAX || before + DAMAGE_SPREAD >= damage {
                    self.options.push(strip ^ 3 << cell);
                } else {
                    inside = inside.without(cell);
                }
            }
            if inside == 0 {
                continue;
            }
            for (cell, option) in inside.ones().zip(self.cache.floors(&self.options)) {
                let (margin, [best, damage]) =
                    (outside.margin_with(option.floor.floor()), &mut margins[cell as usize]);
                (*best, *damage) = (margin.max(*best), (before - margin).min(*damage));
                self.refuted_in[(span.shift + cell) as usize] = index as u32;
                open ^= if margin >= 0 { B::single(span.shift + cell) } else { B::EMPTY };
            }
        }
        open
    }
}

/// Which cuts give a bound on the latest board, for a certificate. Each fills `parts` with the cells of
/// the strips, and returns whether it has found them.
impl<B: Bits> Strips<B> {
    /// The strips within which Left wins.
    pub(super) fn winning_parts(&self, moving_first: bool, parts: &mut Vec<B>) -> bool {
        parts.clear();
        self.parts_above(self.cuts.len() - 1, Floor::ZERO, moving_first, parts).is_some()
    }

    /// The strips within which Left wins after Right's move at `cell`, which is no [threat](Self::threats).
    pub(super) fn refuting_parts(&mut self, cell: u32, parts: &mut Vec<B>) -> bool {
        let Promising { strip, span, .. } = self.promising[self.refuted_in[cell as usize] as usize];
        let strip = strip ^ 3 << (cell - span.shift);
        let (mut sum, mut cut) = (self.cache.floors(&[strip])[0].floor.floor(), span.to());
        parts.clear();
        parts.push(from_word::<B>(strip) << span.shift);
        while cut < self.cuts.len() - 1 {
            let upper = sum.plus(self.above[span.from()]);
            let wins = |next: &&Promising| {
                next.span.from() == cut
                    && upper.plus(next.floor).margin_with(self.below[next.span.to()]) >= 0
            };
            let Some(next) = self.promising.iter().find(wins) else { return false };
            parts.push(from_word::<B>(next.strip) << next.span.shift);
            (sum, cut) = (sum.plus(next.floor), next.span.to());
        }
        self.parts_above(span.from(), sum, true, parts).is_some()
    }

    /// Adds strips from `cut` up, with which Left wins beside a game of the floor `sum`.
    fn parts_above(
        &self,
        mut cut: usize,
        mut sum: Floor,
        moving_first: bool,
        parts: &mut Vec<B>,
    ) -> Option<()> {
        while cut > 0 {
            let next = self.promising.iter().find(|next| {
                next.span.to() == cut
                    && sum.plus(next.floor).plus(self.above[next.span.from()]).wins(moving_first)
            })?;
            parts.push(from_word::<B>(next.strip) << next.span.shift);
            (sum, cut) = (sum.plus(next.floor), next.span.from());
        }
        Some(())
    }
}
