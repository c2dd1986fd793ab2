use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use lastmove::bits::{Bits, Words};
use lastmove::run::Run;
use lastmove::table::{Entry, Key, Layout, Stored, Table};

use crate::common::Random;

/// Stores keys in a growing table, and checks hits and misses on them and on their near twins.
fn check_exactness<K: Key + Bits + Hash + Debug>(key_bits: u32, memory: u64) {
    let (run, mut random) = (Run::new().with_memory(memory), Random::new(key_bits.into()));
    let mut table = Table::<K>::new(Layout::new(key_bits).with_note_bits(key_bits % 11), &run);
    let (mut stored, mut key) = (HashMap::new(), K::EMPTY);
    let (first_bytes, mut lost) = (table.bytes(), 0);
    for _ in 0..60_000 {
        let note = random.below(1 << (key_bits % 11)) as u32;
        let fresh = Entry::new(random.below(2) == 0, random.below(40) as u32).with_note(note);
        let entry = *stored.entry(key).or_insert(fresh);
        lost += usize::from(table.store(&key, entry) == Stored::Evicted);
        assert_eq!(table.probe(&key), Some(entry), "{key_bits} bits, {key:?}");
        table.grow(&run);
        key ^= K::single(random.below(key_bits.into()) as u32);
    }
    assert!(table.bytes() <= memory.max(first_bytes));
    let kept = stored.keys().filter(|key| table.probe(key).is_some()).count();
    // Only a last step that is cut short by the budget merges parts of two buckets.
    assert!(
        kept + lost >= stored.len() || memory < 1 << 20,
        "{key_bits} bits: growth lost entries"
    );
    for &key in stored.keys().take(3000) {
        for twin in (0..key_bits).map(|bit| key ^ K::single(bit)).chain([key]) {
            assert!(
                table.probe(&twin).is_none_or(|hit| stored.get(&twin) == Some(&hit)),
                "{twin:?}"
            );
        }
    }
}

#[test]
fn a_hit_is_never_a_collision_at_any_width_or_size() {
    for memory in [700_000, 1 << 30] {
        for bits in [1, 9, 37, 50, 57, 58, 59, 63, 64] {
            check_exactness::<u64>(bits, memory);
        }
        for bits in [64, 65, 115, 122, 127, 128] {
            check_exactness::<u128>(bits, memory);
        }
        check_exactness::<Words<3>>(129, memory);
    }
}

#[test]
fn a_full_table_keeps_what_is_worth_most() {
    let table = Table::<u64>::new(Layout::new(32), &Run::new());
    (0..20).for_each(|key| _ = table.store(&key, Entry::new(false, 9)));
    (20..50_000).for_each(|key| _ = table.store(&key, Entry::new(true, 8)));
    assert!((0..20).all(|key| table.probe(&key).is_some()));
    assert_eq!(table.load(), 1.0);
}

#[test]
fn a_note_that_does_not_fit_is_dropped_whole() {
    let table = Table::<u64>::new(Layout::new(8).with_note_bits(4), &Run::new());
    for (note, kept) in [(15, 15), (17, 0), (1025, 0), (u32::MAX, 0)] {
        table.store(&(u64::from(note) % 251), Entry::new(true, 1).with_note(note));
        assert_eq!(
            table.probe(&(u64::from(note) % 251)).map(|entry| (entry.wins(), entry.note())),
            Some((true, kept))
        );
    }
}

/// Threads fight over a few buckets. A torn or misplaced slot would give a key another's entry.
fn stress<K: Key>(key_bits: u32, key: impl Fn(u64) -> K + Sync) {
    let table = Table::<K>::new(Layout::new(key_bits).with_note_bits(10), &Run::new());
    let entry =
        |index: u64| Entry::new(index.is_multiple_of(3), index as u32 % 7).with_note(index as u32);
    std::thread::scope(|scope| {
        for seed in 0..16 {
            let (table, key) = (&table, &key);
            scope.spawn(move || {
                let (mut random, mut hits) = (Random::new(seed), 0);
                for _ in 0..25_000 {
                    let (written, read) = (random.below(1000), random.below(1000));
                    table.store(&key(written), entry(written));
                    let found = table.probe(&key(read));
                    assert!(found.is_none_or(|found| found == entry(read)));
                    hits += u32::from(found.is_some());
                }
                assert!(hits > 250);
            });
        }
    });
}

#[test]
fn racing_threads_never_read_a_false_entry() {
    stress(40, |index| index << 30 | index);
    stress(110, |index| u128::from(index) << 100 | u128::from(index));
    stress(192, |index| Words::from([index, !index, index << 50]));
}
