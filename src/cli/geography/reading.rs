//! The flags that say how to read a file of graphs.

use std::path::Path;

use crate::Result;
use crate::cli::Session;
use crate::games::geography::{Format, GraphReader, Placed, ReadOptions, Repeats};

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

pub(super) type Graphs = Box<dyn Iterator<Item = Result<Placed>> + Send>;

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
        Ok(Box::new(self.open(session, path)?.placed()))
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
        Ok(Box::new(std::iter::once(graph.map(|graph| Placed {
            graph,
            source: name.into(),
            line: None,
        }))))
    }
}
