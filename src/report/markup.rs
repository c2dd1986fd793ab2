//! Tables for a page: LaTeX's `tabular`, which needs no package, and Markdown's pipe table.

use std::io::{self, Write};

use super::expression::fraction;
use super::waiting::WaitingRows;
use super::{Cell, Format, Row};

/// Rows wait for a while, since a column is aligned by what it holds.
pub(super) struct MarkupPrinter {
    is_latex: bool,
    pub(super) waiting: WaitingRows,
    /// The fields of the table that is open, if one is.
    header: Vec<String>,
}

impl MarkupPrinter {
    pub(super) fn new(format: Format) -> Self {
        let (waiting, header) = Default::default();
        Self { is_latex: format == Format::Latex, waiting, header }
    }

    pub(super) fn push(&mut self, row: Row, out: &mut dyn Write) -> io::Result<()> {
        if !self.waiting.suit(&row) || self.waiting.are_full() {
            self.print(out)?;
        }
        self.waiting.push(row);
        Ok(())
    }

    /// Prints the rows that wait. Other fields than the last begin a new table.
    pub(super) fn print(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.waiting.take();
        let Some(first) = rows.first() else { return Ok(()) };
        if !first.names().eq(&self.header) {
            let mut is_text = vec![false; first.names().len()];
            for (column, (_, cell)) in rows.iter().flat_map(|row| row.fields().enumerate()) {
                is_text[column] |= cell.number().is_none() && *cell != Cell::Null;
            }
            self.open(first.names(), &is_text, out)?;
        }
        rows.iter()
            .try_for_each(|row| self.line(row.fields().map(|(_, cell)| self.spell(cell)), out))
    }

    /// Ends the output. If it had no row, it gets a table with the `announced` fields.
    pub(super) fn finish(&mut self, announced: &[String], out: &mut dyn Write) -> io::Result<()> {
        self.print(out)?;
        if self.header.is_empty() && !announced.is_empty() {
            self.open(announced.iter().map(String::as_str), &vec![true; announced.len()], out)?;
        }
        self.close(out)
    }

    fn open<'a>(
        &mut self,
        names: impl Iterator<Item = &'a str>,
        is_text: &[bool],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if !self.header.is_empty() {
            self.close(out)?;
            writeln!(out)?;
        }
        self.header = names.map(str::to_owned).collect();
        let aligned = |text, number| {
            String::from_iter(is_text.iter().map(|&is_text| if is_text { text } else { number }))
        };
        if self.is_latex {
            writeln!(out, "\\begin{{tabular}}{{{}}}\n\\hline", aligned("l", "r"))?;
        }
        self.line(self.header.iter().map(|name| self.escaped(name)), out)?;
        if self.is_latex {
            writeln!(out, "\\hline")
        } else {
            writeln!(out, "|{}", aligned("---|", "--:|"))
        }
    }

    fn close(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_latex && !self.header.is_empty() {
            writeln!(out, "\\hline\n\\end{{tabular}}")?;
        }
        Ok(())
    }

    fn line(&self, fields: impl Iterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
        let fields = Vec::from_iter(fields);
        if self.is_latex {
            writeln!(out, "{} \\\\", fields.join(" & "))
        } else {
            writeln!(out, "| {} |", fields.join(" | "))
        }
    }

    fn spell(&self, cell: &Cell) -> String {
        let is_fraction = matches!(cell, Cell::Text(text) if fraction::parse(text).is_some());
        match cell.for_people() {
            text if self.is_latex && (cell.number().is_some() || is_fraction) => {
                text.replace('-', "$-$")
            }
            text => self.escaped(&text),
        }
    }

    fn escaped(&self, text: &str) -> String {
        let (characters, mut escaped) = (Vec::from_iter(text.chars()), String::new());
        let at = |place: usize| characters.get(place).copied().unwrap_or(' ');
        for (place, &character) in characters.iter().enumerate() {
            let (before, after) = (at(place.wrapping_sub(1)), at(place + 1));
            if self.is_latex {
                escape_latex(before, character, &mut escaped);
            } else {
                // Within a word, an underscore marks nothing.
                let is_inner =
                    character == '_' && before.is_alphanumeric() && after.is_alphanumeric();
                escaped.extend(("\\`*_[]<>|&~^$".contains(character) && !is_inner).then_some('\\'));
                escaped.push(character);
            }
        }
        escaped
    }
}

fn escape_latex(before: char, character: char, out: &mut String) {
    let name = match character {
        '\\' => "backslash",
        '^' => "asciicircum",
        '~' => "asciitilde",
        '<' => "less",
        '>' => "greater",
        '|' => "bar",
        '"' => return out.push_str(r#"\texttt{"}"#),
        '−' => return out.push_str("$-$"),
        '×' => return out.push_str(r"$\times$"),
        '≤' => return out.push_str(r"$\le$"),
        '≥' => return out.push_str(r"$\ge$"),
        '≠' => return out.push_str(r"$\ne$"),
        '`' => "asciigrave",
        '\'' => "quotesingle",
        '{' | '}' | '$' | '&' | '#' | '_' | '%' => return out.extend(['\\', character]),
        // These would belong to the `\\` that ends the line before, or form a ligature.
        '[' | '*' if out.is_empty() => return out.extend(['{', character, '}']),
        '-' | ',' if before == character => return out.extend(['{', '}', character]),
        _ => return out.push(character),
    };
    out.extend(["\\text", name, "{}"]);
}
