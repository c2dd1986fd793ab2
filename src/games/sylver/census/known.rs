//! The P-positions found so far, each as its set of gaps.
//!
//! Nine lookups in ten are of positions that are not P, so each genus has a Bloom filter before its
//! exact tables. The filter's cache line depends only on a position's smaller gaps. Positions that are
//! solved together differ in their larger ones, and so do their children: most lookups hit the cache.

use serde::{Deserialize, Serialize};

use crate::bits::Bits;
use crate::census::{LayerSlot, LayerTable, scaled};
use crate::table::prefetch;

/// How many numbers up to the Frobenius number have no say in a position's line of the filter.
const LOCAL_NUMBERS: u32 = 10;
const WORDS_PER_LINE: usize = 8;
/// Sixteen bits of filter for each position.
const POSITIONS_PER_LINE: usize = 32;

/// Sets of gaps, in one word where the Frobenius number is below 64.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Positions {
    narrow: Vec<u64>,
    wide: Vec<u128>,
}

impl Positions {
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

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Line([u64; WORDS_PER_LINE]);

/// A question to a filter, whose answer is on its way from memory.
#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    word: &'a u64,
    bits: u64,
}

impl Probe<'_> {
    pub(super) const MISS: Self = Self { word: &0, bits: 1 };

    /// False only if the position is not in the layer.
    #[inline(always)]
    pub(super) fn may_hit(self) -> bool {
        self.word & self.bits == self.bits
    }
}

/// The P-positions of one genus.
pub(super) struct Layer {
    filter: Vec<Line>,
    narrow: LayerTable<u64>,
    wide: LayerTable<u128>,
}

impl Layer {
    /// The most memory that a layer takes for `bytes` of positions: a quarter more for the empty
    /// slots, and another for the filter.
    pub(super) fn bytes_for(bytes: u64) -> u64 {
        bytes / 2 * 3
    }

    pub(super) fn new(found: Vec<Positions>) -> Self {
        let narrow: usize = found.iter().map(|some| some.narrow.len()).sum();
        let wide: usize = found.iter().map(|some| some.wide.len()).sum();
        let filter = vec![Line::default(); (narrow + wide) / POSITIONS_PER_LINE + 1];
        let [narrow, wide] = [narrow, wide].map(|count| count + count / 4 + 1);
        let mut layer =
            Self { filter, narrow: LayerTable::new(narrow), wide: LayerTable::new(wide) };
        for some in found {
            some.narrow.iter().for_each(|&gaps| layer.mark(gaps));
            some.wide.iter().for_each(|&gaps| layer.mark(gaps));
            insert_all(&mut layer.narrow, &some.narrow);
            insert_all(&mut layer.wide, &some.wide);
        }
        layer
    }

    /// The line, the word and the bits of the filter that stand for `gaps`.
    #[inline(always)]
    fn place<B: Bits>(&self, gaps: B) -> (usize, usize, u64) {
        let frobenius = gaps.last().unwrap_or(0);
        let smaller = gaps & (B::below(frobenius + 1) >> LOCAL_NUMBERS);
        let line = scaled(hash(smaller.with(frobenius)), self.filter.len());
        let choice = hash(gaps);
        let bits = 1 << (choice & 63) | 1 << (choice >> 6 & 63) | 1 << (choice >> 12 & 63);
        (line, (choice >> 18) as usize % WORDS_PER_LINE, bits)
    }

    fn mark<B: Bits>(&mut self, gaps: B) {
        let (line, word, bits) = self.place(gaps);
        self.filter[line].0[word] |= bits;
    }

    /// Starts to ask the filter about `gaps`.
    #[inline(always)]
    pub(super) fn probe<B: Bits>(&self, gaps: B) -> Probe<'_> {
        let (line, word, bits) = self.place(gaps);
        let word = &self.filter[line].0[word];
        prefetch(std::slice::from_ref(word));
        Probe { word, bits }
    }

    /// Starts to fetch what [`Layer::holds`] will read.
    #[inline(always)]
    pub(super) fn prefetch<B: Bits>(&self, gaps: B) {
        match words(gaps) {
            (_, 0) => self.narrow.prefetch(hash(gaps)),
            _ => self.wide.prefetch(hash(gaps)),
        }
    }

    #[inline(always)]
    pub(super) fn holds<B: Bits>(&self, gaps: B) -> bool {
        match words(gaps) {
            (low, 0) => self.narrow.contains(hash(low), low),
            (low, high) => self.wide.contains(hash(gaps), u128::from(high) << 64 | u128::from(low)),
        }
    }
}

/// Inserts `sets` a batch at a time, so that their cache misses overlap.
fn insert_all<B: Bits + LayerSlot<Entry = B>>(table: &mut LayerTable<B>, sets: &[B]) {
    for batch in sets.chunks(32) {
        batch.iter().for_each(|&gaps| table.prefetch(hash(gaps)));
        batch.iter().for_each(|&gaps| table.insert(hash(gaps), gaps));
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
