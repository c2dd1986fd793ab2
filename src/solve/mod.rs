//! What solving is in every game: the options, the solution, batches and certificates.
//!
//! A position that is [`Solvable`] goes to [`solve`], and many go to [`solve_each`]. The built-in
//! ones are Sylver's `Position`, geography's `Graph` and Domineering's `Board`. [`After`] plays some
//! moves first.
//!
//! ```
//! use lastmove::census::Plan;
//! use lastmove::game::Outcome;
//! use lastmove::games::sylver::Position;
//! use lastmove::run::Run;
//! use lastmove::solve::{Options, solve};
//!
//! let mut options = Options::<Position>::default();
//! options.all = true;
//! options.order = Some("move < 4, move".parse()?);
//! let solution = solve(&"9 10 12".parse()?, &options, &Plan::new(), &Run::new())?;
//! assert_eq!((solution.outcome, solution.winning_moves), (Outcome::N, vec![11, 13, 14, 17]));
//! # Ok::<(), lastmove::Error>(())
//! ```

mod after;
mod answered;
pub(crate) mod batch;
pub(crate) mod certificate;
pub(crate) mod destination;
mod line;
mod width;

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use after::{After, Playable};
pub(crate) use answered::AnsweredRows;
use certificate::Proof;
pub(crate) use certificate::Text;
pub(crate) use line::Line;
use line::SearchedLine;
pub(crate) use width::{Adviser, AnyWidth, Encoding};

use crate::census::Plan;
use crate::game::certificate::FIRST_VERSION;
use crate::game::{Game, Outcome, Shortcuts};
use crate::report::{Cell, Row, Sink};
use crate::run::Run;
use crate::search::{Answer, Knowledge, Measurable, Solved, Solver, SolverOrder, Stats, Unsettled};
use crate::{Error, Halt, Result};

/// A position as a user gives it, with what its game adds to solving.
pub trait Solvable: Sized + Send + Sync {
    /// The name of the game in certificates and checkpoints: one word.
    const GAME: &'static str;

    /// The shortcuts that the solver knows.
    const SHORTCUTS: Shortcuts = Shortcuts::all(&[]);

    /// The rules that move orders read.
    type Rules: Measurable + 'static;

    /// A move, as a solution names it.
    type Move: Clone + Debug;

    /// What only this game asks, such as who starts.
    type Question: Clone + Debug + Default + Send + Sync;

    /// What only this game finds, such as the theorems that an answer rests on.
    type Details: Clone + Debug + Default;

    /// Fills in the attempt's solution. For most games that is one call of [`Attempt::search`].
    ///
    /// # Errors
    /// If the position is past a limit of the game, or a file cannot be written.
    fn solve(&self, attempt: &mut Attempt<Self>) -> Result<()>;

    /// The row of a solution of this position.
    fn row(&self, solution: &Solution<Self>) -> Row;

    /// Whether the solution leaves some of the question open, though no limit of the run was met.
    fn is_open(_solution: &Solution<Self>) -> bool {
        false
    }

    /// Text that differs for any two positions or questions whose rows may differ. With it, a batch
    /// keeps its rows in its checkpoint.
    fn identity(&self, _question: &Self::Question) -> Option<impl Display> {
        None::<&str>
    }

    /// The solution drawn for a terminal, if it is small enough.
    fn picture(&self, _solution: &Solution<Self>) -> Option<String> {
        None
    }

    /// The solution drawn as SVG.
    ///
    /// # Errors
    /// If it is too large, or the game has no plots.
    fn plot(&self, _solution: &Solution<Self>) -> Result<String> {
        Err(Error::input(format!("{} has no plots", Self::GAME)))
    }
}

/// How to [`solve`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options<P: Solvable> {
    /// Find every winning move, not just one.
    pub all: bool,
    /// Which of [`Solvable::SHORTCUTS`] to take.
    pub shortcuts: Shortcuts,
    /// A move order to replace the solver's own.
    pub order: Option<SolverOrder<P::Rules>>,
    /// The time limit for each position.
    pub timeout: Option<Duration>,
    /// Where to write a proof of the outcome, for [`verify`](crate::verify).
    pub certificate: Option<PathBuf>,
    /// The game's own part of the question.
    pub question: P::Question,
    /// Play a whole game, for [`Solution::play`].
    pub line: bool,
}

