//! Moves that answer each other.
//!
//! Let T = S + x + y be lost for the player to move, with neither x in S + y nor y in S + x. Then y
//! answers x in S, and x answers y, so both lose. The same holds in every S′ between S and T that
//! lacks both, since S′ + x + y is still T. So a pair that is found once serves all through the
//! search below, for as long as the moves played are members of T.

use super::Gap;
use crate::table::Layout;

/// Pairs are kept among the gaps whose index fits a note in the table.
const INDICES: usize = 1 << Layout::MOST_NOTE_BITS;

/// The most pairs that one position keeps. More would only be skipped moves forgone.
const MOST: usize = 128;

/// The pairs of one position, and the moves that they refute.
pub(in crate::games::sylver) struct Pairs<V> {
    /// The first `len` are pairs. Of those, the first `closed` have their T in `targets`.
    moves: [[u16; 2]; MOST],
    targets: [V; MOST],
    len: usize,
    closed: usize,
    refuted: [u64; INDICES / 64],
}

impl<V: Default> Default for Pairs<V> {
    fn default() -> Self {
        let targets = std::array::from_fn(|_| V::default());
        Self { moves: [[0; 2]; MOST], targets, len: 0, closed: 0, refuted: [0; INDICES / 64] }
    }
}

impl<V: Clone> Pairs<V> {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        (self.len, self.closed, self.refuted) = (0, 0, [0; INDICES / 64]);
    }

    /// Takes over the pairs of `parent` whose T `holds` the move played. Returns how many.
    #[inline(always)]
    pub(super) fn inherit(&mut self, parent: &Self, holds: impl Fn(&V) -> bool) -> usize {
        let mut len = 0;
        for (moves, target) in parent.moves.iter().zip(&parent.targets).take(parent.closed) {
            // Every pair is copied and only some are kept, since a branch here would be a coin toss.
            self.moves[len % MOST] = *moves;
            self.targets[len % MOST].clone_from(target);
            len += usize::from(holds(target));
        }
        for index in 0..len {
            for gap in self.moves[index % MOST] {
                self.refute(Gap(gap.into()));
            }
        }
        (self.len, self.closed) = (len, len);
        len
    }

    /// Notes that `reply` wins after `mv`. A larger reply cannot have `mv` among its sums, so it is
    /// refuted at once; a smaller one must wait for [`close`](Self::close).
    #[inline(always)]
    pub(super) fn add(&mut self, mv: Gap, reply: Gap) {
        self.refute(reply.max(mv));
        if self.len < MOST && (mv.0.max(reply.0) as usize) < INDICES {
            self.moves[self.len] = [mv.0 as u16, reply.0 as u16];
            self.len += 1;
        }
    }

    /// Finds T for each new pair and refutes its reply, or drops the pair if `target` has none.
    #[inline(always)]
    pub(super) fn close(&mut self, target: impl Fn(Gap, Gap) -> Option<V>) {
        for index in self.closed..self.len {
            let moves = self.moves[index % MOST];
            if let Some(target) = target(Gap(moves[0].into()), Gap(moves[1].into())) {
                (self.moves[self.closed % MOST], self.targets[self.closed % MOST]) =
                    (moves, target);
                self.closed += 1;
                self.refute(Gap(moves[1].into()));
            }
        }
        self.len = self.closed;
    }

    #[inline(always)]
    pub(super) fn refute(&mut self, Gap(index): Gap) {
        if let Some(word) = self.refuted.get_mut(index as usize / 64) {
            *word |= 1 << (index % 64);
        }
    }

    /// The refuted moves among indices `64 × word` to `64 × word + 63`.
    #[inline(always)]
    pub(super) fn refuted(&self, word: u32) -> u64 {
        self.refuted.get(word as usize).copied().unwrap_or(0)
    }
}
