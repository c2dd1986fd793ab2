//! The flags that say which graphs a census or a study covers.

use std::path::PathBuf;

use super::reading::ReadArgs;
use crate::cli::Session;
use crate::games::geography::{Collection, ConnectedGraphs, GraphReader};
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct GraphsArgs {
    /// The connected graphs on exactly N vertices, one of each shape
    #[arg(long, value_name = "N", group = "graphs")]
    vertices: Option<usize>,
    /// The connected graphs on 1 to N vertices, together
    #[arg(long, value_name = "N", group = "graphs")]
    max_vertices: Option<usize>,
    /// Of those, only the graphs with at most M edges
    #[arg(long, value_name = "M", conflicts_with = "input")]
    max_edges: Option<usize>,
    /// The graphs of this file; - is standard input
    #[arg(long, value_name = "FILE", group = "graphs")]
    input: Option<PathBuf>,
    #[command(flatten)]
    pub(super) read: ReadArgs,
}

pub(super) enum Graphs {
    Connected(ConnectedGraphs),
    Input(Box<GraphReader<'static>>),
}

impl GraphsArgs {
    /// Whether the graphs come from the generator, and so from no file.
    pub(super) fn are_generated(&self) -> bool {
        self.vertices.or(self.max_vertices).is_some()
    }

    pub(super) fn open(&self, session: &Session) -> Result<Graphs> {
        if let Some(path) = &self.input {
            return Ok(Graphs::Input(Box::new(self.read.open(session, path)?)));
        }
        let (flag, vertices) = match (self.vertices, self.max_vertices) {
            (Some(exactly), _) => ("--vertices", exactly..=exactly),
            (None, Some(most)) => ("--max-vertices", 1..=most),
            (None, None) => {
                return Err(Error::input(
                    "which graphs? Give --vertices N, --max-vertices N or --input FILE",
                ));
            }
        };
        if self.read.options() != Default::default() {
            return Err(Error::input(format!(
                "{flag} makes simple undirected graphs; the flags about files need --input"
            )));
        }
        let family = ConnectedGraphs::new(vertices).map_err(|error| error.in_source(flag))?;
        Ok(Graphs::Connected(
            self.max_edges.into_iter().fold(family, ConnectedGraphs::with_max_edges),
        ))
    }

    /// All the graphs, in memory.
    pub(super) fn collect(&self, mut session: &Session) -> Result<Collection> {
        match self.open(session)? {
            Graphs::Connected(family) => Collection::generate(&family, session.run()),
            Graphs::Input(reader) => Collection::read(*reader, session.run(), &mut session),
        }
    }
}