impl<P: Solvable> Default for Options<P> {
    fn default() -> Self {
        let (all, order, timeout, certificate, question, line) = Default::default();
        Self { all, shortcuts: P::SHORTCUTS, order, timeout, certificate, question, line }
    }
}

/// What is proved about a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution<P: Solvable> {
    /// Who wins. It is `Unknown` if a limit came first, or if the question has many starts and so
    /// its answer is in the details.
    pub outcome: Outcome,
    /// Moves that are proved to win, in the game's natural order.
    pub winning_moves: Vec<P::Move>,
    /// Whether no other move wins.
    pub complete: bool,
    /// The game's own part of the answer.
    pub details: P::Details,
    /// Whether a certificate was written.
    pub is_certified: bool,
    /// The limit that stopped the work. The outcome may be known even then.
    pub halt: Option<Halt>,
    /// The counters of the searches and the shortcuts.
    pub stats: Stats,
    /// How long it took.
    pub time: Duration,
    /// With [`Options::line`], the moves of a whole game in which the winner never errs. It is
    /// `None` if the outcome is unknown, or a limit came before the end of the game.
    pub play: Option<Vec<P::Move>>,
    /// Whether a line was asked for, so that the row has a field for it.
    pub(crate) has_play_field: bool,
    /// The part of `time` in which only one thread could work.
    pub serial_time: Duration,
    /// What the limit left of the first moves, where the search can tell.
    pub(crate) unsettled: Option<Unsettled<P::Move>>,
}

/// Nothing is known.
impl<P: Solvable> Default for Solution<P> {
    fn default() -> Self {
        let (winning_moves, complete, details, is_certified, halt, stats, time) =
            Default::default();
        Self {
            outcome: Outcome::Unknown,
            winning_moves,
            complete,
            details,
            is_certified,
            halt,
            stats,
            time,
            play: None,
            has_play_field: false,
            serial_time: Duration::ZERO,
            unsettled: None,
        }
    }
}

impl<P: Solvable> Solution<P> {
    /// The first moves that a limit left open, where the search can tell. If any move wins, one of
    /// these or of the `winning_moves` does.
    pub fn open_moves(&self) -> Option<&[P::Move]> {
        self.unsettled.as_ref().map(|unsettled| &unsettled.open[..])
    }

    /// The fields `outcome`, `winning_moves`, `complete`, `states` and `seconds`, and `play` if a
    /// line was asked for, with each move as `spell` has it.
    pub fn row<C: Into<Cell>>(&self, spell: impl Fn(&P::Move) -> C) -> Row {
        self.outcome_fields(&spell).followed_by(self.play_field(spell))
    }

    pub(crate) fn outcome_fields<C: Into<Cell>>(&self, spell: impl Fn(&P::Move) -> C) -> Row {
        let row = Row::new().with("outcome", self.outcome.name());
        row.followed_by(self.move_fields(spell)).followed_by(self.cost_fields())
    }

    pub(crate) fn move_fields<C: Into<Cell>>(&self, spell: impl Fn(&P::Move) -> C) -> Row {
        let moves = Cell::list(self.winning_moves.iter().map(spell));
        Row::new().with("winning_moves", moves).with("complete", self.complete)
    }

    pub(crate) fn cost_fields(&self) -> Row {
        Row::new().with("states", self.stats.states).with("seconds", self.time)
    }

    /// The fields `open_moves`, as the rows of `position` spell moves, and `refuted_moves`.
    #[cfg(feature = "cli")]
    pub(crate) fn unsettled_fields(&self, position: &P) -> Row {
        let spelt = self.open_moves().and_then(|open| {
            let (winning_moves, details) = (open.to_vec(), self.details.clone());
            position
                .row(&Self { winning_moves, details, ..Self::default() })
                .get("winning_moves")
                .cloned()
        });
        let refuted = self.unsettled.as_ref().map(|unsettled| unsettled.refuted);
        Row::new().with("open_moves", spelt).with("refuted_moves", refuted)
    }

