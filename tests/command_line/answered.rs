//! `solve --input --checkpoint` keeps its rows. A kept row shows in its `seconds`, which are those of
//! the run that solved it.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::common::{Json, Ran, data, run_with_input};

fn solve(command: &str, input: &str, folder: &Path) -> Ran {
    let mut words = Vec::from_iter(command.split(' '));
    words.splice(1..1, ["solve", "--input", "-", "--checkpoint", folder.to_str().unwrap()]);
    run_with_input(&words, input)
}

fn rows(command: &str, input: &str, folder: &Path) -> Vec<Json> {
    solve(&format!("{command} --format json"), input, folder).rows()
}

fn new_folder() -> TempDir {
    tempfile::tempdir().unwrap()
}

/// The rows, less the fields that depend on the clock.
fn untimed(mut rows: Vec<Json>) -> Vec<Json> {
    for row in &mut rows {
        row.as_object_mut().unwrap().retain(|name, _| !name.ends_with("seconds"));
    }
    rows
}

#[test]
fn an_edited_input_gets_its_kept_rows_in_its_new_order() {
    for (game, [a, b, c]) in [
        ("sylver", ["7 9", "8 11", "4 6 9"]),
        ("geography", ["E?ow", "C~", "GQznvs"]),
        ("domineering", ["3x4", "4x3", "..#|..."]),
    ] {
        let folder = new_folder();
        let first = rows(game, &format!("{a}\n{b}\n"), folder.path());
        let edited = format!("{c}\n{b}\n!\n{a}\n{b}\n");
        let second = solve(&format!("{game} --format json --threads 3"), &edited, folder.path());
        let second = second.expect_error(2, "line 3").rows();
        assert_eq!(second[1..], [1, 0, 1].map(|index| first[index].clone()), "{game}");
        assert_eq!(second[0].as_object().unwrap().values().filter(|&v| v == "unknown").count(), 0);
        let size = || fs::metadata(folder.path().join("answered")).unwrap().len();
        let before = size();
        assert_eq!(rows(game, &edited, folder.path()), second, "{game}");
        assert_eq!(size(), before, "{game} solved a line again");
    }
}

#[test]
fn a_row_is_found_under_a_space_before_an_order_that_starts_with_a_minus() {
    let folder = new_folder();
    let [spaced, plain] = [" -replies", "-replies"].map(|order| {
        let mut words = Vec::from_iter("domineering solve --input - --format json".split(' '));
        words.extend(["--order", order, "--checkpoint", folder.path().to_str().unwrap()]);
        let rows = run_with_input(&words, "3x4\n").expect_status(0).rows();
        (rows, fs::metadata(folder.path().join("answered")).unwrap().len())
    });
    assert_eq!(spaced, plain);
}

#[test]
fn no_row_is_given_for_other_flags_or_other_labels() {
    let sylver = ["", " --all", " --stats", " --order largest", " --without all"];
    let geography = ["", " --rule vertex", " --start 1", " --start 2", " --directed"];
    for (game, inputs, flags) in [
        ("sylver", &["9 10 12\n5 7\n"][..], &sylver[..]),
        ("sylver", &["4 6\n6 16\n16\n"], &[" --to 7", " --to 5"]),
        ("domineering", &["2x3\n3x2\n"], &["", " --first left", " --first right"]),
        ("geography", &["1 2\n2 3\n3 1\n3 4\n", "2 1\n1 3\n3 2\n3 5\n"], &geography),
    ] {
        let folder = new_folder();
        for input in inputs {
            for flag in flags {
                let command = format!("{game}{flag} --threads 1");
                let [shared, fresh] =
                    [&folder, &new_folder()].map(|to| untimed(rows(&command, input, to.path())));
                assert!(!fresh.is_empty());
                assert_eq!(shared, fresh, "{command}");
            }
        }
    }
}

#[test]
fn unknown_and_open_rows_are_tried_again() {
    let (folder, input) = (new_folder(), "11 16\n13 15\n");
    let stopped = solve("sylver --timeout 0s --format json", input, folder.path());
    assert_eq!(stopped.expect_status(3).rows()[0]["winning_moves"], serde_json::json!([]));
    let resumed = solve("sylver --format json", input, folder.path()).expect_status(0);
    assert_eq!(resumed.rows()[0]["winning_moves"], serde_json::json!([57]));

    for _ in 0..2 {
        solve("sylver --to 5", "16\n18\n", folder.path()).expect_status(3);
    }
}

#[test]
fn only_a_lone_position_gets_its_kept_picture() {
    let folder = new_folder();
    solve("sylver --format csv", "4 5\n", folder.path()).expect_status(0);
    assert!(solve("sylver", "4 5\n", folder.path()).stdout.contains("11*"));
    let table = solve("sylver --threads 1", "5 7\n4 5\n", folder.path()).stdout;
    assert!(table.contains("4 5") && !table.contains("11*"), "{table}");
}

/// Each sample is what `GAME solve --input - --checkpoint . --format csv` left and printed.
#[test]
fn rows_that_were_kept_in_format_1_are_found() {
    for (command, input) in [
        ("sylver", "4 5\n4 6\n9 10 12\n"),
        ("geography --start 1 --all", "E?ow\n&AW\n"),
        ("domineering --first left --without all --order first", "3x4\n..#|...\n"),
    ] {
        let game = command.split(' ').next().unwrap();
        let (sample, folder) = (data("command_line/answered-1").join(game), new_folder());
        for file in ["lastmove.job", "answered"] {
            fs::copy(sample.join(file), folder.path().join(file)).unwrap();
        }
        let resumed = solve(&format!("{command} --format csv"), input, folder.path());
        let printed = fs::read_to_string(sample.join("rows.csv")).unwrap();
        assert_eq!(resumed.expect_status(0).stdout, printed, "{command}");
    }
}
