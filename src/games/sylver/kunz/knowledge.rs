//! What the fast search knows of Sylver Coinage: enders, pairs, and the smallest move first.

use super::pairs::{self, Pairs};
use super::{Gap, KeyCode, Kunz};
use crate::bits::lanes::{Lanes, Vector};
use crate::bits::{Backend, Bits};
use crate::game::Cutoffs;
use crate::games::sylver::assumptions;
use crate::games::sylver::shortcuts::{ENDERS, INHERIT, PAIR_SKIP, PREDECESSORS, TWO_THREE};
use crate::search::{Knowledge, Node, Step};
use crate::table::Layout;

/// The most children in the first scan of a batch, and in a later one. The lost child of a won position
/// is on average about the seventh.
const FIRST_SCAN: u32 = 8;
const LATER_SCAN: u32 = 16;

/// A scan that has this many children goes on to no further word of gaps.
const SHORT_SCAN: u32 = 4;

/// The searches that take turns on a thread. From four to eight are as fast.
const SEARCHES_PER_THREAD: usize = 6;

/// A batch ends with the scan in which it reaches this many children.
const BATCH: u32 = 64;

/// The same under a move order, which reads no position with more moves than this.
const SORTED_BATCH: u32 = 4096;

#[derive(Default)]
pub(super) struct Scratch<V: Default> {
    position: V,
    last: Gap,
    /// The gaps that are still to be yielded: some of one word, and the words from `next_word`.
    open: u64,
    next_word: u32,
    /// How many are in the present batch.
    yielded: u32,
    pairs: Pairs<V>,
}

impl<L: Lanes, K: KeyCode> Kunz<L, K> {
    /// Fills the scratch of a new position with the moves that need no trying.
    #[inline(always)]
    fn begin(&self, node: &mut Node<'_, Self>, last: Gap) {
        let [one, two, three] = self.first;
        node.scratch.position.clone_from(node.position);
        (node.scratch.last, node.scratch.open) = (last, 0);
        (node.scratch.next_word, node.scratch.yielded) = (0, 0);
        node.scratch.pairs.clear(last);
        if let Some((parent, mv)) = node.parent() {
            let kept =
                node.scratch.pairs.inherit(&parent.pairs, |target| !self.has_gap(target, mv));
            node.cutoffs().add(INHERIT, kept as u64);
        }
        node.scratch.pairs.refute(one);
        if self.shortcuts.allows(TWO_THREE)
            && self.has_gap(node.position, two)
            && self.has_gap(node.position, three)
        {
            node.count(TWO_THREE);
            node.scratch.pairs.refute(two);
            node.scratch.pairs.refute(three);
        }
    }

    /// Yields the next few moves that are not refuted, smallest first.
    #[inline(always)]
    fn scan(&self, node: &mut Node<'_, Self>, position: &L::Vector) -> Step<L::Vector> {
        let Scratch { last, mut open, mut next_word, yielded, .. } = *node.scratch;
        let (most, mut scanned) = (if yielded == 0 { FIRST_SCAN } else { LATER_SCAN }, 0);
        while scanned < SHORT_SCAN {
            if open == 0 {
                let flags = node.scratch.pairs.flags(next_word);
                let refuted = flags.map_or(0, |flags| self.lanes.gather(flags));
                open = self.lanes.members(position, next_word) & !refuted;
                next_word += 1;
            }
            let (count, first) = (open.count().min(most - scanned), 64 * (next_word - 1));
            node.scan(
                count,
                #[inline(always)]
                || {
                    let gap = Gap(first + open.trailing_zeros());
                    open = open.without_first();
                    (gap, self.close(position, gap, last))
                },
            );
            if position.sum() > self.assumed.least_genus
                && node.wins_by_latest(count, |child| self.assumed.meets(child))
            {
                return Step::Won;
            }
            if open == 0 && next_word > last.0 / 64 {
                return Step::Last;
            }
            scanned += count;
        }
        let is_full = yielded + scanned >= if node.is_sorted() { SORTED_BATCH } else { BATCH };
        (node.scratch.open, node.scratch.next_word) = (open, next_word);
        node.scratch.yielded = if is_full { 0 } else { yielded + scanned };
        if !is_full {
            node.continue_batch();
        }
        Step::More
    }
}

impl<L: Lanes, K: KeyCode> Knowledge for Kunz<L, K> {
    type Key = K::Key;
    type Scratch = Scratch<L::Vector>;
    type Learning = ();

