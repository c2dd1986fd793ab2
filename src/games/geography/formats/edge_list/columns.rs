//! The two labels on a line of an edge list, with or without a header that names the columns.

use std::borrow::Cow;

use super::fields::{Direction, has_unquoted, split, take_connector};
use crate::games::geography::formats::{is_digits, is_gap, is_number};
use crate::input::Line;
use crate::{Error, Result};

/// The way out for a file that may be adjacency lists without colons.
pub(super) const AS_ADJACENCY_LIST: &str =
    "a line is a vertex and its neighbours, say `--input-format adjacency-list`";

/// Where a header has put the labels.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub(super) tail: usize,
    pub(super) head: usize,
    /// The column that may say `Directed` or `Undirected`, as Gephi's `Type` does.
    pub(super) direction: Option<usize>,
    pub(super) width: usize,
}

/// How the lines are split: the columns that a header named, and the delimiter of the latest line.
#[derive(Clone, Copy, Default)]
pub(super) struct Dialect {
    pub(super) columns: Option<Columns>,
    pub(super) delimiter: Option<char>,
}

/// What a line says.
pub(super) struct Edge<'l> {
    pub(super) labels: [Cow<'l, str>; 2],
    /// A third field that no header names.
    pub(super) weight: Option<Cow<'l, str>>,
    pub(super) direction: Option<Direction>,
}

impl Dialect {
    pub(super) fn edge<'l>(&mut self, line: &'l Line) -> Result<Edge<'l>> {
        let (delimiter, mut fields) = split(&line.text)?;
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
        let Some(columns) = self.columns.filter(|columns| columns.width > 2 && fields.len() > 1)
        else {
            let direction = take_connector(&mut fields);
            check_unnamed(&fields, self.columns.is_some())?;
            let weight = fields.get_mut(2).map(std::mem::take).filter(|field| !field.is_empty());
            let is_turned = self.columns.is_some_and(|columns| columns.tail == 1)
                != (direction == Some(Direction::Backwards));
            let labels = take_labels(&mut fields, if is_turned { [1, 0] } else { [0, 1] })?;
            return Ok(Edge { labels, weight, direction });
        };
        // A label that holds the delimiter moves all that follows it.
        let ends_the_header = columns.tail.max(columns.head) + 1 == columns.width;
        if ends_the_header && !fields.iter().skip(columns.width).all(|field| is_weight(field)) {
            return Err(too_wide(fields.len(), columns.width));
        }
        let kind = columns.direction.and_then(|column| fields.get(column));
        let direction = kind.and_then(|kind| match &*kind.to_ascii_lowercase() {
            "directed" | "true" => Some(Direction::Forwards),
            "undirected" | "mutual" | "false" => Some(Direction::None),
            _ => None,
        });
        let labels = take_labels(&mut fields, [columns.tail, columns.head])?;
        Ok(Edge { labels, weight: None, direction })
    }
}

fn take_labels<'l>(fields: &mut [Cow<'l, str>], columns: [usize; 2]) -> Result<[Cow<'l, str>; 2]> {
    let mut take = |column: usize| {
        let label = fields.get_mut(column).map(std::mem::take).filter(|label| !label.is_empty());
        label.ok_or_else(|| Error::input(format!("field {} holds no label", column + 1)))
    };
    Ok([take(columns[0])?, take(columns[1])?])
}

fn is_weight(field: &str) -> bool {
    field.is_empty() || is_number(field) || field.starts_with('{')
}

pub(super) fn too_wide(fields: usize, width: usize) -> Error {
    Error::input(format!(
        "{fields} fields under a header of {width}: name every column, also one that numbers the \
         rows, and put quotes round a label of several words"
    ))
}

/// Where no header names further columns, a line has two labels and perhaps a weight.
fn check_unnamed(fields: &[Cow<str>], has_header: bool) -> Result<()> {
    let cause = match fields {
        [label] if has_header => format!("`{label}` is a lone label, and an edge needs two"),
        [label] => format!(
            "`{label}` is a lone label, and an edge needs two: if it is a {}, put `#` before it; if \
             {AS_ADJACENCY_LIST}",
            if is_digits(label) { "count" } else { "title" }
        ),
        [_, _, third, ..] if has_header && !is_weight(third) => {
            return Err(too_wide(fields.len(), 2));
        }
        _ if has_header => return Ok(()),
        [_, _, third] if !is_weight(third) => format!(
            "the third field, `{third}`, is not a weight: put quotes round a label that has a space, \
             or name the columns `source` and `target` in a header; if {AS_ADJACENCY_LIST}"
        ),
        [_, _, _, _, ..] => format!(
            "there are more than three fields: give each edge a line, or name the columns `source` \
             and `target` in a header; if {AS_ADJACENCY_LIST}"
        ),
        _ => return Ok(()),
    };
    Err(Error::input(cause))
}
