//! `solve --after` and `solve --line`.

use std::fs;

use crate::common::{Json, Ran, row, run, run_with_input, spelt};

const ROADS: &str = "from,to\nOslo,New York\nNew York,-1\n-1,Oslo\n-1,Bodø\n";

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

fn untimed(mut row: Json) -> Json {
    row.as_object_mut().unwrap().remove("seconds");
    row
}

fn on_roads(flags: &[&str]) -> Ran {
    run_with_input(&[&words("geography solve - --format json --start Oslo"), flags].concat(), ROADS)
}

#[test]
fn the_row_is_that_of_the_position_left() {
    for (played, left) in [
        ("sylver solve 5 7 --after 8 11", "sylver solve 5 7 8 11"),
        ("sylver solve 16 --after 6 --after 9", "sylver solve 6 9 16"),
        ("sylver solve 2 3 --after 1", "sylver solve 1"),
        ("domineering solve 3x3 --after 1,1v", "domineering solve #..|#..|... --first right"),
        (
            "domineering solve 3x3 --first right --after 3,2H\t1,1v",
            "domineering solve #..|#..|.## --first right",
        ),
        ("geography solve Bw --start 0 --after 1", "geography solve BW --start 1"),
        (
            "geography solve Bw --rule vertex --start 0 --after 1",
            "geography solve BG --rule vertex --start 1",
        ),
    ] {
        let [played, left] = [played, left]
            .map(|command| untimed(row(&words(&format!("{command} --line --threads 1")))));
        assert_eq!(played, left);
    }
}

#[test]
fn a_label_is_one_move_whatever_it_holds() {
    let row = &on_roads(&["--after", "New York", "-1"]).expect_status(0).rows()[0];
    assert_eq!(
        ["start", "outcome", "winning_moves"].map(|f| spelt(&row[f])),
        ["-1", "N", "Oslo Bodø"]
    );
}

#[test]
fn a_bad_move_is_named_with_its_cause() {
    for (command, message) in [
        ("sylver solve 5 7 --after 8 ten", "--after: move 2, `ten`: `ten` is not a whole number"),
        ("sylver solve 5 7 --after -3", "move 1, `-3`: `-3` is negative"),
        ("sylver solve 5 7 --after 8 13", "move 2, `13`: it is already a sum of {5,7,8}"),
        ("sylver solve 5 7 --after 1 2", "move 2, `2`: the game is over"),
        ("domineering solve 3x3 --after 1,1", "--after: move 1, `1,1`: a move is a cell and then"),
        ("domineering solve 3x3 --after 1,1v 1,2v", "move 2, `1,2v`: it is Right's turn"),
        ("domineering solve 3x3 --first left --after 1,1h", "move 1, `1,1h`: it is Left's turn"),
        ("domineering solve 3x3 --after 3,1v", "cell 4,1 lies off a 3x3 board"),
        ("domineering solve 3x3 --after 18446744073709551615,1v", "lies off a 3x3 board"),
        ("domineering solve .#|.. --after 1,1h", "cell 1,2 is blocked"),
        ("domineering solve 3x3 --after 1,1v 2,1h", "an earlier move covers cell 2,1"),
        ("geography solve Bw --after 1", "--start"),
        ("geography solve Bw --line", "--start"),
    ] {
        assert_eq!(run(&words(command)).expect_error(2, message).stdout, "");
    }
    for (flags, message) in [
        ("--after Rome", "move 1, `Rome`: the graph has no vertex `Rome`"),
        ("--after Bodø", "there is no edge from `Oslo` to `Bodø`"),
        ("--directed --after -1", "there is no arc from `Oslo` to `-1`"),
        ("--after -1 Oslo", "move 2, `Oslo`: every edge from `-1` to `Oslo` is used up"),
        ("--rule vertex --after -1 Oslo", "the token has already entered that vertex"),
    ] {
        on_roads(&words(flags)).expect_error(2, message);
    }
}

