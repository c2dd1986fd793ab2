//! The bound from areas against exact values, on boards with room for several options.
//!
//! Options count only from the second on, and each needs a safe area, so neither small boards nor
//! uniformly random ones try their term of the formula.

use lastmove::games::domineering::Evaluator;
use lastmove::values::Values;

use crate::common::{Random, seeded};
use crate::files::*;

type Cell = (usize, usize);

struct Board(Vec<Vec<bool>>);

impl Board {
    /// A random board in which some pairs of cells are walled in at both sides, with a cell above
    /// or below them that could be an option.
    fn random(random: &mut Random) -> Self {
        let mut below = |bound: usize| random.below(bound as u64) as usize;
        let (rows, columns, sparseness) = (3 + below(4), 4 + below(4), 3 + below(6));
        let mut row = |_| (0..columns).map(|_| below(sparseness) > 0).collect();
        let mut grid: Vec<Vec<bool>> = (0..rows).map(&mut row).collect();
        for _ in 0..3 + below(4) {
            let (top, column) = (below(rows - 2), below(columns));
            let option = top + 2 * below(2);
            for (row, cells) in grid.iter_mut().enumerate().skip(top).take(3) {
                if row != option {
                    cells[column.saturating_sub(1)..columns.min(column + 2)].fill(false);
                }
                cells[column] = true;
            }
        }
        Self(grid)
    }

    fn has(&self, (row, column): Cell) -> bool {
        self.0.get(row).and_then(|cells| cells.get(column)) == Some(&true)
    }

    /// The cells that have a neighbour, in reading order.
    fn cells(&self) -> Vec<Cell> {
        let all = (0..self.0.len()).flat_map(|r| (0..self.0[0].len()).map(move |c| (r, c)));
        let around =
            |(r, c): Cell| [(r + 1, c), (r, c + 1), (r.wrapping_sub(1), c), (r, c.wrapping_sub(1))];
        all.filter(|&cell| self.has(cell) && around(cell).iter().any(|&n| self.has(n))).collect()
    }

    /// The grid, and under it dominoes apart that add `integer` to its value. Those of Left's have
    /// the witness that is returned.
    fn plus(&self, integer: i32) -> (String, String) {
        let (count, width) = (integer.unsigned_abs() as usize, self.0[0].len());
        let text = |cells: &Vec<bool>| cells.iter().map(|&is| if is { '.' } else { '#' }).collect();
        let mut rows: Vec<String> = self.0.iter().map(text).collect();
        let domino: &[&str] = if integer < 0 { &["", ".."] } else { &["", ".", "."] };
        rows.extend(domino.repeat(count).iter().map(|row| format!("{row:#<width$}")));
        (rows.join("|"), "v".repeat(if integer < 0 { 0 } else { count }))
    }

    /// Whether the checker accepts `letters` as proof that the board is worth `bound` or more.
    /// If not, the bound that it found instead, unless it found the areas illegal.
    fn check(&self, letters: &str, bound: i32) -> Result<(), Option<i32>> {
        let (grid, more) = self.plus(-bound);
        let claim =
            format!("position {grid}\nfirst right\noutcome left\n+\nbound a{letters}{more}");
        let text = sealed(&format!("lastmove certificate 1\ngame domineering\n{claim}\n"));
        let Some(fault) = check(text).fault else { return Ok(()) };
        let fault = fault.to_string();
        let found = fault.split_once("is worth ").and_then(|(_, rest)| rest.split_once(' '));
        Err(found.map(|(number, _)| number.parse::<i32>().unwrap() + bound))
    }

    /// The bound that `letters` give, if they are legal.
    fn bound(&self, letters: &str) -> Option<i32> {
        self.check(letters, self.cells().len() as i32 / 2 + 1).unwrap_err()
    }

    /// The witness in which each cell has its `wishes` letter, unless an earlier area covers it.
    fn letters(&self, wishes: &[char]) -> String {
        let (mut covered, mut letters) = (Vec::new(), String::new());
        for ((r, c), &wish) in self.cells().into_iter().zip(wishes) {
            if !covered.contains(&(r, c)) {
                let others = [(r + 1, c), (r, c + 1), (r + 1, c + 1)];
                covered.extend(
                    &others[..match wish {
                        'p' => 3,
                        'v' => 1,
                        _ => 0,
                    }],
                );
                letters.push(wish);
            }
        }
        letters
    }

    /// Legal witnesses with their bounds, from a random walk that seldom lowers the bound.
    /// It starts from the safe areas, so that there can be options.
    fn witnesses(&self, random: &mut Random) -> Vec<(String, i32)> {
        let is_private = |(r, c): Cell| {
            self.has((r, c)) && !self.has((r, c + 1)) && !self.has((r, c.wrapping_sub(1)))
        };
        let safe = |(r, c)| if is_private((r, c)) && is_private((r + 1, c)) { 'v' } else { '.' };
        let mut wishes: Vec<char> = self.cells().into_iter().map(safe).collect();
        let mut found = vec![(self.letters(&wishes), self.bound(&self.letters(&wishes)).unwrap())];
        for _ in 0..8 * wishes.len() {
            let mut changed = wishes.clone();
            changed[random.below(wishes.len() as u64) as usize] =
                ['o', 'o', 'o', 'v', 'v', 'p', '.'][random.below(7) as usize];
            let (letters, last) = (self.letters(&changed), &found[found.len() - 1]);
            let options = |letters: &str| letters.matches('o').count();
            if letters != last.0
                && let Some(bound) = self.bound(&letters)
                && ((bound, options(&letters)) >= (last.1, options(&last.0))
                    || random.below(10) == 0)
            {
                wishes = changed;
                found.push((letters, bound));
            }
        }
        found
    }
}

#[test]
fn no_witness_with_options_gives_more_than_the_value() {
    let (mut random, boards) = (Random::new(12), seeded(400).cases);
    let (mut decided, mut sharp) = (0, 0);
    for _ in 0..boards {
        let board = Board::random(&mut random);
        let (grid, values) = (board.plus(0).0, Values::new(&one_thread()));
        let value = Evaluator::new(&values).value(&grid.parse().unwrap()).unwrap();
        let is_worth =
            |bound: i32| values.le(values.integer(bound.into()).unwrap(), value).unwrap();
        let (mut is_decided, mut is_sharp) = (false, false);
        for (letters, bound) in board.witnesses(&mut random) {
            assert!(is_worth(bound), "a{letters} makes '{grid}' worth {bound}");
            assert_eq!(board.check(&letters, bound), Ok(()), "a{letters} on '{grid}'");
            if board.check(&letters.replace('o', "."), bound).is_err() {
                is_decided = true;
                is_sharp |= !is_worth(bound + 1);
            }
        }
        decided += u32::from(is_decided);
        sharp += u32::from(is_sharp);
    }
    println!("of {boards} boards, options decided {decided}, and {sharp} of those sharply");
    assert!(decided > boards / 5, "options decided acceptance on only {decided} boards");
    assert!(sharp > boards / 10, "they gave the best possible bound on only {sharp} boards");
}
