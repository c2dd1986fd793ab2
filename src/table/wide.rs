//! The store for keys wider than 128 bits: whole keys, each in a [`seqlock`].
//!
//! A bucket is one cache line of headers, and then their keys. A probe that misses seldom reads more
//! than the headers.

use std::sync::atomic::AtomicU64;

use super::bucket::Slot;
use super::key::{SAMPLED, Sizing, Store, share_in_use};
use super::memory::{self, LINE_BYTES, Memory};
use super::{Entry, Layout, growth, seqlock};
use crate::Result;
use crate::bits::scaled;
use crate::run::Team;

const WAYS: usize = LINE_BYTES / size_of::<u64>();
const FIRST_BUCKETS: usize = 16;

pub struct Wide {
    memory: Memory,
    buckets: usize,
    key_bits: u32,
    key_words: usize,
    entry_bits: u32,
}

impl Wide {
    #[inline(always)]
    fn bucket_lines(&self) -> usize {
        1 + self.key_words
    }

    /// The headers of a bucket, and the words of its keys.
    #[inline(always)]
    fn bucket(&self, index: usize) -> (&[AtomicU64], &[AtomicU64]) {
        self.memory.span::<u64>(index * self.bucket_lines(), self.bucket_lines()).split_at(WAYS)
    }

    /// The header and the key of each slot in a bucket.
    #[inline(always)]
    fn slots(&self, index: usize) -> impl Iterator<Item = (&AtomicU64, &[AtomicU64])> {
        let ((headers, keys), words) = (self.bucket(index), self.key_words);
        headers.iter().enumerate().map(move |(way, header)| (header, &keys[way * words..][..words]))
    }

    /// Writes over the slot of least worth, and returns whether that was in use.
    fn put(&self, hash: u64, key: &[u64], entry: Entry) -> bool {
        let turn = (hash >> 16) as usize % WAYS;
        let slots = self.slots(scaled(hash, self.buckets)).enumerate();
        let ranked = slots.map(|(way, slot)| (Entry::worth_in(slot.0.read()), way ^ turn, slot));
        let cheapest = ranked.min_by_key(|&(worth, place, _)| (worth, place));
        let (worth, _, (header, words)) = cheapest.expect("a bucket has slots");
        seqlock::write(header, words, key, hash as u16, entry.to_bits(self.entry_bits));
        worth > 0
    }

    /// Hands `visit` a copy of each entry in `buckets`, once it `has_copied` that entry's bucket.
    fn visit_copies(
        &self,
        buckets: impl Iterator<Item = usize>,
        has_copied: impl Fn(usize),
        visit: &mut dyn FnMut(&[u64], Entry) -> Result<()>,
    ) -> Result<()> {
        let (mut entries, mut keys) = (Vec::new(), Vec::new());
        for index in buckets {
            for (header, words) in self.slots(index) {
                let copied = seqlock::read(header, || keys.extend(words.iter().map(Slot::read)));
                entries.extend(copied.map(|((), entry)| entry));
                keys.truncate(entries.len() * self.key_words);
            }
            has_copied(index);
            for (entry, key) in entries.drain(..).zip(keys.chunks(self.key_words)) {
                visit(key, entry)?;
            }
            keys.clear();
        }
        Ok(())
    }
}

/// A hash that is the same on every machine, so that one thread's search is too.
#[inline(always)]
fn hash_words(key: &[u64]) -> u64 {
    key.iter().fold(0, |hash, &word| {
        let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    })
}

impl Sizing for Wide {
    const WAYS: u64 = WAYS as u64;

    /// Wide keys come with large positions and deep stacks.
    const PARTS: u64 = 3;

    fn new(layout: Layout) -> Self {
        let (key_bits, entry_bits) = (layout.key_bits, layout.entry_bits());
        let key_words = key_bits.div_ceil(64) as usize;
        let memory = Memory::new(FIRST_BUCKETS * (1 + key_words));
        Self { memory, buckets: FIRST_BUCKETS, key_bits, key_words, entry_bits }
    }

    fn bucket_bytes(&self) -> u64 {
        (self.bucket_lines() * LINE_BYTES) as u64
    }

    fn buckets(&self) -> u64 {
        self.buckets as u64
    }

    fn grow(&mut self, buckets: u64, limit: u64, team: &Team) -> Option<()> {
        let lines = |buckets| usize::try_from(buckets).ok()?.checked_mul(self.bucket_lines());
        let (lines, limit) = (lines(buckets)?, lines(limit).unwrap_or(usize::MAX));
        self.memory.extend(lines, limit, team).then_some(())?;
        let old_buckets = std::mem::replace(&mut self.buckets, buckets as usize);
        growth::rehash(old_buckets, self.buckets, team, &|range| {
            let clear = |index| self.bucket(index).0.iter().for_each(|header| header.write(0));
            _ = self.visit_copies(range.rev(), clear, &mut |key, entry| {
                self.store_words(key, entry);
                Ok(())
            });
        });
        Some(())
    }

    fn try_for_each(&self, visit: &mut dyn FnMut(&[u64], Entry) -> Result<()>) -> Result<()> {
        self.visit_copies(0..self.buckets, drop, visit)
    }

    fn store_words(&self, key: &[u64], entry: Entry) {
        self.put(hash_words(key), key, entry);
    }

    fn load(&self) -> f64 {
        let headers = (0..self.buckets.min(SAMPLED)).flat_map(|index| self.bucket(index).0);
        share_in_use(headers.map(|header| Entry::worth_in(header.read()) > 0))
    }
}

impl<K: AsRef<[u64]> + Clone + Send + Sync> Store<K> for Wide {
    type Hashed = (u64, K);

    fn hash(&self, key: K) -> ((u64, K), bool) {
        let (words, beyond) = key.as_ref().split_at(self.key_words);
        let excess = words[self.key_words - 1] >> ((self.key_bits - 1) % 64) >> 1;
        let hash = hash_words(words);
        let fits = beyond.iter().fold(excess, |bits, word| bits | word) == 0;
        ((hash, key), fits)
    }

    fn fingerprint(hashed: &(u64, K)) -> u64 {
        hashed.0
    }

    #[inline(always)]
    fn prefetch(&self, &(hash, _): &(u64, K)) {
        memory::prefetch(self.bucket(scaled(hash, self.buckets)).0);
    }

    #[inline(always)]
    fn prefetch_filter(&self, hashed: &(u64, K)) {
        self.prefetch(hashed);
    }

    fn may_be_lost(&self, _: &(u64, K)) -> bool {
        true
    }

    fn probe(&self, (hash, key): &(u64, K)) -> Option<Entry> {
        let slots = self.slots(scaled(*hash, self.buckets));
        let mut likely = slots.filter(|(header, _)| seqlock::has_tag(header.read(), *hash as u16));
        likely.find_map(|(header, words)| {
            let is_same =
                || words.iter().zip(key.as_ref()).all(|(word, &part)| word.read() == part);
            seqlock::read(header, is_same).and_then(|(is_same, entry)| is_same.then_some(entry))
        })
    }

    fn store(&self, (hash, key): &(u64, K), entry: Entry) -> bool {
        self.put(*hash, &key.as_ref()[..self.key_words], entry)
    }
}
