//! The store for keys of up to 128 bits: key and entry in one atomic word, a bucket to a cache line.
//!
//! This is hash quotienting. A key of `k` bits is scrambled by a bijection of the `k`-bit numbers.
//! The bucket is that number scaled to the table, so a bucket serves one interval of numbers. The
//! slot keeps the number's low bits, and the table is never so small that an interval holds two
//! numbers with the same low bits. Bucket and slot together thus name the key exactly, though the
//! slot may be narrower than it.
//!
//! A bucket of 64-bit slots has two halves, and the next bit of the scaled number picks one, so that
//! a probe reads four slots at either width.

use super::bucket::{self, Slot, Word};
use super::filter::Filter;
use super::key::{SAMPLED, Sizing, Store, share_in_use};
use super::memory::{self, LINE_BYTES, Memory};
use super::{Entry, Layout, growth};
use crate::Result;
use crate::run::Team;

/// The fewest buckets, where the keys allow so few.
const FIRST_BUCKETS: usize = 16;

/// The fewest buckets that keep keys of this layout apart.
pub(super) fn first_buckets<W: Word>(layout: Layout) -> usize {
    // One bit more than the slot lacks, so that `recover` can start from a rounded floor.
    let index_bits = (layout.key_bits + layout.entry_bits() + 1).saturating_sub(W::CAPACITY);
    FIRST_BUCKETS.max(1 << index_bits)
}

pub struct Quotiented<W> {
    memory: Memory,
    key_bits: u32,
    half_bits: u32,
    greatest_key: W,
    entry_bits: u32,
    /// The bits of a word that a key leaves unused.
    spare_bits: u32,
    /// An odd number, shifted up by `spare_bits`.
    multiplier: W,
    filter: Filter,
}

impl<W: Word> Quotiented<W> {
    #[inline(always)]
    fn high_word(hashed: W) -> u64 {
        (hashed >> (W::CAPACITY - 64)).word(0)
    }

    #[inline(always)]
    fn bucket(&self, hashed: W) -> &[W::Atomic] {
        self.memory.words_of::<W, { bucket::WAYS }>(Self::high_word(hashed))
    }

    #[inline(always)]
    fn tag(&self, hashed: W) -> W {
        hashed >> self.spare_bits << self.entry_bits
    }

    #[inline(always)]
    fn put(&self, hashed: W, word: W) -> bool {
        if Entry::from_bits(word.word(0)).is_some_and(|entry| !entry.wins()) {
            self.filter.insert(Self::high_word(hashed));
        }
        bucket::store(self.bucket(hashed), word, self.low_word(hashed) as usize)
    }

    #[inline(always)]
    fn low_word(&self, hashed: W) -> u64 {
        (hashed >> self.spare_bits).word(0)
    }

    /// Xors the high half of a key into the low half. Doing so twice gives the key back.
    #[inline(always)]
    fn fold(&self, key: W) -> W {
        key ^ key >> self.half_bits
    }

    /// The scrambled key in `slot`, given a number a little below its bucket's interval.
    fn recover(&self, slot: W, floor: W) -> W {
        let kept = !W::EMPTY >> self.entry_bits;
        floor.carrying_sum((slot >> self.entry_bits).wrapping_sub(floor) & kept) << self.spare_bits
    }

    /// The length of a bucket's interval, rounded down.
    fn interval(&self) -> W {
        self.greatest_key.divided_by(self.memory.lines() as u64)
    }
}

impl<W: Word> Sizing for Quotiented<W> {
    const WAYS: u64 = (LINE_BYTES / size_of::<W>()) as u64;

    const PARTS: u64 = 64;

    fn new(layout: Layout) -> Self {
        const { assert!(size_of::<W::Atomic>() == size_of::<W>()) };
        let (key_bits, entry_bits) = (layout.key_bits, layout.entry_bits());
        assert!(key_bits <= W::CAPACITY, "a key of {key_bits} bits needs a wider type");
        let memory = Memory::new(first_buckets::<W>(layout));
        let spare_bits = W::CAPACITY - key_bits;
        Self {
            filter: Filter::new(layout.has_rare_losses, memory.lines()),
            memory,
            key_bits,
            half_bits: key_bits.div_ceil(2),
            greatest_key: W::below(key_bits),
            entry_bits,
            spare_bits,
            multiplier: (W::MIXER >> spare_bits | W::from(1)) << spare_bits,
        }
    }

