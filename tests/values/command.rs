//! `lastmove value`.

use std::collections::HashSet;

use serde_json::json;

use crate::common::{data, read_tsv, row, rows, run, run_with_input};
use crate::{context, parse};

#[test]
fn a_row_has_every_measure() {
    let expected = json!({
        "expression": "{2|0} + ^*", "value": "{2^*|^*}", "outcome": "L", "left_stop": "2",
        "right_stop": "0", "mean": "1", "temperature": "1", "atomic_weight": null, "birthday": 5,
    });
    assert_eq!(row(&["value", "{2|0} + ^*"]), expected);
    assert_eq!(row(&["value", "{^3|vv}"])["atomic_weight"], "{1|0}");
}

#[test]
fn a_leading_minus_is_no_flag() {
    let found = rows(&["value", "-1/2", "-{1|0}", "-v", "--plain", "-1*2"]);
    assert_eq!(
        found.iter().map(|row| &row["value"]).collect::<Vec<_>>(),
        ["-1/2", "{0|-1}", "^", "-1+*2"]
    );
}

#[test]
fn a_game_is_cooled_compared_and_opened() {
    let cooled = row(&["value", "{4|0}", "--cool", "1", "--compare", "2", "--options"]);
    assert_eq!((&cooled["value"], &cooled["comparison"]), (&json!("{3|1}"), &json!("confused")));
    assert_eq!((&cooled["left_options"], &cooled["right_options"]), (&json!(["3"]), &json!(["1"])));
    let compared = rows(&["value", "-1", "-1/2", "v", "--compare", "-1/2"]);
    assert_eq!(
        compared.iter().map(|row| &row["comparison"]).collect::<Vec<_>>(),
        ["less", "equal", "greater"]
    );
    run(&["value", "1", "--cool", "-1"]).expect_error(2, "negative");
    run(&["value", "1", "--compare", "{1"]).expect_error(2, "--compare, column 1");
}

#[test]
fn the_values_of_each_day_are_listed_oldest_first() {
    let (values, listed) = (context(), rows(&["value", "--day", "3"]));
    let known = read_tsv(data("values/day3.tsv"));
    for count in [1, 4, 22, 1474] {
        let found: HashSet<_> = listed[..count]
            .iter()
            .map(|row| parse(&values, row["value"].as_str().unwrap()))
            .collect();
        assert_eq!(
            found,
            known[..count].iter().map(|record| parse(&values, &record["value"])).collect()
        );
    }
    assert_eq!(listed.len(), known.len());
    assert_eq!(rows(&["value", "--day", "2", "--where", "outcome == N"]).len(), 9);
    run(&["value", "--day", "4"]).expect_error(2, "limit is day 3");
}

#[test]
fn a_bad_line_gets_its_place_and_the_others_their_rows() {
    let input = "expression\n# a comment\n+-1\n{1|0\n⇑∗\n";
    let ran = run_with_input(&["value", "--input", "-", "--format", "json"], input);
    let found = ran.expect_error(2, "line 4, column 1: unbalanced").rows();
    assert_eq!(found.iter().map(|row| &row["value"]).collect::<Vec<_>>(), ["+-1", "^^*"]);
    run(&["value", ""]).expect_error(2, "column 1");
}

#[test]
fn our_own_csv_reads_back() {
    let written = run(&["value", "--day", "3", "--format", "csv"]).expect_status(0).stdout;
    let read = run_with_input(&["value", "--input", "-", "--format", "json"], written)
        .expect_status(0)
        .rows();
    assert!(read.len() == 1474 && read.iter().all(|row| row["expression"] == row["value"]));
}

#[test]
fn a_limit_leaves_one_game_unknown_and_the_next_answered() {
    let hard: String = (0..40).map(|power| format!("+-{}", 1_u64 << power)).collect();
    for limit in [["--timeout", "0.05s"], ["--memory", "24MiB"]] {
        let arguments = [&["value", &hard, "*", "--threads", "1", "--format", "json"], &limit[..]];
        let found = run(&arguments.concat()).expect_status(3).rows();
        assert_eq!((&found[0]["outcome"], &found[1]["outcome"]), (&json!("unknown"), &json!("N")));
    }
}

#[test]
fn a_shortcut_has_a_counter_and_a_switch() {
    let with = row(&["value", "{2||1|0} + 5", "--stats"]);
    let without = row(&["value", "{2||1|0} + 5", "--stats", "--without", "translation"]);
    assert_eq!(with["value"], without["value"]);
    assert_eq!(
        (&with["cutoffs_translation"], &without["cutoffs_translation"]),
        (&json!(2), &json!(0))
    );
}

#[test]
fn plots_are_labelled_with_exact_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plot.svg");
    for (arguments, label) in [
        (&["value", "{3||2|-1/2}"][..], "mean 2, temperature 1"),
        (&["value", "^<2>"], "Thermograph of ^&lt;2&gt;"),
        (&["sums", "bounds", "{0|-1}", "{2|1/2}"], "-1/2"),
        (&["sums", "bounds"], "straddles"),
        (&["sums", "lookup"], "stops+outcome"),
        (&["sums", "companions"], "separating"),
        (&["sums", "companions", "0", "*"], "share a word"),
    ] {
        run(&[arguments, &["--plot", path.to_str().unwrap()]].concat()).expect_status(0);
        assert!(std::fs::read_to_string(&path).unwrap().contains(label), "{arguments:?}");
    }
}
