//! `lastmove geography orders`.

use super::graphs::{Graphs, GraphsArgs};
use crate::Result;
use crate::cli::Session;
use crate::cli::orders::{Items, StudyArgs, help};
use crate::games::geography::{Geography, Graph, measure_connected, measure_orders};

/// Measure what move orders cost in the edge game, from every start
#[derive(clap::Args)]
#[command(after_help = help::<Geography<u64>>(&[
    "lastmove geography orders --max-vertices 6",
    "lastmove geography orders 'E~~w' --order first --order degree --by position",
]))]
pub(super) struct Arguments {
    /// Measure these graphs: strings of graph6, or files
    #[arg(value_name = "GRAPH", group = "graphs", conflicts_with = "max_edges")]
    given: Vec<String>,
    #[command(flatten)]
    graphs: GraphsArgs,
    #[command(flatten)]
    study: StudyArgs,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let Self { given, graphs, study } = self;
        study.conduct(session, |study, plan| {
            let (run, sink) = (session.run(), &mut { session });
            let graphs: Items<Graph> = if session.merged.get().is_some() && !graphs.are_generated()
            {
                Box::new(std::iter::empty())
            } else if given.is_empty() {
                match graphs.open(session)? {
                    Graphs::Connected(family) => {
                        return measure_connected(&family, &study, plan, run, sink);
                    }
                    Graphs::Input(reader) => reader,
                }
            } else {
                let each = given.iter().map(|text| graphs.read.argument(text, session));
                let each: Vec<_> = each.collect::<Result<_>>()?;
                Box::new(each.into_iter().flatten().map(|given| Ok(given?.graph)))
            };
            measure_orders(graphs, &study, plan, run, sink)
        })
    }
}
