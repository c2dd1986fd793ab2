//! `lastmove GAME solve`.

use std::path::PathBuf;

use super::Session;
use super::arguments::{AfterArgs, CheckpointArgs, PlotArgs, ShortcutArgs, TimeoutArgs};
use super::positions::{ReadsPositions, one_for};
use super::session::Status;
use crate::Result;
use crate::report::{Fields, Kind, Row, Scalar};
use crate::run::Run;
use crate::solve::{AnsweredRows, Attempt, Options, Playable, Solution, Solvable};

type Position<G> = <<G as GameArgs>::Positions as ReadsPositions>::Position;

/// A game's own flags for `solve`.
pub(super) trait GameArgs: clap::Args + Sync {
    type Positions: ReadsPositions<Position: Playable>;

    fn question(&self) -> <Position<Self> as Solvable>::Question;

    /// Adds to the question what is in files.
    fn read(
        &self,
        _question: &mut <Position<Self> as Solvable>::Question,
        _: &Session,
    ) -> Result<()> {
        Ok(())
    }

    /// What a row holds of a move.
    const MOVE: Scalar = Scalar::Text;

    /// The fields of a row, but for those of the flags that all games have.
    fn fields(question: &<Position<Self> as Solvable>::Question) -> Fields;

    /// A list of moves.
    fn moves() -> Kind {
        Kind::sequence(Kind::label().held_as(Self::MOVE))
    }

    /// The fields `winning_moves` and `complete`.
    fn move_fields() -> Fields {
        Fields::new().with(&["winning_moves"], Self::moves()).with(&["complete"], Kind::yes_or_no())
    }

    /// The limits for one position, if the game adds any.
    fn limit(_position: &Position<Self>, _options: &Options<Position<Self>>, run: Run) -> Run {
        run
    }
}

/// The fields `states` and `seconds`.
pub(super) fn cost_fields() -> Fields {
    Fields::new().numbers(&["states"]).numbers_as(Scalar::Float, &["seconds"])
}

#[derive(clap::Args)]
pub(super) struct Solve<G: GameArgs> {
    #[command(flatten)]
    positions: G::Positions,
    #[command(flatten)]
    game: G,
    /// Find every winning move, not just one; geography's --start does so anyway
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    after: AfterArgs,
    /// Add `play`: a whole game in which the winner never errs
    #[arg(long)]
    line: bool,
    /// Try moves in this order; the help of `orders` lists the names and the features
    #[arg(long, value_name = "NAME|EXPRESSION")]
    order: Option<String>,
    #[command(flatten)]
    timeout: TimeoutArgs,
    /// Write a proof of the outcome to this file, for `lastmove verify`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl<G: GameArgs> Solve<G> {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let mut question = self.game.question();
        self.game.read(&mut question, session)?;
        let after = self.after.read::<Position<G>>(&mut question)?;
        let options = Options {
            all: self.all,
            shortcuts: self.shortcuts.shortcuts(<Position<G>>::SHORTCUTS)?,
            order: self.order.as_deref().map(str::parse).transpose()?,
            timeout: self.timeout.timeout,
            certificate: self.certificate.clone(),
            question,
            line: self.line,
        };
        let flags = [("--certificate", self.certificate.is_some()), ("--plot", self.plot.is_set())];
        let positions = one_for(&flags, self.positions.read(session)?)?;
        let positions = Box::new(positions.map(|given| given?.map(|start| after.play(start))));
        self.expect_fields(&options, session);
        let job = match self.positions.typed() {
            (_, Some(path)) => format!("{} solve --input {}", <Position<G>>::GAME, path.display()),
            (arguments, None) => format!("{} solve {}", <Position<G>>::GAME, arguments.join(" ")),
        };
        let saving = self.checkpoint.plan().for_searches(&job, session.run())?;
        // Where there can be only one position it resumes from its tables, and so can be proved or drawn.
        let is_batch = positions.size_hint().1 != Some(1);
        let keeping = if is_batch { &saving } else { session.run() };
        let answered = AnsweredRows::open(&options, self.shortcuts.stats, keeping)?;
        let ended = session.answer_each(positions, &|position, run, is_alone| {
            let mut unsettled = None;
            let row = answered.row(position, is_alone, || {
                let run = run.clone().with_checkpoint(saving.checkpoint().cloned());
                let solution =
                    Attempt::make(position, &options, &G::limit(position, &options, run))?;
                unsettled = solution.open_moves().map(|_| solution.unsettled_fields(position));
                Ok((self.report(position, &solution, is_alone, session), solution))
            })?;
            // The rows of a batch must all have the same fields.
            Ok(match unsettled {
                None if options.timeout.is_some() => {
                    row.followed_by(Solution::default().unsettled_fields(position))
                }
                Some(fields) if options.timeout.is_some() || !is_batch => row.followed_by(fields),
                _ => row,
            })
        });
        answered.close(ended).map(|()| saving.finish_checkpoint())
    }

    fn expect_fields(&self, options: &Options<Position<G>>, mut session: &Session) {
        let stats = self.shortcuts.stats.then(|| Solution::<Position<G>>::default().stats_row());
        let fields = G::fields(&options.question).numbers_of(stats.unwrap_or_default());
        let lacks_play = self.line && !fields.names().contains(&"play");
        let unsettled = Fields::new().with(&["open_moves"], G::moves()).numbers(&["refuted_moves"]);
        unsettled.declare_to(&mut session);
        let unsettled = if options.timeout.is_some() { unsettled } else { Fields::new() };
        session.expect_fields(
            &fields.with_if(lacks_play, &["play"], G::moves()).followed_by(unsettled),
        );
    }

    /// Says what the solution lacks, draws it, and returns its row.
    fn report(
        &self,
        position: &Position<G>,
        solution: &Solution<Position<G>>,
        is_alone: bool,
        session: &Session,
    ) -> Row {
        let lacks = [
            ("no line was played to its end", self.line && solution.play.is_none()),
            ("no certificate was written", self.certificate.is_some() && !solution.is_certified),
        ];
        for (lack, _) in lacks.iter().filter(|(_, is_lacking)| *is_lacking) {
            let cause =
                solution.halt.map_or("the outcome is unknown".into(), |halt| halt.to_string());
            session.note(format_args!("{lack}: {cause}"));
            session.raise(Status::Unknown);
        }
        if <Position<G>>::is_open(solution) {
            session.raise(Status::Unknown);
        }
        if let Some(halt) = solution.halt.filter(|_| session.run().check().is_ok()) {
            session.note(halt);
            session.raise(Status::Unknown);
        }
        self.plot.save(session, || position.plot(solution));
        let mut row = position.row(solution);
        if self.shortcuts.stats {
            let play = row.take_last("play");
            row = row.followed_by(solution.stats_row()).followed_by(play);
        }
        // Only a table shows the picture, but a kept row may later be printed as one.
        let picture = is_alone.then(|| position.picture(solution));
        picture.flatten().into_iter().fold(row, Row::with_picture)
    }
}
