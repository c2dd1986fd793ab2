//! `domineering readings`.

use std::collections::{BTreeMap, BTreeSet};

use lastmove::games::domineering::{Board, Move, Player};

use crate::census::assert_shards_and_checkpoints_agree;
use crate::common::{Json, spelt};
use crate::plain::{STEPS, cells_of};
use crate::{column, fields, rows, run};

const TOTALS: &str = "regions inside groups separated classes shared largest mixed left_over";

#[test]
fn the_published_figures_for_eight_cells_come_out() {
    let rows = rows("readings --max-cells 8");
    let separated: Vec<String> = rows.iter().map(|row| fields(row, "reading separated")).collect();
    assert_eq!(
        separated.join(", "),
        "runs 0, cells 0, crossings 0, perimeter 0, height 0, width 0, squares 0, degree1 6, \
         degree2 6, degree3 4, degree4 0, imbalance 8, statistics 12, junctions 19"
    );
    assert_eq!(fields(&rows[0], TOTALS), "315 209 21 0 86 60 13 21 139");
    assert_eq!(fields(&rows[12], TOTALS), "315 209 21 12 260 47 3 15 36");
    assert_eq!(fields(&rows[13], TOTALS), "315 209 21 19 205 94 4 2 6");
}

#[test]
fn the_junction_descriptor_has_its_known_figures_on_larger_sets() {
    for (flags, expected) in [
        ("8 --values all", "1042 455 125 81 721 221 6 60 194"),
        ("9", "817 541 49 44 481 259 10 6 36"),
        ("10", "2594 1870 97 70 1310 797 12 48 266"),
        ("11", "7225 5071 229 167 3230 2116 14 144 820"),
    ] {
        assert_eq!(fields(&rows(&format!("readings --reading junctions --max-cells {flags}"))[0], TOTALS), expected);
    }
}

#[test]
fn three_regions_and_their_transposes_are_left_over() {
    let left_over = rows("readings --max-cells 8 --left-over");
    let found: BTreeSet<String> = left_over.iter().map(|row| fields(row, "grid value")).collect();
    for region in [".###|.###|....|##.#|##.# 1", ".###|.###|....|#.##|#.## 1/2", "....|.#.#|.#.# 1"] {
        assert!(found.contains(region), "{region}");
    }
    let mut values = column(&left_over, "value");
    values.sort();
    assert_eq!(values, ["-1", "-1", "-1/2", "1", "1", "1/2"]);
    assert_eq!(BTreeSet::from_iter(column(&left_over, "mixed_class")).len(), 2);
    assert!(run("readings --max-cells 8").stdout.contains(".###   .###   ....\n"));
}

#[test]
fn the_packing_interval_is_no_bound_and_seldom_a_point() {
    let listed = rows("readings --max-cells 8 --list");
    let outside = listed.iter().find(|row| row["grid"] == "...|.##").unwrap();
    assert_eq!(fields(outside, "value packing_low packing_high inside"), "-1/2 0 0 false");
    assert_eq!(listed.iter().filter(|row| row["inside"] == false).count(), 106);

    let mut groups: BTreeMap<String, Vec<&Json>> = BTreeMap::new();
    for row in &listed {
        groups.entry(format!("{}{}", row["vertical_runs"], row["horizontal_runs"])).or_default().push(row);
    }
    groups.retain(|_, group| group.len() > 1 && group.iter().all(|row| row["value"] == group[0]["value"]));
    let points = groups.values().filter(|group| group[0]["packing_low"] == group[0]["packing_high"]);
    assert_eq!((groups.len(), points.count()), (39, 13));
}

/// Every set of dominoes that fits on `board`, each once, as its size.
fn packing_sizes(board: &Board, from: usize, dominoes: &[Move]) -> Vec<usize> {
    let with = (from..dominoes.len()).filter_map(|index| Some(packing_sizes(&board.play(dominoes[index])?, index + 1, dominoes)));
    with.flatten().map(|size| size + 1).chain([0]).collect()
}

