//! `lastmove geography`: its commands, and how they are given their graphs.

mod censuses;

use std::path::{Path, PathBuf};

use super::Session;
use super::arguments::InputArgs;
use super::dry_run::{DryRun, MemoryGrowth};
use super::orders::{self, Orders, measure_each};
use super::positions::{Given, Positions, ReadsPositions};
use super::random::RandomArgs;
use super::solve::{self, Solve};
use super::tune::Tune;
use crate::census::{Plan, Size};
use crate::games::geography::{
    Collection, ConnectedGraphs, Format, Graph, GraphReader, MAX_EDGES, MAX_VERTICES, Placed,
    Question, ReadOptions, Repeats, Rule, measure_connected,
};
use crate::report::Fields;
use crate::study::{Findings, Study};
use crate::{Error, Result};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Who wins from each vertex of a graph, or from one with its winning moves
    #[command(after_help = "Examples:\n  lastmove geography solve 'E?ow'\n  \
        lastmove geography solve roads.csv --rule vertex --start Oslo\n  \
        nauty-geng -c 7 | lastmove geography solve --input - --format csv")]
    #[command(group = clap::ArgGroup::new("playing").args(["after", "line"]).multiple(true).requires("start"))]
    Solve(Solve<SolveArgs>),
    /// Measure what move orders cost in the edge game, from every start
    Orders(Orders<OrdersArgs>),
    /// Fit the weights of a move order on some graphs, and test it on others
    Tune(Tune<OrdersArgs>),
    Random(RandomGraphArgs),
    Census(censuses::WinnersArgs),
    Criteria(censuses::CriteriaArgs),
    Profiles(censuses::ProfilesArgs),
}

impl Command {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        match self {
            Self::Solve(arguments) => arguments.execute(session),
            Self::Orders(arguments) => arguments.execute(session),
            Self::Tune(arguments) => arguments.execute(session),
            Self::Random(arguments) => arguments.execute(session),
            Self::Census(arguments) => arguments.execute(session),
            Self::Criteria(arguments) => arguments.execute(session),
            Self::Profiles(arguments) => arguments.execute(session),
        }
    }
}

#[derive(clap::Args)]
pub(super) struct SolveArgs {
    /// What a move uses up: edge or vertex
    #[arg(long, default_value_t)]
    rule: Rule,
    /// The label of the vertex where the token starts [default: each in turn]
    #[arg(long, value_name = "VERTEX")]
    start: Option<String>,
}

impl solve::GameArgs for SolveArgs {
    type Positions = GivenGraphs;

    fn question(&self) -> Question {
        Question { rule: self.rule, start: self.start.clone() }
    }

    fn fields(question: &Question) -> Fields {
        let graph = Fields::new().texts(&["graph"]);
        let answer = match question.start {
            Some(_) => (graph.texts(&["start", "outcome"]).followed_by(Self::move_fields()))
                .with(&["play"], Self::moves()),
            None => {
                graph.with(&["vertices"], Self::moves()).numbers(&["edges"]).texts(&["winners"])
            }
        };
        answer.followed_by(solve::cost_fields())
    }
}

#[derive(clap::Args)]
pub(super) struct OrdersArgs {
    /// Measure these graphs: strings of graph6, or files
    #[arg(value_name = "GRAPH", group = "graphs", conflicts_with = "max_edges")]
    given: Vec<String>,
    #[command(flatten)]
    graphs: GraphsArgs,
}

impl orders::GameArgs for OrdersArgs {
    type Position = Graph;

    const EXAMPLES: [&str; 2] = [
        "lastmove geography orders --max-vertices 6",
        "lastmove geography orders 'E~~w' --order first --order degree --by position",
    ];

    const TUNING: &str =
        "lastmove geography tune --max-vertices 6 --order 'degree + ?*failures + ?*killer'";

    fn positions<'a>(&'a self, session: &'a Session) -> Result<Positions<'a, Graph>> {
        if !self.given.is_empty() {
            return self.graphs.read.arguments(&self.given, session);
        }
        Ok(match self.graphs.open(session)? {
            Graphs::Connected(family) => {
                let graphs = family.generate(session.run())?.into_iter();
                Box::new(graphs.map(|graph| Ok(Given::unplaced(graph.to_graph()))))
            }
            Graphs::Input(reader) => given(reader.placed()),
        })
    }

