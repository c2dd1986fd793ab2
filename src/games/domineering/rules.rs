//! The plain rules, with no shortcut: what the measured searches play.

use super::{Board, Cell, Move, Player};
use crate::bits::{Bits, Words, resized};
use crate::game::Game;
use crate::search::Translates;
use crate::{Error, Result};

/// The rules on one board, whose empty cells must fit in `B`.
///
/// A board of up to 64 empty cells fits in `u64`, and every board in `Words<16>`.
///
/// ```
/// use lastmove::games::domineering::{Domineering, Player};
/// use lastmove::game::Game;
///
/// let game = Domineering::<u64>::new(&"2x3".parse()?)?;
/// let start = game.start(Player::Left);
/// let middle = game.moves(&start).nth(1).unwrap();
/// assert_eq!(middle.to_string(), "1,2v");
/// assert_eq!(game.moves(&game.play(&start, middle)).count(), 0);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Domineering<B> {
    board: Board,
    /// For each player and cell, the cell that shares a domino with it: below for Left, to the right for Right.
    next: [Vec<Option<u16>>; 2],
    /// For each player, the cells that have a next one.
    joined: [B; 2],
}

/// The rules that hold every board.
pub(super) type WidestRules = Domineering<Words<16>>;

/// The empty cells and the player to move.
///
/// Bit `i` stands for the `i`th of the starting board's empty cells, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position<B> {
    empty: B,
    player: Player,
}

impl<B> Position<B> {
    /// Returns the player to move.
    pub fn player(&self) -> Player {
        self.player
    }
}

impl<B: Bits> Domineering<B> {
    /// Returns the rules on `board`.
    ///
    /// # Errors
    /// If the board has more empty cells than `B` holds.
    pub fn new(board: &Board) -> Result<Self> {
        if board.cells().len() > B::CAPACITY as usize {
            return Err(Error::input(format!(
                "the board has more than {} empty cells",
                B::CAPACITY
            )));
        }
        let next = Player::BOTH.map(|player| {
            let next = |&cell: &Cell| {
                board.index_of(Move { player, cell }.cells()[1]).map(|index| index as u16)
            };
            board.cells().iter().map(next).collect::<Vec<_>>()
        });
        let joined = next.each_ref().map(|next| {
            (0..)
                .zip(next)
                .filter(|(_, next)| next.is_some())
                .fold(B::EMPTY, |set, (index, _)| set.with(index))
        });
        Ok(Self { board: board.clone(), next, joined })
    }

    /// Returns the starting board with `player` to move.
    pub fn start(&self, player: Player) -> Position<B> {
        Position { empty: B::below(self.board.cells().len() as u32), player }
    }

    /// The position in which, of the starting board's cells, those that pass `is_empty` are empty.
    pub(super) fn position_where(
        &self,
        is_empty: impl Fn(Cell) -> bool,
        player: Player,
    ) -> Position<B> {
        let empty = (0..).zip(self.board.cells()).filter(|&(_, &cell)| is_empty(cell));
        Position { empty: empty.fold(B::EMPTY, |set, (index, _)| set.with(index)), player }
    }

    pub(super) fn starting_board(&self) -> &Board {
        &self.board
    }

    /// Returns the board that `position` shows.
    pub fn board(&self, position: &Position<B>) -> Board {
        let mut indices = 0..;
        self.board.keeping(|_| indices.next().is_some_and(|index| position.empty.contains(index)))
    }

    /// Returns how many cells are empty.
    pub fn empty_cells(&self, position: &Position<B>) -> u32 {
        position.empty.count()
    }

    /// Returns how many legal moves `player` has, whoever is to move.
    pub fn legal_moves(&self, position: &Position<B>, player: Player) -> u32 {
        self.dominoes(position.empty, player).count() as u32
    }

    /// Returns the most moves that `player` could make if the opponent never moved.
    pub fn real_moves(&self, position: &Position<B>, player: Player) -> u32 {
        self.packing(position.empty, player)
    }

    /// Returns the most moves that `player` can make on cells that the opponent can never cover.
    pub fn safe_moves(&self, position: &Position<B>, player: Player) -> u32 {
        let shared = self.dominoes(position.empty, player.opponent());
        self.packing(
            shared.fold(position.empty, |cells, [first, second]| {
                cells.without(first).without(second)
            }),
            player,
        )
    }

    /// The pairs of `cells` that a domino of `player` covers, in reading order.
    #[inline]
    fn dominoes(&self, cells: B, player: Player) -> impl Iterator<Item = [u32; 2]> {
        let next = &self.next[player as usize];
        (cells & self.joined[player as usize]).ones().filter_map(move |first| {
            let second = u32::from(next[first as usize]?);
            cells.contains(second).then_some([first, second])
        })
    }

    /// The most dominoes of `player` that fit on `cells` at once. Along a line, taking the first is best.
    fn packing(&self, cells: B, player: Player) -> u32 {
        let cover = |seconds: B, [first, second]: [u32; 2]| {
            if seconds.contains(first) { seconds } else { seconds.with(second) }
        };
        self.dominoes(cells, player).fold(B::EMPTY, cover).count()
    }
}

impl<B: Bits> Game for Domineering<B> {
    type Position = Position<B>;
    type Move = Move;

    #[inline]
    fn moves(&self, &Position { empty, player }: &Position<B>) -> impl Iterator<Item = Move> {
        self.dominoes(empty, player)
            .map(move |[first, _]| Move { player, cell: self.board.cells()[first as usize] })
    }

    #[inline]
    fn play(&self, position: &Position<B>, domino: Move) -> Position<B> {
        let first = self.board.index_of(domino.cell).expect("a legal move starts on an empty cell");
        let second =
            self.next[domino.player as usize][first].expect("a legal move ends on an empty cell");
        Position {
            empty: position.empty.without(first as u32).without(second.into()),
            player: position.player.opponent(),
        }
    }
}

impl<B: Bits> Translates<WidestRules> for Domineering<B> {
    fn position(&self, _: &WidestRules, position: &Position<Words<16>>) -> Option<Position<B>> {
        Some(Position { empty: resized(position.empty)?, player: position.player })
    }

    fn translate(&self, _: &WidestRules, domino: Move) -> Move {
        domino
    }
}
