//! `lastmove geography orders`.

use super::graphs::{Graphs, GraphsArgs};
use crate::Result;
use crate::cli::Session;
use crate::cli::orders::{Items, StudyArgs, help};
use crate::games::geography::{Geography, Graph, measure_orders};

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
        let graphs = self.graphs(session)?;
        self.study.conduct(session, |study, plan| {
            measure_orders(graphs, &study, plan, session.run(), &mut { session })
        })
    }

    fn graphs(&self, session: &Session) -> Result<Items<'static, Graph>> {
        if session.merged.get().is_some() {
            return Ok(Box::new(std::iter::empty()));
        }
        if !self.given.is_empty() {
            let each: Vec<_> = self
                .given
                .iter()
                .map(|text| self.graphs.read.argument(text, session))
                .collect::<Result<_>>()?;
            return Ok(Box::new(each.into_iter().flatten().map(|given| Ok(given?.graph))));
        }
        Ok(match self.graphs.open(session)? {
            Graphs::Connected(family) => Box::new(
                family.generate(session.run())?.into_iter().map(|graph| Ok(graph.to_graph())),
            ),
            Graphs::Input(reader) => reader,
        })
    }
}
