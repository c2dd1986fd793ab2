//! Every shortcut has a name, a switch and a counter.

use std::ops::AddAssign;

use crate::report::Row;
use crate::{Error, Result};

/// How many shortcuts one search can have.
const MOST: usize = 16;

/// A sound way to save work, which a user can switch off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcut {
    index: usize,
    name: &'static str,
    summary: &'static str,
    has_last_field: bool,
}

impl Shortcut {
    /// The shortcut that stands at `index` in its search's list.
    pub const fn new(index: usize, name: &'static str, summary: &'static str) -> Self {
        Self { index, name, summary, has_last_field: false }
    }

    /// Puts its counter after all the others of `--stats`, which keeps those in their columns.
    pub(crate) const fn with_last_field(self) -> Self {
        Self { has_last_field: true, ..self }
    }

    /// The name that `--without` takes, such as `pair-skip`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// What it does, in a line.
    pub const fn summary(self) -> &'static str {
        self.summary
    }
}

/// The shortcuts of one search, each on or off.
///
/// ```
/// use lastmove::game::{Shortcut, Shortcuts};
///
/// const MIRROR: Shortcut = Shortcut::new(0, "mirror", "a board and its image share an entry");
/// const ALL: Shortcuts = Shortcuts::all(&[MIRROR]);
///
/// assert!(!ALL.without("mirror")?.allows(MIRROR));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcuts {
    list: &'static [Shortcut],
    off: u16,
}

impl Shortcuts {
    /// Every shortcut in `list`, switched on.
    ///
    /// # Panics
    /// If there are more than 16, or one does not stand at its index.
    pub const fn all(list: &'static [Shortcut]) -> Self {
        let mut index = 0;
        while index < list.len() {
            assert!(index < MOST && list[index].index == index, "a shortcut is out of place");
            index += 1;
        }
        Self { list, off: 0 }
    }

    /// Switches off the shortcut called `name`, or with `all` every one.
    ///
    /// # Errors
    /// If none has that name. The message lists those that there are.
    pub fn without(self, name: &str) -> Result<Self> {
        let spelled = name.to_lowercase().replace('_', "-");
        match self.iter().find(|shortcut| shortcut.name == spelled) {
            Some(shortcut) => Ok(Self { off: self.off | 1 << shortcut.index, ..self }),
            None if spelled == "all" => Ok(Self { off: u16::MAX, ..self }),
            None => {
                let names: Vec<&str> = self.iter().map(Shortcut::name).chain(["all"]).collect();
                Err(Error::input(format!("`{name}` is no shortcut; try {}", names.join(", "))))
            }
        }
    }

    /// Whether `shortcut` is on.
    #[inline(always)]
    pub fn allows(self, shortcut: Shortcut) -> bool {
        self.off >> shortcut.index & 1 == 0
    }

    /// The names of those that are off, for a checkpoint. `all` leaves out those with a last field,
    /// so that it stays the same text as the list grows.
    pub(crate) fn switched_off(self) -> String {
        let is_named = |shortcut: &Shortcut| self.off != u16::MAX || !shortcut.has_last_field;
        let off = self.iter().filter(|&shortcut| !self.allows(shortcut)).filter(is_named);
        Vec::from_iter(off.map(Shortcut::name)).join(",")
    }

    /// Every shortcut, on or off.
    pub fn iter(self) -> impl Iterator<Item = Shortcut> {
        self.list.iter().copied()
    }
}

/// How often each shortcut of one search has saved work.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cutoffs([u64; MOST]);

impl Cutoffs {
    /// Counts `times` uses of `shortcut`.
    #[inline(always)]
    pub fn add(&mut self, shortcut: Shortcut, times: u64) {
        self.0[shortcut.index] += times;
    }

    /// The uses of `shortcut`.
    pub fn get(&self, shortcut: Shortcut) -> u64 {
        self.0[shortcut.index]
    }

    /// A field for each of `shortcuts`, such as `cutoffs_pair_skip`.
    pub fn row(&self, shortcuts: Shortcuts) -> Row {
        self.row_around(shortcuts, Row::new())
    }

    /// The same, with `others` before the [last fields](Shortcut::with_last_field).
    pub(crate) fn row_around(&self, shortcuts: Shortcuts, others: Row) -> Row {
        let fields = |are_last| {
            let chosen = shortcuts.iter().filter(|shortcut| shortcut.has_last_field == are_last);
            chosen.fold(Row::new(), |row, shortcut| {
                row.with(format!("cutoffs_{}", shortcut.name.replace('-', "_")), self.get(shortcut))
            })
        };
        fields(false).followed_by(others).followed_by(fields(true))
    }
}

impl AddAssign<&Self> for Cutoffs {
    fn add_assign(&mut self, other: &Self) {
        for (count, more) in self.0.iter_mut().zip(other.0) {
            *count += more;
        }
    }
}
