//! Who wins a board that is spread thin: by counting moves, or else by the values of its regions.
//!
//! A search for the winner tries each move in one region with every state of the others, so it cannot
//! finish a sum of many. Their values add in no time.

use super::certificate::{Claim, prove_sparse};
use super::knowledge::{REGIONS, SAFE_MOVES};
use super::searcher::Searcher;
use super::{Board, Cell, Domineering, Evaluator, Move, Player, Position};
use crate::bits::Words;
use crate::game::{Game, Outcome, Shortcuts};
use crate::run::Run;
use crate::search::{Answer, Stats};
use crate::solve::certificate::Text;
use crate::values::Values;
use crate::{Error, Result};

/// A region is thin if it holds no more 2×2 blocks than a board of 4x5 does.
const THIN_BLOCKS: usize = 12;

pub(super) struct Sparse {
    board: Board,
    shortcuts: Shortcuts,
    values: Values,
    evaluator: Evaluator,
    stats: Stats,
}

type Rules = Domineering<Words<16>>;

impl Sparse {
    /// Whether every region of `board` is thin.
    pub(super) fn suits(board: &Board) -> bool {
        board.regions().iter().all(|region| {
            let has_twin = |domino: &Move| {
                domino
                    .cells()
                    .iter()
                    .all(|cell| region.is_free(Cell::new(cell.row, cell.column + 1)))
            };
            region.moves(Player::Left).filter(has_twin).count() <= THIN_BLOCKS
        })
    }

    pub(super) fn new(board: &Board, shortcuts: Shortcuts, run: &Run) -> Self {
        let values = Values::new(run);
        Self {
            board: board.clone(),
            shortcuts,
            evaluator: Evaluator::new(&values),
            values,
            stats: Stats::default(),
        }
    }

    /// Whether the player to move wins.
    fn wins(&mut self, rules: &Rules, position: &Position<Words<16>>) -> Result<bool> {
        self.values.run().check()?;
        let (mover, opponent) = (position.player(), position.player().opponent());
        let wins = rules.safe_moves(position, mover) > rules.real_moves(position, opponent);
        let loses = rules.safe_moves(position, opponent) >= rules.real_moves(position, mover);
        if (wins || loses) && self.shortcuts.allows(SAFE_MOVES) {
            self.stats.cutoffs.add(SAFE_MOVES, 1);
            return Ok(wins);
        }
        self.stats.cutoffs.add(REGIONS, 1);
        let outcome = self.values.outcome(self.evaluator.value(&rules.board(position))?);
        Ok(outcome == Outcome::N
            || outcome == if mover == Player::Left { Outcome::L } else { Outcome::R })
    }

    fn fill(
        &mut self,
        answer: &mut Answer<Move>,
        board: &Board,
        player: Player,
        all: bool,
    ) -> Result<()> {
        let rules = Rules::new(board)?;
        let start = rules.start(player);
        if *answer.wins.insert(self.wins(&rules, &start)?) {
            // First the moves that the count of safe moves is likeliest to settle.
            let mut children: Vec<_> =
                rules.moves(&start).map(|domino| (domino, rules.play(&start, domino))).collect();
            children.sort_by_cached_key(|(_, child)| {
                i64::from(rules.real_moves(child, player.opponent()))
                    - i64::from(rules.safe_moves(child, player))
            });
            for (domino, child) in children {
                if !self.wins(&rules, &child)? {
                    answer.winning_moves.push(domino);
                    if !all {
                        return Ok(());
                    }
                }
            }
        }
        answer.complete = true;
        Ok(())
    }
}

impl Searcher for Sparse {
    fn answer(&mut self, cells: &[Cell], player: Player, all: bool) -> Result<Answer<Move>> {
        let board = Board::new(self.board.rows(), self.board.columns(), cells.iter().copied())?;
        let mut answer =
            Answer { wins: None, winning_moves: Vec::new(), complete: false, halt: None };
        match self.fill(&mut answer, &board, player, all) {
            Err(Error::Halted(halt)) => answer.halt = Some(halt),
            filled => filled?,
        }
        answer.winning_moves.sort_unstable();
        Ok(answer)
    }

    fn stats(&self) -> Stats {
        Stats { states: self.evaluator.states(), ..self.stats.clone() }
    }

    fn prove(&mut self, claims: &[Claim], run: &Run, text: &mut Text) -> Result<()> {
        prove_sparse(&self.board, claims, self.shortcuts, run, text)
    }
}