    /// The fields that `--stats` adds.
    #[cfg(feature = "cli")]
    pub(crate) fn stats_row(&self) -> Row {
        self.stats.row(P::SHORTCUTS).with(crate::run::SERIAL_SECONDS, self.serial_time)
    }

    pub(crate) fn play_field<C: Into<Cell>>(&self, spell: impl Fn(&P::Move) -> C) -> Row {
        let play = self.play.as_ref().map(|play| Cell::list(play.iter().map(spell)));
        if self.has_play_field { Row::new().with("play", play) } else { Row::new() }
    }
}

/// What [`Solvable::solve`] is handed.
#[non_exhaustive]
pub struct Attempt<'a, P: Solvable> {
    /// What is asked.
    pub options: &'a Options<P>,
    /// What is proved so far.
    pub solution: Solution<P>,
    /// The limits, with the time limit of the options.
    pub run: &'a Run,
}

impl<'a, P: Solvable> Attempt<'a, P> {
    /// Solves `position`. This is the one way in, for a lone position and for each of a batch.
    pub(crate) fn make(position: &P, options: &Options<P>, run: &Run) -> Result<Solution<P>> {
        Self::with(options, run, |attempt| position.solve(attempt))
    }

    /// Hands `work` an attempt, and returns its solution.
    pub(crate) fn with(
        options: &Options<P>,
        run: &Run,
        work: impl FnOnce(&mut Attempt<P>) -> Result<()>,
    ) -> Result<Solution<P>> {
        let started = Instant::now();
        let solution = Solution { has_play_field: options.line, ..Solution::default() };
        let run =
            &options.timeout.into_iter().fold(run.clone().with_own_clock(), Run::with_timeout);
        let mut attempt = Attempt { options, solution, run };
        match work(&mut attempt) {
            Err(Error::Halted(halt)) => attempt.solution.halt = Some(halt),
            worked => worked?,
        }
        // The solvers are dropped by now, and have saved their tables.
        run.check_checkpoint()?;
        match attempt.solution.halt {
            Some(fault @ Halt::WideKey) => Err(fault.into()),
            Some(halt @ Halt::Memory { .. }) if !run.is_final(halt) => Err(halt.into()),
            halt => {
                let is_open = halt.is_some() || P::is_open(&attempt.solution);
                run.checkpoint().filter(|_| is_open).inspect(|it| it.leave_open());
                let serial_time = run.take_serial_time();
                Ok(Solution { time: started.elapsed(), serial_time, ..attempt.solution })
            }
        }
    }

    /// Solves `root` by the fast search, in the order asked for, and plays the line and writes the
    /// certificate if they are wanted. The certificate calls the position `name`, and
    /// [`verify::check_game`](crate::verify::check_game) checks it.
    ///
    /// # Errors
    /// If the certificate cannot be written.
    pub fn search(
        &mut self,
        game: P::Rules,
        root: &<P::Rules as Game>::Position,
        name: impl Display,
    ) -> Result<()>
    where
        P::Rules: Knowledge<Move = P::Move>,
    {
        let run = &*self.solver_run();
        let mut solver = Solver::new(game, run);
        if let Some(order) = self.options.order.as_ref().and_then(SolverOrder::replacement) {
            solver.sort_by(order.sorters(solver.game(), run)?);
        }
        self.record(solver.answer(root, self.options.all));
        let outcome = self.solution.outcome;
        self.play_out(|| Ok(SearchedLine { solver: &mut solver, position: root.clone() }))?;
        self.solution.stats = solver.stats();
        self.certify(outcome != Outcome::Unknown, |text, run| {
            text.line("position", name.to_string().split_whitespace())?;
            text.line("outcome", [outcome])?;
            let (solver, claim) = (solver.shared(), (root.clone(), outcome == Outcome::N));
            Proof::write(&|| solver.searcher(), [claim], text, run)
        })
    }

