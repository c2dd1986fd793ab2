//! Which strips give a bound, for a certificate.

use super::{Floor, ONE, Strips, View, lone_pairs};
use crate::bits::Bits;

impl Strips {
    /// Whether Left wins `cells` within strips of these `heights`, from the top.
    #[inline(always)]
    pub(in super::super) fn wins_within<B: Bits>(
        &mut self,
        view: &View<B>,
        cells: B,
        moving_first: bool,
        heights: &[u8],
    ) -> bool {
        let lone = lone_pairs(view, cells);
        let cells = cells ^ view.covered(lone);
        let (mut sum, mut top) = (Floor::ZERO.raised(lone.count() as i16 * ONE), 0);
        for &height in heights {
            sum = sum.plus(self.floor(self.cut(cells, top, height.into())));
            top += u32::from(height);
        }
        wins(sum, Floor::ZERO, moving_first)
    }

    /// The heights of strips, from the top, within which Left wins `cells`.
    #[inline(always)]
    pub(in super::super) fn heights<B: Bits>(
        &mut self,
        view: &View<B>,
        cells: B,
        moving_first: bool,
    ) -> Option<Vec<u8>> {
        let cells = self.sweep_down(view, cells);
        let (mut heights, mut line, mut below) = (Vec::new(), view.rows, Floor::ZERO);
        'strips: while line > 0 {
            for height in (1..=self.height.min(line)).rev() {
                let sum = below.plus(self.floor(self.cut(cells, line - height, height)));
                if wins(self.above[(line - height) as usize], sum, moving_first) {
                    heights.push(height as u8);
                    (line, below) = (line - height, sum);
                    continue 'strips;
                }
            }
            return None;
        }
        heights.reverse();
        Some(heights)
    }

    /// A move across a line after which Left wins the `cells` that [`Self::heights`] has just seen.
    #[inline(always)]
    pub(in super::super) fn crossing<B: Bits>(&mut self, view: &View<B>, cells: B) -> Option<u32> {
        self.crossing_win(view, cells ^ view.covered(lone_pairs(view, cells)), view.moves(cells))
    }
}

#[inline(always)]
fn wins(floor: Floor, other: Floor, moving_first: bool) -> bool {
    if moving_first { floor.wins_first_with(other) } else { floor.wins_second_with(other) }
}
