//! The outcome of every shape at each odd number in turn, until the state repeats.
//!
//! Few shapes are lost, so this is a retrograde analysis: the work goes from those to the shapes
//! that can move to them. A ring buffer of bit rows, one for each odd number within reach, holds
//! the shapes already known to be won. A step reads one row in ascending order: a shape that
//! nothing has marked is lost, and marks all that can move to it, in this row or a later one.

use std::collections::VecDeque;
use std::ops::Range;

use super::shape::{self, EvenPart, Gaps, Seed, ShapeMove};
use crate::Halt;
use crate::bits::Bits;
use crate::run::{Reservation, Run};

/// The memory for one shape while the moves are indexed, not counting the moves.
pub(super) const SHAPE_BYTES: u64 = 96;

/// The most shapes whose marks fit in 32 bits.
pub(super) const MOST_SHAPES: usize = 1 << 24;

/// A state that comes at two odd numbers, so that the outcomes from the first on repeat for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RepeatedState {
    pub(super) first: u32,
    pub(super) again: u32,
}

/// What the recurrence keeps of an even part.
struct EvenPartState {
    /// The numbers of its shapes, of which (E, E) is the last.
    shapes: Range<u32>,
    /// The largest even gap.
    reach: u32,
    children: Vec<usize>,
    /// The least odd move that wins the even part.
    winner: Option<u32>,
    /// Whether it is not flagged, and even moves reach it through such even parts.
    is_live: bool,
}

/// The outcomes of a position of gcd 2 plus each odd number.
pub(super) struct Recurrence {
    start: u32,
    /// The odd number whose outcomes come next.
    next: u32,
    /// The root's even part is the last.
    part_states: Vec<EvenPartState>,
    /// The least odd move that wins the root.
    winner: Option<u32>,
    root_moves: Vec<(ShapeMove, u32)>,
    /// The moves that leave shape `s` are `marks[firsts[s]..firsts[s + 1]]`. Each is the bit that it
    /// sets, counted round the ring from the present row.
    firsts: Vec<usize>,
    marks: Vec<u32>,
    ring: Vec<u64>,
    /// The shapes that count as won without a mark. Its length is that of a row.
    excluded: Vec<u64>,
    /// The lost shapes at `next` − 2, `next` − 4, …, ascending: one list for each row of the ring.
    history: VecDeque<Vec<u32>>,
    /// The history at some earlier odd number, and the number at which to take it anew, as in
    /// Brent's cycle detection.
    snapshot: (u32, VecDeque<Vec<u32>>),
    renew_at: u32,
    repeat: Option<RepeatedState>,
    /// The marks set and the words read so far.
    work: u64,
    _memory: Reservation,
}

impl Recurrence {
    pub(super) fn new(seed: Seed, run: &Run) -> Result<Self, Halt> {
        let shapes: usize = seed.even_parts.iter().map(|(_, ideals)| ideals.len()).sum();
        let mut memory = run.reserve(shapes as u64 * SHAPE_BYTES)?;
        let (even_parts, part_states) = number(&seed.even_parts);
        let rows = part_states.last().map_or(0, |root| root.reach / 2) as usize + 1;
        let row_words = shapes / 64 + 1;

        // A counting sort of the moves by what they leave.
        let mut firsts = vec![0; shapes + 1];
        visit_all_moves(&even_parts, run, |_, _, left| firsts[left as usize] += 1)?;
        (1..=shapes).for_each(|shape| firsts[shape] += firsts[shape - 1]);
        memory.resize(shapes as u64 * SHAPE_BYTES + 4 * firsts[shapes] as u64)?;
        let mut marks = vec![0; firsts[shapes]];
        visit_all_moves(&even_parts, run, |from, mv, left| {
            firsts[left as usize] -= 1;
            marks[firsts[left as usize]] = mv.lag() * 64 * row_words as u32 + from;
        })?;

        let mut root_moves = Vec::new();
        if let Some(root) = even_parts.last() {
            root.visit_moves(root.evens, &even_parts, |mv, left| root_moves.push((mv, left)));
        }
        let mut recurrence = Self {
            start: seed.start,
            next: seed.start,
            part_states,
            winner: seed.winner,
            root_moves,
            firsts,
            marks,
            ring: vec![0; rows * row_words],
            excluded: vec![0; row_words],
            history: vec![Vec::new(); rows].into(),
            snapshot: (0, VecDeque::new()),
            renew_at: seed.start,
            repeat: None,
            work: 0,
            _memory: memory,
        };
        recurrence.excluded[row_words - 1] = u64::MAX << (shapes % 64);
        recurrence.enter_seed(&seed, &even_parts);
        Ok(recurrence)
    }

    /// Enters the outcomes below the start.
    fn enter_seed(&mut self, seed: &Seed, even_parts: &[EvenPart]) {
        let row_bits = 64 * self.excluded.len();
        for &(shape, odd) in seed.lost.iter().rev() {
            let even_part = even_parts.partition_point(|even_part| even_part.evens < shape.evens);
            let number = even_parts[even_part].numbers[&shape.odds] as usize;
            let lag = (seed.start - odd) as usize / 2;
            self.history[lag - 1].push(number as u32);
            if shape.evens == shape.odds {
                self.part_states[even_part].winner.get_or_insert(odd);
            }
            let marks = &self.marks[self.firsts[number]..self.firsts[number + 1]];
            for bit in marks.iter().filter_map(|&mark| (mark as usize).checked_sub(lag * row_bits))
            {
                self.ring[bit / 64] |= 1 << (bit % 64);
            }
        }
    }

