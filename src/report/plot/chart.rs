//! Lines, points and bars against two axes.

use std::ops::Range;

use plotters::prelude::{ChartBuilder, Circle, Color, LineSeries, Rectangle, Text};
use unicode_width::UnicodeWidthStr;

use super::{Colour, DrawResult, FONT, Point, SvgArea, printable, render};
use crate::Result;

const SIZE: (u32, u32) = (860, 520);
/// The share of a category's width that its bars fill.
const BARS_WIDTH: f64 = 0.8;

const LEGEND_MARGIN: u32 = 100;
const LINE_HEIGHT: u32 = 20;
/// Further lines of the legend would squeeze the chart, and are cut off.
const MOST_LINES: u32 = 10;
const KEY_WIDTH: u32 = 20;
/// No font is at hand to measure, so this is a generous guess.
const CHARACTER_WIDTH: u32 = 7;

#[derive(Clone, Copy, PartialEq)]
enum SeriesKind {
    Line,
    Points,
    Bars,
}

struct Series {
    name: String,
    kind: SeriesKind,
    points: Vec<Point>,
}

#[derive(Default)]
struct Axis {
    label: String,
    is_logarithmic: bool,
    categories: Vec<String>,
}

/// A chart. Each series takes the next colour, and those with a name are in the legend.
pub(crate) struct Chart {
    title: String,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
}

impl Chart {
    pub(crate) fn new(title: &str, x_label: &str, y_label: &str) -> Self {
        let axis = |label| Axis { label: printable(label), ..Axis::default() };
        Self { title: printable(title), x: axis(x_label), y: axis(y_label), series: Vec::new() }
    }

    /// Makes the x axis logarithmic. Points that are not positive on it are left out.
    pub(crate) fn log_x(mut self) -> Self {
        self.x.is_logarithmic = true;
        self
    }

    /// Makes the y axis logarithmic. Points that are not positive on it are left out.
    pub(crate) fn log_y(mut self) -> Self {
        self.y.is_logarithmic = true;
        self
    }

    /// Names the places 0, 1, 2… of the x axis.
    pub(crate) fn categories(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.x.categories = names.into_iter().map(|name| printable(name.as_ref())).collect();
        self
    }

    pub(crate) fn line(self, name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        self.with(name, SeriesKind::Line, points.into_iter().collect())
    }

    pub(crate) fn points(self, name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        self.with(name, SeriesKind::Points, points.into_iter().collect())
    }

    /// A bar for each category, beside those of earlier series.
    pub(crate) fn bars(self, name: &str, heights: impl IntoIterator<Item = f64>) -> Self {
        self.with(name, SeriesKind::Bars, (0..).map(f64::from).zip(heights).collect())
    }

    fn with(mut self, name: &str, kind: SeriesKind, points: Vec<Point>) -> Self {
        self.series.push(Series { name: printable(name), kind, points });
        self
    }

    pub(crate) fn to_svg(&self) -> Result<String> {
        Self::stack(std::slice::from_ref(self))
    }

    /// One picture of `charts`, each below the one before.
    pub(crate) fn stack(charts: &[Self]) -> Result<String> {
        let panels = charts.len().max(1);
        render((SIZE.0, SIZE.1 * panels as u32), &|area| {
            charts
                .iter()
                .zip(area.split_evenly((panels, 1)))
                .try_for_each(|(chart, panel)| chart.draw(&panel))
        })
    }

    /// The points of `series` that can be drawn, on the axes' scales.
    fn placed(&self, series: &Series) -> Vec<Point> {
        let placed = series.points.iter().map(|&(x, y)| (self.x.place(x), self.y.place(y)));
        placed.filter(|(x, y)| x.is_finite() && y.is_finite()).collect()
    }

    fn ranges(&self, bar_series: usize) -> (Range<f64>, Range<f64>) {
        let points: Vec<Point> =
            self.series.iter().flat_map(|series| self.placed(series)).collect();
        let ground = (bar_series > 0).then_some(0.0);
        let x = match self.x.categories.len() {
            0 => span(points.iter().map(|point| point.0), if bar_series > 0 { 0.6 } else { 0.0 }),
            categories => -0.6..categories as f64 - 0.4,
        };
        let mut y = span(points.iter().map(|point| point.1).chain(ground), 0.0);
        if bar_series > 0 {
            y.start = points.iter().map(|point| point.1).fold(0.0, f64::min);
        }
        (x, y)
    }

    /// The series, and their names in lines under them, where they can hide nothing.
    fn draw(&self, area: &SvgArea) -> DrawResult {
        let legend = self.legend();
        let height = legend.last().map_or(0, |&(_, _, top)| top + LINE_HEIGHT + 8);
        let (above, below) = area.split_vertically(SIZE.1 - height);
        self.draw_series(&above)?;
        for (index, left, top) in legend {
            let (x, y, colour) = (left as i32, top as i32, Colour::of_series(index).rgb());
            let name = self.series[index].name.as_str();
            below.draw(&Rectangle::new([(x, y + 2), (x + 14, y + 10)], colour.filled()))?;
            below.draw(&Text::new(name, (x + KEY_WIDTH as i32, y + 1), (FONT, 15)))?;
        }
        Ok(())
    }

