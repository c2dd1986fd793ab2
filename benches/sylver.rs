//! The fast search on Sylver Coinage: each back end, and one thread against two.

mod common;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use lastmove::bits::Backend;
use lastmove::games::sylver::{Position, SolveOptions, solve};
use lastmove::run::Run;

fn search(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("sylver solve");
    group.sample_size(10);
    let mut runs: Vec<Run> = Backend::available()
        .map(|backend| Run::new().with_threads(1).with_backend(backend))
        .collect();
    runs.push(Run::new().with_threads(2));
    for text in ["5 7", "13 16", "16 23 36", "16 17 90", "17 19"] {
        let position: Position = text.parse().expect("a position");
        for run in &runs {
            let id = BenchmarkId::new(format!("{} on {}", run.backend(), run.threads()), &position);
            group.bench_function(id, |bencher| {
                bencher.iter(|| solve(&position, &SolveOptions::default(), run))
            });
        }
    }
}

criterion_group! { name = benches; config = common::configured(); targets = search }
criterion_main!(benches);
