//! Published results for positions with gcd above 1.

use std::time::Duration;

use lastmove::games::sylver::{Position, Solution, SolveOptions, solve};
use lastmove::run::Run;
use lastmove::search::Outcome;

use crate::common::{self, Record};
use crate::files::{of_sylver, one_thread, proved};

/// The time that a row gets which is beyond easy reach. It may stay unknown, but may not disagree.
const GLANCE: Duration = Duration::from_millis(40);

/// Checked rows that take a second or more in a test build, and so get only a glance.
const SLOW: &str = "8 34 36 62, 12 26 34 40 42, 16 20 28 30 42, 16 20 28 38 50, 16 20 30 34 38 42, \
    16 20 30 34 44, 16 22, 16 36, 16 90, 16 156, 18 24 28 30 40 50";

/// The rows that are checked and quick, or else all the others.
fn records(are_quick: bool) -> Vec<(Position, Record)> {
    let records = common::read_tsv(common::outside("sylver/published.tsv")).into_iter();
    let parsed = records.map(|record| (record["generators"].parse::<Position>().unwrap(), record));
    let is_quick = |record: &Record| {
        record["checked"] == "yes" && SLOW.split(", ").all(|slow| slow != record["generators"])
    };
    parsed
        .filter(|(position, record)| position.gcd() > 1 && is_quick(record) == are_quick)
        .collect()
}

fn solved(position: &Position, record: &Record, run: &Run) -> Solution {
    let mut options = SolveOptions::default();
    options.all = record["complete"] == "yes";
    let solution = solve(position, &options, run).unwrap();
    let moves: Vec<u32> = record["winning_moves"].split(' ').flat_map(str::parse).collect();
    if solution.outcome != Outcome::Unknown {
        assert_eq!(solution.outcome.name(), record["outcome"], "{position}");
    }
    if options.all && solution.complete {
        assert_eq!(solution.winning_moves, moves, "{position}");
    }
    solution
}

#[test]
#[ignore = "needs the outside cases"]
fn outside_checked_positions_are_decided_and_agree() {
    let records = records(true);
    assert!(records.len() > 50);
    for (position, record) in records {
        let solution = solved(&position, &record, &one_thread());
        assert_ne!(solution.outcome, Outcome::Unknown, "{position}");
        assert!(solution.complete || record["complete"] == "no", "{position}");
        if solution.stats.states < 5000 {
            assert_eq!(proved(&of_sylver(&position.to_string(), &one_thread())), record["outcome"]);
        }
    }
}

#[test]
#[ignore = "needs the outside cases"]
fn outside_other_positions_agree_or_stay_unknown() {
    let records = records(false);
    assert!(records.len() > 20);
    for (position, record) in records {
        solved(&position, &record, &one_thread().with_timeout(GLANCE));
    }
}
