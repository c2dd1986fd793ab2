//! Game values, their notation, and the studies of sums.

#[path = "../common/mod.rs"]
mod common;

mod arithmetic;
mod known;
mod limits;
mod notation;
mod plain;

use lastmove::run::Run;
use lastmove::values::{Value, Values};

fn context() -> Values {
    Values::new(&Run::new())
}

#[track_caller]
fn parse(values: &Values, text: &str) -> Value {
    values.parse(text).unwrap_or_else(|error| panic!("lastmove value '{text}': {error}"))
}
