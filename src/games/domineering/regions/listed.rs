//! Moves, bounds and bridges of a set that is too large to pack, a cell at a time.
//!
//! Each method is described by its namesake in [`CellSet`](super::CellSet).

use crate::games::domineering::{Board, Cell, Move, Player};

/// A cropped board.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct CellList(pub(super) Board);

impl CellList {
    pub(super) fn regions(&self) -> Vec<Board> {
        self.0.regions().into_iter().filter(|region| region.cells().len() > 1).collect()
    }

    fn domino(&self, player: Player, place: u32) -> Move {
        Move { player, cell: self.0.cells()[place as usize] }
    }

    /// The empty cells with which `cell` makes a move of `player`.
    fn partners(&self, player: Player, cell: Cell) -> impl Iterator<Item = Cell> {
        let Cell { row, column } = cell;
        let before = match player {
            Player::Left => Cell::new(row.wrapping_sub(1), column),
            Player::Right => Cell::new(row, column.wrapping_sub(1)),
        };
        [before, Move { player, cell }.cells()[1]].into_iter().filter(|&cell| self.0.is_free(cell))
    }

    /// How many of the opponent's moves `domino` takes away. A safe move takes none.
    fn spoils(&self, domino: Move) -> usize {
        let opponent = domino.player.opponent();
        domino.cells().iter().flat_map(|&cell| self.partners(opponent, cell)).count()
    }

    /// The most of `moves`, which are one player's in reading order, that fit at once.
    fn most_moves(&self, moves: impl Iterator<Item = Move>) -> i32 {
        let mut taken: Vec<Cell> = Vec::new();
        for [first, second] in moves.map(Move::cells) {
            if taken.binary_search(&first).is_err() {
                taken.push(second);
            }
        }
        taken.len() as i32
    }

    pub(super) fn can_move(&self, player: Player) -> bool {
        self.0.moves(player).next().is_some()
    }

    pub(super) fn is_snake(&self) -> bool {
        self.0.cells().iter().all(|&cell| self.0.neighbours(cell).count() <= 2)
    }

    pub(super) fn places(&self, player: Player, sparing: bool) -> (Vec<u32>, usize) {
        let fits = |&place: &u32| self.0.is_free(self.domino(player, place).cells()[1]);
        let all: Vec<u32> = (0..self.0.cells().len() as u32).filter(fits).collect();
        let mut contested = all.clone();
        contested.retain(|&place| self.spoils(self.domino(player, place)) > 0);
        let spared = all.len() - contested.len();
        if sparing && !contested.is_empty() { (contested, spared) } else { (all, 0) }
    }

    pub(super) fn after(&self, player: Player, place: u32) -> Board {
        let covered = self.domino(player, place).cells();
        self.0.keeping(|cell| !covered.contains(&cell))
    }

    pub(super) fn move_score(&self, player: Player, place: u32) -> i32 {
        let domino = self.domino(player, place);
        let own = domino.cells().iter().flat_map(|&cell| self.partners(player, cell)).count();
        self.spoils(domino) as i32 - own as i32
    }

    pub(super) fn lead(&self, player: Player) -> i32 {
        let safe = self.0.moves(player).filter(|&domino| self.spoils(domino) == 0);
        self.most_moves(safe) - self.most_moves(self.0.moves(player.opponent()))
    }

    pub(super) fn corridor_ends(&self) -> Vec<u32> {
        let cells = self.0.cells();
        let partners = |cell| Player::BOTH.map(|player| self.partners(player, cell).count());
        let mut near: Vec<usize> =
            (0..cells.len()).filter(|&index| !partners(cells[index]).contains(&0)).collect();
        for _ in 0..2 {
            near.extend(near.clone().into_iter().flat_map(|index| self.0.neighbours(cells[index])));
            near.sort_unstable();
            near.dedup();
        }
        near.retain(|&index| matches!(partners(cells[index]), [2, 0] | [0, 2]));
        near.into_iter().map(|index| index as u32).collect()
    }

    pub(super) fn bridge(&self, place: u32) -> Option<[Board; 3]> {
        let bridge = self.0.cells()[place as usize];
        let arms = self.0.keeping(|cell| cell != bridge).regions();
        let arm = arms.iter().min_by_key(|arm| arm.cells().len()).filter(|_| arms.len() == 2)?;
        let longer_arm = self.0.keeping(|cell| cell == bridge || arm.is_free(cell));
        Some([arm.clone(), longer_arm, self.0.keeping(|cell| !arm.is_free(cell))])
    }
}
