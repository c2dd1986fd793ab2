//! `lastmove geography profiles`.

use super::graphs::GraphsArgs;
use crate::cli::Session;
use crate::cli::arguments::{PlotArgs, ShortcutArgs};
use crate::cli::census::CensusArgs;
use crate::games::geography::{Graph, Profile, Profiles};
use crate::report::Row;
use crate::{Error, Result};

/// Find how deep a profile of trail lengths must go to tell the winner of the edge game
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove geography profiles ECqg --start 1 --level 1
  lastmove geography profiles --max-vertices 6 --plot pairs.svg")]
pub(in crate::cli) struct Arguments {
    /// Print the profiles of this graph: a graph6 string, or a file
    #[arg(group = "graphs", conflicts_with_all = ["max_edges", "list", "condition", "checkpoint", "shard", "plot", "stats", "without"])]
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

impl Arguments {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        if let Some(graph) = &self.graph {
            return self.print_profiles(graph, session);
        }
        let shortcuts = self.shortcuts.shortcuts(Profiles::SHORTCUTS)?;
        let study = Profiles::new().with_shortcuts(shortcuts).with_stats(self.shortcuts.stats);
        let (plan, graphs) = (self.census.plan(session)?, self.graphs.collect(session)?);
        let levels = study.score(&graphs, &plan, session.run(), &mut session)?;
        self.plot.save(session, || study.plot(&levels, session.run()));
        Ok(())
    }

    fn print_profiles(&self, argument: &str, session: &Session) -> Result<()> {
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
