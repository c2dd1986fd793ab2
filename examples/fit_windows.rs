//! Fits the weights from which the Domineering solver estimates a position's stop, by
//! temporal-difference learning on games against itself. They order moves, and decide no result.
//!
//! ```sh
//! cargo run --release --example fit_windows > src/games/domineering/knowledge/windows.bin
//! ```
//!
//! The estimate is for the player who has just moved, and who plays vertically. It is half of her
//! real moves less his, less an eighth, plus a weight for each 4×4 window that meets the board. Each
//! weight has a part that the 3×3 windows within share, so that rare patterns learn from common ones.

use std::io::{Write, stdout};

use lastmove::bits::Bits;
use lastmove::games::domineering::{Board, Cell, Evaluator};
use lastmove::run::Run;
use lastmove::values::Values;

const GAMES: u64 = 1_500_000;

/// A board is a `u128` with rows of this length.
const SIDE: u32 = 10;

/// A game ends with its exact stop once no region has more cells.
const EXACT_CELLS: u32 = 14;

/// The first rate of learning, which falls to nearly 0.
const RATE: f32 = 0.0005;

/// The share of a target that comes from the rest of the game, and not from the next estimate.
const LAMBDA: f32 = 0.3;

/// A weight of 1 in the file, which holds little-endian 16-bit integers.
const UNIT: f32 = 4096.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut model = Model { small: Windows::new(), large: Windows::new() };
    // A fresh context for each part keeps the exact values from filling the memory.
    for part in 0..GAMES / 50_000 {
        let values = Values::new(&Run::new());
        let evaluator = Evaluator::new(&values);
        for game in part * 50_000..(part + 1) * 50_000 {
            let (turns, [own, opposite]) = model.play(game);
            let cells = own.ones().map(|bit| Cell::new((bit / SIDE) as _, (bit % SIDE) as _));
            let board = Board::new(SIDE as usize, SIDE as usize, cells)?;
            let mut stop = values.stops(evaluator.value(&board)?).0.to_f64() as f32;
            let rate = RATE * (1.0 - game as f32 / GAMES as f32).max(0.02);
            model.learn(opposite, -stop, rate);
            for Turn { opposite, best, was_best } in turns.into_iter().rev() {
                stop = if was_best { (1.0 - LAMBDA) * best - LAMBDA * stop } else { best };
                model.learn(opposite, -stop, rate);
            }
        }
    }
    let weights = (0..1 << 16).map(|pattern| (model.weight(pattern) * UNIT).round() as i16);
    Ok(stdout().write_all(&Vec::from_iter(weights.flat_map(i16::to_le_bytes)))?)
}

/// One move of a game.
struct Turn {
    /// The position before it, as the player who has just moved sees it.
    opposite: u128,
    /// The mover's best estimate, and whether she took a move that good.
    best: f32,
    was_best: bool,
}

struct Model {
    small: Windows<3>,
    large: Windows<4>,
}

impl Model {
    /// Plays game number `game` until its regions are small. Returns the last position too, as the
    /// player to move sees it and as the other does.
    fn play(&self, game: u64) -> (Vec<Turn>, [u128; 2]) {
        let mut draws =
            (0..).map(|draw| xxhash_rust::xxh3::xxh3_64_with_seed(&game.to_le_bytes(), draw));
        let mut below = |end: u32| (draws.next().unwrap_or(0) % u64::from(end)) as u32;
        let (rows, columns) = (6 + below(5), 6 + below(5));
        let mut own = (0..rows).fold(0, |cells, row| cells | u128::below(columns) << (row * SIDE));
        for _ in 0..if below(3) == 0 { below(8) } else { 0 } {
            own = own.without(below(SIDE * SIDE));
        }
        let (mut turns, usual_noise) = (Vec::new(), [0.1, 0.3, 0.6][below(3) as usize]);
        while has_large_region(own) {
            let (small, large) = (Windows::<3>::patterns(own), Windows::<4>::patterns(own));
            let before = self.small.sum(&small) + self.large.sum(&large);
            let noise = if below(12) == 0 { 3.0 } else { usual_noise };
            let (mut best, mut chosen) = (f32::MIN, (f32::MIN, 0.0, own));
            for top in (own & own >> SIDE).ones() {
                let after = own.without(top).without(top + SIDE);
                let gain = self.small.gain(&small, top) + self.large.gain(&large, top);
                let estimate = before + gain + counted(after);
                let noisy = estimate + noise * below(1000) as f32 / 1000.0;
                best = best.max(estimate);
                if noisy > chosen.0 {
                    chosen = (noisy, estimate, after);
                }
            }
            turns.push(Turn { opposite: transposed(own), best, was_best: best - chosen.1 < 0.02 });
            own = transposed(chosen.2);
        }
        (turns, [own, transposed(own)])
    }

    /// Moves the estimate of `cells` towards `target`.
    fn learn(&mut self, cells: u128, target: f32, rate: f32) {
        let (small, large) = (Windows::<3>::patterns(cells), Windows::<4>::patterns(cells));
        let error = target - self.small.sum(&small) - self.large.sum(&large) - counted(cells);
        self.small.raise(&small, 0.15 * rate * error);
        self.large.raise(&large, rate * error);
    }

