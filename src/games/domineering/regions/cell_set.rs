//! A set of empty cells of any size, as the search for values sees it.

use std::sync::Arc;

use super::listed::CellList;
use super::packed::Packed;
use crate::Result;
use crate::bits::Bits;
use crate::games::domineering::{Board, Player};

/// A set of empty cells. A *place* in it is a cell's bit, or its index in the list.
///
/// Whatever fits is packed, so a game on a large board soon leaves the slow list behind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CellSet {
    Packed(Packed),
    CellList(Arc<CellList>),
}

/// Calls the method of the same name on whichever form a set has.
macro_rules! either {
    ($cells:expr, $form:ident => $call:expr) => {
        match $cells {
            CellSet::Packed($form) => $call,
            CellSet::CellList($form) => $call,
        }
    };
}

impl CellSet {
    pub(crate) fn of(board: &Board) -> Self {
        let board = board.cropped();
        Packed::of(&board).map_or_else(|| Self::CellList(Arc::new(CellList(board))), Self::Packed)
    }

    /// How many cells it has.
    #[inline]
    pub(crate) fn size(&self) -> u32 {
        match self {
            Self::Packed(packed) => packed.cells().count(),
            Self::CellList(listed) => listed.0.cells().len() as u32,
        }
    }

    /// The bytes that it holds outside itself.
    pub(crate) fn heap_bytes(&self) -> usize {
        match self {
            Self::Packed(_) => 0,
            Self::CellList(listed) => size_of::<CellList>() + size_of_val(listed.0.cells()),
        }
    }

    /// Visits the regions of two cells or more.
    #[inline]
    pub(crate) fn each_region(&self, visit: impl FnMut(Self) -> Result<()>) -> Result<()> {
        match self {
            Self::Packed(packed) => packed.regions().map(Self::Packed).try_for_each(visit),
            Self::CellList(listed) => listed.regions().iter().map(Self::of).try_for_each(visit),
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
        matches!(self, Self::CellList(listed) if listed.is_snake())
    }

    /// The places of `player`'s moves, and how many safe ones are left out.
    ///
    /// With `sparing`, moves that the opponent could never spoil are left out if there are others.
    #[inline]
    pub(crate) fn places(&self, player: Player, sparing: bool) -> (Vec<u32>, usize) {
        either!(self, form => form.places(player, sparing))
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
            Self::CellList(listed) => Self::of(&listed.after(player, place)),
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
            Self::CellList(listed) => Some(listed.bridge(place)?.each_ref().map(Self::of)),
        }
    }
}
