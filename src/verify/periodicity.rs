//! The periodicity of Sylver positions with gcd 2, as `docs/sylver-infinite.md` states it.
//!
//! The certificate settles the positions below some odd number, the *start*. From there the checker
//! works out every outcome for itself, one odd number at a time.

use std::collections::{BTreeMap, BTreeSet};

use super::ensure;
use super::proof::Proof;
use super::sylver::{Sums, Sylver};
use crate::Result;

/// A set of even numbers by what it lacks: bit `i` is set if 2·`i` is missing.
type Missing = u128;

/// The even members E of a position, and its odd members less the least of them, I.
type Shape = (Missing, Missing);

/// What is missing once 2·`by` is added to each member.
fn raised(set: Missing, by: usize) -> Missing {
    set << by | ((1 << by) - 1)
}

/// What is missing once any multiple of 2·`half` may be added to each member.
fn closed(set: Missing, half: usize) -> Missing {
    (half..128).step_by(half).fold(set, |closed, by| closed & raised(set, by))
}

/// Half of the largest missing number, or 0.
fn top(set: Missing) -> usize {
    set.checked_ilog2().unwrap_or(0) as usize
}

/// What each move leaves, but for the odd moves that wipe out I: a shape, and half of how far the
/// least odd member falls.
fn moves((evens, odds): Shape) -> impl Iterator<Item = (Shape, usize)> {
    let gaps = move |set: Missing| (1..=top(set)).filter(move |half| set >> half & 1 == 1);
    let even = gaps(evens).map(move |half| ((closed(evens, half), closed(odds, half)), 0));
    let above = gaps(odds).map(move |half| ((evens, odds & raised(evens, half)), 0));
    let below = (1..=top(evens)).map(move |half| ((evens, evens & raised(odds, half)), half));
    even.chain(above).chain(below)
}

/// The most steps back that any move can look at this shape.
fn depth((evens, odds): Shape) -> usize {
    if evens == odds { top(evens) } else { (evens ^ odds).trailing_zeros() as usize }
}

/// The outcomes of the shapes that matter, as the least odd member rises.
struct Recurrence {
    /// The least odd member that comes next.
    next: usize,
    /// Ascending, so that a move which keeps the least odd member leads to an earlier shape.
    shapes: Vec<Shape>,
    /// For each shape, bit `k` tells whether it is lost at `next` − 2`k`.
    lost: Vec<u128>,
    /// For each shape, its [`moves`] by index, but for those to an E that a small odd move wins.
    moves: Vec<Vec<(usize, usize)>>,
    /// The shapes of each E that no small odd move wins, if even moves reach it through such E.
    live: Vec<usize>,
}

impl Recurrence {
    /// Reads, for the even part `root`, the outcomes that come before `start`.
    fn read(
        modulus: usize,
        root: Missing,
        start: usize,
        proof: &mut Proof<Sylver>,
    ) -> Result<Self> {
        ensure(start % 2 == 1 && start > 3 * top(root) + 1, || {
            format!("the start must be odd and above {}", 3 * top(root) + 1)
        })?;
        let mut history = BTreeMap::new();
        let mut unread = BTreeSet::from([(root, root)]);
        'shapes: while let Some(shape @ (evens, odds)) = unread.pop_last() {
            let mut is_lost = |odd| proof.is_lost(&position(modulus, shape, odd));
            if evens == odds {
                for odd in (3..start - 2 * top(evens)).step_by(2) {
                    if is_lost(odd)? {
                        continue 'shapes;
                    }
                }
            } else if !history.contains_key(&(evens, evens)) {
                continue;
            }
            let mut lost = 0;
            for back in 1..=depth(shape) {
                lost |= u128::from(is_lost(start - 2 * back)?) << back;
            }
            history.insert(shape, lost);
            unread.extend(moves(shape).filter(|&(_, back)| back == 0).map(|(left, _)| left));
            proof.words.hold(256 + 48 * top(evens))?;
        }
        let (shapes, lost): (Vec<Shape>, _) = history.into_iter().unzip();
        let index = |(left, back)| Some((shapes.binary_search(&left).ok()?, back));
        let moves = shapes.iter().map(|&shape| moves(shape).filter_map(index).collect()).collect();
        Ok(Self { next: start, live: (0..shapes.len()).collect(), shapes, lost, moves })
    }

    /// Works out the outcomes at `next`.
    fn work_out(&mut self) {
        for &shape in &self.live {
            let wins = |&(left, back): &(usize, usize)| self.lost[left] >> back & 1 == 1;
            let is_lost = !self.moves[shape].iter().any(wins);
            self.lost[shape] |= u128::from(is_lost);
        }
    }

    /// Goes on to the next odd number, and flags each E whose winner has thereby become small.
    fn advance(&mut self) {
        let mut flagged = Vec::new();
        for &shape in &self.live {
            let (evens, odds) = self.shapes[shape];
            if evens == odds && self.lost[shape] >> top(evens) & 1 == 1 {
                flagged.push(evens);
            }
            self.lost[shape] <<= 1;
        }
        self.next += 2;
        if !flagged.is_empty() {
            self.drop_flagged(&flagged);
        }
    }

    /// Every shape of a flagged E is won from now on, and what only they lead to matters no more.
    fn drop_flagged(&mut self, flagged: &[Missing]) {
        let mut is_reached = vec![false; self.shapes.len()];
        is_reached[self.shapes.len() - 1] = true;
        for &shape in self.live.iter().rev() {
            is_reached[shape] &= !flagged.contains(&self.shapes[shape].0);
            if is_reached[shape] {
                self.moves[shape].iter().for_each(|&(left, _)| is_reached[left] = true);
            } else {
                self.lost[shape] = 0;
            }
        }
        self.live.retain(|&shape| is_reached[shape]);
    }

    fn run_to(&mut self, odd: usize, proof: &mut Proof<Sylver>) -> Result<()> {
        ensure(odd % 2 == 1 && odd >= self.next, || format!("{odd} is even or comes too early"))?;
        while self.next < odd && !self.live.is_empty() {
            proof.words.hold(0)?;
            self.work_out();
            self.advance();
        }
        ensure(!self.live.is_empty(), || "an odd move wins the even part")
    }

    /// All that later outcomes depend on.
    fn state(&self) -> Vec<(usize, u128)> {
        let recent = |shape: usize| self.lost[shape] << (127 - depth(self.shapes[shape]));
        self.live.iter().map(|&shape| (shape, recent(shape))).collect()
    }
}

