//! What the bounds say of a whole position: the board, and the value beside it.

use super::floor::{Floor, ONE};
use super::learning::Learning;
use super::strips::{Strips, Threats};
use super::{AREAS, Areas, Bitboards, DOMINATED, FastDomineering, SAFE_MOVES};
use crate::bits::Bits;
use crate::game::{Game, Shortcut};
use crate::games::domineering::Player;
use crate::search::Knowledge;
use crate::table::Key;

impl<B: Bits + Key> FastDomineering<B> {
    /// The moves that need trying, in the view of `viewer`. Whatever a safe domino wins, one of
    /// another kind wins too.
    #[inline(always)]
    pub(super) fn undominated(&self, position: &Bitboards<B>, viewer: Player) -> B {
        let (view, cells) = (self.rules.view(viewer), position.seen_by(viewer));
        let (legal, safe) = match viewer == position.player {
            true => (view.moves(cells), view.moves(view.private(cells))),
            false => view.replies(cells),
        };
        let dominoes =
            if self.shortcuts.allows(DOMINATED) && legal != safe { legal ^ safe } else { legal };
        dominoes | self.rules.options(position)
    }

    /// The shortcut, if any, whose count of moves shows that `player` wins.
    #[inline(never)]
    pub(super) fn wins_by_count(
        &self,
        position: &Bitboards<B>,
        player: Player,
    ) -> Option<Shortcut> {
        let beside =
            self.beside(position, player).map_or(0, |floor| floor.moving_second().div_euclid(ONE));
        let (beside, moving_first) = (i32::from(beside), player == position.player);
        self.dispatch(
            self.run.backend(),
            #[inline(always)]
            || {
                let areas = Areas::choose(self.rules.view(player), position.seen_by(player));
                if areas.safe_bound() + beside >= i32::from(moving_first)
                    && self.shortcuts.allows(SAFE_MOVES)
                {
                    return Some(SAFE_MOVES);
                }
                let bound = if moving_first { areas.bound_after_move() } else { areas.bound() };
                (bound + beside >= 0 && self.shortcuts.allows(AREAS)).then_some(AREAS)
            },
        )
    }

    /// Whether the `strips` of `player` show that she wins.
    #[inline(always)]
    pub(super) fn wins_by_strips(
        &self,
        strips: &mut Strips<B>,
        position: &Bitboards<B>,
        player: Player,
    ) -> bool {
        let floor = strips.floor_of(position.seen_by(player));
        floor.beside(self.beside(position, player)).wins(player == position.player)
    }

    /// What the `moves` of the player to move threaten against the opponent's `strips`, in whose view
    /// they are.
    #[inline(always)]
    pub(super) fn threats(
        &self,
        strips: &mut Strips<B>,
        position: &Bitboards<B>,
        moves: B,
    ) -> Threats<B> {
        let (prover, options) = (position.player.opponent(), moves & self.rules.options(position));
        let (floor, beside) =
            (strips.floor_of(position.opposite[0]), self.beside(position, prover));
        if floor.beside(beside).wins(false) {
            return Threats::default();
        }
        let mut threats = strips.threats(moves ^ options, beside.unwrap_or(Floor::ZERO));
        for option in options.ones() {
            let left = self.beside(&self.rules.play(position, option), prover);
            threats.add(option, floor.beside(left).moving_first());
        }
        threats
    }

    /// A move that leaves a position which the mover's bounds win.
    #[cold]
    pub(super) fn proved_move(
        &self,
        learning: &mut Learning<B>,
        position: &Bitboards<B>,
    ) -> Option<u32> {
        let player = position.player;
        let first_where = |wins: &mut dyn FnMut(&Bitboards<B>) -> bool| {
            let mut moves = self.rules.moves(position);
            moves.find(|&top| self.run.check().is_ok() && wins(&self.rules.play(position, top)))
        };
        first_where(&mut |child| self.wins_by_count(child, player).is_some())
            .or_else(|| {
                let strips = learning.strips(self, player)?;
                first_where(&mut |child| self.wins_by_strips(strips, child, player))
            })
            .or_else(|| {
                let strips = self.exact_strips(position, player)?;
                // Each move leaves new strips to value, so none is tried unless one is sure to win.
                strips.wins(position.own[0], true).then_some(())?;
                first_where(&mut |child| strips.wins(child.opposite[0], false))
            })
    }

    #[inline(always)]
    fn beside(&self, position: &Bitboards<B>, player: Player) -> Option<Floor> {
        self.rules.followers.floor(position.follower, player)
    }
}
