//! The bounds and the dominated moves, against exact values on every board of a few sizes.

use std::collections::HashMap;

use super::cells::{Cells, HORIZONTAL, VERTICAL};
use super::pieces::Pieces;
use super::values::{Value, Values};
use super::{areas, moves_to_answer};
use crate::verify::words::Words;

/// Hands `check` every `stride`th board within these sides.
fn for_boards(rows: i16, columns: i16, stride: usize, mut check: impl FnMut(&Cells)) {
    for set in (0..1u32 << (rows * columns)).rev().step_by(stride) {
        let cells = (0..rows * columns).filter(|bit| set >> bit & 1 == 1);
        check(&Cells::new(cells.map(|bit| (bit / columns, bit % columns))));
    }
}

fn value(values: &mut Values, cells: &Cells) -> Value {
    values.of_board(cells, &mut Words::new(&|_| Ok(()))).unwrap()
}

/// The game of every move on `cells`, neither split nor simplified.
fn game_tree(values: &mut Values, trees: &mut HashMap<Cells, Value>, cells: &Cells) -> Value {
    if let Some(&known) = trees.get(cells) {
        return known;
    }
    let options = [VERTICAL, HORIZONTAL].map(|direction| {
        let boards = cells.moves(direction).map(|cell| cells.play(cell, direction));
        boards.map(|board| game_tree(values, trees, &board)).collect()
    });
    *trees.entry(cells.clone()).or_insert(values.game(options))
}

#[test]
fn a_board_has_the_value_of_its_game_tree() {
    let (mut values, mut trees) = (Values::default(), HashMap::new());
    for (rows, columns, stride) in [(3, 4, 1), (6, 2, 1), (4, 4, 23), (3, 6, 211)] {
        for_boards(rows, columns, stride, |cells| {
            let (tree, value) =
                (game_tree(&mut values, &mut trees, cells), value(&mut values, cells));
            assert!(values.le(tree, value) && values.le(value, tree), "{cells}");
        });
    }
}

/// The best bound of all witnesses that begin with `letters`.
fn best_bound(cells: &Cells, letters: &mut String) -> Option<i32> {
    let bound = areas::bound(cells, letters);
    // An option may yet get its safe area from a later letter.
    if bound.as_ref().is_err_and(|fault| !fault.to_string().contains("no safe area")) {
        return None;
    }
    let longer = "pvo.".chars().filter(|&letter| letter != 'o' || letters.matches('o').count() < 3);
    longer.collect::<Vec<_>>().into_iter().fold(bound.ok(), |best, letter| {
        letters.push(letter);
        let bound = best_bound(cells, letters);
        letters.pop();
        best.max(bound)
    })
}

#[test]
fn no_choice_of_areas_gives_more_than_the_value() {
    let (mut values, mut sharp) = (Values::default(), 0);
    for (rows, columns, stride) in [(3, 3, 1), (4, 3, 37), (3, 4, 37), (4, 4, 1021)] {
        for_boards(rows, columns, stride, |cells| {
            let bound = best_bound(cells, &mut String::new()).unwrap();
            let [is_sound, is_loose] = [bound, bound + 1].map(|number| {
                let size = values.integer(number.unsigned_abs() as usize);
                let number = if number < 0 { values.negative(size) } else { size };
                let value = value(&mut values, cells);
                values.le(number, value)
            });
            assert!(is_sound, "{cells} is not worth {bound}");
            sharp += u32::from(!is_loose);
        });
    }
    assert!(sharp > 500, "only {sharp} bounds were sharp");
}

#[test]
fn a_move_that_needs_no_answer_is_no_better_than_one_that_does() {
    let (mut values, mut skipped) = (Values::default(), 0);
    for (rows, columns) in [(2, 6), (3, 4)] {
        for_boards(rows, columns, 1, |cells| {
            let answered = moves_to_answer(cells);
            for safe in cells.moves(HORIZONTAL).filter(|cell| !answered.contains(cell)) {
                let after_safe = value(&mut values, &cells.play(safe, HORIZONTAL));
                let is_as_good = |&other| {
                    let after_other = value(&mut values, &cells.play(other, HORIZONTAL));
                    values.le(after_other, after_safe)
                };
                assert!(answered.iter().any(is_as_good), "{safe:?} in {cells}");
                skipped += 1;
            }
        });
    }
    assert!(skipped > 1000, "only {skipped} moves were skipped");
}

#[test]
fn no_choice_of_parts_gives_more_than_the_value() {
    let (mut values, pieces, mut sharp) = (Values::default(), Pieces::default(), 0);
    let mut words = Words::new(&|_| Ok(()));
    let switches = [0, 1, 2].map(|halves| {
        let t = dyadic(&mut values, halves, 1);
        let options = [vec![t], vec![values.negative(t)]];
        values.game(options)
    });
    let mut seed = 1_u64;
    for (rows, columns, stride) in [(3, 3, 1), (5, 3, 101), (3, 5, 101), (4, 4, 211)] {
        for_boards(rows, columns, stride, |cells| {
            let runs = cells.iter().filter(|&(row, column)| !cells.has((row, column - 1))).count();
            seed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
            let is_cut = |run| seed >> 63 == 1 && seed >> (20 + 2 * run) & 3 == 0;
            let parts = String::from_iter((0..runs).map(|run| if is_cut(run) { '1' } else { '0' }));
            let most = if seed >> 60 & 3 == 0 { 6 } else { 16 };
            let floor = pieces.floor(cells, &format!("{most}.{parts}"), &mut words).unwrap();
            let (h, value) = ((seed >> 16) as usize % 8, value(&mut values, cells));
            let held = (0..3).filter(|bit| h >> bit & 1 == 1);
            let game = held.fold(value, |sum, bit| values.sum(sum, switches[bit]));
            let [second, first, more] = [floor.second[h], floor.first[h], floor.second[h] + 1]
                .map(|bound| dyadic(&mut values, bound.into(), 5));
            assert!(values.le(second, game) && !values.le(game, first), "{cells}: {parts}, {h}");
            sharp += u32::from(!values.le(more, game));
        });
    }
    assert!(sharp > 700, "only {sharp} bounds were sharp");
}

/// The number `numerator` / 2^`exponent`.
fn dyadic(values: &mut Values, numerator: i32, exponent: u32) -> Value {
    if exponent == 0 {
        let size = values.integer(numerator.unsigned_abs() as usize);
        return if numerator < 0 { values.negative(size) } else { size };
    } else if numerator % 2 == 0 {
        return dyadic(values, numerator / 2, exponent - 1);
    }
    let options = [numerator - 1, numerator + 1].map(|next| vec![dyadic(values, next, exponent)]);
    values.game(options)
}
