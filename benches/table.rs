//! Random probes of the table, beside dashmap, a plain hash map, and bare reads of as much memory.

#![expect(deprecated, reason = "a bare table grows only by its deprecated method")]

mod common;

use std::collections::HashMap;
use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dashmap::DashMap;
use lastmove::run::Run;
use lastmove::table::{Entry, Layout, Table};
use memmap2::MmapMut;

const KEY_BITS: u32 = 48;
const ENTRIES: u64 = 8 << 20;
const PROBES: u64 = 1 << 20;

/// How many probes ahead a prefetch is issued.
const AHEAD: u64 = 16;

fn key(index: u64) -> u64 {
    index.wrapping_mul(0xd6e8_feb8_6659_fd93) >> (64 - KEY_BITS)
}

/// The key of probe `index`. Half of them are stored.
fn probed(index: u64) -> u64 {
    key(key(index) % (2 * ENTRIES))
}

/// Times `PROBES` calls of `probe` on each of `threads` threads.
fn time(criterion: &mut Criterion, name: &str, probe: impl Fn(u64) -> bool + Sync) {
    for threads in [1, 2] {
        let mut group = criterion.benchmark_group(format!("probe on {threads}"));
        group.sample_size(10).throughput(Throughput::Elements(PROBES));
        let mut first = 0;
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                std::thread::scope(|scope| {
                    for _ in 0..threads {
                        first += PROBES;
                        let (indices, probe) = (first..first + PROBES, &probe);
                        scope.spawn(move || {
                            black_box(indices.filter(|&index| probe(index)).count())
                        });
                    }
                });
            });
        });
    }
}

fn probes(criterion: &mut Criterion) {
    let (run, entry) = (Run::new(), Entry::new(true, 1));
    let mut table = Table::<u64>::new(Layout::new(KEY_BITS), &run);
    for index in 0..ENTRIES {
        table.store(&key(index), entry);
        table.grow(&run);
    }
    time(criterion, "table", |index| table.probe(&probed(index)).is_some());
    time(criterion, "table with prefetch", |index| {
        table.prefetch(&probed(index + AHEAD));
        table.probe(&probed(index)).is_some()
    });

    // No read depends on another and no branch on a read, so the processor fetches as many lines at
    // once as it can.
    let mut bare = MmapMut::map_anon(table.bytes() as usize).expect("as much memory as the table");
    #[cfg(target_os = "linux")]
    bare.advise(memmap2::Advice::HugePage).ok();
    bare.fill(1);
    time(criterion, "bare reads", |index| {
        bare[(probed(index) as usize * 64) & (bare.len() - 1)] == 1
    });

    let entries = || (0..ENTRIES).map(|index| (key(index), entry));
    let shared: DashMap<u64, Entry, ahash::RandomState> = entries().collect();
    time(criterion, "dashmap", |index| shared.contains_key(&probed(index)));
    let plain: HashMap<u64, Entry, ahash::RandomState> = entries().collect();
    time(criterion, "hash map", |index| plain.contains_key(&probed(index)));
}

criterion_group! { name = benches; config = common::configured(); targets = probes }
criterion_main!(benches);
