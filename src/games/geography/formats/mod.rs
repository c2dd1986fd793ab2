//! Graphs as text: nauty's three formats, and edge lists.

mod edge_list;
mod nauty;
mod reader;

use std::fmt;
use std::str::FromStr;

pub use reader::GraphReader;
pub(crate) use reader::Placed;

use super::Graph;
use crate::input::DELIMITERS;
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
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Graph6 => "graph6",
            Self::Sparse6 => "sparse6",
            Self::Digraph6 => "digraph6",
            Self::EdgeList => "edge-list",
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
            _ => Err(Error::input(format!(
                "`{name}` is no format; try graph6, sparse6, digraph6 or edge-list"
            ))),
        }
    }
}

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
fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches(|c| DELIMITERS.contains(&c) || c == '"' || c == ' ');
    line.is_empty() || line.starts_with(['#', '%']) || line.starts_with("sep=")
}
