//! The theorems that an answer can rest on.

use std::fmt;
use std::ops::BitOrAssign;

/// A theorem about Sylver Coinage. `docs/sylver-infinite.md` states each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Theorem {
    /// The player to move wins every ender but {2,3}.
    Enders,
    /// Two coprime numbers form an ender, so one prime of 5 or more is lost.
    Hutchings,
    /// A move coprime to the gcd leaves a quiet ender just when it does so in the quotient.
    QuietEnd,
    /// With gcd 2, the outcomes after odd moves follow a recurrence with finitely many states.
    Periodicity,
    /// A matching of the moves that answers any two answers all.
    Pairing,
}

impl Theorem {
    const ALL: [Self; 5] =
        [Self::Enders, Self::Hutchings, Self::QuietEnd, Self::Periodicity, Self::Pairing];

    /// The name as rows spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Enders => "enders",
            Self::Hutchings => "hutchings",
            Self::QuietEnd => "quiet-end",
            Self::Periodicity => "periodicity",
            Self::Pairing => "pairing",
        }
    }
}

impl fmt::Display for Theorem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A set of theorems.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Theorems(u8);

impl Theorems {
    /// The set of one theorem, or of none.
    pub(super) fn of(theorem: impl Into<Option<Theorem>>) -> Self {
        Self(theorem.into().map_or(0, |theorem| 1 << theorem as u8))
    }

    pub(super) fn to_vec(self) -> Vec<Theorem> {
        Theorem::ALL.into_iter().filter(|&theorem| self.0 >> theorem as u8 & 1 == 1).collect()
    }
}

impl BitOrAssign for Theorems {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
