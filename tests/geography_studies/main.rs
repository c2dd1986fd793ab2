//! The graph generator, the geography census, and the studies of criteria and profiles.

#![cfg(feature = "cli")]

mod census;
#[path = "../common/mod.rs"]
mod common;
mod criteria;
mod generator;
mod plain;
mod profiles;

use common::{Json, Ran, Record, data, read_tsv, run_with_input, spelt};

/// Runs `lastmove geography` with these words, for JSON rows.
fn geography(words: &[&str], input: &str) -> Ran {
    run_with_input(&[&["geography"], words, &["--format", "json"]].concat(), input)
}

/// The rows of a command that must succeed. Its words are separated by spaces.
#[track_caller]
fn rows(command: &str) -> Vec<Json> {
    rows_of(command, "")
}

#[track_caller]
fn rows_of(command: &str, input: &str) -> Vec<Json> {
    geography(&command.split(' ').collect::<Vec<_>>(), input).expect_status(0).rows()
}

fn expected(table: &str) -> Vec<Record> {
    read_tsv(data("geography_studies").join(table))
}

/// Asserts that `rows` have every field of `records`, with the same content.
#[track_caller]
fn assert_table(rows: &[Json], records: &[Record]) {
    assert_eq!(rows.len(), records.len());
    for (row, record) in rows.iter().zip(records) {
        for (field, value) in record {
            assert_eq!(&spelt(&row[field]), value, "{field} of {row}");
        }
    }
}

#[track_caller]
fn column(rows: &[Json], field: &str) -> Vec<u64> {
    rows.iter().map(|row| row[field].as_u64().unwrap()).collect()
}

/// The graphs of starts-6.tsv, one a line.
fn graphs_up_to_six_vertices() -> String {
    let firsts =
        expected("../geography/starts-6.tsv").into_iter().filter(|start| start["start"] == "0");
    firsts.map(|start| format!("{}\n", start["graph6"])).collect()
}
