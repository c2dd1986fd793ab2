//! `domineering value`.

use lastmove::games::domineering::{Board, Evaluator};
use lastmove::run::Run;
use lastmove::values::Values;

use crate::common::{self, Random, data, outside, read_tsv};
use crate::plain::{Plain, board_of, scattered, scribbled};
use crate::{assert_matches, column, fields, new_values, rows, run};

/// Checks `boards` against the plain search: with every shortcut, and without each in turn.
fn assert_shortcuts_are_sound(boards: impl IntoIterator<Item = Board>) {
    let values = new_values();
    let mut plain = Plain::new(&values);
    let all = Evaluator::SHORTCUTS;
    let names: Vec<&str> = all.iter().map(|shortcut| shortcut.name()).chain(["all"]).collect();
    for (board, name) in boards.into_iter().zip(names.into_iter().cycle()) {
        let expected = plain.value(&board);
        assert_eq!(Evaluator::new(&values).value(&board).unwrap(), expected, "{board}");
        let hampered = Evaluator::new(&values).with_shortcuts(all.without(name).unwrap());
        assert_eq!(hampered.value(&board).unwrap(), expected, "{board} --without {name}");
    }
}

#[test]
fn dense_boards_have_the_values_of_the_plain_search() {
    let mut random = Random::new(1);
    let sizes = [(4, 5), (5, 5), (3, 7), (2, 11), (6, 4)].into_iter().cycle().take(80);
    assert_shortcuts_are_sound(
        sizes.map(|(rows, columns)| scattered(&mut random, rows, columns, 78)),
    );
}

#[test]
fn sparse_boards_have_the_values_of_the_plain_search() {
    let mut random = Random::new(2);
    assert_shortcuts_are_sound((0..40).map(|index| scattered(&mut random, 7 + index % 6, 10, 36)));
}

#[test]
fn winding_regions_have_the_values_of_the_plain_search() {
    let mut random = Random::new(3);
    assert_shortcuts_are_sound((0..120).map(|index| scribbled(&mut random, 17, 2 + index % 5)));
}

#[test]
fn regions_too_large_to_pack_have_the_values_of_the_plain_search() {
    let mut random = Random::new(4);
    let is_large = |board: &Board| board.rows() * board.columns() > 120 && board.cells().len() < 28;
    let boards = std::iter::repeat_with(|| scribbled(&mut random, 23, 8));
    assert_shortcuts_are_sound(boards.filter(is_large).take(24));
}

#[test]
fn each_shortcut_is_counted_until_it_is_switched_off() {
    for shortcut in Evaluator::SHORTCUTS.iter() {
        let counter = format!("cutoffs_{}", shortcut.name().replace('-', "_"));
        assert_ne!(rows("value 3x6 --stats")[0][&counter].as_u64().unwrap(), 0, "{counter}");
        assert_eq!(
            rows(&format!("value 3x6 --stats --without {}", shortcut.name()))[0][&counter],
            0
        );
    }
}

#[test]
fn rectangles_have_their_known_values_and_transposing_negates_them() {
    let values = new_values();
    for record in read_tsv(data("domineering/rectangle-values.tsv")) {
        let board: Board = format!("{}x{}", record["rows"], record["columns"]).parse().unwrap();
        let (evaluator, expected) =
            (Evaluator::new(&values), values.parse(&record["value"]).unwrap());
        assert_eq!(evaluator.value(&board).unwrap(), expected, "{}", board.name());
        assert_eq!(
            evaluator.value(&board.transposed()).unwrap(),
            values.negative(expected).unwrap()
        );
    }
}

#[test]
fn threads_do_not_change_a_value() {
    for board in ["4x6", "2x18", "#....|.....|.....|.....|.....|....#"] {
        let on = |threads| column(&rows(&format!("value {board} --threads {threads}")), "value");
        assert_eq!(on(1), on(3), "{board}");
    }
}

#[test]
fn the_row_describes_the_value() {
    let row = &rows("value ..#|..#|...")[0];
    let described =
        fields(row, "board value outcome left_stop right_stop mean temperature birthday");
    assert_eq!(described, "..#|..#|... {1/2|-2} N 1/2 -2 -3/4 5/4 3");
    assert_eq!(fields(&rows("value #.#|..#|#..|#.#")[0], "value atomic_weight"), "^ 1");
    assert_eq!(column(&rows("value ##|## ."), "value"), ["0", "0"]);
}

#[test]
fn long_thin_regions_and_many_small_ones_are_answered_at_the_limit() {
    let values = new_values();
    let value = |board: Board| Evaluator::new(&values).value(&board).unwrap();
    assert_eq!(value("1x1024".parse().unwrap()), values.integer(-512).unwrap());

    let corner = |side| board_of((0..side).flat_map(|step| [(0, step), (step, 0)]));
    assert_eq!(value(corner(512)), Plain::new(&values).value(&corner(6)));

    // 255 copies of the square, which is its own negative.
    let squares =
        (0..1020).map(|cell| (cell / 64 * 3 + cell % 2, cell % 64 / 4 * 3 + cell % 4 / 2));
    assert_eq!(value(board_of(squares)), values.parse("+-1").unwrap());
}

#[test]
fn a_hard_board_ends_unknown_on_time_or_memory() {
    for arguments in [
        "32x32 --timeout 200ms",
        "2x512 --timeout 200ms",
        "8x8 --timeout 200ms",
        "7x7 --memory 12MiB",
    ] {
        let rows = run(&format!("value {arguments} --format json")).expect_status(3).rows();
        assert_eq!(fields(&rows[0], "value outcome"), "- unknown", "{arguments}");
    }
}

#[test]
fn an_interrupted_search_gives_no_value() {
    let run = Run::new();
    run.stop_flag().store(true, std::sync::atomic::Ordering::Relaxed);
    assert!(Evaluator::new(&Values::new(&run)).value(&"6x6".parse().unwrap()).is_err());
}

#[test]
fn bad_boards_are_refused_and_the_rest_answered() {
    run("value 33x32").expect_error(2, "1,024");
    let ran = common::run_with_input(
        &["domineering", "value", "--input", "-", "--format", "json"],
        "2x1\n..|.\n1x2\n",
    );
    assert_eq!(column(&ran.expect_error(2, "line 2").rows(), "value"), ["1", "-1"]);
}

#[test]
#[ignore = "needs the outside cases"]
fn outside_positions_have_their_values() {
    let values = new_values();
    for record in read_tsv(outside("domineering/positions.tsv")) {
        assert_matches(&values, &rows(&format!("value {}", record["grid"]))[0], &record);
    }
}

#[test]
#[ignore = "needs the outside cases"]
fn outside_outcomes_follow_from_the_values() {
    let values = new_values();
    let evaluator = Evaluator::new(&values);
    for record in read_tsv(outside("domineering/peer-outcomes.tsv")) {
        let board: Board = record["grid"].parse().unwrap();
        if board.regions().iter().all(|region| region.cells().len() <= 28) {
            assert_eq!(
                values.outcome(evaluator.value(&board).unwrap()).name(),
                record["outcome"],
                "{board}"
            );
        }
    }
}
