//! The store for keys wider than 128 bits: whole keys, in shards behind locks.

use std::sync::{Mutex, MutexGuard};

use super::key::{SAMPLED, Sizing, Store, share_in_use};
use super::{Entry, Layout};
use crate::Result;
use crate::bits::scaled;
use crate::run::lock;

const SHARDS: usize = 16;
const WAYS: usize = 8;

pub struct Locked {
    /// Each shard is a row of buckets. A slot is one word for the entry, then the key's words.
    shards: [Mutex<Vec<u64>>; SHARDS],
    shard_buckets: usize,
    key_bits: u32,
    key_words: usize,
    entry_bits: u32,
}

impl Locked {
    fn bucket_words(&self) -> usize {
        WAYS * (1 + self.key_words)
    }

    fn shard(&self, hash: u64) -> MutexGuard<'_, Vec<u64>> {
        lock(&self.shards[hash as usize % SHARDS])
    }

    fn slots<'a>(&self, shard: &'a mut [u64], hash: u64) -> impl Iterator<Item = &'a mut [u64]> {
        let words = self.bucket_words();
        let first = scaled(hash, shard.len() / words) * words;
        shard[first..first + words].chunks_exact_mut(1 + self.key_words)
    }

    fn put(&self, shard: &mut [u64], hash: u64, key: &[u64], entry: u64) -> bool {
        let turn = (hash as usize / SHARDS) % WAYS;
        let slots = self.slots(shard, hash).enumerate();
        let cheapest = slots.min_by_key(|(way, slot)| (Entry::worth_in(slot[0]), way ^ turn));
        let (_, slot) = cheapest.expect("a bucket has slots");
        let evicts = slot[0] != 0;
        slot[0] = entry;
        slot[1..].copy_from_slice(key);
        evicts
    }
}

/// A hash that is the same on every machine, so that one thread's search is too.
fn hash_words(key: &[u64]) -> u64 {
    key.iter().fold(0, |hash, &word| {
        let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    })
}

impl Sizing for Locked {
    const WAYS: u64 = WAYS as u64;

    /// Wide keys come with large positions and deep stacks.
    const PARTS: u64 = 3;

    fn new(layout: Layout) -> Self {
        let (key_bits, entry_bits) = (layout.key_bits, layout.entry_bits());
        let key_words = key_bits.div_ceil(64) as usize;
        let shards = std::array::from_fn(|_| Mutex::new(vec![0; WAYS * (1 + key_words)]));
        Self { shards, shard_buckets: 1, key_bits, key_words, entry_bits }
    }

    /// One shard more than there are, for the copy that growth makes.
    fn bucket_bytes(&self) -> u64 {
        (self.bucket_words() * size_of::<u64>() * (SHARDS + 1) / SHARDS) as u64
    }

    fn buckets(&self) -> u64 {
        (SHARDS * self.shard_buckets) as u64
    }

    fn grow(&mut self, buckets: u64, _limit: u64) -> Option<()> {
        let shard_buckets = usize::try_from(buckets).ok()?.div_ceil(SHARDS);
        let words = shard_buckets.checked_mul(self.bucket_words())?;
        for index in 0..SHARDS {
            let mut larger = Vec::new();
            larger.try_reserve_exact(words).ok()?;
            larger.resize(words, 0);
            let mut shard = self.shard(index as u64);
            for slot in shard.chunks_exact(1 + self.key_words).filter(|slot| slot[0] != 0) {
                self.put(&mut larger, hash_words(&slot[1..]), &slot[1..], slot[0]);
            }
            *shard = larger;
        }
        self.shard_buckets = shard_buckets;
        Some(())
    }

    fn try_for_each(&self, visit: &mut dyn FnMut(&[u64], Entry) -> Result<()>) -> Result<()> {
        for index in 0..SHARDS {
            for slot in self.shard(index as u64).chunks_exact(1 + self.key_words) {
                Entry::from_bits(slot[0]).map_or(Ok(()), |entry| visit(&slot[1..], entry))?;
            }
        }
        Ok(())
    }

    fn store_words(&self, key: &[u64], entry: Entry) {
        let hash = hash_words(key);
        self.put(&mut self.shard(hash), hash, key, entry.to_bits(self.entry_bits));
    }

    fn load(&self) -> f64 {
        let shard = self.shard(0);
        share_in_use(
            shard.iter().step_by(1 + self.key_words).take(SAMPLED * WAYS).map(|&entry| entry != 0),
        )
    }
}

impl<K: AsRef<[u64]> + Clone + Send + Sync> Store<K> for Locked {
    type Hashed = (u64, K);

    fn hash(&self, key: K) -> Option<(u64, K)> {
        let (words, beyond) = key.as_ref().split_at(self.key_words);
        let excess = words[self.key_words - 1] >> ((self.key_bits - 1) % 64) >> 1;
        let hash = hash_words(words);
        (beyond.iter().fold(excess, |bits, word| bits | word) == 0).then_some((hash, key))
    }

    fn fingerprint(hashed: &(u64, K)) -> u64 {
        hashed.0
    }

    fn prefetch(&self, _: &(u64, K)) {}

    fn may_be_lost(&self, _: &(u64, K)) -> bool {
        true
    }

    fn probe(&self, (hash, key): &(u64, K)) -> Option<Entry> {
        let key = &key.as_ref()[..self.key_words];
        let mut shard = self.shard(*hash);
        let found = self.slots(&mut shard, *hash).find(|slot| slot[0] != 0 && slot[1..] == *key);
        Entry::from_bits(found?[0])
    }

    fn store(&self, (hash, key): &(u64, K), entry: Entry) -> bool {
        let key = &key.as_ref()[..self.key_words];
        self.put(&mut self.shard(*hash), *hash, key, entry.to_bits(self.entry_bits))
    }
}
