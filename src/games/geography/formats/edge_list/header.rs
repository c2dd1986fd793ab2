//! The header of an edge list, and the titles above it.
//!
//! `source,target` is a header for certain. `node1,node2` or `u v` may as well be the first edge,
//! which only the labels of the other lines can tell.

use super::columns::{Columns, Dialect, too_wide};
use super::fields::{split, take_connector};
use super::names::{Evidence, certain_ends, is_no_end, likely_ends, name, unknown_ends};
use crate::games::geography::formats::labels::{Labels, integer};
use crate::games::geography::formats::{is_digits, is_number};
use crate::input::Line;
use crate::{Error, Result};

/// How many lines may stand above a header as titles.
pub(super) const MOST_TITLES: usize = 5;

/// A line that is a header, or may be one.
pub(super) struct Header {
    pub(super) line: Line,
    pub(super) dialect: Dialect,
    /// How many titles stand above it.
    pub(super) titles: usize,
    /// The names of the columns, in lower case and without punctuation.
    names: Vec<String>,
    /// The names of the two ends, as written.
    ends: Vec<String>,
    evidence: Evidence,
}

/// What the first line turns out to be.
pub(super) enum Verdict {
    Header,
    Edge,
    /// An edge whose labels never come again. They may be `names` such as a header has.
    LoneEdge {
        are_names: bool,
    },
}

/// The delimiter and the fields of a line, with any empty ones that tabs at its start stand for.
fn fields(line: &Line) -> Option<(char, Vec<String>)> {
    let (delimiter, mut fields) = split(&line.text).ok()?;
    fields.retain(|field| !field.is_empty() || !delimiter.is_whitespace());
    take_connector(&mut fields);
    let unnamed = vec![String::new(); line.trimmed_fields(delimiter)];
    Some((delimiter, unnamed.into_iter().chain(fields.into_iter().map(String::from)).collect()))
}

/// Whether a line has a letter, and neither of its first two fields is an integer.
fn is_words(line: &Line) -> bool {
    line.text.contains(char::is_alphabetic)
        && fields(line).is_some_and(|(_, fields)| {
            let labels = fields.iter().filter(|field| !field.is_empty());
            labels.take(2).all(|label| integer(label).is_none())
        })
}

pub(in super::super) fn names_source_and_target(line: &Line) -> bool {
    fields(line).is_some_and(|(_, fields)| certain_ends(&fields).is_some())
}

impl Header {
    /// The header among the first `lines` of a list, if one of them may be.
    pub(super) fn find(lines: &[Line]) -> Result<Option<Self>> {
        let named = |titles: usize| {
            let header = Self::new(lines, titles)?;
            let is_title = |line: &Line| {
                let mut own = Dialect::default();
                let is_edge = own.edge(line).is_ok() && own.delimiter == header.dialect.delimiter;
                !is_edge && is_words(line)
            };
            (header.names_ends() && lines[..titles].iter().all(is_title)).then_some(header)
        };
        let candidates = (0..lines.len().min(MOST_TITLES + 1)).filter_map(named);
        let best = candidates.min_by_key(|header| !header.is_certain());
        let Some(mut header) = best.or_else(|| Self::new(lines, 0)) else { return Ok(None) };
        header.pass_over_row_names(&lines[header.titles + 1..])?;
        Ok(Some(header))
    }

    fn new(lines: &[Line], titles: usize) -> Option<Self> {
        let line = lines.get(titles)?;
        let (delimiter, written) = fields(line)?;
        let names = Vec::from_iter(written.iter().map(|field| name(field)));
        let below = lines.get(titles + 1).and_then(fields);
        // Words with spaces between them are a title, unless the next line has as many fields.
        let fits =
            delimiter != ' ' || below.as_ref().is_none_or(|(_, row)| row.len() >= names.len());
        let is_delimited =
            delimiter != ' ' && below.as_ref().is_none_or(|(other, _)| *other == delimiter);
        // pandas numbers the columns that have no names, after that of the index.
        let is_numbered = line.text.contains('0')
            && names[0].is_empty()
            && names[1..]
                .iter()
                .zip(0..)
                .all(|(name, number): (_, u32)| *name == number.to_string())
            && below.as_ref().is_none_or(|(_, row)| !row[0].is_empty());
        let reaches = |ends: &[usize; 2]| {
            fits || below.iter().any(|(_, row)| row.len() > ends[0].max(ends[1]))
        };
        let (ends, evidence) = match certain_ends(&written).filter(reaches) {
            Some(ends) => (Some(ends), Evidence::Certain),
            None if !is_words(line) && !is_numbered => return None,
            None if !fits => (None, Evidence::None),
            // A line that ends in a number is an edge with its weight, if anything.
            None if !is_numbered && written.len() > 2 && is_number(&written[2]) => {
                (None, Evidence::None)
            }
            None => match likely_ends(&names) {
                Some((ends, evidence)) => (Some(ends), evidence),
                None => unknown_ends(&names, is_delimited),
            },
        };
        let direction =
            names.iter().position(|name| ["type", "directed", "direction"].contains(&&**name));
        // Without further columns, a line that may be an edge changes nothing in how the others are read.
        let is_plain = |ends: &[usize; 2]| {
            evidence != Evidence::Certain && *ends == [0, 1] && names.len() == 2
        };
        let columns = ends.filter(|ends| !is_plain(ends)).map(|[tail, head]| Columns {
            tail,
            head,
            direction,
            width: names.len(),
        });
        let ends = ends.unwrap_or([0, 1]).into_iter().filter_map(|at| written.get(at).cloned());
        Some(Self {
            line: line.clone(),
            dialect: Dialect { columns, delimiter: Some(delimiter) },
            titles,
            ends: ends.filter(|_| !is_numbered).collect(),
            names,
            evidence,
        })
    }

