//! The floor of a few rows of a board, as the sum of the floors of its connected *pieces*.
//!
//! A piece is learnt from its options when it is first met, and kept under the least of its four
//! reflections. Dead cells and idle dead ends are taken off first, which leaves far fewer pieces.

use smallvec::SmallVec;

use super::View;
use super::floor::{Floor, ONE, OptionFloors, PackedFloor};
use super::piece_table::KnownPieces;
use super::shapes::Shapes;
use crate::bits::{Backend, Batch, Bits};

const LANES: usize = Batch::LANES;

/// The key that stands for no piece, since it is worth 0: a single cell.
const NO_PIECE: u64 = 1;

/// In a piece of up to so many cells, or of two rows, every move of Left's counts.
const EXACT_CELLS: u32 = 12;

/// In a larger one, how far the merit of a move may be below the best.
const MERIT_SPREAD: i64 = 2;

/// How many pieces are learnt at once. More would often hold the same piece, or an option of another.
const LEARNT_TOGETHER: usize = 8;

/// Pieces to learn, and the entries that wait for them.
#[derive(Default)]
struct Group {
    pieces: [u64; LEARNT_TOGETHER],
    piece_count: usize,
    /// Each entry, with the place of its piece.
    entries: SmallVec<[(usize, usize); LEARNT_TOGETHER]>,
}

impl Group {
    #[inline(always)]
    fn add(&mut self, entry: usize, piece: u64) {
        let place =
            self.pieces.iter().position(|&other| other == piece).unwrap_or(self.piece_count);
        (self.pieces[place], self.piece_count) = (piece, self.piece_count.max(place + 1));
        self.entries.push((entry, place));
    }
}

/// The most cells in a piece that is learnt. A larger one counts as if Right had it all.
#[derive(Clone, Copy, Debug)]
pub(super) struct PieceSize {
    pub(super) cells: u32,
    /// Pieces of two rows are so few that they may be larger.
    pub(super) cells_in_two_rows: u32,
}

/// Boards whose floors are found together, so that their pieces fill the lanes of a [`Batch`] and
/// their look-ups wait for memory at once.
///
/// A board keeps its first piece, and hands the rest of its cells to a new entry at the end.
#[derive(Default)]
pub(super) struct Boards {
    /// The cells of each entry, and later the key of its piece. The lists have room for a batch more.
    cells: Vec<u64>,
    /// What the entry is worth besides that piece, in moves, as a signed number.
    moves: Vec<u64>,
    /// The entry whose rest it is.
    owners: Vec<usize>,
    floors: Vec<Floor>,
    len: usize,
}

impl Boards {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds `count` boards, which the caller fills in.
    #[inline(always)]
    pub(super) fn add(&mut self, count: usize) -> &mut [u64] {
        self.len += count;
        if self.cells.len() < self.len + LANES {
            self.grow();
        }
        &mut self.cells[self.len - count..self.len]
    }

    /// Adds an entry for each of `rests` that has cells. They are those of the entries from `start`.
    #[inline(always)]
    fn add_rests(&mut self, start: usize, rests: Batch) {
        Batch::splat(0).write(&mut self.moves[self.len..]);
        let cells = &mut self.cells[self.len..][..LANES];
        let (owners, mut added) = (&mut self.owners[self.len..][..LANES], 0);
        for (owner, rest) in (start..).zip(rests.0) {
            (cells[added % LANES], owners[added % LANES]) = (rest, owner);
            added += usize::from(rest != 0);
        }
        self.add(added);
    }

    #[cold]
    fn grow(&mut self) {
        let room = 2 * (self.len + LANES);
        self.cells.resize(room, 0);
        self.moves.resize(room, 0);
        self.owners.resize(room, 0);
        self.floors.resize(room, Floor::ZERO);
    }
}

/// Finds floors for one thread.
pub(super) struct Pieces {
    view: View<u64>,
    shapes: Shapes,
    pub(super) largest: PieceSize,
    pub(super) known: KnownPieces,
    backend: Backend,
    /// Working space for the options of the pieces that are being learnt.
    spare: Vec<Boards>,
}

impl Pieces {
    pub(super) fn new(
        columns: u32,
        largest: PieceSize,
        known: KnownPieces,
        backend: Backend,
    ) -> Self {
        let view = View::new(u64::BITS / columns, columns);
        Self { shapes: Shapes::new(&view), view, largest, known, backend, spare: Vec::new() }
    }

