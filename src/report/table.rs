//! The table format: aligned columns within 80 characters, from rows that arrive over time.
//!
//! Rows wait until the caller flushes or enough have come, and are then laid out together in the
//! first way that fits: one grid, with two spaces between columns or one; several grids that each
//! repeat the first column, if no more rows will come; a record for each row, one field to a line.
//! A lone column is a grid at any width, so that a list of positions can be read back.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::waiting::WaitingRows;
use super::{Cell, Row};

const WIDTH: usize = 80;
const GAP: usize = 2;
/// The room that a column of counts gets while larger ones may still come: `999,999,999,999`.
const GROWING_COUNT_WIDTH: usize = 15;

const BOLD: &str = "\x1b[1m";
const BOLD_GREEN: &str = "\x1b[1;32m";
const PLAIN: &str = "\x1b[0m";

/// Opens a highlighted stretch of a picture (ASCII "shift out").
const HIGHLIGHT_START: char = '\u{e}';
/// Closes a highlighted stretch of a picture (ASCII "shift in").
const HIGHLIGHT_END: char = '\u{f}';

/// Marks `text` to stand out in a [picture](Row::with_picture), where colour is allowed.
///
/// The marks take no room, and without colour they vanish: a picture must be readable without them.
pub(crate) fn highlight(text: &str) -> String {
    format!("{HIGHLIGHT_START}{text}{HIGHLIGHT_END}")
}

/// Lays rows out for a terminal.
#[derive(Default)]
pub(super) struct TablePrinter {
    pub(super) colour: bool,
    pub(super) waiting: WaitingRows,
    /// The columns of the grid that was printed last, if more lines may be added to it.
    open_grid: Vec<GridColumn>,
    has_printed: bool,
}

#[derive(Clone)]
struct GridColumn {
    /// Which field of a row it shows.
    field: usize,
    name: String,
    width: usize,
    /// The spaces after it.
    gap: usize,
    is_numeric: bool,
    is_count: bool,
}

impl TablePrinter {
    pub(super) fn push(&mut self, row: Row, out: &mut dyn Write) -> io::Result<()> {
        if !self.waiting.suit(&row) {
            self.print(out, true)?;
        }
        let picture = row.picture().map(|picture| self.paint(picture));
        self.waiting.push(row);
        if let Some(picture) = picture {
            self.print(out, true)?;
            self.start_block(out)?;
            writeln!(out, "{}", picture.trim_end())?;
        } else if self.waiting.are_full() {
            self.print(out, false)?;
        }
        Ok(())
    }

    /// Prints the rows that wait.
    pub(super) fn print(&mut self, out: &mut dyn Write, is_last: bool) -> io::Result<()> {
        let rows = self.waiting.take();
        if rows.is_empty() {
            return Ok(());
        }
        let lines: Vec<Vec<String>> = rows
            .iter()
            .map(|row| row.fields().map(|(_, cell)| cell.for_people()).collect())
            .collect();
        let mut columns = measure(&rows, &lines);

        if self.open_grid_holds(&columns) {
            return print_lines(out, &self.open_grid, &lines);
        }
        if (WIDTH + 1..WIDTH + columns.len()).contains(&total_width(&columns)) {
            columns.iter_mut().for_each(|column| column.gap = 1);
        }
        if total_width(&columns) <= WIDTH || columns.len() == 1 {
            if !is_last {
                leave_room_to_grow(&mut columns);
            }
            self.print_grid(out, &columns, &lines)?;
            self.open_grid = columns;
            return Ok(());
        }
        match panels(&columns).filter(|_| is_last && lines.len() > 1) {
            Some(panels) => panels.iter().try_for_each(|panel| self.print_grid(out, panel, &lines)),
            None => lines.iter().try_for_each(|line| self.print_record(out, &columns, line)),
        }
    }

    /// Whether lines of these columns can join the last grid. Its last column may grow.
    fn open_grid_holds(&self, columns: &[GridColumn]) -> bool {
        let mut room = if columns.len() == 1 { usize::MAX } else { WIDTH };
        self.open_grid.len() == columns.len()
            && self.open_grid.iter().zip(columns).enumerate().all(|(index, (open, new))| {
                let is_ragged = index + 1 == columns.len() && !open.is_numeric;
                let width = if is_ragged { room } else { open.width };
                room = room.saturating_sub(open.width + open.gap);
                open.name == new.name && new.width <= width
            })
    }

    fn start_block(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.open_grid.clear();
        if std::mem::replace(&mut self.has_printed, true) { writeln!(out) } else { Ok(()) }
    }

    fn print_grid(
        &mut self,
        out: &mut dyn Write,
        columns: &[GridColumn],
        lines: &[Vec<String>],
    ) -> io::Result<()> {
        self.start_block(out)?;
        writeln!(out, "{}", self.bold(&align(columns, |column| &column.name)))?;
        print_lines(out, columns, lines)
    }

