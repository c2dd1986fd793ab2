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

/// The most pairs that one position keeps. Dropping the rest only costs some skips.
pub(super) const MOST: usize = 128;

#[derive(Clone, Default)]
struct Pair<V> {
    /// T, once the pair is closed.
    target: V,
    moves: [u16; 2],
}

/// The pairs of one position, and the moves that they refute.
#[repr(C, align(64))]
pub(in crate::games::sylver) struct Pairs<V> {
    /// 255 for a refuted index, else 0, up to the position's last gap. Bytes, unlike bits, can be
    /// set without waiting for each other.
    refuted: [u8; INDICES],
    /// The first `len` are pairs, and the first `closed` of those have their T.
    pairs: [Pair<V>; MOST],
    len: usize,
    closed: usize,
}

impl<V: Default> Default for Pairs<V> {
    fn default() -> Self {
        Self {
            refuted: [0; INDICES],
            pairs: std::array::from_fn(|_| Pair::default()),
            len: 0,
            closed: 0,
        }
    }
}

impl<V: Clone> Pairs<V> {
    /// Starts afresh, for a position with no gap past `last`.
    #[inline(always)]
    pub(super) fn clear(&mut self, last: Gap) {
        (self.len, self.closed) = (0, 0);
        self.refuted[..128].fill(0);
        if last.0 >= 128 {
            self.refuted[..INDICES.min(last.0 as usize + 1)].fill(0);
        }
    }

    /// Takes over the pairs of `parent` whose T `holds` the move played. Returns how many.
    #[inline(always)]
    pub(super) fn inherit(&mut self, parent: &Self, holds: impl Fn(&V) -> bool) -> usize {
        let mut len = 0;
        for pair in &parent.pairs[..parent.closed.min(MOST)] {
            // Every pair is copied and only some are kept, since a branch here would be a coin toss.
            self.pairs[len % MOST].clone_from(pair);
            len += usize::from(holds(&pair.target));
        }
        for pair in &self.pairs[..len.min(MOST)] {
            for index in pair.moves {
                self.refuted[usize::from(index) % INDICES] = u8::MAX;
            }
        }
        (self.len, self.closed) = (len, len);
        len
    }

    /// Notes that `reply` wins after `mv`. A larger reply cannot have `mv` among its sums, so it is
    /// refuted at once; a smaller one must wait for [`close`](Self::close).
    #[inline(always)]
    pub(super) fn add(&mut self, mv: Gap, reply: Gap) {
        let larger = reply.max(mv);
        self.refute(larger);
        if self.len < MOST && (larger.0 as usize) < INDICES {
            self.pairs[self.len].moves = [mv.0 as u16, reply.0 as u16];
            self.len += 1;
        }
    }

    /// Finds T for each new pair and refutes its reply, or drops the pair if `target` has none.
    #[inline(always)]
    pub(super) fn close(&mut self, target: impl Fn(Gap, Gap) -> Option<V>) {
        for index in self.closed..self.len {
            let moves = self.pairs[index % MOST].moves;
            let [mv, reply] = moves.map(|index| Gap(index.into()));
            if let Some(target) = target(mv, reply) {
                self.pairs[self.closed % MOST] = Pair { target, moves };
                self.closed += 1;
                self.refute(reply);
            }
        }
        self.len = self.closed;
    }

    #[inline(always)]
    pub(super) fn refute(&mut self, Gap(index): Gap) {
        if let Some(flag) = self.refuted.get_mut(index as usize) {
            *flag = u8::MAX;
        }
    }

    #[inline(always)]
    pub(super) fn is_refuted(&self, Gap(index): Gap) -> bool {
        self.refuted.get(index as usize) == Some(&u8::MAX)
    }

    /// The flags of indices `64 × word` to `64 × word + 63`, if they have any.
    #[inline(always)]
    pub(super) fn flags(&self, word: u32) -> Option<&[u8; 64]> {
        self.refuted.as_chunks().0.get(word as usize)
    }
}
