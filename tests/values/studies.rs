//! `lastmove sums`, against published figures and those of an independent program.

use lastmove::search::Outcome;
use lastmove::sums::{Reading, Verdict};
use serde_json::json;

use crate::common::{Json, Random, row, rows, run, run_with_input, spelt};
use crate::plain::{ALL_SMALL, ORDINARY, random_game};
use crate::{context, parse};

/// The named fields of each row, with spaces between them.
fn fields(rows: &[Json], names: &str) -> Vec<String> {
    let line =
        |row: &Json| names.split(' ').map(|name| spelt(&row[name])).collect::<Vec<_>>().join(" ");
    rows.iter().map(line).collect()
}

#[test]
fn the_bounds_settle_the_known_counts_and_are_never_wrong() {
    let counts = "entry sums open settled on_nought level straddles";
    for (days, entries, with_rules) in [
        (
            "2,2",
            &[
                "L+R 72 72 44 28 28 0",
                "L+N 108 108 62 46 42 0",
                "R+N 108 108 62 46 42 0",
                "N+N 81 81 8 73 65 0",
                "L+L 36 0 0 0 0 0",
                "all 484 369 176 193 177 0",
            ][..],
            "182 210 216 0",
        ),
        (
            "2,3",
            &[
                "L+R 2604 2604 1178 1414 1370 12",
                "L+N 8187 8187 4017 4052 3541 118",
                "N+N 9351 9351 1285 7698 6698 368",
                "all 32428 28329 10497 17216 15150 616",
            ],
            "10581 12934 13022 0",
        ),
        ("3,3", &["all 2172676 2075551 384382 1554215 1263297 136954"], "385472 473610 474800 0"),
    ] {
        let found = rows(&["sums", "bounds", "--days", days]);
        let lines = fields(&found, counts);
        assert!(entries.iter().all(|entry| lines.contains(&entry.to_string())), "{lines:?}");
        assert_eq!(fields(&found[10..], "by_weight by_marks by_both wrong"), [with_rules]);
        if days == "3,3" {
            let outcomes = fields(&found[10..], "outcome_l outcome_r outcome_n outcome_p");
            assert_eq!(outcomes, ["653173 653173 864856 1474"]);
        }
    }
}

#[test]
fn a_listing_gives_the_sums_behind_a_count() {
    let settled = rows(&["sums", "bounds", "--where", "reading == settled and entry == \"N+N\""]);
    assert_eq!(settled.len(), 8);
    assert!(settled.iter().all(|sum| sum["first"] == "+-1" || sum["second"] == "+-1"));
    let (values, all) = (context(), rows(&["sums", "bounds", "--list"]));
    assert_eq!(all.len(), 484);
    for sum in &all {
        let value = parse(&values, sum["value"].as_str().unwrap());
        let (left, right) = values.stops(value);
        let truth = format!("{} {left} {right}", values.outcome(value));
        assert_eq!(fields(std::slice::from_ref(sum), "outcome left_stop right_stop"), [truth]);
    }
}

#[test]
fn single_sums_have_their_published_readings() {
    for (first, second, expected) in [
        ("{2|0}", "{0|-1}", "1 2 -1 0 L level"),
        ("{1|0}", "{0|-1}", "0 1 -1 0 P level"),
        ("+-1", "+-1", "0 2 -2 0 P level"),
        ("-1", "1*", "0 0 0 0 N level"),
        ("-1", "1", "0 0 0 0 P level"),
        ("{1|0}", "{1|0}", "1 2 0 1 L slack"),
        ("{0|-1}", "{2|1/2}", "1 2 -1/2 1/2 L straddles"),
    ] {
        let found = rows(&["sums", "bounds", first, second]);
        assert_eq!(
            fields(&found, "left_min left_max right_min right_max outcome reading"),
            [expected]
        );
    }
    run(&["sums", "bounds", "1"]).expect_error(2, "two parts");
    run(&["sums", "bounds", "1", "x"]).expect_error(2, "part 2, column 1");
}

#[test]
fn no_rule_is_wrong_about_a_sum_of_many_parts() {
    let (values, mut random, mut settled) = (context(), Random::new(5), [0; 3]);
    for case in 0..3000 {
        let (leaves, count) = ([ORDINARY, ALL_SMALL][case % 2], 2 + random.below(3));
        let texts: Vec<String> = (0..count).map(|_| random_game(&mut random, leaves, 1)).collect();
        let parts: Vec<_> = texts.iter().map(|text| parse(&values, text)).collect();
        let reading = Reading::new(&values, &parts).unwrap();
        let (left, right) = values.stops(parse(&values, &texts.join(" + ")));
        assert!(reading.left_range().contains(&left) && reading.right_range().contains(&right));
        for (rule, settled) in ["by_stops", "by_marks", "by_both"].into_iter().zip(&mut settled) {
            let said = [Outcome::L, Outcome::R, Outcome::N, Outcome::P]
                .into_iter()
                .find(|outcome| reading.row().get(rule) == Some(&outcome.name().into()));
            assert!(said.is_none_or(|said| said == reading.outcome()), "{rule} on {texts:?}");
            *settled += usize::from(said.is_some());
            assert!(said.is_some() || reading.verdict() != Verdict::Settled);
        }
    }
    assert!(0 < settled[0] && settled[0] < settled[1] && settled[1] < settled[2], "{settled:?}");
}

