//! One line of an edge list: its fields, and which two of them are the labels.

use std::borrow::Cow;

use crate::input::{DELIMITERS, Line, split_line};
use crate::{Error, Result};

/// How the lines are split: the columns that a header named, and the delimiter of the latest line.
#[derive(Default)]
pub(super) struct Dialect {
    columns: Option<LabelColumns>,
    delimiter: Option<char>,
}

/// Where a header has put the labels.
#[derive(Clone, Copy)]
struct LabelColumns {
    tail: usize,
    head: usize,
    width: usize,
}

impl Dialect {
    /// The dialect that `line` announces, if it is a header that names the columns.
    pub(super) fn of_header(line: &Line) -> Option<Self> {
        let (delimiter, mut names) = fields(&line.text).ok()?;
        names.retain(|name| !name.is_empty() || !delimiter.is_whitespace());
        // A table that pandas writes has no name over its first column.
        let unnamed = line.trimmed_fields(delimiter);
        let column = |name: &str| {
            Some(unnamed + names.iter().position(|field| field.eq_ignore_ascii_case(name))?)
        };
        let (tail, head) = [("source", "target"), ("from", "to")]
            .iter()
            .find_map(|(tail, head)| column(tail).zip(column(head)))?;
        let columns = LabelColumns { tail, head, width: unnamed + names.len() };
        Some(Self { columns: Some(columns), delimiter: Some(delimiter) })
    }

    /// The dialect of a list without a header, once `line` has come.
    pub(super) fn after(line: &Line) -> Self {
        Self { columns: None, delimiter: fields(&line.text).ok().map(|(delimiter, _)| delimiter) }
    }

    /// Whether `line`, which stands above this dialect's header, can be no edge of the list.
    pub(super) fn is_title(&self, line: &Line) -> bool {
        let mut own = Self::after(line);
        is_words(line) && (own.delimiter != self.delimiter || own.labels(line).is_err())
    }

    /// The two labels on a line.
    pub(super) fn labels<'l>(&mut self, line: &'l Line) -> Result<[Cow<'l, str>; 2]> {
        let (delimiter, mut fields) = fields(&line.text)?;
        if let Some(usual) = self.delimiter.replace(delimiter)
            && usual != delimiter
            && !usual.is_whitespace()
            && has_unquoted(line.text.trim_end_matches(is_gap), usual)
            && fields.iter().take(2).any(|field| field.contains(usual))
        {
            return Err(Error::input(format!(
                "both {usual:?} and {delimiter:?} may part the fields: put quotes round the labels"
            )));
        }
        let width = self.columns.filter(|_| delimiter == '\t').map_or(0, |columns| columns.width);
        if line.tabs + fields.len() <= width {
            fields.splice(..0, vec![Cow::default(); line.tabs]);
        } else if delimiter.is_whitespace() {
            // Runs of spaces or tabs only align the columns.
            fields.retain(|field| !field.is_empty());
        }
        if self.columns.is_none() || fields.len() == 1 {
            check_unnamed(&fields)?;
        }
        let (tail, head) = self.columns.map_or((0, 1), |columns| (columns.tail, columns.head));
        let mut take = |column: usize| {
            let label =
                fields.get_mut(column).map(std::mem::take).filter(|label| !label.is_empty());
            label.ok_or_else(|| Error::input(format!("field {} holds no label", column + 1)))
        };
        Ok([take(tail)?, take(head)?])
    }
}

/// Without a header, a line has two labels and perhaps a weight.
fn check_unnamed(fields: &[Cow<str>]) -> Result<()> {
    let is_ignored = |field: &str| field.is_empty() || is_number(field) || field.starts_with('{');
    let cause = match fields {
        [label] => format!("`{label}` is a lone label, and an edge needs two"),
        [_, _, third] if !is_ignored(third) => format!(
            "the third field, `{third}`, is not a weight: put quotes round a label that has a space"
        ),
        [_, _, _, _, ..] => {
            "there are more than three fields: name the columns `source` and `target` in a header"
                .to_owned()
        }
        _ => return Ok(()),
    };
    Err(Error::input(cause))
}

/// Whether neither of the first two fields is an integer.
pub(super) fn is_words(line: &Line) -> bool {
    fields(&line.text).is_ok_and(|(_, fields)| {
        fields
            .iter()
            .filter(|field| !field.is_empty())
            .take(2)
            .all(|field| integer(field).is_none())
    })
}

/// The integer that a label spells, also as a spreadsheet or numpy may: `−3`, `3.0` or `3e+00`.
pub(super) fn integer(label: &str) -> Option<i128> {
    label.parse().ok().or_else(|| {
        let number = number(label).filter(|_| label.contains(['.', '+', '\u{2212}']))?;
        (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i128)
    })
}

fn number(field: &str) -> Option<f64> {
    let has_digit = field.contains(|c: char| c.is_ascii_digit());
    has_digit.then(|| field.replace(',', ".").replace('\u{2212}', "-").parse().ok())?
}

fn is_number(field: &str) -> bool {
    number(field).is_some()
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || DELIMITERS.contains(&character)
}

fn has_unquoted(line: &str, delimiter: char) -> bool {
    line.contains(delimiter) && line.split('"').step_by(2).any(|part| part.contains(delimiter))
}

/// The first of [`DELIMITERS`] that stands outside quotes, or else a space. A tab after a comma or a
/// semicolon is only padding.
fn delimiter(line: &str) -> char {
    let has_tab = line.contains('\t');
    let is_padded = |&mark: &char| has_tab && line.contains(&format!("{mark}\t"));
    let first = || DELIMITERS.into_iter().find(|&mark| has_unquoted(line, mark));
    [';', ','].into_iter().find(is_padded).or_else(first).unwrap_or(' ')
}

/// The delimiter and the fields of a line, less a comment after them and attributes in braces.
fn fields(line: &str) -> Result<(char, Vec<Cow<'_, str>>)> {
    let is_outside_quotes = |at: usize| line[..at].matches('"').count().is_multiple_of(2);
    let has_two_fields = |at: usize| line[..at].trim_end_matches(is_gap).contains(is_gap);
    let starts_tail = |&(at, mark): &(usize, &str)| {
        (mark == "#" || line.ends_with('}'))
            && line[..at].ends_with(is_gap)
            && has_two_fields(at)
            && is_outside_quotes(at)
    };
    let end =
        line.match_indices(['{', '#']).take(8).find(starts_tail).map_or(line.len(), |(at, _)| at);
    let line = line[..end].trim_end_matches(is_gap);
    let delimiter = delimiter(line);
    // In `1 2<tab>5` and `1 2 0,5` the spaces part the labels: no label is a row of numbers.
    let first = line.split(delimiter).next().unwrap_or(line).trim_end();
    let is_row = first.contains(char::is_whitespace) && first.split_whitespace().all(is_number);
    if is_row && !line.contains('"') {
        let fields = line.split_whitespace().map(|field| field.trim_matches(DELIMITERS).into());
        return Ok((' ', fields.collect()));
    }
    Ok((delimiter, split_line(line, delimiter)?))
}
