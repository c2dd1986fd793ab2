//! Like with like, named orders, intervals, time limits, tuning, and positions from a seed.

use std::collections::{BTreeMap, BTreeSet};

use lastmove::games::domineering::{Board, Domineering, Player};
use lastmove::games::geography::Graph;
use lastmove::run::Run;
use lastmove::study::{Root, Tuning};

use crate::common::{self, Json, spelt};
use crate::{pick, rows, run};

fn sum(rows: &[Json], field: &str) -> f64 {
    rows.iter().map(|row| row[field].as_f64().unwrap()).sum()
}

fn people(command: &str) -> String {
    common::run(&Vec::from_iter(command.split(' '))).expect_status(0).stdout
}

#[test]
fn a_proof_is_set_beside_finishing_on_the_same_positions() {
    let command = "geography orders --max-vertices 6";
    let fields = "positions finish proof won finish_won";
    assert_eq!(pick(&rows(command, &["oracle"]), fields), ["810 15508 7956 495 7009"]);
    assert_eq!(
        pick(&rows(&format!("{command} --search finish"), &["oracle"]), fields),
        ["810 15508 - 495 7009"]
    );
    let command = format!("{command} --search proof,pn");
    let won = rows(&format!("{command} --where outcome==N"), &["last"]);
    assert_eq!(rows(&command, &["last"])[0]["pn_won"].as_f64(), Some(sum(&won, "pn")));
}

