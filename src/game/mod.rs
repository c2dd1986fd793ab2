//! The words that every game, search and checker shares: rules, outcomes and shortcuts.

pub(crate) mod certificate;
mod shortcuts;

use std::fmt::{self, Debug};
use std::hash::Hash;

pub use shortcuts::{Cutoffs, Shortcut, Shortcuts};

/// The rules of a finite game for two, in which a player with no move loses.
///
/// A value of this type holds whatever stays fixed during play, such as a graph. A position holds
/// all that changes, the player to move included.
///
/// ```
/// use lastmove::game::Game;
///
/// /// Take one or two counters from a heap.
/// struct Subtraction;
///
/// impl Game for Subtraction {
///     type Position = u32;
///     type Move = u32;
///
///     fn moves(&self, &heap: &u32) -> impl Iterator<Item = u32> {
///         1..=heap.min(2)
///     }
///
///     fn play(&self, heap: &u32, taken: u32) -> u32 {
///         heap - taken
///     }
/// }
///
/// assert_eq!(Subtraction.moves(&7).map(|taken| Subtraction.play(&7, taken)).min(), Some(5));
/// ```
pub trait Game: Sync {
    /// The state of play.
    type Position: Clone + Eq + Hash + Send + Sync;

    /// A move, which has a meaning in the position that offers it.
    type Move: Copy + Debug + Eq + Hash + Send + Sync;

    /// The legal moves, in the game's natural order.
    fn moves(&self, position: &Self::Position) -> impl Iterator<Item = Self::Move>;

    /// What the legal move `mv` leaves.
    fn play(&self, position: &Self::Position, mv: Self::Move) -> Self::Position;

    /// Whether a theorem, which costs nothing to apply, says that the player to move wins.
    ///
    /// A move that leaves such a position is *struck*: no search looks past it.
    fn is_struck(&self, _position: &Self::Position) -> bool {
        false
    }
}

/// Who wins a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Outcome {
    /// The player to move wins.
    N,
    /// The player to move loses.
    P,
    /// Left wins, whoever starts.
    L,
    /// Right wins, whoever starts.
    R,
    /// A limit stopped the search.
    Unknown,
    /// The game is already over, as in Sylver Coinage once 1 is named.
    Finished,
}

impl Outcome {
    /// `N` or `P` by whether the player to move wins, and `Unknown` if that is not known.
    pub fn of_mover(wins: impl Into<Option<bool>>) -> Self {
        match wins.into() {
            Some(true) => Self::N,
            Some(false) => Self::P,
            None => Self::Unknown,
        }
    }

    /// The class of a partizan game, by whether each player wins when moving first.
    pub fn of_starters(left_wins: bool, right_wins: bool) -> Self {
        match (left_wins, right_wins) {
            (true, true) => Self::N,
            (true, false) => Self::L,
            (false, true) => Self::R,
            (false, false) => Self::P,
        }
    }

    /// The outcome as rows spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::N => "N",
            Self::P => "P",
            Self::L => "L",
            Self::R => "R",
            Self::Unknown => "unknown",
            Self::Finished => "finished",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
