//! The solver's own move order.
//!
//! A move scores points for each of some patterns around it. Most points go to what it does to the
//! four counts of real and safe moves; the rest break ties. The points were fitted by random search
//! on boards of 44 to 55 cells with holes and early moves, for the fewest states.

use super::View;
use crate::bits::Bits;

/// Enough for the sum of all the points.
const PLANES: usize = 8;

/// A score for every move at once: bit `i` of plane `k` is bit `k` of the score of move `i`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scores<B>([B; PLANES]);

impl<B: Bits> Scores<B> {
    /// Scores the moves of the owner of `view` on `cells`.
    #[inline(always)]
    pub(super) fn new(view: &View<B>, cells: B) -> Self {
        let mut scores = Self([B::EMPTY; PLANES]);
        let (from_top, from_bottom) = (view.even_from_top(cells), view.even_from_bottom(cells));
        // It costs the mover one real move and not two.
        scores.add(8, from_top | view.up(from_bottom));
        // Each cell may cost the opponent a real move.
        let costly = !(view.even_from_left(cells) & view.even_from_right(cells));
        scores.add(8, costly);
        scores.add(8, view.up(costly));
        let across = cells & view.left(cells);
        scores.add(8, view.moves((across & !(across << 1)) << 1));
        scores.add(8, view.moves(across & !(across >> 1)));
        scores
    }

    /// Adds `points` to the scores of `moves`.
    #[inline(always)]
    fn add(&mut self, points: u32, moves: B) {
        let mut carry = B::EMPTY;
        for (bit, plane) in self.0.iter_mut().enumerate() {
            let added = if points >> bit & 1 == 1 { moves } else { B::EMPTY };
            (*plane, carry) = (*plane ^ added ^ carry, *plane & added | carry & (*plane ^ added));
        }
    }

    /// The first of `moves` with the highest score.
    #[inline(always)]
    pub(super) fn best(&self, mut moves: B) -> Option<u32> {
        for &plane in self.0.iter().rev() {
            if !(moves & plane).is_empty() {
                moves &= plane;
            }
        }
        moves.first()
    }
}
