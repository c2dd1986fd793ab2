//! The language of `--where` and `--predict`.

use lastmove::report::{Cell, Row};
use lastmove::search::Condition;
use num_rational::Ratio;
use proptest::prelude::*;

use crate::common::seeded;

fn ask(text: &str) -> Result<bool, String> {
    let row = Row::new()
        .with("genus", 12_u32)
        .with("outcome", "N")
        .with("value", "{2|0}")
        .with("temperature", "-3/2")
        .with("winning_moves", vec![8_u32, 13])
        .with("complete", true)
        .with("ratio", 2.5)
        .with("weight", Cell::Null);
    Condition::parse(text)
        .and_then(|condition| condition.holds(&row))
        .map_err(|error| error.to_string())
}

#[test]
fn true_conditions_hold_and_their_negations_do_not() {
    for text in [
        "1 + 2 * 3 == 7 and (1 + 2) * 3 = 9 and 7 - 2 - 1 == 4 and 8 / 4 / 2 == 1",
        "1/3 + 1/6 == 0.5 && -7 % 3 == 2 && floor(temperature) == -2",
        "temperature == −3/2 and temperature ≤ '-1' and abs(temperature) > 1.49",
        "outcome == N and outcome != 'P' and outcome and value == \"{2|0}\" and '|' in value",
        "8 in winning_moves and not 9 in winning_moves and length(winning_moves) == 2",
        "winning_moves == '8 13' and complete == true and ratio == 5/2",
        "weight == null and genus / 0 == null and not (weight < 1 or weight >= 1 or value > 0)",
        "true or false and false",
        "min(4, genus, 3, 9) == 3 and max(4, genus, 3) == 12",
        "if(genus % 2, P, N)",
    ] {
        assert_eq!(ask(text), Ok(true), "{text}");
        assert_eq!(ask(&format!("!({text})")), Ok(false), "{text}");
    }
}

#[test]
fn a_bad_condition_gets_its_column_and_cause() {
    for (text, message) in [
        ("gneus > 3", "column 1: unknown field `gneus`: did you mean `genus`?"),
        (
            "value == temperatur",
            "column 10: unknown field `temperatur`: did you mean `temperature`?",
        ),
        ("outcom == N", "did you mean `outcome`?"),
        ("zzz", "the choices are genus, outcome"),
        ("1 < genus < 20", "column 11: comparisons do not chain"),
        ("genus > ", "column 9: the expression ends"),
        ("(genus", "column 1: this bracket is never closed"),
        ("genus)", "column 6: this bracket was never opened"),
        ("genus 3", "column 7: expected an operator"),
        ("genus, 3", "column 6: a condition is one expression"),
        ("value == {2|0}", "column 10: unexpected character '{'"),
        ("value == '*", "column 10: this quote is never closed"),
        ("flor(genus)", "did you mean `floor`?"),
        ("if(1, 2)", "`if` takes a condition and two values"),
        ("value", "expected yes or no"),
        ("99999999999999999999999 * 99999999999999999999999", "limit of 127 bits"),
        ("-(-170141183460469231731687303715884105727 - 1)", "limit of 127 bits"),
        ("abs(-85070591730234615865843651857942052864 * 2)", "limit of 127 bits"),
        ("floor(-170141183460469231731687303715884105727 / 3) * 4", "limit of 127 bits"),
    ] {
        let error = ask(text).unwrap_err();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn the_limits_on_length_and_nesting_are_exact() {
    let nested = |depth| format!("{}0{} == {depth}", "(1+".repeat(depth), ")".repeat(depth));
    assert_eq!(ask(&nested(10_000)), Ok(true));
    assert!(ask(&nested(10_001)).unwrap_err().contains("10,000"));
    assert_eq!(ask(&format!("{}1", "-".repeat((1 << 20) - 1))), Ok(true));
    assert!(ask(&format!("{}1", "-".repeat(1 << 20))).unwrap_err().contains("1 MB"));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn fractions_agree_with_an_independent_library(a in -99..99_i64, b in 1..99_i64, c in -99..99_i64, d in 1..99_i64) {
        let (left, right) = (Ratio::new(a, b), Ratio::new(c, d));
        prop_assert_eq!(ask(&format!("{a}/{b} < {c}/{d}")), Ok(left < right));
        prop_assert_eq!(ask(&format!("{a}/{b} * ({c}/{d}) - {c}/{d} == '{}'", left * right - right)), Ok(true));
    }

    #[test]
    fn any_text_gets_an_answer_or_an_error_that_says_something(text in "(genus|value|if|min|not|[-+*/%(),<=!' 0-9.é]){0,12}") {
        prop_assert_ne!(ask(&text), Err(String::new()));
    }
}
