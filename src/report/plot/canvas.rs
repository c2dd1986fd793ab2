//! A free drawing of lines, circles, rectangles and text.

use plotters::prelude::{Circle, Color, IntoFont, PathElement, Rectangle, Text};
use plotters::style::text_anchor::{Pos, VPos};

use super::{Anchor, Colour, DrawResult, FONT, SvgArea, printable, render};
use crate::Result;

/// Pixels from the left, and from the top.
pub(crate) type Point = (f64, f64);

/// Draws one line, circle, rectangle or text.
type DrawCall = Box<dyn Fn(&SvgArea) -> DrawResult + Send + Sync>;

/// A drawing in which what is added later covers what came before.
pub(crate) struct Canvas {
    size: Point,
    calls: Vec<DrawCall>,
}

impl Canvas {
    pub(crate) fn new(width: f64, height: f64) -> Self {
        Self { size: (width, height), calls: Vec::new() }
    }

    /// A line through `points`, `width` pixels wide.
    pub(crate) fn line(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        colour: Colour,
        width: u32,
    ) {
        let pixels: Vec<_> = points.into_iter().map(pixel).collect();
        let path = PathElement::new(pixels, colour.rgb().stroke_width(width));
        self.calls.push(Box::new(move |area| area.draw(&path)));
    }

    pub(crate) fn circle(&mut self, centre: Point, radius: f64, fill: Colour, outline: Colour) {
        for style in [fill.rgb().filled(), outline.rgb().stroke_width(1)] {
            let circle = Circle::new(pixel(centre), radius.round() as i32, style);
            self.calls.push(Box::new(move |area| area.draw(&circle)));
        }
    }

    pub(crate) fn rectangle(
        &mut self,
        corner: Point,
        opposite: Point,
        fill: Colour,
        outline: Colour,
    ) {
        for style in [fill.rgb().filled(), outline.rgb().stroke_width(1)] {
            let rectangle = Rectangle::new([corner, opposite].map(pixel), style);
            self.calls.push(Box::new(move |area| area.draw(&rectangle)));
        }
    }

    /// A line of text, `size` pixels high. Its `anchor` lies `at` the point, and vertically it is centred.
    pub(crate) fn text(
        &mut self,
        at: Point,
        text: &str,
        size: f64,
        anchor: Anchor,
        colour: Colour,
    ) {
        let text = printable(text);
        self.calls.push(Box::new(move |area| {
            // plotters' SVG back end divides a font's size by 1.24.
            let font = (FONT, size * 1.24).into_font();
            let style = font.color(&colour.rgb()).pos(Pos::new(anchor, VPos::Center));
            area.draw(&Text::new(text.as_str(), pixel(at), style))
        }));
    }

    pub(crate) fn to_svg(&self) -> Result<String> {
        let size = (self.size.0.ceil() as u32, self.size.1.ceil() as u32);
        render(size, &|area| self.calls.iter().try_for_each(|call| call(area)))
    }
}

fn pixel((x, y): Point) -> (i32, i32) {
    (x.round() as i32, y.round() as i32)
}