    /// The note of a won position is its winning move.
    fn layout(&self) -> Layout {
        let layout = Layout::new(self.keys.bits())
            .with_note_bits(self.last.0.ilog2() + 1)
            .with_rare_losses();
        if self.keeps_notes { layout.with_room_for_notes() } else { layout }
    }

    #[inline(always)]
    fn key(&self, position: &L::Vector) -> K::Key {
        self.keys.key(&self.lanes, position)
    }

    #[inline(always)]
    fn expand(&self, node: &mut Node<'_, Self>) -> Step<L::Vector> {
        let position = node.position.clone();
        if node.is_fresh() {
            let last = Gap(self.lanes.last(&position));
            if self.is_won_ender(&position, last)
                && self.shortcuts.allows(ENDERS)
                && !node.needs_move()
            {
                node.count(ENDERS);
                return Step::Won;
            }
            self.begin(node, last);
            if position.sum() >= self.assumed.least_genus && self.assumed.meets(&position) {
                return Step::Lost;
            }
        }
        self.scan(node, &position)
    }

    #[inline(always)]
    fn refuted(&self, scratch: &mut Self::Scratch, mv: Gap, note: u32) {
        if note != 0 && self.shortcuts.allows(PAIR_SKIP) {
            scratch.pairs.add(mv, Gap(note));
        }
    }

    /// Most positions are won by a look-up, so the pairs are worked out only before a descent.
    #[inline(always)]
    fn is_open(&self, scratch: &mut Self::Scratch, mv: Gap, cutoffs: &mut Cutoffs) -> bool {
        if self.shortcuts.allows(INHERIT) {
            let (position, last) = (&scratch.position, scratch.last);
            scratch.pairs.close(
                #[inline(always)]
                |mv, reply| {
                    let half = self.close(position, reply, last);
                    if self.has_gap(&half, mv) { Some(self.close(&half, mv, last)) } else { None }
                },
            );
        }
        let is_refuted = scratch.pairs.is_refuted(mv);
        cutoffs.add(PAIR_SKIP, is_refuted.into());
        !is_refuted
    }

    fn has_closed(&self, scratch: &Self::Scratch, mv: Gap) -> bool {
        scratch.pairs.is_refuted(mv)
    }

    #[inline(always)]
    fn won(&self, (): &mut (), _: &L::Vector, mv: Gap, _: u64) -> u32 {
        mv.0
    }

    #[inline(always)]
    fn lost(
        &self,
        position: &L::Vector,
        cutoffs: &mut Cutoffs,
        mut won: impl FnMut(L::Vector, u32),
    ) {
        if self.shortcuts.allows(PREDECESSORS) && self.lanes.modulus() <= u64::BITS {
            let lanes = self.named_generators(position);
            cutoffs.add(PREDECESSORS, lanes.count().into());
            for lane in lanes.ones() {
                won(self.lanes.raised(position, lane), self.least_member(position, lane).0);
            }
        }
    }

    /// A won position is proved again by one batch of look-ups if the lost ones are kept.
    #[inline(always)]
    fn worth(&self, wins: bool, states: u64) -> u32 {
        if wins { 1 } else { 2 + (states | 1).ilog2() }
    }

    #[inline(always)]
    fn looks_lost(&self, scratch: &Self::Scratch, next: Gap, _: u32) -> bool {
        next.0 > scratch.last.0 / 4
    }

    fn searches_per_thread(&self, table_bytes: u64) -> usize {
        if table_bytes < self.uncached_bytes { 1 } else { SEARCHES_PER_THREAD }
    }

    fn identity(&self) -> Option<String> {
        Some(format!(
            "sylver, mixed-radix keys of {} bits, notes in rows of {}, Kunz coordinates {:?}{}",
            self.keys.bits(),
            1 << self.lanes.stride_bits(),
            Vec::from_iter((0..self.lanes.modulus()).map(|lane| self.root.count(lane))),
            assumptions::suffix(self.assumed.digest),
        ))
    }

    fn heap_bytes(&self) -> usize {
        2 * self.lanes.heap_bytes()
    }

    fn scratch_bytes(&self) -> usize {
        (1 + pairs::MOST) * self.lanes.heap_bytes()
    }

    #[inline(always)]
    fn dispatch<R>(&self, backend: Backend, task: impl FnOnce() -> R) -> R {
        self.lanes.dispatch(backend, task)
    }
}
