//! The commands that cover many graphs: `census`, `criteria` and `profiles`.

use clap::builder::{PossibleValue, TypedValueParser};

use super::{Graphs, GraphsArgs};
use crate::cli::Session;
use crate::cli::arguments::{PlotArgs, ShortcutArgs, one_of};
use crate::cli::census::CensusArgs;
use crate::cli::dry_run::MemoryGrowth;
use crate::games::geography::{Census, CensusRows, Criteria, Graph, Grouping, Profile, Profiles};
use crate::report::{Fields, Row, Scalar};
use crate::{Error, Result};

/// Count who wins both games from every vertex of many graphs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nauty-geng -c -d3 -D3 12 | lastmove geography census --input -
  lastmove geography census --vertices 6 --where 'edge_wins == 0'
  lastmove geography census --vertices 8")]
pub(in crate::cli) struct WinnersArgs {
    #[command(flatten)]
    graphs: GraphsArgs,
    /// Give a row of totals for each size
    #[arg(long, value_name = "SIZE", value_parser = sizes())]
    by: Option<CensusRows>,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    plot: PlotArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

fn sizes() -> impl TypedValueParser<Value = CensusRows> {
    let vertices = PossibleValue::new("vertices").alias("size").help("Each number of vertices");
    let edges = PossibleValue::new("edges").help("Each number of vertices and of edges");
    one_of([(vertices, CensusRows::Vertices), (edges, CensusRows::Edges)])
}

impl WinnersArgs {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        let rows = self.by.unwrap_or(CensusRows::Whole);
        let shortcuts = self.shortcuts.shortcuts(Census::shortcuts())?;
        let census =
            Census::new().by(rows).with_shortcuts(shortcuts).with_stats(self.shortcuts.stats);
        match self.census.dry_run(false, session) {
            Some(dry_run) if census.is_swept() => {
                return self.graphs.estimate(&dry_run, Census::size);
            }
            Some(dry_run) => return dry_run.by_shards(MemoryGrowth::HardestUnit),
            None => {}
        }
        let (plan, run) = (self.census.plan(session)?, session.run());
        let sizes = match self.graphs.open(session)? {
            Graphs::Connected(family) => {
                census.sizes_of_connected(&family, &plan, run, &mut session)
            }
            Graphs::Input(reader) => census.sizes_of_input(*reader, &plan, run, &mut session),
        }?;
        self.plot.save(session, || sizes.plot());
        Ok(())
    }
}

/// Score the matching criterion, the parity rules or your own conjecture against the edge game
#[derive(clap::Args)]
#[command(after_help = "\
Fields of a start, for --list, --where and --predict:
  the graph    graph6, vertices, edges, cycle_rank, class, matching, odd_vertices
  the vertex   start, degree, odd_neighbours, min_neighbour_degree,
               max_neighbour_degree
  its plays    maximal_trails, even_trails, odd_trails, shortest_play,
               longest_play, fork_depth, first_player_forks, second_player_forks,
               vertex_states, edge_states, certified
  N or P       edge_winner, vertex_winner, criterion, unicyclic, first_fork,
               forks_per_trail, and after --predict: predicted

Examples:
  lastmove geography criteria --max-vertices 6 --by class
  lastmove geography criteria --max-vertices 7 --predict 'odd_trails > even_trails'")]
