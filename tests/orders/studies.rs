//! The flags of `orders`, and orders of the user's own.

use lastmove::games::sylver::{Sylver, enders};
use lastmove::report::Row;
use lastmove::run::Run;
use lastmove::search::{Choice, Game, MoveOrder, Order, Root, Study};

use crate::common::{self, Json};
use crate::{pick, rows, run};

#[test]
fn a_lost_position_adds_to_finish_alone() {
    let lost = rows("sylver orders 4 5 6 7", &["smallest"]);
    assert_eq!(
        pick(&lost, "positions finish proof deepening proof_cheaper median_ratio"),
        ["1 2 0 0 0 -"]
    );
    let lost = rows("sylver orders 2 3 --by position", &["smallest"]);
    assert_eq!(pick(&lost, "outcome depth finish states proof"), ["P - 0 1 -"]);
}

#[test]
fn each_search_costs_the_same_alone() {
    for (search, expected) in [("finish", "28 - -"), ("proof", "- 30 -"), ("deepening", "- - 147")]
    {
        let found = rows(&format!("sylver orders 5 7 --search {search}"), &["smallest"]);
        assert_eq!(pick(&found, "finish proof deepening"), [expected]);
    }
}

#[test]
fn the_moves_of_a_position_account_for_its_whole_cost() {
    for (order, totals) in [("smallest", [28, 30, 147]), ("gap-asc", [36, 38, 186])] {
        let found = rows("sylver orders 5 7 --by move", &[order]);
        let sum = |search| found.iter().map(|row| row[search].as_u64().unwrap()).sum::<u64>();
        assert_eq!(["finish", "proof", "deepening"].map(sum), totals);
        let winners: Vec<Json> = found.into_iter().filter(|row| row["result"] == "wins").collect();
        assert_eq!(pick(&winners, "move"), ["8"]);
    }
}

#[test]
fn wide_positions_cost_what_their_moves_say() {
    // In {2,k} every move but 3 is struck, so the largest-first search pays once for each move.
    for k in [63, 65, 67, 255, 257, 259, 4097] {
        let found = rows(&format!("sylver orders 2 {k}"), &["largest"]);
        assert_eq!(found[0]["finish"], (k - 3) / 2, "2 {k}");
    }
    run("sylver orders 2 4099", &[]).expect_error(2, "limit of 4,095");
}

#[test]
fn bad_lines_are_named_and_the_rest_measured() {
    let arguments = ["sylver", "orders", "--input", "-", "--order", "smallest", "--format", "json"];
    let ran = common::run_with_input(&arguments, "generators\n5 7\n4 6\n1 2\n4 5 6\n");
    assert_eq!(pick(&ran.rows(), "positions finish"), ["2 33"]);
    ran.expect_error(2, "line 3: move orders do not apply to {4,6}: its gcd is 2")
        .expect_error(2, "line 4");
}

#[test]
fn a_sample_is_a_seeded_part_of_the_census_in_its_order() {
    let list = |flags| {
        pick(
            &rows(&format!("sylver orders --max-genus 10 --list {flags}"), &["smallest"]),
            "generators finish",
        )
    };
    let (all, sample) = (list("--sample 1000"), list("--sample 12 --seed 5"));
    assert_eq!((all.len(), sample.len()), (95, 12));
    assert_eq!(all.into_iter().filter(|row| sample.contains(row)).collect::<Vec<_>>(), sample);
    assert_ne!(list("--sample 12 --seed 6"), sample);
}

#[test]
fn merged_shards_and_a_resumed_run_give_the_rows_of_one_run() {
    for command in [
        "sylver orders --max-genus 10 --by size",
        "geography orders --max-vertices 5",
        "domineering orders 3x4 2x5 --by position",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let folders = ["1", "2", "3"].map(|name| folder.path().join(name).display().to_string());
        for (shard, folder) in (1..).zip(&folders) {
            let sharded =
                || rows(&format!("{command} --shard {shard}/3 --checkpoint {folder}"), &[]);
            assert_eq!(sharded(), sharded());
        }
        assert_eq!(
            rows(&format!("merge {}", folders.join(" ")), &[]),
            rows(&format!("{command} --threads 1"), &[])
        );
        run(&format!("{command} --shard 1/3 --checkpoint {}", folders[0]), &["history"])
            .expect_error(1, "another job");
    }
    run("sylver orders --max-genus 5 --search shared --shard 1/2", &[])
        .expect_error(2, "no shards");
}

#[test]
fn sorting_each_position_once_gives_the_counts_of_the_full_searches() {
    let orders = [
        "largest",
        "gap-desc",
        "cheapest",
        "survivors",
        "if(genus > 5, replies, -move)",
        "if(genus < 4, ply % 2 * move, -move)",
        "supersedes",
        "random",
        "-precedent",
    ];
    let command =
        "sylver orders --max-genus 12 --by position --search finish,proof,deepening,guided";
    let fields = "generators depth finish states proof deepening guided";
    let in_full = pick(&rows(&format!("{command} --details"), &orders), fields);
    assert_eq!(pick(&rows(command, &orders), fields), in_full);
}

