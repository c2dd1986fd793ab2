//! A position's gaps as a picture, with the winning moves marked.
//!
//! The numbers stand in rows as long as the multiplicity, so each column is a residue class: gaps at
//! the top, members below.

use std::fmt::Write;

use super::Position;
use crate::game::Outcome;
use crate::report::plot::{Anchor, Canvas, Colour};
use crate::report::table::highlight;
use crate::{Error, Result};

const TERMINAL_COLUMNS: usize = 80;
const TERMINAL_ROWS: u32 = 24;

/// The most numbers that a plot shows.
const MOST_PLOTTED: u32 = 20_000;

#[derive(Clone, Copy)]
enum NumberKind {
    Member,
    Gap,
    Winning,
}

/// How many rows reach the largest gap, or with gcd above 1 the last generator and winning move.
fn picture_rows(position: &Position, winning_moves: &[u32]) -> u32 {
    let known = position.generators().iter().chain(winning_moves).copied().max();
    position.frobenius().or(known).unwrap_or(0) / position.multiplicity() + 1
}

fn kind_of(position: &Position, winning_moves: &[u32], number: u32) -> NumberKind {
    match position.contains(number) {
        true => NumberKind::Member,
        false if winning_moves.contains(&number) => NumberKind::Winning,
        false => NumberKind::Gap,
    }
}

/// The gaps as text, with a dot for each member and a star after each winning move. `None` if
/// that would not fit a terminal, or the game is finished.
pub(super) fn text(position: &Position, winning_moves: &[u32]) -> Option<String> {
    let (columns, rows) = (position.multiplicity(), picture_rows(position, winning_moves));
    if position.is_finished() || rows > TERMINAL_ROWS {
        return None;
    }
    let width = (rows * columns - 1).to_string().len();
    if columns as usize * (width + 1) > TERMINAL_COLUMNS {
        return None;
    }
    let mut picture = String::new();
    for row in 0..rows {
        for number in row * columns..(row + 1) * columns {
            _ = match kind_of(position, winning_moves, number) {
                NumberKind::Member => write!(picture, "{:>width$} ", "·"),
                NumberKind::Gap => write!(picture, "{number:>width$} "),
                NumberKind::Winning => {
                    write!(picture, "{}", highlight(&format!("{number:>width$}*")))
                }
            };
        }
        picture.truncate(picture.trim_end().len());
        picture.push('\n');
    }
    Some(picture)
}

/// The gaps as an SVG picture.
pub(super) fn svg(position: &Position, winning_moves: &[u32], outcome: Outcome) -> Result<String> {
    const CELL: f64 = 36.0;
    const MARGIN: f64 = 16.0;
    const TOP: f64 = 64.0;

    let (columns, rows) = (position.multiplicity(), picture_rows(position, winning_moves));
    if u64::from(columns) * u64::from(rows) > MOST_PLOTTED.into() {
        return Err(Error::input("a plot shows at most 20,000 numbers"));
    }
    let width = (f64::from(columns) * CELL).max(360.0) + 2.0 * MARGIN;
    let mut canvas = Canvas::new(width, TOP + f64::from(rows) * CELL + MARGIN);
    let title = format!("{}: {outcome}", position);
    canvas.text((MARGIN, 22.0), &title, 18.0, Anchor::Left, Colour::Black);
    let key = "grey: a gap; blue: a move that is proved to win";
    canvas.text((MARGIN, 46.0), key, 13.0, Anchor::Left, Colour::Grey);
    for number in 0..rows * columns {
        let x = MARGIN + f64::from(number % columns) * CELL;
        let y = TOP + f64::from(number / columns) * CELL;
        let (fill, ink) = match kind_of(position, winning_moves, number) {
            NumberKind::Member => (Colour::White, Colour::Pale),
            NumberKind::Gap => (Colour::Pale, Colour::Black),
            NumberKind::Winning => (Colour::Blue, Colour::White),
        };
        canvas.rectangle((x, y), (x + CELL, y + CELL), fill, Colour::White);
        let centre = (x + CELL / 2.0, y + CELL / 2.0);
        canvas.text(centre, &number.to_string(), 13.0, Anchor::Center, ink);
    }
    canvas.to_svg()
}
