//! Streams the graphs of a file, in whichever format it is.

use std::sync::Arc;
use std::{fmt, iter};

use super::recognise::{COLUMN_NAMES, Layout, recognise, unquoted};
use super::{ReadOptions, adjacency_list, dimacs, edge_list, is_comment, matrix_market, nauty};
use crate::games::geography::Graph;
use crate::input::{Column, Line, Lines};
use crate::{Error, Result};

/// The graphs of a file, in order. After a bad line in one of nauty's formats, the next follows.
/// A file that has text but no graph gives an error, unless it is just the header of a table of graphs.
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
    graphs: Graphs<'a>,
    line: Option<usize>,
}

/// Graphs, each with the line where it starts unless it is the whole file.
type Graphs<'a> = Box<dyn Iterator<Item = (Option<usize>, Result<Graph>)> + Send + 'a>;

impl<'a> GraphReader<'a> {
    /// The graphs of `lines`. Nothing is read until the first is asked for.
    pub fn new(lines: Lines<'a>, options: ReadOptions) -> Self {
        Self {
            source: lines.source().into(),
            options,
            unrecognised: Some(lines),
            graphs: Box::new(iter::empty()),
            line: None,
        }
    }

    /// The line where the latest graph starts, unless that graph is the whole file.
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
        if let Some(lines) = self.unrecognised.take() {
            self.graphs = graphs(lines, self.options);
        }
        let (line, graph) = self.graphs.next()?;
        self.line = line.or(self.line);
        Some(graph.map_err(|error| error.in_source(&*self.source)))
    }
}

fn graphs(mut lines: Lines<'_>, options: ReadOptions) -> Graphs<'_> {
    let whole = match recognise(&mut lines, options.format) {
        Ok(Layout::Empty) => return Box::new(iter::empty()),
        Ok(Layout::List) => return one_a_line(lines, options),
        Ok(Layout::Table) => {
            return one_a_line(lines.entries(Column::named(&COLUMN_NAMES)), options);
        }
        Ok(Layout::AdjacencyLists) => return Box::new(adjacency_list::read(lines, options)),
        Ok(Layout::EdgeList) => edge_list::read(lines, options),
        Ok(Layout::Dimacs) => dimacs::read(lines, options),
        Ok(Layout::MatrixMarket) => matrix_market::read(lines, options),
        Err(error) => Err(error),
    };
    Box::new(iter::once((None, whole)))
}

/// The graphs of lines or fields in nauty's formats.
fn one_a_line<'a>(
    lines: impl Iterator<Item = Result<Line>> + Send + 'a,
    options: ReadOptions,
) -> Graphs<'a> {
    let is_skipped = |line: &Line| is_comment(&line.text) || nauty::is_bare_header(&line.text);
    let lines = lines.filter(move |line| !line.as_ref().is_ok_and(is_skipped));
    Box::new(lines.map(move |line| match line {
        Ok(line) => {
            let graph = options.parse(unquoted(&line.text));
            (Some(line.number), graph.map_err(|error| line.place(error)))
        }
        Err(error) => (None, Err(error)),
    }))
}
