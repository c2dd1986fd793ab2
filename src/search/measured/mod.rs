//! The measured searches, which follow a cost model to the letter.
//!
//! The unit of cost is one position built. The counts are the same on every machine and for any
//! number of threads, because each search runs on one thread, on a table that drops nothing.
//!
//! A new algorithm is a variant of [`Search`], a `Goal`, and a module beside `depth_first`.

mod cache;
mod depth_first;
mod task;

use std::fmt;
use std::ops::AddAssign;
use std::str::FromStr;
use std::time::Duration;

pub(crate) use cache::{Refusal, SuccessorCache};
pub(crate) use depth_first::CutOffs;
use serde::{Deserialize, Serialize};
pub use task::Order;
pub(crate) use task::{Goal, Measured, SearchTask};

use crate::{Error, Result};

/// What one search cost, or several together.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub(crate) built: u64,
    pub(crate) states: u64,
    pub(crate) time: Duration,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.built += other.built;
        self.states += other.states;
        self.time += other.time;
    }
}

/// A way of settling a position, whose cost can be measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Search {
    /// Tries moves until one leaves a lost position.
    Finish,
    /// Proves a win in the fewest moves, and is told how many they are.
    Proof,
    /// Tries to prove a win in 1, 3, 5 … moves, on one table.
    Deepening,
    /// Deepens, and where it meets a position again starts with the move that did best there.
    Guided,
    /// Finishes every position of a game on one table, in turn.
    Shared,
}

impl Search {
    pub(crate) const ALL: [Self; 5] =
        [Self::Finish, Self::Proof, Self::Deepening, Self::Guided, Self::Shared];

    /// The searches that a study runs unless told otherwise. Its rows always have their fields.
    pub(crate) const USUAL: [Self; 3] = [Self::Finish, Self::Proof, Self::Deepening];

    /// The name of the search, and of the field that holds its cost.
    pub fn name(self) -> &'static str {
        match self {
            Self::Finish => "finish",
            Self::Proof => "proof",
            Self::Deepening => "deepening",
            Self::Guided => "guided",
            Self::Shared => "shared",
        }
    }

    /// Whether only a win has this search.
    pub(crate) fn needs_win(self) -> bool {
        !matches!(self, Self::Finish | Self::Shared)
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Search {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named =
            Self::ALL.into_iter().find(|search| search.name().eq_ignore_ascii_case(name.trim()));
        named.ok_or_else(|| {
            Error::input(format!("the searches are {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}
