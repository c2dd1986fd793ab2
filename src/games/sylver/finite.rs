//! One solver for the positions after a root of gcd 1, whatever lanes it runs on.

use super::certificate::Prover;
use super::kunz::{Keys, Kunz, KunzProver, KunzTask, on_kunz};
use super::orders::ordered_solver;
use super::{Position, SolveOptions};
use crate::Halt;
use crate::bits::lanes::Lanes;
use crate::run::Run;
use crate::search::{Answer, Solver, Stats};

/// A [`Solver`] in terms of generators. Every position asked about holds the root, and not 1.
pub(super) trait Finite {
    fn answer(&mut self, position: &Position, all: bool) -> Answer<u32>;

    fn wins_within(&mut self, position: &Position, states: u64) -> Result<Option<bool>, Halt>;

    fn set_run(&mut self, run: &Run);

    fn states(&self) -> u64;

    fn stats(&self) -> Stats;

    /// The means to write proofs from what the table holds.
    fn prover(&mut self, run: &Run) -> Box<dyn Prover + '_>;
}

/// The solver for `root`, which has gcd 1 and does not hold 1.
pub(super) fn solver(root: &Position, options: &SolveOptions, run: &Run) -> Box<dyn Finite> {
    struct Boxing<'a>(&'a Position, &'a SolveOptions, &'a Run);

    impl KunzTask for Boxing<'_> {
        type Output = Box<dyn Finite>;

        fn run<L: Lanes, K: Keys>(self, game: Kunz<L, K>) -> Box<dyn Finite> {
            Box::new(ordered_solver(game, self.0, self.1.order.as_deref(), self.2))
        }
    }

    on_kunz(
        &root.gaps_by_residue(root.multiplicity()),
        options.shortcuts,
        run,
        Boxing(root, options, run),
    )
}

impl<L: Lanes, K: Keys> Finite for Solver<Kunz<L, K>> {
    fn answer(&mut self, position: &Position, all: bool) -> Answer<u32> {
        let answer = self.answer(&self.game().pack(position), all);
        answer.map_moves(|gap| self.game().number(gap))
    }

    fn wins_within(&mut self, position: &Position, states: u64) -> Result<Option<bool>, Halt> {
        self.wins_within(&self.game().pack(position), states)
    }

    fn set_run(&mut self, run: &Run) {
        self.set_run(run);
    }

    fn states(&self) -> u64 {
        self.states()
    }

    fn stats(&self) -> Stats {
        self.stats()
    }

    fn prover(&mut self, run: &Run) -> Box<dyn Prover + '_> {
        Box::new(KunzProver::new(self, run))
    }
}
