//! The header of an edge list, and the titles above it.
//!
//! `source,target` is a header for certain. `node1,node2` or `u v` may as well be the first edge,
//! which only the labels of the other lines can tell.

use super::columns::{Columns, Dialect, too_wide};
use super::fields::{split, take_connector};
use crate::games::geography::formats::labels::{Labels, integer};
use crate::games::geography::formats::{is_digits, is_number};
use crate::input::Line;
use crate::{Error, Result};

/// How many lines may stand above a header as titles.
pub(super) const MOST_TITLES: usize = 5;

/// Names of an arc's tail and head. The first two pairs make a header for certain.
const TAIL_AND_HEAD: [(&str, &str); 10] = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("src", "trg"),
    ("source", "dest"),
    ("source", "destination"),
    ("origin", "dest"),
    ("origin", "destination"),
];

/// Names of an edge's ends that are taken in the order of their columns. Vertices have them too.
const ENDS: [(&str, &str); 10] = [
    ("u", "v"),
    ("i", "j"),
    ("tail", "head"),
    ("start", "end"),
    ("parent", "child"),
    ("sender", "receiver"),
    ("first", "second"),
    ("left", "right"),
    ("row", "col"),
    ("row", "column"),
];

/// What may go before or after the name of an end, as in `source_id`.
const AFFIXES: [&str; 7] = ["", "id", "node", "vertex", "nodeid", "name", "label"];

/// Names of a column that numbers the rows. pandas and R leave it without one.
const INDEXES: [&str; 10] =
    ["", "id", "index", "idx", "no", "nr", "row", "edge", "edgeid", "unnamed0"];

/// Names of columns that hold something other than vertices.
const DATA: &str = "weight w cost length distance dist km capacity value count label type kind key \
                    color colour relation interaction time timestamp date year degree order size \
                    vertices nodes edges graph winners outcome states seconds genus generators";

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

/// What shows that a line is a header.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    /// It has `source` and `target`, or `from` and `to`.
    Certain,
    /// It has names such as `src` and `dst`, or a column of indices or of data.
    Likely,
    /// It has names such as `node1` and `node2`, whose stem has this many bytes.
    Numbered(usize),
    /// It has names such as `u` and `v`.
    Slight,
    /// It is words.
    None,
    /// It has the names of a table that is no edge list, or that lacks a column.
    OtherTable,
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

fn name(field: &str) -> String {
    field.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_data(name: &str) -> bool {
    DATA.split(' ').any(|data| data == name)
}

fn is_no_end(name: &str) -> bool {
    is_data(name) || INDEXES.contains(&name)
}

/// Whether a line has a letter, and neither of its first two fields is an integer.
fn is_words(line: &Line) -> bool {
    line.text.contains(char::is_alphabetic)
        && fields(line).is_some_and(|(_, fields)| {
            let labels = fields.iter().filter(|field| !field.is_empty());
            labels.take(2).all(|label| integer(label).is_none())
        })
}

/// The columns of `source` and `target`, or of `from` and `to`.
fn certain_ends(fields: &[String]) -> Option<[usize; 2]> {
    let column = |name: &str| fields.iter().position(|field| field.eq_ignore_ascii_case(name));
    TAIL_AND_HEAD[..2].iter().find_map(|(tail, head)| Some([column(tail)?, column(head)?]))
}

pub(in super::super) fn names_source_and_target(line: &Line) -> bool {
    fields(line).is_some_and(|(_, fields)| certain_ends(&fields).is_some())
}

/// The columns of the two ends, if the first two names that are no index and no data make a pair.
fn likely_ends(names: &[String]) -> Option<([usize; 2], Evidence)> {
    let is_row_and_column = |column: usize| {
        names[column] == "row" && names.get(column + 1).is_some_and(|next| next.starts_with("col"))
    };
    let mut candidates =
        (0..names.len()).filter(|&at| !is_no_end(&names[at]) || is_row_and_column(at));
    let [first, second] = [candidates.next()?, candidates.next()?];
    let others = Vec::from_iter(candidates.map(|column| &*names[column]));
    let (a, b) = (&*names[first], &*names[second]);
    let is_pair = |a: &str, b: &str, (tail, head): (&str, &str)| {
        let affixes = [
            (a.strip_prefix(tail), b.strip_prefix(head)),
            (a.strip_suffix(tail), b.strip_suffix(head)),
        ];
        affixes.iter().any(|(a, b)| a == b && a.is_some_and(|affix| AFFIXES.contains(&affix)))
    };
    let stem = [("1", "2"), ("0", "1"), ("a", "b")].iter().find_map(|(one, two)| {
        a.strip_suffix(one).filter(|&stem| b.strip_suffix(two) == Some(stem))
    });
    // In `V1,V2,V3,V4` and `a,b,c,d` nothing singles out the first two.
    let stem = stem.filter(|stem| !others.iter().any(|other| other.starts_with(stem)));
    let evidence = if TAIL_AND_HEAD.iter().any(|&pair| is_pair(a, b, pair)) {
        Evidence::Likely
    } else if TAIL_AND_HEAD.iter().any(|&pair| is_pair(b, a, pair)) {
        return Some(([second, first], Evidence::Likely));
    } else if ENDS.iter().any(|&pair| is_pair(a, b, pair) || is_pair(b, a, pair)) {
        Evidence::Slight
    } else {
        match stem?.len() {
            length if length >= 4 || (length > 0 && a.ends_with(['0', '1'])) => {
                Evidence::Numbered(length)
            }
            _ => Evidence::Slight,
        }
    };
    let is_table = others.is_empty() && names.len() > 2;
    Some(([first, second], if is_table { Evidence::Likely } else { evidence }))
}

/// What a header shows whose names make no pair. `is_delimited` unless spaces part them, as in a title.
fn unknown_ends(names: &[String], is_delimited: bool) -> (Option<[usize; 2]>, Evidence) {
    let first = usize::from(names[0].is_empty());
    let is_half =
        |name: &str| TAIL_AND_HEAD.iter().any(|&(tail, head)| name == tail || name == head);
    let is_telling = |name: &String| name.len() > 1 && (is_data(name) || is_half(name));
    let is_other = match &names[first..] {
        [_] => first == 1,
        [index, _, last] if INDEXES.contains(&&**index) && !is_data(last) => {
            is_delimited || index == "id"
        }
        [a, b, ..] if is_delimited => is_telling(a) || is_telling(b),
        all => all.iter().all(|name| is_telling(name) && name != "graph"),
    };
    let further = names.get(first + 2..).unwrap_or_default();
    let has_data = !further.is_empty() && further.iter().all(|name| is_data(name));
    if is_other {
        (None, Evidence::OtherTable)
    } else if has_data && is_delimited {
        (Some([first, first + 1]), Evidence::Likely)
    } else {
        ((first == 1 && further.len() < 2).then_some([1, 2]), Evidence::None)
    }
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