#[test]
fn the_listed_statistics_are_those_of_their_definitions() {
    for row in rows("readings --max-cells 7 --values all --list") {
        let board: Board = spelt(&row["grid"]).parse().unwrap();
        let cells = cells_of(&board);
        let count = |holds: &dyn Fn(i32, i32) -> bool| cells.iter().filter(|cell| holds(cell.0, cell.1)).count();
        let has = |row, column| cells.contains(&(row, column));
        let degree = |r, c| STEPS.iter().filter(|step| has(r + step.0, c + step.1)).count();
        let dominoes: Vec<_> = Player::BOTH.into_iter().flat_map(|player| board.moves(player)).collect();
        let sizes = packing_sizes(&board, 0, &dominoes);
        let mut after_two = BTreeSet::new();
        for child in board.moves(Player::Left).filter_map(|domino| board.play(domino)) {
            after_two.extend(child.moves(Player::Right).map(|reply| cells_of(&child.play(reply).unwrap())));
        }
        let expected = [
            ("crossings", count(&|r, c| (has(r - 1, c) || has(r + 1, c)) && (has(r, c - 1) || has(r, c + 1)))),
            ("perimeter", cells.iter().map(|cell| 4 - degree(cell.0, cell.1)).sum()),
            ("height", board.rows()),
            ("width", board.columns()),
            ("squares", count(&|r, c| has(r + 1, c) && has(r, c + 1) && has(r + 1, c + 1))),
            ("degree1", count(&|r, c| degree(r, c) == 1)),
            ("degree4", count(&|r, c| degree(r, c) == 4)),
            ("imbalance", count(&|r, c| (r + c) % 2 == 0).abs_diff(count(&|r, c| (r + c) % 2 == 1))),
            ("packings", sizes.iter().filter(|&size| Some(size) == sizes.iter().max()).count()),
            ("two_moves", after_two.len()),
        ];
        for (field, number) in expected {
            assert_eq!(row[field], number, "{field} of {board}");
        }
    }
}

#[test]
fn a_listing_spells_out_the_descriptors() {
    let listed = rows("readings --max-cells 7 --list");
    let row = listed.iter().find(|row| row["grid"] == ".....|#.###|#.###").unwrap();
    assert_eq!(fields(row, "vertical_runs horizontal_runs junctions"), "1 1 1 1 3 1 1 5 (0,2,1,3)");
    assert_eq!(spelt(&row["joins"]), "v(0,0;0,0;1,3) h(0,0;0,0;0,0;0,2;0,0)");
}

#[test]
fn a_combination_has_the_classes_of_its_parts_together() {
    let listed = rows("readings --max-cells 9 --values all --list");
    for reading in ["junctions+imbalance", "packings+two_moves", "joins", "height+joins+packings"] {
        let names = ["vertical_runs", "horizontal_runs"].into_iter().chain(reading.split('+'));
        let mut classes: BTreeMap<Vec<String>, Vec<&Json>> = BTreeMap::new();
        for row in &listed {
            classes.entry(names.clone().map(|name| row[name].to_string()).collect()).or_default().push(row);
        }
        let is_mixed = |class: &&Vec<&Json>| class.iter().any(|row| row["value"] != class[0]["value"]);
        let mixed: Vec<_> = classes.values().filter(is_mixed).collect();
        let row = &rows(&format!("readings --max-cells 9 --values all --reading {reading}"))[0];
        assert_eq!(fields(row, "reading classes mixed"), format!("{reading} {} {}", classes.len(), mixed.len()));

        let confused = row["confused"].as_array().unwrap();
        let smallest = mixed.iter().map(|class| class[0]["cells"].as_u64().unwrap()).min();
        let holds_both = |class: &&&Vec<&Json>| confused.iter().all(|grid| class.iter().any(|row| row["grid"] == *grid));
        assert_eq!(mixed.iter().find(holds_both).map(|class| class[0]["cells"].as_u64().unwrap()), smallest);
        assert_eq!(confused.len(), 2 * mixed.len().min(1));
    }
}

#[test]
fn shards_and_checkpoints_give_the_rows_of_the_whole() {
    assert_shards_and_checkpoints_agree("readings --reading packings", 10);
}

#[test]
fn an_unknown_reading_is_refused_with_the_known_ones() {
    run("readings --max-cells 4 --reading runs+colour").expect_error(2, "`colour` is no reading; try runs, cells");
}
