//! The bound from areas, as `docs/certificates.md` states it.

use super::cells::{Cell, Cells, HORIZONTAL, VERTICAL, step};
use crate::verify::ensure;
use crate::{Error, Result};

/// The areas of a witness, each by its first cell.
#[derive(Default)]
struct Areas {
    blocks: Vec<Cell>,
    pairs: Vec<Cell>,
    options: Vec<Cell>,
    /// The cells of the blocks and pairs.
    covered: Vec<Cell>,
}

fn block(first: Cell) -> [Cell; 4] {
    [(0, 0), (0, 1), (1, 0), (1, 1)].map(|offset| step(first, offset, 1))
}

fn pair(first: Cell) -> [Cell; 2] {
    [first, step(first, VERTICAL, 1)]
}

/// Whether a cell of `area` lies directly left or right of one of `others` outside it.
fn touches(area: &[Cell], others: &[Cell]) -> bool {
    let mut sides = area.iter().flat_map(|&cell| [-1, 1].map(|side| step(cell, HORIZONTAL, side)));
    sides.any(|cell| others.contains(&cell) && !area.contains(&cell))
}

impl Areas {
    /// Reads a letter for each cell, in reading order, that no earlier area covers.
    fn read(cells: &Cells, witness: &str) -> Result<Self> {
        let (mut areas, mut unread) = (Self::default(), cells.iter());
        for letter in witness.chars() {
            let cell = unread.find(|cell| !areas.covered.contains(cell));
            let cell = cell.ok_or_else(|| Error::input("the areas have too many letters"))?;
            let (firsts, area) = match letter {
                'p' => (&mut areas.blocks, &block(cell)[..]),
                'v' => (&mut areas.pairs, &pair(cell)[..]),
                'o' => (&mut areas.options, &[][..]),
                '.' => continue,
                _ => return Err(Error::input("the letters of areas are p, v, o and a full stop")),
            };
            let is_free = |&cell: &Cell| cells.has(cell) && !areas.covered.contains(&cell);
            ensure(area.iter().all(is_free), || "an area covers a cell that is not free")?;
            firsts.push(cell);
            areas.covered.extend(area);
        }
        Ok(areas)
    }

    fn check_blocks(&self, cells: &Cells) -> Result<()> {
        let in_blocks: Vec<Cell> = self.blocks.iter().copied().flat_map(block).collect();
        self.blocks.iter().try_for_each(|&first| {
            let is_wall = |side| !pair(step(first, HORIZONTAL, side)).iter().any(|&c| cells.has(c));
            ensure(is_wall(-1) || is_wall(2), || "a protective area is open on both sides")?;
            ensure(!touches(&block(first), &in_blocks), || "two protective areas touch")
        })
    }

    /// The weights of the options, largest first. `safe` holds the safe areas.
    fn option_weights(&self, cells: &Cells, mut safe: Vec<Cell>) -> Result<Vec<i32>> {
        let mut weights = Vec::new();
        for &option in &self.options {
            let owners = [step(option, VERTICAL, -2), step(option, VERTICAL, 1)];
            let owner = safe.iter().position(|first| owners.contains(first));
            safe.remove(
                owner.ok_or_else(|| Error::input("an option has no safe area of its own"))?,
            );
            ensure(!cells.is_sheltered(option, HORIZONTAL), || "an option is private")?;
            let is_apart = !touches(&[option], &self.covered) && !touches(&[option], &self.options);
            ensure(is_apart, || "an option touches an area or another option")?;
            let has = |times| cells.has(step(option, HORIZONTAL, times));
            weights.push(1 + i32::from(has(1) && !has(2)) + i32::from(has(-1) && !has(-2)));
        }
        weights.sort_unstable_by(|a, b| b.cmp(a));
        Ok(weights)
    }
}

/// The integer that the areas in `witness` show the board's value to be at least.
pub(super) fn bound(cells: &Cells, witness: &str) -> Result<i32> {
    let areas = Areas::read(cells, witness)?;
    areas.check_blocks(cells)?;
    let is_private = |cell: &Cell| cells.is_sheltered(*cell, HORIZONTAL);
    let (safe, vulnerable): (Vec<Cell>, Vec<Cell>) =
        areas.pairs.iter().partition(|&&first| pair(first).iter().all(is_private));

    // The vulnerable areas, and those with a private cell, by whether they touch another area.
    let (mut v, mut w) = ([0; 2], [0; 2]);
    for area in vulnerable.into_iter().map(pair) {
        let kind = usize::from(touches(&area, &areas.covered));
        v[kind] += 1;
        w[kind] += i32::from(area.iter().any(is_private));
    }
    let mut p = areas.blocks.len() as i32;
    if p % 2 == 1 {
        (p, v[1]) = (p - 1, v[1] + 2);
    }
    let e = i32::from(v[1] % 3 != 0 && v[0] % 2 == 1);
    let moves = safe.len() as i32 + p + v[1] / 3 + v[0] / 2 + e;

    let unused = cells.iter().filter(|cell| is_private(cell) && !areas.covered.contains(cell));
    let lost = unused.count() as i32 - e
        + (w[1] - v[1] / 3 + (v[1] - w[1]) / 3)
        + (w[0] - v[0] / 2 + (v[0] - w[0]) / 2)
        + areas.option_weights(cells, safe)?.iter().skip(1).step_by(2).sum::<i32>();
    let real = cells.packing(HORIZONTAL, |_| true).len() as i32;
    let room = (cells.iter().len() as i32 - 2 * moves - lost).div_euclid(2);
    Ok(moves - room.min(real - p))
}
