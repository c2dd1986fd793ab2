//! Who wins the semigroups of one unit, given the P-positions of every smaller genus.
//!
//! A position is N if some move leaves a known P-position. Positions are solved a batch at a time,
//! and a move at a time within the batch: each step is then a short loop without branches, whose
//! reads of memory overlap. The moves that won most often in the last batches are tried first.

use super::known::Layer;
use super::{Effort, FILTER, LEARNED_ORDER};
use crate::bits::Bits;
use crate::search::Shortcuts;

/// The most positions in a batch.
pub(super) const BATCH: usize = 1024;

/// Solves batches of positions that have one Frobenius number.
pub(super) struct Judge<'a, B> {
    /// The P-positions by genus.
    known: &'a [Layer],
    frobenius: u32,
    shortcuts: Shortcuts,
    /// Each move, with the recent share of its tries that won.
    moves: Vec<(u32, f32)>,
    /// The positions that no move has won yet. One that has just been won is the empty set.
    undecided: Vec<B>,
    /// What the move at hand leaves, and in which of `undecided`.
    children: Vec<B>,
    parents: Vec<u16>,
    pub(super) effort: Effort,
}

impl<'a, B: Bits> Judge<'a, B> {
    pub(super) fn new(known: &'a [Layer], frobenius: u32, shortcuts: Shortcuts) -> Self {
        Self {
            known,
            frobenius,
            shortcuts,
            moves: (2..=frobenius).rev().map(|number| (number, 0.1)).collect(),
            undecided: Vec::with_capacity(BATCH),
            children: vec![B::EMPTY; BATCH],
            parents: vec![0; BATCH],
            effort: Effort::default(),
        }
    }

    /// The P-positions of `batch`, in its order.
    #[inline(always)]
    pub(super) fn lost_among(&mut self, batch: &[B]) -> &[B] {
        self.undecided.clear();
        self.undecided.extend_from_slice(batch);
        let playable = batch.iter().fold(B::EMPTY, |all, &gaps| all | gaps);
        for index in 0..self.moves.len() {
            let (number, share) = self.moves[index];
            if playable.contains(number) {
                let tries = self.play(number);
                let wins = self.remove_won(tries);
                if tries > 0 {
                    self.moves[index].1 = (share + wins as f32 / tries as f32) / 2.0;
                }
            }
        }
        if self.shortcuts.allows(LEARNED_ORDER) {
            self.moves.sort_by(|a, b| b.1.total_cmp(&a.1));
            self.effort.uses[0] += 1;
        }
        self.undecided.retain(|gaps| !gaps.is_empty());
        &self.undecided
    }

    /// Fills `children` for the positions in which `number` is a move, and returns how many there are.
    #[inline(always)]
    fn play(&mut self, number: u32) -> usize {
        let undecided = &mut self.undecided[..];
        let (children, parents) = (&mut self.children[..BATCH], &mut self.parents[..BATCH]);
        let (mut kept, mut tries) = (0, 0);
        for index in 0..undecided.len() {
            let gaps = undecided[index];
            undecided[kept] = gaps;
            (children[tries], parents[tries]) = (gaps, kept as u16);
            kept += usize::from(!gaps.is_empty());
            tries += usize::from(gaps.contains(number));
        }
        self.undecided.truncate(kept);
        play_in_all(&mut children[..tries], number, self.frobenius);
        tries
    }

    /// Empties the parents of those of the first `tries` children that are P, and counts them.
    #[inline(always)]
    fn remove_won(&mut self, tries: usize) -> usize {
        let known = self.known;
        let layer_of = |gaps: B| &known[gaps.count() as usize];
        let (children, parents) = (&mut self.children[..tries], &mut self.parents[..tries]);
        let mut likely = tries;
        if self.shortcuts.allows(FILTER) {
            likely = 0;
            for index in 0..tries {
                let child = children[index];
                (children[likely], parents[likely]) = (child, parents[index]);
                likely += usize::from(layer_of(child).may_hold(child));
            }
        }
        self.effort.states += tries as u64;
        self.effort.uses[1] += (tries - likely) as u64;

        for &child in &children[..likely] {
            layer_of(child).prefetch(child);
        }
        let mut wins = 0;
        for (&child, &parent) in children[..likely].iter().zip(&*parents) {
            if layer_of(child).holds(child) {
                self.undecided[usize::from(parent)] = B::EMPTY;
                wins += 1;
            }
        }
        wins
    }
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
