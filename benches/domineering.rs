//! Who wins at Domineering: squares, and boards with holes, on one thread and on two.

mod common;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use lastmove::games::domineering::{Board, Player, SolveOptions, solve};
use lastmove::run::Run;

/// A name, a board, and who starts; with `None`, each player in turn.
const CASES: [(&str, &str, Option<Player>); 4] = [
    ("7x7", "7x7", Some(Player::Left)),
    ("8x8", "8x8", Some(Player::Left)),
    ("7x7 with holes", "..#....|.......|.......|.......|.....#.|.......|.......", None),
    (
        "9x8 with holes",
        "#.......|...##...|........|.#....#.|.#....#.|........|..##...#|#.......|....##..",
        None,
    ),
];

fn who_wins(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("domineering solve");
    group.sample_size(10);
    for (name, text, first) in CASES {
        let board: Board = text.parse().expect("a board");
        let mut options = SolveOptions::default();
        options.first = first;
        for run in [1, 2].map(|threads| Run::new().with_threads(threads)) {
            group.bench_function(BenchmarkId::new(name, run.threads()), |bencher| {
                bencher.iter(|| solve(&board, &options, &run))
            });
        }
    }
}

criterion_group! { name = benches; config = common::configured(); targets = who_wins }
criterion_main!(benches);