/// What the even numbers from `from` on, less `from`, lack in `position`.
fn missing(position: &Sums, from: usize) -> Missing {
    (0..128).filter(|half| !position.holds(from + 2 * half)).map(|half| 1 << half).sum()
}

/// The even members of `position`.
fn even_part(position: &Sums) -> Result<Missing> {
    let modulus = position.modulus();
    ensure(modulus.is_multiple_of(2), || "the root's smallest generator is odd")?;
    let is_narrow = (256..256 + modulus).step_by(2).all(|even| position.holds(even));
    ensure(is_narrow, || "an even number above 254 is missing")?;
    Ok(missing(position, 0))
}

/// The position that `shape` generates with this least odd member, and the root's `modulus`.
fn position(modulus: usize, (evens, odds): Shape, odd: usize) -> Sums {
    let members = |set: Missing| (0..256).filter(move |&half| half > 127 || set >> half & 1 == 0);
    let numbers = members(evens).map(|half| 2 * half).chain(members(odds).map(|i| odd + 2 * i));
    numbers.fold(
        Sums::multiples_of(modulus),
        |sums, n| if sums.holds(n) { sums } else { sums.with(n) },
    )
}

/// Checks that a state repeats before any odd move has won `position`.
pub(super) fn check_odd_moves_lose(position: &Sums, proof: &mut Proof<Sylver>) -> Result<()> {
    ensure(position.gcd() == 2, || "the gcd is not 2")?;
    let (start, first, again) =
        (proof.words.number()?, proof.words.number()?, proof.words.number()?);
    let mut recurrence = Recurrence::read(position.modulus(), even_part(position)?, start, proof)?;
    recurrence.run_to(first, proof)?;
    let state = recurrence.state();
    recurrence.run_to(again, proof)?;
    ensure(again > first && recurrence.state() == state, || {
        format!("the state at {first} does not come again at {again}")
    })?;
    // An odd move that won lately has not yet flagged the root, whose shape is the last.
    ensure(state.last().is_some_and(|&(_, lost)| lost == 0), || "an odd move wins")
}

/// Checks that the recurrence finds `position`, which has odd members, to be lost.
pub(super) fn check_shape_is_lost(position: &Sums, proof: &mut Proof<Sylver>) -> Result<()> {
    let (evens, start) = (even_part(position)?, proof.words.number()?);
    let odd = position.least_odd().unwrap_or(0);
    let mut recurrence = Recurrence::read(position.modulus(), evens, start, proof)?;
    recurrence.run_to(odd, proof)?;
    recurrence.work_out();
    let shape = recurrence.shapes.binary_search(&(evens, missing(position, odd)));
    ensure(shape.is_ok_and(|shape| recurrence.lost[shape] & 1 == 1), || "its shape is won")
}
