//! How the geography commands are given their graphs.

use std::path::{Path, PathBuf};

use crate::cli::Session;
use crate::cli::arguments::InputArgs;
use crate::cli::positions::{Given, Positions, ReadsPositions};
use crate::games::geography::{
    Collection, ConnectedGraphs, Format, Graph, GraphReader, Placed, ReadOptions, Repeats,
};
use crate::{Error, Result};

#[derive(clap::Args)]
pub(in crate::cli) struct ReadArgs {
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

impl ReadArgs {
    pub(in crate::cli) fn options(&self) -> ReadOptions {
        let repeats = self
            .simple
            .then_some(Repeats::Ignored)
            .or(self.multigraph.then_some(Repeats::Parallel));
        ReadOptions { format: self.input_format, directed: self.directed, repeats }
    }

    /// The graphs in the file at `path`, or on standard input for `-`.
    fn open(&self, session: &Session, path: &Path) -> Result<GraphReader<'static>> {
        Ok(GraphReader::new(session.open(path)?, self.options()))
    }

    /// The graphs of each argument in turn.
    pub(super) fn arguments(
        &self,
        texts: &[String],
        session: &Session,
    ) -> Result<Positions<'static, Graph>> {
        let each = texts.iter().map(|text| self.argument(text.trim(), session));
        let mut each = each.collect::<Result<Vec<_>>>()?;
        match each.len() {
            0 => Err(Error::input("give a graph, or a file of them")),
            // One argument keeps its count of graphs, so a lone graph is answered at once.
            1 => Ok(each.remove(0)),
            _ => Ok(Box::new(each.into_iter().flatten())),
        }
    }

    /// An argument names a file if one exists, or if it has a dot or a slash, which no graph has.
    fn argument(&self, text: &str, session: &Session) -> Result<Positions<'static, Graph>> {
        if text == "-" || text.contains(['.', '/']) || Path::new(text).is_file() {
            return Ok(given(self.open(session, Path::new(text))?.placed()));
        }
        let name: String = text.chars().take(40).collect();
        let placed = match self.options().parse(text) {
            Ok(graph) => Ok(Placed { graph, source: name.into(), line: None }),
            Err(error) => Err(error.in_source(format!("`{name}` is neither a file nor a graph"))),
        };
        Ok(given(std::iter::once(placed)))
    }
}

pub(super) fn given(
    graphs: impl Iterator<Item = Result<Placed>> + Send + 'static,
) -> Positions<'static, Graph> {
    Box::new(graphs.map(|placed| {
        let Placed { graph, source, line } = placed?;
        let locate = move |error| line.into_iter().fold(error, Error::at_line).in_source(&*source);
        Ok(Given { item: graph, locate: Box::new(locate) })
    }))
}

#[derive(clap::Args)]
pub(in crate::cli) struct GivenGraphs {
    /// A file of graphs or an edge list, or one graph in graph6, sparse6 or digraph6
    #[arg(value_name = "GRAPH")]
    graphs: Vec<String>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl ReadsPositions for GivenGraphs {
    type Position = Graph;

    fn typed(&self) -> (Vec<String>, Option<&Path>) {
        (self.graphs.clone(), self.input.path())
    }

    fn read<'a>(&'a self, session: &'a Session) -> Result<Positions<'a, Graph>> {
        match (&self.graphs[..], self.input.path()) {
            (arguments, None) => self.read.arguments(arguments, session),
            ([], Some(path)) => Ok(given(self.read.open(session, path)?.placed())),
            _ => Err(Error::input("give graphs as arguments or with --input, not both")),
        }
    }
}

#[derive(clap::Args)]
pub(super) struct GraphsArgs {
    /// The connected graphs on exactly N vertices, one of each shape
    #[arg(long, value_name = "N", group = "graphs")]
    vertices: Option<usize>,
    /// The connected graphs on 1 to N vertices, together
    #[arg(long, value_name = "N", group = "graphs")]
    max_vertices: Option<usize>,
    /// Where that range starts. Only the stored command of a library's shard has it.
    #[arg(long, hide = true, requires = "max_vertices")]
    min_vertices: Option<usize>,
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
    pub(super) fn open(&self, session: &Session) -> Result<Graphs> {
        if let Some(path) = &self.input {
            return Ok(Graphs::Input(Box::new(self.read.open(session, path)?)));
        }
        let (flag, vertices) = match (self.vertices, self.max_vertices) {
            (Some(exactly), _) => ("--vertices", exactly..=exactly),
            (None, Some(most)) => ("--max-vertices", self.min_vertices.unwrap_or(1)..=most),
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
