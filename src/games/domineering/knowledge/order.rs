//! The solver's own move order.
//!
//! Every move gets a [`merit`] from some counts on the board that it leaves, and a bonus if it has
//! lately won at the same depth. The best few then get a [`forecast`] of how hard the replies will
//! be to refute. The weights were fitted to the sizes of proofs on random boards of 48 to 62 empty
//! cells.

use std::collections::VecDeque;

use super::floor::ONE;
use super::strips::{Strips, Threats};
use super::{BitboardRules, Bitboards, View};
use crate::bits::Bits;
use crate::game::Game;

/// How many winning moves are remembered for each depth, and the bonus for each time among them.
///
/// The bonus does more than find a win. If the winner plays the same moves whatever the order of the
/// loser's, all those orders lead to one position.
const REMEMBERED: usize = 16;
const WINNER_BONUS: i32 = 3;

/// The most moves on the short list.
const SHORT_LIST: usize = 4;

/// How far behind the best a move may be, and still get a forecast.
const CONTENTION: i32 = 20;

/// One thread's ranking of the moves in hand, and its memory of earlier winners.
#[derive(Default)]
pub(super) struct Ranking {
    moves: Vec<Ranked>,
    /// One for each depth and player.
    winners: Vec<Winners>,
}

#[derive(Clone, Default)]
struct Winners {
    /// The latest winning moves, oldest first.
    latest: VecDeque<u16>,
    /// How often each move is among them.
    times: Vec<u8>,
}

impl Ranking {
    /// Ranks `moves`, or with `only_short_list` the best few of them.
    #[inline(always)]
    pub(super) fn fill<B: Bits>(
        &mut self,
        rules: &BitboardRules<B>,
        position: &Bitboards<B>,
        moves: B,
        only_short_list: bool,
    ) {
        let (view, other) = (rules.view(position.player), rules.view(position.player.opponent()));
        let times = self.winners.get(depth(position)).map_or(&[][..], |winners| &winners.times);
        let mut short_list = [Ranked::LAST; SHORT_LIST];
        self.moves.clear();
        for top in moves.ones() {
            let Bitboards { own: [opposite, ..], opposite: [cells, ..], .. } =
                rules.play(position, top);
            let wins = times.get(top as usize).copied().unwrap_or(0);
            let score = merit(view, cells, other, opposite) + WINNER_BONUS * i32::from(wins);
            let mut ranked = Ranked::new(top, score);
            if only_short_list {
                for place in &mut short_list {
                    (*place, ranked) =
                        (Ranked(place.0.min(ranked.0)), Ranked(place.0.max(ranked.0)));
                }
            } else {
                self.moves.push(ranked);
            }
        }
        self.moves.sort_unstable();
        self.moves.extend(short_list.into_iter().filter(|&ranked| ranked != Ranked::LAST));
    }

    /// Puts first the move that does best once its forecast is added, and returns the threats that it
    /// leaves. Of the opponent's legal and safe moves, `to_try` picks those that count.
    #[inline(always)]
    pub(super) fn look_ahead<B: Bits>(
        &mut self,
        strips: &mut Strips,
        view: &View<B>,
        cells: B,
        to_try: impl Fn(B, B) -> B,
    ) -> Option<Threats<B>> {
        let last_contender = self.moves.first()?.raised(-CONTENTION);
        let (mut best, mut best_place, mut least_threats) = (Ranked::LAST, 0, None);
        for (place, &ranked) in self.moves.iter().enumerate() {
            if ranked > last_contender {
                break;
            }
            let after = cells ^ view.covered(B::single(ranked.top()));
            let (legal, safe) = view.replies(after);
            let threats = strips.threats(view, after, to_try(legal, safe));
            if threats.moves.is_empty() {
                (best_place, least_threats) = (place, Some(threats));
                break;
            }
            let ranked = ranked.raised(forecast(&threats));
            if ranked < best {
                (best, best_place, least_threats) = (ranked, place, Some(threats));
            }
        }
        self.moves.swap(0, best_place);
        least_threats
    }

    /// The move in this place of the ranking.
    #[inline(always)]
    pub(super) fn get(&self, place: usize) -> Option<u32> {
        self.moves.get(place).map(|ranked| ranked.top())
    }

    /// Remembers that the move `top` wins `position`.
    #[inline(always)]
    pub(super) fn won<B: Bits>(&mut self, position: &Bitboards<B>, top: u32) {
        if depth(position) >= self.winners.len() {
            self.winners.resize(depth(position) + 1, Winners::default());
        }
        let Winners { latest, times } = &mut self.winners[depth(position)];
        if latest.len() == REMEMBERED
            && let Some(oldest) = latest.pop_front()
        {
            times[usize::from(oldest)] -= 1;
        }
        if top as usize >= times.len() {
            times.resize(top as usize + 1, 0);
        }
        times[top as usize] += 1;
        latest.push_back(top as u16);
    }
}

/// A number for each depth and player. A move covers two cells, which leaves the lowest bit free.
#[inline(always)]
fn depth<B: Bits>(position: &Bitboards<B>) -> usize {
    position.own[0].count() as usize & !1 | position.player as usize
}

/// A move and its score, packed so that the best sorts first, and of equals the first in reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i32);

impl Ranked {
    const TOP_BITS: u32 = 11;
    const LAST: Self = Self(i32::MAX);

    #[inline(always)]
    fn new(top: u32, score: i32) -> Self {
        Self(top as i32).raised(score)
    }

    #[inline(always)]
    fn raised(self, points: i32) -> Self {
        Self(self.0 - (points << Self::TOP_BITS))
    }

    #[inline(always)]
    fn top(self) -> u32 {
        self.0 as u32 % (1 << Self::TOP_BITS)
    }
}

/// How much the owner of `view` likes `cells`, which the opponent sees as `opposite` in `other`.
#[inline(always)]
fn merit<B: Bits>(view: &View<B>, cells: B, other: &View<B>, opposite: B) -> i32 {
    let (private, theirs) = (view.private(cells), other.private(opposite));
    // At the end of a run, the opponent has a private cell just behind a contested one.
    let backed = !other.down(opposite) & other.up(theirs) | !other.up(other.up(opposite)) & theirs;
    let count = |set: B| set.count() as i32;
    let own = 28 * other.opponent_real_moves(opposite) as i32
        + 18 * count(view.moves(private))
        + 8 * count(private & (view.up(cells) | view.down(cells)))
        + 3 * count(view.moves(cells));
    let opponent = 22 * view.opponent_real_moves(cells) as i32
        + 8 * count(other.moves(opposite))
        + 6 * count(other.moves(opposite) & backed)
        + 6 * count(other.protective(opposite));
    own - opponent
}

/// What to add to the merit of a move that leaves these `threats`, of which there are some.
#[inline(always)]
fn forecast<B: Bits>(threats: &Threats<B>) -> i32 {
    let count = threats.moves.count() as i32;
    let quarter_doublings = (count as u64).pow(4).ilog2() as i32;
    let shortfall = (30 * threats.total / count + 15 * threats.worst) / i32::from(ONE);
    -(14 * count + 9 * quarter_doublings + shortfall)
}
