//! Tells a file's format from its first lines, and streams its graphs.

use std::sync::Arc;
use std::{fmt, iter};

use super::{Format, ReadOptions, edge_list, is_comment, nauty};
use crate::games::geography::Graph;
use crate::input::{Column, DELIMITERS, Line, Lines, split_line};
use crate::{Error, Result};

/// What a header may call a column of graphs.
const COLUMN_NAMES: [&str; 5] = ["graph6", "sparse6", "digraph6", "g6", "graph"];

/// How many lines are read before the format is decided, at most.
const LOOKAHEAD_LINES: usize = 20;

/// The graphs of a file, in order. After a bad line in one of nauty's formats, the next follows.
///
/// ```
/// use lastmove::games::geography::{GraphReader, ReadOptions};
/// use lastmove::input::Lines;
///
/// let lines = Lines::new("from,to\nOslo,Bergen\nBergen,Bodø\n".as_bytes(), "roads.csv");
/// let graph = GraphReader::new(lines, ReadOptions::default()).next().unwrap()?;
/// assert_eq!((graph.edge_count(), graph.vertex("Bodø")), (2, Some(2)));
/// # Ok::<(), lastmove::Error>(())
/// ```
pub struct GraphReader<'a> {
    source: Arc<str>,
    options: ReadOptions,
    /// The file, until its format is recognised.
    unrecognised: Option<Lines<'a>>,
    /// After that, the lines or fields that hold a graph each.
    graph_lines: Box<dyn Iterator<Item = Result<Line>> + Send + 'a>,
    line: Option<usize>,
}

/// How a file holds its graphs.
#[derive(PartialEq)]
enum Arrangement {
    /// One graph a line.
    List,
    /// A table with a column of graphs.
    Table,
    /// One graph, with an edge on each line.
    Edges,
}

impl<'a> GraphReader<'a> {
    /// The graphs of `lines`. Nothing is read until the first is asked for.
    pub fn new(lines: Lines<'a>, options: ReadOptions) -> Self {
        Self {
            source: lines.source().into(),
            options,
            unrecognised: Some(lines),
            graph_lines: Box::new(iter::empty()),
            line: None,
        }
    }

    /// The line that held the latest graph, unless that was an edge list.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The graphs, each with its place.
    pub(crate) fn placed(mut self) -> impl Iterator<Item = Result<Placed>> + Send + use<'a> {
        iter::from_fn(move || {
            let graph = self.next()?;
            Some(graph.map(|graph| Placed { graph, source: self.source.clone(), line: self.line }))
        })
    }
}

/// A graph, and the file or argument that it came from.
pub(crate) struct Placed {
    pub(crate) graph: Graph,
    pub(crate) source: Arc<str>,
    pub(crate) line: Option<usize>,
}

impl Placed {
    /// Places an error about this graph.
    pub(crate) fn locate(&self, error: Error) -> Error {
        self.line.into_iter().fold(error, Error::at_line).in_source(&*self.source)
    }
}

/// Writes the text that identifies the graph in a checkpoint. Its length is linear in the edges.
impl fmt::Display for Placed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.graph.identity())
    }
}

impl Iterator for GraphReader<'_> {
    type Item = Result<Graph>;

    fn next(&mut self) -> Option<Result<Graph>> {
        if let Some(mut lines) = self.unrecognised.take() {
            self.graph_lines = match recognise(&mut lines, self.options.format) {
                Arrangement::List => Box::new(lines),
                Arrangement::Table => Box::new(lines.entries(Column::named(&COLUMN_NAMES))),
                Arrangement::Edges => return Some(edge_list::read(lines, self.options)),
            };
        }
        let is_skipped = |line: &Line| is_comment(&line.text) || nauty::is_bare_header(&line.text);
        let line = self.graph_lines.find(|line| !line.as_ref().is_ok_and(is_skipped))?;
        Some(line.and_then(|line| {
            self.line = Some(line.number);
            self.options
                .parse(unquoted(&line.text))
                .map_err(|error| line.locate(error, &self.source))
        }))
    }
}

/// A line's only field, without the quotes and empty columns that a spreadsheet puts round it.
fn unquoted(line: &str) -> &str {
    let field = line.trim_end_matches(DELIMITERS).trim_start_matches(',').trim();
    ['"', '\'']
        .iter()
        .find_map(|&quote| field.strip_prefix(quote)?.strip_suffix(quote))
        .map_or(field, str::trim)
}

/// Whether one of the fields of `line` passes `test`.
fn has_field(line: &str, test: impl Fn(&str) -> bool) -> bool {
    let splits = DELIMITERS.iter().filter_map(|&at| split_line(line, at).ok());
    splits.flatten().any(|field| test(&field))
}

/// Looks at the first lines and puts them back, less any titles above a list of graphs.
///
/// The first line that is a whole graph decides at once, so a pipe is never kept waiting.
fn recognise(lines: &mut Lines, named: Option<Format>) -> Arrangement {
    if named == Some(Format::EdgeList) {
        return Arrangement::Edges;
    }
    let is_graph = |text: &str| text.starts_with(">>") || text.parse::<Graph>().is_ok();
    let is_name = |field: &str| {
        COLUMN_NAMES
            .iter()
            .any(|name| field.trim_end_matches(['s', 'S']).eq_ignore_ascii_case(name))
    };
    let is_one_word =
        |text: &str| !unquoted(text).trim_start_matches(';').contains([' ', '\t', ';', ',']);
    let mut seen: Vec<Result<Line>> = Vec::new();
    // `has_pair`: some line is a number or has several fields, as in an edge list.
    let (mut found, mut has_header, mut has_pair) = (None, false, false);
    while found.is_none() && seen.len() < LOOKAHEAD_LINES && seen.last().is_none_or(Result::is_ok) {
        let Some(line) = lines.next() else { break };
        match line.as_ref().map(|line| line.text.as_str()) {
            Err(_) => {}
            Ok(text) if text.starts_with("%%MatrixMarket") => found = Some(Arrangement::Edges),
            Ok(text) if is_comment(text) => continue,
            Ok(text) if has_header && has_field(text, is_graph) => found = Some(Arrangement::Table),
            Ok(text) if is_graph(unquoted(text)) => found = Some(Arrangement::List),
            Ok(text) => {
                has_header |= has_field(text, is_name);
                has_pair |=
                    !is_one_word(text) || unquoted(text).bytes().all(|byte| byte.is_ascii_digit());
            }
        }
        seen.push(line);
    }
    let found = match found {
        Some(found) => found,
        None if has_header && seen.len() == 1 => Arrangement::Table,
        None if has_pair && named.is_none() => Arrangement::Edges,
        None => Arrangement::List,
    };
    let is_title =
        |line: &Result<Line>| line.as_ref().is_ok_and(|line| is_prose(unquoted(&line.text)));
    let first_other = seen.iter().position(|line| !is_title(line));
    let titles = first_other.filter(|_| found == Arrangement::List).unwrap_or(0);
    lines.unread(seen.drain(titles..));
    found
}

/// Whether a line is several words, and not graphs that share a line.
fn is_prose(text: &str) -> bool {
    let first_word = text.split([' ', '\t', ';', ',']).next().unwrap_or(text);
    text.contains(' ')
        && first_word.starts_with(char::is_alphabetic)
        && first_word.parse::<Graph>().is_err()
}
