//! Each bound against exact values, which come from all the options of a board and no theorem.

use std::collections::HashMap;

use super::floor::ONE;
use super::strips::Strips;
use super::{Areas, BitboardRules};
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
}

/// Boards of 3 to 7 rows and columns, the same each time, with no region past 13 cells.
/// `PROPTEST_CASES` asks for another number of them.
fn boards(count: usize) -> impl Iterator<Item = Board> {
    let count = std::env::var("PROPTEST_CASES").map_or(count, |cases| cases.parse().unwrap());
    let random =
        |seed: [usize; 2]| xxhash_rust::xxh3::xxh3_64(format!("{seed:?}").as_bytes()) as usize;
    let board = move |seed| {
        let (rows, columns) = (3 + random([seed, 100]) % 5, 3 + random([seed, 101]) % 5);
        let empty = (0..rows * columns).filter(|&cell| random([seed, cell]) % 100 < 55 + seed % 40);
        Board::new(rows, columns, empty.map(|cell| Cell::new(cell / columns, cell % columns)))
            .unwrap()
    };
    (0..)
        .map(board)
        .filter(|board| board.regions().iter().all(|region| region.cells().len() <= 13))
        .take(count)
}

fn packed(board: &Board) -> (BitboardRules<u64>, u64) {
    let rules = BitboardRules::new(board);
    let cells = rules.position(board.cells(), Player::Left).own[0];
    (rules, cells)
}

#[test]
fn no_board_is_worth_less_than_its_areas_say() {
    let (mut oracle, mut sharp) = (Oracle::new(), 0);
    for board in boards(1500) {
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

#[test]
fn no_board_is_worth_less_than_its_strips_say() {
    let mut oracle = Oracle::new();
    let companions =
        ["0", "*", "{1/2|-1/2}", "{1|-1}"].map(|text| oracle.values.parse(text).unwrap());
    let mut strips: HashMap<_, Strips> = HashMap::new();
    for (board, height) in boards(1500).zip([2, 3].into_iter().cycle()) {
        let ((rules, cells), value) = (packed(&board), oracle.value(&board));
        let view = rules.view(Player::Left);
        let strips = strips.entry((board.columns(), height)).or_default();
        if strips.height() == 0 {
            strips.heighten(
                BitboardRules::<u64>::new(&Board::rectangle(7, board.columns()).unwrap())
                    .view(Player::Left),
                height,
            );
        }
        for (lane, bound) in strips.floor_of(view, cells).bounds().into_iter().enumerate() {
            let game = oracle.values.sum(value, companions[lane % 4]).unwrap();
            assert!(
                oracle.left_wins(game, bound.into(), lane >= 4),
                "{board}: {bound}/32 in lane {lane}"
            );
        }
        let wins_first = strips.wins_first(view, cells, view.moves(cells));
        assert!(!wins_first || oracle.left_wins(value, 0, true), "{board}");
        let moves = Vec::from_iter(
            board
                .moves(Player::Right)
                .map(|domino| (domino, 1 << rules.bit(Player::Left, domino.cell))),
        );
        let replies = moves.iter().map(|(_, bit)| bit).sum();
        let unrefuted =
            strips.unrefuted(view, cells, replies) & strips.threats(view, cells, replies).moves;
        for (domino, _) in moves.into_iter().filter(|(_, bit)| unrefuted & bit == 0) {
            let after = oracle.value(&board.play(domino).unwrap());
            assert!(oracle.left_wins(after, 0, true), "{board} after {domino}");
        }
    }
}

#[test]
fn the_floor_of_one_strip_is_as_high_as_it_can_be() {
    let mut oracle = Oracle::new();
    let rules = BitboardRules::<u64>::new(&Board::rectangle(2, 5).unwrap());
    let mut strips = Strips::default();
    strips.heighten(rules.view(Player::Left), 2);
    for cells in 0..1 << 10 {
        let board = Board::new(
            2,
            5,
            (0..10).filter(|bit| cells >> bit & 1 == 1).map(|bit| Cell::new(bit / 5, bit % 5)),
        )
        .unwrap();
        let (bounds, value) = (strips.floor(cells).bounds(), oracle.value(&board));
        for (bound, first) in [(i32::from(bounds[0]), false), (i32::from(bounds[4]), true)] {
            assert!(
                oracle.left_wins(value, bound, first) && !oracle.left_wins(value, bound + 1, first),
                "{board}"
            );
        }
    }
}
