//! The bound from a board that Left has cut into parts, by the [`Floor`] of each connected piece.
//!
//! She may renounce any of her moves. So if each horizontal run is given to some part, and she never
//! plays across two parts, Right loses no move and the board is worth at least the sum of the parts.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashmap::{DashMap, DashSet};

use super::cells::{Cell, Cells};
use super::floors::Floor;
use crate::verify::ensure;
use crate::verify::words::{Words, number};
use crate::{Error, Result};

/// The most that a witness may ask to be played out, but for a piece of two rows.
const MOST_CELLS: usize = 32;
const MOST_IN_TWO_ROWS: u32 = 40;

/// The most memory that a piece and a floor take in their maps, and how much is reported at a time.
const PIECE_BYTES: usize = 76;
const FLOOR_BYTES: usize = 72;
const UNREPORTED_BYTES: usize = 16 << 10;

/// Cells in a box of at most 64. Cell (r, c) is bit `r * stride + c`, and the last column is blank.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    bits: u128,
    stride: u32,
}

impl Shape {
    /// The cells that have a neighbour `step` bits away.
    fn linked(self, step: u32) -> u128 {
        self.bits & (self.bits << step | self.bits >> step)
    }

    /// The first cells of the *dead ends* of the player whose dominoes span `step`: pairs at the end
    /// of a run, where the other player can cover neither them nor the next cell. Of two that overlap,
    /// the first is taken. By Conway's theorem on bridges, each is worth one move apart from the rest.
    fn dead_ends(self, step: u32, across: u32) -> u128 {
        let contested = self.linked(across);
        let private = self.bits ^ contested;
        let pairs = private & private >> step;
        let starts = pairs & !(self.bits << step) & !(contested >> step >> step);
        let ends = pairs & !(self.bits >> step >> step) & !(contested << step);
        starts | ends & !(starts << step)
    }

    /// Takes out the cells that are connected to the first.
    fn take_piece(&mut self) -> Self {
        let (mut piece, mut grown) = (0, self.bits & self.bits.wrapping_neg());
        while grown != piece {
            piece = grown;
            grown |=
                self.bits & (piece << 1 | piece >> 1 | piece << self.stride | piece >> self.stride);
        }
        self.bits ^= piece;
        Self { bits: piece, ..*self }
    }

    /// The same for a piece, its shifts and its reflections.
    fn identity(self) -> Self {
        let first_row = self.bits >> (self.bits.trailing_zeros() / self.stride * self.stride);
        let rows = std::iter::successors(Some(first_row), |rest| Some(rest >> self.stride));
        let rows = rows
            .take_while(|&rest| rest != 0)
            .map(|rest| rest as u64 & (u64::MAX >> (65 - self.stride)));
        let columns = rows.clone().fold(0, |columns, row| columns | row);
        let stride = columns.ilog2() - columns.trailing_zeros() + 2;
        let mut images = [0; 4];
        for (index, row) in (0..).zip(rows) {
            let sides =
                [row >> columns.trailing_zeros(), row.reverse_bits() >> columns.leading_zeros()];
            for (pair, side) in images.chunks_mut(2).zip(sides.map(u128::from)) {
                (pair[0], pair[1]) = (pair[0] | side << (index * stride), pair[1] << stride | side);
            }
        }
        Self { bits: images.into_iter().min().unwrap_or(0), stride }
    }
}

/// The floors of the pieces that any thread has met. Few of them differ, so each is kept once.
pub(super) struct Pieces {
    zero: Floor,
    known: DashMap<[u32; 5], Arc<Floor>, ahash::RandomState>,
    floors: DashSet<Arc<Floor>, ahash::RandomState>,
    unreported_bytes: AtomicUsize,
}

impl Default for Pieces {
    fn default() -> Self {
        let known = DashMap::with_hasher_and_shard_amount(Default::default(), 1024);
        let (floors, unreported_bytes) = Default::default();
        Self { zero: Floor::of_options(&[], &[]), known, floors, unreported_bytes }
    }
}

