//! `lastmove geography solve`.

use super::reading::{Graphs, ReadArgs};
use crate::cli::Session;
use crate::cli::arguments::{CheckpointArgs, InputArgs, PlotArgs, ShortcutArgs, TimeoutArgs};
use crate::cli::batch::Task;
use crate::cli::certificate::CertificateArgs;
use crate::cli::orders::OrderArgs;
use crate::game::Outcome;
use crate::games::geography::{
    Effort, Geography, Graph, Placed, Rule, SHORTCUTS, SolveOptions, solve, solve_from,
};
use crate::report::Row;
use crate::{Error, Result};

/// Who wins from each vertex of a graph, or from one with its winning moves
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lastmove geography solve 'E?ow'\n  \
    lastmove geography solve roads.csv --rule vertex --start Oslo\n  \
    nauty-geng -c 7 | lastmove geography solve --input - --format csv")]
pub(super) struct Arguments {
    /// A file of graphs or an edge list, or one graph in graph6, sparse6 or digraph6
    #[arg(value_name = "GRAPH")]
    graphs: Vec<String>,
    /// What a move uses up: edge or vertex
    #[arg(long, default_value_t)]
    rule: Rule,
    /// Start from the vertex with this label, and give its winning moves and a sample play
    #[arg(long, value_name = "VERTEX")]
    start: Option<String>,
    /// Find every winning move, as --start does anyway
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    order: OrderArgs,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
    #[command(flatten)]
    plot: PlotArgs,
    #[command(flatten)]
    certificate: CertificateArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let mut options = SolveOptions::new(self.rule);
        options.order = self.order.checked::<Geography<u64>>()?;
        options.shortcuts = self.shortcuts.shortcuts(SHORTCUTS)?;
        let mut graphs = self.graphs(session)?;
        if self.plot.plot.is_some() || self.certificate.is_wanted() {
            let first: Vec<_> = graphs.take(2).collect();
            self.certificate.path(first.len() <= 1)?;
            if first.len() > 1 {
                return Err(Error::input("--plot draws one graph, and there are several"));
            }
            graphs = Box::new(first.into_iter());
        }
        let checkpoint = self.checkpoint.open("geography solve", &self.graphs, &self.input)?;
        session.answer_all(graphs, &|placed: Placed, task| {
            let run = &self.timeout.start(task.run).with_checkpoint(checkpoint.clone());
            let answer = self.answer(&placed.graph, &options, session, Task { run, ..task });
            answer.map_err(|error| placed.locate(error))
        })
    }

    fn graphs(&self, session: &Session) -> Result<Graphs> {
        match (&self.graphs[..], &self.input.input) {
            ([], None) => Err(Error::input("give a graph, or a file of them")),
            ([], Some(path)) => self.reading.file(session, path),
            ([only], None) => self.reading.argument(only, session),
            (arguments, None) => {
                let each: Vec<Graphs> = arguments
                    .iter()
                    .map(|text| self.reading.argument(text, session))
                    .collect::<Result<_>>()?;
                Ok(Box::new(each.into_iter().flatten()))
            }
            _ => Err(Error::input("give graphs as arguments or with --input, not both")),
        }
    }

    fn answer(
        &self,
        graph: &Graph,
        options: &SolveOptions,
        session: &Session,
        task: Task,
    ) -> Result<Row> {
        let run = task.run;
        let finish = |fields: Row,
                      effort: &Effort,
                      picture: Option<String>,
                      plot: &dyn Fn() -> Result<String>| {
            session.report_halt(effort.halt);
            self.plot.save(plot).unwrap_or_else(|error| session.report(&error));
            let stats =
                if self.shortcuts.stats { effort.stats.row(options.shortcuts) } else { Row::new() };
            let row =
                Row::new().with("graph", graph.short_text()).followed_by(fields).followed_by(stats);
            picture.into_iter().fold(row, Row::with_picture)
        };
        Ok(if let Some(label) = &self.start {
            let solution = solve_from(graph, graph.start_called(label)?, options, run)?;
            let is_known = solution.outcome != Outcome::Unknown;
            self.certificate.write(is_known, session, |path| {
                solution.write_certificate(graph, options, path, run)
            })?;
            let picture = task.wants_picture.then(|| solution.picture(graph)).flatten();
            finish(solution.row(graph), &solution.effort, picture, &|| solution.plot(graph))
        } else {
            let solution = solve(graph, options, run)?;
            let is_known = !solution.winners.contains(&Outcome::Unknown);
            self.certificate.write(is_known, session, |path| {
                solution.write_certificate(graph, options, path, run)
            })?;
            let picture = task.wants_picture.then(|| solution.picture(graph)).flatten();
            finish(solution.row(graph), &solution.effort, picture, &|| solution.plot(graph))
        })
    }
}
