//! Moves that a user names, and a whole game from a solved board.

use super::rules::WidestRules;
use super::solver::BoardSolver;
use super::{Board, Move, Player, Position, Question};
use crate::bits::Words;
use crate::game::Game;
use crate::solve::{Line, Playable};
use crate::{Error, Result};

/// The players alternate. If the question names no starter, the first move tells who that is.
impl Playable for Board {
    fn pass_turn(question: &mut Question, mv: &str) -> Result<()> {
        let player = mv.parse::<Move>()?.player;
        match question.first.replace(player.opponent()) {
            Some(Player::Left) if player == Player::Right => {
                Err(Error::input("it is Left's turn, whose dominoes are vertical (v)"))
            }
            Some(Player::Right) if player == Player::Left => {
                Err(Error::input("it is Right's turn, whose dominoes are horizontal (h)"))
            }
            _ => Ok(()),
        }
    }

    fn after<'a>(&self, _: &Question, mut moves: impl Iterator<Item = &'a str>) -> Result<Self> {
        moves.try_fold(self.clone(), |board, mv| {
            let domino: Move = mv.parse()?;
            let Some(cell) = domino.cells().into_iter().find(|&cell| !board.is_free(cell)) else {
                return Ok(board.keeping(|cell| !domino.cells().contains(&cell)));
            };
            let (rows, columns) = (self.rows(), self.columns());
            Err(Error::input(if cell.row >= rows || cell.column >= columns {
                format!("cell {cell} lies off a {rows}x{columns} board")
            } else if self.is_free(cell) {
                format!("an earlier move covers cell {cell}")
            } else {
                format!("cell {cell} is blocked")
            }))
        })
    }
}

/// A game on the board of `solver`.
pub(super) struct BoardLine<'a> {
    solver: &'a mut dyn BoardSolver,
    rules: WidestRules,
    first: Player,
    played: Vec<Move>,
    position: Position<Words<16>>,
}

impl<'a> BoardLine<'a> {
    pub(super) fn new(
        board: &Board,
        first: Player,
        solver: &'a mut dyn BoardSolver,
    ) -> Result<Self> {
        let rules = WidestRules::new(board)?;
        Ok(Self { solver, first, played: Vec::new(), position: rules.start(first), rules })
    }
}

impl Line for BoardLine<'_> {
    type Move = Move;

    fn winning_move(&mut self) -> Result<Option<Move>> {
        let answer = self.solver.answer(self.first, &self.played, false)?;
        answer.halt.map_or(Ok(answer.winning_moves.iter().find_map(|turn| turn.domino())), |halt| {
            Err(halt.into())
        })
    }

    /// The first of the moves that leave the winner the least lead in real and safe moves.
    fn losing_move(&self) -> Option<Move> {
        let rules = &self.rules;
        rules.moves(&self.position).min_by_key(|&domino| {
            let left = rules.play(&self.position, domino);
            let room = |player| rules.real_moves(&left, player) + rules.safe_moves(&left, player);
            i64::from(room(domino.player.opponent())) - i64::from(room(domino.player))
        })
    }

    fn play(&mut self, &domino: &Move) -> Result<()> {
        self.position = self.rules.play(&self.position, domino);
        self.played.push(domino);
        Ok(())
    }
}
