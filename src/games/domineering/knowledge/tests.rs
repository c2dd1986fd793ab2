//! Each bound against exact values, which come from all the options of a board and no theorem.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::floor::{Floor, ONE};
use super::piece_table::{KnownPieces, PieceTable};
use super::pieces::{Boards, PieceSize, Pieces};
use super::rectangle::ExactStrips;
use super::shapes::Shapes;
use super::strip_cache::StripCache;
use super::strips::Strips;
use super::{Areas, BitboardRules, FastDomineering, Followers, Learning, SHORTCUTS, View};
use crate::bits::{Backend, Batch, Bits};
use crate::games::domineering::{Board, Cell, Domineering, Player};
use crate::run::Run;
use crate::values::{Dyadic, Value, Values};

struct Oracle {
    values: Values,
    known: HashMap<Board, Value>,
}

impl Oracle {
    fn new() -> Self {
        Self { values: Values::new(&Run::new()), known: HashMap::new() }
    }

    fn value(&mut self, board: &Board) -> Value {
        board.regions().iter().fold(Value::ZERO, |sum, region| {
            let value = self.of_region(region.cropped());
            self.values.sum(sum, value).unwrap()
        })
    }

    fn of_region(&mut self, region: Board) -> Value {
        if let Some(&value) = self.known.get(&region) {
            return value;
        }
        let [left, right] = Player::BOTH.map(|player| {
            Vec::from_iter(
                region.moves(player).map(|domino| self.value(&region.play(domino).unwrap())),
            )
        });
        let value = self.values.from_options(&left, &right).unwrap();
        self.known.insert(region, value);
        value
    }

    /// Whether Left wins `game` less `thirty_seconds` / 32.
    fn left_wins(&self, game: Value, thirty_seconds: i32, moving_first: bool) -> bool {
        let number =
            self.values.number(Dyadic::new(thirty_seconds.into(), ONE as u64).unwrap()).unwrap();
        if moving_first {
            !self.values.le(game, number).unwrap()
        } else {
            self.values.le(number, game).unwrap()
        }
    }

    /// Checks every bound of `floor`, beside each companion.
    fn check(&mut self, board: &Board, floor: Floor) {
        let value = self.value(board);
        for (lane, bound) in floor.bounds().into_iter().enumerate() {
            let switches = ["*", "{1/2|-1/2}", "{1|-1}"].into_iter().enumerate();
            let game =
                switches.filter(|(bit, _)| lane >> bit & 1 == 1).fold(value, |sum, (_, text)| {
                    self.values.sum(sum, self.values.parse(text).unwrap()).unwrap()
                });
            assert!(
                self.left_wins(game, bound.into(), lane >= 8),
                "{board}: {bound}/32 in lane {lane}"
            );
        }
    }
}

fn random(seed: [usize; 2]) -> usize {
    xxhash_rust::xxh3::xxh3_64(format!("{seed:?}").as_bytes()) as usize
}

/// Boards of 3 to 7 rows and columns, the same each time, with no region past so many `cells`.
/// `PROPTEST_CASES` asks for another number of them.
fn boards(count: usize, cells: usize) -> impl Iterator<Item = Board> {
    let count = std::env::var("PROPTEST_CASES").map_or(count, |cases| cases.parse().unwrap());
    let board = move |seed| {
        let (rows, columns) = (3 + random([seed, 100]) % 5, 3 + random([seed, 101]) % 5);
        let empty = (0..rows * columns).filter(|&cell| random([seed, cell]) % 100 < 55 + seed % 40);
        Board::new(rows, columns, empty.map(|cell| Cell::new(cell / columns, cell % columns)))
            .unwrap()
    };
    (0..)
        .map(board)
        .filter(move |board| board.regions().iter().all(|region| region.cells().len() <= cells))
        .take(count)
}

fn packed(board: &Board) -> (BitboardRules<u64>, u64) {
    let rules = BitboardRules::new(board, Followers::none());
    let cells = rules.position(board.cells(), Player::Left).own[0];
    (rules, cells)
}

#[test]
fn no_board_is_worth_less_than_its_areas_say() {
    let (mut oracle, mut sharp) = (Oracle::new(), 0);
    for board in boards(1500, 13) {
        let ((rules, cells), value) = (packed(&board), oracle.value(&board));
        let areas = Areas::choose(rules.view(Player::Left), cells);
        let plain = Domineering::<u64>::new(&board).unwrap();
        let start = plain.start(Player::Left);
        let counted = plain.safe_moves(&start, Player::Left) as i32
            - plain.real_moves(&start, Player::Right) as i32;
        assert_eq!(areas.safe_bound(), counted, "{board}");
        for (bound, first) in
            [(counted, false), (areas.bound(), false), (areas.bound_after_move(), true)]
        {
            assert!(
                oracle.left_wins(value, bound * i32::from(ONE), first),
                "{board}: {bound}, moving first: {first}"
            );
        }
        sharp += u32::from(
            areas.bound() > counted
                && !oracle.left_wins(value, (areas.bound() + 1) * i32::from(ONE), false),
        );
    }
    assert!(sharp > 100, "areas beat safe moves, and could be no higher, on only {sharp} boards");
}