impl Pieces {
    /// The floor that `witness` gives `cells`: the most cells in a piece, a full stop, and a digit
    /// for the part of each horizontal run.
    pub(super) fn floor(&self, cells: &Cells, witness: &str, words: &mut Words) -> Result<Floor> {
        let (most, parts) = witness
            .split_once('.')
            .ok_or_else(|| Error::input("the parts lack their full stop"))?;
        let most = number(most)?;
        ensure(most <= MOST_CELLS, || format!("a piece has at most {MOST_CELLS} cells"))?;
        let all: Vec<Cell> = cells.iter().collect();
        let runs: Vec<&[Cell]> = all.chunk_by(|a, b| (a.0, a.1 + 1) == *b).collect();
        ensure(
            parts.len() == runs.len() && parts.bytes().all(|part| part.is_ascii_digit()),
            || format!("expected a digit for each of the {} runs of {cells}", runs.len()),
        )?;

        let (mut rest, mut sum) = (Vec::from_iter(runs.into_iter().zip(parts.bytes())), self.zero);
        let mut joined = Vec::new();
        while let Some(seed) = rest.pop() {
            joined.clear();
            joined.push(seed);
            let mut done = 0;
            while let Some(&(run, part)) = joined.get(done) {
                joined.extend(rest.extract_if(.., |other| other.1 == part && touch(run, other.0)));
                done += 1;
            }
            let cells = joined.iter().flat_map(|(run, _)| run.iter().copied());
            sum = match shape(cells.clone()) {
                Some(shape) => sum.plus(&self.of_shape(shape, most as u32, words)?),
                None => sum.raised(-(cells.count() as i16 / 2)),
            };
        }
        Ok(sum)
    }

    /// The sum of the dead ends and the pieces of `shape`. Right gets all of a piece that is too large.
    fn of_shape(&self, mut shape: Shape, most: u32, words: &mut Words) -> Result<Floor> {
        let (hers, his) = (shape.dead_ends(shape.stride, 1), shape.dead_ends(1, shape.stride));
        shape.bits ^= hers | hers << shape.stride | his | his << 1;
        shape.bits = shape.linked(1) | shape.linked(shape.stride);
        let mut sum = self.zero.raised(hers.count_ones() as i16 - his.count_ones() as i16);
        while shape.bits != 0 {
            let piece = shape.take_piece().identity();
            let (cells, is_thin) =
                (piece.bits.count_ones(), piece.bits >> piece.stride >> piece.stride == 0);
            sum = if cells <= most || (is_thin && cells <= MOST_IN_TWO_ROWS) {
                sum.plus(&self.of_piece(piece, words)?)
            } else {
                sum.raised(-(cells as i16 / 2))
            };
        }
        Ok(sum)
    }

    fn of_piece(&self, piece: Shape, words: &mut Words) -> Result<Floor> {
        // Small words pack tighter.
        let key = [0, 32, 64, 96].map(|shift| (piece.bits >> shift) as u32);
        let key = [key[0], key[1], key[2], key[3], piece.stride];
        if let Some(floor) = self.known.get(&key) {
            return Ok(**floor);
        }
        let mut options = [Vec::new(), Vec::new()];
        for (side, step) in options.iter_mut().zip([piece.stride, 1]) {
            let mut moves = piece.bits & piece.bits >> step;
            while moves != 0 {
                let first = moves & moves.wrapping_neg();
                moves ^= first;
                let left = Shape { bits: piece.bits ^ first ^ first << step, ..piece };
                side.push(self.of_shape(left, u32::MAX, words)?);
            }
        }
        let floor = Floor::of_options(&options[0], &options[1]);
        let kept = self.floors.get(&floor).map(|kept| Arc::clone(&kept));
        let bytes = PIECE_BYTES + if kept.is_some() { 0 } else { FLOOR_BYTES };
        let kept = kept.unwrap_or_else(|| {
            let kept = Arc::new(floor);
            self.floors.insert(Arc::clone(&kept));
            kept
        });
        self.known.insert(key, kept);
        if self.unreported_bytes.fetch_add(bytes, Relaxed) > UNREPORTED_BYTES {
            words.hold(self.unreported_bytes.swap(0, Relaxed))?;
        }
        Ok(floor)
    }
}

/// Whether a cell of one run lies directly above a cell of the other.
fn touch(a: &[Cell], b: &[Cell]) -> bool {
    (a[0].0 - b[0].0).abs() == 1 && a[0].1 <= b[b.len() - 1].1 && b[0].1 <= a[a.len() - 1].1
}

/// `cells`, if they fit a box of 64 with at most 32 columns.
fn shape(cells: impl Iterator<Item = Cell> + Clone) -> Option<Shape> {
    let span =
        |of: fn(Cell) -> i16| Some((cells.clone().map(of).min()?, cells.clone().map(of).max()?));
    let ((top, bottom), (left, right)) = (span(|cell| cell.0)?, span(|cell| cell.1)?);
    let (rows, columns) = ((bottom - top + 1) as u32, (right - left + 1) as u32);
    let bit =
        |(row, column): Cell| 1 << ((row - top) as u32 * (columns + 1) + (column - left) as u32);
    (rows * columns <= 64 && columns <= 32)
        .then(|| Shape { bits: cells.clone().map(bit).sum(), stride: columns + 1 })
}
