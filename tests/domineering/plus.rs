//! A board beside a game value, against the sum of their exact values.

use std::time::Duration;

use lastmove::census::Plan;
use lastmove::game::Outcome;
use lastmove::games::domineering::{Board, Evaluator, Player, SHORTCUTS};
use lastmove::run::Run;
use lastmove::solve::{Options, Solution, solve};
use lastmove::values::{Value, Values};

use crate::common::Random;
use crate::plain::random_board;

fn options(plus: &str, all: bool) -> Options<Board> {
    let mut options = Options::<Board>::default();
    (options.question.plus, options.all) = (Some(plus.to_owned()), all);
    options
}

fn solved(board: &Board, options: &Options<Board>) -> Solution<Board> {
    solve(board, options, &Plan::new(), &Run::new().with_threads(1)).unwrap()
}

#[test]
fn the_winning_moves_are_those_that_the_exact_values_give() {
    let values = Values::new(&Run::new());
    let (evaluator, mut random) = (Evaluator::new(&values), Random::new(11));
    let wins_second = |player, game| match player {
        Player::Left => values.le(Value::ZERO, game).unwrap(),
        Player::Right => values.le(game, Value::ZERO).unwrap(),
    };
    // Among them: options past any board's value, and more options or followers than a search takes.
    let tails = [
        "0",
        "*",
        "+-1",
        "^",
        "v*",
        "1/1024",
        "-3/8",
        "*5",
        "{2|{1/2|-1}}",
        "{1000|-1000}",
        "{0|{0|-70}}",
        "{{90|1}|-1/4}",
        "*40",
        "^3000",
        "1000000",
        "{1|*}+{3/4|-2}",
    ];
    let (mut in_value, mut close) = (0, 0);
    for (case, tail) in tails.into_iter().cycle().take(640).enumerate() {
        let board = match case % 41 {
            0 => "#".parse().unwrap(),
            _ => random_board(&mut random, 6, if tail.len() > 4 { 16 } else { 22 }),
        };
        let value = evaluator.value(&board).unwrap();
        // Taking off about the board's own value leaves a close game.
        let text = format!("{tail} - ({})", values.stops(value).0.to_f64().floor());
        let plus = values.parse(&text).unwrap();
        let (mut dominoes, mut moves_in_value) = (Vec::new(), Vec::new());
        for player in Player::BOTH {
            let wins = |board, plus| wins_second(player, values.sum(board, plus).unwrap());
            let left = |domino| evaluator.value(&board.play(domino).unwrap()).unwrap();
            dominoes.extend(board.moves(player).filter(|&domino| wins(left(domino), plus)));
            let own = if player == Player::Left {
                values.left_options(plus)
            } else {
                values.right_options(plus)
            };
            let winning = own.unwrap().into_iter().filter(|&option| wins(value, option));
            moves_in_value.extend(winning.map(|option| (player, values.display(option).unwrap())));
        }
        let outcome = values.outcome(values.sum(value, plus).unwrap());
        let mut every = options(&text, true);
        let without = ["", "", "strips", "areas", "all", "widening", "dominated"][case % 7];
        every.shortcuts = SHORTCUTS.without(without).unwrap_or(SHORTCUTS);
        let every = solved(&board, &every);
        assert_eq!(
            (every.outcome, &every.winning_moves, every.details.winning_options()),
            (outcome, &dominoes, &moves_in_value[..]),
            "{board} --plus '{text}' --without {without}"
        );
        assert_eq!(
            solved(&board, &options(&text, false)).outcome,
            outcome,
            "{board} --plus '{text}'"
        );
        in_value += u32::from(!moves_in_value.is_empty());
        close += u32::from(every.stats.states > 50);
    }
    assert!(in_value > 100 && close > 100, "{in_value} and {close}");
}

#[test]
fn counting_moves_agrees_with_exact_values_beside_a_value_that_no_search_takes() {
    let values = Values::new(&Run::new());
    let (evaluator, mut random) = (Evaluator::new(&values), Random::new(12));
    let (mut counted, mut valued) = (0, 0);
    for case in 0..400 {
        let board = random_board(&mut random, 5, 12);
        let tail = ["*40", "*40 + 1/2", "*40 + ^", "{1+*40|-1+*40} + *35"][case % 4];
        let text = format!("{tail} + ({})", random.below(13) as i64 - 6);
        let sum = values.sum(evaluator.value(&board).unwrap(), values.parse(&text).unwrap());
        let solution = solved(&board, &options(&text, false));
        assert_eq!(solution.outcome, values.outcome(sum.unwrap()), "{board} --plus '{text}'");
        *if solution.stats.states == 0 { &mut counted } else { &mut valued } += 1;

        let mut every = options(&text, true);
        let with = solved(&board, &every);
        every.shortcuts = SHORTCUTS.without("safe-moves").unwrap();
        let without = solved(&board, &every);
        assert_eq!(
            (&with.winning_moves, with.details.winning_options()),
            (&without.winning_moves, without.details.winning_options()),
            "{board} --plus '{text}' --all"
        );
    }
    assert!(counted > 100 && valued > 50, "{counted} and {valued}");
}

#[test]
fn a_value_that_outweighs_a_large_board_settles_it_at_once() {
    for (board, plus, outcome) in [
        ("23x23", "1000", Outcome::L),
        ("23x23", "+-1000", Outcome::N),
        ("8x8", "*40+100", Outcome::L),
        ("10x10", "*100-1000", Outcome::R),
    ] {
        let mut options = options(plus, true);
        options.timeout = Some(Duration::from_secs(20));
        let solution = solved(&board.parse().unwrap(), &options);
        assert_eq!(
            (solution.outcome, solution.stats.states),
            (outcome, 0),
            "{board} --plus '{plus}'"
        );
    }
}

#[test]
fn a_board_beside_the_negative_of_its_value_is_lost_by_whoever_starts() {
    for (board, plus) in [("7x7", "+-1"), ("4x5", "5x4"), ("4x4", "-4x4"), ("3x8", "-3x8")] {
        assert_eq!(
            solved(&board.parse().unwrap(), &options(plus, false)).outcome,
            Outcome::P,
            "{board}"
        );
    }
}

#[test]
fn a_faulty_value_or_a_line_beside_one_is_refused() {
    let mut with_line = options("1", false);
    with_line.line = true;
    for (options, cause) in [(options("{1|", false), "column"), (with_line, "line")] {
        let error = solve(&"2x2".parse::<Board>().unwrap(), &options, &Plan::new(), &Run::new())
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
