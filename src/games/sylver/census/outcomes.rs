//! Who wins the semigroups of one unit, given the P-positions of every smaller genus.
//!
//! A position is N if some move leaves a known P-position. Positions are solved a batch at a time,
//! and a move at a time within the batch: each step is then a short loop without branches, whose
//! reads of memory overlap. The moves that won most often in the last batches are tried first.

use super::p_positions::{FilterProbe, PPositions};
use super::{Counters, FILTER, LEARNED_ORDER};
use crate::bits::Bits;
use crate::game::Shortcuts;

/// The most positions in a batch.
pub(super) const BATCH: usize = 1024;

/// Solves batches of positions that have one Frobenius number.
pub(super) struct BatchSolver<'a, B> {
    /// The P-positions by genus.
    known: &'a [PPositions],
    frobenius: u32,
    shortcuts: Shortcuts,
    /// Each move, with the recent share of its tries that won.
    moves: Vec<(u32, f32)>,
    /// The positions that no move has won yet. One that has just been won is the empty set.
    undecided: Vec<B>,
    /// What the move at hand leaves, and in which of `undecided`.
    children: [B; BATCH],
    parents: [u16; BATCH],
    probes: [FilterProbe<'a>; BATCH],
    /// Room for [`select`].
    chosen: [u16; BATCH],
    pub(super) counters: Counters,
}

impl<'a, B: Bits> BatchSolver<'a, B> {
    pub(super) fn new(known: &'a [PPositions], frobenius: u32, shortcuts: Shortcuts) -> Self {
        Self {
            known,
            frobenius,
            shortcuts,
            moves: (2..=frobenius).rev().map(|number| (number, 0.1)).collect(),
            undecided: Vec::with_capacity(BATCH),
            children: [B::EMPTY; BATCH],
            parents: [0; BATCH],
            probes: [FilterProbe::miss(); BATCH],
            chosen: [0; BATCH],
            counters: Counters::default(),
        }
    }

    /// The P-positions of `batch`, in its order.
    #[inline(always)]
    pub(super) fn lost_among(&mut self, batch: &[B]) -> &[B] {
        self.undecided.clear();
        self.undecided.extend_from_slice(batch);
        let playable = batch.iter().fold(B::EMPTY, |all, &gaps| all | gaps);
        let mut won = 0;
        for index in 0..self.moves.len() {
            let (number, share) = self.moves[index];
            if playable.contains(number) {
                let tries = self.play(number);
                let wins = self.remove_won(tries);
                if tries > 0 {
                    self.moves[index].1 = (share + wins as f32 / tries as f32) / 2.0;
                }
                won += wins;
                if 4 * won > self.undecided.len() {
                    self.drop_won();
                    won = 0;
                }
            }
        }
        if self.shortcuts.allows(LEARNED_ORDER) {
            self.moves.sort_by(|a, b| b.1.total_cmp(&a.1));
            self.counters.uses[0] += 1;
        }
        self.drop_won();
        &self.undecided
    }

    /// Finds the children of the positions in which `number` is a move, and returns how many there are.
    #[inline(always)]
    fn play(&mut self, number: u32) -> usize {
        let tries = select(&self.undecided, |gaps| gaps.contains(number), &mut self.parents);
        for (child, &parent) in self.children.iter_mut().zip(&self.parents[..tries]) {
            *child = self.undecided[usize::from(parent)];
        }
        play_in_all(&mut self.children[..tries], number, self.frobenius);
        tries
    }

    /// Empties the parents of those of the first `tries` children that are P, and counts them.
    #[inline(always)]
    fn remove_won(&mut self, tries: usize) -> usize {
        let (known, children) = (self.known, &self.children[..tries]);
        let layer_of = |gaps: B| &known[gaps.count() as usize];
        let likely = match self.shortcuts.allows(FILTER) {
            true => {
                for (probe, &child) in self.probes.iter_mut().zip(children) {
                    *probe = layer_of(child).probe(child);
                }
                select(&self.probes[..tries], FilterProbe::may_hit, &mut self.chosen)
            }
            false => select(children, |_| true, &mut self.chosen),
        };
        self.counters.states += tries as u64;
        self.counters.uses[1] += (tries - likely) as u64;

        let likely = self.chosen[..likely].iter().map(|&index| usize::from(index));
        for index in likely.clone() {
            layer_of(children[index]).prefetch(children[index]);
        }
        let mut wins = 0;
        for index in likely {
            if layer_of(children[index]).contains(children[index]) {
                self.undecided[usize::from(self.parents[index])] = B::EMPTY;
                wins += 1;
            }
        }
        wins
    }

    #[inline(always)]
    fn drop_won(&mut self) {
        let kept = select(&self.undecided, |gaps| !gaps.is_empty(), &mut self.chosen);
        for (place, &index) in self.chosen[..kept].iter().enumerate() {
            self.undecided[place] = self.undecided[usize::from(index)];
        }
        self.undecided.truncate(kept);
    }
}

/// Writes the indices of the items that pass `test`, and returns how many there are.
#[inline(always)]
fn select<T: Copy>(items: &[T], test: impl Fn(T) -> bool, indices: &mut [u16; BATCH]) -> usize {
    let mut count = 0;
    for (first, chunk) in (0..).step_by(64).zip(items.chunks(64)) {
        let mut passed = 0_u64;
        for (index, &item) in chunk.iter().enumerate() {
            passed |= u64::from(test(item)) << index;
        }
        for index in passed.ones() {
            indices[count % BATCH] = first + index as u16;
            count += 1;
        }
    }
    count
}

/// Plays `number` in each of `positions`, which are sets of gaps up to `frobenius`.
#[inline(always)]
pub(super) fn play_in_all<B: Bits>(positions: &mut [B], number: u32, frobenius: u32) {
    let mut step = number;
    while step <= frobenius {
        for gaps in &mut *positions {
            *gaps &= !(!*gaps << step);
        }
        step *= 2;
    }
}
