//! The names of a chart's series, in lines under it, where they can hide nothing.

use plotters::prelude::{Color, Rectangle, Text};
use unicode_width::UnicodeWidthStr;

use super::{Colour, DrawResult, FONT, SvgArea};

const MARGIN: u32 = 100;
const LINE_HEIGHT: u32 = 20;
/// Further lines would squeeze the chart, and are cut off.
const MOST_LINES: u32 = 10;
const KEY_WIDTH: u32 = 20;
/// No font is at hand to measure, so this is a generous guess.
const CHARACTER_WIDTH: u32 = 7;

struct LegendItem<'a> {
    name: &'a str,
    colour: Colour,
    left: u32,
    line: u32,
}

pub(super) struct Legend<'a>(Vec<LegendItem<'a>>);

impl<'a> Legend<'a> {
    /// Lays out the name of each series that has one, in lines of `width` pixels.
    pub(super) fn new(names: impl Iterator<Item = &'a str>, width: u32) -> Self {
        let (mut left, mut line) = (MARGIN, 0);
        let mut items = Vec::new();
        for (index, name) in names.enumerate().filter(|(_, name)| !name.is_empty()) {
            let length = 2 * KEY_WIDTH + CHARACTER_WIDTH * name.width().min(width as usize) as u32;
            if left > MARGIN && left + length > width {
                (left, line) = (MARGIN, line + 1);
            }
            items.push(LegendItem { name, colour: Colour::of_series(index), left, line });
            left += length;
        }
        Self(items)
    }

    pub(super) fn height(&self) -> u32 {
        self.0.last().map_or(0, |last| (last.line + 1).min(MOST_LINES) * LINE_HEIGHT + 8)
    }

    pub(super) fn draw(&self, area: &SvgArea) -> DrawResult {
        for item in self.0.iter().take_while(|item| item.line < MOST_LINES) {
            let (x, y) = (item.left as i32, (item.line * LINE_HEIGHT) as i32);
            area.draw(&Rectangle::new([(x, y + 2), (x + 14, y + 10)], item.colour.rgb().filled()))?;
            area.draw(&Text::new(item.name, (x + KEY_WIDTH as i32, y + 1), (FONT, 15)))?;
        }
        Ok(())
    }
}
