//! The positions of gcd 1 that follow a root of any gcd, on one table, and the effort spent on them.
//!
//! The solver for gcd 1 needs a root of gcd 1. It gets the true root together with every number from
//! some *horizon* on. When a position has a gap past the horizon, that moves out, with a new table.

use super::theorem::{Theorem, Theorems};
use crate::bits::lanes::MOST_IN_BYTE;
use crate::game::{Shortcut, Shortcuts};
use crate::games::sylver::Position;
use crate::games::sylver::assumptions::Premises;
use crate::games::sylver::kunz::{self, FiniteSolver};
use crate::games::sylver::position::MOST_NUMBER;
use crate::games::sylver::shortcuts::ENDERS;
use crate::run::Run;
use crate::search::Stats;
use crate::solve::Options;
use crate::{Error, Halt, Result};

/// The nearest horizon.
const LEAST_HORIZON: u32 = 128;

/// The effort of a question that needs no search.
const QUESTION_EFFORT: u64 = 8;

/// Whether the player to move wins, and a winning move if one is known.
pub(crate) type Reply = (bool, Option<u32>);

/// Why a question got no answer.
pub(crate) enum Stop {
    /// It needs more effort.
    Spent,
    /// The position is past the limit on the Frobenius number.
    OutOfRange,
    Halt(Halt),
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

/// Answers questions about the positions of gcd 1 that hold one root.
pub(crate) struct Endgames {
    root: Position,
    options: Options<Position>,
    pub(in crate::games::sylver) premises: Premises,
    run: Run,
    horizon: u32,
    solver: Option<Box<dyn FiniteSolver>>,
    /// The counters of earlier solvers, and of the theorems.
    stats: Stats,
    spent: u64,
}

impl Endgames {
    pub(super) fn new(
        root: &Position,
        options: &Options<Position>,
        premises: Premises,
        run: &Run,
    ) -> Self {
        let (root, options, run) = (root.clone(), options.clone(), run.clone());
        Self {
            root,
            options,
            premises,
            run,
            horizon: 0,
            solver: None,
            stats: Stats::default(),
            spent: 0,
        }
    }

    pub(super) fn run(&self) -> &Run {
        &self.run
    }

    /// Puts later questions under the limits of `run`.
    pub(crate) fn set_run(&mut self, run: &Run) {
        self.run = run.clone();
        self.solver.iter_mut().for_each(|solver| solver.set_run(run));
    }

    pub(super) fn shortcuts(&self) -> Shortcuts {
        self.options.shortcuts
    }

    /// What the answers rest on.
    pub(super) fn theorems(&self) -> Theorems {
        Theorems::of(self.shortcuts().allows(ENDERS).then_some(Theorem::Enders))
    }

    /// The effort so far, in states or their equal in time.
    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    pub(super) fn charge(&mut self, effort: u64) {
        self.spent += effort;
    }

    pub(super) fn count(&mut self, shortcut: Shortcut) {
        self.stats.cutoffs.add(shortcut, 1);
    }

    pub(crate) fn states(&self) -> u64 {
        self.stats.states + self.solver.as_ref().map_or(0, |solver| solver.states())
    }

    pub(crate) fn stats(&self) -> Stats {
        let mut stats = self.stats.clone();
        self.solver.iter().for_each(|solver| stats += &solver.stats());
        stats
    }

    /// Whether the player to move wins, unless the effort spent passes `deadline` first.
    pub(super) fn wins(&mut self, position: &Position, deadline: u64) -> Result<bool, Stop> {
        self.run.check()?;
        let states = deadline.checked_sub(self.spent).ok_or(Stop::Spent)?;
        if self.is_won_ender(position) {
            return Ok(true);
        }
        self.ask(position, |solver| solver.wins_within(position, states.max(1)))?.ok_or(Stop::Spent)
    }

    /// Whether the player to move wins, and with which move unless the position is an ender.
    pub(crate) fn solve(&mut self, position: &Position) -> Result<Reply, Stop> {
        if self.is_won_ender(position) {
            return Ok((true, None));
        }
        self.ask(position, |solver| {
            solver.winning_move(position).map(|reply| (reply.is_some(), reply))
        })
    }

    /// A move that wins `position`, even if that is an ender.
    pub(super) fn winning_move(&mut self, position: &Position) -> Result<Option<u32>> {
        let too_large = || Error::input(format!("the gaps of {position} are too large to search"));
        let solver = self.solver(position.frobenius().unwrap_or(0)).ok_or_else(too_large)?;
        Ok(solver.winning_move(position)?)
    }

    fn is_won_ender(&mut self, position: &Position) -> bool {
        self.charge(QUESTION_EFFORT + u64::from(position.multiplicity()) / 4);
        let is_won = self.shortcuts().allows(ENDERS) && position.is_won_ender();
        self.stats.cutoffs.add(ENDERS, is_won.into());
        is_won
    }

    fn ask<T>(
        &mut self,
        position: &Position,
        question: impl FnOnce(&mut dyn FiniteSolver) -> Result<T, Halt>,
    ) -> Result<T, Stop> {
        let solver = self.solver(position.frobenius().unwrap_or(0)).ok_or(Stop::OutOfRange)?;
        let before = solver.states();
        let answer = question(solver);
        self.spent += solver.states() - before;
        Ok(answer?)
    }

    /// The solver, for positions with no gap above `last` and for all that were asked about before.
    pub(super) fn solver(&mut self, last: u32) -> Option<&mut (dyn FiniteSolver + 'static)> {
        if last >= self.horizon {
            let multiplicity = self.root.multiplicity();
            // The solver is fastest while no residue class has more gaps than a byte can count.
            let in_bytes = Some(MOST_IN_BYTE * multiplicity).filter(|&most| most > last);
            // Few horizons are possible, so that a resumed run meets its saved table again.
            let horizon = (last + 1).checked_next_power_of_two().unwrap_or(u32::MAX);
            let horizon = horizon.max(LEAST_HORIZON);
            let horizon = self.root.frobenius().map_or(horizon, |frobenius| frobenius + 1);
            let horizon = horizon.min(in_bytes.unwrap_or(MOST_NUMBER - multiplicity));
            let beyond = horizon..horizon + multiplicity.min(horizon);
            let root = Position::new(self.root.generators().iter().copied().chain(beyond));
            let root = root.ok().filter(|_| horizon > last)?;
            if let Some(solver) = self.solver.take() {
                self.stats += &solver.stats();
            }
            self.solver = Some(kunz::solver(&root, &self.options, &self.premises, &self.run));
            self.horizon = horizon;
        }
        self.solver.as_deref_mut()
    }
}
