//! Tells a file's format from its first lines, and streams its graphs.

use std::fmt;
use std::sync::Arc;

use super::{DELIMITERS, Format, edge_list, is_remark, nauty};
use crate::games::geography::Graph;
use crate::input::{Column, Entries, Line, Lines, split_fields};
use crate::{Error, Result};

/// What a header may call a column of graphs.
const COLUMN_NAMES: [&str; 5] = ["graph6", "sparse6", "digraph6", "g6", "graph"];

/// How many lines are read before the format is decided, at most.
const LOOKAHEAD_LINES: usize = 20;

/// What a file of graphs does not tell about itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, if it is not to be recognised.
    pub format: Option<Format>,
    /// Whether each line of an edge list is an arc, from its first label to its second.
    pub directed: bool,
    /// What a repeated edge means. With `None` it is a parallel edge, and an undirected list in
    /// which every edge comes once in each direction is refused as ambiguous.
    pub repeats: Option<Repeats>,
}

impl ReadOptions {
    /// Reads one graph in one of nauty's formats.
    ///
    /// # Errors
    ///
    /// If the text is no such graph, or not of the kind that these options name.
    pub fn parse(&self, text: &str) -> Result<Graph> {
        let (format, _) = nauty::split_mark(text);
        if let Some(named) = self.format.filter(|&named| named != format) {
            return Err(Error::input(format!(
                "this line is not {named}: it begins as {format} does"
            )));
        }
        let graph: Graph = text.parse()?;
        if self.directed && !graph.is_directed() {
            return Err(Error::input(format!(
                "{format} holds undirected graphs, so `--directed` cannot apply"
            )));
        }
        Ok(if self.repeats == Some(Repeats::Ignored) { graph.without_repeats() } else { graph })
    }
}

/// What a repeated edge means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeats {
    /// Nothing: the edge counts once.
    Ignored,
    /// A parallel edge.
    Parallel,
}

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
    body: Body<'a>,
    line: Option<usize>,
}

enum Body<'a> {
    Unread(Lines<'a>),
    /// One graph a line.
    List(Lines<'a>),
    /// A table with a column of graphs.
    Table(Entries<'a>),
    Ended,
}

/// How a file is laid out.
#[derive(PartialEq)]
enum Layout {
    List,
    Table,
    Edges,
}

impl<'a> GraphReader<'a> {
    /// The graphs of `lines`. Nothing is read until the first is asked for.
    pub fn new(lines: Lines<'a>, options: ReadOptions) -> Self {
        Self { source: lines.source().into(), options, body: Body::Unread(lines), line: None }
    }

    /// The line that held the latest graph, unless that was an edge list.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The graphs, each with its place.
    pub(crate) fn placed(mut self) -> impl Iterator<Item = Result<Placed>> + Send + use<'a> {
        std::iter::from_fn(move || {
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

/// Writes what a checkpoint knows the graph by, in a length that grows only as its edges do.
impl fmt::Display for Placed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.graph.identity())
    }
}

impl Iterator for GraphReader<'_> {
    type Item = Result<Graph>;

    fn next(&mut self) -> Option<Result<Graph>> {
        let holds_graph = |line: &Result<Line>| {
            !line
                .as_ref()
                .is_ok_and(|line| is_remark(&line.text) || nauty::is_bare_header(&line.text))
        };
        let line = match &mut self.body {
            Body::List(lines) => lines.find(holds_graph)?,
            Body::Table(entries) => entries.find(holds_graph)?,
            Body::Unread(_) | Body::Ended => {
                let Body::Unread(mut lines) = std::mem::replace(&mut self.body, Body::Ended) else {
                    return None;
                };
                self.body = match recognise(&mut lines, self.options.format) {
                    Layout::List => Body::List(lines),
                    Layout::Table => Body::Table(lines.entries(Column::named(&COLUMN_NAMES))),
                    Layout::Edges => return Some(edge_list::read(lines, self.options)),
                };
                return self.next();
            }
        };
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
    DELIMITERS.iter().filter_map(|&at| split_fields(line, at)).flatten().any(|field| test(&field))
}

/// Looks at the first lines and puts them back, less any titles above a list of graphs.
///
/// The first line that is a whole graph decides at once, so a pipe is never kept waiting.
fn recognise(lines: &mut Lines, named: Option<Format>) -> Layout {
    if named == Some(Format::EdgeList) {
        return Layout::Edges;
    }
    let is_graph = |text: &str| text.starts_with(">>") || text.parse::<Graph>().is_ok();
    let is_name = |field: &str| {
        COLUMN_NAMES
            .iter()
            .any(|name| field.trim_end_matches(['s', 'S']).eq_ignore_ascii_case(name))
    };
    let is_one_word =
        |text: &str| !unquoted(text).trim_start_matches(';').contains([' ', '\t', ';', ',']);
    let (mut seen, mut layout, mut has_header, mut has_pair) =
        (Vec::<Result<Line>>::new(), None, false, false);
    while layout.is_none() && seen.len() < LOOKAHEAD_LINES && seen.last().is_none_or(Result::is_ok)
    {
        let Some(line) = lines.next() else { break };
        match line.as_ref().map(|line| line.text.as_str()) {
            Err(_) => {}
            Ok(text) if text.starts_with("%%MatrixMarket") => layout = Some(Layout::Edges),
            Ok(text) if is_remark(text) => continue,
            Ok(text) if has_header && has_field(text, is_graph) => layout = Some(Layout::Table),
            Ok(text) if is_graph(unquoted(text)) => layout = Some(Layout::List),
            Ok(text) => {
                has_header |= has_field(text, is_name);
                has_pair |=
                    !is_one_word(text) || unquoted(text).bytes().all(|byte| byte.is_ascii_digit());
            }
        }
        seen.push(line);
    }
    let layout = match layout {
        Some(layout) => layout,
        None if has_header && seen.len() == 1 => Layout::Table,
        None if has_pair && named.is_none() => Layout::Edges,
        None => Layout::List,
    };
    let is_title =
        |line: &Result<Line>| line.as_ref().is_ok_and(|line| is_prose(unquoted(&line.text)));
    let titles = if layout == Layout::List {
        seen.iter().take_while(|line| is_title(line)).count()
    } else {
        0
    };
    let titles = if titles == seen.len() { 0 } else { titles };
    seen.drain(titles..).rev().for_each(|line| lines.put_back(line));
    layout
}

/// Whether a line is several words, and not graphs that share a line.
fn is_prose(text: &str) -> bool {
    let first_word = text.split([' ', '\t', ';', ',']).next().unwrap_or(text);
    text.contains(' ')
        && first_word.starts_with(char::is_alphabetic)
        && first_word.parse::<Graph>().is_err()
}