    fn measure(&self, study: &Study, plan: &Plan, mut session: &Session) -> Result<Findings> {
        if self.given.is_empty()
            && self.graphs.input.is_none()
            && let Graphs::Connected(family) = self.graphs.open(session)?
        {
            return measure_connected(&family, study, plan, session.run(), &mut session);
        }
        measure_each(self.positions(session)?, study, plan, session)
    }
}

/// Make simple graphs at random, from a seed
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  lastmove geography random --vertices 9 --edges 16 --count 20 --output graphs.csv")]
pub(super) struct RandomGraphArgs {
    /// How many vertices each has
    #[arg(long, value_name = "N")]
    vertices: u32,
    /// How many edges [default: half of the pairs of vertices]
    #[arg(long, value_name = "M")]
    edges: Option<u32>,
    #[command(flatten)]
    random: RandomArgs,
}

impl RandomGraphArgs {
    fn execute(self, session: &Session) -> Result<()> {
        let vertices = self.vertices as usize;
        let edges =
            self.edges.map_or(vertices * vertices.saturating_sub(1) / 4, |edges| edges as usize);
        // Each edge is held in a set, a list and the graph.
        let _memory = session
            .run()
            .reserve(96 * (edges.min(MAX_EDGES) + vertices.min(MAX_VERTICES)) as u64)?;
        self.random
            .emit("graph", session, |seed| Ok(Graph::random(vertices, edges, seed)?.to_string()))
    }
}

#[derive(clap::Args)]
pub(super) struct ReadArgs {
    /// graph6, sparse6, digraph6, edge-list, adjacency-list, dimacs or matrix-market [default: recognised]
    #[arg(long, value_name = "NAME")]
    input_format: Option<Format>,
    /// Read each pair of vertices in a file as an arc, from the first to the second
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
    pub(super) fn options(&self) -> ReadOptions {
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
    fn arguments(&self, texts: &[String], session: &Session) -> Result<Positions<'static, Graph>> {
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

fn given(
    graphs: impl Iterator<Item = Result<Placed>> + Send + 'static,
) -> Positions<'static, Graph> {
    Box::new(graphs.map(|placed| {
        let Placed { graph, source, line } = placed?;
        let locate = move |error| line.into_iter().fold(error, Error::at_line).in_source(&*source);
        Ok(Given { item: graph, locate: Box::new(locate) })
    }))
}

#[derive(clap::Args)]
pub(super) struct GivenGraphs {
    /// A file of one or more graphs, or one graph in graph6, sparse6 or digraph6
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
        (self.graphs.clone(), self.input.path.as_deref())
    }

    fn read<'a>(&'a self, session: &'a Session) -> Result<Positions<'a, Graph>> {
        match (&self.graphs[..], self.input.path.as_deref()) {
            (arguments, None) => self.read.arguments(arguments, session),
            ([], Some(path)) => Ok(given(self.read.open(session, path)?.placed())),
            _ => Err(Error::input("give graphs as arguments or with --input, not both")),
        }
    }
}

#[derive(clap::Args)]
struct GraphsArgs {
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
    read: ReadArgs,
}

enum Graphs {
    Connected(ConnectedGraphs),
    Input(Box<GraphReader<'static>>),
}

impl GraphsArgs {
    fn open(&self, session: &Session) -> Result<Graphs> {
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

    /// Estimates a command whose `size` is known for a family, by lowering the bound on the edges.
    fn estimate(&self, dry_run: &DryRun, size: fn(&ConnectedGraphs) -> Size) -> Result<()> {
        let Graphs::Connected(family) = self.open(dry_run.session)? else {
            return dry_run.by_shards(MemoryGrowth::HardestUnit);
        };
        let trial = |edges| {
            (vec![format!("--max-edges={edges}")], size(&family.clone().with_max_edges(edges)))
        };
        dry_run.by_trials((0..=family.most_edges()).map(trial).collect())
    }

    /// All the graphs, in memory.
    fn collect(&self, mut session: &Session) -> Result<Collection> {
        match self.open(session)? {
            Graphs::Connected(family) => Collection::generate(&family, session.run()),
            Graphs::Input(reader) => Collection::read(*reader, session.run(), &mut session),
        }
    }
}
