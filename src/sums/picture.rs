//! The pictures of the studies.

use super::{Bounds, Companions, Lookup, Reading, SetSize, Tally, Words};
use crate::Result;
use crate::report::plot::{Anchor, Canvas, Chart, Colour};
use crate::values::{Dyadic, Scale, shortened};

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 250.0;

/// The height of the number line, and the room beside what lies on it.
const AXIS: f64 = 180.0;
const MARGIN: f64 = 130.0;

/// The height of a bar with its name.
const BAR_PITCH: f64 = 48.0;

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole as f64
}

impl Reading {
    /// An SVG picture of the two ranges on a number line, with the true stops.
    ///
    /// # Errors
    /// If it cannot be drawn.
    pub fn plot(&self) -> Result<String> {
        let (left, right) = (self.left_range(), self.right_range());
        let ends = [Dyadic::ZERO.min(*right.start()), Dyadic::ZERO.max(*left.end())];
        let mut scale = Scale::new(ends, [MARGIN, WIDTH - MARGIN / 2.0]);
        let mut canvas = Canvas::new(WIDTH, HEIGHT);
        let centred = |canvas: &mut Canvas, y, text: &str, size, colour| {
            canvas.text((WIDTH / 2.0, y), text, size, Anchor::Center, colour);
        };
        centred(&mut canvas, 22.0, &shortened(&self.sum), 18.0, Colour::Black);
        let verdict = format!("{}; the outcome is {}", self.verdict().name(), self.outcome());
        centred(&mut canvas, 44.0, &verdict, 16.0, Colour::Grey);
        let key = "bars: the bounds from the parts; rings: the true stops";
        centred(&mut canvas, HEIGHT - 16.0, key, 16.0, Colour::Grey);
        let nought = scale.pixel(Dyadic::ZERO);
        canvas.line([(nought, 66.0), (nought, AXIS)], Colour::Grey, 1);
        canvas.line([(MARGIN - 20.0, AXIS), (WIDTH - 30.0, AXIS)], Colour::Black, 1);
        scale.tick(&mut canvas, Dyadic::ZERO, AXIS);
        let bars = [("left stop", 95.0, Colour::Blue), ("right stop", 145.0, Colour::Red)];
        for (((name, y, colour), range), stop) in
            bars.into_iter().zip([left, right]).zip(self.predictions.stops)
        {
            canvas.text((14.0, y), name, 16.0, Anchor::Left, colour);
            let [from, to] = [*range.start(), *range.end()].map(|end| scale.pixel(end));
            canvas.line([(from, y), (to, y)], colour, 6);
            for x in [from, to] {
                canvas.line([(x, y - 12.0), (x, y + 12.0)], colour, 2);
            }
            canvas.circle((scale.pixel(stop), y), 6.0, Colour::White, Colour::Black);
            for number in [*range.start(), *range.end(), stop] {
                scale.tick(&mut canvas, number, AXIS);
            }
        }
        canvas.to_svg()
    }
}

impl Bounds {
    /// An SVG chart of how the open sums of each entry divide.
    ///
    /// # Errors
    /// If it cannot be drawn.
    pub fn plot(&self) -> Result<String> {
        let open: Vec<_> = self.entries().filter(|(_, tally)| tally.open > 0).collect();
        let shares =
            |count: fn(&Tally) -> u64| open.iter().map(move |(_, t)| percent(count(t), t.open));
        Chart::new("What the stops of the parts settle", "outcomes of the parts", "% of open sums")
            .categories(open.iter().map(|(name, _)| name))
            .bars("settled", shares(|tally| tally.settled))
            .bars("level", shares(|tally| tally.level))
            .bars("slack", shares(|tally| tally.slack))
            .bars("straddles", shares(|tally| tally.straddles))
            .to_svg()
    }
}

impl Lookup {
    /// An SVG chart of the share of the sums that each summary leaves undecided.
    ///
    /// # Errors
    /// If it cannot be drawn.
    pub fn plot(&self) -> Result<String> {
        let mut canvas = Canvas::new(WIDTH, 50.0 + BAR_PITCH * self.resolutions.len() as f64);
        let title = "Sums that a summary of each part leaves undecided";
        canvas.text((WIDTH / 2.0, 22.0), title, 18.0, Anchor::Center, Colour::Black);
        let (start, end) = (20.0, WIDTH - 80.0);
        for (resolution, row) in self.resolutions.iter().zip(0..) {
            let (y, share) =
                (58.0 + BAR_PITCH * f64::from(row), percent(resolution.undecided, self.sums));
            let name = format!("{} ({} classes)", resolution.summary, resolution.classes);
            canvas.text((start, y), &name, 16.0, Anchor::Left, Colour::Black);
            for (length, colour) in [(1.0, Colour::Pale), (share / 100.0, Colour::Blue)] {
                let right = start + length * (end - start);
                canvas.rectangle((start, y + 11.0), (right, y + 25.0), colour, colour);
            }
            let label = format!("{share:.1}%");
            canvas.text((WIDTH - start, y + 18.0), &label, 16.0, Anchor::Right, Colour::Black);
        }
        canvas.to_svg()
    }
}

impl Companions {
    /// An SVG chart of the sets of each size, and of those that separate.
    ///
    /// # Errors
    /// If it cannot be drawn.
    pub fn plot(&self) -> Result<String> {
        let counts = |count: fn(&SetSize) -> u64| {
            (0..).zip(&self.sizes).map(move |(place, size)| (f64::from(place), count(size) as f64))
        };
        Chart::new("Sets of companions", "size", "sets")
            .log_y()
            .categories(self.sizes.iter().map(|size| size.size.to_string()))
            .line("all", counts(|size| size.sets))
            .points("separating", counts(|size| size.separating))
            .to_svg()
    }
}

impl Words {
    /// An SVG chart of how many games share each word, the commonest first.
    ///
    /// # Errors
    /// If it cannot be drawn.
    pub fn plot(&self) -> Result<String> {
        let mut counts: Vec<usize> = self.words.iter().map(|(_, games)| games.len()).collect();
        counts.sort_unstable();
        let ranked = (1..).map(f64::from).zip(counts.into_iter().rev().map(|count| count as f64));
        Chart::new("Values that share a word", "words, commonest first", "values")
            .points("", ranked)
            .to_svg()
    }
}
