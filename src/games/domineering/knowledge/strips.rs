//! A lower bound on a board's value, from the exact play of its horizontal strips.
//!
//! If Left promises never to place a domino across some horizontal lines, she cannot gain, and Right
//! loses no move. The board is then a sum of strips, so its value is at least the sum of theirs.
//! Strips are few enough to keep a [`Floor`] for each, and dynamic programming down the board
//! finds the best lines. A safe move at a dead end is cut off first, and counts 1 wherever the
//! lines fall.

use ahash::AHashMap;

use super::View;
use super::floor::{Floor, ONE, OptionFloors};
use crate::bits::Bits;

/// The place in `floors` of one that is low enough to hold for every strip.
const TRIVIAL: u16 = 1;

/// A futility margin: about the most that a first move across a line improves on the others. Where
/// Left is further behind, none is tried.
const CROSSING_GAIN: i16 = 3 * ONE / 4;

/// A futility margin: about the most that a bad move of Right's raises a floor. Where Left is
/// further behind, no refutation is tried.
const BLUNDER_GAIN: i16 = ONE;

/// The furthest below the best floor that a choice of lines may be, and still count for `threats`.
const THREAT_WINDOW: i16 = ONE / 4;

/// The most that one move of Right's is taken to lower a floor.
const MOST_DAMAGE: i16 = 4 * ONE;

/// What Right can do against Left's strips.
#[derive(Clone, Copy)]
pub(super) struct Threats<B> {
    /// The floor before his move.
    pub(super) floor: Floor,
    /// His moves that no floor refutes.
    pub(super) moves: B,
    /// The sum, and the greatest, of the amounts by which their margins fall short of 0.
    pub(super) total: i32,
    pub(super) worst: i32,
}

/// The floors of all strips of one width and at most some height, each worked out when first wanted.
///
/// A strip is its rows, packed as in a [`View`].
#[derive(Debug, Default)]
pub(super) struct Strips {
    columns: u32,
    height: u32,
    /// The cells outside the last column.
    inner: u32,
    /// For each strip, where its floor stands in `floors`; or 0 if it is not known yet.
    places: Vec<u16>,
    floors: Vec<Floor>,
    place_of: AHashMap<[i16; 8], u16>,
    /// The floors of the rows above each line of the board in hand, and of those below it.
    above: Vec<Floor>,
    below: Vec<Floor>,
    /// For each of Right's moves on the board in hand, the best margin after it.
    margins: Vec<i16>,
}

impl Strips {
    /// The most rows in a strip; 0 until the first [`Self::heighten`].
    #[inline(always)]
    pub(super) fn height(&self) -> u32 {
        self.height
    }

    /// The memory that strips of this many cells may take.
    pub(super) fn bytes(cells: u32) -> u64 {
        (size_of::<u16>() as u64) << cells
    }

    /// Allows strips of `height` rows, at most three, for which the caller has found the memory.
    pub(super) fn heighten<B: Bits>(&mut self, view: &View<B>, height: u32) {
        let (columns, lines) = (view.columns(), view.rows as usize + 1);
        let inner = (0..height * columns).filter(|cell| (cell + 1) % columns != 0);
        let inner = inner.map(|cell| 1 << cell).sum();
        // Zeroed memory costs nothing until it is touched.
        let mut places = vec![0; 1 << (height * columns)];
        places[..self.places.len()].copy_from_slice(&self.places);
        let all_for_right = Floor::ZERO.raised(-((height * columns / 2) as i16) * ONE);
        self.floors.resize(self.floors.len().max(2), all_for_right);
        self.floors[usize::from(TRIVIAL)] = all_for_right;
        (self.columns, self.height, self.inner, self.places) = (columns, height, inner, places);
        self.margins = vec![0; (view.rows * columns) as usize];
        (self.above, self.below) = (vec![Floor::ZERO; lines], vec![Floor::ZERO; lines]);
    }

    /// Whether Left is sure to win `cells` moving first. Her first move, one of `moves`, may cross a line.
    #[inline(always)]
    pub(super) fn wins_first<B: Bits>(&mut self, view: &View<B>, cells: B, moves: B) -> bool {
        let cells = self.fill_above(view, cells);
        self.latest(view).moving_first() >= 0 || self.crossing_win(view, cells, moves).is_some()
    }

    /// The floor of the board that was asked about last.
    #[inline(always)]
    pub(super) fn latest<B: Bits>(&self, view: &View<B>) -> Floor {
        self.above[view.rows as usize]
    }