pub(in crate::cli) struct CriteriaArgs {
    #[command(flatten)]
    graphs: GraphsArgs,
    /// How the graphs are grouped
    #[arg(long, value_name = "GROUPS", default_value = "cycle-rank", value_parser = groupings())]
    by: Grouping,
    /// Also score the conjecture that a start is N just where this holds, and find its smallest counterexamples
    #[arg(long, value_name = "EXPRESSION")]
    predict: Option<String>,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    plot: PlotArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

fn groupings() -> impl TypedValueParser<Value = Grouping> {
    let rank =
        PossibleValue::new("cycle-rank").alias("cycle_rank").help("Edges − vertices + components");
    let class = PossibleValue::new("class").help("No cycle, only even cycles, or an odd cycle");
    one_of([(rank, Grouping::CycleRank), (class, Grouping::Class)])
}

impl CriteriaArgs {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        let shortcuts = self.shortcuts.shortcuts(Criteria::SHORTCUTS)?;
        let mut criteria =
            Criteria::new().by(self.by).with_shortcuts(shortcuts).with_stats(self.shortcuts.stats);
        if let Some(conjecture) = &self.predict {
            criteria =
                criteria.predicting(conjecture).map_err(|error| error.in_source("--predict"))?;
        }
        // Bad conditions are refused before any graph is made or read.
        let plan = self.census.plan(session)?;
        plan.for_fields(&criteria.fields(session.run())).and(criteria.conjecture(session.run()))?;
        if let Some(dry_run) = self.census.dry_run(false, session) {
            return self.graphs.estimate(&dry_run, Criteria::size);
        }
        let graphs = self.graphs.collect(session)?;
        let scores = criteria.score(&graphs, &plan, session.run(), &mut session)?;
        self.plot.save(session, || criteria.plot(&scores));
        Ok(())
    }
}

/// Find how deep a profile of trail lengths must go to tell the winner of the edge game
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove geography profiles ECqg --start 1 --level 1
  lastmove geography profiles --max-vertices 6 --plot pairs.svg")]
pub(in crate::cli) struct ProfilesArgs {
    /// Print the profiles of this graph: a graph6 string, or a file
    #[arg(group = "graphs", conflicts_with_all = ["max_edges", "list", "condition", "checkpoint", "shard", "dry_run", "plot", "stats", "without"])]
    graph: Option<String>,
    /// With a graph: the first vertex [default: each in turn]
    #[arg(long, value_name = "VERTEX", requires = "graph", conflicts_with_all = ["vertices", "max_vertices", "input"])]
    start: Option<String>,
    /// With a graph: the level of the profile [default: 0]
    #[arg(long, value_name = "K", requires = "graph", conflicts_with_all = ["vertices", "max_vertices", "input"])]
    level: Option<usize>,
    #[command(flatten)]
    graphs: GraphsArgs,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    plot: PlotArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

impl ProfilesArgs {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        if let Some(graph) = &self.graph {
            return self.print_profiles(graph, session);
        }
        let shortcuts = self.shortcuts.shortcuts(Profiles::SHORTCUTS)?;
        let study = Profiles::new().with_shortcuts(shortcuts).with_stats(self.shortcuts.stats);
        let plan = self.census.plan(session)?;
        plan.for_fields(&Profiles::fields(session.run()))?;
        if let Some(dry_run) = self.census.dry_run(false, session) {
            return self.graphs.estimate(&dry_run, Profiles::size);
        }
        let graphs = self.graphs.collect(session)?;
        let levels = study.score(&graphs, &plan, session.run(), &mut session)?;
        self.plot.save(session, || study.plot(&levels, session.run()));
        Ok(())
    }

    fn print_profiles(&self, argument: &str, session: &Session) -> Result<()> {
        let named = Fields::new().texts(&["graph6", "start", "outcome"]);
        let counted = named.numbers_as(Scalar::BigInteger, &["maximal_trails"]).numbers(&["level"]);
        session.expect_fields(&counted.texts(&["profile"]));
        for given in self.graphs.read.arguments(&[argument.to_owned()], session)? {
            match given.and_then(|given| given.map(|graph| self.profile_rows(&graph, session))) {
                Err(error @ Error::Input { .. }) => session.report(&error),
                rows => session.emit_all(rows?.item)?,
            }
        }
        Ok(())
    }

    fn profile_rows(&self, graph: &Graph, session: &Session) -> Result<Vec<Row>> {
        let starts = match &self.start {
            None => Vec::from_iter(0..graph.vertex_count()),
            Some(label) => vec![graph.start_called(label)?],
        };
        let profiles = Profile::of_starts(graph, &starts, self.level.unwrap_or(0), session.run())?;
        let name = Row::new().with("graph6", graph.short_text());
        Ok(profiles.iter().map(|profile| name.clone().followed_by(profile.row(graph))).collect())
    }
}
