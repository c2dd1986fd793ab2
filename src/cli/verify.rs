//! `lastmove verify`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::arguments::AfterArgs;
use super::session::Status;
use super::solve::GameArgs;
use super::{Session, domineering, geography, sylver};
use crate::games::domineering::Board;
use crate::games::geography::{GraphReader, Question};
use crate::games::sylver::Position;
use crate::input::Lines;
use crate::report::{Cell, Fields, Kind, Row};
use crate::solve::Playable;
use crate::verify::{self, ExactPosition};
use crate::{Error, Result};

/// Check a certificate, with rules that share nothing with the solvers
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lastmove sylver solve 16 23 36 --certificate proof.cert\n  \
                        lastmove verify proof.cert\n  \
                        lastmove verify roads.cert --position roads.csv --rule vertex --start Oslo")]
#[command(group = clap::ArgGroup::new("reading").multiple(true).requires("position")
    .args(["first", "rule", "start", "after", "input_format", "directed", "simple", "multigraph"]))]
pub(super) struct Arguments {
    /// What `solve --certificate` wrote; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Require a proof of the position in this file, as `solve` reads it with the flags below
    #[arg(long, value_name = "FILE")]
    position: Option<PathBuf>,
    #[command(flatten)]
    domineering: domineering::StarterArgs,
    #[command(flatten)]
    geography: geography::SolveArgs,
    #[command(flatten)]
    after: AfterArgs,
    #[command(flatten)]
    reading: geography::ReadArgs,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let named = Fields::new().texts(&["game", "position", "outcome"]);
        let counted = named.with(&["valid"], Kind::yes_or_no()).numbers(&["lost_positions"]);
        counted.declare_to(&mut { session });
        let mut position = None;
        for file in &self.files {
            session.run().check()?;
            match self.check(file, &mut position, session) {
                Ok(row) => session.emit(row)?,
                Err(error @ (Error::Io { .. } | Error::Halted(_))) => session.report(&error),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// The position of `game` in `lines`.
    fn read_root(&self, game: &str, lines: Lines) -> Result<ExactPosition> {
        let source = lines.source().to_owned();
        match game {
            "sylver" => {
                let line = only(lines.entries(sylver::COLUMN), &source)?;
                let position = line.text.parse::<Position>();
                let position = position.map_err(|error| line.locate(error, &source))?;
                Ok(ExactPosition::sylver(self.played(position, Default::default())?.0.generators()))
            }
            "geography" => {
                let graph = only(GraphReader::new(lines, self.reading.options()), &source)?;
                let (graph, Question { rule, start }) =
                    self.played(graph, self.geography.question())?;
                let starts = match &start {
                    Some(label) => vec![graph.start_called(label)?],
                    None => (0..graph.vertex_count()).collect(),
                };
                let labels = (0..graph.vertex_count()).map(|vertex| graph.label(vertex));
                Ok(ExactPosition::geography(
                    rule,
                    labels,
                    graph.is_directed(),
                    graph.edges(),
                    &starts,
                ))
            }
            "domineering" => {
                let (board, question) =
                    self.played(Board::read(lines)?, self.domineering.question())?;
                Ok(ExactPosition::domineering(board, question.first))
            }
            _ => Err(Error::input(format!("--position cannot read a position of {game}"))),
        }
    }

    /// The position and the question that the moves of `--after` leave.
    fn played<P: Playable>(
        &self,
        position: P,
        mut question: P::Question,
    ) -> Result<(P, P::Question)> {
        Ok((self.after.read::<P>(&mut question)?.play(position)?, question))
    }

    /// `position` is that of `--position`, read once the first valid certificate tells its game.
    fn check(
        &self,
        file: &Path,
        position: &mut Option<ExactPosition>,
        session: &Session,
    ) -> Result<Row> {
        let (run, started) = (session.run(), Instant::now());
        let mut memory = run.reservation();
        run.progress().begin(format!("checking {}", file.display()), None);
        let unread = self.position.as_deref().filter(|_| position.is_none());
        let unread = unread.map(|path| session.open(path)).transpose()?;
        let lines = session.open(file)?;
        let limits = |held_bytes| {
            run.progress().advance(1);
            run.check().and_then(|()| memory.resize(held_bytes))
        };
        let mut verdict = run.in_pool(|| verify::check_in_parallel(lines, limits))?;
        if let (Some(lines), Some(game), None) = (unread, &verdict.game, &verdict.fault) {
            *position = Some(self.read_root(game, lines)?);
        }
        if let Some(position) = position {
            verdict.require_root(position);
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