#[test]
fn a_table_for_people_has_only_the_searches_that_were_run() {
    let header = |command| {
        people(command).lines().next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(header("sylver orders 5 7 --search dfpn"), "order positions dfpn");
    assert_eq!(
        header("geography orders CV --search finish,proof --order last"),
        "order positions finish won finish_won proof proof_cheaper median_ratio"
    );
    assert_eq!(
        header("sylver orders 5 7 --search pn --list"),
        "generators frobenius genus size order outcome pn"
    );
    assert_eq!(
        header("sylver orders 5 7 --search pn --format markdown"),
        "| order | positions | pn |"
    );
    assert!(
        header("sylver orders 5 7 --search pn --format csv")
            .starts_with("order,positions,finish,proof,")
    );
}

#[test]
fn an_order_may_have_a_name_wherever_it_is_given() {
    let named = rows(
        "sylver orders 5 9",
        &["late 2, 3: move < 4, move", "move < 4, move", "b:best", "best"],
    );
    assert_eq!(pick(&named, "order"), ["late 2, 3", "move < 4, move", "b", "best"]);
    assert!(named.chunks(2).all(|twins| twins[0]["finish"] == twins[1]["finish"]));
    assert_eq!(
        pick(&rows("sylver solve 7 11", &["down: -move"]), "states"),
        pick(&rows("sylver solve 7 11", &["-move"]), "states")
    );
    run("sylver orders 5 7", &["é: move - histroy"])
        .expect_error(2, "--order, column 11: unknown feature");
    run("sylver orders 5 7", &[" : move"]).expect_error(2, "a name must come before the colon");
    run("sylver orders 5 7", &["a: move", "a: -move"]).expect_error(2, "two orders are called `a`");
    run("sylver orders 5 7 --against histroy", &[]).expect_error(2, "--against: unknown order");
}

#[test]
fn the_interval_is_the_jackknifes_over_whole_graphs() {
    let command = "geography orders --vertices 4 --search dfpn,finish --against last";
    let (total, listed) =
        (rows(command, &["first"]), rows(&format!("{command} --list"), &["first"]));
    assert_eq!(pick(&total[1..], "order ratio ratio_low ratio_high"), ["last 1 1 1"]);
    let mut graphs = BTreeMap::<String, [f64; 2]>::new();
    for row in &listed {
        graphs.entry(spelt(&row["graph"])).or_default()[usize::from(row["order"] == "last")] +=
            row["dfpn"].as_f64().unwrap();
    }
    assert_eq!(graphs.len(), 6);
    let [own, rival] = [0, 1].map(|side| sum(&total[side..=side], "dfpn"));
    let left_out = Vec::from_iter(graphs.values().map(|[a, b]| ((own - a) / (rival - b)).ln()));
    let mean = left_out.iter().sum::<f64>() / 6.0;
    let margin =
        2.5706 * (left_out.iter().map(|it| (it - mean).powi(2)).sum::<f64>() * 5.0 / 6.0).sqrt();
    assert!(margin > 0.01);
    for (field, sign) in [("ratio_low", -1.0), ("ratio", 0.0), ("ratio_high", 1.0)] {
        assert!(
            (sum(&total[..1], field) - own / rival * f64::exp(sign * margin)).abs() < 1e-3,
            "{field}"
        );
    }
    let alone = rows("sylver orders 5 7 --against largest", &["largest"]);
    assert_eq!(pick(&alone, "ratio ratio_low"), ["1 -"]);
    let renamed = rows("sylver orders 5 7 --against largest", &["a: largest", "largest: move"]);
    assert!(sum(&renamed[..1], "ratio") != 1.0 && sum(&renamed[1..], "ratio") == 1.0);
}

#[test]
fn most_intervals_from_samples_hold_the_ratio_of_all() {
    let command = "sylver orders --max-genus 13 --search finish --against smallest";
    let ratio = sum(&rows(command, &["largest"])[..1], "ratio");
    let holds = |seed: &u32| {
        let sample = rows(&format!("{command} --sample 30 --seed {seed}"), &["largest"]);
        (sum(&sample[..1], "ratio_low")..sum(&sample[..1], "ratio_high")).contains(&ratio)
    };
    assert!((0..40).filter(holds).count() >= 35);
}

#[test]
fn shards_keep_names_tables_and_intervals() {
    let command = "geography orders --max-vertices 5 --search pn,finish,dfpn,minimal --against a --table-entries 0,9 --epsilon 1 --timeout 1h";
    let (orders, folder) = (["a: last", "b: degree"], tempfile::tempdir().unwrap());
    let folders = ["1", "2"].map(|name| folder.path().join(name).display().to_string());
    for (shard, folder) in (1..).zip(&folders) {
        rows(&format!("{command} --shard {shard}/2 --checkpoint {folder}"), &orders);
    }
    assert_eq!(rows(&format!("merge {}", folders.join(" ")), &[]), rows(command, &orders));
    let again = format!("{command} --shard 1/2 --checkpoint {}", folders[0]);
    run(&again, &["a: first", "b: degree"]).expect_error(1, "another job");
    for (old, new) in
        [("0,9", "0,8"), ("epsilon 1", "epsilon 2"), ("1h", "2h"), ("against a", "against b")]
    {
        run(&again.replace(old, new), &orders).expect_error(1, "another job");
    }
}

#[test]
fn a_search_that_passes_the_time_limit_is_unknown_and_the_others_stand() {
    for search in ["finish", "pn", "dfpn", "minimal", "solver", "shared"] {
        let command = format!(
            "domineering orders 11x11 --search {search} --timeout 100ms --by size --against first"
        );
        let ran = run(&command.replace("11x11", "11x11 2x2"), &["oracle"]);
        let known = ran
            .rows()
            .iter()
            .map(|row| [search, "won"].map(|field| !row[field].is_null()))
            .collect::<Vec<_>>();
        assert_eq!(known, [[true; 2], [true; 2], [false; 2], [false; 2]], "{search}");
        ran.expect_error(3, "--timeout is too short for 2 of the positions");
    }
}

#[test]
fn a_tuning_gives_an_order_that_costs_what_it_says() {
    for (game, positions, order) in [
        ("sylver", "--max-genus 11", "mine: move + ?*(move < 4) - ?2*killer"),
        ("geography", "--max-vertices 5", "?*degree + ?*failures"),
        ("domineering", "3x4 3x5 2x6 4x4 3x6", "?*replies + ?*own_moves"),
    ] {
        let tune = |flags: &str| {
            rows(&format!("{game} tune {positions} --evaluations 40 {flags}"), &[order])
        };
        let tuned = tune("--threads 1");
        assert_eq!(tune("--threads 16"), tuned);
        assert_ne!(tune("--seed 1"), tuned);
        assert!(sum(&tuned, "train") < sum(&tuned, "train_start"), "{tuned:?}");
        let measured = rows(
            &format!("{game} orders {positions} --search finish"),
            &[&spelt(&tuned[0]["order"])],
        );
        assert_eq!(sum(&measured, "finish"), sum(&tuned, "train") + sum(&tuned, "test"));
        assert_eq!(
            sum(&measured, "positions"),
            sum(&tuned, "train_positions") + sum(&tuned, "test_positions")
        );
        assert!(
            (sum(&tuned, "ratio") - sum(&tuned, "test") / sum(&tuned, "test_start")).abs() < 1e-9
        );
    }
}

#[test]
fn a_tuning_starts_from_signed_weights_and_keeps_a_repeated_position_in_one_part() {
    let start =
        rows("sylver tune --max-genus 6 --evaluations 1", &["move + ?-2*history - ?.5 - ?"]);
    assert_eq!(pick(&start, "order"), ["move - 2*history - 0.5 - 0"]);
    let start = rows("sylver tune --max-genus 6 --evaluations 1", &["?+2*move + ?−3*history"]);
    assert_eq!(pick(&start, "order"), ["2*move - 3*history"]);
    run("domineering tune 3x4 3x4", &["?*replies"]).expect_error(2, "two positions or more");
}

/// With the sign of its weight turned, the order takes millions of states.
#[test]
fn a_tuning_gives_up_a_hopeless_variation() -> lastmove::Result<()> {
    let (game, run) = (Domineering::<u64>::new(&"5x6".parse()?)?, Run::new().with_threads(1));
    let roots = [Root::new(game.start(Player::Right), "5x6", 30)];
    let mut tuning = Tuning::new("?0.05*(4*(side % 2 == 0) + 2*(side == 0) + end % 2), failures");
    tuning.evaluations = 6;
    let tuned = tuning.fit(&game, &roots, &roots, &run)?;
    assert_eq!(tuned.train, tuned.train_start);
    assert!((100_000..800_000).contains(&run.progress().snapshot().states));
    Ok(())
}

#[test]
fn a_tuning_whose_test_meets_a_limit_gives_its_weights_and_says_so() {
    let tune = |boards| {
        run(&format!("domineering tune {boards} --timeout 1s --evaluations 2"), &["?*replies"])
    };
    let mut ran = ["2x2 11x11", "11x11 2x2"].map(tune);
    ran.sort_by_key(|ran| ran.stdout.is_empty());
    let [tested, fitted] = ran;
    assert_eq!((tested.status, pick(&tested.rows(), "test ratio")), (3, vec!["- -".to_owned()]));
    assert!(tested.stderr.contains("its cost is unknown") && sum(&tested.rows(), "train") > 0.0);
    fitted.expect_error(3, "time");
}

#[test]
fn a_tuning_that_cannot_be_done_says_why() {
    for (flags, order, cause) in [
        ("--max-genus 6", "move", "no weight to fit"),
        ("--max-genus 6", "?12*move + ?*histroy", "column 14: unknown feature"),
        ("--max-genus 6", "2?*move", "column 2: an operator must come"),
        ("--max-genus 6", "?1.2.3*move", "column 1: a weight starts from a number"),
        ("--max-genus 6 --search minimal", "?*move", "depends on the order"),
        ("--max-genus 6 --test-share 1", "?*move", "between 0 and 1"),
        ("--max-genus 6 --table-entries 4,8", "?*move", "one size of table"),
        ("5 7", "?*move", "two positions or more"),
    ] {
        run(&format!("sylver tune {flags}"), &[order]).expect_error(2, cause);
    }
}

#[test]
fn random_positions_follow_their_seed_and_can_be_read_back() {
    for (game, flags, starts) in
        [("domineering", "4x4 --holes 3", 2), ("geography", "--vertices 6 --edges 7", 6)]
    {
        let made = |more: &str| people(&format!("{game} random {flags} {more}"));
        assert!(made("--count 9 --format csv").starts_with(&made("--count 4 --format csv")));
        assert_ne!(made("--count 4"), made("--count 4 --seed 1"));
        for format in ["table", "csv", "json"] {
            let words = [game, "orders", "--input", "-", "--format", "json"];
            let ran = common::run_with_input(&words, made(&format!("--count 9 --format {format}")));
            assert_eq!(ran.expect_status(0).rows()[0]["positions"], 9 * starts, "{game} {format}");
        }
    }
    run("geography random --vertices 4 --edges 7", &[]).expect_error(2, "at most 6 edges");
    run("domineering random 2x2 --holes 5", &[]).expect_error(2, "too many");
}

#[test]
fn random_positions_wider_than_a_table_stay_on_one_line_each() {
    for command in ["domineering random 12x12 --holes 9", "geography random --vertices 40"] {
        let made = |format: &str| people(&format!("{command} --count 3 --format {format}"));
        assert!(made("csv").len() > 3 * 80);
        assert_eq!(made("table"), made("csv"));
    }
}

#[test]
fn every_graph_and_board_of_a_kind_is_about_as_likely() {
    let square: Board = "2x3".parse().unwrap();
    let mut counts = BTreeMap::<String, u32>::new();
    for seed in 0..3000 {
        let (graph, board) =
            (Graph::random(4, 2, seed).unwrap(), square.with_random_holes(2, seed).unwrap());
        assert!(graph.is_simple() && graph.edge_count() == 2 && board.cells().len() == 4);
        for name in [graph.to_string(), board.to_string()] {
            *counts.entry(name).or_default() += 1;
        }
    }
    assert!(
        counts.len() == 30 && counts.values().all(|count| (150..250).contains(count)),
        "{counts:?}"
    );
    assert_eq!(BTreeSet::from_iter(Graph::random(30, 435, 0).unwrap().edges()).len(), 435);
}

#[test]
fn each_panel_can_be_had_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plot.svg");
    let command =
        format!("geography orders --max-vertices 5 --table-entries 4,64 --plot {}", path.display());
    let titles = [
        "Total cost by order on the won positions",
        "Median ratio",
        "Each position",
        "by table size",
    ];
    for (index, panel) in ["totals", "ratio", "positions", "table"].into_iter().enumerate() {
        rows(&format!("{command} --panel {panel}"), &["mine: degree", "first"]);
        let svg = std::fs::read_to_string(&path).unwrap();
        assert_eq!(titles.map(|title| svg.contains(title)), [0, 1, 2, 3].map(|at| at == index));
        assert!(svg.contains("in edge geography") && svg.contains("\nmine\n"), "{panel}");
        assert_eq!(svg.contains("\nedges\n"), panel == "ratio");
    }
    run(&format!("{command} --search pn --panel ratio"), &[]).expect_error(2, "needs the searches");
    run(&format!("{command} --search solver,finish --panel table"), &[])
        .expect_error(2, "the first search");
    let shard = folder.path().join("shard");
    rows(
        &format!("{command} --search dfpn,finish --panel totals --checkpoint {}", shard.display()),
        &["first"],
    );
    rows(&format!("merge {} --plot {} --panel table", shard.display(), path.display()), &[]);
    let svg = std::fs::read_to_string(&path).unwrap();
    assert!(svg.contains("Cost of dfpn") && !svg.contains("Total cost"));
    run("sylver orders 5 7 --panel ratio", &[]).expect_error(2, "--plot");
}
