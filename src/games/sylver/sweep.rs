//! A position plus each move in a range, on one table.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::assumptions::{self, Assumptions};
use super::infinite::{InfiniteSearch, OddMoves, Reply, Stop};
use super::position::{MOST_NUMBER, too_large};
use super::shortcuts::PAIR_SKIP;
use super::{Position, Question, SHORTCUTS};
use crate::census::Plan;
use crate::game::{Outcome, Shortcuts};
use crate::report::{Cell, Row};
use crate::run::{FileKind, Run};
use crate::search::Stats;
use crate::solve::Options;
use crate::{Error, Halt, Result};

const SAVED_SWEEP: FileKind = FileKind { name: "sylver-sweep", version: 1 };

/// How to sweep.
///
/// ```
/// use lastmove::games::sylver::Sweep;
/// use lastmove::run::Run;
/// use lastmove::game::Outcome;
///
/// let mut winners = Vec::new();
/// Sweep::new(2..=30).run(&"6 16".parse()?, &Run::new(), |swept| {
///     winners.extend((swept.outcome == Outcome::P).then_some(swept.number));
///     Ok(())
/// })?;
/// assert_eq!(winners, [4, 7]);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    /// The numbers to try. Those that are no moves are passed over.
    pub numbers: RangeInclusive<u32>,
    /// The time limit for each move.
    pub timeout: Option<Duration>,
    /// Which of [`SHORTCUTS`] to take.
    pub shortcuts: Shortcuts,
    /// The checkpoint of the plan that [`run`](Self::run) follows.
    pub checkpoint: Option<PathBuf>,
    /// How often that plan saves.
    pub checkpoint_every: Duration,
    /// Positions to take as `P`.
    pub assumptions: Option<Assumptions>,
}

/// What one move of a [`Sweep`] leaves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweptMove {
    /// The move.
    pub number: u32,
    /// The outcome of the position that it leaves: `P` if the move wins.
    pub outcome: Outcome,
    /// A winning reply. An ender is `N` without one.
    pub reply: Option<u32>,
    /// The states that this move added to the search.
    pub states: u64,
    /// How long it took.
    pub time: Duration,
    /// The position that it leaves, unless that is past a limit.
    pub left: Option<Position>,
    /// If there are assumptions, those that the sweep has met so far. The row rests on no others.
    pub assumed: Option<Vec<Position>>,
}

impl SweptMove {
    /// The row of `lastmove sylver sweep`.
    pub fn row(&self) -> Row {
        Row::new()
            .with("move", self.number)
            .with("outcome", self.outcome.name())
            .with("winning_moves", Cell::list(self.reply))
            .with("states", self.states)
            .with("seconds", self.time)
            .with("generators", self.left.as_ref().map(|left| left.generators().to_vec()))
            .followed_by(assumptions::field(self.assumed.as_deref()))
    }
}

impl Sweep {
    /// A sweep of `numbers` with every shortcut, no time limit and no checkpoint.
    pub fn new(numbers: RangeInclusive<u32>) -> Self {
        let checkpoint_every = Duration::from_secs(30);
        let (timeout, checkpoint, assumptions) = Default::default();
        Self { numbers, timeout, shortcuts: SHORTCUTS, checkpoint, checkpoint_every, assumptions }
    }

    /// [`run_by`](Self::run_by) the plan that the two fields of the checkpoint describe.
    ///
    /// # Errors
    /// As for `run_by`.
    pub fn run(
        &self,
        position: &Position,
        run: &Run,
        emit: impl FnMut(SweptMove) -> Result<()>,
    ) -> Result<Stats> {
        let plan = Plan::new().saving_every(self.checkpoint_every);
        self.run_by(position, &self.checkpoint.iter().fold(plan, Plan::with_checkpoint), run, emit)
    }

