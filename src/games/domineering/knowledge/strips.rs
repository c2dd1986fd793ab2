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
use crate::bits::{Backend, Bits};

/// How far the mean of a choice of cuts may be below the best, for its floors to be added.
const WINDOW: i32 = PackedFloor::MEAN_OF_ONE * 5 / 16;

/// The mean of a part of the board that no strips fill. Three of it still fit.
const NO_MEAN: i32 = i32::MIN / 4;

/// A futility margin: about the most by which a move of Right's does less damage in one strip than
/// in another.
const DAMAGE_SPREAD: i16 = 3 * ONE / 4;

/// About the most that the new cuts which a move of Right's allows raise its margin.
const SLIGHT: i16 = 3 * ONE / 8;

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
    /// Whether cuts may step. A certificate can cite only straight ones.
    may_step: bool,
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
    by_slack: Vec<u64>,
    options: Vec<u64>,
}

impl<B: Bits> Strips<B> {
    pub(super) fn new(view: &View<B>, cache: StripCache, may_step: bool, backend: Backend) -> Self {
        let (cuts, means, promising, above, below, by_slack, options) = Default::default();
        let (view, margins) = (view.clone(), vec![[0; 2]; (view.rows * view.columns()) as usize]);
        Self {
            view,
            cache,
            may_step,
            backend,
            boards: 0,
            cuts,
            means,
            promising,
            above,
            below,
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
                if !self.may_step {
                    self.cuts.straight(&self.view, cells);
                } else {
                    self.cuts.stepping(&self.view, cells, self.cache.pieces.largest);
                }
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
        if !self.may_step {
            let pairs = view.dead_ends(cells, B::EMPTY);
            return (cells ^ view.covered(pairs), pairs.count() as i16);
        }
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
        for (span, floor) in cuts.spans().iter().zip(floors) {
            let (from, to) = (span.from(), span.to());
            means[to][0] = means[to][0].max(means[from][0] + floor.mean());
        }
        self.promising.clear();
        let best = means[last][0];
        if best < NO_MEAN / 2 {
            return;
        }
        for ((&span, floor), &strip) in cuts.spans().iter().zip(floors).zip(cuts.strips()).rev() {
            let below = floor.mean() + means[span.to()][1];
            means[span.from()][1] = means[span.from()][1].max(below);
            let slack = best - means[span.from()][0] - below;
            if slack <= WINDOW {
                self.promising.push(Promising { floor: floor.floor(), strip, span, slack });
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
                    (outside.margin_with(option.floor()), &mut margins[cell as usize]);
                (*best, *damage) = (margin.max(*best), (before - margin).min(*damage));
                open ^= if margin >= 0 { B::single(span.shift + cell) } else { B::EMPTY };
            }
        }
        open
    }
}

/// Which straight cuts give a bound, for a certificate. Line `n` lies below `n` rows.
impl<B: Bits> Strips<B> {
    /// Whether Left wins `cells` if a strip ends at each of `lines`.
    pub(super) fn wins_within(&mut self, cells: B, moving_first: bool, lines: B) -> bool {
        let ((cells, pairs), columns) = (self.without_dead_ends(cells), self.view.columns());
        let mut top = 0;
        self.options.clear();
        for line in lines.ones() {
            self.options
                .push((cells >> (top * columns)).word(0) & u64::below((line - top) * columns));
            top = line;
        }
        let floors = self.cache.floors(&self.options).iter();
        let sum = floors.fold(Floor::ZERO.raised(pairs * ONE), |sum, next| sum.plus(next.floor()));
        sum.wins(moving_first)
    }

    /// Lines within which Left wins `cells`. The last is the board's lower edge.
    pub(super) fn winning_lines(&mut self, cells: B, moving_first: bool) -> Option<B> {
        self.floor_of(cells);
        let (mut lines, mut line, mut below) = (B::EMPTY, self.view.rows as usize, Floor::ZERO);
        while line > 0 {
            lines = lines.with(line as u32);
            let mut ending_here = self.promising.iter().filter(|strip| strip.span.to() == line);
            (line, below) = ending_here.find_map(|&Promising { floor, span, .. }| {
                let sum = below.plus(floor);
                self.above[span.from()].plus(sum).wins(moving_first).then_some((span.from(), sum))
            })?;
        }
        Some(lines)
    }
}
