//! Tables of known values.

use lastmove::values::{Spelling, Values};

use crate::common::{data, outside, read_tsv};
use crate::{context, parse};

/// Asserts one field of `expression`. Games are compared as values.
fn check(values: &Values, expression: &str, field: &str, expected: &str) {
    let g = parse(values, expression);
    let described = values.describe(g, Spelling::Display).unwrap();
    let canonical = |text: &str| values.display(parse(values, text)).unwrap();
    let (found, expected) = match field {
        "value" => (described.value, canonical(expected)),
        "atomic_weight" if expected.is_empty() => {
            (described.atomic_weight.unwrap_or_default(), String::new())
        }
        "atomic_weight" => (described.atomic_weight.unwrap(), canonical(expected)),
        "outcome" => (described.outcome.to_string(), expected.to_owned()),
        "left_stop" => (described.left_stop.to_string(), expected.to_owned()),
        "right_stop" => (described.right_stop.to_string(), expected.to_owned()),
        "mean" => (described.mean.to_string(), expected.to_owned()),
        "temperature" => (described.temperature.to_string(), expected.to_owned()),
        "birthday" => (described.birthday.to_string(), expected.to_owned()),
        _ => panic!("no field {field}"),
    };
    assert_eq!(found, expected, "{field} of lastmove value '{expression}'");
}

/// Asserts that `text` is how its value is displayed, but for the order of options.
fn check_spelling(values: &Values, text: &str) {
    let displayed = values.display(parse(values, text)).unwrap();
    let [mut found, mut expected] = [&displayed, text].map(|text| text.as_bytes().to_vec());
    found.sort_unstable();
    expected.sort_unstable();
    assert!(found == expected, "{text} is displayed as {displayed}");
}

#[test]
fn every_value_of_day_3_has_its_known_measures_and_spelling() {
    let values = context();
    for record in read_tsv(data("values/day3.tsv")) {
        check_spelling(&values, &record["value"]);
        for (field, expected) in &record {
            check(&values, &record["value"], field, expected);
        }
    }
}

#[test]
#[ignore = "needs the outside cases"]
fn outside_cases_of_other_programs_hold() {
    let values = context();
    for record in read_tsv(outside("values/peer-cases.tsv")) {
        check(&values, &record["expression"], &record["property"], &record["expected"]);
        if record["property"] == "value" && record["source"].starts_with("cgsuite") {
            check_spelling(&values, &record["expected"]);
        }
    }
}