    /// Provides for a first column that has no name, as in R's `write.table`.
    ///
    /// R puts quotes round the header and the row's number. Without them it may be a label.
    fn pass_over_row_names(&mut self, rows: &[Line]) -> Result<()> {
        let width = self.names.len();
        let number = |row: &Line| {
            let (_, fields) = fields(row).filter(|(_, fields)| fields.len() == width + 1)?;
            fields[0].parse::<usize>().ok().map(|number| (number, is_digits(&fields[width])))
        };
        let Some(numbers) = rows.iter().map(number).collect::<Option<Vec<_>>>() else {
            return Ok(());
        };
        let Some(&(first, ends_in_digits)) = numbers.first() else { return Ok(()) };
        let are_quoted = [&self.line, &rows[0]].iter().all(|line| line.text.starts_with('"'));
        let is_all_quoted = ends_in_digits && rows[0].text.ends_with('"');
        let count_up = first <= 1 && numbers.iter().zip(first..).all(|(&(a, _), b)| a == b);
        if are_quoted && width > 1 && (count_up || !is_all_quoted) {
            let plain = Columns { tail: 0, head: 1, direction: None, width };
            if let Some(columns) = self.dialect.columns.or((width <= 3).then_some(plain)) {
                self.dialect.columns = Some(Columns {
                    tail: columns.tail + 1,
                    head: columns.head + 1,
                    direction: columns.direction.map(|column| column + 1),
                    width: width + 1,
                });
            }
        } else if count_up && width > 2 && self.dialect.columns.is_some() {
            return Err(rows[0].place(too_wide(width + 1, width)));
        }
        Ok(())
    }

    pub(super) fn is_certain(&self) -> bool {
        self.evidence == Evidence::Certain
    }

    /// Whether its names are those of an edge's ends, which a title's are not.
    pub(super) fn names_ends(&self) -> bool {
        !matches!(self.evidence, Evidence::None | Evidence::OtherTable)
    }

    /// How many fields it has.
    pub(super) fn width(&self) -> usize {
        self.names.len()
    }

    /// Judges the line by the `labels` of all the others, which `are_integers` or not.
    pub(super) fn verdict(&self, labels: &Labels, are_integers: bool) -> Result<Verdict> {
        let comes_again = self.ends.iter().any(|end| labels.vertex(end).is_some());
        let is_like_a_label = |stem: usize| {
            let stem = &self.names[self.dialect.columns.map_or(0, |columns| columns.tail)][..stem];
            let is_like = |label: &str| {
                label.ends_with(|c: char| c.is_ascii_digit()) || name(label).starts_with(stem)
            };
            labels.iter().any(|(label, _)| !is_digits(label) && is_like(label))
        };
        let is_header = match self.evidence {
            Evidence::Certain => true,
            _ if comes_again => false,
            Evidence::OtherTable => {
                return Err(self.refusal("this header does not name both ends of an edge"));
            }
            Evidence::Likely => true,
            Evidence::Numbered(stem) => labels.count() > 0 && !is_like_a_label(stem),
            Evidence::Slight | Evidence::None => are_integers && labels.count() > 0,
        };
        let has_moved_columns = self.dialect.columns.is_some();
        if is_header {
            Ok(Verdict::Header)
        } else if has_moved_columns || self.titles > 0 {
            Err(self.refusal("this line may be a header or an edge"))
        } else if comes_again {
            Ok(Verdict::Edge)
        } else {
            let are_names = (self.evidence == Evidence::Slight && self.names[0] != "a")
                || self.names == ["x", "y"]
                || self
                    .names
                    .iter()
                    .any(|name| name.len() > 1 && is_no_end(name.trim_end_matches('s')));
            Ok(Verdict::LoneEdge { are_names })
        }
    }

    fn refusal(&self, cause: &str) -> Error {
        self.line.place(Error::input(format!(
            "{cause}: an edge list needs columns called `source` and `target`, and a table of \
             graphs one called `graph6`"
        )))
    }
}
