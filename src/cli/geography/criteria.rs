//! `lastmove geography criteria`.

use super::graphs::GraphsArgs;
use crate::Result;
use crate::cli::Session;
use crate::cli::arguments::{PlotArgs, ShortcutArgs};
use crate::cli::census::CensusArgs;
use crate::games::geography::{Criteria, Grouping};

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
pub(in crate::cli) struct Arguments {
    #[command(flatten)]
    graphs: GraphsArgs,
    /// How the graphs are grouped
    #[arg(long, value_name = "GROUPS", default_value = "cycle-rank")]
    by: By,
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    /// Edges − vertices + components
    #[value(alias = "cycle_rank")]
    CycleRank,
    /// No cycle, only even cycles, or an odd cycle
    Class,
}

impl Arguments {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        let grouping = match self.by {
            By::CycleRank => Grouping::CycleRank,
            By::Class => Grouping::Class,
        };
        let shortcuts = self.shortcuts.shortcuts(Criteria::SHORTCUTS)?;
        let mut criteria =
            Criteria::new().by(grouping).with_shortcuts(shortcuts).with_stats(self.shortcuts.stats);
        if let Some(conjecture) = &self.predict {
            criteria =
                criteria.predicting(conjecture).map_err(|error| error.in_source("--predict"))?;
        }
        let (plan, graphs) = (self.census.plan(session)?, self.graphs.collect(session)?);
        let scores = criteria.score(&graphs, &plan, session.run(), &mut session)?;
        self.plot.save(session, || criteria.plot(&scores));
        Ok(())
    }
}
