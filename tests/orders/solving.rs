//! `solve --order` changes the work, and never the answer.

use crate::{pick, rows, run};

const COMMON: [&str; 7] =
    ["best", "oracle", "cheapest", "history", "random", "survivors", "-countermove, -index"];

#[track_caller]
fn every_order_agrees(command: &str, fields: &str, own: &[&str]) {
    let command = format!("{command} --threads 1");
    let expected = pick(&rows(&command, &[]), fields);
    let mut states = Vec::new();
    for order in own.iter().chain(&COMMON) {
        let found = rows(&command, &[order]);
        assert_eq!(pick(&found, fields), expected, "{command} --order '{order}'");
        states.push(pick(&found, "states"));
    }
    assert_ne!(states[0], states[1], "{command}: the order made no difference");
    run(&command, &["histroy"]).expect_error(2, "did you mean `history`?");
}

#[test]
fn every_order_solves_sylver_positions_alike() {
    for position in ["9 10 12", "7 11", "6 8 10 133"] {
        every_order_agrees(
            &format!("sylver solve {position} --all"),
            "outcome winning_moves",
            &["smallest", "largest", "gap-asc"],
        );
    }
}

#[test]
fn every_order_solves_graphs_alike() {
    let command = "geography solve G?zvf{ Fvz~o --without all";
    every_order_agrees(command, "winners", &["fewest-replies", "most-replies", "last", "bridge"]);
    every_order_agrees(
        &format!("{command} --rule vertex"),
        "winners",
        &["fewest-replies", "most-replies", "degree"],
    );
    assert_eq!(
        pick(&rows("geography solve G?zvf{ Fvz~o", &["last"]), "winners"),
        pick(&rows(command, &[]), "winners")
    );
}
