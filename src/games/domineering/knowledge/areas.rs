//! A lower bound on a board's value, from the moves that Left can be sure to get.
//!
//! This is the bound of Bullock's Obsequi, for Left on a board of value G. Choose disjoint areas of
//! empty cells. Two *touch* if a cell of one is directly left or right of a cell of the other.
//!
//! - `p` *protective* areas: 2×2 blocks with no empty cell along their left side, or none along
//!   their right. No two touch. A move in the open column leaves a safe move in the other.
//! - `s` *safe* areas: vertical pairs of private cells.
//! - *Vulnerable* areas: other vertical pairs. `v₁` touch an area and `v₀` do not; `w₁` and `w₀` of
//!   them hold a private cell.
//! - *Options*, at most one for each safe area: a cell directly above or below it, not private, that
//!   touches no area or other option. Its weight is 1, plus 1 for each side on which its horizontal
//!   run goes on for exactly one cell: the cells that Right loses if Left shifts her move onto it.
//!
//! A move of Right's spoils at most two vulnerable areas, one if it touches nothing, or one
//! protective area; Left answers in an area of the same kind. She thus gets one move from each three
//! of `v₁`, one from each two of `v₀`, and two from each two of `p`. Right makes no more moves than
//! fit in his runs, less those that the protective areas cost him, nor more than fit on the cells
//! that are neither covered by Left nor lost. [`AreaCounts::bound`] has the formula.

use super::View;
use crate::bits::Bits;

/// One choice of areas, each named by its top left cell.
#[derive(Clone, Copy, Debug)]
pub(in crate::games::domineering) struct Areas<B> {
    pub protective: B,
    pub safe: B,
    pub vulnerable: B,
    pub options: B,
    counts: AreaCounts,
}

/// All that the bound reads.
#[derive(Clone, Copy, Debug)]
struct AreaCounts {
    protective: u32,
    safe: u32,
    /// `v₁` and `w₁`.
    touching: [u32; 2],
    /// `v₀` and `w₀`.
    apart: [u32; 2],
    /// The empty cells, less the private ones in no area and the 2nd, 4th, … largest option weights.
    room: i32,
    /// The most moves that Right can make.
    real: i32,
}

impl<B: Bits> Areas<B> {
    /// Chooses areas on `cells` greedily, in reading order.
    #[inline(always)]
    pub fn choose(view: &View<B>, cells: B) -> Self {
        let (mut protective, mut candidates) = (B::EMPTY, view.protective(cells));
        while let Some(corner) = candidates.first() {
            let corner = B::single(corner);
            protective |= corner;
            let near = corner | view.beside(corner);
            candidates &= !view.covered(near | view.beside(near));
        }
        let private = view.private(cells);
        // The runs that are left, cut where safe moves lie.
        let safe = view.packing(private);
        let firm = view.covered(protective | protective << 1 | safe);
        let vulnerable = view.packing(cells & !firm);
        let used = firm | view.covered(vulnerable);

        let touched = view.beside(used);
        let loose = cells & !(used | touched | private);
        let below = loose & view.down(view.down(safe));
        let options = below | (loose & view.up(safe & !view.up(view.up(below))));
        let options = options & !view.right(options);
        let to_right = options & view.left(cells & !view.left(cells));
        let to_left = options & view.right(cells & !view.right(cells));
        let denied = options.count() / 2
            + (to_left | to_right).count() / 2
            + (to_left & to_right).count() / 2;

        let touching = vulnerable & (touched | view.up(touched));
        let with_private = private | view.up(private);
        let tally = |areas: B| [areas.count(), (areas & with_private).count()];
        let counts = AreaCounts {
            protective: protective.count(),
            safe: safe.count(),
            touching: tally(touching),
            apart: tally(vulnerable ^ touching),
            room: (cells & (used | !private)).count() as i32 - denied as i32,
            real: view.opponent_real_moves(cells) as i32,
        };
        Self { protective, safe, vulnerable, options, counts }
    }

    /// An integer that the board's value is at least: Left's safe moves, less all that Right can make.
    #[inline(always)]
    pub fn safe_bound(&self) -> i32 {
        self.counts.safe as i32 - self.counts.real
    }

    /// An integer that the board's value is at least. From 0 up, Left wins moving second.
    #[inline(always)]
    pub fn bound(&self) -> i32 {
        self.counts.bound()
    }

    /// An integer that Left can leave at least, by a move in an area. From 0 up, she wins moving first.
    #[inline(always)]
    pub fn bound_after_move(&self) -> i32 {
        let mut after = AreaCounts { room: self.counts.room - 2, ..self.counts };
        let [v1, v0] = [after.touching[0], after.apart[0]];
        let one_fewer = |[areas, with_private]: [u32; 2]| [areas - 1, with_private.min(areas - 1)];
        // She takes an area that her answers would have left over, if there is one.
        if after.protective % 2 == 1 || (after.protective > 0 && v1 + v0 == 0) {
            (after.protective, after.safe, after.real) =
                (after.protective - 1, after.safe + 1, after.real - 2);
        } else if v1 % 3 != 0 || (v1 > 0 && v0 % 2 == 0) {
            after.touching = one_fewer(after.touching);
        } else if v0 > 0 {
            after.apart = one_fewer(after.apart);
        } else {
            return self.bound() - 1;
        }
        after.bound()
    }
}

impl AreaCounts {
    #[inline(always)]
    fn bound(self) -> i32 {
        let Self { touching: [v1, w1], apart: [v0, w0], .. } = self;
        // A protective area without a partner serves as two vulnerable ones.
        let (p, v1) = (self.protective & !1, v1 + 2 * (self.protective & 1));
        let extra = u32::from(v1 % 3 != 0 && v0 % 2 == 1);
        let moves = (self.safe + p + v1 / 3 + v0 / 2 + extra) as i32;
        let lost =
            (w1 + (v1 - w1) / 3 - v1 / 3 + w0 + (v0 - w0) / 2 - v0 / 2) as i32 - extra as i32;
        moves - (self.real - p as i32).min((self.room - 2 * moves - lost).div_euclid(2))
    }
}
