//! `lastmove domineering solve`.

use serde_json::json;

use crate::common::{data, row, run, run_with_input};

fn solve<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    [&["domineering", "solve"], arguments].concat()
}

#[test]
fn both_starters_give_an_outcome_with_the_moves_of_left_first() {
    let row = row(&solve(&["2x2", "--all"]));
    assert_eq!(
        (&row["outcome"], &row["winning_moves"]),
        (&json!("N"), &json!(["1,1v", "1,2v", "1,1h", "2,1h"]))
    );
    assert!(row["states"].is_u64() && row["seconds"].is_number());
}

#[test]
fn one_starter_gives_a_winner() {
    let [left, right] = ["left", "right"].map(|first| row(&solve(&["##.|##.", "--first", first])));
    assert_eq!((&left["winner"], &left["winning_moves"]), (&json!("left"), &json!(["1,3v"])));
    assert_eq!((&right["winner"], &right["winning_moves"]), (&json!("left"), &json!([])));
}

#[test]
fn a_file_is_one_picture_as_an_argument_and_many_boards_with_input() {
    let one =
        run_with_input(&solve(&["-", "--format", "json"]), "..\n..\n").expect_status(0).rows();
    assert_eq!((one.len(), &one[0]["outcome"]), (1, &json!("N")));
    let many = run_with_input(&solve(&["--input", "-", "--format", "json"]), "..\n..\n");
    assert_eq!(
        many.expect_error(0, "leave out --input")
            .rows()
            .iter()
            .map(|row| &row["outcome"])
            .collect::<Vec<_>>(),
        ["R", "R"]
    );
    run(&solve(&["no-such-board.txt"])).expect_error(1, "no-such-board.txt");
}

#[test]
fn a_bad_line_is_reported_and_the_others_are_answered() {
    let ran = run_with_input(
        &solve(&["--input", "-", "--format", "json"]),
        "board\n# a comment\n#.|#.\n..|.\n1×2\n",
    );
    let rows = ran.expect_error(2, "line 4, column 4: ragged rows").rows();
    assert_eq!(rows.iter().map(|row| &row["outcome"]).collect::<Vec<_>>(), ["L", "R"]);
}

#[test]
fn its_own_csv_reads_back() {
    let csv = run(&solve(&["3x3", "#.|..", "##|##", "#.", "--all", "--format", "csv"]))
        .expect_status(0)
        .stdout;
    let again =
        run_with_input(&solve(&["--input", "-", "--format", "json"]), csv).expect_status(0).rows();
    assert_eq!(
        again.iter().map(|row| &row["board"]).collect::<Vec<_>>(),
        ["3x3", "#.|..", "##|##", "#."]
    );
}

#[test]
fn a_timeout_leaves_the_winner_unknown() {
    let ran = run(&solve(&["14x14", "--first", "left", "--timeout", "0.05s", "--format", "json"]));
    assert_eq!(ran.expect_status(3).rows()[0]["winner"], "unknown");
}

#[test]
fn a_stopped_solve_resumes_from_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let with = |board, more: &[&'static str]| {
        solve(&[&[board, "--checkpoint", folder.path().to_str().unwrap()], more].concat())
    };
    run(&with("7x7", &["--all", "--timeout=1ms"])).expect_status(3);
    let often = ["--threads=1", "--checkpoint-every=1ms"];
    let [second, third] = [(); 2].map(|()| row(&with("7x7", &often)));
    assert_eq!((&second["outcome"], &third["outcome"]), (&json!("N"), &json!("N")));
    assert!(third["states"].as_u64() < second["states"].as_u64());
    run(&with("2x2", &[])).expect_error(1, "another job");
}

#[test]
fn a_table_of_format_1_is_resumed() {
    let folder = tempfile::tempdir().unwrap();
    for file in std::fs::read_dir(data("domineering/table-1")).unwrap() {
        let path = file.unwrap().path();
        std::fs::copy(&path, folder.path().join(path.file_name().unwrap())).unwrap();
    }
    let fresh = solve(&["5x7", "--all", "--threads=1"]);
    let resumed = row(&[&fresh[..], &["--checkpoint", folder.path().to_str().unwrap()]].concat());
    let fresh = row(&fresh);
    assert_eq!(resumed["winning_moves"], fresh["winning_moves"]);
    assert!(resumed["states"].as_u64().unwrap() * 2 < fresh["states"].as_u64().unwrap());
}

#[test]
fn a_board_past_the_limit_is_refused() {
    run(&solve(&["33x32"])).expect_error(2, "1,024 empty cells");
}

#[test]
fn the_winning_moves_are_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.svg");
    let ran =
        run(&solve(&["...|..#|...", "--all", "--first", "left", "--plot", path.to_str().unwrap()]))
            .expect_status(0);
    assert!(ran.stdout.contains(" 1 ╻ ╻ .\n 2 ┃ ┃ #\n 3 ╹ ╹ ."), "{}", ran.stdout);
    assert!(
        std::fs::read_to_string(path).unwrap().contains("Left starts and wins by any of 4 moves")
    );
}
