//! What can be read off a region without playing it.

use std::cmp::Ordering;

use crate::bits::Bits;
use crate::games::domineering::Player;
use crate::games::domineering::regions::Cropped;

/// The numbers of cells of a run on the two sides of one of its cells, the smaller first.
pub(super) type Sides = [u8; 2];

/// A region, ready to be read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Features(pub(super) Cropped);

impl Features {
    /// The bits that follow `bit`, `step` apart, for as long as they are empty cells.
    fn line(self, bit: u32, step: i32) -> impl Iterator<Item = u32> + Clone {
        let cells = self.0.packed.cells();
        std::iter::successors(Some(bit), move |bit| bit.checked_add_signed(step))
            .take_while(move |&bit| bit < u128::BITS && cells.contains(bit))
    }

    /// The runs in the direction of `player`'s dominoes, each as its cells.
    fn runs(self, player: Player) -> impl Iterator<Item = impl Iterator<Item = u32> + Clone> {
        let (cells, step) = (self.0.packed.cells(), self.0.packed.step(player));
        (cells & !(cells << step)).ones().map(move |first| self.line(first, step as i32))
    }

    /// The lengths of `player`'s runs, ascending.
    pub(super) fn run_lengths(self, player: Player) -> Vec<u8> {
        sorted(self.runs(player).map(|run| run.count() as u8))
    }

    /// The ends of the packing interval.
    pub(super) fn packing_interval(self) -> [i32; 2] {
        let [(left_best, left_worst), (right_best, right_worst)] = Player::BOTH.map(|player| {
            let lengths = self.runs(player).map(|run| run.count() as i32);
            lengths.fold((0, 0), |(best, worst), run| (best + run / 2, worst + (run + 1) / 3))
        });
        [left_worst - right_best, left_best - right_worst]
    }

    pub(super) fn cells(self) -> u32 {
        self.0.packed.cells().count()
    }

    pub(super) fn crossings(self) -> u32 {
        self.0.packed.junctions().count()
    }

    fn move_counts(self) -> [u32; 2] {
        Player::BOTH.map(|player| self.0.packed.moves(player).count())
    }

    pub(super) fn perimeter(self) -> u32 {
        4 * self.cells() - 2 * self.move_counts().iter().sum::<u32>()
    }

    pub(super) fn squares(self) -> u32 {
        let vertical = self.0.packed.moves(Player::Left);
        (vertical & vertical >> 1).count()
    }

    /// How many of `player`'s moves cover a cell.
    fn covers(self, player: Player, bit: u32) -> u32 {
        let moves = self.0.packed.moves(player);
        u32::from(moves.contains(bit))
            + u32::from((moves << self.0.packed.step(player)).contains(bit))
    }

    /// How many cells have `degree` empty neighbours.
    pub(super) fn with_degree(self, degree: u32) -> u32 {
        let neighbours = |bit| self.covers(Player::Left, bit) + self.covers(Player::Right, bit);
        self.0.packed.cells().ones().filter(|&bit| neighbours(bit) == degree).count() as u32
    }

    pub(super) fn imbalance(self) -> u32 {
        let stride = self.0.packed.stride();
        let black: u32 =
            self.0.packed.cells().ones().map(|bit| (bit / stride + bit % stride) % 2).sum();
        self.cells().abs_diff(2 * black)
    }

    fn sides(self, player: Player, bit: u32) -> Sides {
        let step = self.0.packed.step(player) as i32;
        let [before, after] = [-step, step].map(|step| self.line(bit, step).count() as u8 - 1);
        [before.min(after), before.max(after)]
    }

    /// Each junction's sides in its vertical run and in its horizontal run, ascending.
    pub(super) fn junction_tuples(self) -> Vec<[Sides; 2]> {
        let junctions = self.0.packed.junctions().ones();
        sorted(junctions.map(|bit| Player::BOTH.map(|player| self.sides(player, bit))))
    }

    /// For each of `player`'s runs of two cells or more, the sides of the runs that cross it, cell
    /// by cell, read from whichever end gives the lesser word. The words are ascending.
    pub(super) fn joins(self, player: Player) -> Vec<Vec<Sides>> {
        sorted(self.runs(player).filter(|run| run.clone().count() > 1).map(|run| {
            let mut word: Vec<Sides> = run.map(|bit| self.sides(player.opponent(), bit)).collect();
            if word.iter().rev().lt(word.iter()) {
                word.reverse();
            }
            word
        }))
    }

    /// In how many ways the most dominoes, of both directions together, fit at once.
    pub(super) fn packings(self) -> u32 {
        maximum_packings(self.0.packed.cells(), self.0.packed.stride()).1
    }

    /// How many positions a move by each player can leave.
    ///
    /// Four cells hold a vertical and a horizontal domino in at most one way, so these are the
    /// pairs of moves less those that overlap.
    pub(super) fn two_moves(self) -> u32 {
        let overlaps = |bit| self.covers(Player::Left, bit) * self.covers(Player::Right, bit);
        self.move_counts().iter().product::<u32>()
            - self.0.packed.junctions().ones().map(overlaps).sum::<u32>()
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