#[test]
fn a_batch_goes_on_past_a_position_in_which_a_move_is_illegal() {
    let batch = |mv| {
        let command = format!("sylver solve --input - --format json --after {mv}");
        run_with_input(&words(&command), "5 7\n4 5\n7 9\n")
    };
    let rows = batch("8").expect_error(2, "standard input, line 2: move 1, `8`").rows();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| spelt(&row["generators"]))),
        ["5 7 8", "7 8 9"]
    );
    assert_eq!(batch("eight").expect_status(2).stderr.lines().count(), 1);
}

#[test]
fn a_kept_row_serves_only_its_own_moves_and_line() {
    let folder = tempfile::tempdir().unwrap();
    let rows = |flags: &str, checkpoint: &[&str]| {
        let command = format!("domineering solve --input - --format json --threads 1{flags}");
        run_with_input(&[&words(&command), checkpoint].concat(), "3x4\n4x4\n")
            .expect_status(0)
            .rows()
    };
    let checkpoint = ["--checkpoint", folder.path().to_str().unwrap()];
    for flags in ["", " --line", " --after 1,1v", " --after 1,1h", " --after 1,1v --line"] {
        let kept = rows(flags, &checkpoint);
        assert_eq!(rows(flags, &checkpoint), kept, "{flags}");
        let [kept, fresh] =
            [kept, rows(flags, &[])].map(|rows| Vec::from_iter(rows.into_iter().map(untimed)));
        assert_eq!(kept, fresh, "{flags}");
    }
}

#[test]
fn a_certificate_proves_the_position_left() {
    let folder = tempfile::tempdir().unwrap();
    let [file, proof] = ["position", "proof"].map(|name| folder.path().join(name));
    let [file, proof] = [&file, &proof].map(|path| path.to_str().unwrap());
    for (game, position, question, moves, outcome) in [
        ("sylver", "5 7", "", "8", "P"),
        ("sylver", "4", "", "6", "P"),
        ("domineering", "3x3", "", "1,1v", "right"),
        ("geography", "Bw", "--start 0 ", "1", "P"),
        ("geography", "Bw", "--rule vertex --start 0 ", "1", "N"),
    ] {
        fs::write(file, position).unwrap();
        let flags = format!("{question}--after {moves}");
        row(&[
            &[game, "solve", "--input", file, "--line", "--certificate", proof],
            &words(&flags)[..],
        ]
        .concat());
        let verify = ["verify", proof, "--position", file];
        assert_eq!(row(&[&verify, &words(&flags)[..]].concat())["outcome"], outcome, "{game}");
        let unplayed = Vec::from_iter(verify.into_iter().chain(question.split_whitespace()));
        run(&unplayed).expect_error(1, "it is about another position");
    }
}

#[test]
fn play_comes_after_every_other_field_even_without_rows() {
    for (game, header, position) in [
        ("sylver", "generators", "5 7"),
        ("domineering --first left", "board", "3x3"),
        ("domineering", "board", "3x3"),
    ] {
        let header_of = |flags: &str, input: &str| {
            let command = format!("{game} --input - --format csv --stats{flags}");
            let mut command = words(&command);
            command.insert(1, "solve");
            let ran = run_with_input(&command, format!("{header}\n{input}")).expect_status(0);
            ran.stdout.lines().next().unwrap().to_owned()
        };
        let expected = header_of("", position) + ",play";
        assert_eq!([header_of(" --line", position), header_of(" --line", "")], [&*expected; 2]);
    }
}

#[test]
fn a_line_that_meets_a_limit_is_left_out() {
    // A theorem decides this prime, but the winner's reply to 4 is far out of reach.
    let ran = run(&words("sylver solve 4093 --line --timeout 1s --format json"));
    let row = &ran.expect_error(3, "no line was played to its end: the time limit").rows()[0];
    assert_eq!((&row["outcome"], &row["play"]), (&"P".into(), &Json::Null));

    let ran = run(&words("sylver solve 16 --to 9 --line --format json"));
    assert_eq!(ran.expect_error(3, "the outcome is unknown").rows()[0]["play"], Json::Null);
}
