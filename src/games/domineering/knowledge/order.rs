//! The solver's own move order.
//!
//! Every move has an [estimate](super::estimate) of what it leaves, with a bonus if it has lately
//! won at the same depth. Its *merit* adjusts that towards positions that are quick to prove.
//! The best few then get a [`forecast`] of how hard the replies will be to refute. The weights were
//! fitted to the sizes of proofs within those of 9x9 and 10x10.

use std::collections::VecDeque;

use super::estimate::{POINT, Windows};
use super::floor::{ONE, PackedFloor};
use super::strips::Threats;
use super::{BitboardRules, Bitboards};
use crate::bits::{Backend, Bits};
use crate::game::Game;

/// How many winning moves are remembered for each depth, and the bonus for each time among them.
///
/// The bonus does more than find a win. If the winner plays the same moves whatever the order of the
/// loser's, all those orders lead to one position.
const REMEMBERED: usize = 16;
const WINNER_BONUS: i32 = 3;

/// A move with its estimate and its merit, both in hundredths of a move.
#[derive(Clone, Copy)]
pub(super) struct Ranked {
    pub(super) top: u32,
    pub(super) estimate: i32,
    pub(super) merit: i32,
}

/// One thread's means of ranking moves, and its memory of earlier winners.
#[derive(Default)]
pub(super) struct Ranking {
    windows: Windows,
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
    /// Fills `ranked` with `moves`, the best first, and of equals the first in reading order.
    #[inline(never)]
    pub(super) fn rank<B: Bits>(
        &mut self,
        rules: &BitboardRules<B>,
        position: &Bitboards<B>,
        moves: B,
        backend: Backend,
        ranked: &mut Vec<Ranked>,
    ) {
        let (view, other) = (rules.view(position.player), rules.view(position.player.opponent()));
        let times = self.winners.get(depth(position)).map_or(&[][..], |winners| &winners.times);
        ranked.clear();
        backend.dispatch(
            #[inline(always)]
            || {
                self.windows.fill(view, position.own[0]);
                for top in moves.ones() {
                    let Bitboards { own: [opposite, ..], opposite: [cells, ..], follower, .. } =
                        rules.play(position, top);
                    let lead = other.opponent_real_moves(opposite) as i32
                        - view.opponent_real_moves(cells) as i32;
                    let domino = Some(top).filter(|&top| rules.option(top).is_none());
                    let beside = rules.followers.floor(follower, position.player);
                    let beside = beside.map_or(0, |floor| PackedFloor::new(floor).mean());
                    let estimate = self.windows.after(view, domino, lead) * 100 / POINT
                        + beside * 100 / PackedFloor::MEAN_OF_ONE;
                    let wins = i32::from(times.get(top as usize).copied().unwrap_or(0));
                    let replies = other.moves(opposite).count() as i32;
                    let estimate = estimate + WINNER_BONUS * wins;
                    ranked.push(Ranked {
                        top,
                        estimate,
                        merit: estimate - 30 * lead - 12 * replies,
                    });
                }
            },
        );
        ranked.sort_unstable_by_key(|ranked| (-ranked.merit, ranked.top));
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

/// What to add to the merit of a move that leaves these `threats`.
#[inline(always)]
pub(super) fn forecast<B: Bits>(threats: &Threats<B>) -> i32 {
    let count = threats.moves.count() as i32;
    -9 * count - 70 * threats.shortfall / count.max(1) / i32::from(ONE)
}