fn pieces(table: &Arc<PieceTable>, columns: usize, cells: u32, cells_in_two_rows: u32) -> Pieces {
    let largest = PieceSize { cells, cells_in_two_rows };
    Pieces::new(columns as u32, largest, KnownPieces::new(table), Run::new().backend())
}

fn floors(pieces: &mut Pieces, boards: &[Board]) -> Vec<Floor> {
    let mut together = Boards::default();
    boards.iter().for_each(|board| together.add(1)[0] = packed(board).1);
    pieces.floors(&mut together).to_vec()
}

/// A table for each width of board.
fn tables(run: &Run) -> [Arc<PieceTable>; 8] {
    std::array::from_fn(|_| Arc::new(PieceTable::new(run)))
}

#[test]
fn no_board_is_worth_less_than_its_strips_say() {
    let (mut oracle, run) = (Oracle::new(), Run::new());
    let (tables, mut stepped, mut refuted) = (tables(&run), 0, 0);
    // The pieces are smaller than the regions, so that these must be cut.
    for (board, largest) in boards(900, 16).zip([6, 8, 10].into_iter().cycle()) {
        let (rules, cells) = packed(&board);
        let view = rules.view(Player::Left);
        let pieces = pieces(&tables[board.columns()], board.columns(), largest, 0);
        let mut strips = Strips::new(view, StripCache::new(pieces, 0, &run), run.backend());
        let (floor, replies) = (strips.floor_of(cells), view.replies(cells).0);
        oracle.check(&board, floor);
        let threats = strips.threats(replies, Floor::ZERO).moves;
        for domino in board.moves(Player::Right) {
            if !threats.contains(rules.bit(Player::Left, domino.cell)) {
                let after = oracle.value(&board.play(domino).unwrap());
                assert!(oracle.left_wins(after, 0, true), "{board} after {domino}");
                refuted += u32::from(!floor.wins(false));
            }
        }
        let mut parts = Vec::new();
        if floor.wins(true) && strips.winning_parts(true, &mut parts) {
            let rows = |part: &u64| {
                [part.first(), part.last()].map(|bit| bit.map(|bit| bit / view.columns()))
            };
            stepped +=
                u32::from(parts.windows(2).any(|pair| rows(&pair[0])[0] == rows(&pair[1])[1]));
        }
    }
    assert!(stepped > 50, "only {stepped} boards were won by cuts that step");
    assert!(refuted > 500, "only {refuted} replies needed a refutation of their own");
}

#[test]
fn an_idle_dead_end_is_worth_one_move() {
    let (mut oracle, mut acted) = (Oracle::new(), [0; 2]);
    for board in boards(1500, 13) {
        let (rules, cells) = packed(&board);
        let view = rules.view(Player::Left);
        let (hers, his) = (view.idle_dead_ends(cells), view.opponent_idle_dead_ends(cells));
        let rest = cells ^ view.covered(hers) ^ (his | his << 1);
        let rest =
            oracle.value(&board.keeping(|cell| rest.contains(rules.bit(Player::Left, cell))));
        let moves = Dyadic::new(i64::from(hers.count()) - i64::from(his.count()), 1).unwrap();
        let sum = oracle.values.sum(rest, oracle.values.number(moves).unwrap()).unwrap();
        assert_eq!(oracle.value(&board), sum, "{board}");
        acted = [acted[0] + hers.count(), acted[1] + his.count()];
    }
    assert!(acted[0] > 200 && acted[1] > 200, "{acted:?}");
}

#[test]
fn the_floor_of_one_piece_is_as_high_as_it_can_be() {
    let (mut oracle, tables) = (Oracle::new(), tables(&Run::new()));
    for board in boards(600, 11).flat_map(|board| board.regions()) {
        let mut pieces = pieces(&tables[board.columns()], board.columns(), 11, 0);
        let (floor, value) =
            (floors(&mut pieces, std::slice::from_ref(&board))[0], oracle.value(&board));
        oracle.check(&board, floor);
        for (bound, first) in [(floor.moving_second(), false), (floor.moving_first(), true)] {
            assert!(!oracle.left_wins(value, i32::from(bound) + 1, first), "{board}");
        }
    }
}

#[test]
fn floors_hold_when_threads_share_a_table_that_grows_or_is_full() {
    let boards = Vec::from_iter(boards(4000, 14).filter(|board| board.columns() == 6));
    let mut oracle = Oracle::new();
    for (memory, is_full) in [(1 << 30, false), (40 << 10, true)] {
        let table = Arc::new(PieceTable::new(&Run::new().with_memory(memory)));
        let floors = |boards: &[Board]| floors(&mut pieces(&table, 6, 14, 0), boards);
        let floors = std::thread::scope(|scope| {
            let threads =
                Vec::from_iter(boards.chunks(40).map(|some| scope.spawn(|| floors(some))));
            Vec::from_iter(threads.into_iter().flat_map(|thread| thread.join().unwrap()))
        });
        boards.iter().zip(floors).for_each(|(board, floor)| oracle.check(board, floor));
        let known = KnownPieces::new(&table);
        assert_eq!((known.is_full(), known.count() > 2000), (is_full, !is_full));
    }
}

