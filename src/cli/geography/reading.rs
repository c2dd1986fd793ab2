//! The flags that say how to read a file of graphs.

use std::path::Path;
use std::sync::Arc;

use crate::cli::Session;
use crate::games::geography::{Format, Graph, GraphReader, ReadOptions, Repeats};
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct ReadArgs {
    /// graph6, sparse6, digraph6 or edge-list [default: recognised]
    #[arg(long, value_name = "NAME")]
    input_format: Option<Format>,
    /// Read each line of an edge list as an arc, from its first label to its second
    #[arg(long)]
    directed: bool,
    /// Count a repeated edge once
    #[arg(long)]
    simple: bool,
    /// Count a repeated edge as a parallel edge, even if every edge comes once in each direction
    #[arg(long, conflicts_with = "simple")]
    multigraph: bool,
}

/// A graph, and where it came from.
pub(super) struct Given {
    pub(super) graph: Graph,
    source: Arc<str>,
    line: Option<usize>,
}

impl Given {
    /// Places an error about this graph.
    pub(super) fn locate(&self, error: Error) -> Error {
        self.line.into_iter().fold(error, Error::at_line).in_source(&*self.source)
    }
}

pub(super) type Graphs = Box<dyn Iterator<Item = Result<Given>> + Send>;

impl ReadArgs {
    pub(super) fn options(&self) -> ReadOptions {
        let repeats = self
            .simple
            .then_some(Repeats::Ignored)
            .or(self.multigraph.then_some(Repeats::Parallel));
        ReadOptions { format: self.input_format, directed: self.directed, repeats }
    }

    /// The graphs in the file at `path`, or on standard input for `-`.
    pub(super) fn open(&self, session: &Session, path: &Path) -> Result<GraphReader<'static>> {
        Ok(GraphReader::new(session.open(path)?, self.options()))
    }

    /// As [`open`](Self::open), with the place of each graph.
    pub(super) fn file(&self, session: &Session, path: &Path) -> Result<Graphs> {
        let mut reader = self.open(session, path)?;
        let source: Arc<str> = reader.source().into();
        Ok(Box::new(std::iter::from_fn(move || {
            Some(reader.next()?.map(|graph| Given {
                graph,
                source: Arc::clone(&source),
                line: reader.line(),
            }))
        })))
    }

    /// An argument names a file if one exists, or if it has a dot or a slash, which no graph has.
    pub(super) fn argument(&self, text: &str, session: &Session) -> Result<Graphs> {
        let (text, path) = (text.trim(), Path::new(text.trim()));
        if text == "-" || text.contains(['.', '/']) || path.is_file() {
            return self.file(session, path);
        }
        let name: String = text.chars().take(40).collect();
        let graph = self.options().parse(text);
        let graph = graph
            .map_err(|error| error.in_source(format!("`{name}` is neither a file nor a graph")));
        Ok(Box::new(std::iter::once(graph.map(|graph| Given {
            graph,
            source: name.into(),
            line: None,
        }))))
    }
}
