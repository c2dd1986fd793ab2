//! Rows of small regions with captions, drawn for a terminal or in SVG.

use crate::Result;
use crate::report::plot::{Anchor, Canvas, Colour};

/// The width of a terminal.
const COLUMNS: usize = 80;
/// The most characters of a caption that are shown.
const CAPTION: usize = 18;

/// In pixels: the side of a cell, the space around things, and the width of a caption's character.
const SIDE: f64 = 16.0;
const GAP: f64 = 24.0;
const CHARACTER: f64 = 7.5;

/// A grid with a caption.
#[derive(Clone, Debug)]
pub(super) struct Figure {
    rows: Vec<String>,
    caption: String,
}

impl Figure {
    pub(super) fn new(grid: &str, caption: &str) -> Self {
        let caption = match caption.char_indices().nth(CAPTION) {
            Some((end, _)) => format!("{}…", &caption[..end]),
            None => caption.to_owned(),
        };
        Self { rows: grid.split('|').map(str::to_owned).collect(), caption }
    }

    fn characters(&self) -> usize {
        self.rows[0].len().max(self.caption.chars().count())
    }

    fn pixels(&self) -> f64 {
        (self.rows[0].len() as f64 * SIDE).max(self.caption.chars().count() as f64 * CHARACTER)
    }
}

/// Sets of figures under a title. Each set starts a new line.
#[derive(Clone, Debug)]
pub(super) struct Gallery {
    pub(super) title: String,
    pub(super) sets: Vec<Vec<Figure>>,
}

impl Gallery {
    /// The figures of each line, which holds as many as `room` has `width` for, and at least one.
    fn lines(&self, room: f64, width: impl Fn(&Figure) -> f64) -> Vec<&[Figure]> {
        let per_line =
            |set: &[Figure]| (room / set.iter().map(&width).fold(1.0, f64::max)) as usize;
        self.sets.iter().flat_map(|set| set.chunks(per_line(set).max(1))).collect()
    }

    pub(super) fn to_text(&self) -> String {
        let mut text = vec![self.title.clone()];
        for line in self.lines(COLUMNS as f64, |figure| figure.characters() as f64 + 3.0) {
            let across = |part: &dyn Fn(&Figure) -> &str| {
                let padded = |figure| format!("{:1$}   ", part(figure), Figure::characters(figure));
                line.iter().map(padded).collect::<String>().trim_end().to_owned()
            };
            text.push(String::new());
            for row in 0..height(line) {
                text.push(across(&|figure| figure.rows.get(row).map_or("", String::as_str)));
            }
            text.push(across(&|figure| &figure.caption));
        }
        text.join("\n")
    }

    pub(super) fn to_svg(&self) -> Result<String> {
        let lines = self.lines(900.0, |figure| figure.pixels() + GAP);
        let depth = |line: &[Figure]| height(line) as f64 * SIDE + 2.0 * GAP;
        let breadth =
            |line: &&[Figure]| line.iter().map(|figure| figure.pixels() + GAP).sum::<f64>();
        let width =
            lines.iter().map(breadth).fold(self.title.len() as f64 * CHARACTER + GAP, f64::max);
        let mut canvas =
            Canvas::new(GAP + width, 2.0 * GAP + lines.iter().copied().map(depth).sum::<f64>());
        canvas.text((GAP, GAP), &self.title, 15.0, Anchor::Left, Colour::Black);
        let mut top = 2.0 * GAP;
        for line in lines {
            let mut left = GAP;
            for figure in line {
                for (row, symbols) in figure.rows.iter().enumerate() {
                    for (column, _) in symbols.match_indices('.') {
                        let (x, y) = (left + column as f64 * SIDE, top + row as f64 * SIDE);
                        canvas.rectangle((x, y), (x + SIDE, y + SIDE), Colour::Pale, Colour::Black);
                    }
                }
                let below = top + height(line) as f64 * SIDE + GAP / 2.0;
                canvas.text((left, below), &figure.caption, 13.0, Anchor::Left, Colour::Black);
                left += figure.pixels() + GAP;
            }
            top += depth(line);
        }
        canvas.to_svg()
    }
}

fn height(line: &[Figure]) -> usize {
    line.iter().map(|figure| figure.rows.len()).max().unwrap_or(0)
}
