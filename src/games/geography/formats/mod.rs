//! Graphs as text: nauty's three formats, and edge lists.

mod nauty;

use std::fmt;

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
