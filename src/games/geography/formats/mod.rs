//! Graphs as text: nauty's three formats, edge lists, adjacency lists, DIMACS and Matrix Market.

mod adjacency_list;
mod dimacs;
mod edge_list;
mod foreign;
mod labels;
mod matrix_market;
mod nauty;
mod numbered;
mod pairs;
mod reader;
mod recognise;

use std::fmt;
use std::str::FromStr;

pub use reader::GraphReader;
pub(crate) use reader::Placed;

use super::Graph;
use crate::input::{DELIMITERS, is_spreadsheet_error};
use crate::{Error, Result};

/// How a file spells its graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Simple graphs, one a line.
    Graph6,
    /// Undirected graphs that may have loops and parallel edges, one a line.
    Sparse6,
    /// Directed graphs, one a line.
    Digraph6,
    /// One graph, with the two labels of an edge on each line.
    EdgeList,
    /// A line for each vertex, such as `1: 2 3`. A blank line parts two graphs.
    AdjacencyList,
    /// One graph: `p edge 5 4`, and then a line such as `e 1 2` for each edge.
    Dimacs,
    /// One graph, as the coordinates of the entries of its adjacency matrix.
    MatrixMarket,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Graph6 => "graph6",
            Self::Sparse6 => "sparse6",
            Self::Digraph6 => "digraph6",
            Self::EdgeList => "edge-list",
            Self::AdjacencyList => "adjacency-list",
            Self::Dimacs => "dimacs",
            Self::MatrixMarket => "matrix-market",
        })
    }
}

/// Reads a format's name, or its usual file extension.
impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().replace(['-', '_', ' '], "").as_str() {
            "graph6" | "g6" => Ok(Self::Graph6),
            "sparse6" | "s6" => Ok(Self::Sparse6),
            "digraph6" | "d6" => Ok(Self::Digraph6),
            "edgelist" | "edges" => Ok(Self::EdgeList),
            "adjacencylist" | "adjlist" | "lst" => Ok(Self::AdjacencyList),
            "dimacs" | "col" => Ok(Self::Dimacs),
            "matrixmarket" | "mtx" => Ok(Self::MatrixMarket),
            _ => Err(Error::input(format!(
                "`{name}` is no format; try graph6, sparse6, digraph6, edge-list, \
                 adjacency-list, dimacs or matrix-market"
            ))),
        }
    }
}

/// What a file of graphs does not tell about itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, if it is not to be recognised. A named edge list is not checked for signs that
    /// it is something else.
    pub format: Option<Format>,
    /// Whether each pair of vertices that a file lists is an arc, from the first to the second.
    pub directed: bool,
    /// What a repeated edge means. With `None` it is a parallel edge, and an undirected list in
    /// which every edge comes once in each direction is refused as ambiguous, as is a file of arcs.
    pub repeats: Option<Repeats>,
}

impl ReadOptions {
    /// Reads one graph in one of nauty's formats.
    ///
    /// # Errors
    /// If the text is no such graph, or not of the kind that these options name.
    pub fn parse(&self, text: &str) -> Result<Graph> {
        let (format, _) = nauty::split_prefix(text);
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
        Ok(self.apply_repeats(graph))
    }

    fn apply_repeats(&self, graph: Graph) -> Graph {
        if self.repeats == Some(Repeats::Ignored) { graph.without_repeats() } else { graph }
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

/// Whether a line is a comment, or a spreadsheet's empty row or its `sep=` line.
///
/// A quoted field that starts with `#` is a label, unless it is alone or a space follows the `#`.
fn is_comment(line: &str) -> bool {
    let is_padding = |c| is_gap(c) || c == '"';
    let text = line.trim_start_matches(is_padding);
    if !text.starts_with(['#', '%']) || is_spreadsheet_error(text) {
        return text.is_empty() || text.starts_with("sep=");
    }
    let is_quoted = line[..line.len() - text.len()].ends_with('"');
    let is_alone = || {
        let text = text.replace("\"\"", "");
        text.split_once('"').is_none_or(|(_, rest)| rest.chars().all(is_padding))
    };
    !is_quoted || text[1..].starts_with([' ', '#', '%']) || is_alone()
}

/// Whether a character may stand between two fields.
fn is_gap(character: char) -> bool {
    character.is_whitespace() || DELIMITERS.contains(&character)
}

/// The words of a line in a format that has no labels, and so no use for quotes.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c| is_gap(c) || c == '"').filter(|word| !word.is_empty())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The number that a field spells, perhaps with a decimal comma or a true minus sign.
fn number(field: &str) -> Option<f64> {
    let has_digit = field.contains(|c: char| c.is_ascii_digit());
    has_digit.then(|| field.replace(',', ".").replace('\u{2212}', "-").parse().ok())?
}

fn is_number(field: &str) -> bool {
    is_digits(field) || number(field).is_some()
}
