//! `domineering census`.

use std::collections::BTreeSet;

use lastmove::games::domineering::Evaluator;

use crate::common::{self, data, read_tsv};
use crate::plain::Plain;
use crate::{assert_matches, column, fields, new_values, rows, run};

#[test]
fn totals_to_eleven_cells_are_the_known_ones() {
    let (rows, expected) =
        (rows("census --max-cells 11"), read_tsv(data("domineering/region-counts.tsv")));
    assert_eq!(rows.len(), expected.len());
    for (row, record) in rows.iter().zip(expected) {
        let known = "cells regions numbers distinct_values max_temperature L R N P".split(' ');
        let known: Vec<&str> = known.map(|field| record[field].as_str()).collect();
        assert_eq!(
            fields(row, "cells regions numbers values max_temperature L R N P"),
            known.join(" ")
        );
    }
}

#[test]
fn the_listing_to_eight_cells_is_the_known_one() {
    let (rows, expected) =
        (rows("census --max-cells 8 --list"), read_tsv(data("domineering/regions-8.tsv")));
    assert_eq!(rows.len(), 1042);
    let values = new_values();
    for (row, record) in rows.iter().zip(expected) {
        assert_eq!(fields(row, "grid cells"), format!("{} {}", record["grid"], record["cells"]));
        assert_matches(&values, row, &record);
    }
}

#[test]
fn every_region_to_ten_cells_has_the_value_of_the_plain_search() {
    let values = new_values();
    let (mut plain, evaluator) = (Plain::new(&values), Evaluator::new(&values));
    let rows = rows("census --max-cells 10 --list");
    assert_eq!(BTreeSet::from_iter(column(&rows, "grid")).len(), 12_871);
    for (grid, value) in column(&rows, "grid").iter().zip(column(&rows, "value")) {
        let (board, value) = (grid.parse().unwrap(), values.parse(&value).unwrap());
        assert_eq!(plain.value(&board), value, "{grid}");
        assert_eq!(evaluator.value(&board).unwrap(), value, "{grid}");
    }
}

#[test]
fn shortcuts_and_threads_do_not_change_the_totals() {
    let expected = rows("census --max-cells 9 --threads 1");
    for flags in
        ["--without all", "--without symmetry", "--without bridges,dominated", "--threads 3"]
    {
        assert_eq!(rows(&format!("census --max-cells 9 {flags}")), expected, "{flags}");
    }
}

#[test]
fn a_listing_is_filtered_by_temperature_or_by_value() {
    let (hottest, totals) =
        (rows("census --max-cells 8 --where temperature>=3/2"), rows("census --max-cells 8"));
    let greatest = column(&hottest, "grid").into_iter().max().unwrap();
    assert_eq!(fields(&totals[7], "at_max hottest"), format!("{} {greatest}", hottest.len()));

    let mut switches = read_tsv(data("domineering/regions-8.tsv"));
    switches.retain(|record| record["value"] == "{1|-1}");
    let grids: Vec<String> = switches.into_iter().map(|record| record["grid"].clone()).collect();
    assert_eq!(column(&rows("census --max-cells 8 --value {2|0}-1"), "grid"), grids);
}

/// Checks that two shards of `command` merge to its rows, and that a checkpoint of a smaller bound
/// resumes to them.
pub fn assert_shards_and_checkpoints_agree(command: &str, max_cells: usize) {
    let folder = tempfile::tempdir().unwrap();
    let [one, two, resumed] =
        ["one", "two", "resumed"].map(|name| folder.path().join(name).display().to_string());
    let whole = format!("{command} --max-cells {max_cells}");
    let expected = rows(&whole);
    assert_ne!(rows(&format!("{whole} --shard 1/2 --checkpoint {one}")), expected);
    rows(&format!("{whole} --shard 2/2 --checkpoint {two}"));
    assert_eq!(common::rows(&["merge", &two, &one]), expected);
    rows(&format!("{command} --max-cells {} --checkpoint {resumed}", max_cells - 2));
    assert_eq!(rows(&format!("{whole} --checkpoint {resumed}")), expected);
}

#[test]
fn shards_and_checkpoints_give_the_rows_of_the_whole() {
    assert_shards_and_checkpoints_agree("census", 11);
}

#[test]
fn a_bound_or_a_budget_that_cannot_do_is_refused_at_once() {
    run("census --max-cells 21").expect_error(2, "limit of 20 cells");
    run("census --max-cells 0").expect_error(2, "at least one cell");
    run("census --max-cells 4 --value {1|").expect_error(2, "--value");
    // The table of the second would fit, but not with its values.
    for arguments in [
        "census --max-cells 20 --memory 1GiB",
        "census --max-cells 16 --memory 128MiB",
        "readings --max-cells 16 --memory 256MiB",
        "sweep --max-cells 16 --memory 2GiB",
    ] {
        assert_eq!(run(arguments).expect_error(3, "needs at least").stdout, "", "{arguments}");
    }
}
