//! The P-positions found so far, each as its set of gaps.
//!
//! Nine lookups in ten are of positions that are not P, so each genus has a blocked Bloom filter
//! before its exact tables. A position's block, one cache line, depends only on its smaller gaps.
//! Positions that are solved together differ in their larger ones, and so do their children: most
//! lookups hit the cache.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::Halt;
use crate::bits::{Bits, scaled};
use crate::census::{LayerTable, SharedSlot, WordPair};
use crate::run::Run;
use crate::table::prefetch;

/// How many numbers up to the Frobenius number do not affect a position's block of the filter.
const LOCAL_NUMBERS: u32 = 10;
const WORDS_PER_BLOCK: usize = 8;
/// Sixteen bits of filter for each position.
const POSITIONS_PER_BLOCK: usize = 32;

/// Sets of gaps, in one word where the Frobenius number is below 64.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct GapSets {
    narrow: Vec<u64>,
    wide: Vec<u128>,
}

impl GapSets {
    pub(super) fn push<B: Bits>(&mut self, gaps: B) {
        match words(gaps) {
            (low, 0) => self.narrow.push(low),
            (low, high) => self.wide.push(u128::from(high) << 64 | u128::from(low)),
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        (size_of_val(&self.narrow[..]) + size_of_val(&self.wide[..])) as u64
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.narrow.shrink_to_fit();
        self.wide.shrink_to_fit();
    }
}

#[derive(Default)]
#[repr(align(64))]
struct FilterBlock([AtomicU64; WORDS_PER_BLOCK]);

/// A question to a filter, whose answer is on its way from memory.
#[derive(Clone, Copy)]
pub(super) struct FilterProbe<'a> {
    word: &'a AtomicU64,
    bits: u64,
}

impl FilterProbe<'_> {
    pub(super) fn miss() -> Self {
        static EMPTY: AtomicU64 = AtomicU64::new(0);
        Self { word: &EMPTY, bits: 1 }
    }

    /// False only if the position is not in the layer.
    #[inline(always)]
    pub(super) fn may_hit(self) -> bool {
        self.word.load(Relaxed) & self.bits == self.bits
    }
}

/// The P-positions of one genus.
pub(super) struct PPositions {
    filter: Box<[FilterBlock]>,
    narrow: LayerTable<AtomicU64>,
    wide: LayerTable<WordPair>,
}

impl PPositions {
    /// The most memory that a layer takes for `bytes` of positions: a quarter more for the empty
    /// slots, and another for the filter.
    pub(super) fn bytes_for(bytes: u64) -> u64 {
        bytes / 2 * 3
    }

    /// The layer of what was `found`, filled on the threads of `run`.
    pub(super) fn new(found: &[GapSets], run: &Run) -> Result<Self, Halt> {
        let narrow: usize = found.iter().map(|some| some.narrow.len()).sum();
        let wide: usize = found.iter().map(|some| some.wide.len()).sum();
        let slots = |count| count + count / 4 + 1;
        let layer = Self {
            filter: run.array_of((narrow + wide) / POSITIONS_PER_BLOCK + 1, FilterBlock::default),
            narrow: LayerTable::new_shared(slots(narrow), run),
            wide: LayerTable::new_shared(slots(wide), run),
        };
        run.for_each_index(found.len(), &|unit| {
            layer.insert_all(&layer.narrow, &found[unit].narrow);
            layer.insert_all(&layer.wide, &found[unit].wide);
        })?;
        Ok(layer)
    }

    /// Inserts `sets` a batch at a time, so that their cache misses overlap.
    fn insert_all<B: Bits>(&self, table: &LayerTable<impl SharedSlot<Entry = B>>, sets: &[B]) {
        let mut probes = [FilterProbe::miss(); 32];
        for batch in sets.chunks(probes.len()) {
            for (probe, &gaps) in probes.iter_mut().zip(batch) {
                table.prefetch(hash(gaps));
                *probe = self.probe(gaps);
            }
            for (probe, &gaps) in probes.iter().zip(batch) {
                table.insert_shared(hash(gaps), gaps);
                probe.word.fetch_or(probe.bits, Relaxed);
            }
        }
    }

    /// The block, the word and the bits of the filter that stand for `gaps`.
    #[inline(always)]
    fn filter_bits<B: Bits>(&self, gaps: B) -> (usize, usize, u64) {
        let frobenius = gaps.last().unwrap_or(0);
        let smaller = gaps & (B::below(frobenius + 1) >> LOCAL_NUMBERS);
        let block = scaled(hash(smaller.with(frobenius)), self.filter.len());
        let choice = hash(gaps);
        let bits = 1 << (choice & 63) | 1 << (choice >> 6 & 63) | 1 << (choice >> 12 & 63);
        (block, (choice >> 18) as usize % WORDS_PER_BLOCK, bits)
    }

    /// Starts to ask the filter about `gaps`.
    #[inline(always)]
    pub(super) fn probe<B: Bits>(&self, gaps: B) -> FilterProbe<'_> {
        let (block, word, bits) = self.filter_bits(gaps);
        let word = &self.filter[block].0[word];
        prefetch(std::slice::from_ref(word));
        FilterProbe { word, bits }
    }

    /// Starts to fetch what [`PPositions::contains`] will read.
    #[inline(always)]
    pub(super) fn prefetch<B: Bits>(&self, gaps: B) {
        match words(gaps) {
            (_, 0) => self.narrow.prefetch(hash(gaps)),
            _ => self.wide.prefetch(hash(gaps)),
        }
    }

    #[inline(always)]
    pub(super) fn contains<B: Bits>(&self, gaps: B) -> bool {
        match words(gaps) {
            (low, 0) => self.narrow.contains(hash(low), low),
            (low, high) => self.wide.contains(hash(gaps), u128::from(high) << 64 | u128::from(low)),
        }
    }
}

#[inline(always)]
fn words<B: Bits>(set: B) -> (u64, u64) {
    (set.word(0), if B::CAPACITY > 64 { set.word(1) } else { 0 })
}

/// The same for a set in either width.
#[inline(always)]
fn hash<B: Bits>(set: B) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let (low, high) = words(set);
    let product = u128::from(low ^ high.wrapping_mul(GOLDEN_RATIO)) * u128::from(GOLDEN_RATIO);
    (product >> 64) as u64 ^ product as u64
}
