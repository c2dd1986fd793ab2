use serde_json::json;

use crate::common::{self, row, run, run_with_input, spelt};

#[test]
fn a_row_has_the_documented_fields() {
    let row = row(&["sylver", "solve", "{12,", "10,", "9,", "19}", "--all"]);
    let fields = ["generators", "frobenius", "genus", "outcome", "winning_moves", "complete"];
    let expected = json!([[9, 10, 12], 35, 18, "N", [11, 13, 14, 17], true]);
    assert_eq!(json!(fields.map(|field| &row[field])), expected);
    assert!(row["states"].is_u64() && row["seconds"].is_f64());
}

#[test]
fn a_position_that_holds_1_is_finished() {
    let row = row(&["sylver", "solve", "5", "1"]);
    assert_eq!((&row["outcome"], &row["generators"]), (&json!("finished"), &json!([1])));
}

#[test]
fn bad_generators_exit_with_status_2() {
    run(&["sylver", "solve", "4", "-5"]).expect_error(2, "negative");
    run(&["sylver", "solve", "0", "5"]).expect_error(2, "positive");
    run(&["sylver", "solve", "4", "5", "--without", "luck"]).expect_error(2, "pair-skip");
}

#[test]
fn a_bad_line_does_not_stop_the_others() {
    let input = "generators\n5 7\nfive\n{4,5,11}\n";
    let ran = run_with_input(&["sylver", "solve", "--input", "-", "--format", "json"], input);
    let outcomes: Vec<String> = ran.rows().iter().map(|row| spelt(&row["outcome"])).collect();
    assert_eq!(outcomes, ["N", "P"]);
    ran.expect_error(2, "line 3");
}

#[test]
fn the_largest_positions_end_at_their_time_limit() {
    for (position, outcome) in
        [("4096 4097", "N"), ("4096 4097 4099", "unknown"), ("3 1073741825", "N")]
    {
        let ran =
            run(&["sylver", "solve", position, "--all", "--timeout", "50ms", "--format", "json"]);
        let row = &ran.expect_status(3).rows()[0];
        assert_eq!(
            (&row["outcome"], &row["complete"]),
            (&json!(outcome), &json!(false)),
            "{position}"
        );
    }
}

#[test]
fn stats_account_for_every_state() {
    let row = row(&["sylver", "solve", "13", "16", "--stats", "--threads", "2"]);
    let count = |field: &str| row[field].as_u64().unwrap();
    let by_depth = row["states_by_depth"].as_array().unwrap();
    assert_eq!(
        by_depth.iter().map(|states| states.as_u64().unwrap()).sum::<u64>(),
        count("states")
    );
    assert!(count("probes") > count("hits") && count("hits") > 0 && count("cutoffs_pair_skip") > 0);
}

#[test]
#[ignore = "needs the outside cases"]
fn outside_published_positions_of_gcd_1_agree() {
    let mut records = common::read_tsv(common::outside("sylver/published.tsv"));
    records.retain(|record| {
        let position: lastmove::games::sylver::Position = record["generators"].parse().unwrap();
        record["checked"] == "yes" && position.gcd() == 1
    });
    assert!(records.len() > 60);
    let input: String =
        records.iter().map(|record| format!("{}\n", record["generators"])).collect();
    let ran =
        run_with_input(&["sylver", "solve", "--all", "--input", "-", "--format", "json"], input);
    let rows = ran.expect_status(0).rows();
    assert_eq!(rows.len(), records.len());
    for (row, record) in rows.iter().zip(&records) {
        let found = [spelt(&row["outcome"]), spelt(&row["winning_moves"])];
        assert_eq!(
            found,
            [record["outcome"].as_str(), &record["winning_moves"]],
            "{}",
            record["generators"]
        );
    }
}
