//! Edge lists: one graph, with the two labels of an edge on each line.
//!
//! Labels are names, never indices. The vertices are put in order at the end: those whose labels
//! are integers ascending, and then the others as they first appeared.

use std::borrow::Cow;

use ahash::AHashMap;

use super::{ReadOptions, is_comment};
use crate::games::geography::Graph;
use crate::games::geography::graph::{check_vertex_count, push_edge};
use crate::input::{DELIMITERS, Line, Lines, split_line};
use crate::{Error, Result};

/// How many lines may stand above a header as titles.
const MOST_TITLES: usize = 5;

/// Reads the rest of `lines` as one graph.
pub(super) fn read(mut lines: Lines, options: ReadOptions) -> Result<Graph> {
    let source = lines.source().to_owned();
    let (dialect, possible_header) = read_preamble(&mut lines)?;
    let mut list = EdgeList { dialect, ..EdgeList::default() };
    for line in lines {
        let line = line?;
        if !is_comment(&line.text) {
            list.push(&line).map_err(|error| line.locate(error, &source))?;
        }
    }
    // A first line of words is a header if it alone has labels that are not integers.
    let is_numbered =
        !list.edges.is_empty() && list.numbers.keys().all(|label| integer(label).is_some());
    if let Some(line) = possible_header.filter(|_| !is_numbered) {
        list.dialect = Dialect::default();
        list.push(&line).map_err(|error| line.locate(error, &source))?;
        list.edges.rotate_right(1);
    }
    list.into_graph(options).map_err(|error| error.in_source(source))
}

/// Reads a header that names the columns, with any titles above it. Failing that, it holds back a
/// first line of words, which may be a header or an edge.
fn read_preamble(lines: &mut Lines) -> Result<(Dialect, Option<Line>)> {
    let mut seen: Vec<Line> = Vec::new();
    while seen.len() <= MOST_TITLES {
        let Some(line) = lines.next().transpose()? else { break };
        if line.text.starts_with("%%MatrixMarket") {
            let cause = "Matrix Market files are not read: delete the banner and the line of sizes";
            return Err(line.locate(Error::input(cause), lines.source()));
        } else if is_comment(&line.text) {
            continue;
        }
        if let Some(dialect) = Dialect::of_header(&line)
            && seen.iter().all(|above| dialect.is_title(above))
        {
            return Ok((dialect, None));
        }
        seen.push(line);
    }
    let possible_header = seen.first().is_some_and(is_words).then(|| seen.remove(0));
    lines.unread(seen.into_iter().map(Ok));
    Ok((possible_header.as_ref().map(Dialect::after).unwrap_or_default(), possible_header))
}

/// The edges read so far.
#[derive(Default)]
struct EdgeList {
    dialect: Dialect,
    /// The vertex of each label, numbered in the order of reading.
    numbers: AHashMap<Box<str>, u32>,
    edges: Vec<[u32; 2]>,
}

impl EdgeList {
    fn push(&mut self, line: &Line) -> Result<()> {
        let [tail, head] = self.dialect.labels(line)?;
        let (tail, head) = (self.number(&tail)?, self.number(&head)?);
        push_edge(&mut self.edges, tail, head)
    }

    fn number(&mut self, label: &str) -> Result<usize> {
        if let Some(&known) = self.numbers.get(label) {
            return Ok(known as usize);
        }
        let number = self.numbers.len();
        check_vertex_count(number as u64 + 1)?;
        self.numbers.insert(label.into(), number as u32);
        Ok(number)
    }

    /// Whether every edge but the loops comes exactly once in each direction.
    fn is_mirrored(&self) -> bool {
        let sorted = |way: fn([u32; 2]) -> [u32; 2]| {
            let mut arcs: Vec<_> =
                self.edges.iter().copied().map(way).filter(|[a, b]| a < b).collect();
            arcs.sort_unstable();
            arcs
        };
        if self.edges.iter().map(|[a, b]| a.cmp(b) as i64).sum::<i64>() != 0 {
            return false;
        }
        let forwards = sorted(|arc| arc);
        !forwards.is_empty()
            && forwards.is_sorted_by(|a, b| a < b)
            && forwards == sorted(|[a, b]| [b, a])
    }

    fn into_graph(self, options: ReadOptions) -> Result<Graph> {
        if self.edges.is_empty() {
            return Err(Error::input("the edge list has no edge"));
        }
        if !options.directed && options.repeats.is_none() && self.is_mirrored() {
            return Err(Error::input(
                "every edge comes once in each direction, which is ambiguous: say `--directed` for two arcs, \
                 `--simple` for one edge, or `--multigraph` for two parallel edges",
            ));
        }
        let Self { numbers, mut edges, .. } = self;
        let mut first_seen = vec![0; numbers.len()];
        for (place, &vertex) in edges.as_flattened().iter().enumerate().rev() {
            first_seen[vertex as usize] = place;
        }
        let mut vertices: Vec<(Box<str>, u32)> = numbers.into_iter().collect();
        vertices.sort_by_cached_key(|(label, vertex)| {
            (integer(label).unwrap_or(i128::MAX), first_seen[*vertex as usize])
        });
        check_spellings(&vertices)?;
        let mut renumbered = vec![0; vertices.len()];
        for (new, &(_, old)) in vertices.iter().enumerate() {
            renumbered[old as usize] = new as u32;
        }
        for vertex in edges.as_flattened_mut() {
            *vertex = renumbered[*vertex as usize];
        }
        let labels = vertices.into_iter().map(|(label, _)| label).collect();
        let graph = Graph::assemble(options.directed, renumbered.len(), edges).labelled(labels);
        Ok(options.apply_repeats(graph))
    }
}

/// Refuses sorted labels among which one number is spelt in two ways, such as `2` and `2.0`.
/// Strings of digits such as `01` and `1` are distinct names.
fn check_spellings(vertices: &[(Box<str>, u32)]) -> Result<()> {
    let is_digits = |label: &str| label.parse::<i128>().is_ok();
    let mut neighbours = vertices.windows(2).map(|pair| (&*pair[0].0, &*pair[1].0));
    let clash = neighbours.find(|&(a, b)| {
        is_digits(a) != is_digits(b) && integer(a).is_some() && integer(a) == integer(b)
    });
    clash.map_or(Ok(()), |(a, b)| {
        Err(Error::input(format!(
            "`{a}` and `{b}` may be one vertex or two: spell them alike, or rename one"
        )))
    })
}

/// How the lines are split: the columns that a header named, and the delimiter of the latest line.
#[derive(Default)]
struct Dialect {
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
    fn of_header(line: &Line) -> Option<Self> {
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
    fn after(line: &Line) -> Self {
        Self { columns: None, delimiter: fields(&line.text).ok().map(|(delimiter, _)| delimiter) }
    }

    /// Whether `line`, which stands above this dialect's header, can be no edge of the list.
    fn is_title(&self, line: &Line) -> bool {
        let mut own = Self::after(line);
        is_words(line) && (own.delimiter != self.delimiter || own.labels(line).is_err())
    }

    /// The two labels on a line.
    fn labels<'l>(&mut self, line: &'l Line) -> Result<[Cow<'l, str>; 2]> {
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
fn is_words(line: &Line) -> bool {
    fields(&line.text).is_ok_and(|(_, fields)| {
        let labels = fields.iter().filter(|field| !field.is_empty());
        labels.take(2).all(|label| integer(label).is_none())
    })
}

/// The integer that a label spells, also as a spreadsheet or numpy may: `−3`, `3.0` or `3e+00`.
fn integer(label: &str) -> Option<i128> {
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
