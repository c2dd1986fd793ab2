//! A set of empty cells of any size, as the search for values sees it.

use std::sync::Arc;

use super::packed::Packed;
use crate::Result;
use crate::bits::Bits;
use crate::games::domineering::{Board, Cell, Move, Player};

/// A set of empty cells. A *place* in it is a cell's bit, or its index in the list.
///
/// Whatever fits is packed, so a game on a large board soon leaves the slow list behind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CellSet {
    Packed(Packed),
    Listed(Arc<CellList>),
}

/// Calls the method of the same name on whichever form a set has.
macro_rules! either {
    ($cells:expr, $form:ident => $call:expr) => {
        match $cells {
            CellSet::Packed($form) => $call,
            CellSet::Listed($form) => $call,
        }
    };
}

impl CellSet {
    pub(crate) fn of(board: &Board) -> Self {
        let board = board.cropped();
        Packed::of(&board).map_or_else(|| Self::Listed(Arc::new(CellList(board))), Self::Packed)
    }

    /// How many cells it has.
    #[inline]
    pub(crate) fn size(&self) -> u32 {
        match self {
            Self::Packed(packed) => packed.cells().count(),
            Self::Listed(listed) => listed.0.cells().len() as u32,
        }
    }

    /// The bytes that it holds outside itself.
    pub(crate) fn heap_bytes(&self) -> usize {
        match self {
            Self::Packed(_) => 0,
            Self::Listed(listed) => size_of::<CellList>() + size_of_val(listed.0.cells()),
        }
    }

    /// Visits the regions of two cells or more.
    #[inline]
    pub(crate) fn each_region(&self, visit: impl FnMut(Self) -> Result<()>) -> Result<()> {
        match self {
            Self::Packed(packed) => packed.regions().map(Self::Packed).try_for_each(visit),
            Self::Listed(listed) => {
                let regions =
                    listed.0.regions().into_iter().filter(|region| region.cells().len() > 1);
                regions.map(|region| Self::of(&region)).try_for_each(visit)
            }
        }
    }

    /// The key of a region, and whether that is the transpose of it.
    ///
    /// Shifts always share a key. With `symmetric`, so do the eight images of a packed region;
    /// those of a listed one hardly ever meet in one game.
    #[inline]
    pub(crate) fn key(self, symmetric: bool) -> (Self, bool) {
        let Self::Packed(packed) = self else { return (self, false) };
        let cropped = packed.cropped();
        let (key, transposed) =
            if symmetric { cropped.canonical() } else { (cropped.packed, false) };
        (Self::Packed(key), transposed)
    }

    /// The player who has all the moves of a region, if it is a straight line.
    #[inline]
    pub(crate) fn owner(&self) -> Option<Player> {
        Player::BOTH
            .into_iter()
            .find(|player| !either!(self, form => form.can_move(player.opponent())))
    }

    /// Whether a region is listed and has no cell with three neighbours. Play leaves few others.
    #[inline]
    pub(crate) fn is_long_snake(&self) -> bool {
        let Self::Listed(listed) = self else { return false };
        listed.0.cells().iter().all(|&cell| listed.0.neighbours(cell).count() <= 2)
    }

    /// The places of `player`'s moves, and how many safe ones are left out.
    ///
    /// With `skips_safe`, moves that the opponent could never spoil are left out if there are others.
    #[inline]
    pub(crate) fn places(&self, player: Player, skips_safe: bool) -> (Vec<u32>, usize) {
        either!(self, form => form.places(player, skips_safe))
    }

    /// A guess at how good a move is for the player who makes it.
    #[inline]
    pub(crate) fn move_score(&self, player: Player, place: u32) -> i32 {
        either!(self, form => form.move_score(player, place))
    }

    /// What a move leaves.
    #[inline]
    pub(crate) fn after(&self, player: Player, place: u32) -> Self {
        match self {
            Self::Packed(packed) => Self::Packed(packed.after(player, place)),
            Self::Listed(listed) => {
                Self::of(&listed.0.play(listed.domino(player, place)).expect("a legal move"))
            }
        }
    }

    /// A number of moves by which `player` is ahead at least: for Left, the value is no less.
    #[inline]
    pub(crate) fn lead(&self, player: Player) -> i32 {
        either!(self, form => form.lead(player))
    }

    /// The places in a region's corridors that lie one or two steps from a junction.
    ///
    /// Further along, a corridor only repeats these two.
    #[inline]
    pub(crate) fn corridor_ends(&self) -> Vec<u32> {
        either!(self, form => form.corridor_ends())
    }

    /// A region cut at one of [`Self::corridor_ends`], if that cell joins two arms: the smaller
    /// arm, that arm with the cell, and the other arm with the cell.
    #[inline]
    pub(crate) fn bridge(&self, place: u32) -> Option<[Self; 3]> {
        match self {
            Self::Packed(packed) => Some(packed.bridge(place)?.map(Self::Packed)),
            Self::Listed(listed) => Some(listed.bridge(place)?.each_ref().map(Self::of)),
        }
    }
}

/// A cropped board that is too large to pack, and so is read a cell at a time. Each method is
/// described by its namesake in [`CellSet`].
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct CellList(Board);

impl CellList {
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

    fn can_move(&self, player: Player) -> bool {
        self.0.moves(player).next().is_some()
    }

    fn places(&self, player: Player, skips_safe: bool) -> (Vec<u32>, usize) {
        let fits = |&place: &u32| self.0.is_free(self.domino(player, place).cells()[1]);
        let all: Vec<u32> = (0..self.0.cells().len() as u32).filter(fits).collect();
        let mut contested = all.clone();
        contested.retain(|&place| self.spoils(self.domino(player, place)) > 0);
        let skipped = all.len() - contested.len();
        if skips_safe && !contested.is_empty() { (contested, skipped) } else { (all, 0) }
    }

    fn move_score(&self, player: Player, place: u32) -> i32 {
        let domino = self.domino(player, place);
        let own = domino.cells().iter().flat_map(|&cell| self.partners(player, cell)).count();
        self.spoils(domino) as i32 - own as i32
    }

    fn lead(&self, player: Player) -> i32 {
        let safe = self.0.moves(player).filter(|&domino| self.spoils(domino) == 0);
        self.most_moves(safe) - self.most_moves(self.0.moves(player.opponent()))
    }

    fn corridor_ends(&self) -> Vec<u32> {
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

    fn bridge(&self, place: u32) -> Option<[Board; 3]> {
        let bridge = self.0.cells()[place as usize];
        let arms = self.0.keeping(|cell| cell != bridge).regions();
        let arm = arms.iter().min_by_key(|arm| arm.cells().len()).filter(|_| arms.len() == 2)?;
        let longer_arm = self.0.keeping(|cell| cell == bridge || arm.is_free(cell));
        Some([arm.clone(), longer_arm, self.0.keeping(|cell| !arm.is_free(cell))])
    }
}
