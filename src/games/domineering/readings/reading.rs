//! Readings by name, and their combinations.

use std::fmt;
use std::str::FromStr;

use super::features::{Features, Sides};
use crate::games::domineering::Player;
use crate::report::{Cell, Row};
use crate::{Error, Result};

/// One thing to read off a region.
#[derive(Clone, Copy)]
enum Invariant {
    /// A number.
    Count(fn(Features) -> u32),
    /// The junctions' tuples.
    Junctions,
    /// The words of the runs.
    Joins,
}

/// How many of [`INVARIANTS`], from the first, make up `statistics`.
const STATISTICS: usize = 11;

const INVARIANTS: [(&str, Invariant); 15] = [
    ("cells", Invariant::Count(Features::cells)),
    ("crossings", Invariant::Count(Features::crossings)),
    ("perimeter", Invariant::Count(Features::perimeter)),
    ("height", Invariant::Count(|region| region.0.height)),
    ("width", Invariant::Count(|region| region.0.width)),
    ("squares", Invariant::Count(Features::squares)),
    ("degree1", Invariant::Count(|region| region.with_degree(1))),
    ("degree2", Invariant::Count(|region| region.with_degree(2))),
    ("degree3", Invariant::Count(|region| region.with_degree(3))),
    ("degree4", Invariant::Count(|region| region.with_degree(4))),
    ("imbalance", Invariant::Count(Features::imbalance)),
    ("junctions", Invariant::Junctions),
    ("packings", Invariant::Count(Features::packings)),
    ("two_moves", Invariant::Count(Features::two_moves)),
    ("joins", Invariant::Joins),
];

/// Ends each list in a key. No run has so many cells.
const END: u8 = u8::MAX;

impl Invariant {
    /// Appends bytes that two regions share exactly when they read the same.
    fn write_key(self, region: Features, key: &mut Vec<u8>) {
        match self {
            Self::Count(count) => key.extend(count(region).to_be_bytes()),
            Self::Junctions => {
                key.extend(region.junction_tuples().as_flattened().as_flattened());
                key.push(END);
            }
            Self::Joins => {
                for player in Player::BOTH {
                    for word in region.joins(player) {
                        key.extend(word.as_flattened().iter().chain(&[END]));
                    }
                    key.push(END);
                }
            }
        }
    }

    fn cell(self, region: Features) -> Cell {
        let spell = |[fewer, more]: &Sides| format!("{fewer},{more}");
        match self {
            Self::Count(count) => count(region).into(),
            Self::Junctions => {
                let tuple =
                    |[up, across]: &[Sides; 2]| format!("({},{})", spell(up), spell(across));
                Cell::list(region.junction_tuples().iter().map(tuple))
            }
            Self::Joins => {
                let mut words = Vec::new();
                for (player, letter) in [(Player::Left, 'v'), (Player::Right, 'h')] {
                    for word in region.joins(player) {
                        let sides: Vec<String> = word.iter().map(spell).collect();
                        words.push(format!("{letter}({})", sides.join(";")));
                    }
                }
                Cell::list(words)
            }
        }
    }
}

/// Every invariant of a region as a field, but for `cells`, which every listing has.
pub(super) fn fields(region: Features) -> Row {
    INVARIANTS[1..]
        .iter()
        .fold(Row::new(), |row, (name, invariant)| row.with(*name, invariant.cell(region)))
}

/// A way to tell apart regions that have the same run multisets.
///
/// It is read from names joined by `+`. The names are `runs`, which tells nothing more; `cells`,
/// `crossings`, `perimeter`, `height`, `width`, `squares`, `degree1` to `degree4` and `imbalance`;
/// `statistics` for those eleven at once; and `junctions`, `packings`, `two_moves` and `joins`.
///
/// ```
/// use lastmove::games::domineering::Reading;
///
/// let reading: Reading = "junctions + imbalance".parse()?;
/// assert_eq!(reading.to_string(), "junctions+imbalance");
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    name: String,
    /// Bit `i` stands for `INVARIANTS[i]`.
    invariants: u32,
}

impl Reading {
    /// Every reading that has a name of its own.
    pub fn all() -> Vec<Self> {
        let named = |name: &str, invariants| Self { name: name.to_owned(), invariants };
        let mut all = vec![named("runs", 0)];
        all.extend(INVARIANTS.iter().zip(0..).map(|((name, _), index)| named(name, 1 << index)));
        all.insert(1 + STATISTICS, named("statistics", (1 << STATISTICS) - 1));
        all
    }

    /// The fourteen readings from `runs` to `junctions`.
    pub fn standard() -> Vec<Self> {
        Self::all().into_iter().take(STATISTICS + 3).collect()
    }

    /// Bytes that two regions of one group share exactly when they are in one class.
    pub(super) fn key(&self, region: Features) -> Vec<u8> {
        let mut key = Vec::new();
        for ((_, invariant), _) in
            INVARIANTS.iter().zip(0..).filter(|(_, index)| self.invariants >> index & 1 == 1)
        {
            invariant.write_key(region, &mut key);
        }
        key
    }
}

impl FromStr for Reading {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let all = Self::all();
        let (mut names, mut invariants) = (Vec::new(), 0);
        for word in text.split('+').map(str::trim) {
            let name = word.to_lowercase().replace('-', "_");
            let Some(known) = all.iter().find(|known| known.name == name) else {
                let names: Vec<&str> = all.iter().map(|known| known.name.as_str()).collect();
                let names = names.join(", ");
                return Err(Error::input(format!("`{word}` is no reading; try {names}")));
            };
            invariants |= known.invariants;
            names.push(name);
        }
        Ok(Self { name: names.join("+"), invariants })
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