#[test]
fn a_checkpoint_serves_for_a_larger_bound() {
    for command in ["sylver orders --by size --max-genus", "geography orders --max-vertices"] {
        let folder = tempfile::tempdir().unwrap();
        for bound in [4, 5, 3] {
            let command = format!("{command} {bound}");
            let stored = format!("{command} --checkpoint {}", folder.path().display());
            assert_eq!(rows(&stored, &[]), rows(&command, &[]));
        }
    }
}

#[test]
fn a_search_that_outgrows_the_budget_is_unknown() {
    let ran = run(
        "domineering orders 5x5 --memory 10MiB --threads 1",
        &["fewest-replies", "most-replies"],
    );
    assert_eq!(pick(&ran.rows(), "finish"), ["65390", "-"]);
    ran.expect_error(3, "--memory is too small for 2 of the positions");
}

#[test]
fn the_plot_has_three_charts() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("orders.svg");
    rows(&format!("sylver orders --max-genus 8 --plot {}", path.display()), &["move<4", "oracle"]);
    let svg = std::fs::read_to_string(path).unwrap();
    for text in ["Total cost by order", "Median ratio", "Each position", "move&lt;4"] {
        assert!(svg.contains(text), "{text}");
    }
}

/// Fewest survivors first, then by the largest gap left, then descending.
#[derive(Clone)]
struct Compiled;

impl MoveOrder<Sylver<u64>> for Compiled {
    fn sort(&mut self, choice: &mut Choice<Sylver<u64>>) {
        let game = choice.game();
        let mut survivors = Vec::new();
        for child in choice.scan().to_vec() {
            survivors.push(
                game.moves(&child)
                    .filter(|&reply| !game.is_struck(&choice.play(&child, reply)))
                    .count() as i64,
            );
        }
        let mut survivors = survivors.into_iter();
        choice.sort_by_move(|_| survivors.next().unwrap());
        choice.sort_by_child(|gaps| gaps.ilog2());
        choice.reverse();
    }
}

/// The feature `precedent`, from a log of every try: its ply, position and move, and whether it cut off.
#[derive(Clone, Default)]
struct Logged(Vec<(usize, u64, u32, bool)>);

impl MoveOrder<Sylver<u64>> for Logged {
    fn sort(&mut self, choice: &mut Choice<Sylver<u64>>) {
        let (log, now) = (&self.0, *choice.position());
        let precedent = |at: usize| match (log[at], log[at.saturating_sub(1)]) {
            ((_, gaps, _, true), _) => Some(gaps),
            ((ply, gaps, ..), (below, _, reply, true)) if below > ply => Some(gaps & !(1 << reply)),
            _ => None,
        };
        let agreement = |then: u64| (1..64).find(|bit| (now ^ then) >> bit & 1 == 1);
        choice.sort_by_move(|number| {
            let tries = (0..log.len()).rev().filter(|&at| log[at].2 == number);
            let cases = tries.filter_map(precedent).take(32);
            -i64::from(
                cases.map(|then| agreement(then).unwrap_or(now.ilog2() + 1)).max().unwrap_or(0),
            )
        });
    }

    fn learn(&mut self, choice: &Choice<Sylver<u64>>, number: u32, cut_off: bool) {
        self.0.push((choice.ply(), *choice.position(), number, cut_off));
    }
}

#[test]
fn an_order_written_in_rust_costs_the_same_as_its_expression() -> lastmove::Result<()> {
    let game = Sylver::<u64>::new();
    let roots: Vec<_> = enders(13)?
        .map(|ender| Root::new(game.start(&ender).unwrap(), ender.to_string(), 13))
        .collect();
    let mut study = Study::default();
    study.orders = vec!["survivors, frobenius_left, -move".into(), "-precedent".into()];
    let own = [Order::new("compiled", Compiled), Order::new("logged", Logged::default())];
    let mut rows: Vec<Row> = Vec::new();
    study.compare(&game, &roots, &own, &Run::new(), &mut rows)?;
    for (written, own) in rows.iter().zip(&rows[2..]) {
        assert!(written.fields().skip(1).eq(own.fields().skip(1)), "{rows:?}");
    }
    Ok(())
}

#[test]
fn the_guide_to_extending_quotes_the_examples() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let examples = squeezed(concat!(
        include_str!("../../examples/sylver_order.rs"),
        include_str!("../../examples/chomp.rs"),
        include_str!("../engine/outsider.rs")
    ));
    let quotes: Vec<&str> = include_str!("../../docs/extending.md")
        .split("```")
        .filter_map(|block| block.strip_prefix("rust"))
        .collect();
    assert_eq!(quotes.len(), 9);
    quotes.iter().for_each(|quote| assert!(examples.contains(&squeezed(quote)), "{quote}"));
}