    /// Hands `emit` what each move from `position` leaves, in ascending order. Returns the counters
    /// of the whole sweep. The checkpoint of `plan` serves any later sweep of the same position.
    ///
    /// # Errors
    /// If a number is above 2³¹, the checkpoint is damaged or of another position, `run` is
    /// interrupted, or `emit` fails.
    pub fn run_by(
        &self,
        position: &Position,
        plan: &Plan,
        run: &Run,
        mut emit: impl FnMut(SweptMove) -> Result<()>,
    ) -> Result<Stats> {
        let (first, mut last) = (2.max(*self.numbers.start()), *self.numbers.end());
        if position.gcd() == 1 {
            last = last.min(position.frobenius().unwrap_or(0));
        } else if last > MOST_NUMBER {
            return Err(too_large(last));
        }
        let digest = self.assumptions.as_ref().map(|given| given.digest);
        let job = format!("sylver sweep {position}{}", assumptions::suffix(digest));
        let run = &plan.for_searches(&job, &run.clone().with_checkpoint(None))?;
        let mut saved = SavedReplies::open(run)?;
        let mut sweeper = Sweeper::new(self, position, last, run);
        run.progress().begin(format!("moves of {position}"), Some((first..=last).count() as u64));
        let swept = (first..=last).try_for_each(|number| {
            run.progress().advance(1);
            if position.contains(number) {
                return Ok(());
            }
            run.check()?;
            let (started, states) = (Instant::now(), sweeper.search.endgames.states());
            let answer = match saved.as_ref().and_then(|saved| saved.answers.get(&number)) {
                Some(&answer) => Some(answer),
                None => sweeper.answer(number, run)?,
            };
            if let Some(answer) = answer {
                sweeper.learn(number, answer);
                saved.iter_mut().try_for_each(|saved| saved.add(number, answer))?;
            } else if let Some(checkpoint) = run.checkpoint() {
                checkpoint.leave_open();
            }
            emit(SweptMove {
                number,
                outcome: Outcome::of_mover(answer.map(|(wins, _)| wins)),
                reply: answer.and_then(|(_, reply)| reply),
                states: sweeper.search.endgames.states() - states,
                time: started.elapsed(),
                left: position.play(number).ok(),
                assumed: sweeper.search.endgames.premises.met(),
            })
        });
        let stats = sweeper.search.endgames.stats();
        saved.iter_mut().try_for_each(SavedReplies::save)?;
        // The table is saved as it goes.
        drop(sweeper);
        run.check_checkpoint()?;
        swept.map(|()| run.finish_checkpoint()).map(|()| stats)
    }
}

/// What a sweep carries from one move to the next.
struct Sweeper<'a> {
    sweep: &'a Sweep,
    position: &'a Position,
    last: u32,
    search: InfiniteSearch,
    odd_moves: Option<Box<OddMoves>>,
    /// The winning moves so far, each with what it leaves, if they may answer other moves.
    wins: Vec<(u32, Position)>,
}

impl<'a> Sweeper<'a> {
    fn new(sweep: &'a Sweep, position: &'a Position, last: u32, run: &Run) -> Self {
        let question = Question { to: None, assumptions: sweep.assumptions.clone() };
        let options = Options { shortcuts: sweep.shortcuts, question, ..Options::default() };
        let search = InfiniteSearch::new(position, &options, run);
        let odd_moves = OddMoves::new(position, &search.endgames);
        Self { sweep, position, last, search, odd_moves, wins: Vec::new() }
    }

    fn learn(&mut self, number: u32, (loses, _): Reply) {
        if !loses && self.sweep.shortcuts.allows(PAIR_SKIP) {
            self.wins.extend(self.position.play(number).map(|left| (number, left)));
        }
    }

    /// What `number` leaves, or `None` if a limit other than the user's interruption comes first.
    fn answer(&mut self, number: u32, run: &Run) -> Result<Option<Reply>> {
        if let Some(timeout) = self.sweep.timeout {
            self.search.endgames.set_run(&run.clone().with_timeout(timeout));
        }
        match self.solve(number) {
            Ok(answer) => Ok(Some(answer)),
            Err(Stop::Halt(Halt::Interrupted)) => Err(Error::from(Halt::Interrupted)),
            Err(_) => Ok(None),
        }
    }

    fn solve(&mut self, number: u32) -> Result<Reply, Stop> {
        // A winning move that makes `number` a sum leaves the same after `number`.
        if let Some(win) = self.wins.iter().find(|(_, left)| left.contains(number)) {
            return Ok((true, Some(win.0)));
        }
        let left = self.position.play(number).map_err(|_| Stop::OutOfRange)?;
        if left.gcd() > 1 {
            return self.search.solve(&left, self.last)?.ok_or(Stop::Spent);
        }
        let endgames = &mut self.search.endgames;
        match self.odd_moves.as_mut().filter(|_| !left.is_won_ender()) {
            Some(odd_moves) => odd_moves.answer(number, endgames, |endgames| endgames.solve(&left)),
            None => endgames.solve(&left),
        }
    }
}

/// The answers that a checkpoint holds, by move.
struct SavedReplies {
    answers: BTreeMap<u32, Reply>,
    path: PathBuf,
    every: Duration,
    saved_at: Instant,
}

impl SavedReplies {
    fn open(run: &Run) -> Result<Option<Self>> {
        let Some(checkpoint) = run.checkpoint() else { return Ok(None) };
        let path = checkpoint.folder().join("moves");
        let answers = if path.exists() { SAVED_SWEEP.load(&path)? } else { BTreeMap::new() };
        let (every, saved_at) = (checkpoint.interval(), Instant::now());
        Ok(Some(Self { answers, path, every, saved_at }))
    }

    fn add(&mut self, number: u32, answer: Reply) -> Result<()> {
        let is_new = self.answers.insert(number, answer).is_none();
        if is_new && self.saved_at.elapsed() >= self.every { self.save() } else { Ok(()) }
    }

    fn save(&mut self) -> Result<()> {
        SAVED_SWEEP.save(&self.path, &self.answers)?;
        self.saved_at = Instant::now();
        Ok(())
    }
}
