//! The floor of a few rows of a board, as the sum of the floors of its connected *pieces*.
//!
//! A piece is learnt from its options when it is first met, and kept under the least of its four
//! reflections. Dead cells and idle dead ends are taken off first, which leaves far fewer pieces.

use super::View;
use super::floor::{Floor, ONE, OptionFloors, PackedFloor};
use super::piece_table::KnownPieces;
use crate::bits::{Backend, Bits};

/// In a piece of up to so many cells, or of two rows, every move of Left's counts.
const EXACT_CELLS: u32 = 12;

/// The most cells in a piece that is learnt. A larger one counts as if Right had it all.
#[derive(Clone, Copy, Debug)]
pub(super) struct PieceSize {
    pub(super) cells: u32,
    /// Pieces of two rows are so few that they may be larger.
    pub(super) cells_in_two_rows: u32,
}

/// Finds floors for one thread. Each is first [asked for](Self::push) and then [taken](Self::pop),
/// so that the look-ups of many wait for memory together.
pub(super) struct Pieces {
    /// As many rows as fit in a word.
    view: View<u64>,
    /// For each bit, the first of its row.
    row_starts: [u8; 64],
    pub(super) largest: PieceSize,
    pub(super) known: KnownPieces,
    /// Whether no floor may be higher than the one that the checker of certificates finds.
    pub(super) is_citable: bool,
    backend: Backend,
    /// For each floor that is asked for, where its `keys` start, and what the rest of it is worth.
    asked: Vec<(usize, i16)>,
    keys: Vec<u64>,
}

impl Pieces {
    pub(super) fn new(
        columns: u32,
        largest: PieceSize,
        known: KnownPieces,
        backend: Backend,
    ) -> Self {
        let row_starts = std::array::from_fn(|bit| (bit - bit % columns as usize) as u8);
        let view = View::new(u64::BITS / columns, columns);
        Self {
            view,
            row_starts,
            largest,
            known,
            is_citable: false,
            backend,
            asked: Vec::new(),
            keys: Vec::new(),
        }
    }

    /// Asks for the floor of `cells`.
    #[inline(always)]
    pub(super) fn push(&mut self, cells: u64) {
        let view = &self.view;
        let (hers, his) = (view.idle_dead_ends(cells), view.opponent_idle_dead_ends(cells));
        let (start, mut moves) = (self.keys.len(), hers.count() as i16 - his.count() as i16);
        let mut rest = view.live(cells ^ view.covered(hers) ^ (his | his << 1));
        while rest != 0 {
            // Two regions and a hole pass for one piece, whose floor may be above the sum of theirs.
            let is_one = !self.is_citable && view.regions_less_holes(rest) <= 1;
            let piece = if is_one { rest } else { view.first_region(rest) };
            rest ^= piece;
            let piece = piece >> self.row_starts[piece.trailing_zeros() as usize % 64];
            let PieceSize { cells, cells_in_two_rows } = self.largest;
            let is_thin = view.up(view.up(piece)) == 0;
            if piece.count() <= cells || (is_thin && piece.count() <= cells_in_two_rows) {
                let key = self.key(piece);
                self.known.prefetch(key);
                self.keys.push(key);
            } else {
                moves -= piece.count() as i16 / 2;
            }
        }
        self.asked.push((start, moves * ONE));
    }

    /// The floor that was asked for last.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Floor {
        let (start, number) = self.asked.pop().expect("a floor was asked for");
        let mut sum = None;
        for index in start..self.keys.len() {
            let key = self.keys[index];
            let floor = match self.known.get(key) {
                Some(floor) => floor.floor(),
                None => self.learn(key),
            };
            sum = Some(match sum {
                Some(sum) => floor.plus(sum),
                None => floor,
            });
        }
        self.keys.truncate(start);
        sum.unwrap_or(Floor::ZERO).raised(number)
    }

    /// The least reflection of a `piece` that meets the first row, moved to the first column.
    #[inline(always)]
    fn key(&self, piece: u64) -> u64 {
        let (view, row) = (&self.view, u64::below(self.view.columns()));
        let (mut flipped, mut columns, mut rest) = (0, 0, piece);
        for _ in 0..view.rows {
            (flipped, columns) = (view.down(flipped) | rest & row, columns | rest & row);
            rest = view.up(rest);
        }
        let flipped = flipped >> self.row_starts[flipped.trailing_zeros() as usize % 64];
        let last_cell = u32::from(self.row_starts[piece.ilog2() as usize]) + columns.ilog2();
        let upright = piece.min(flipped) >> columns.trailing_zeros();
        upright.min(piece.reverse_bits().min(flipped.reverse_bits()) >> (63 - last_cell))
    }

    /// Left's moves on a piece, or on a large one those that look best. To renounce the others costs
    /// her next to nothing, and spares learning all that they leave.
    #[inline(always)]
    fn promising_moves(&self, piece: u64) -> u64 {
        let (view, moves) = (&self.view, self.view.moves(piece));
        if piece.count() <= EXACT_CELLS || view.up(view.up(piece)) == 0 {
            return moves;
        }
        let (mut merits, mut best) = ([0; 64], i16::MIN);
        for top in moves.ones() {
            let after = piece ^ view.covered(1) << top;
            let lead = view.packing(after).count() as i16 - view.opponent_real_moves(after) as i16;
            let (safe, replies) = (view.packing(view.private(after)), view.replies(after).0);
            let merit = 4 * lead + 2 * safe.count() as i16 - replies.count() as i16;
            (merits[top as usize], best) = (merit, best.max(merit));
        }
        moves.ones().fold(0, |kept, top| kept | u64::from(merits[top as usize] >= best - 2) << top)
    }

    /// Works out the floor of a piece from those of its options, and keeps it.
    #[inline(never)]
    fn learn(&mut self, piece: u64) -> Floor {
        if self.known.is_full() {
            return Floor::of_any(piece.count());
        }
        let floor = self.backend.dispatch(
            #[inline(always)]
            || {
                let (hers, (his, _)) = (self.promising_moves(piece), self.view.replies(piece));
                for (moves, domino) in [(hers, self.view.covered(1)), (his, 3)] {
                    for cell in moves.ones() {
                        self.push(piece ^ domino << cell);
                    }
                }
                let mut options = OptionFloors::NONE;
                for index in (0..hers.count() + his.count()).rev() {
                    let option = self.pop();
                    if index < hers.count() {
                        options.add_left(option)
                    } else {
                        options.add_right(option)
                    }
                }
                PackedFloor::new(options.floor())
            },
        );
        self.known.insert(piece, floor);
        floor.floor()
    }
}
