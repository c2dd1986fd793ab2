//! `lastmove geography census`.

use super::graphs::{Graphs, GraphsArgs};
use crate::Result;
use crate::cli::Session;
use crate::cli::arguments::ShortcutArgs;
use crate::cli::census::CensusArgs;
use crate::games::geography::{Census, CensusRows};

/// Count who wins both games from every vertex of many graphs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nauty-geng -c -d3 -D3 12 | lastmove geography census --input -
  lastmove geography census --vertices 6 --where 'edge_wins == 0'
  lastmove geography census --vertices 8")]
pub(in crate::cli) struct Arguments {
    #[command(flatten)]
    graphs: GraphsArgs,
    /// Give a row of totals for each size
    #[arg(long, value_name = "SIZE")]
    by: Option<By>,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    /// Each number of vertices
    #[value(alias = "size")]
    Vertices,
    /// Each number of vertices and of edges
    Edges,
}

impl Arguments {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        let rows = match self.by {
            None => CensusRows::Whole,
            Some(By::Vertices) => CensusRows::Vertices,
            Some(By::Edges) => CensusRows::Edges,
        };
        let shortcuts = self.shortcuts.shortcuts(Census::shortcuts())?;
        let census =
            Census::new().by(rows).with_shortcuts(shortcuts).with_stats(self.shortcuts.stats);
        let (plan, run) = (self.census.plan(session)?, session.run());
        match self.graphs.open(session)? {
            Graphs::Connected(family) => census.of_connected(&family, &plan, run, &mut session),
            Graphs::Input(reader) => census.of_input(*reader, &plan, run, &mut session),
        }
        .map(drop)
    }
}
