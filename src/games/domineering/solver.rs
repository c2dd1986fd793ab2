//! The solver that suits a board: the fast search on the narrowest bits, or a sum of values.

use super::knowledge::{self, BitboardRules, FastDomineering, REGIONS};
use super::rules::WidestRules;
use super::sparse::ByRegions;
use super::squeeze::Squeeze;
use super::{Board, Move, Player};
use crate::Result;
use crate::bits::{Bits, Words};
use crate::game::Game;
use crate::run::Run;
use crate::search::{Answer, Solver, Stats};
use crate::solve::{Encoding, Options, Text};
use crate::table::Key;

/// A player who starts, and whether that player wins.
pub(super) type Claim = (Player, bool);

/// Answers for each starter on one board, and remembers what it learns.
pub(super) trait BoardSolver {
    /// The answer for whoever is to move once `first` has started and the legal moves `played` are made.
    fn answer(&mut self, first: Player, played: &[Move], all: bool) -> Result<Answer<Move>>;

    fn stats(&self) -> Stats;

    /// Writes the lines of a certificate that follow the outcome.
    fn prove(&mut self, claims: &[Claim], text: &mut Text, run: &Run) -> Result<()>;
}

pub(super) fn solver(
    board: &Board,
    options: &Options<Board>,
    run: &Run,
) -> Result<Box<dyn BoardSolver>> {
    let squeeze = Squeeze::new(board);
    let squeezed = squeeze.board();
    if BitboardRules::<u64>::fits(squeezed) {
        by_search::<u64>(squeeze, options, run)
    } else if BitboardRules::<u128>::fits(squeezed) {
        by_search::<u128>(squeeze, options, run)
    } else if !BitboardRules::<Words<17>>::fits(squeezed)
        || (options.shortcuts.allows(REGIONS) && ByRegions::suits(squeezed))
    {
        Ok(Box::new(ByRegions::new(board, options, run)?))
    } else if BitboardRules::<Words<4>>::fits(squeezed) {
        by_search::<Words<4>>(squeeze, options, run)
    } else {
        by_search::<Words<17>>(squeeze, options, run)
    }
}

/// The fast search, on a board whose bounding box fits in `B`.
struct BySearch<B: Bits + Key> {
    squeeze: Squeeze,
    solver: Solver<FastDomineering<B>>,
}

fn by_search<B: Bits + Key>(
    squeeze: Squeeze,
    options: &Options<Board>,
    run: &Run,
) -> Result<Box<dyn BoardSolver>> {
    let game = FastDomineering::<B>::new(squeeze.board(), options.shortcuts, run);
    let game = if options.certificate.is_some() { game.citable() } else { game };
    let rules = || WidestRules::new(squeeze.board());
    let solver = Solver::new(game, run).follow(
        options.order.as_ref(),
        rules,
        || None::<WidestRules>,
        run,
    )?;
    Ok(Box::new(BySearch { squeeze, solver }))
}

impl<B: Bits + Key> BoardSolver for BySearch<B> {
    fn answer(&mut self, first: Player, played: &[Move], all: bool) -> Result<Answer<Move>> {
        let (game, squeeze) = (self.solver.game(), &self.squeeze);
        let position = played.iter().fold(game.encode(&first), |position, &domino| {
            let same =
                game.moves(&position).find(|&mv| squeeze.original(game.decode(mv)) == domino);
            game.play(&position, same.expect("the squeezed board has every legal move"))
        });
        let answer = self.solver.answer(&position, all);
        Ok(answer.map_moves(|mv| squeeze.original(self.solver.game().decode(mv))))
    }

    fn stats(&self) -> Stats {
        self.solver.stats()
    }

    fn prove(&mut self, claims: &[Claim], text: &mut Text, run: &Run) -> Result<()> {
        knowledge::prove(&mut self.solver, claims, self.squeeze.is_only_cropped(), text, run)
    }
}