#[test]
fn a_board_whose_exact_strips_win_is_won() {
    let (mut oracle, mut wins) = (Oracle::new(), [0; 2]);
    for board in boards(900, 14).filter(|board| board.rows() % 2 == 0) {
        let view = View::<u64>::new(board.rows() as u32, board.columns() as u32);
        let strips = ExactStrips::new(&view, &Run::new());
        for first in [false, true] {
            if strips.wins(packed(&board).1, first) {
                let value = oracle.value(&board);
                assert!(oracle.left_wins(value, 0, first), "{board}");
                wins[usize::from(first)] += 1;
            }
        }
    }
    assert!(wins[0] > 40 && wins[1] > wins[0], "{wins:?}");
}

#[test]
fn a_batch_finds_the_first_piece_and_its_least_reflection_at_every_width() {
    for columns in 1..=32 {
        let rows = 64 / columns;
        let shapes = Shapes::new(&View::new(rows as u32, columns as u32));
        let word = |board: &Board| -> u64 {
            board.cells().iter().map(|cell| 1 << (cell.row * columns + cell.column)).sum()
        };
        for seed in 0..20 {
            let boards: [Board; Batch::LANES] = std::array::from_fn(|lane| {
                let empty = (0..rows * columns).filter(|&cell| {
                    let chance = random([8 * seed + lane, cell]) % 100;
                    cell == rows * columns - 1 || (cell >= 3 * seed && chance < 50 + 7 * lane)
                });
                Board::new(
                    rows,
                    columns,
                    empty.map(|cell| Cell::new(cell / columns, cell % columns)),
                )
                .unwrap()
            });
            let pieces = boards.each_ref().map(|board| {
                board
                    .regions()
                    .into_iter()
                    .find(|piece| piece.cells().contains(&board.cells()[0]))
                    .unwrap()
            });
            let keys = pieces.each_ref().map(|piece| {
                let piece = piece.cropped();
                let image = |[flipped, mirrored]: [bool; 2]| -> u64 {
                    let bit = |cell: &Cell| {
                        let row = if flipped { piece.rows() - 1 - cell.row } else { cell.row };
                        let column =
                            if mirrored { piece.columns() - 1 - cell.column } else { cell.column };
                        1 << (row * columns + column)
                    };
                    piece.cells().iter().map(bit).sum()
                };
                [[false, false], [false, true], [true, false], [true, true]]
                    .map(image)
                    .into_iter()
                    .min()
                    .unwrap()
            });
            let found = shapes.first_pieces(Batch(boards.each_ref().map(word)));
            assert_eq!(found.0, pieces.each_ref().map(word), "{columns} columns");
            assert_eq!(shapes.keys(found).0, keys, "{columns} columns");
        }
    }
}

#[test]
fn floors_are_the_same_alone_and_together_on_every_back_end() {
    let boards = Vec::from_iter(boards(1500, 30).filter(|board| board.columns() == 7));
    let found = |backend, together| {
        let known = KnownPieces::new(&Arc::new(PieceTable::new(&Run::new())));
        let mut pieces =
            Pieces::new(7, PieceSize { cells: 15, cells_in_two_rows: 0 }, known, backend);
        let floors = boards.chunks(together).flat_map(|some| floors(&mut pieces, some));
        Vec::from_iter(floors.map(Floor::bounds))
    };
    let alone = found(Backend::PORTABLE, 1);
    for backend in Backend::available() {
        assert_eq!(found(backend, 37), alone, "{backend}");
    }
}

#[test]
fn a_halted_run_learns_no_more_pieces() {
    let (run, board) = (Run::new().with_timeout(Duration::ZERO), "2x13".parse::<Board>().unwrap());
    let mut pieces = pieces(&Arc::new(PieceTable::new(&run)), 13, 10, 40);
    let floor = floors(&mut pieces, std::slice::from_ref(&board))[0];
    assert!(pieces.known.is_full());
    assert!(floor.moving_second() < 0, "the whole strip is worth 0");
}

#[test]
fn pieces_grow_until_a_certificate_is_begun() {
    let board = "6x6".parse::<Board>().unwrap();
    let game = FastDomineering::<u64>::new(&board, Followers::none(), SHORTCUTS, &Run::new());
    let mut learning = Learning::default();
    let mut size_after = |boards| {
        for _ in 0..boards {
            learning.strips(&game, Player::Left).unwrap().floor_of(0b11);
        }
        learning.strips(&game, Player::Left).unwrap().cache.pieces.largest.cells
    };
    let (first, grown) = (size_after(0), size_after(100));
    assert!(first < grown);
    assert_eq!(game.final_strips(Player::Left).cache.pieces.largest.cells, grown);
    assert_eq!(size_after(1000), grown);
}
