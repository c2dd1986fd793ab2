//! Exact values of small boards, by the definitions of Conway's theory.

use std::collections::HashMap;
use std::sync::Arc;

use super::cells::{Cell, Cells, HORIZONTAL, VERTICAL};
use crate::Result;
use crate::verify::ensure;
use crate::verify::words::Words;

/// The limit on the cells of a region, whose value takes exponential time.
const MOST_REGION_CELLS: usize = 64;

/// A game, by its index.
pub(super) type Value = u32;

/// Left's options and Right's, each ascending.
type Options = Arc<[Vec<Value>; 2]>;

type Map<K, V> = HashMap<K, V, ahash::RandomState>;

/// The games met so far, and what is known of them.
#[derive(Default)]
pub(super) struct Values {
    options: Vec<Options>,
    games: Map<Options, Value>,
    at_most: Map<(Value, Value), bool>,
    sums: Map<(Value, Value), Value>,
    negatives: Map<Value, Value>,
    boards: Map<Cells, Value>,
    reported_bytes: usize,
}

impl Values {
    /// Tells `words` roughly how much memory has been added.
    pub(super) fn report(&mut self, words: &mut Words) -> Result<()> {
        let entries = self.at_most.capacity() + self.sums.capacity() + self.negatives.capacity();
        let bytes = 24 * entries + 200 * (self.options.len() + self.boards.len());
        words.hold(bytes - std::mem::replace(&mut self.reported_bytes, bytes))
    }

    pub(super) fn game(&mut self, mut options: [Vec<Value>; 2]) -> Value {
        for side in &mut options {
            side.sort_unstable();
            side.dedup();
        }
        *self.games.entry(Arc::new(options)).or_insert_with_key(|options| {
            self.options.push(Arc::clone(options));
            self.options.len() as Value - 1
        })
    }

    fn options(&self, game: Value) -> Options {
        Arc::clone(&self.options[game as usize])
    }

    /// Whether g ≤ h: no Left option of g is at least h, and no Right option of h is at most g.
    pub(super) fn le(&mut self, g: Value, h: Value) -> bool {
        if let Some(&known) = self.at_most.get(&(g, h)) {
            return known;
        }
        let holds = !self.options(g)[0].iter().any(|&left| self.le(h, left))
            && !self.options(h)[1].iter().any(|&right| self.le(right, g));
        self.at_most.insert((g, h), holds);
        holds
    }

    /// Whether `side`, which is 0 for Left, likes `g` at least as much as `h`.
    fn prefers(&mut self, side: usize, g: Value, h: Value) -> bool {
        if side == 0 { self.le(h, g) } else { self.le(g, h) }
    }

    /// The simplest form of a game: dominated options go, and reversible ones are bypassed.
    fn simplest(&mut self, options: [Vec<Value>; 2]) -> Value {
        let undominated = std::array::from_fn(|side| {
            let mut kept: Vec<Value> = Vec::new();
            for &option in &options[side] {
                if !kept.iter().any(|&other| self.prefers(side, other, option)) {
                    kept.retain(|&other| !self.prefers(side, option, other));
                    kept.push(option);
                }
            }
            kept
        });
        let game = self.game(undominated);
        let mut options = (*self.options(game)).clone();
        for side in 0..2 {
            for index in 0..options[side].len() {
                let replies = &self.options(options[side][index])[1 - side];
                if let Some(&reply) = replies.iter().find(|&&r| self.prefers(side, game, r)) {
                    options[side].splice(index..=index, self.options(reply)[side].clone());
                    return self.simplest(options);
                }
            }
        }
        game
    }

    pub(super) fn integer(&mut self, number: usize) -> Value {
        let zero = self.game(Default::default());
        (0..number).fold(zero, |less, _| self.game([vec![less], Vec::new()]))
    }

    pub(super) fn negative(&mut self, game: Value) -> Value {
        if let Some(&known) = self.negatives.get(&game) {
            return known;
        }
        let options = self.options(game);
        let swapped = [1, 0].map(|side| options[side].iter().map(|&o| self.negative(o)).collect());
        let negative = self.game(swapped);
        *self.negatives.entry(game).or_insert(negative)
    }

    pub(super) fn sum(&mut self, g: Value, h: Value) -> Value {
        let (g, h) = (g.min(h), g.max(h));
        if let Some(&known) = self.sums.get(&(g, h)) {
            return known;
        }
        let (of_g, of_h) = (self.options(g), self.options(h));
        let options = [0, 1].map(|side| {
            let in_g = of_g[side].iter().map(|&option| (option, h));
            let in_h = of_h[side].iter().map(|&option| (g, option));
            in_g.chain(in_h).map(|(g, h)| self.sum(g, h)).collect()
        });
        let sum = self.simplest(options);
        *self.sums.entry((g, h)).or_insert(sum)
    }

    /// Whether Left wins the sum of two games. Comparing one with the negative of the other spares
    /// working out the sum.
    pub(super) fn left_wins(&mut self, halves: [Value; 2], left_starts: bool) -> bool {
        let (g, h) = (halves[0], self.negative(halves[1]));
        if left_starts { !self.le(g, h) } else { self.le(h, g) }
    }

    /// The value of a board: the sum of its regions'.
    pub(super) fn of_board(&mut self, cells: &Cells, words: &mut Words) -> Result<Value> {
        if let Some(&known) = self.boards.get(cells) {
            return Ok(known);
        }
        self.report(words)?;
        let (regions, mut value) = (cells.regions(), self.integer(0));
        if regions == [cells.identity()] {
            ensure(cells.iter().len() <= MOST_REGION_CELLS, || "a region has too many cells")?;
            value = match self.by_bridge(cells, words)? {
                Some(sum) => sum,
                None => self.by_options(cells, words)?,
            };
        } else {
            for region in regions {
                let more = self.of_board(&region.identity(), words)?;
                value = self.sum(value, more);
            }
        }
        self.boards.insert(cells.clone(), value);
        Ok(value)
    }

    fn by_options(&mut self, region: &Cells, words: &mut Words) -> Result<Value> {
        let mut options = [Vec::new(), Vec::new()];
        for (side, direction) in options.iter_mut().zip([VERTICAL, HORIZONTAL]) {
            for cell in region.moves(direction) {
                side.push(self.of_board(&region.play(cell, direction), words)?);
            }
        }
        Ok(self.simplest(options))
    }

    /// The value of a region that is a sum by Conway's theorem on bridges, if it is one.
    ///
    /// Let a cell that only one player can cover join two arms, A and B, which with it are A⁺ and B⁺.
    /// That player can only lose if it is cut off A, and only gain if each arm has a copy of it. So
    /// the region lies between A + B⁺ and A⁺ + B⁺, which are equal if A = A⁺.
    fn by_bridge(&mut self, region: &Cells, words: &mut Words) -> Result<Option<Value>> {
        let is_one_players = |&cell: &Cell| {
            region.is_sheltered(cell, VERTICAL) || region.is_sheltered(cell, HORIZONTAL)
        };
        for bridge in region.iter().filter(is_one_players) {
            let mut arms = Cells::new(region.iter().filter(|&cell| cell != bridge)).regions();
            arms.sort_by_key(|arm| arm.iter().len());
            let [a, b] = &arms[..] else { continue };
            let longer = |arm: &Cells| Cells::new(arm.iter().chain([bridge]));
            let of_a = self.of_board(a, words)?;
            if of_a == self.of_board(&longer(a), words)? {
                let of_longer_b = self.of_board(&longer(b), words)?;
                return Ok(Some(self.sum(of_a, of_longer_b)));
            }
        }
        Ok(None)
    }
}