    /// The whole weight of a 4×4 window. Each 3×3 window lies in four of those.
    fn weight(&self, pattern: usize) -> f32 {
        let part = |corner: usize| {
            let rows = (0..3).map(|row| (pattern >> (corner + 4 * row) & 7) << (3 * row));
            self.small.weights[rows.sum::<usize>()]
        };
        self.large.weights[pattern] + [0, 1, 4, 5].map(part).iter().sum::<f32>() / 4.0
    }
}

/// The empty cells of each window, by its bottom right corner, in reading order from the lowest bit.
type Patterns = [[u16; SIDE as usize + 3]; SIDE as usize + 3];

/// A weight for each pattern of `N`×`N` cells, the same for its reflections.
struct Windows<const N: usize> {
    weights: Vec<f32>,
    reflections: Vec<[u16; 4]>,
}

impl<const N: usize> Windows<N> {
    fn new() -> Self {
        let last = N as u32 - 1;
        let reflected = |pattern: u64, [row, column]: [u32; 2]| {
            let image = |bit: u32| {
                (bit / N as u32).abs_diff(row) * N as u32 + (bit % N as u32).abs_diff(column)
            };
            pattern.ones().map(|bit| 1 << image(bit)).sum()
        };
        let corners = [[0, 0], [0, last], [last, 0], [last, last]];
        let reflections = (0..1 << (N * N)).map(|pattern| corners.map(|at| reflected(pattern, at)));
        Self { weights: vec![0.0; 1 << (N * N)], reflections: reflections.collect() }
    }

    fn patterns(cells: u128) -> Patterns {
        let (mut patterns, mut line) = (Patterns::default(), [0; SIDE as usize + 3]);
        for (row, patterns) in (0..).zip(&mut patterns) {
            let bits = (cells >> (row * SIDE) & u128::below(SIDE)) as u32;
            for (column, pattern) in line.iter_mut().enumerate() {
                let lowest_row = (bits << (N - 1) >> column) as u16 & ((1 << N) - 1);
                *pattern = *pattern >> N | lowest_row << (N * N - N);
            }
            *patterns = line;
        }
        patterns
    }

    fn sum(&self, patterns: &Patterns) -> f32 {
        patterns.as_flattened().iter().map(|&pattern| self.weights[usize::from(pattern)]).sum()
    }

    /// What a vertical domino at `top` adds to the sum.
    fn gain(&self, patterns: &Patterns, top: u32) -> f32 {
        let mut gain = 0.0;
        for down in 0..=N {
            let covered = (1 | 1 << N) << (N * (N - down) + N - 1) >> N & ((1 << (N * N)) - 1);
            let line = &patterns[(top / SIDE) as usize + down][(top % SIDE) as usize..][..N];
            for (right, pattern) in line.iter().map(|&pattern| usize::from(pattern)).enumerate() {
                gain += self.weights[pattern ^ covered >> right] - self.weights[pattern];
            }
        }
        gain
    }

    /// A window without an empty cell stays at 0. The open one is so common that it moves slowly.
    fn raise(&mut self, patterns: &Patterns, step: f32) {
        for &pattern in patterns.as_flattened().iter().filter(|&&pattern| pattern != 0) {
            let is_open = pattern.count_ones() as usize == N * N;
            for image in self.reflections[usize::from(pattern)] {
                self.weights[usize::from(image)] += if is_open { 0.2 * step } else { step };
            }
        }
    }
}

/// The cells outside the last column.
const INNER: u128 = ((1 << (SIDE * SIDE)) - 1) / ((1 << SIDE) - 1) * ((1 << (SIDE - 1)) - 1);

/// The part of the estimate that is not fitted.
fn counted(cells: u128) -> f32 {
    let real_moves = |mut moves: u128, step: u32| {
        let mut count = 0;
        while moves != 0 {
            let firsts = moves & !(moves << step);
            (moves, count) = (moves & !(firsts | firsts << step), count + firsts.count());
        }
        count as f32
    };
    let hers = real_moves(cells & cells >> SIDE, SIDE);
    (hers - real_moves(cells & cells >> 1 & INNER, 1)) / 2.0 - 0.125
}

fn transposed(cells: u128) -> u128 {
    cells.ones().map(|bit| u128::single(bit % SIDE * SIDE + bit / SIDE)).sum()
}

fn has_large_region(mut cells: u128) -> bool {
    let (mut region, mut grown) = (0, 0_u128);
    while cells.count() > EXACT_CELLS && grown.count() <= EXACT_CELLS {
        if grown == region {
            cells ^= region;
            grown = cells & cells.wrapping_neg();
        }
        region = grown;
        let beside = (region & INNER) << 1 | region >> 1 & INNER;
        grown = cells & (region | beside | region << SIDE | region >> SIDE);
    }
    grown.count() > EXACT_CELLS
}
