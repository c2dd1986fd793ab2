//! What DIMACS and Matrix Market share: declared counts, and vertices numbered from 1.

use super::{ReadOptions, is_digits};
use crate::games::geography::Graph;
use crate::games::geography::graph::{check_edge_count, check_vertex_count};
use crate::{Error, Result};

/// The counts that a line declares. Nothing is allocated on their word.
pub(super) struct Declared {
    line: usize,
    vertices: u32,
    pub(super) pairs: u64,
}

/// Reads a count or the number of a vertex. It saturates, so that a limit refuses it.
pub(super) fn whole_number(word: &str) -> Result<u64> {
    if !is_digits(word) {
        return Err(Error::input(format!("`{word}` is not a whole number")));
    }
    Ok(word.parse().unwrap_or(u64::MAX))
}

impl Declared {
    /// Checks the counts on `line` against the limits. An edge may be listed as two pairs.
    pub(super) fn new(line: usize, vertices: u64, pairs: u64) -> Result<Self> {
        check_vertex_count(vertices)?;
        check_edge_count(pairs / 2)?;
        Ok(Self { line, vertices: vertices as u32, pairs })
    }

    /// The two vertices that these words number, from 0.
    pub(super) fn pair(&self, words: [&str; 2]) -> Result<[u32; 2]> {
        let vertex = |word| match whole_number(word)? {
            number if (1..=self.vertices.into()).contains(&number) => Ok(number as u32 - 1),
            _ => Err(Error::input(format!(
                "there is no vertex {word}: line {} declares {}, numbered from 1",
                self.line, self.vertices
            ))),
        };
        Ok([vertex(words[0])?, vertex(words[1])?])
    }

    /// Requires that as many pairs were `found` as declared. The format calls them `noun`.
    pub(super) fn check_count(&self, found: u64, noun: &str) -> Result<()> {
        if found == self.pairs {
            return Ok(());
        }
        let hint = if found < self.pairs { "the file may be cut short; if not, " } else { "" };
        let cause = format!(
            "this line declares {} {noun}, but {found} follow: {hint}correct the count",
            self.pairs
        );
        Err(Error::input(cause).at_line(self.line))
    }

    /// The graph with these edges. Neither format provides for parallel ones, so they need a flag.
    pub(super) fn into_graph(self, edges: Vec<[u32; 2]>, options: ReadOptions) -> Result<Graph> {
        check_edge_count(edges.len() as u64)?;
        options.check_mirrored(&edges)?;
        let graph = Graph::assemble(options.directed, self.vertices as usize, edges);
        let repeated = |vertex| {
            let twice = graph.steps(vertex).windows(2).find(|two| two[0].to() == two[1].to())?;
            Some((vertex + 1, twice[0].to() + 1))
        };
        if options.repeats.is_none()
            && let Some((a, b)) = (0..graph.vertex_count()).find_map(repeated)
        {
            return Err(Error::input(format!(
                "{a} and {b} are joined twice: say `--simple` for one edge, or `--multigraph` for two"
            )));
        }
        let labels = (1..=self.vertices).map(|number| number.to_string().into()).collect();
        Ok(options.apply_repeats(graph.labelled(labels)))
    }
}
