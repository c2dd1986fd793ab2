//! Moves, bounds and bridges of a packed set, for all its cells at once.
//!
//! Each method is described by its namesake in [`CellSet`](super::CellSet).

use super::packed::Packed;
use crate::bits::Bits;
use crate::games::domineering::Player;

impl Packed {
    #[inline]
    pub(super) fn can_move(self, player: Player) -> bool {
        self.moves(player) != 0
    }

    /// The cells that `player`'s opponent can never cover.
    #[inline]
    fn private(self, player: Player) -> Self {
        self.with_cells(self.cells() & !self.reach(player.opponent()))
    }

    /// The most dominoes of `player` that fit at once.
    #[inline]
    fn most_moves(self, player: Player) -> i32 {
        let (step, mut moves, mut count) = (self.step(player), self.moves(player), 0);
        while moves != 0 {
            let firsts = moves & !(moves << step);
            count += firsts.count();
            moves &= !(firsts | firsts << step);
        }
        count as i32
    }

    #[inline]
    pub(super) fn places(self, player: Player, sparing: bool) -> (Vec<u32>, usize) {
        let (all, safe) = (self.moves(player), self.private(player).moves(player));
        let spared = if sparing && safe != all { safe } else { 0 };
        let mut places = Vec::with_capacity(all.count() as usize);
        places.extend((all ^ spared).ones());
        (places, spared.count() as usize)
    }

    #[inline]
    pub(super) fn after(self, player: Player, place: u32) -> Self {
        self.with_cells(self.cells().without(place).without(place + self.step(player)))
    }

    #[inline]
    pub(super) fn move_score(self, player: Player, place: u32) -> i32 {
        let after = self.after(player, place);
        let prospects = |player| {
            4 * (after.most_moves(player) + after.private(player).most_moves(player))
                + after.moves(player).count() as i32
        };
        prospects(player) - prospects(player.opponent())
    }

    #[inline]
    pub(super) fn lead(self, player: Player) -> i32 {
        self.private(player).most_moves(player) - self.most_moves(player.opponent())
    }

    #[inline]
    pub(super) fn corridor_ends(self) -> Vec<u32> {
        let corridors = Player::BOTH.into_iter().fold(0, |corridors, player| {
            let moves = self.moves(player);
            corridors | moves & moves << self.step(player) & self.private(player).cells()
        });
        (corridors & self.spread(self.spread(self.junctions()))).ones().collect()
    }

    #[inline]
    pub(super) fn bridge(self, place: u32) -> Option<[Self; 3]> {
        let arms = self.with_cells(self.cells().without(place));
        let one = arms.flood(u128::single(arms.cells().first()?));
        let other = arms.cells() ^ one;
        let [arm, rest] = if one.count() <= other.count() { [one, other] } else { [other, one] };
        let parts = [arm, arm.with(place), rest.with(place)];
        (arm != 0).then(|| parts.map(|cells| self.with_cells(cells)))
    }
}
