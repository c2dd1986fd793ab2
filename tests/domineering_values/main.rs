//! Values of Domineering boards, the census of regions, readings and sweeps.

#![cfg(feature = "cli")]

mod census;
#[path = "../common/mod.rs"]
mod common;
mod plain;
mod readings;
mod sum;
mod sweep;
mod value;

use common::Json;
use lastmove::run::Run;
use lastmove::values::Values;

fn new_values() -> Values {
    Values::new(&Run::new().with_threads(1))
}

/// The JSON rows of `lastmove domineering` with these arguments, which are split at spaces.
#[track_caller]
fn rows(arguments: &str) -> Vec<Json> {
    run(&format!("{arguments} --format json")).expect_status(0).rows()
}

fn run(arguments: &str) -> common::Ran {
    common::run(&["domineering"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>())
}

/// One field of each row.
fn column(rows: &[Json], field: &str) -> Vec<String> {
    rows.iter().map(|row| common::spelt(&row[field])).collect()
}

/// Some fields of one row, between spaces.
fn fields(row: &Json, names: &str) -> String {
    names.split(' ').map(|name| common::spelt(&row[name])).collect::<Vec<_>>().join(" ")
}

/// Checks the fields of `row` that a table of results has too.
#[track_caller]
fn assert_matches(values: &Values, row: &Json, expected: &common::Record) {
    let (grid, value) = (&expected["grid"], row["value"].as_str().unwrap());
    assert_eq!(values.parse(value).unwrap(), values.parse(&expected["value"]).unwrap(), "{grid}");
    for field in ["outcome", "left_stop", "right_stop", "temperature"] {
        assert_eq!(row[field], expected[field], "{field} of {grid}");
    }
}