    fn buckets(&self) -> u64 {
        self.memory.lines() as u64
    }

    fn bucket_bytes(&self) -> u64 {
        LINE_BYTES as u64 + self.filter.bytes_for_a_line()
    }

    fn grow(&mut self, buckets: u64, limit: u64, team: &Team) -> Option<()> {
        let (old_buckets, interval) = (self.memory.lines(), self.interval());
        let limit = usize::try_from(limit).unwrap_or(usize::MAX);
        self.memory.extend(usize::try_from(buckets).ok()?, limit, team).then_some(())?;
        self.filter = Filter::new(self.filter.is_kept(), self.memory.lines());
        growth::rehash(old_buckets, self.memory.lines(), team, &|range| {
            for index in range.rev() {
                let (mut held, mut count) = ([W::EMPTY; 8], 0);
                // Whether a slot is in use is a coin toss, so they are gathered without a branch.
                for slot in self.memory.line::<W>(index) {
                    held[count % 8] = slot.read();
                    count += usize::from(!held[count % 8].is_empty());
                    slot.write(W::EMPTY);
                }
                let floor = interval.wrapping_mul(W::from(index as u64));
                for &word in &held[..count] {
                    self.put(self.recover(word, floor), word);
                }
            }
        });
        Some(())
    }

    fn try_for_each(&self, visit: &mut dyn FnMut(&[u64], Entry) -> Result<()>) -> Result<()> {
        let (interval, inverse) = (self.interval(), inverse(self.multiplier >> self.spare_bits));
        for index in 0..self.memory.lines() {
            let floor = interval.wrapping_mul(W::from(index as u64));
            for word in self.memory.line::<W>(index).iter().map(Slot::read) {
                if let Some(entry) = Entry::from_bits((word & W::below(self.entry_bits)).word(0)) {
                    let folded = self.recover(word, floor).wrapping_mul(inverse) >> self.spare_bits;
                    let key = self.fold(folded);
                    let words = [key.word(0), Self::high_word(key)];
                    visit(&words[..self.key_bits.div_ceil(64) as usize], entry)?;
                }
            }
        }
        Ok(())
    }

    fn store_words(&self, key: &[u64], entry: Entry) {
        let key = (0..)
            .zip(key)
            .fold(W::EMPTY, |key, (index, &word)| key | W::from(word) << (64 * index));
        if let (hashed, true) = self.hash(key) {
            self.store(&hashed, entry);
        }
    }

    fn load(&self) -> f64 {
        let slots =
            (0..self.memory.lines().min(SAMPLED)).flat_map(|index| self.memory.line::<W>(index));
        share_in_use(slots.map(|slot| !slot.read().is_empty()))
    }
}

impl<W: Word> Store<W> for Quotiented<W> {
    /// The scrambled key, at the high end of the word.
    type Hashed = W;

    /// Both steps, the fold and a product with an odd number, can be undone.
    #[inline(always)]
    fn hash(&self, key: W) -> (W, bool) {
        (self.fold(key).wrapping_mul(self.multiplier), key <= self.greatest_key)
    }

    #[inline(always)]
    fn fingerprint(&hashed: &W) -> u64 {
        Self::high_word(hashed)
    }

    #[inline(always)]
    fn prefetch(&self, &hashed: &W) {
        memory::prefetch(self.bucket(hashed));
    }

    #[inline(always)]
    fn prefetch_filter(&self, &hashed: &W) {
        self.filter.prefetch(Self::high_word(hashed));
    }

    #[inline(always)]
    fn may_be_lost(&self, &hashed: &W) -> bool {
        self.filter.may_hold(Self::high_word(hashed))
    }

    #[inline(always)]
    fn probe(&self, &hashed: &W) -> Option<Entry> {
        bucket::probe(self.bucket(hashed), self.tag(hashed), self.entry_bits)
    }

    #[inline(always)]
    fn store(&self, &hashed: &W, entry: Entry) -> bool {
        self.put(hashed, self.tag(hashed) | W::from(entry.to_bits(self.entry_bits)))
    }
}

/// The inverse of an odd word, by Newton's method: each step doubles the bits that are right.
fn inverse<W: Word>(odd: W) -> W {
    (0..6).fold(odd, |inverse, _| {
        inverse.wrapping_mul(W::from(2).wrapping_sub(odd.wrapping_mul(inverse)))
    })
}
