//! The picture of a thermograph.

use super::{Dyadic, Thermograph};
use crate::Result;
use crate::report::plot::{Anchor, Canvas, Colour};

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 440.0;

/// The pixels of the axes: the line of values, the top of the mast, and the two sides.
const BOTTOM: f64 = 380.0;
const TOP: f64 = 60.0;
const LEFT: f64 = 90.0;
const RIGHT: f64 = 610.0;

/// The most characters of a value in a title.
const TITLE_LENGTH: usize = 48;

/// A map from numbers to pixels along one axis.
pub(crate) struct Scale {
    origin: Dyadic,
    origin_pixel: f64,
    pixels_for_one: f64,
    /// The pixels that the labels so far cover.
    labelled: Vec<(f64, f64)>,
}

impl Scale {
    /// Puts `low` and `high` at two pixels, or between them if they are equal.
    pub(crate) fn new([low, high]: [Dyadic; 2], [first, last]: [f64; 2]) -> Self {
        let span = Dyadic(high.0 - low.0).to_f64();
        let (origin_pixel, pixels_for_one) =
            if low == high { (first.midpoint(last), 0.0) } else { (first, (last - first) / span) };
        Self { origin: low, origin_pixel, pixels_for_one, labelled: Vec::new() }
    }

    pub(crate) fn pixel(&self, number: Dyadic) -> f64 {
        self.origin_pixel + Dyadic(number.0 - self.origin.0).to_f64() * self.pixels_for_one
    }

    /// The pixel of `number`, if a label of `extent` pixels there would cover no earlier one.
    fn claim(&mut self, number: Dyadic, extent: f64) -> Option<f64> {
        let pixel = self.pixel(number);
        let (from, to) = (pixel - extent / 2.0, pixel + extent / 2.0);
        let is_free = self.labelled.iter().all(|&(start, end)| to <= start || end <= from);
        is_free.then(|| self.labelled.push((from, to))).map(|()| pixel)
    }

    /// Marks `number` on the horizontal axis at height `y`, if there is room.
    pub(crate) fn tick(&mut self, canvas: &mut Canvas, number: Dyadic, y: f64) {
        let label = number.to_string();
        if let Some(x) = self.claim(number, 8.0 * (label.len() + 1) as f64) {
            canvas.line([(x, y), (x, y + 5.0)], Colour::Black, 1);
            canvas.text((x, y + 17.0), &label, 16.0, Anchor::Center, Colour::Black);
        }
    }
}

/// `text`, cut to fit a title.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(TITLE_LENGTH) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

impl Thermograph {
    /// An SVG picture, headed by `name`. By custom the tax rises, and values grow to the left.
    ///
    /// # Errors
    /// If a corner overflows.
    pub fn plot(&self, name: &str) -> Result<String> {
        let corner = |tax| Ok((tax, self.stops_at(tax)?));
        let corners = self.corners()?.into_iter().map(corner).collect::<Result<Vec<_>>>()?;
        let ((_, (left_stop, right_stop)), (peak, _)) = (corners[0], corners[corners.len() - 1]);
        let mut across = Scale::new([right_stop, left_stop], [RIGHT - 40.0, LEFT + 40.0]);
        let highest = if peak == Dyadic::ZERO { Dyadic::from(1) } else { peak };
        let mut upward = Scale::new([Dyadic::ZERO, highest], [BOTTOM, TOP + 70.0]);

        let mut canvas = Canvas::new(WIDTH, HEIGHT);
        let title = format!("Thermograph of {}", shortened(name));
        canvas.text((WIDTH / 2.0, 22.0), &title, 18.0, Anchor::Center, Colour::Black);
        for &(tax, _) in corners.iter().rev() {
            if let Some(y) = upward.claim(tax, 16.0) {
                canvas.line([(LEFT, y), (RIGHT, y)], Colour::Pale, 1);
                canvas.text((LEFT - 8.0, y), &tax.to_string(), 16.0, Anchor::Right, Colour::Black);
            }
        }
        canvas.line([(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], Colour::Black, 1);
        canvas.text((LEFT - 8.0, TOP), "tax", 16.0, Anchor::Right, Colour::Grey);
        let caption = "value, growing to the left";
        let below_axis = (LEFT.midpoint(RIGHT), HEIGHT - 16.0);
        canvas.text(below_axis, caption, 16.0, Anchor::Center, Colour::Grey);
        let bends = corners.iter().flat_map(|&(_, (left, right))| [left, right]);
        for number in [left_stop, right_stop, self.mean()].into_iter().chain(bends) {
            across.tick(&mut canvas, number, BOTTOM);
        }

        let point = |value, tax| (across.pixel(value), upward.pixel(tax));
        canvas.line(corners.iter().map(|&(tax, (left, _))| point(left, tax)), Colour::Blue, 3);
        canvas.line(corners.iter().map(|&(tax, (_, right))| point(right, tax)), Colour::Red, 3);
        let (x, y) = point(self.mean(), peak);
        canvas.line([(x, y), (x, TOP)], Colour::Purple, 3);
        canvas.circle((x, y), 4.0, Colour::Purple, Colour::Purple);
        let measures = format!("mean {}, temperature {}", self.mean(), self.temperature());
        canvas.text((WIDTH / 2.0, 44.0), &measures, 16.0, Anchor::Center, Colour::Grey);
        canvas.to_svg()
    }
}
