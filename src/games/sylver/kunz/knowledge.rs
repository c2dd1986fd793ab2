//! What the fast search knows of Sylver Coinage: enders, pairs, and the smallest move first.

use super::pairs::{self, Pairs};
use super::{Gap, KeyCode, Kunz};
use crate::bits::lanes::{Lanes, Vector};
use crate::bits::{Backend, Bits};
use crate::game::Cutoffs;
use crate::games::sylver::shortcuts::{ENDERS, INHERIT, PAIR_SKIP, PREDECESSORS, TWO_THREE};
use crate::search::{Knowledge, Node, Step};
use crate::table::Layout;

/// A batch ends with the word in which it reaches this many children.
const BATCH: u32 = 64;

/// The same under a move order, which reads no position with more moves than this.
const SORTED_BATCH: u32 = 4096;

#[derive(Default)]
pub(super) struct Scratch<V: Default> {
    position: V,
    last: Gap,
    /// The next word of gaps to yield.
    word: u32,
    pairs: Pairs<V>,
}

impl<L: Lanes, K: KeyCode> Kunz<L, K> {
    /// Fills the scratch of a new position with the moves that need no trying.
    #[inline(always)]
    fn begin(&self, node: &mut Node<'_, Self>, last: Gap) {
        let [one, two, three] = self.first;
        node.scratch.position.clone_from(node.position);
        (node.scratch.last, node.scratch.word) = (last, 0);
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
}

impl<L: Lanes, K: KeyCode> Knowledge for Kunz<L, K> {
    type Key = K::Key;
    type Scratch = Scratch<L::Vector>;
    type Learning = ();

    /// The note of a won position is its winning move.
    fn layout(&self) -> Layout {
        Layout::new(self.keys.bits()).with_note_bits(self.last.0.ilog2() + 1).with_rare_losses()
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
        }
        let (last, mut yielded) = (node.scratch.last, 0);
        let batch = if node.is_sorted() { SORTED_BATCH } else { BATCH };
        for word in node.scratch.word..=last.0 / 64 {
            if yielded >= batch {
                node.scratch.word = word;
                return Step::More;
            }
            let refuted =
                node.scratch.pairs.flags(word).map_or(0, |flags| self.lanes.gather(flags));
            let open = self.lanes.members(&position, word) & !refuted;
            yielded += open.count();
            for gap in open.ones().map(|bit| Gap(64 * word + bit)) {
                if node.push_unless_lost(gap, self.close(&position, gap, last)) {
                    return Step::Won;
                }
            }
        }
        Step::Last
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

    fn identity(&self) -> Option<String> {
        Some(format!(
            "sylver, mixed-radix keys of {} bits, notes in rows of {}, Kunz coordinates {:?}",
            self.keys.bits(),
            1 << self.lanes.stride_bits(),
            Vec::from_iter((0..self.lanes.modulus()).map(|lane| self.root.count(lane)))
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
