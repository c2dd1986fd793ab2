//! The graph generator, the census by sweep and graph by graph, and the two studies, on one thread.

mod common;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use lastmove::bits::Backend;
use lastmove::census::Plan;
use lastmove::games::geography::{Census, Collection, ConnectedGraphs, Criteria, Profiles};
use lastmove::run::Run;

fn exactly(vertices: usize) -> ConnectedGraphs {
    ConnectedGraphs::new(vertices..=vertices).unwrap()
}

/// Canonical labelling is most of the generator's time, so this is the benchmark of that kernel.
fn generator(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("geography/generate 9 vertices");
    group.sample_size(10).throughput(Throughput::Elements(261_080));
    for backend in Backend::available() {
        let run = Run::new().with_threads(1).with_backend(backend);
        group.bench_function(backend.name(), |bencher| {
            bencher.iter(|| black_box(exactly(9)).generate(&run).unwrap());
        });
    }
}

fn census(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("geography/census");
    group.sample_size(10);
    let (plan, run) = (Plan::new(), Run::new().with_threads(1));
    let one_by_one = Census::new().with_shortcuts(Census::shortcuts().without("sweep").unwrap());
    let cases = [
        ("sweep", Census::new(), 8),
        ("sweep", Census::new(), 9),
        ("graph by graph", one_by_one, 8),
    ];
    for (method, census, vertices) in cases {
        group.bench_function(format!("{vertices} vertices, {method}"), |bencher| {
            bencher.iter(|| {
                census.of_connected(&exactly(vertices), &plan, &run, &mut Vec::new()).unwrap()
            });
        });
    }
}

fn studies(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("geography/studies of 8 vertices");
    group.sample_size(10);
    let (plan, run) = (Plan::new(), Run::new().with_threads(1));
    let graphs = Collection::generate(&exactly(8), &run).unwrap();
    group.bench_function("criteria", |bencher| {
        bencher.iter(|| Criteria::new().score(&graphs, &plan, &run, &mut Vec::new()).unwrap());
    });
    group.bench_function("profiles", |bencher| {
        bencher.iter(|| Profiles::new().score(&graphs, &plan, &run, &mut Vec::new()).unwrap());
    });
}

criterion_group! { name = benches; config = common::configured(); targets = generator, census, studies }
criterion_main!(benches);
