//! The solver's own move order.
//!
//! Every move gets a [`merit`] from some counts on the board that it leaves, and a bonus if it has
//! lately won at the same depth. The best few then get a [`forecast`] of how hard the replies will
//! be to refute. The weights were fitted to the sizes of proofs on random boards of 48 to 62 empty
//! cells.

use super::floor::ONE;
use super::strips::{Strips, Threats};
use super::{Packed, Sight, View};
use crate::bits::Bits;
use crate::search::Game;

/// How many winning moves are remembered for each depth, and the bonus for each time among them.
///
/// The bonus does more than find a win. If the winner plays the same moves whatever the order of the
/// loser's, all those orders lead to one position.
const REMEMBERED: usize = 16;
const WINNER_BONUS: i32 = 4;

/// The most moves on the short list.
const SHORT_LIST: usize = 4;

/// How far behind the best a move may be, and still get a forecast.
const CONTENTION: i32 = 28;

/// One thread's ranking of the moves in hand, and its memory of earlier winners.
#[derive(Default)]
pub(super) struct Ranking {
    moves: Vec<Ranked>,
    winners: Vec<[u16; REMEMBERED]>,
}

impl Ranking {
    /// Ranks `moves`, or with `only_short_list` the best few of them.
    #[inline(always)]
    pub(super) fn fill<B: Bits>(
        &mut self,
        rules: &Packed<B>,
        position: &Sight<B>,
        moves: B,
        only_short_list: bool,
    ) {
        let (view, other) = (rules.view(position.player), rules.view(position.player.opponent()));
        let (winners, mut short_list) = (*self.winners_at(position), [Ranked::LAST; SHORT_LIST]);
        self.moves.clear();
        for top in moves.ones() {
            let Sight { own: [opposite, ..], opposite: [cells, ..], .. } =
                rules.play(position, top);
            let wins: u16 = winners.iter().map(|&winner| u16::from(winner == top as u16)).sum();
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
    pub(super) fn won<B: Bits>(&mut self, position: &Sight<B>, top: u32) {
        let winners = self.winners_at(position);
        winners.copy_within(..REMEMBERED - 1, 1);
        winners[0] = top as u16;
    }

    #[inline(always)]
    fn winners_at<B: Bits>(&mut self, position: &Sight<B>) -> &mut [u16; REMEMBERED] {
        // A move covers two cells, which leaves the lowest bit to the player.
        let depth = position.own[0].count() as usize & !1 | position.player as usize;
        if depth >= self.winners.len() {
            self.winners.resize(depth + 1, [u16::MAX; REMEMBERED]);
        }
        &mut self.winners[depth]
    }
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
    let own = 26 * other.opponent_real_moves(opposite) as i32
        + 16 * count(view.moves(private))
        + 11 * count(private & (view.up(cells) | view.down(cells)))
        + 3 * count(view.moves(cells));
    let opponent = 28 * view.opponent_real_moves(cells) as i32
        + 6 * count(other.moves(opposite))
        + 9 * count(other.moves(opposite) & backed)
        + 9 * count(other.protective(opposite));
    own - opponent
}

/// What to add to the merit of a move that leaves these `threats`, of which there are some.
#[inline(always)]
fn forecast<B: Bits>(threats: &Threats<B>) -> i32 {
    let count = threats.moves.count() as i32;
    let quarter_doublings = (count as u64).pow(4).ilog2() as i32;
    let shortfall = (50 * threats.total / count + 26 * threats.worst) / i32::from(ONE);
    -(9 * count + 9 * quarter_doublings + shortfall)
}
