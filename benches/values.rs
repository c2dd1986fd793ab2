//! Sums, comparisons and canonical forms of the values of day 3, their notation, and the studies.
//!
//! Each measurement starts from a context that holds day 3 and nothing else.

mod common;

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use lastmove::census::Plan;
use lastmove::run::Run;
use lastmove::sums::Study;
use lastmove::values::{Spelling, Value, Values};

const DAY_3: usize = 1474;

fn day_3() -> (Values, Vec<Value>) {
    let values = Values::new(&Run::new().with_threads(1));
    let pool = values.born_by(3).unwrap();
    (values, pool)
}

/// Every `stride`th ordered pair.
fn pairs(pool: &[Value], stride: usize) -> impl Iterator<Item = (Value, Value)> {
    (0..DAY_3 * DAY_3).step_by(stride).map(|index| (pool[index / DAY_3], pool[index % DAY_3]))
}

fn each_pair<T>(
    criterion: &mut Criterion,
    name: &str,
    stride: usize,
    operation: impl Fn(&Values, Value, Value) -> T,
) {
    let mut group = criterion.benchmark_group("values");
    group.sample_size(10).throughput(Throughput::Elements((DAY_3 * DAY_3).div_ceil(stride) as u64));
    group.bench_function(name, |bencher| {
        let all = |(values, pool): &mut (Values, Vec<Value>)| {
            pairs(pool, stride).for_each(|(g, h)| _ = black_box(operation(values, g, h)));
        };
        bencher.iter_batched_ref(day_3, all, BatchSize::PerIteration);
    });
}

fn arithmetic(criterion: &mut Criterion) {
    each_pair(criterion, "sum, every pair", 1, |values, g, h| values.sum(g, h).unwrap());
    each_pair(criterion, "sum, one pair in 101", 101, |values, g, h| values.sum(g, h).unwrap());
    each_pair(criterion, "comparison", 1, |values, g, h| values.le(g, h).unwrap());
    each_pair(criterion, "canonical form", 7, |values, g, h| {
        let switch = values.from_options(&[g], &[h]).unwrap();
        values.from_options(&[g, h, switch], &[Value::ZERO, h]).unwrap()
    });
}

fn notation(criterion: &mut Criterion) {
    let (values, pool) = day_3();
    let texts: Vec<String> = pool.iter().map(|&g| values.display(g).unwrap()).collect();
    let mut group = criterion.benchmark_group("values");
    group.throughput(Throughput::Elements(DAY_3 as u64));
    group.bench_function("read and describe", |bencher| {
        bencher.iter(|| {
            let values = Values::new(values.run());
            for text in &texts {
                black_box(values.describe(values.parse(text).unwrap(), Spelling::Display).unwrap());
            }
        });
    });
}

fn study(criterion: &mut Criterion) {
    criterion.benchmark_group("sums").sample_size(10).bench_function("bounds 3,3", |bencher| {
        let bounds = |(values, pool): &mut (Values, Vec<Value>)| {
            Study::new(values, pool, pool).unwrap().bounds(&Plan::new(), &mut Vec::new()).unwrap()
        };
        bencher.iter_batched_ref(day_3, bounds, BatchSize::PerIteration);
    });
}

criterion_group! { name = benches; config = common::configured(); targets = arithmetic, notation, study }
criterion_main!(benches);