    /// The limits for a solver that lasts until the certificate is written. If one is wanted the
    /// solver gets half of the budget, since its table would otherwise leave none.
    pub(crate) fn solver_run(&self) -> Cow<'a, Run> {
        match self.options.certificate {
            Some(_) => Cow::Owned(self.run.clone().with_half_of_memory()),
            None => Cow::Borrowed(self.run),
        }
    }

    /// Makes `answer`, which is about the root, the solution.
    pub(crate) fn record(&mut self, answer: Answer<P::Move>) {
        let Solution { outcome, winning_moves, complete, halt, .. } = &mut self.solution;
        (*outcome, *winning_moves) = (Outcome::of_mover(answer.wins), answer.winning_moves);
        (*complete, *halt) = (answer.complete, answer.halt);
        self.solution.unsettled = answer.unsettled;
    }

    /// Writes the certificate, if one is wanted and the outcome `is_known`. `write` gives the lines
    /// that follow the name of the game.
    pub(crate) fn certify(
        &mut self,
        is_known: bool,
        write: impl FnOnce(&mut Text, &Run) -> Result<()>,
    ) -> Result<()> {
        self.certify_in(FIRST_VERSION, is_known, write)
    }

    /// The same, in a later `version` of the format.
    pub(crate) fn certify_in(
        &mut self,
        version: u32,
        is_known: bool,
        write: impl FnOnce(&mut Text, &Run) -> Result<()>,
    ) -> Result<()> {
        if let (true, Some(path)) = (is_known, &self.options.certificate) {
            Text::write(path, (P::GAME, version), self.run, |text| write(text, self.run))?;
            self.solution.is_certified = true;
        }
        Ok(())
    }
}

/// The error for a step of a proof or a line that the solver denies, though its answer rests on it.
fn contradiction_in(output: &str) -> Error {
    Error::stored(output, "the solver's answers disagree, which is a fault in lastmove")
}

/// Solves a position on all the threads of `run`, and saves its tables if `plan` has a checkpoint.
///
/// A limit on time or memory is no error: the solution holds what was proved before it.
///
/// # Errors
/// If the position is past a limit of its game, or the certificate or the checkpoint fails.
pub fn solve<P: Solvable>(
    position: &P,
    options: &Options<P>,
    plan: &Plan,
    run: &Run,
) -> Result<Solution<P>> {
    let run = plan.for_searches(&format!("{} solve", P::GAME), run)?;
    Attempt::make(position, options, &run).inspect(|_| run.finish_checkpoint())
}

/// Solves `position` on this thread in the `order` of this text, for a study.
pub(crate) fn time_solve<P: Solvable>(
    position: &P,
    question: P::Question,
    order: &str,
    run: &Run,
) -> Result<Solved> {
    let options = Options { question, order: Some(order.parse()?), ..Options::default() };
    Solved::timed(|| {
        let Solution { outcome, stats, halt, .. } = Attempt::make(position, &options, run)?;
        halt.map_or(Ok((outcome == Outcome::N, stats.states)), |halt| Err(halt.into()))
    })
}

/// Solves `positions` side by side, and writes their rows to `sink` in order. Bad input among them
/// goes to [`Sink::reject`].
///
/// Each has one thread and its share of the memory, and more of both once other threads are idle.
/// One that runs out of memory is tried again alone.
///
/// A checkpoint keeps the row of each position that is settled and has an [`identity`](Solvable::identity), and
/// a later batch with the same options takes it from there. Orders written in Rust count as one.
///
/// # Errors
/// If a certificate is asked for, the sink or the checkpoint fails, or the run is stopped.
pub fn solve_each<P: Solvable>(
    mut positions: impl Iterator<Item = Result<P>> + Send,
    options: &Options<P>,
    plan: &Plan,
    run: &Run,
    sink: &mut (dyn Sink + Send),
) -> Result<()> {
    if options.certificate.is_some() {
        return Err(Error::input("a certificate proves one position, so a batch has none"));
    }
    let run = plan.for_searches(&format!("{} solve", P::GAME), run)?;
    let answered = AnsweredRows::open(options, false, &run)?;
    let answer = |position: &P, run: &Run, is_alone| {
        answered.row(position, is_alone, || {
            Attempt::make(position, options, run)
                .map(|solution| (position.row(&solution), solution))
        })
    };
    let ended = batch::answer_each(&mut positions, &run, &answer, sink);
    answered.close(ended)?;
    run.finish_checkpoint();
    Ok(run.check()?)
}
