//! Orders written on the command line.

use lastmove::games::domineering::Domineering;
use lastmove::games::geography::Geography;
use lastmove::games::sylver::Sylver;
use lastmove::report::{Cell, Row};
use lastmove::run::Run;
use lastmove::search::{By, Root, Study};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::seeded;
use crate::{pick, rows, run};

const SYLVER: &str = "sylver orders --max-genus 11";
const GEOGRAPHY: &str = "geography orders --max-vertices 5";
const DOMINEERING: &str = "domineering orders 3x5 #...|....|...#";

fn costs(command: &str, orders: &[&str]) -> Vec<String> {
    pick(&rows(command, orders), "finish proof deepening")
}

#[track_caller]
fn assert_alike(command: &str, pairs: &[(&str, &str)]) {
    let (left, right): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    assert_eq!(costs(command, &left), costs(command, &right), "{pairs:?}");
}

#[test]
fn every_named_order_costs_the_same_as_the_expression_that_the_help_gives() {
    let vocabularies = [
        Study::vocabulary::<Sylver<u64>>(),
        Study::vocabulary::<Geography<u64>>(),
        Study::vocabulary::<Domineering<u64>>(),
    ];
    for (command, vocabulary) in [SYLVER, GEOGRAPHY, DOMINEERING].into_iter().zip(vocabularies) {
        let lines = vocabulary.lines().skip(1).take_while(|line| !line.contains("oracle"));
        let pairs: Vec<_> = lines.map(|line| line.trim().split_once(' ').unwrap()).collect();
        assert_eq!(pairs.len(), if command == GEOGRAPHY { 10 } else { 11 });
        assert_alike(command, &pairs);
    }
}

#[test]
fn keys_follow_the_laws_of_arithmetic() {
    assert_alike(
        SYLVER,
        &[
            ("1, ply, 0/0, move/0", "smallest"),
            ("1/move", "largest"),
            ("move % 2, -move", "100*(move - 2*floor(move/2)) - move"),
            ("abs(move - 9)", "max(9 - move, -99, move - 9)"),
            ("if(move < 4, 99, move)", "not move >= 4 or false"),
            ("if(genus > 6, -move, move)", "move * (1 - 2*min(1, max(0, genus - 6)))"),
            ("(move - 5)/(move - 5)", "move == 5"),
            ("-(move == 5)", "move != 5"),
        ],
    );
    assert_ne!(costs(SYLVER, &["move % 2"]), costs(SYLVER, &["smallest"]));
}

#[test]
fn features_agree_with_each_other() {
    let supersedes =
        (1..12).map(|k| format!("member(previous - {k}*move)")).collect::<Vec<_>>().join(" or ");
    assert_alike(
        SYLVER,
        &[
            ("supersedes", &supersedes),
            ("struck", "2*genus_left <= frobenius_left + 2 and genus_left > 1"),
            ("genus_left", "replies"),
            ("-multiplicity_left", "-min(move, multiplicity), 0*replies"),
            ("member(move + frobenius), member(-move), member(move), moves - genus", "smallest"),
        ],
    );
    assert_alike(GEOGRAPHY, &[("-vertex", "last"), ("reachable > 0", "replies > 0")]);
    assert_alike(
        "geography orders E?ow",
        &[("bridge * -vertex", "0*replies, -vertex"), ("degree + 0*replies", "replies")],
    );
    assert_alike("geography orders Dhc", &[("(ply == 0 and bridge) * -vertex", "0*replies")]);
    assert_alike(
        "domineering orders 3x5",
        &[
            ("-row, -column", "last"),
            ("side", "if(vertical, min(column - 1, 5 - column), min(row - 1, 3 - row))"),
            ("edge", "min(row - 1, column - 1, 3 - row - vertical, 4 - column + vertical)"),
            (
                "(own_safe > own_real or own_real > own_moves or safe_replies > real_replies) * -index",
                "0*replies",
            ),
        ],
    );
}

#[test]
fn an_order_pays_for_what_it_builds_and_for_no_branch_that_it_skips() {
    // {4,5,6} has the moves 2, 3 and 7, which leave 1, 1 and 2 replies. Only 7 survives, and wins.
    // It leaves the moves 2 and 3, with 1 reply each.
    let orders = [
        "move",
        "0*genus_left",
        "0*survivors",
        "if(ply > 0, survivors, move)",
        "if(ply > 9, survivors, -move)",
    ];
    assert_eq!(pick(&rows("sylver orders 4 5 6", &orders), "finish"), ["5", "5", "11", "7", "3"]);
}

#[test]
fn a_bad_order_is_refused_with_its_cause() {
    let many_keys = vec!["move"; 65].join(",");
    for (order, message) in [
        ("smalest", "unknown order `smalest`: did you mean `smallest`?"),
        ("gap_asc", "did you mean `gap-asc`?"),
        ("move + histroy", "--order, column 8: unknown feature `histroy`: did you mean `history`?"),
        ("frobenius_lft", "did you mean `frobenius_left`?"),
        ("xyzzy", "the orders are smallest, largest"),
        ("member", "`member` takes an argument"),
        ("move(2)", "`move` takes no argument"),
        ("move == 'a'", "an order is made of numbers"),
        ("", "the expression ends"),
        (&many_keys, "limit of 64"),
    ] {
        run(SYLVER, &[order]).expect_error(2, message);
    }
}

#[test]
fn the_random_order_depends_on_the_seed_alone() {
    let random = |flags| costs(&format!("{SYLVER} {flags}"), &["random"]);
    assert_eq!(random("--seed 1 --threads 1"), random("--seed 1 --threads 3"));
    assert_ne!(random("--seed 1"), random("--seed 2"));
}

const SOUND_ORDERS: &[&str] = &[
    "gap-asc",
    "move < 4, -max(precedent, 10, 2.5*mate), index",
    "if(ply > 0 and not killer, survivors % 3, member(frobenius - move)/history)",
    "if(move == 5, if(genus > 3, -random, 1), abs(floor(min(struck, moves))))",
];
const SPLINTERS: &str = "( ) , - * / % < = ! ' . é − 0 99999999999999999999 if( min( member( \
    length( move ply null not in or survivors ,move ,1) )) \0";

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_damaged_order_is_refused_or_gives_the_right_answer(
        order in select(SOUND_ORDERS),
        edits in prop::collection::vec(
            (any::<Index>(), 0..6_usize, prop::option::of(select(Vec::from_iter(SPLINTERS.split(' '))))),
            0..4,
        ),
    ) {
        let mut text: Vec<char> = order.chars().collect();
        for (place, cut, splinter) in edits {
            let start = place.index(text.len() + 1);
            text.splice(start..text.len().min(start + cut), splinter.unwrap_or("").chars());
        }
        let mut study = Study::default();
        (study.orders, study.by) = (vec![String::from_iter(text)], By::Position);
        let game = Sylver::<u64>::new();
        let root = Root::new(game.start(&"5 7".parse()?).unwrap(), "5 7", 12);
        let mut rows: Vec<Row> = Vec::new();
        match study.compare(&game, &[root], &[], &Run::new().with_threads(1), &mut rows) {
            Ok(_) => prop_assert_eq!(rows[0].get("depth").and_then(Cell::number), Some(5.0)),
            Err(error) => prop_assert!(error.to_string().starts_with("--order"), "{}", error),
        }
    }
}
