//! The geometry of pieces, for a [`Batch`] of them at once.
//!
//! Each is packed as in a [`View`] of as many rows as fit in a word.

use std::ops::Shr;

use super::View;
use crate::bits::{Batch, Bits, Bitwise};

pub(super) struct Shapes {
    pub(super) view: View<Batch>,
    /// A little over 2¹⁶ divided by the width, for a division that vectorises.
    reciprocal: u32,
    /// The exchanges that turn the rows upside down: of some cells, with those so many bits later.
    exchanges: Vec<(u64, u32)>,
}

impl Shapes {
    pub(super) fn new(view: &View<u64>) -> Self {
        let columns = view.columns();
        // The halves of each block change places, about its middle row if it has one.
        let (mut exchanges, mut rows, mut starts) = (Vec::new(), view.rows, 1);
        while rows > 1 {
            let distance = rows.div_ceil(2) * columns;
            rows /= 2;
            exchanges.push((starts * u64::below(rows * columns), distance));
            starts |= starts << distance;
        }
        Self { view: view.batched(), reciprocal: (1 << 16) / columns + 1, exchanges }
    }

    /// The cells that are connected to the first of `cells`.
    #[inline(always)]
    pub(super) fn first_pieces(&self, cells: Batch) -> Batch {
        let (view, across) = (&self.view, cells & self.view.left(cells));
        let mut piece = cells.map(|cells| cells & cells.wrapping_neg());
        loop {
            let before = piece;
            for _ in 0..2 {
                // A carry runs to the right end of a run at once.
                piece = piece | across.plus(piece & across) ^ across;
                piece = piece | piece >> 1 & across;
                piece = piece | piece >> 1 & across;
                piece = cells & (piece | view.up(piece) | view.down(piece));
            }
            if piece.zip(before, |piece, before| piece ^ before).is_empty() {
                return piece;
            }
        }
    }

    /// The least reflection of each of `pieces`, in the top left corner. None may be empty.
    #[inline(always)]
    pub(super) fn keys(&self, pieces: Batch) -> Batch {
        let (view, mut flipped) = (&self.view, pieces);
        for &(cells, distance) in &self.exchanges {
            let differing = (flipped ^ flipped >> distance) & Batch::splat(cells);
            flipped = flipped ^ differing ^ differing << distance;
        }
        let (mut shadow, mut rows) = (pieces, 1);
        while rows < view.rows {
            (shadow, rows) = (shadow | shadow >> (rows * view.columns()), 2 * rows);
        }
        let shadow = shadow & Batch::splat(u64::below(view.columns()));
        let (left, right) = (shadow.map(first), shadow.map(last));
        let (top, bottom) = (self.row_starts(pieces.map(first)), self.row_starts(pieces.map(last)));
        let below = Batch::splat(((view.rows - 1) * view.columns()).into()).minus(bottom);
        let upright = pieces.zip(top.plus(left), u64::shr);
        let flipped = flipped.zip(below.plus(left), u64::shr);
        let turned = upright.map(u64::reverse_bits).zip(flipped.map(u64::reverse_bits), u64::min);
        let spare = Batch::splat(63).plus(top.plus(left)).minus(bottom.plus(right));
        upright.zip(flipped, u64::min).zip(turned.zip(spare, u64::shr), u64::min)
    }

    /// For each of `bits`, the first of its row.
    #[inline(always)]
    fn row_starts(&self, bits: Batch) -> Batch {
        let (reciprocal, columns) = (u64::from(self.reciprocal), u64::from(self.view.columns()));
        bits.map(|bit| (((bit & 63) * reciprocal) >> 16) as u32 as u64 * columns)
    }

    /// How good each of the boards that Left has left looks for her, less some constant.
    #[inline(always)]
    pub(super) fn merits(&self, boards: Batch) -> Batch {
        let view = &self.view;
        let lead = view.packing(boards).counts().minus(view.opponent_packing(boards).counts());
        let (safe, replies) = (view.packing(view.private(boards)), view.replies(boards).0);
        (lead << 2).plus(safe.counts() << 1).minus(replies.counts())
    }
}

#[inline(always)]
fn first(cells: u64) -> u64 {
    cells.trailing_zeros().into()
}

#[inline(always)]
fn last(cells: u64) -> u64 {
    (63 ^ cells.leading_zeros()).into()
}
