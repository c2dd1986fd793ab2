use std::path::PathBuf;

use parquet::file::reader::FileReader;
use serde_json::json;
use tempfile::TempDir;

use crate::common::parquet::{manifest, open, rows};
use crate::common::{Json, Ran, run, spelt};

/// Runs `command` with a Parquet file as its output.
fn written(command: &str) -> (Ran, PathBuf, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.parquet");
    let words = Vec::from_iter(command.split(' ').chain(["--output", path.to_str().unwrap()]));
    (run(&words), path, folder)
}

fn size_of_fraction(text: &str) -> f64 {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    above.parse::<f64>().unwrap() / below.parse::<f64>().unwrap()
}

#[test]
fn every_command_writes_the_rows_of_its_json() {
    const FRACTIONS: &str = "left_stop right_stop mean temperature max_temperature largest_step \
                             left_min left_max right_min right_max";
    // These may be a user's own names, and so are text even where they look like numbers.
    const NAMES: &str = "start vertices play winning_moves cycle_rank";
    for command in [
        "sylver solve 9 10 12 --all --line --stats --timeout 1h --threads 1",
        "sylver solve 8 30 34 --to 9 --threads 1",
        "sylver sweep 4 6 --to 15 --threads 1",
        "sylver census --max-genus 9 --stats --threads 1",
        "sylver census --max-genus 12 --list",
        "sylver census --max-frobenius 12 --count-only --by frobenius",
        "sylver orders --max-genus 7 --details --against smallest --search finish,proof,pn",
        "sylver orders --max-genus 6 --by position --details --against smallest",
        "sylver orders --max-genus 9 --by exception",
        "sylver orders 5 7 --by move",
        "sylver orders --expressions",
        "sylver tune --max-genus 8 --order move+?*history --evaluations 4",
        "geography solve E?ow CV --threads 1",
        "geography solve E?ow --start 1 --line --threads 1",
        "geography census --max-vertices 5 --by edges",
        "geography census --vertices 6 --list",
        "geography criteria --max-vertices 5 --predict degree>1",
        "geography criteria --max-vertices 5 --predict degree>1 --list",
        "geography profiles --max-vertices 6",
        "geography profiles --max-vertices 5 --list",
        "geography profiles ECqg --level 1",
        "geography orders --max-vertices 4 --by move",
        "geography random --vertices 6 --count 3",
        "domineering solve 3x4 2x2 --first left --plus 1 --threads 1",
        "domineering value 3x4 2x5 --stats --threads 1",
        "domineering census --max-cells 7",
        "domineering census --max-cells 8 --list",
        "domineering census --max-cells 8 --list --sort -temperature --columns mean,grid",
        "domineering readings --max-cells 8",
        "domineering readings --max-cells 7 --values all --list",
        "domineering sweep --max-cells 7",
        "domineering sweep --max-cells 7 --list",
        "domineering sweep .....|#.###|#.### --at 1,2",
        "value --day 2 --options --compare 0",
        "value 2x3+1/2 --winning-moves",
        "sums bounds",
        "sums bounds --list",
        "sums bounds {2|0} {0|-1/2}",
        "sums lookup",
        "sums lookup --list",
        "sums companions",
        "sums companions --list",
    ] {
        let (ran, path, _folder) = written(command);
        let plain = run(&Vec::from_iter(command.split(' ').chain(["--format", "json"])));
        let status = plain.status;
        assert_eq!(ran.status, status, "{ran:?}");
        assert_eq!(manifest(&path)["exit_status"], status);
        let (typed, plain) = (rows(&path), plain.rows());
        assert!(!plain.is_empty() && typed.len() == plain.len(), "{command}");
        for (mut typed, plain) in typed.into_iter().zip(plain) {
            let typed = typed.as_object_mut().unwrap();
            for (name, expected) in plain.as_object().unwrap() {
                let (found, is_among) = (typed.remove(name).unwrap(), |names: &str| {
                    names.split(' ').any(|it| it == name)
                });
                if is_among(FRACTIONS) {
                    let size = expected.as_str().map(size_of_fraction);
                    assert_eq!(
                        typed.remove(&format!("{name}_decimal")),
                        Some(json!(size)),
                        "{command}: {name}"
                    );
                }
                let is_same = match expected.as_f64() {
                    _ if name.ends_with("seconds") => found.is_f64() == expected.is_number(),
                    _ if is_among(NAMES) && command.starts_with("geography") => {
                        spelt(&found) == spelt(expected)
                    }
                    _ if name == "move" => spelt(&found) == spelt(expected),
                    Some(number) => found
                        .as_f64()
                        .is_some_and(|found| (found - number).abs() <= 1e-12 * number.abs()),
                    None => found == *expected,
                };
                assert!(is_same, "{command}: {name} is {found}, not {expected}");
            }
            assert!(typed.is_empty(), "{command}: {typed:?}");
        }
    }
}

#[test]
fn a_file_without_rows_has_the_columns_of_one_with_rows() {
    for command in
        ["domineering census --max-cells 4", "sylver census --max-genus 4", "sylver orders 5 7"]
    {
        let [all, none] = ["true", "false"].map(|condition| {
            let (ran, path, _folder) = written(&format!("{command} --where {condition}"));
            assert_eq!(rows(&path).is_empty(), condition == "false", "{ran:?}");
            open(&path).metadata().file_metadata().schema().clone()
        });
        assert_eq!(all, none, "{command}");
    }
}

#[test]
fn a_small_budget_makes_more_row_groups_and_the_same_rows() {
    let [small, large] = ["40MiB", "1GiB"].map(|memory| {
        let (ran, path, _folder) =
            written(&format!("sylver census --max-genus 21 --list --memory {memory}"));
        ran.expect_status(0);
        (open(&path).num_row_groups(), rows(&path))
    });
    assert!(small.0 > 1 && large.0 == 1, "{} groups", small.0);
    assert!(small.1 == large.1 && small.1.len() == 155_335);
}

#[test]
fn the_manifest_is_in_the_metadata_and_tells_a_run_that_was_cut_short() {
    let (ran, path, _folder) = written("sylver census --max-genus 60 --memory 64MiB");
    ran.expect_error(3, "this needs at least");
    let manifest = manifest(&path);
    assert_eq!(
        (&manifest["exit_status"], &manifest["command"][2]),
        (&Json::from(3), &Json::from("census"))
    );
    assert_eq!(rows(&path).len(), 20);
}

#[test]
fn a_name_and_a_format_that_disagree_are_refused() {
    let (ran, path, folder) = written("sylver solve 5 7 --format csv");
    ran.expect_error(2, "a .parquet file holds Parquet");
    assert!(!path.exists());
    let text = folder.path().join("rows.csv");
    run(&["value", "1", "--format", "parquet", "--output", text.to_str().unwrap()])
        .expect_error(2, "name a .parquet file");
    written("completions bash").0.expect_error(2, "no rows for Parquet");
}
