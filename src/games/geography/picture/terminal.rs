//! A small graph as lines of text, its edges drawn in Braille dots.

use unicode_width::UnicodeWidthStr;

use super::{Drawing, arrow};
use crate::games::geography::Graph;
use crate::report::plot::Point;
use crate::report::table::highlight;

/// Past these numbers of vertices and edges, or this width of a label, the lines are a tangle.
const MOST_VERTICES: usize = 20;
const MOST_EDGES: usize = 30;
const WIDEST_LABEL: usize = 12;

const COLUMNS: usize = 78;
const ROWS: usize = 18;

/// The bit of each dot of a Braille pattern, by row and column. The dots are about evenly spaced.
const DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

#[derive(Clone)]
enum Glyph {
    Dots(u8),
    Arrow(char),
    /// A label, or nothing in the further cells that it covers.
    Label(String),
}

/// The graph with `brackets` round some labels, unless it is too large or two labels would touch.
pub(super) fn draw(graph: &Graph, brackets: impl Fn(usize) -> Option<[char; 2]>) -> Option<String> {
    if !(1..=MOST_VERTICES).contains(&graph.vertex_count()) || graph.edge_count() > MOST_EDGES {
        return None;
    }
    let widest = (0..graph.vertex_count())
        .map(|vertex| graph.label(vertex).width())
        .max()
        .filter(|&widest| widest <= WIDEST_LABEL)?;
    let margin = ((widest + 8) as f64, 10.0);
    let size = (2.0 * (COLUMNS as f64 - margin.0), 4.0 * ROWS as f64 - 2.0 * margin.1);
    let drawing =
        Drawing::new(graph).fitted(margin, size, (18 + 2 * widest + graph.edge_count() / 2) as f64);
    let mut grid = vec![vec![Glyph::Dots(0); COLUMNS]; ROWS];
    let curves: Vec<Vec<Point>> =
        (0..graph.edge_count()).map(|edge| drawing.curve(edge, 6.0)).collect();
    for pair in curves.iter().flat_map(|curve| curve.windows(2)) {
        for t in [0.0, 0.25, 0.5, 0.75] {
            let (x, y) =
                (pair[0].0 + t * (pair[1].0 - pair[0].0), pair[0].1 + t * (pair[1].1 - pair[0].1));
            let (x, y) = (x.round() as usize, y.round() as usize);
            if let Some(Glyph::Dots(dots)) = grid.get_mut(y / 4).and_then(|row| row.get_mut(x / 2))
            {
                *dots |= DOTS[y % 4][x % 2];
            }
        }
    }
    for (tip, (dx, dy)) in curves.iter().filter(|_| graph.is_directed()).map(|curve| arrow(curve)) {
        let eighth = (dy.atan2(dx) / std::f64::consts::FRAC_PI_4).round().rem_euclid(8.0) as usize;
        let (row, column) = cell(tip);
        *grid.get_mut(row)?.get_mut(column)? =
            Glyph::Arrow(['→', '↘', '↓', '↙', '←', '↖', '↑', '↗'][eighth]);
    }
    for (vertex, &place) in drawing.places.iter().enumerate() {
        let (label, (row, column)) = (graph.label(vertex), cell(place));
        let width = label.width() + 2;
        let cells =
            grid.get_mut(row)?.get_mut(column.checked_sub(width / 2)?..)?.get_mut(..width)?;
        if cells.iter().any(|glyph| matches!(glyph, Glyph::Label(_))) {
            return None;
        }
        cells.fill(Glyph::Label(String::new()));
        let marked =
            brackets(vertex).map(|[open, close]| highlight(&format!("{open}{label}{close}")));
        cells[0] = Glyph::Label(marked.unwrap_or_else(|| format!(" {label} ")));
    }
    Some(render(&grid))
}

/// The row and column of the character that holds a dot.
fn cell((x, y): Point) -> (usize, usize) {
    (y.round() as usize / 4, x.round() as usize / 2)
}

/// The text of the grid, less its blank margins.
fn render(grid: &[Vec<Glyph>]) -> String {
    let indent = |row: &Vec<Glyph>| row.iter().position(|glyph| !matches!(glyph, Glyph::Dots(0)));
    let left = grid.iter().filter_map(indent).min().unwrap_or(0);
    let mut text = String::new();
    for row in grid.iter().filter(|row| indent(row).is_some()) {
        for glyph in &row[left..] {
            match glyph {
                Glyph::Dots(0) => text.push(' '),
                Glyph::Dots(dots) => text.extend(char::from_u32(0x2800 + u32::from(*dots))),
                Glyph::Arrow(arrow) => text.push(*arrow),
                Glyph::Label(label) => text += label,
            }
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}
