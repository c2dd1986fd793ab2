//! A board as one player sees it, packed a cell to a bit.

use crate::bits::{Batch, Bits, Bitwise};

/// The geometry of a board, turned so that its owner places vertical dominoes.
///
/// Every rule is thus written once, for Left. Cell `(row, column)` is bit `row * columns + column`,
/// and a domino is named by its top or left cell.
#[derive(Clone, Debug)]
pub(in crate::games::domineering) struct View<B> {
    pub(super) rows: u32,
    columns: u32,
    /// The cells outside the last column.
    inner: B,
    /// The cells whose bit has an even index.
    even: B,
}

impl<B: Bits> View<B> {
    /// Whether a board of this size fits in `B`.
    pub(super) fn fits(rows: usize, columns: usize) -> bool {
        rows * columns <= B::CAPACITY as usize && (B::CAPACITY > 128 || rows.max(columns) < 64)
    }

    pub(super) fn new(rows: u32, columns: u32) -> Self {
        let those =
            |keep: &dyn Fn(&u32) -> bool| (0..rows * columns).filter(keep).fold(B::EMPTY, B::with);
        Self {
            rows,
            columns,
            inner: those(&|cell| (cell + 1) % columns != 0),
            even: those(&|cell| cell % 2 == 0),
        }
    }

    /// `cell`, and where the two reflections and the half turn take it.
    pub(super) fn reflections(&self, cell: u32) -> [u32; 4] {
        let (last, column) = (self.rows * self.columns - 1, cell % self.columns);
        let mirrored = cell - column + (self.columns - 1 - column);
        [cell, mirrored, last - mirrored, last - cell]
    }

    /// The most moves that the opponent can make.
    #[inline(always)]
    pub(super) fn opponent_real_moves(&self, cells: B) -> u32 {
        self.opponent_packing(cells).count()
    }
}

impl View<u64> {
    /// The same geometry, for many boards at once.
    pub(super) fn batched(&self) -> View<Batch> {
        let Self { rows, columns, inner, even } = *self;
        View { rows, columns, inner: Batch::splat(inner), even: Batch::splat(even) }
    }
}

impl<B: Bitwise> View<B> {
    /// The width. The mask changes nothing, but spares a `u128` the test for a long shift.
    #[inline(always)]
    pub(super) fn columns(&self) -> u32 {
        if B::IS_SHORT { self.columns & 63 } else { self.columns }
    }

    /// `cells`, each moved a row up.
    #[inline(always)]
    pub(super) fn up(&self, cells: B) -> B {
        cells >> self.columns()
    }

    /// `cells`, each moved a row down. Some may leave the board, so meet the result with a set on it.
    #[inline(always)]
    pub(super) fn down(&self, cells: B) -> B {
        cells << self.columns()
    }

    /// `cells`, each moved a column left.
    #[inline(always)]
    pub(super) fn left(&self, cells: B) -> B {
        cells >> 1 & self.inner
    }

    /// `cells`, each moved a column right.
    #[inline(always)]
    pub(super) fn right(&self, cells: B) -> B {
        (cells & self.inner) << 1
    }

    /// The cells directly left or right of one of `cells`.
    #[inline(always)]
    pub(super) fn beside(&self, cells: B) -> B {
        self.left(cells) | self.right(cells)
    }

    /// The owner's moves on `cells`.
    #[inline(always)]
    pub(super) fn moves(&self, cells: B) -> B {
        cells & self.up(cells)
    }

    /// The opponent's moves on `cells`, and those of them that the owner can never spoil.
    #[inline(always)]
    pub(super) fn replies(&self, cells: B) -> (B, B) {
        let theirs = cells & !(self.up(cells) | self.down(cells));
        (cells & self.left(cells), theirs & self.left(theirs))
    }

    /// The cells that the owner's `dominoes` cover.
    #[inline(always)]
    pub(super) fn covered(&self, dominoes: B) -> B {
        dominoes | self.down(dominoes)
    }

    /// The cells that the opponent can never cover.
    #[inline(always)]
    pub(super) fn private(&self, cells: B) -> B {
        cells & !self.beside(cells)
    }

    /// The cells that somebody can still cover.
    #[inline(always)]
    pub(super) fn live(&self, cells: B) -> B {
        cells & (self.beside(cells) | self.up(cells) | self.down(cells))
    }

    /// The owner's safe moves at the top or the bottom of a run that touch no contested cell; of two
    /// that overlap, the upper. Each is worth exactly 1 apart from the rest.
    #[inline(always)]
    pub(super) fn idle_dead_ends(&self, cells: B) -> B {
        let (safe, contested) = (self.moves(self.private(cells)), cells & self.beside(cells));
        let tops = safe & !self.down(cells) & !self.up(self.up(contested));
        let bottoms = safe & !self.up(self.up(cells)) & !self.down(contested);
        tops | bottoms & !self.down(tops)
    }

    /// The same for the opponent. Each is worth exactly −1.
    #[inline(always)]
    pub(super) fn opponent_idle_dead_ends(&self, cells: B) -> B {
        let (across, safe) = self.replies(cells);
        let starts = safe & !(across << 1) & !((across ^ safe) >> 1);
        let ends = safe & !(across >> 1) & !((across ^ safe) << 1);
        starts | ends & !(starts << 1)
    }

    /// The 2×2 blocks of `cells` with none of `cells` along their left side, or none along their right.
    #[inline(always)]
    pub(super) fn protective(&self, cells: B) -> B {
        let across = cells & self.left(cells);
        let (starts, ends) = (across & !(across << 1), across & !(across >> 1));
        self.moves(starts) | self.moves(ends)
    }

    /// The cells with an even number of cells above them in their run.
    #[inline(always)]
    fn even_from_top(&self, cells: B) -> B {
        let seconds = cells & self.down(cells);
        let thirds = seconds & self.down(seconds);
        let mut chosen = cells ^ seconds;
        for _ in 1..self.rows.div_ceil(2) {
            chosen = chosen | thirds & self.down(self.down(chosen));
        }
        chosen
    }

    /// The cells with an even number of cells to their left in their run.
    #[inline(always)]
    fn even_from_left(&self, cells: B) -> B {
        let across = cells & self.left(cells);
        // A carry from the first cell of a run travels to its last, and so flips all of it.
        let from_even_bit = across.plus(cells & !(across << 1) & self.even) ^ across;
        cells & !(from_even_bit ^ self.even)
    }

    /// As many of the owner's dominoes as fit on `cells` at once, each run filled from its top.
    #[inline(always)]
    pub(super) fn packing(&self, cells: B) -> B {
        self.even_from_top(cells) & self.up(cells)
    }

    /// The same for the opponent, each run filled from its left.
    #[inline(always)]
    pub(super) fn opponent_packing(&self, cells: B) -> B {
        self.even_from_left(cells) & self.left(cells)
    }
}
