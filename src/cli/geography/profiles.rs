//! `lastmove geography profiles`.

use super::graphs::GraphsArgs;
use crate::cli::Session;
use crate::cli::arguments::PlotArgs;
use crate::cli::census::CensusArgs;
use crate::games::geography::{LevelScore, Profile};
use crate::report::Row;
use crate::{Error, Result};

/// Find how deep a profile of trail lengths must go to tell the winner of the edge game
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove geography profiles ECqg --start 1 --level 1
  lastmove geography profiles --max-vertices 6 --plot pairs.svg")]
pub(super) struct Arguments {
    /// Print the profiles of this graph: a graph6 string, or a file
    #[arg(group = "graphs", conflicts_with_all = ["max_edges", "list", "condition", "checkpoint", "shard", "plot"])]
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
}

impl Arguments {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        if let Some(graph) = &self.graph {
            return self.print_profiles(graph, session);
        }
        let (plan, graphs) = (self.census.plan(session)?, self.graphs.collect(session)?);
        let levels = LevelScore::of_levels(&graphs, &plan, session.run(), &mut session)?;
        self.plot.save(|| LevelScore::plot(&levels, session.run()))
    }

    fn print_profiles(&self, argument: &str, session: &Session) -> Result<()> {
        for given in self.graphs.read.argument(argument, session)? {
            let graph = given?.graph;
            let starts =
                match self.start.as_deref().map(str::trim) {
                    None => Vec::from_iter(0..graph.vertex_count()),
                    Some(label) => vec![graph.vertex(label).ok_or_else(|| {
                        Error::input(format!("the graph has no vertex `{label}`"))
                    })?],
                };
            for profile in
                Profile::of_starts(&graph, &starts, self.level.unwrap_or(0), session.run())?
            {
                session.emit(
                    Row::new().with("graph6", graph.short_text()).followed_by(profile.row(&graph)),
                )?;
            }
        }
        Ok(())
    }
}
