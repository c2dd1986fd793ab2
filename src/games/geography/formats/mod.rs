//! Graphs as text: nauty's three formats, and edge lists.

mod edge_line;
mod edge_list;
mod nauty;
mod reader;

use std::fmt;
use std::str::FromStr;

pub(crate) use reader::Placed;
pub use reader::{GraphReader, ReadOptions, Repeats};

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

/// What may part the fields of a line, strongest first: a comma may be a decimal point.
const DELIMITERS: [char; 3] = ['\t', ';', ','];

/// Whether a line is a comment, or a spreadsheet's empty row or note of its delimiter.
fn is_remark(line: &str) -> bool {
    let line = line.trim_start_matches(|c| DELIMITERS.contains(&c) || c == '"' || c == ' ');
    line.is_empty() || line.starts_with(['#', '%']) || line.starts_with("sep=")
}
