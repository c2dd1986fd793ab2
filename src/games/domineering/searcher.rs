//! The solver that suits a board, behind one interface.

use super::certificate::Claim;
use super::knowledge::{Informed, Packed, Prover, REGIONS};
use super::sparse::Sparse;
use super::squeeze::Squeeze;
use super::{Board, Cell, Domineering, Move, Player, SolveOptions};
use crate::Result;
use crate::bits::{Bits, Words};
use crate::run::Run;
use crate::search::{Answer, Solver, Stats};
use crate::solve::certificate::Text;
use crate::table::Key;

/// Answers questions about one board and the positions that follow it, and remembers what it learns.
pub(super) trait Searcher {
    /// Whether `player` wins moving first when just `cells` are empty, and with which move or moves.
    fn answer(&mut self, cells: &[Cell], player: Player, all: bool) -> Result<Answer<Move>>;

    fn stats(&self) -> Stats;

    /// Writes the lines of a certificate that follow the outcome.
    fn prove(&mut self, claims: &[Claim], run: &Run, text: &mut Text) -> Result<()>;
}

/// The searcher for `board`: on the narrowest bits that hold it, or else by the values of its regions.
pub(super) fn searcher(board: &Board, options: &SolveOptions, run: &Run) -> Box<dyn Searcher> {
    let squeeze = Squeeze::new(board);
    let squeezed = squeeze.board();
    if Packed::<u64>::fits(squeezed) {
        Box::new(Dense::<u64>::new(squeeze, options, run))
    } else if Packed::<u128>::fits(squeezed) {
        Box::new(Dense::<u128>::new(squeeze, options, run))
    } else if !Packed::<Words<17>>::fits(squeezed)
        || (options.shortcuts.allows(REGIONS) && Sparse::suits(squeezed))
    {
        Box::new(Sparse::new(board, options.shortcuts, run))
    } else if Packed::<Words<4>>::fits(squeezed) {
        Box::new(Dense::<Words<4>>::new(squeeze, options, run))
    } else {
        Box::new(Dense::<Words<17>>::new(squeeze, options, run))
    }
}

/// The fast search, on a board whose bounding box fits in `B`.
struct Dense<B: Bits + Key> {
    squeeze: Squeeze,
    solver: Solver<Informed<B>>,
}

impl<B: Bits + Key> Dense<B> {
    fn new(squeeze: Squeeze, options: &SolveOptions, run: &Run) -> Self {
        let game = Informed::new(squeeze.board(), options.shortcuts, run);
        let game = if options.certificate.is_some() { game.citable() } else { game };
        let (mut solver, order) = (Solver::new(game, run), options.order.as_deref());
        let plain = || Domineering::<Words<16>>::new(squeeze.board()).expect("every board fits");
        solver.follow(order, plain, run);
        Self { squeeze, solver }
    }
}

impl<B: Bits + Key> Searcher for Dense<B> {
    fn answer(&mut self, cells: &[Cell], player: Player, all: bool) -> Result<Answer<Move>> {
        let cells: Vec<Cell> = cells.iter().filter_map(|&cell| self.squeeze.cell(cell)).collect();
        let position = self.solver.game().rules.sight(&cells, player);
        let answer = self.solver.answer(&position, all);
        let rules = &self.solver.game().rules;
        let mut answer =
            answer.map_moves(|domino| self.squeeze.original(rules.domino(player, domino.top)));
        answer.winning_moves.sort_unstable();
        Ok(answer)
    }

    fn stats(&self) -> Stats {
        self.solver.stats()
    }

    fn prove(&mut self, claims: &[Claim], run: &Run, text: &mut Text) -> Result<()> {
        let sight = |starter| self.solver.game().rules.sight(self.squeeze.board().cells(), starter);
        let claims: Vec<_> = claims.iter().map(|&(starter, wins)| (sight(starter), wins)).collect();
        Prover::write(&mut self.solver, &claims, self.squeeze.is_only_cropped(), run, text)
    }
}
