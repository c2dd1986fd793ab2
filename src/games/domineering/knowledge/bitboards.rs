//! The rules on a board whose bounding box is packed into bits.

use std::array;

use super::View;
use crate::bits::Bits;
use crate::game::Game;
use crate::games::domineering::{Board, Cell, Move, Player};

/// The rules on one board, with each player's [`View`] of it.
#[derive(Clone, Debug)]
pub(in crate::games::domineering) struct BitboardRules<B> {
    views: [View<B>; 2],
    /// For each player and each domino of that player's view: the cells that it covers.
    dominoes: [Vec<Bitboards<B>>; 2],
    /// For each player and each cell of that player's view: that cell in the opponent's view.
    turned: [Vec<B>; 2],
}

/// The empty cells as the player to move sees them, and as the opponent does.
///
/// Each is followed by its three reflections, which are cheaper to keep up than to make for a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::games::domineering) struct Bitboards<B> {
    pub own: [B; 4],
    pub opposite: [B; 4],
    pub player: Player,
}

impl<B: Bits> BitboardRules<B> {
    /// Whether `board` fits in `B`, with a bit to spare for the player unless it is square.
    pub fn fits(board: &Board) -> bool {
        let (rows, columns) = (board.rows(), board.columns());
        View::<B>::fits(rows, columns) && (rows == columns || rows * columns < B::CAPACITY as usize)
    }

    /// The rules on a board of this size, which must [fit](Self::fits).
    pub fn new(board: &Board) -> Self {
        let (rows, columns) = (board.rows() as u32, board.columns() as u32);
        let turned = [(rows, columns), (columns, rows)].map(|(rows, columns)| {
            (0..rows * columns)
                .map(|cell| B::single(cell % columns * rows + cell / columns))
                .collect()
        });
        let mut rules = Self {
            turned,
            views: [View::new(rows, columns), View::new(columns, rows)],
            dominoes: [Vec::new(), Vec::new()],
        };
        rules.dominoes = Player::BOTH.map(|player| {
            let tops = 0..rows * columns - rules.view(player).columns();
            tops.map(|top| rules.position(&rules.domino(player, top).cells(), player)).collect()
        });
        rules
    }

    #[inline(always)]
    pub fn view(&self, player: Player) -> &View<B> {
        &self.views[player as usize]
    }

    /// The position in which just `cells` are empty.
    pub fn position(&self, cells: &[Cell], player: Player) -> Bitboards<B> {
        let seen_by = |player| {
            let view = self.view(player);
            cells.iter().fold([B::EMPTY; 4], |images, &cell| {
                let bits = view.reflections(self.bit(player, cell));
                array::from_fn(|image| images[image].with(bits[image]))
            })
        };
        Bitboards { own: seen_by(player), opposite: seen_by(player.opponent()), player }
    }

    /// The bit of `cell` in the view of `player`.
    pub fn bit(&self, player: Player, cell: Cell) -> u32 {
        let cell = if player == Player::Left { cell } else { cell.transposed() };
        cell.row as u32 * self.view(player).columns() + cell.column as u32
    }

    /// The move of `player` that starts at `bit` of that player's view.
    pub fn domino(&self, player: Player, bit: u32) -> Move {
        let columns = self.view(player).columns();
        let cell = Cell::new((bit / columns) as usize, (bit % columns) as usize);
        Move { player, cell: if player == Player::Left { cell } else { cell.transposed() } }
    }

    /// Where `cells` of the view of `player` lie in the opponent's.
    #[inline(always)]
    pub(super) fn transposed(&self, player: Player, cells: B) -> B {
        let mut turned = B::EMPTY;
        for cell in cells.ones() {
            turned |= self.turned[player as usize][cell as usize];
        }
        turned
    }
}

impl<B: Bits> Game for BitboardRules<B> {
    type Position = Bitboards<B>;
    /// The top cell of a domino, in the view of the player to move.
    type Move = u32;

    #[inline(always)]
    fn moves(&self, position: &Bitboards<B>) -> impl Iterator<Item = u32> {
        self.view(position.player).moves(position.own[0]).ones()
    }

    #[inline(always)]
    fn play(&self, position: &Bitboards<B>, domino: u32) -> Bitboards<B> {
        let covered = &self.dominoes[position.player as usize][domino as usize];
        Bitboards {
            own: array::from_fn(|image| position.opposite[image] ^ covered.opposite[image]),
            opposite: array::from_fn(|image| position.own[image] ^ covered.own[image]),
            player: position.player.opponent(),
        }
    }
}
