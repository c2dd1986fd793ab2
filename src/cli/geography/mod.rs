//! `lastmove geography`.

mod censuses;
mod graphs;

use super::Session;
use super::orders::{self, Orders, measure_each};
use super::solve::{self, Solve};
use crate::Result;
use crate::census::Plan;
use crate::games::geography::{Graph, Question, Rule, measure_connected};
use crate::study::{Findings, Study};
pub(super) use graphs::ReadArgs;
use graphs::{GivenGraphs, Graphs, GraphsArgs, given};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Who wins from each vertex of a graph, or from one with its winning moves
    #[command(after_help = "Examples:\n  lastmove geography solve 'E?ow'\n  \
        lastmove geography solve roads.csv --rule vertex --start Oslo\n  \
        nauty-geng -c 7 | lastmove geography solve --input - --format csv")]
    Solve(Solve<SolveArgs>),
    /// Measure what move orders cost in the edge game, from every start
    Orders(Orders<OrdersArgs>),
    Census(censuses::WinnersArgs),
    Criteria(censuses::CriteriaArgs),
    Profiles(censuses::ProfilesArgs),
}

impl Command {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        match self {
            Self::Solve(arguments) => arguments.execute(session),
            Self::Orders(arguments) => arguments.execute(session),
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

    fn measure(&self, study: &Study, plan: &Plan, mut session: &Session) -> Result<Findings> {
        if !self.given.is_empty() {
            return measure_each(
                self.graphs.read.arguments(&self.given, session)?,
                study,
                plan,
                session,
            );
        }
        match self.graphs.open(session)? {
            Graphs::Connected(family) => {
                measure_connected(&family, study, plan, session.run(), &mut session)
            }
            Graphs::Input(reader) => measure_each(given(reader.placed()), study, plan, session),
        }
    }
}
