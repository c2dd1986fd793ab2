//! What can be read off a region without playing it: the readings by name, and their combinations.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::bits::Bits;
use crate::games::domineering::Player;
use crate::games::domineering::regions::Cropped;
use crate::report::{Cell, Fields, Kind};
use crate::{Error, Result};

/// One thing to read off a region.
#[derive(Clone, Copy)]
enum Invariant {
    /// A number.
    Count(fn(Cropped) -> u32),
    /// The junctions' tuples.
    Junctions,
    /// The words of the runs.
    Joins,
}

/// How many of [`INVARIANTS`], from the first, make up `statistics`.
const STATISTICS: usize = 11;

const INVARIANTS: [(&str, Invariant); 15] = [
    ("cells", Invariant::Count(|region| region.size() as u32)),
    ("crossings", Invariant::Count(|region| region.packed.junctions().count())),
    ("perimeter", Invariant::Count(Cropped::perimeter)),
    ("height", Invariant::Count(|region| region.height)),
    ("width", Invariant::Count(|region| region.width)),
    ("squares", Invariant::Count(Cropped::squares)),
    ("degree1", Invariant::Count(|region| region.with_degree(1))),
    ("degree2", Invariant::Count(|region| region.with_degree(2))),
    ("degree3", Invariant::Count(|region| region.with_degree(3))),
    ("degree4", Invariant::Count(|region| region.with_degree(4))),
    ("imbalance", Invariant::Count(Cropped::imbalance)),
    ("junctions", Invariant::Junctions),
    ("packings", Invariant::Count(Cropped::packings)),
    ("two_moves", Invariant::Count(Cropped::two_moves)),
    ("joins", Invariant::Joins),
];

/// Ends each list in a key. No run has so many cells.
const END: u8 = u8::MAX;