    /// One of `moves` that crosses a line and wins `cells`, which come from [`Self::fill_above`].
    #[inline(always)]
    fn crossing_win<B: Bits>(&mut self, view: &View<B>, cells: B, moves: B) -> Option<u32> {
        if self.latest(view).moving_first() < -CROSSING_GAIN {
            return None;
        }
        self.fill_below(view, cells);
        // Either cell of a move may have gone with a dead end.
        let (moves, row_mask) = (moves & view.moves(cells), B::below(self.columns));
        for line in 1..view.rows {
            let at_best = self.above[line as usize].raised(CROSSING_GAIN);
            if !at_best.wins_first_with(self.below[line as usize]) {
                continue;
            }
            let crossing = moves >> ((line - 1) * self.columns) & row_mask;
            let before = [1, 2, 3].map(|rows| self.above[line.saturating_sub(rows) as usize]);
            let behind = [1, 2, 3].map(|rows| self.below[(line + rows).min(view.rows) as usize]);
            for column in crossing.ones() {
                let after = cells ^ view.covered(B::single((line - 1) * self.columns + column));
                let upper = self.ending_at(after, line, before);
                if upper.wins_second_with(self.starting_at(after, line, view.rows, behind)) {
                    return Some((line - 1) * self.columns + column);
                }
            }
        }
        None
    }

    /// A floor of `cells`.
    #[inline(always)]
    pub(super) fn floor_of<B: Bits>(&mut self, view: &View<B>, cells: B) -> Floor {
        self.fill_above(view, cells);
        self.latest(view)
    }

    /// Those of Right's `moves` after which Left is not sure to win moving first. `cells` must be the
    /// board that was asked about last.
    #[inline(always)]
    pub(super) fn unrefuted<B: Bits>(&mut self, view: &View<B>, cells: B, moves: B) -> B {
        self.refute(view, cells ^ view.covered(dead_ends(view, cells)), moves, -BLUNDER_GAIN)
    }

    /// What Right's `moves` threaten on `cells`.
    #[inline(always)]
    pub(super) fn threats<B: Bits>(&mut self, view: &View<B>, cells: B, moves: B) -> Threats<B> {
        let cells = self.fill_above(view, cells);
        let floor = self.latest(view);
        let mut threats = Threats { floor, moves: B::EMPTY, total: 0, worst: 0 };
        if floor.moving_second() < 0 {
            self.margins.fill(floor.moving_first().min(0) - MOST_DAMAGE);
            threats.moves = self.refute(view, cells, moves, floor.moving_first() - THREAT_WINDOW);
            for cell in threats.moves.ones() {
                let shortfall = -i32::from(self.margins[cell as usize]);
                threats.total += shortfall;
                threats.worst = threats.worst.max(shortfall);
            }
        }
        threats
    }

    /// Strikes out those of the `open` moves of Right's that a floor refutes, and raises the `margins`
    /// of the others. It skips any strip whose margin, before the move, is below `least`.
    #[inline(always)]
    fn refute<B: Bits>(&mut self, view: &View<B>, cells: B, mut open: B, least: i16) -> B {
        self.fill_below(view, cells);
        for height in (1..self.height.min(view.rows) + 1).rev() {
            for top in 0..view.rows - height + 1 {
                let inside = self.cut(open, top, height);
                if inside == 0 {
                    continue;
                }
                let outside = self.above[top as usize].plus(self.below[(top + height) as usize]);
                let strip = self.cut(cells, top, height);
                if !outside.raised(-least).wins_first_with(self.floor(strip)) {
                    continue;
                }
                for cell in u64::from(inside).ones() {
                    let margin = outside.margin_with(self.floor(strip ^ 3 << cell));
                    let cell = top * self.columns + cell;
                    self.margins[cell as usize] = margin.max(self.margins[cell as usize]);
                    open ^= if margin >= 0 { B::single(cell) } else { B::EMPTY };
                }
            }
        }
        open
    }

    /// Fills `above`, and returns `cells` less the pairs that it has counted apart.
    #[inline(always)]
    fn fill_above<B: Bits>(&mut self, view: &View<B>, cells: B) -> B {
        let pairs = dead_ends(view, cells);
        let cells = cells ^ view.covered(pairs);
        let mut floors = [Floor::ZERO.raised(pairs.count() as i16 * ONE); 3];
        self.above[0] = floors[0];
        for line in 1..view.rows + 1 {
            floors = [self.ending_at(cells, line, floors), floors[0], floors[1]];
            self.above[line as usize] = floors[0];
        }
        cells
    }

    /// Fills `below`.
    #[inline(always)]
    fn fill_below<B: Bits>(&mut self, view: &View<B>, cells: B) {
        let mut floors = [Floor::ZERO; 3];
        self.below[view.rows as usize] = floors[0];
        for line in (0..view.rows).rev() {
            floors = [self.starting_at(cells, line, view.rows, floors), floors[0], floors[1]];
            self.below[line as usize] = floors[0];
        }
    }

    /// The best floor of the rows above `line`, given those of the three lines before it.
    #[inline(always)]
    fn ending_at<B: Bits>(&mut self, cells: B, line: u32, beyond: [Floor; 3]) -> Floor {
        let height = self.height.min(line);
        let tallest = self.cut(cells, line - height, height);
        let columns = self.columns;
        self.best_height(height, beyond, |rows| tallest >> ((height - rows) * columns))
    }

    /// The best floor of the rows below `line`, given those of the three lines after it.
    #[inline(always)]
    fn starting_at<B: Bits>(
        &mut self,
        cells: B,
        line: u32,
        rows: u32,
        beyond: [Floor; 3],
    ) -> Floor {
        let height = self.height.min(rows - line);
        let tallest = self.cut(cells, line, height);
        let columns = self.columns;
        self.best_height(height, beyond, |rows| tallest & ((1 << (rows * columns)) - 1))
    }

