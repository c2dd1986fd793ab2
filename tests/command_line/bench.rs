//! `lastmove bench`: its signatures, repeats and baselines.

use std::fs;

use crate::common::{Json, data, rows, run, run_with_input, spelt};

fn signature(row: &Json) -> String {
    format!("{},{}", spelt(&row["workload"]), row["signature"])
}

fn number(row: &Json, name: &str) -> f64 {
    row[name].as_f64().unwrap_or_else(|| panic!("no {name} in {row}"))
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() < 0.01, "{found} is not {expected}");
}

/// A refactoring keeps the signatures. docs/profiling.md says how to record a change of search.
#[test]
fn the_signatures_of_the_searches_are_those_on_record() {
    let recorded = fs::read_to_string(data("command_line/signatures.csv")).unwrap();
    let recorded = Vec::from_iter(recorded.lines().skip(1));
    assert_eq!(Vec::from_iter(rows(&["bench"]).iter().map(signature)), recorded);
    assert!(!recorded.iter().any(|line| line.ends_with(",0")), "a workload counts nothing");

    let solves = ["bench", "sylver-solve", "sylver-count", "geography-solve", "domineering-solve"];
    for row in rows(&[&solves[..], &["--simd", "portable"]].concat()) {
        assert!(recorded.contains(&&*signature(&row)), "{row} on the portable back end");
    }
}

#[test]
fn a_saved_baseline_holds_what_was_printed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("before.json");
    let command = ["bench", "sylver-periodic", "domineering-value", "value"];
    let saved =
        rows(&[&command[..], &["--repeats", "3", "--save", path.to_str().unwrap()]].concat());
    let again = rows(&[&command[..], &["--baseline", path.to_str().unwrap()]].concat());
    assert_eq!((saved.len(), again.len()), (3, 3));
    for (saved, again) in saved.iter().zip(&again) {
        // No repeat profits from what an earlier one has learnt.
        assert_eq!(again["baseline_signature"], again["signature"]);
        assert_eq!(again["baseline_seconds"], saved["seconds"]);
        let times =
            ["seconds_least", "seconds", "seconds_greatest"].map(|name| number(saved, name));
        assert!(times.is_sorted(), "{saved}");
        assert_near(number(saved, "states_per_second") * times[1], number(saved, "signature"));
    }
    assert!((0.01..=1.0).contains(&number(&saved[0], "load")) && saved[2]["load"].is_null());
}

#[test]
fn a_baseline_of_version_1_is_compared_with() {
    let path = data("command_line/baseline-1.json");
    let command = ["bench", "sylver-periodic", "value", "--repeats", "2", "--baseline"];
    let found = rows(&[&command[..], &[path.to_str().unwrap()]].concat());
    let [lacking, value] = &found[..] else { panic!("{found:?}") };
    assert!(lacking["ratio"].is_null() && lacking["baseline_signature"].is_null(), "{lacking}");
    assert_eq!(value["baseline_signature"], 1234);
    for (ratio, seconds, then) in [
        ("ratio", "seconds", 2.0),
        ("ratio_least", "seconds_greatest", 1.0),
        ("ratio_greatest", "seconds_least", 4.0),
    ] {
        assert_near(number(value, ratio) * number(value, seconds), then);
    }
}

#[test]
fn a_file_that_is_no_baseline_is_refused_before_the_work() {
    let sample = fs::read_to_string(data("command_line/baseline-1.json")).unwrap();
    for (file, message) in [
        ("workload,signature,seconds\n", "not a file from `bench --save`"),
        ("{\"format_version\": 1}", "missing field `workloads`"),
        ("{\"format_version\": 2}", "its format has version 2"),
        (&sample.replace("4.0", "0.5"), "the times of value"),
    ] {
        run_with_input(&["bench", "--long", "--baseline", "-"], file).expect_error(2, message);
    }
}

#[test]
fn a_run_that_does_not_finish_keeps_the_old_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("before.json");
    fs::write(&path, "old").unwrap();
    let name = path.to_str().unwrap();
    let short = ["bench", "value", "long-sylver-solve", "--memory", "128MiB", "--format", "json"];
    let ran = run(&[&short[..], &["--save", name]].concat()).expect_error(3, "MiB");
    assert_eq!(ran.rows().len(), 1);
    run(&["bench", "--save", name, "--baseline", name]).expect_error(2, "would overwrite");
    assert_eq!(fs::read_to_string(path).unwrap(), "old");
}
