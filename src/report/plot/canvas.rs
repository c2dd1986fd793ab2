//! A free drawing of lines, circles, rectangles and text.

use plotters::prelude::{Circle, Color, IntoFont, PathElement, Rectangle, ShapeStyle, Text};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Area, Colour, Drawn, FONT, printable, render};
use crate::Result;

/// Pixels from the left, and from the top.
pub(crate) type Point = (f64, f64);

/// Which part of a text lies at its point. Vertically it is centred.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

enum Shape {
    Path(Vec<Point>, ShapeStyle),
    Circle(Point, f64, ShapeStyle),
    Rectangle([Point; 2], ShapeStyle),
    Text { at: Point, text: String, size: f64, anchor: Anchor, colour: Colour },
}

/// A sheet on which later shapes cover earlier ones.
pub(crate) struct Canvas {
    size: Point,
    shapes: Vec<Shape>,
}

impl Canvas {
    pub(crate) fn new(width: f64, height: f64) -> Self {
        Self { size: (width, height), shapes: Vec::new() }
    }

    /// A line through `points`, `width` pixels wide.
    pub(crate) fn line(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        colour: Colour,
        width: u32,
    ) {
        self.shapes
            .push(Shape::Path(points.into_iter().collect(), colour.rgb().stroke_width(width)));
    }

    pub(crate) fn circle(&mut self, centre: Point, radius: f64, fill: Colour, outline: Colour) {
        let styles = [fill.rgb().filled(), outline.rgb().stroke_width(1)];
        self.shapes.extend(styles.map(|style| Shape::Circle(centre, radius, style)));
    }

    pub(crate) fn rectangle(
        &mut self,
        corner: Point,
        opposite: Point,
        fill: Colour,
        outline: Colour,
    ) {
        let styles = [fill.rgb().filled(), outline.rgb().stroke_width(1)];
        self.shapes.extend(styles.map(|style| Shape::Rectangle([corner, opposite], style)));
    }

    /// A line of text, `size` pixels high.
    pub(crate) fn text(
        &mut self,
        at: Point,
        text: &str,
        size: f64,
        anchor: Anchor,
        colour: Colour,
    ) {
        self.shapes.push(Shape::Text { at, text: printable(text), size, anchor, colour });
    }

    pub(crate) fn to_svg(&self) -> Result<String> {
        let size = (self.size.0.ceil() as u32, self.size.1.ceil() as u32);
        render(size, &|area| self.shapes.iter().try_for_each(|shape| shape.draw(area)))
    }
}

impl Shape {
    fn draw(&self, area: &Area) -> Drawn {
        let pixel = |(x, y): Point| (x.round() as i32, y.round() as i32);
        match self {
            Self::Path(points, style) => {
                let pixels: Vec<_> = points.iter().copied().map(pixel).collect();
                area.draw(&PathElement::new(pixels, *style))
            }
            Self::Circle(centre, radius, style) => {
                area.draw(&Circle::new(pixel(*centre), radius.round() as i32, *style))
            }
            Self::Rectangle(corners, style) => {
                area.draw(&Rectangle::new(corners.map(pixel), *style))
            }
            Self::Text { at, text, size, anchor, colour } => {
                let side = match anchor {
                    Anchor::Start => HPos::Left,
                    Anchor::Middle => HPos::Center,
                    Anchor::End => HPos::Right,
                };
                // plotters divides a font's size by this.
                let font = (FONT, size * 1.24).into_font();
                let style = font.color(&colour.rgb()).pos(Pos::new(side, VPos::Center));
                area.draw(&Text::new(text.as_str(), pixel(*at), style))
            }
        }
    }
}
