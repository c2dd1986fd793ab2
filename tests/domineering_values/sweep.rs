//! `domineering sweep`.

use std::collections::{BTreeMap, BTreeSet};

use lastmove::games::domineering::{Along, Board, Cell, Sweep};

use crate::census::assert_shards_and_checkpoints_agree;
use crate::common::{Random, data, read_tsv, spelt};
use crate::plain::{Plain, board_of, cells_of, scribbled};
use crate::{column, fields, new_values, rows, run};

#[test]
fn the_published_sweep_alternates() {
    let rows = rows("sweep .....|#.###|#.### --at 1,2");
    assert_eq!(column(&rows, "offset"), ["0", "1", "2", "3", "4"]);
    assert_eq!(column(&rows, "value"), ["-1", "-1/2", "-1", "-1/2", "-1"]);
    assert_eq!(fields(&rows[0], "grid outcome temperature"), ".....|.####|.#### R -1");
}

#[test]
fn offsets_on_or_next_to_a_fixed_piece_are_skipped() {
    let rows = rows("sweep .....|.#.##|.#.## --at 1,3");
    assert_eq!(rows.iter().map(|row| fields(row, "offset value")).collect::<Vec<_>>(), ["2 0", "3 1/2", "4 0"]);
}

#[test]
fn a_sweep_along_a_column_is_the_transpose() {
    let rows = rows("sweep ####|.###|...#|.###|.###|.### --at 3,1 --along column");
    assert_eq!(column(&rows, "value"), ["1", "1/2", "1", "1/2", "1"]);
    assert_eq!(rows[0]["grid"], "...|.##|.##|.##|.##");
}

/// The lengths of the horizontal runs and of the vertical ones.
fn run_multisets(board: &Board) -> [Vec<usize>; 2] {
    [board.clone(), board.transposed()].map(|board| {
        let mut lengths: Vec<usize> = board.to_string().split(['#', '|']).map(str::len).filter(|&length| length > 0).collect();
        lengths.sort_unstable();
        lengths
    })
}

#[test]
fn every_offset_is_one_region_with_the_same_runs() {
    let (mut random, mut moved) = (Random::new(5), 0);
    for board in (0..300).map(|_| scribbled(&mut random, 20, 5)) {
        for (&cell, along) in board.cells().iter().zip([Along::Row, Along::Column].into_iter().cycle()) {
            let Ok(sweep) = Sweep::new(&board, cell, along) else { continue };
            assert!(sweep.boards().any(|(_, slid)| slid == board), "{board} --at {cell}");
            for (offset, slid) in sweep.boards().filter(|(_, slid)| *slid != board) {
                assert_eq!(run_multisets(&slid), run_multisets(&board), "{board} --at {cell}, offset {offset}");
                assert_eq!(slid.regions().len(), 1);
                moved += 1;
            }
        }
    }
    assert!(moved > 500);
}

#[test]
fn what_cannot_be_swept_is_refused_with_the_cause() {
    run("sweep ...|#.# --at 1,1").expect_error(2, "cell 1,1 is no junction");
    run("sweep ...|#.# --at 2,2").expect_error(2, "cell 2,2 is no junction");
    run("sweep ...|#.# --at 2,1").expect_error(2, "it is blocked");
    run("sweep ...|#.# --at 9,9").expect_error(2, "off the board");
    run("sweep ...|#.# --at 0,1").expect_status(2);
    run("sweep ...|#.#").expect_error(2, "--at");
    run("sweep ...|..# --at 1,1").expect_error(2, "touches the bar at a second cell");
    run("sweep ..#.|.##. --at 1,1").expect_error(2, "one region, but the board has 2");
}

#[test]
fn an_offset_that_takes_too_long_is_unknown() {
    let grid = format!("..######|.#######{}", "|........".repeat(8));
    let ran = run(&format!("sweep {grid} --at 1,1 --timeout 100ms --format json")).expect_status(3);
    assert_eq!(column(&ran.rows(), "outcome"), ["unknown", "unknown"]);
}

#[test]
fn the_census_has_each_sweep_once_up_to_reflections() {
    let values = new_values();
    let mut plain = Plain::new(&values);
    // A sweep is its offsets and grids, with the row of the bar.
    let mut sweeps = BTreeMap::new();
    for record in read_tsv(data("domineering/regions-8.tsv")) {
        let board: Board = record["grid"].parse().unwrap();
        for &junction in board.cells() {
            let images = [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|(down, right)| {
                let image = board_of(cells_of(&board).iter().map(|cell| (cell.0 * down, cell.1 * right)));
                let place = |at, side: usize, sign| if sign == 1 { at } else { side - 1 - at };
                let at = Cell::new(place(junction.row, board.rows(), down), place(junction.column, board.columns(), right));
                let sweep = Sweep::new(&image, at, Along::Row).ok()?;
                let grids: Vec<_> = sweep.boards().map(|(offset, slid)| (offset, slid.to_string())).collect();
                (grids.len() > 1).then_some((grids, at.row))
            });
            if let Some(Some(key)) = images.into_iter().min() {
                let worth: Vec<_> = key.0.iter().map(|(offset, grid)| (*offset, plain.value(&grid.parse().unwrap()))).collect();
                sweeps.insert(key, (board.cells().len(), worth));
            }
        }
    }
    for row in rows("sweep --max-cells 8") {
        let of_size = || sweeps.values().filter(|(cells, _)| row["cells"] == *cells).map(|(_, worth)| worth);
        let steps = || of_size().flat_map(|worth| worth.windows(2)).filter(|pair| pair[0].0 + 1 == pair[1].0);
        let level = steps().filter(|pair| pair[0].1 == pair[1].1).count();
        let is_constant = |worth: &&Vec<(usize, _)>| worth.len() > 2 && worth.iter().all(|at| at.1 == worth[0].1);
        let expected = format!("{} {} {} {level}", of_size().count(), of_size().filter(is_constant).count(), steps().count());
        assert_eq!(fields(&row, "sweeps constant steps level"), expected, "{} cells", row["cells"]);
    }
}

#[test]
fn a_listed_sweep_can_be_run_alone() {
    let listed = rows("sweep --max-cells 7 --list");
    for pattern in ["short", "constant", "parity", "monotone", "irregular"] {
        let row = listed.iter().rfind(|row| row["pattern"] == pattern).unwrap();
        let alone = rows(&format!("sweep {} --at {}", spelt(&row["grid"]), spelt(&row["at"])));
        assert_eq!(column(&alone, "value").join(" "), spelt(&row["values"]));
        assert_eq!(column(&alone, "offset").join(" "), spelt(&row["offsets"]));
    }
    let published = |row: &&crate::common::Json| spelt(&row["values"]) == "-1 -1/2 -1 -1/2 -1";
    let patterns: BTreeSet<String> = listed.iter().filter(published).map(|row| spelt(&row["pattern"])).collect();
    assert_eq!(Vec::from_iter(patterns), ["parity"]);
}

#[test]
fn shards_and_checkpoints_give_the_rows_of_the_whole() {
    assert_shards_and_checkpoints_agree("sweep", 8);
}
