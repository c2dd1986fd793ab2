//! A search that knows nothing but the rules, and boards to try it on.

use std::collections::HashMap;

use lastmove::games::domineering::{Board, Cell, Move, Player};

use crate::common::Random;

/// The winning first moves on a board of at most 64 empty cells: Left's, then Right's.
pub fn winning_moves(board: &Board) -> Vec<Move> {
    let bit = |cell: Cell| board.cells().iter().position(|&empty| empty == cell).map(|index| 1u64 << index);
    let dominoes = Player::BOTH.map(|player| {
        let covers = |&cell: &Cell| {
            let [down, right] = [Cell::new(cell.row + 1, cell.column), Cell::new(cell.row, cell.column + 1)];
            Some((Move { player, cell }, bit(cell)? | bit(if player == Player::Left { down } else { right })?))
        };
        board.cells().iter().filter_map(covers).collect::<Vec<_>>()
    });
    let mut known = HashMap::new();
    let winners = dominoes.iter().flatten().filter(|(domino, covered)| !wins(&dominoes, *covered, domino.player.opponent(), &mut known));
    winners.map(|&(domino, _)| domino).collect()
}

fn wins(dominoes: &[Vec<(Move, u64)>; 2], covered: u64, player: Player, known: &mut HashMap<(u64, Player), bool>) -> bool {
    if let Some(&answer) = known.get(&(covered, player)) {
        return answer;
    }
    let mut legal = dominoes[player as usize].iter().filter(|(_, cells)| cells & covered == 0);
    let answer = legal.any(|(_, cells)| !wins(dominoes, covered | cells, player.opponent(), known));
    known.insert((covered, player), answer);
    answer
}

/// A board of at most `side` rows and columns and at most `cells` empty cells. One in three has a symmetry.
pub fn random_board(random: &mut Random, side: usize, cells: usize) -> Board {
    let mut below = |bound: usize| random.below(bound as u64) as usize;
    let (rows, columns, symmetry) = (2 + below(side - 1), 2 + below(side - 1), below(9));
    let mut empty = Board::rectangle(rows, columns).unwrap().cells().to_vec();
    let most = cells.min(empty.len()) - below(4);
    while empty.len() > most {
        let hole = empty[below(empty.len())];
        let row = if matches!(symmetry, 0 | 2) { rows - 1 - hole.row } else { hole.row };
        let column = if matches!(symmetry, 1 | 2) { columns - 1 - hole.column } else { hole.column };
        empty.retain(|&cell| cell != hole && cell != Cell::new(row, column));
    }
    Board::new(rows, columns, empty).unwrap()
}