    /// The best sum of the `strip` of each height up to `most` and the floor that lies `beyond` it.
    #[inline(always)]
    fn best_height(&mut self, most: u32, beyond: [Floor; 3], strip: impl Fn(u32) -> u32) -> Floor {
        // One row is worth an integer, which is far cheaper to add.
        let mut best = beyond[0].raised(self.floor(strip(1)).moving_second());
        if most >= 2 {
            best = best.max(beyond[1].plus(self.floor(strip(2))));
        }
        if most >= 3 {
            best = best.max(beyond[2].plus(self.floor(strip(3))));
        }
        best
    }

    /// The strip of `height` rows that starts at row `top`.
    #[inline(always)]
    fn cut<B: Bits>(&self, cells: B, top: u32, height: u32) -> u32 {
        (cells >> (top * self.columns)).word(0) as u32 & ((1 << (height * self.columns)) - 1)
    }

    /// The floor of one strip.
    #[inline(always)]
    pub(super) fn floor(&mut self, strip: u32) -> Floor {
        let place = match self.places[strip as usize] {
            0 => self.compute_floor(strip),
            place => place,
        };
        self.floors[usize::from(place)]
    }

    /// Works out the floor of a strip from those of its options, and returns its place.
    #[cold]
    fn compute_floor(&mut self, strip: u32) -> u16 {
        let (vertical, horizontal) =
            (strip & strip >> self.columns, strip & strip >> 1 & self.inner);
        let live = vertical | vertical << self.columns | horizontal | horizontal << 1;
        let place = if live != strip {
            self.floor(live);
            self.places[live as usize]
        } else {
            let mut options = OptionFloors::NONE;
            for cell in u64::from(vertical).ones() {
                options.add_left(self.floor(strip ^ (1 | 1 << self.columns) << cell));
            }
            for cell in u64::from(horizontal).ones() {
                options.add_right(self.floor(strip ^ 3 << cell));
            }
            self.place(options.floor())
        };
        self.places[strip as usize] = place;
        place
    }

    /// Where `floor` stands in the list of floors. Should the list fill up, the trivial floor serves.
    fn place(&mut self, floor: Floor) -> u16 {
        let Ok(next) = u16::try_from(self.floors.len()) else { return TRIVIAL };
        *self.place_of.entry(floor.bounds()).or_insert_with(|| {
            self.floors.push(floor);
            next
        })
    }
}

/// The safe moves at the top or the bottom of a run; of two that overlap, the upper. To cut one off
/// costs Left little, and spares her its loss should a line cross it.
#[inline(always)]
fn dead_ends<B: Bits>(view: &View<B>, cells: B) -> B {
    let safe = view.moves(view.private(cells));
    let (tops, bottoms) = (safe & !view.down(cells), safe & !view.up(view.up(cells)));
    tops | bottoms & !view.down(tops)
}

/// Which strips give a bound, for a certificate.
impl Strips {
    /// Whether Left wins `cells` if a strip ends at each of `lines`. Line `n` lies below `n` rows.
    pub(super) fn wins_within<B: Bits>(
        &mut self,
        view: &View<B>,
        cells: B,
        moving_first: bool,
        lines: B,
    ) -> bool {
        let pairs = dead_ends(view, cells);
        let cells = cells ^ view.covered(pairs);
        let (mut sum, mut top) = (Floor::ZERO.raised(pairs.count() as i16 * ONE), 0);
        for line in lines.ones() {
            sum = sum.plus(self.floor(self.cut(cells, top, line - top)));
            top = line;
        }
        wins(sum, Floor::ZERO, moving_first)
    }

    /// Lines within which Left wins `cells`. The last is the board's lower edge.
    pub(super) fn winning_lines<B: Bits>(
        &mut self,
        view: &View<B>,
        cells: B,
        moving_first: bool,
    ) -> Option<B> {
        let cells = self.fill_above(view, cells);
        let (mut lines, mut line, mut below) = (B::EMPTY, view.rows, Floor::ZERO);
        while line > 0 {
            lines = lines.with(line);
            (line, below) = (line.saturating_sub(self.height)..line).find_map(|top| {
                let sum = below.plus(self.floor(self.cut(cells, top, line - top)));
                wins(self.above[top as usize], sum, moving_first).then_some((top, sum))
            })?;
        }
        Some(lines)
    }

    /// A move across a line that wins the `cells` which [`Self::winning_lines`] has just seen.
    pub(super) fn crossing<B: Bits>(&mut self, view: &View<B>, cells: B) -> Option<u32> {
        self.crossing_win(view, cells ^ view.covered(dead_ends(view, cells)), view.moves(cells))
    }
}

#[inline]
fn wins(floor: Floor, other: Floor, moving_first: bool) -> bool {
    if moving_first { floor.wins_first_with(other) } else { floor.wins_second_with(other) }
}
