//! Where Left may cut a board, and the strips that lie between two cuts.
//!
//! She may renounce any of her moves, and only horizontal runs must stay whole. So a cut need not be
//! straight: it is a row, with those of its runs that lie above.

use super::View;
use super::pieces::PieceSize;
use crate::bits::{Bits, from_word};

/// The runs of a row are joined in at most so many groups, and each set of groups makes a cut.
const GROUPS: usize = 3;

/// A strip of fewer cells is seldom worth its two cuts.
const FEWEST_CELLS: u32 = 8;

/// The cells between two cuts.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    from: u16,
    to: u16,
    /// The bit of the board at which the strip's first row starts.
    pub(super) shift: u32,
}

impl Span {
    /// The upper cut.
    #[inline(always)]
    pub(super) fn from(self) -> usize {
        self.from.into()
    }

    /// The lower cut.
    #[inline(always)]
    pub(super) fn to(self) -> usize {
        self.to.into()
    }
}

#[derive(Clone, Copy, Default)]
struct Cut<B> {
    above: B,
    /// The number of cells above it.
    cells: u32,
    /// The first cut of a later row.
    next: usize,
}

/// The cuts of one board from the top down, and its strips in the order of their upper cuts.
///
/// Which are kept is hard for a processor to predict. So each is written down in any case, and
/// counted only if it is kept.
#[derive(Default)]
pub(super) struct Cuts<B> {
    /// The first and the last that count are the edges of the board.
    cuts: Vec<Cut<B>>,
    cut_count: usize,
    spans: Vec<Span>,
    strips: Vec<u64>,
    strip_count: usize,
}

impl<B: Bits> Cuts<B> {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.cut_count
    }

    #[inline(always)]
    pub(super) fn spans(&self) -> &[Span] {
        &self.spans[..self.strip_count]
    }

    /// The cells of each span, from its first row.
    #[inline(always)]
    pub(super) fn strips(&self) -> &[u64] {
        &self.strips[..self.strip_count]
    }

    /// Cuts that step, into strips that are no larger than the `largest` piece.
    #[inline(always)]
    pub(super) fn stepping(&mut self, view: &View<B>, cells: B, largest: PieceSize) {
        let fewest = FEWEST_CELLS.min(largest.cells / 3).min(cells.count() / 2).max(1);
        self.find_cuts(view, cells, fewest, 2 * view.columns() > largest.cells);
        let in_two_rows = largest.cells_in_two_rows.min(2 * view.columns());
        let most = largest.cells.max(in_two_rows).max(view.columns());
        let (cuts, word_bits) =
            (&self.cuts[..self.cut_count], u64::BITS / view.columns() * view.columns());
        let (mut count, mut end) = (0, 0);
        for (from, upper) in cuts[..cuts.len() - 1].iter().enumerate() {
            // The first cut of a row has the fewest cells above it, or nearly.
            while end < cuts.len() && cuts[end].cells <= upper.cells + most {
                end = cuts[end].next;
            }
            if self.spans.len() < count + cuts.len() {
                self.spans.resize(2 * (count + cuts.len()), Span::default());
                self.strips.resize(self.spans.len(), 0);
            }
            let shift =
                (cells ^ upper.above).first().unwrap_or(0) / view.columns() * view.columns();
            let (beyond, below) =
                (!B::below((shift + word_bits).min(B::CAPACITY)), cells ^ upper.above);
            let (spans, strips) = (&mut self.spans[..], &mut self.strips[..]);
            for (to, lower) in (upper.next..).zip(cuts.get(upper.next..end).unwrap_or_default()) {
                spans[count] = Span { from: from as u16, to: to as u16, shift };
                strips[count] = ((lower.above & below) >> shift).word(0);
                let size = lower.cells.wrapping_sub(upper.cells);
                let is_wanted = (size <= most) & ((size >= fewest) | (to == upper.next));
                let is_strip = (upper.above & !lower.above | lower.above & beyond).is_empty();
                count += usize::from(is_wanted & is_strip);
            }
        }
        self.strip_count = count;
    }

    /// Lists the cuts with at least the `fewest` cells on each side. Where two rows may be too much
    /// for a piece with a third, straight ones are among them.
    #[inline(always)]
    fn find_cuts(&mut self, view: &View<B>, cells: B, fewest: u32, with_straight: bool) {
        let (total, private) = (cells.count(), view.private(cells));
        let (tops, bottoms) = (private & !view.down(cells), private & !view.up(cells));
        self.cuts.resize(2 + ((view.rows as usize) << GROUPS), Cut::default());
        let (cuts, mut count) = (&mut self.cuts[..], 1);
        cuts[0] = Cut { above: B::EMPTY, cells: 0, next: 1 };
        let row_at = |row: u32| match row < view.rows {
            true => (cells >> (row * view.columns())).word(0) & u64::below(view.columns()),
            false => 0,
        };
        let (mut previous, mut current) = (row_at(0), row_at(1));
        for row in 1..view.rows {
            let (start, next, first) = (row * view.columns(), row_at(row + 1), count);
            let (attached, groups, group_count) = groups(previous, current, next);
            let higher_rows = cells & B::below(start);
            let mut add = |above: B, is_wanted: bool| {
                let cells = above.count();
                let is_new = above != cuts[count - 1].above;
                cuts[count] = Cut { above, cells, next: 0 };
                count +=
                    usize::from(is_wanted & is_new & (cells >= fewest) & (cells + fewest <= total));
            };
            add(higher_rows, with_straight);
            let sets: [u64; 1 << GROUPS] = std::array::from_fn(|set| {
                (0..GROUPS).fold(attached, |runs, group| {
                    runs | (groups[group] * (set >> group & 1) as u64)
                })
            });
            // A cut is seldom the best if it crosses many more of her moves than another in its row.
            let crossed =
                sets.map(|runs| (previous & current & !runs).count() + (runs & next).count());
            let most_crossed = crossed.into_iter().fold(u32::MAX, u32::min) + 1;
            // With all the groups above, the cut is one of the next row's.
            for set in 0..((1 << group_count) - 1).max(1) {
                let above = higher_rows | from_word::<B>(sets[set]) << start;
                // A private cell at the end of its run is of use only beside its neighbour.
                let above = above & !(tops & view.up(cells ^ above)) | bottoms & view.down(above);
                add(above, (set == 0) | (crossed[set] <= most_crossed));
            }
            cuts[first..count].iter_mut().for_each(|cut| cut.next = count);
            (previous, current) = (current, next);
        }
        cuts[count] = Cut { above: cells, cells: total, next: count + 1 };
        self.cut_count = count + 1;
    }
}

/// Of the runs of `row`: those that touch only the `previous` row, and so belong above any cut; and
/// those that touch the `next` as well, in groups of one but the last.
#[inline(always)]
fn groups(previous: u64, mut row: u64, next: u64) -> (u64, [u64; GROUPS], usize) {
    let (mut attached, mut groups, mut count) = (0, [0; GROUPS], 0);
    while row != 0 {
        let run = row & !(row + (row & row.wrapping_neg()));
        row ^= run;
        let (is_up, is_down) = (run & previous != 0, run & next != 0);
        attached |= if is_up & !is_down { run } else { 0 };
        groups[count.min(GROUPS - 1)] |= if is_up & is_down { run } else { 0 };
        count += usize::from(is_up & is_down);
    }
    (attached, groups, count.min(GROUPS))
}