    /// The index of each series in the legend, with the left and the top of its name there.
    fn legend(&self) -> Vec<(usize, u32, u32)> {
        let (mut left, mut line, mut items) = (LEGEND_MARGIN, 0, Vec::new());
        let names = self.series.iter().map(|series| &series.name).enumerate();
        for (index, name) in names.filter(|(_, name)| !name.is_empty()) {
            let length = 2 * KEY_WIDTH + CHARACTER_WIDTH * name.width().min(SIZE.0 as usize) as u32;
            if left > LEGEND_MARGIN && left + length > SIZE.0 {
                (left, line) = (LEGEND_MARGIN, line + 1);
            }
            if line < MOST_LINES {
                items.push((index, left, line * LINE_HEIGHT));
            }
            left += length;
        }
        items
    }

    fn draw_series(&self, area: &SvgArea) -> DrawResult {
        let bar_series =
            self.series.iter().filter(|series| series.kind == SeriesKind::Bars).count();
        let (x_range, y_range) = self.ranges(bar_series);
        let (x_ticks, y_ticks) = (self.x.most_ticks(&x_range), self.y.most_ticks(&y_range));
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, (FONT, 22))
            .margin(16)
            .margin_right(32)
            .x_label_area_size(52)
            .y_label_area_size(84)
            .build_cartesian_2d(x_range, y_range)?;
        chart
            .configure_mesh()
            .x_desc(&self.x.label)
            .y_desc(&self.y.label)
            .x_labels(x_ticks)
            .y_labels(y_ticks)
            .x_label_formatter(&|&place| self.x.tick(place))
            .y_label_formatter(&|&place| self.y.tick(place))
            .max_light_lines(0)
            .bold_line_style(Colour::Pale.rgb())
            .label_style((FONT, if self.x.categories.len() > 8 { 12 } else { 15 }))
            .axis_desc_style((FONT, 17))
            .draw()?;

        let bar_width = BARS_WIDTH / bar_series as f64;
        let mut bar_start = -BARS_WIDTH / 2.0;
        for (index, series) in self.series.iter().enumerate() {
            let colour = Colour::of_series(index).rgb();
            let points = self.placed(series).into_iter();
            match series.kind {
                SeriesKind::Line => {
                    chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?
                }
                SeriesKind::Points => chart
                    .draw_series(points.map(|at| Circle::new(at, 3, colour.mix(0.6).filled())))?,
                SeriesKind::Bars => {
                    let (left, right) = (bar_start, bar_start + bar_width);
                    bar_start = right;
                    let bar = |(x, y): Point| {
                        Rectangle::new([(x + left, 0.0), (x + right, y)], colour.filled())
                    };
                    chart.draw_series(points.map(bar))?
                }
            };
        }
        Ok(())
    }
}

impl Axis {
    fn place(&self, value: f64) -> f64 {
        if self.is_logarithmic { value.log10() } else { value }
    }

    fn most_ticks(&self, range: &Range<f64>) -> usize {
        let whole_numbers = (range.end - range.start) as usize + 2;
        match self.categories.len() {
            0 if self.is_logarithmic => whole_numbers.clamp(4, 12),
            0 => 10,
            _ => whole_numbers.min(32),
        }
    }

    fn tick(&self, place: f64) -> String {
        if !self.categories.is_empty() {
            let is_whole = (place - place.round()).abs() < 1e-6 && place > -0.5;
            let name = self.categories.get(place.round() as usize).filter(|_| is_whole);
            return name.cloned().unwrap_or_default();
        }
        let value = if self.is_logarithmic { 10_f64.powf(place) } else { place };
        let digits = if self.is_logarithmic { 1 } else { 5 };
        // Adding zero turns −0 into 0.
        let rounded = format!("{value:.digits$e}").parse().unwrap_or(value) + 0.0;
        if rounded.abs() < 1e6 {
            format!("{}", (rounded * 1e9).round() / 1e9 + 0.0)
        } else {
            format!("{rounded:e}")
        }
    }
}

/// A range round `values` with a margin of at least `room`, which is never empty.
fn span(values: impl Iterator<Item = f64>, room: f64) -> Range<f64> {
    let (least, most) =
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let (least, most) = if least <= most { (least, most) } else { (0.0, 1.0) };
    let margin = if least < most { (most - least) * 0.04 } else { 0.5 };
    let margin = margin.max(room).max(most.abs() * 1e-6);
    least - margin..most + margin
}