    /// The floor of each of `boards`.
    #[inline(never)]
    pub(super) fn floors<'a>(&mut self, boards: &'a mut Boards) -> &'a [Floor] {
        let count = boards.len;
        self.backend.dispatch_widest(
            #[inline(always)]
            || {
                self.take_dead_ends(boards);
                self.find_keys(boards);
                let Boards { cells, moves, owners, floors, len } = boards;
                let (keys, mut unknown) = (&cells[..*len], Group::default());
                for (entry, &key) in keys.iter().enumerate() {
                    match self.known.get(key) {
                        Some(piece) => floors[entry] = piece.floor(),
                        None => unknown.add(entry, key),
                    }
                    if unknown.entries.len() == LEARNT_TOGETHER {
                        self.learn(&std::mem::take(&mut unknown), floors);
                    }
                }
                if !unknown.entries.is_empty() {
                    self.learn(&unknown, floors);
                }
                for (floor, &moves) in floors[..*len].iter_mut().zip(&*moves) {
                    *floor = floor.raised(moves as i16 * ONE);
                }
                for rest in (count..*len).rev() {
                    floors[owners[rest]] = floors[owners[rest]].plus(floors[rest]);
                }
            },
        );
        &boards.floors[..count]
    }

    /// Takes off the idle dead ends, which count as moves, and the dead cells.
    #[inline(always)]
    fn take_dead_ends(&self, boards: &mut Boards) {
        let view = &self.shapes.view;
        for start in (0..boards.len).step_by(LANES) {
            let cells = Batch::read(&boards.cells[start..]);
            let (hers, his) = (view.idle_dead_ends(cells), view.opponent_idle_dead_ends(cells));
            view.live(cells ^ view.covered(hers) ^ (his | his << 1))
                .write(&mut boards.cells[start..]);
            hers.counts().minus(his.counts()).write(&mut boards.moves[start..]);
        }
    }

    /// Splits the boards into their pieces, and starts to fetch each.
    #[inline(always)]
    fn find_keys(&self, boards: &mut Boards) {
        let (view, mut start) = (&self.shapes.view, 0);
        let [most, most_in_two_rows] =
            [self.largest.cells, self.largest.cells_in_two_rows.max(self.largest.cells)]
                .map(u64::from);
        while start < boards.len {
            let count = LANES.min(boards.len - start);
            let cells = Batch::read(&boards.cells[start..]).truncated(count);
            let pieces = self.shapes.first_pieces(cells);
            let keys =
                self.shapes.keys(pieces.map(|piece| if piece == 0 { NO_PIECE } else { piece }));
            let most = view
                .up(view.up(keys))
                .map(|third| if third == 0 { most_in_two_rows } else { most });
            let lost =
                keys.counts().zip(most, |cells, most| if cells > most { cells / 2 } else { 0 });
            let keys = keys.zip(lost, |key, lost| if lost == 0 { key } else { NO_PIECE });
            keys.write(&mut boards.cells[start..]);
            Batch::read(&boards.moves[start..]).minus(lost).write(&mut boards.moves[start..]);

            keys.0.into_iter().for_each(|key| self.known.prefetch(key));
            boards.add_rests(start, cells ^ pieces);
            start += count;
        }
    }

    /// Adds the options of `piece`, and returns where Left's end. On a large piece they are only those
    /// that look best: to renounce the others costs her next to nothing, and spares learning all that
    /// they leave.
    #[inline(always)]
    fn add_options(&self, piece: u64, options: &mut Boards) -> usize {
        let (view, start) = (&self.view, options.len);
        let add = |options: &mut Boards, moves: u64, domino: u64| {
            for (option, cell) in options.add(moves.count() as usize).iter_mut().zip(moves.ones()) {
                *option = piece ^ domino << cell;
            }
        };
        add(options, view.moves(piece), view.covered(1));
        if piece.count() > EXACT_CELLS && view.up(view.up(piece)) != 0 {
            let Boards { cells, moves: merits, len, .. } = options;
            for start in (start..*len).step_by(LANES) {
                self.shapes.merits(Batch::read(&cells[start..])).write(&mut merits[start..]);
            }
            let (cells, merits, mut kept) = (&mut cells[start..*len], &merits[start..*len], 0);
            let best = merits.iter().fold(i64::MIN, |best, &merit| best.max(merit as i64));
            for (index, &merit) in merits.iter().enumerate() {
                cells[kept] = cells[index];
                kept += usize::from(merit as i64 + MERIT_SPREAD >= best);
            }
            *len = start + kept;
        }
        let lefts = options.len;
        add(options, view.replies(piece).0, 3);
        lefts
    }

    /// Works out the floors of some pieces from those of their options, keeps them, and gives them to
    /// the entries that wait.
    #[inline(never)]
    fn learn(&mut self, group: &Group, floors: &mut [Floor]) {
        let pieces = &group.pieces[..group.piece_count];
        if self.known.is_full() {
            for &(entry, place) in &group.entries {
                floors[entry] = Floor::of_any(pieces[place].count());
            }
            return;
        }
        let mut options = self.spare.pop().unwrap_or_default();
        options.clear();
        self.backend.dispatch_widest(
            #[inline(always)]
            || {
                let mut ends = [(0, 0); LEARNT_TOGETHER];
                for (end, &piece) in ends.iter_mut().zip(pieces) {
                    *end = (self.add_options(piece, &mut options), options.len);
                }
                let (found, mut start) = (self.floors(&mut options), 0);
                let mut learnt = [PackedFloor::default(); LEARNT_TOGETHER];
                for (floor, &(lefts, end)) in learnt.iter_mut().zip(&ends[..pieces.len()]) {
                    let mut options = OptionFloors::NONE;
                    found[start..lefts].iter().for_each(|&option| options.add_left(option));
                    found[lefts..end].iter().for_each(|&option| options.add_right(option));
                    (*floor, start) = (PackedFloor::new(options.floor()), end);
                    self.known.prefetch_floor(*floor);
                }
                for (&piece, floor) in pieces.iter().zip(learnt) {
                    self.known.insert(piece, floor);
                }
                for &(entry, place) in &group.entries {
                    floors[entry] = learnt[place].floor();
                }
            },
        );
        self.spare.push(options);
    }
}
