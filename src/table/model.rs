//! Every interleaving of racing stores and probes on one bucket or wide slot, by loom.

use loom::sync::Arc;
use loom::sync::atomic::{AtomicU64, Ordering};

use super::Entry;
use super::bucket::{self, Slot};
use super::seqlock::{self, Versioned};

const ENTRY_BITS: u32 = 16;

impl Slot<u64> for AtomicU64 {
    fn read(&self) -> u64 {
        self.load(Ordering::Relaxed)
    }

    fn write(&self, word: u64) {
        self.store(word, Ordering::Relaxed);
    }
}

impl Versioned for AtomicU64 {
    fn replace(&self, old: u64, new: u64) -> bool {
        self.compare_exchange(old, new, Ordering::Relaxed, Ordering::Relaxed).is_ok()
    }

    fn fence(order: Ordering) {
        loom::sync::atomic::fence(order);
    }
}

fn entry_of(key: u64) -> Entry {
    Entry::new(key == 1, 3 - key as u32).with_note(key as u32)
}

fn store(slots: &[AtomicU64], key: u64) {
    bucket::store(slots, key << ENTRY_BITS | entry_of(key).to_bits(ENTRY_BITS), key as usize);
}

/// Whether the key is found. If so, it has its own entry.
fn probe(slots: &[AtomicU64], key: u64) -> bool {
    let found = bucket::probe(slots, key << ENTRY_BITS, ENTRY_BITS);
    assert!(found.is_none_or(|entry| entry == entry_of(key)), "key {key} has {found:?}");
    found.is_some()
}

/// Three keys fight for two slots. Key 0 has the tag of an empty slot.
#[test]
fn no_interleaving_gives_a_key_a_false_entry() {
    loom::model(|| {
        let slots = Arc::new([AtomicU64::new(0), AtomicU64::new(0)]);
        let shared = Arc::clone(&slots);
        let other = loom::thread::spawn(move || {
            store(&shared[..], 0);
            store(&shared[..], 1);
        });
        store(&slots[..], 2);
        probe(&slots[..], 0);
        probe(&slots[..], 1);
        other.join().unwrap();
        assert!((0..3).filter(|&key| probe(&slots[..], key)).count() >= 1);
    });
}

/// Two writers and a reader share one slot. Each key is one number twice, and all have one tag.
#[test]
fn no_interleaving_shows_half_of_a_wide_key() {
    fn write(slot: &[AtomicU64; 3], key: u64) {
        seqlock::write(&slot[0], &slot[1..], &[key; 2], 7, entry_of(key).to_bits(ENTRY_BITS));
    }
    fn read(slot: &[AtomicU64; 3]) -> bool {
        let found = seqlock::read(&slot[0], || [slot[1].read(), slot[2].read()]);
        assert!(found.is_none_or(|([a, b], entry)| a == b && entry == entry_of(a)), "{found:?}");
        found.is_some()
    }
    loom::model(|| {
        let slot = Arc::new([0; 3].map(AtomicU64::new));
        write(&slot, 0);
        let shared = Arc::clone(&slot);
        let other = loom::thread::spawn(move || write(&shared, 1));
        read(&slot);
        write(&slot, 2);
        other.join().unwrap();
        assert!(read(&slot));
    });
}
