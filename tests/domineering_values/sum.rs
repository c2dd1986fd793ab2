//! Boards as terms of `lastmove value`, and the winning moves of a sum.

use lastmove::game::Outcome;
use lastmove::games::domineering::{Board, Player, Sum};
use lastmove::values::Value;

use crate::common::{self, Json, Random, row, run, run_with_input};
use crate::plain::{Plain, scattered};
use crate::{fields, new_values};

const GAMES: [&str; 10] =
    ["0", "1/2", "2", "*2", "↑∗", "{2|-1}", "(+-1)", "1Tiny(2)", "v[2]", "{1,*||0|-3}"];

#[test]
fn a_sum_has_the_value_and_the_winning_moves_of_the_definition() {
    let (values, mut random) = (new_values(), Random::new(1));
    let mut plain = Plain::new(&values);
    let (mut wins_on_boards, mut wins_in_games) = (0, 0);
    for _ in 0..300 {
        // For each term: its value, and each player's moves with the values that they leave.
        let (mut text, mut terms) = (String::new(), Vec::new());
        for _ in 0..=random.below(4) {
            let (term, value, mut moves) = if random.below(2) == 0 {
                let board: Board = scattered(&mut random, 3, 3, 85);
                let moves = Player::BOTH.map(|player| {
                    let with_value = |mv| (Some(mv), plain.value(&board.play(mv).unwrap()));
                    Vec::from_iter(board.moves(player).map(with_value))
                });
                let name = board.name();
                (if name == "3x3" { name } else { format!("[{name}]") }, plain.value(&board), moves)
            } else {
                let game = GAMES[random.below(GAMES.len() as u64) as usize];
                let value = values.parse(game).unwrap();
                let options = [values.left_options(value), values.right_options(value)];
                let moves =
                    options.map(|list| list.unwrap().into_iter().map(|o| (None, o)).collect());
                (game.to_owned(), value, moves)
            };
            if random.below(3) == 0 {
                moves.reverse();
                for (_, option) in moves.iter_mut().flatten() {
                    *option = values.negative(*option).unwrap();
                }
                text += &format!(" - ({term})");
                terms.push((values.negative(value).unwrap(), moves));
            } else {
                text += &format!(" + {term}");
                terms.push((value, moves));
            }
        }
        let total_with = |changed: usize, option: Value| {
            let parts = terms.iter().enumerate();
            let parts = parts.map(|(index, term)| if index == changed { option } else { term.0 });
            parts.fold(Value::ZERO, |total, part| values.sum(total, part).unwrap())
        };

        let sum = Sum::parse(&values, &text).unwrap();
        assert_eq!(sum.value(), total_with(0, terms[0].0), "{text}");
        for (player, own) in [(Player::Left, Outcome::L), (Player::Right, Outcome::R)] {
            let mut expected = Vec::new();
            for (index, (_, moves)) in terms.iter().enumerate() {
                for &(domino, option) in &moves[player as usize] {
                    let leaves = total_with(index, option);
                    if [own, Outcome::P].contains(&values.outcome(leaves)) {
                        expected.push((index, domino, option, leaves));
                    }
                }
            }
            let found = sum.winning_moves(player).unwrap();
            assert_eq!(found.len(), expected.len(), "{text}, {player} first");
            for mv in found {
                let parts = (mv.term, mv.domino, mv.option, mv.leaves);
                assert!(expected.contains(&parts), "{text}, {player} first: {mv:?}");
                *if mv.domino.is_some() { &mut wins_on_boards } else { &mut wins_in_games } += 1;
            }
        }
    }
    assert!(wins_on_boards > 100 && wins_in_games > 100, "{wins_on_boards}, {wins_in_games}");
}

#[test]
fn a_board_stands_wherever_a_value_may() {
    let values = new_values();
    for (text, value) in [
        ("-2x1", "-1"),
        ("½−4×1+2X1", "-1/2"),
        ("⇑ ± [ 2x1 ] - […|…]", "^^ +-1 - {2|-1/2}"),
        ("{2x1,[..|.#]|1x2}", "{1,*|-1}"),
        ("Tiny(4x1) + ^[2]", "Tiny(2) + ^[2]"),
        ("3*3", "3 + *3"),
        ("[#]", "0"),
    ] {
        assert_eq!(
            Sum::parse(&values, text).unwrap().value(),
            values.parse(value).unwrap(),
            "{text}"
        );
    }
}

#[test]
fn a_faulty_board_is_refused_with_its_column_before_any_search() {
    for (text, message) in [
        ("9x9 + 3x", "column 9: a side is missing"),
        ("9x9 + 0x3", "column 7: a board needs at least one row"),
        ("↑ + 40x40", "column 5: the board is past the limit"),
        ("⇑ + [..|.o]", "column 10: unexpected 'o'"),
        ("[..|.]", "column 5: ragged rows"),
        ("1 + [..|..", "column 5: unbalanced bracket"),
        ("[]", "column 2: no board"),
        ("1 + ..|..", "column 5: a grid stands in square brackets"),
        ("9x9*", "column 4: missing operator"),
    ] {
        run(&["value", text]).expect_error(2, message);
    }
    run(&["value", "1", "--compare", "2x"]).expect_error(2, "--compare, column 3");
}

#[test]
fn the_flags_of_value_take_boards() {
    let cooled = row(&["value", "2x3", "--cool", "1/2", "--compare", "-4x1", "--options"]);
    let names = "value comparison left_options right_options";
    assert_eq!(fields(&cooled, names), "{3/2|0} greater 3/2 0");

    let batch = |input| run_with_input(&["value", "--input", "-", "--format", "csv"], input);
    let first = batch("[#.|..] + 1\n-2x1\n2x2 + 2x2\n".to_owned()).expect_status(0).stdout;
    let values = Vec::from_iter(first.lines().filter_map(|line| line.split(',').nth(1)));
    assert_eq!(values, ["value", "1*", "-1", "0"]);
    assert_eq!(batch(first.clone()).expect_status(0).stdout, first);
}

#[test]
fn winning_moves_name_the_term_the_move_and_what_is_left() {
    let moves = |text| {
        let row = row(&["value", text, "--winning-moves"]);
        ["left_winning_moves", "right_winning_moves"].map(|name| common::spelt(&row[name]))
    };
    assert_eq!(moves("-[..|.#]"), ["1:1,1h=>0", "1:1,1v=>0"]);
    assert_eq!(moves("1 - (2x1 - {3|-2})"), ["3:3=>3", "3:-2=>-2"]);
    assert_eq!(moves("1 - 1/2"), ["2:-1=>0", "-"]);
    run(&["value", "2x2", "--winning-moves", "--cool", "1"]).expect_error(2, "--cool");
}

#[test]
fn a_limit_leaves_unknown_only_what_it_stopped() {
    let limited = |flags: &[&str]| {
        let ran = run(&[&["value", "--format", "json", "--winning-moves"], flags].concat());
        ran.expect_status(3).rows().remove(0)
    };
    for flags in [["9x9 + 1", "--timeout", "50ms"], ["*2000000000", "--memory", "64MiB"]] {
        let row = limited(&flags);
        assert_eq!(row["outcome"], if flags[1] == "--timeout" { "unknown" } else { "N" });
        assert_eq!(row["left_winning_moves"], Json::Null);
    }
}