impl Invariant {
    /// Appends bytes that two regions share exactly when they read the same.
    fn write_key(self, region: Cropped, key: &mut Vec<u8>) {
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

    fn kind(self) -> Kind {
        let (description, letters): (_, &[char]) = match self {
            Self::Count(_) => return Kind::number(),
            Self::Junctions => ("a junction, such as '(0,1,0,2)'", &[]),
            Self::Joins => ("a word, such as 'v(0,0;0,1)'", &['v', 'h']),
        };
        Kind::set(Kind::simple(description, move |text| {
            let text = text.to_lowercase().replace(' ', "");
            let rest = if letters.is_empty() { &text } else { text.strip_prefix(letters)? };
            let mut sides = rest.strip_prefix('(')?.strip_suffix(')')?.split([',', ';']);
            sides.all(|side| side.parse::<u8>().is_ok()).then(|| text.clone())
        }))
    }

    fn cell(self, region: Cropped) -> Cell {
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

/// The cell of `region` in one of the [`fields`], if `field` is one.
pub(super) fn cell(region: Cropped, field: &str) -> Option<Cell> {
    INVARIANTS[1..]
        .iter()
        .find(|(name, _)| *name == field)
        .map(|(_, invariant)| invariant.cell(region))
}

/// Every invariant of a region, but for `cells`, which every listing has.
pub(super) fn fields() -> Fields {
    let invariants = INVARIANTS[1..].iter();
    invariants
        .fold(Fields::new(), |fields, (name, invariant)| fields.with(&[name], invariant.kind()))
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
    invariants: u64,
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
    pub(super) fn key(&self, region: Cropped) -> Vec<u8> {
        let mut key = Vec::new();
        for index in self.invariants.ones() {
            INVARIANTS[index as usize].1.write_key(region, &mut key);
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

/// The numbers of cells of a run on the two sides of one of its cells, the smaller first.
pub(super) type Sides = [u8; 2];

impl Cropped {
    /// The bits that follow `bit`, `step` apart, for as long as they are empty cells.
    fn line(self, bit: u32, step: i32) -> impl Iterator<Item = u32> + Clone {
        let cells = self.packed.cells();
        std::iter::successors(Some(bit), move |bit| bit.checked_add_signed(step))
            .take_while(move |&bit| bit < u128::BITS && cells.contains(bit))
    }

    /// The runs in the direction of `player`'s dominoes, each as its cells.
    fn runs(self, player: Player) -> impl Iterator<Item = impl Iterator<Item = u32> + Clone> {
        let (cells, step) = (self.packed.cells(), self.packed.step(player));
        (cells & !(cells << step)).ones().map(move |first| self.line(first, step as i32))
    }

    /// The lengths of `player`'s runs, ascending.
    pub(super) fn run_lengths(self, player: Player) -> Vec<u8> {
        sorted(self.runs(player).map(|run| run.count() as u8))
    }

    /// The ends of the packing interval. A run of n cells holds at most ⌊n/2⌋ dominoes, and is
    /// full with as few as ⌊(n + 1)/3⌋.
    pub(super) fn packing_interval(self) -> [i32; 2] {
        let [(left_best, left_worst), (right_best, right_worst)] = Player::BOTH.map(|player| {
            let lengths = self.runs(player).map(|run| run.count() as i32);
            lengths.fold((0, 0), |(best, worst), run| (best + run / 2, worst + (run + 1) / 3))
        });
        [left_worst - right_best, left_best - right_worst]
    }

    fn move_counts(self) -> [u32; 2] {
        Player::BOTH.map(|player| self.packed.moves(player).count())
    }

    fn perimeter(self) -> u32 {
        4 * self.packed.cells().count() - 2 * self.move_counts().iter().sum::<u32>()
    }

    fn squares(self) -> u32 {
        let vertical = self.packed.moves(Player::Left);
        (vertical & vertical >> 1).count()
    }

    /// How many of `player`'s moves cover a cell.
    fn covers(self, player: Player, bit: u32) -> u32 {
        let moves = self.packed.moves(player);
        u32::from(moves.contains(bit))
            + u32::from((moves << self.packed.step(player)).contains(bit))
    }

    /// How many cells have `degree` empty neighbours.
    fn with_degree(self, degree: u32) -> u32 {
        let neighbours = |bit| self.covers(Player::Left, bit) + self.covers(Player::Right, bit);
        self.packed.cells().ones().filter(|&bit| neighbours(bit) == degree).count() as u32
    }

    fn imbalance(self) -> u32 {
        let stride = self.packed.stride();
        let black: u32 =
            self.packed.cells().ones().map(|bit| (bit / stride + bit % stride) % 2).sum();
        self.packed.cells().count().abs_diff(2 * black)
    }

    fn sides(self, player: Player, bit: u32) -> Sides {
        let step = self.packed.step(player) as i32;
        let [before, after] = [-step, step].map(|step| self.line(bit, step).count() as u8 - 1);
        [before.min(after), before.max(after)]
    }

    /// Each junction's sides in its vertical run and in its horizontal run, ascending.
    fn junction_tuples(self) -> Vec<[Sides; 2]> {
        let junctions = self.packed.junctions().ones();
        sorted(junctions.map(|bit| Player::BOTH.map(|player| self.sides(player, bit))))
    }

    /// For each of `player`'s runs of two cells or more, the sides of the runs that cross it, cell
    /// by cell, read from whichever end gives the lesser word. The words are ascending.
    fn joins(self, player: Player) -> Vec<Vec<Sides>> {
        sorted(self.runs(player).filter(|run| run.clone().count() > 1).map(|run| {
            let mut word: Vec<Sides> = run.map(|bit| self.sides(player.opponent(), bit)).collect();
            if word.iter().rev().lt(word.iter()) {
                word.reverse();
            }
            word
        }))
    }

    /// In how many ways the most dominoes, of both directions together, fit at once.
    fn packings(self) -> u32 {
        maximum_packings(self.packed.cells(), self.packed.stride()).1
    }

    /// How many positions a move by each player can leave.
    ///
    /// Four cells hold a vertical and a horizontal domino in at most one way, so these are the
    /// pairs of moves less those that overlap.
    fn two_moves(self) -> u32 {
        let overlaps = |bit| self.covers(Player::Left, bit) * self.covers(Player::Right, bit);
        self.move_counts().iter().product::<u32>()
            - self.packed.junctions().ones().map(overlaps).sum::<u32>()
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items
}

/// The most dominoes that fit on `cells`, and in how many ways, by cases on the first cell.
fn maximum_packings(cells: u128, stride: u32) -> (u32, u32) {
    let Some(first) = cells.first() else { return (0, 1) };
    let rest = cells.without_first();
    let partners = [first + 1, first + stride]
        .into_iter()
        .filter(|&bit| bit < u128::BITS && rest.contains(bit));
    partners.fold(maximum_packings(rest, stride), |(most, ways), partner| {
        let (others, more_ways) = maximum_packings(rest.without(partner), stride);
        match (others + 1).cmp(&most) {
            Ordering::Less => (most, ways),
            Ordering::Equal => (most, ways + more_ways),
            Ordering::Greater => (others + 1, more_ways),
        }
    })
}
