//! Every interleaving of racing stores and probes on one bucket, by loom.

use loom::sync::Arc;
use loom::sync::atomic::{AtomicU64, Ordering};

use super::Entry;
use super::bucket::{self, Slot};

const ENTRY_BITS: u32 = 16;

impl Slot<u64> for AtomicU64 {
    fn read(&self) -> u64 {
        self.load(Ordering::Relaxed)
    }

    fn write(&self, word: u64) {
        self.store(word, Ordering::Relaxed);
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