#[test]
fn each_summary_leaves_the_known_count_undecided() {
    let extra = "stops+atomic_weight,marked_stops,marked_stops+atomic_weight";
    for (days, expected) in [
        ("2,2", "4 369, 10 191, 15 136, 13 150, 17 96, 22 0, 12 159, 17 96, 19 60"),
        (
            "2,3",
            "4 28329, 36 19036, 45 16402, 55 17017, 69 14502, 1474 0, 47 18754, 70 15033, 87 14711",
        ),
        (
            "3,3",
            "4 2075551, 36 1715673, 45 1607940, 55 1487872, 69 1401954, 1474 0, 47 1706075, 70 1558785, 87 1550689",
        ),
    ] {
        let mut found = rows(&["sums", "lookup", "--days", days]);
        found.extend(rows(&["sums", "lookup", "--days", days, "--summary", extra]));
        assert_eq!(fields(&found, "classes undecided").join(", "), expected);
    }
    run(&["sums", "lookup", "--summary", "stops+heat"]).expect_error(2, "`heat`");
}

#[test]
fn an_undecided_sum_has_a_rival_with_another_outcome() {
    let values = context();
    let outcome = |sum: &Json| values.outcome(parse(&values, sum.as_str().unwrap())).name();
    let command = ["sums", "lookup", "--summary", "stops+mean+temperature+outcome"];
    let total = row(&command);
    assert_ne!(outcome(&total["witness"]), outcome(&total["rival"]));
    let undecided = rows(&[&command[..], &["--where", "undecided"]].concat());
    assert_eq!(undecided.len(), 96);
    for sum in undecided {
        assert!(
            sum["rival_outcome"] == outcome(&sum["rival"])
                && sum["rival_outcome"] != sum["outcome"]
        );
    }
}

#[test]
fn one_set_of_four_companions_separates_day_2_and_only_all_22_day_3() {
    let sizes = fields(&rows(&["sums", "companions", "--day", "2"]), "size sets separating");
    assert_eq!(sizes, ["1 22 0", "2 231 0", "3 1540 0", "4 7315 1"]);
    assert_eq!(row(&["sums", "companions", "--list"])["companions"], json!(["0", "-1", "1", "*"]));
    let sizes = fields(&rows(&["sums", "companions", "--day", "3"]), "size sets separating");
    assert_eq!(sizes[20..], ["21 22 0", "22 1 1"]);
}

#[test]
fn given_companions_give_each_value_a_word() {
    let command = ["sums", "companions", "0", "-1", "1", "*"];
    let words = fields(&rows(&[&command[..], &["--list"]].concat()), "value word");
    assert!(words.contains(&"* NRLP".to_owned()) && words.contains(&"^* NRLL".to_owned()));
    assert_eq!(rows(&[&command[..], &["--day", "3"]].concat()).len(), 22);
}

#[test]
fn a_pool_from_a_file_counts_each_value_once() {
    let day_2 = run(&["value", "--day", "2", "--format", "csv"]).stdout.repeat(2);
    let ran = run_with_input(&["sums", "bounds", "--pool", "-", "--format", "json"], day_2);
    assert_eq!(
        ran.expect_error(0, "left out: 22").rows(),
        rows(&["sums", "bounds", "--days", "2"])
    );
    run_with_input(&["sums", "lookup", "--pool", "-"], "").expect_error(2, "no values");
    run_with_input(&["sums", "companions", "--pool", "-"], "1\n{\n").expect_error(2, "line 2");
}

#[test]
fn a_study_resumes_from_its_checkpoint_and_refuses_another_pool() {
    for study in ["bounds", "lookup"] {
        let folder = tempfile::tempdir().unwrap();
        let command =
            |days| ["sums", study, "--days", days, "--checkpoint", folder.path().to_str().unwrap()];
        let expected = rows(&["sums", study, "--days", "2,3", "--threads", "1"]);
        assert_eq!([rows(&command("2,3")), rows(&command("2,3"))], [expected.clone(), expected]);
        run(&command("3,2")).expect_error(1, "another job");
    }
}
