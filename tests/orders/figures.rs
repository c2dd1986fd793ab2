//! Figures that were computed by other programs.

use lastmove::games::sylver::enders;

use crate::common::{data, outside, read_tsv, spelt};
use crate::{pick, rows};

#[test]
fn every_ender_to_genus_20_has_its_known_costs() {
    let expected = read_tsv(data("sylver/census-20.tsv"));
    let found = rows("sylver orders --max-genus 20 --by position --search finish,proof", &[]);
    assert_eq!(found.len(), 5 * expected.len());
    for (rows, record) in found.chunks(5).zip(&expected) {
        for row in rows {
            let order = spelt(&row["order"]);
            for field in ["generators", "genus", "frobenius", "depth"] {
                assert_eq!(spelt(&row[field]), record[field], "{row}");
            }
            for search in ["finish", "proof"] {
                assert_eq!(spelt(&row[search]), record[&format!("{search}_{order}")], "{row}");
            }
        }
    }
}

#[test]
fn the_totals_to_genus_20_are_the_known_ones() {
    let found = rows("sylver orders --max-genus 20", &["smallest", "oracle"]);
    assert_eq!(
        pick(&found, "order positions finish proof deepening proof_cheaper median_ratio"),
        [
            "smallest 1766 1536301 4942266 10447428 7 2.466",
            "oracle 1766 444803 804515 5350064 0 1.589"
        ]
    );
}

#[test]
fn the_pair_skip_the_shared_table_and_the_cheapest_oracle_have_their_known_costs() {
    let command = "sylver orders --max-genus 20 --search finish";
    let skipping =
        rows(&format!("{command} --pair-skip"), &["smallest", "move < 4, move", "oracle"]);
    assert_eq!(pick(&skipping, "finish"), ["1092396", "856108", "346932"]);
    assert_eq!(pick(&rows(command, &["move < 4", "cheapest"]), "finish"), ["1198585", "435395"]);
    let shared = rows("sylver orders --max-genus 20 --search shared", &["smallest"]);
    assert_eq!(pick(&shared, "finish shared shared_states"), ["- 103098 11868"]);
}

#[test]
fn the_best_sylver_order_keeps_its_lead() {
    let finish = |flags: &str, order| {
        rows(&format!("sylver orders --search finish {flags}"), &[order])[0]["finish"]
            .as_u64()
            .unwrap()
    };
    assert!(finish("--max-genus 20", "best") <= 900_000);
    assert!(finish("--max-genus 20 --pair-skip", "best") <= 650_000);
    let unseen = "--min-genus 21 --max-genus 26 --sample 100";
    assert!(10 * finish(unseen, "best") <= 6 * finish(unseen, "smallest"));
    assert!(finish(unseen, "tuned") < finish(unseen, "best"));
}

#[test]
fn the_best_orders_of_the_other_games_beat_the_fewest_replies() {
    for command in ["geography orders --max-vertices 6", "domineering orders 3x7 4x5 4x6"] {
        let found = rows(&format!("{command} --search finish"), &["best", "fewest-replies"]);
        assert!(found[0]["finish"].as_u64() < found[1]["finish"].as_u64(), "{found:?}");
    }
}

#[test]
fn the_share_recovered_is_of_the_way_from_smallest_first_to_the_oracle() {
    // (1,536,301 − 1,198,585) / (1,536,301 − 444,803)
    let found = rows("sylver orders --max-genus 20 --search finish --details", &["move < 4"]);
    assert_eq!(pick(&found, "recovered"), ["0.309"]);
}

#[test]
fn the_exceptions_of_smallest_first_are_its_own() {
    let found = rows(
        "sylver orders --max-genus 20 --search finish,proof --by exception",
        &["smallest", "gap-asc"],
    );
    let smallest: Vec<_> = found.into_iter().filter(|row| row["order"] == "smallest").collect();
    let mut expected: Vec<String> = (23..=35)
        .step_by(2)
        .filter(|&k| k != 25)
        .map(|k| format!("6 8 10 {k} {} 5 -", k + 2))
        .collect();
    expected.push("9 12 15 22 25 28 32 35 9 -".to_owned());
    assert_eq!(pick(&smallest, "generators depth also_under"), expected);
}

#[test]
fn medians_by_size_and_the_predictor_are_the_known_ones() {
    let by_size = rows("sylver orders --min-genus 6 --max-genus 14 --by size", &["smallest"]);
    let medians: Vec<_> = pick(&by_size, "size median_ratio").into_iter().step_by(2).collect();
    assert_eq!(medians, ["6 1.357", "8 1", "10 1.147", "12 1.794", "14 1.792"]);
    let found =
        rows("sylver orders --max-genus 16 --search finish --details", &["gap-asc", "oracle"]);
    assert_eq!(pick(&found, "positions first_wins chance"), ["583 0.249 0.223", "583 1 0.223"]);
}

#[test]
fn domineering_boards_have_their_known_costs() {
    for (board, starter, depth, costs) in [
        ("3x3", 0, "3", ["9 9 21", "9 9 21", "14 14 40", "62 62 88", "5 5 17"]),
        (
            "3x7",
            1,
            "7",
            [
                "14977 5670 8126",
                "14977 5670 8126",
                "590 590 6557",
                "88149 70241 78163",
                "559 764 3962",
            ],
        ),
        (
            "#....|.....|...#.|.....",
            1,
            "7",
            ["1345 1356 2141", "1216 1106 2210", "226 226 2088", "9629 8763 12682", "141 166 983"],
        ),
        (
            "4x5",
            0,
            "9",
            ["1890 1890 6846", "1890 1890 6846", "797 797 7902", "7652 7652 28766", "959 959 5662"],
        ),
        ("4x5", 1, "-", ["8717 - -", "8717 - -", "3286 - -", "49191 - -", "1857 - -"]),
        ("5x5", 0, "-", ["234577 - -", "234577 - -", "35027 - -", "1471309 - -", "25305 - -"]),
    ] {
        let found = rows(&format!("domineering orders {board} --by position"), &[]);
        let expected = costs.map(|costs| format!("{depth} {costs}"));
        assert_eq!(
            pick(&found[5 * starter..][..5], "depth finish proof deepening"),
            expected,
            "{board}"
        );
    }
    let found = rows("domineering orders 4x5 --by position", &[]);
    assert_eq!(pick(&found[..5], "states"), ["1114", "1114", "234", "2777", "578"]);
}

#[test]
fn the_widest_enders_fit_and_a_larger_genus_is_refused() {
    assert_eq!(enders(0).unwrap().count(), 0);
    assert_eq!(enders(1).unwrap().map(|ender| ender.to_string()).collect::<Vec<_>>(), ["{2,3}"]);
    assert!(
        enders(64).unwrap().take(500).all(|ender| ender.is_ender() && ender.genus() == Some(64))
    );
    assert!(enders(65).is_err());
}

#[test]
#[ignore = "needs the outside cases"]
fn outside_counts_of_enders_match() {
    for record in read_tsv(outside("sylver/semigroup-counts.tsv"))
        .iter()
        .filter(|record| record["irreducible"] != "-")
    {
        let count = enders(record["genus"].parse().unwrap()).unwrap().count();
        assert_eq!(count.to_string(), record["irreducible"], "genus {}", record["genus"]);
    }
}
