//! Which strips give a bound, for a certificate.

use super::{Floor, ONE, Strips, View, lone_pairs};
use crate::bits::Bits;

impl Strips {
    /// Whether Left wins `cells` if a strip ends at each of `lines`. Line `n` lies below `n` rows.
    pub(in super::super) fn wins_within<B: Bits>(
        &mut self,
        view: &View<B>,
        cells: B,
        moving_first: bool,
        lines: B,
    ) -> bool {
        let lone = lone_pairs(view, cells);
        let cells = cells ^ view.covered(lone);
        let (mut sum, mut top) = (Floor::ZERO.raised(lone.count() as i16 * ONE), 0);
        for line in lines.ones() {
            sum = sum.plus(self.floor(self.cut(cells, top, line - top)));
            top = line;
        }
        wins(sum, Floor::ZERO, moving_first)
    }

    /// Lines within which Left wins `cells`. The last is the board's lower edge.
    pub(in super::super) fn winning_lines<B: Bits>(
        &mut self,
        view: &View<B>,
        cells: B,
        moving_first: bool,
    ) -> Option<B> {
        let cells = self.sweep_down(view, cells);
        let (mut lines, mut line, mut below) = (B::EMPTY, view.rows, Floor::ZERO);
        while line > 0 {
            lines = lines.with(line);
            (line, below) = (line.saturating_sub(self.height)..line).find_map(|top| {
                let sum = below.plus(self.floor(self.cut(cells, top, line - top)));
                wins(self.above[top as usize], sum, moving_first).then_some((top, sum))
            })?;
        }
        Some(lines)
    }

    /// A move across a line that wins the `cells` which [`Self::winning_lines`] has just seen.
    pub(in super::super) fn crossing<B: Bits>(&mut self, view: &View<B>, cells: B) -> Option<u32> {
        self.crossing_win(view, cells ^ view.covered(lone_pairs(view, cells)), view.moves(cells))
    }
}

#[inline]
fn wins(floor: Floor, other: Floor, moving_first: bool) -> bool {
    if moving_first { floor.wins_first_with(other) } else { floor.wins_second_with(other) }
}