    /// The odd number at which the recurrence began.
    pub(super) fn start(&self) -> u32 {
        self.start
    }

    /// The repeating state, once it is found.
    pub(super) fn repeat(&self) -> Option<RepeatedState> {
        self.repeat
    }

    /// A measure of the time taken so far.
    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// A move that wins the root plus `odd`, which may not lie below any number asked about before.
    pub(super) fn winning_move(&mut self, odd: u32, run: &Run) -> Result<Option<u32>, Halt> {
        while self.next <= odd && self.flag_even_parts() {
            run.check()?;
            self.look_for_repeat();
            self.step();
        }
        if self.next <= odd {
            return Ok(self.winner);
        }
        let wins = |&&(mv, left): &&(ShapeMove, u32)| {
            self.history[mv.lag() as usize].binary_search(&left).is_ok()
        };
        Ok(self.root_moves.iter().find(wins).map(|(mv, _)| mv.number(odd)))
    }

    /// Excludes the even parts that are flagged at `next`, and those that only they lead to. Returns
    /// whether the root's is still live.
    fn flag_even_parts(&mut self) -> bool {
        let next = self.next;
        let is_flagged =
            |part: &EvenPartState| part.winner.is_some_and(|odd| odd + part.reach < next);
        if self.part_states.iter().any(|part| part.is_live && is_flagged(part)) {
            let mut is_reached = vec![false; self.part_states.len()];
            is_reached[self.part_states.len() - 1] = true;
            for (index, part) in self.part_states.iter_mut().enumerate().rev() {
                if is_reached[index] && part.is_live && !is_flagged(part) {
                    part.children.iter().for_each(|&child| is_reached[child] = true);
                } else if std::mem::take(&mut part.is_live) {
                    for shape in part.shapes.clone() {
                        self.excluded[shape as usize / 64] |= 1 << (shape % 64);
                    }
                }
            }
            self.winner = self.part_states.last().and_then(|root| root.winner);
            // The flags are part of the state, so nothing earlier can repeat.
            (self.snapshot, self.renew_at) = ((0, VecDeque::new()), next);
        }
        self.part_states.last().is_some_and(|root| root.is_live)
    }

    fn look_for_repeat(&mut self) {
        let (first, earlier) = &self.snapshot;
        if self.repeat.is_some() {
        } else if *earlier == self.history {
            self.repeat = Some(RepeatedState { first: *first, again: self.next });
        } else if self.next == self.renew_at {
            let wait = if earlier.is_empty() { 16 } else { 2 * (self.next - first) };
            self.snapshot = (self.next, self.history.clone());
            self.renew_at = self.next.saturating_add(wait);
        }
    }

    fn step(&mut self) {
        let (row_words, ring_bits) = (self.excluded.len(), 64 * self.ring.len());
        let row = (self.next - self.start) as usize / 2 % self.history.len() * row_words;
        let mut lost = self.history.pop_back().unwrap_or_default();
        lost.clear();
        let ring = &mut self.ring[..];
        for (word, mut done) in self.excluded.iter().copied().enumerate() {
            while let Some(bit) = (!(ring[row + word] | done)).first() {
                done |= 1 << bit;
                let shape = 64 * word + bit as usize;
                lost.push(shape as u32);
                let marks = &self.marks[self.firsts[shape]..self.firsts[shape + 1]];
                for &mark in marks {
                    let bit = 64 * row + mark as usize;
                    let bit = bit.min(bit.wrapping_sub(ring_bits));
                    ring[bit / 64] |= 1 << (bit % 64);
                }
                self.work += marks.len() as u64;
            }
            ring[row + word] = 0;
        }
        self.work += (row_words + self.part_states.len()) as u64;
        for part in self.part_states.iter_mut().filter(|part| part.is_live) {
            if lost.binary_search(&(part.shapes.end - 1)).is_ok() {
                part.winner.get_or_insert(self.next);
            }
        }
        self.history.push_front(lost);
        self.next += 2;
    }
}

/// Numbers the shapes in ascending order.
fn number(seeds: &[(Gaps, Vec<Gaps>)]) -> (Vec<EvenPart>, Vec<EvenPartState>) {
    let mut end = 0;
    let numbered = seeds.iter().map(|&(evens, ref ideals)| {
        let shapes = end..end + ideals.len() as u32;
        end = shapes.end;
        let child = |half| {
            let left = shape::closed(evens, half);
            Some((half, seeds.binary_search_by_key(&left, |&(evens, _)| evens).ok()?))
        };
        let children: Vec<(u32, usize)> = evens.ones().filter_map(child).collect();
        let part = EvenPartState {
            shapes: shapes.clone(),
            reach: 2 * shape::largest(evens),
            children: children.iter().map(|&(_, child)| child).collect(),
            winner: None,
            is_live: true,
        };
        (EvenPart { evens, numbers: ideals.iter().copied().zip(shapes).collect(), children }, part)
    });
    numbered.unzip()
}

/// Visits every move between shapes, with the numbers of the shapes before and after.
fn visit_all_moves(
    even_parts: &[EvenPart],
    run: &Run,
    mut visit: impl FnMut(u32, ShapeMove, u32),
) -> Result<(), Halt> {
    for even_part in even_parts {
        for (&odds, &from) in &even_part.numbers {
            run.check()?;
            even_part.visit_moves(odds, even_parts, |mv, left| visit(from, mv, left));
        }
    }
    Ok(())
}
