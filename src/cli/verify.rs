//! `lastmove verify`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::cli::Session;
use crate::cli::session::Status;
use crate::games::domineering::{Board, Player};
use crate::games::geography::{Format, GraphReader, ReadOptions, Repeats, Rule};
use crate::games::sylver;
use crate::input::{Column, Lines};
use crate::report::{Cell, Row};
use crate::verify::{self, Root};
use crate::{Error, Result};

/// Check a certificate, with rules that share nothing with the solvers
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lastmove sylver solve 16 23 36 --certificate proof.cert\n  \
                        lastmove verify proof.cert\n  \
                        lastmove verify roads.cert --position roads.csv --rule vertex --start Oslo")]
pub(super) struct Arguments {
    /// What `solve --certificate` wrote; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Require a proof of the position in this file, as `solve` reads it with the flags below
    #[arg(long, value_name = "FILE")]
    position: Option<PathBuf>,
    /// Domineering: who starts [default: each]
    #[arg(long, value_name = "PLAYER", requires = "position")]
    first: Option<Player>,
    /// Geography: edge or vertex
    #[arg(long, default_value_t, requires = "position")]
    rule: Rule,
    /// Geography: the label of the start [default: every vertex]
    #[arg(long, value_name = "VERTEX", requires = "position")]
    start: Option<String>,
    /// Geography: graph6, sparse6, digraph6 or edge-list [default: recognised]
    #[arg(long, value_name = "NAME", requires = "position")]
    input_format: Option<Format>,
    /// Geography: read each line of an edge list as an arc
    #[arg(long, requires = "position")]
    directed: bool,
    /// Geography: count a repeated edge once
    #[arg(long, requires = "position")]
    simple: bool,
    /// Geography: count a repeated edge as a parallel edge
    #[arg(long, requires = "position", conflicts_with = "simple")]
    multigraph: bool,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        for file in &self.files {
            session.run().check()?;
            match self.check(file, session) {
                Ok(row) => session.emit(row)?,
                Err(error @ (Error::Io { .. } | Error::Halted(_))) => session.report(&error),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// The position of `game` in `lines`.
    fn read_root(&self, game: &str, lines: Lines) -> Result<Root> {
        let source = lines.source().to_owned();
        match game {
            "sylver" => {
                let line =
                    only(lines.entries(Column::named(&["generators", "position"])), &source)?;
                let position = line.text.parse::<sylver::Position>();
                Ok(Root::sylver(
                    position.map_err(|error| line.locate(error, &source))?.generators(),
                ))
            }
            "geography" => {
                let parallel = self.multigraph.then_some(Repeats::Parallel);
                let repeats = self.simple.then_some(Repeats::Ignored).or(parallel);
                let options =
                    ReadOptions { format: self.input_format, directed: self.directed, repeats };
                let graph = only(GraphReader::new(lines, options), &source)?;
                let starts = match &self.start {
                    Some(label) => vec![graph.start_called(label)?],
                    None => (0..graph.vertex_count()).collect(),
                };
                let labels = (0..graph.vertex_count()).map(|vertex| graph.label(vertex));
                Ok(Root::geography(self.rule, labels, graph.is_directed(), graph.edges(), &starts))
            }
            "domineering" => Ok(Root::domineering(Board::read(lines)?, self.first)),
            _ => Err(Error::input(format!("--position cannot read a position of {game}"))),
        }
    }

    fn check(&self, file: &Path, session: &Session) -> Result<Row> {
        let (run, started) = (session.run(), Instant::now());
        let mut memory = run.reservation();
        run.progress().begin(format!("checking {}", file.display()), None);
        let position = self.position.as_deref().map(|path| session.open(path)).transpose()?;
        let mut verdict = verify::check(session.open(file)?, |held_bytes| {
            run.progress().advance(1);
            run.check().and_then(|()| memory.resize(held_bytes))
        })?;
        if let (Some(lines), Some(game), None) = (position, &verdict.game, &verdict.fault) {
            verdict.require_root(&self.read_root(game, lines)?);
            verdict.fault = verdict.fault.map(|fault| fault.in_source(file.display().to_string()));
        }
        if let Some(fault) = &verdict.fault {
            session.note(format_args!("invalid certificate: {fault}"));
            session.raise(Status::Failed);
        }
        let is_valid = verdict.is_valid();
        Ok(Row::new()
            .with("game", verdict.game.map(Cell::label))
            .with("position", verdict.position.map(Cell::label))
            .with("outcome", verdict.outcome.map(Cell::label))
            .with("valid", is_valid)
            .with("lost_positions", verdict.lost_positions)
            .with("seconds", started.elapsed())
            .with("digest", verdict.root.map(|root| Cell::label(root.digest()))))
    }
}

fn only<T>(mut positions: impl Iterator<Item = Result<T>>, source: &str) -> Result<T> {
    match (positions.next().transpose()?, positions.next().transpose()?) {
        (Some(position), None) => Ok(position),
        _ => Err(Error::input("--position needs a file of exactly one position").in_source(source)),
    }
}