    fn print_record(
        &mut self,
        out: &mut dyn Write,
        columns: &[GridColumn],
        line: &[String],
    ) -> io::Result<()> {
        self.start_block(out)?;
        let margin = columns.iter().map(|column| column.name.width()).max().unwrap_or(0) + GAP;
        for (column, text) in columns.iter().zip(line) {
            let mut lead = self.bold(&column.name) + &" ".repeat(margin - column.name.width());
            for part in wrap(text, WIDTH.saturating_sub(margin).max(WIDTH / 4)) {
                writeln!(out, "{lead}{part}")?;
                lead = " ".repeat(margin);
            }
        }
        Ok(())
    }

    fn bold(&self, text: &str) -> String {
        if self.colour { format!("{BOLD}{text}{PLAIN}") } else { text.to_owned() }
    }

    /// Turns a picture's highlights into colour or nothing, and other control characters into U+FFFD.
    fn paint(&self, picture: &str) -> String {
        let is_foreign =
            |c: char| c.is_control() && !['\n', HIGHLIGHT_START, HIGHLIGHT_END].contains(&c);
        let (start, end) = if self.colour { (BOLD_GREEN, PLAIN) } else { ("", "") };
        picture
            .replace(is_foreign, "\u{fffd}")
            .replace(HIGHLIGHT_START, start)
            .replace(HIGHLIGHT_END, end)
    }
}

fn measure(rows: &[Row], lines: &[Vec<String>]) -> Vec<GridColumn> {
    let column = |(field, name): (usize, &str)| GridColumn {
        field,
        name: name.to_owned(),
        width: name.width(),
        gap: GAP,
        is_numeric: false,
        is_count: false,
    };
    let mut columns: Vec<GridColumn> = rows[0].names().enumerate().map(column).collect();
    for (row, line) in rows.iter().zip(lines) {
        for ((column, (_, cell)), text) in columns.iter_mut().zip(row.fields()).zip(line) {
            column.width = column.width.max(text.width());
            column.is_numeric |= cell.number().is_some();
            column.is_count |= matches!(cell, Cell::Count(_));
        }
    }
    columns
}

fn total_width(columns: &[GridColumn]) -> usize {
    let last_gap = columns.last().map_or(0, |column| column.gap);
    columns.iter().map(|column| column.width + column.gap).sum::<usize>() - last_gap
}

/// Shares the spare width among the counts, so that later rows seldom need a new header.
fn leave_room_to_grow(columns: &mut [GridColumn]) {
    let mut spare = WIDTH.saturating_sub(total_width(columns));
    for width in 1..=GROWING_COUNT_WIDTH {
        for column in columns.iter_mut().skip(1) {
            if column.is_count && column.width < width && spare > 0 {
                column.width += 1;
                spare -= 1;
            }
        }
    }
}

/// Splits the columns into grids that fit, each led by the first column, if that can be done.
fn panels(columns: &[GridColumn]) -> Option<Vec<Vec<GridColumn>>> {
    let (first, others) = columns.split_first()?;
    let mut panels = Vec::new();
    let mut panel = vec![first.clone()];
    for column in others {
        if total_width(&panel) + GAP + column.width > WIDTH {
            panels.push(std::mem::replace(&mut panel, vec![first.clone()]));
        }
        panel.push(column.clone());
    }
    panels.push(panel);
    panels.iter().all(|panel| total_width(panel) <= WIDTH).then_some(panels)
}

fn print_lines(
    out: &mut dyn Write,
    columns: &[GridColumn],
    lines: &[Vec<String>],
) -> io::Result<()> {
    lines
        .iter()
        .try_for_each(|line| writeln!(out, "{}", align(columns, |column| &line[column.field])))
}

/// One line of a grid, with numbers to the right of their columns and all else to the left.
fn align<'a>(columns: &'a [GridColumn], text_in: impl Fn(&'a GridColumn) -> &'a str) -> String {
    let mut aligned = String::with_capacity(WIDTH);
    for column in columns {
        let text = text_in(column);
        let padding = column.width.saturating_sub(text.width());
        let before = if column.is_numeric { padding } else { 0 };
        aligned.extend(std::iter::repeat_n(' ', before));
        aligned.push_str(text);
        aligned.extend(std::iter::repeat_n(' ', padding - before + column.gap));
    }
    aligned.truncate(aligned.trim_end().len());
    aligned
}

/// Breaks `text` into lines of at most `width` characters: at a space, where there is one.
fn wrap(mut text: &str, width: usize) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some((limit, next)) = text.char_indices().nth(width) {
        let end = if next == ' ' { limit } else { text[..limit].rfind(' ').unwrap_or(limit) };
        parts.push(&text[..end]);
        text = text[end..].trim_start();
    }
    parts.push(text);
    parts
}
