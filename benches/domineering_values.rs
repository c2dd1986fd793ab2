//! Values of Domineering boards, and the studies of all regions, each from empty tables on one thread.

mod common;

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use lastmove::census::Plan;
use lastmove::games::domineering::{Board, Census, Evaluator, Readings, SweepCensus};
use lastmove::run::Run;
use lastmove::values::Values;

fn boards(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("domineering value");
    let run = Run::new().with_threads(1);
    for name in ["4x6", "5x5", "2x16", "5x6", "4x7", "2x20", "5x7", "6x6"] {
        let board: Board = name.parse().unwrap();
        group.sample_size(10).bench_function(name, |bencher| {
            bencher.iter(|| Evaluator::new(&Values::new(&run)).value(black_box(&board)).unwrap());
        });
    }
}

fn regions(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("domineering regions");
    let (plan, run) = (&Plan::new(), &Run::new().with_threads(1));
    group.sample_size(10);
    group.bench_function("census to 13 cells", |bencher| {
        bencher.iter(|| Census::new(13).unwrap().run(plan, run, &mut Vec::new()).unwrap());
    });
    group.bench_function("readings to 12 cells", |bencher| {
        bencher.iter(|| Readings::new(12).unwrap().run(plan, run, &mut Vec::new()).unwrap());
    });
    group.bench_function("sweeps to 10 cells", |bencher| {
        bencher.iter(|| SweepCensus::new(10).unwrap().run(plan, run, &mut Vec::new()).unwrap());
    });
}

criterion_group! { name = benches; config = common::configured(); targets = boards, regions }
criterion_main!(benches);
