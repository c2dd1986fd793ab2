//! Edge lists: one graph, with the two labels of an edge on each line.
//!
//! Labels are names, never indices. The vertices are put in order at the end: those whose labels
//! are integers ascending, and then the others as they first appeared.

use std::borrow::Cow;

use ahash::AHashMap;

use super::{DELIMITERS, ReadOptions, Repeats, is_remark};
use crate::games::geography::Graph;
use crate::games::geography::graph::{check_vertex_count, push_edge};
use crate::input::{Line, Lines, split_fields};
use crate::{Error, Result};

/// How many lines may stand above a header as titles.
const MOST_TITLES: usize = 5;

/// Reads the rest of `lines` as one graph.
pub(super) fn read(mut lines: Lines, options: ReadOptions) -> Result<Graph> {
    let source = lines.source().to_owned();
    let (columns, suspect) = read_preamble(&mut lines)?;
    let mut list = List::default();
    for line in lines {
        let line = line?;
        if !is_remark(&line.text) {
            list.push(&line.text, columns).map_err(|error| line.locate(error, &source))?;
        }
    }
    // A first line of words is a header if it alone has labels that are not integers.
    let is_numbered =
        !list.edges.is_empty() && list.numbers.keys().all(|label| integer(label).is_some());
    if let Some(line) = suspect.filter(|_| !is_numbered) {
        list.push(&line.text, columns).map_err(|error| line.locate(error, &source))?;
        list.edges.rotate_right(1);
    }
    list.into_graph(options).map_err(|error| error.in_source(source))
}

/// Where a header has put the labels.
#[derive(Clone, Copy)]
struct Columns {
    tail: usize,
    head: usize,
}

/// Reads a header that names the columns, with any titles above it. Failing that, it holds back a
/// first line of words, which may be a header or an edge.
fn read_preamble(lines: &mut Lines) -> Result<(Option<Columns>, Option<Line>)> {
    let mut seen: Vec<Line> = Vec::new();
    while seen.len() <= MOST_TITLES {
        let Some(line) = lines.next().transpose()? else { break };
        if line.text.starts_with("%%MatrixMarket") {
            let cause = "Matrix Market files are not read: delete the banner and the line of sizes";
            return Err(line.locate(Error::input(cause), lines.source()));
        } else if is_remark(&line.text) {
            continue;
        }
        let is_title = |above: &Line| {
            is_words(&above.text)
                && (labels(&above.text, None).is_err()
                    || delimiter(&above.text) != delimiter(&line.text))
        };
        if let Some(columns) = header(&line.text).filter(|_| seen.iter().all(is_title)) {
            return Ok((Some(columns), None));
        }
        seen.push(line);
    }
    let suspect = seen.first().is_some_and(|first| is_words(&first.text)).then(|| seen.remove(0));
    seen.into_iter().rev().for_each(|line| lines.put_back(Ok(line)));
    Ok((None, suspect))
}

fn header(line: &str) -> Option<Columns> {
    let fields = fields(line).ok()?;
    let column = |name: &str| fields.iter().position(|field| field.eq_ignore_ascii_case(name));
    [("source", "target"), ("from", "to")]
        .iter()
        .find_map(|(tail, head)| Some(Columns { tail: column(tail)?, head: column(head)? }))
}

/// Whether neither of the first two fields is an integer.
fn is_words(line: &str) -> bool {
    fields(line).is_ok_and(|fields| fields.iter().take(2).all(|field| integer(field).is_none()))
}

fn integer(label: &str) -> Option<i128> {
    label.parse().ok()
}

fn is_number(field: &str) -> bool {
    field.contains(|c: char| c.is_ascii_digit())
        && field.replace(',', ".").replace('\u{2212}', "-").parse::<f64>().is_ok()
}

/// The strongest delimiter outside quotes. Without one, spaces part the fields.
fn delimiter(line: &str) -> char {
    let occurs =
        |&delimiter: &char| line.split('"').step_by(2).any(|part| part.contains(delimiter));
    DELIMITERS.into_iter().find(occurs).unwrap_or(' ')
}

/// The fields of a line, less a comment after them and attributes in braces.
fn fields(line: &str) -> Result<Vec<Cow<'_, str>>> {
    let is_gap = |c: char| c.is_whitespace() || DELIMITERS.contains(&c);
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
    let mut fields = split_fields(line, delimiter)
        .ok_or_else(|| Error::input("a quote is not closed, or text follows it"))?;
    if matches!(delimiter, ' ' | '\t') {
        fields.retain(|field| !field.is_empty());
    }
    // In `1 2<tab>5` and `1 2 0,5` the spaces part the labels: no label is a row of numbers.
    let is_numbers = |field: &str| {
        field.contains(char::is_whitespace) && field.split_whitespace().all(is_number)
    };
    if !line.contains('"') && fields.first().is_some_and(|first| is_numbers(first)) {
        return Ok(line
            .split_whitespace()
            .map(|field| field.trim_matches(DELIMITERS).into())
            .collect());
    }
    Ok(fields)
}

/// The two labels on a line.
fn labels(line: &str, columns: Option<Columns>) -> Result<[Cow<'_, str>; 2]> {
    let mut fields = fields(line)?;
    let is_ignored = |field: &str| field.is_empty() || is_number(field) || field.starts_with('{');
    match &fields[..] {
        [label] => {
            return Err(Error::input(format!("`{label}` is a lone label, and an edge needs two")));
        }
        [_, _, third] if columns.is_none() && !is_ignored(third) => {
            return Err(Error::input(format!(
                "the third field, `{third}`, is not a weight: put quotes round a label that has a space"
            )));
        }
        [_, _, _, _, ..] if columns.is_none() => {
            return Err(Error::input(
                "there are more than three fields: name the columns `source` and `target` in a header",
            ));
        }
        _ => {}
    }
    let Columns { tail, head } = columns.unwrap_or(Columns { tail: 0, head: 1 });
    let mut take = |column: usize| {
        let label = fields.get_mut(column).map(std::mem::take).filter(|label| !label.is_empty());
        label.ok_or_else(|| Error::input(format!("field {} holds no label", column + 1)))
    };
    Ok([take(tail)?, take(head)?])
}

/// The edges read so far.
#[derive(Default)]
struct List {
    numbers: AHashMap<Box<str>, u32>,
    edges: Vec<[u32; 2]>,
}

impl List {
    fn push(&mut self, line: &str, columns: Option<Columns>) -> Result<()> {
        let [tail, head] = labels(line, columns)?;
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
        let Self { numbers, mut edges } = self;
        let mut first_seen = vec![0; numbers.len()];
        for (place, &vertex) in edges.as_flattened().iter().enumerate().rev() {
            first_seen[vertex as usize] = place;
        }
        let mut vertices: Vec<(Box<str>, u32)> = numbers.into_iter().collect();
        vertices.sort_by_cached_key(|(label, vertex)| {
            (integer(label).unwrap_or(i128::MAX), first_seen[*vertex as usize])
        });
        let mut renumbered = vec![0; vertices.len()];
        for (new, &(_, old)) in vertices.iter().enumerate() {
            renumbered[old as usize] = new as u32;
        }
        edges
            .as_flattened_mut()
            .iter_mut()
            .for_each(|vertex| *vertex = renumbered[*vertex as usize]);
        let labels = vertices.into_iter().map(|(label, _)| label).collect();
        let graph = Graph::assemble(options.directed, renumbered.len(), edges).labelled(labels);
        Ok(if options.repeats == Some(Repeats::Ignored) { graph.without_repeats() } else { graph })
    }
}
