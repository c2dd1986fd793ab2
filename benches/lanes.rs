//! The kernels of a Sylver move: a closure and its key on lanes, and a closure on a packed set.

#[allow(dead_code, unused_imports, reason = "the lanes are private, so their source is included")]
#[path = "../src/bits/mod.rs"]
mod bits;
mod common;

use std::hint::black_box;

use bits::Backend;
use bits::lanes::{Lanes, LanesTask, Vector, on_byte_lanes};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use lastmove::Error;
use lastmove::bits::Words;
use lastmove::games::sylver::{Position, Sylver};
use lastmove::search::Game;

/// Times two steps of doubling and a rank for each gap, which is all that most moves need.
struct Closures<'a> {
    criterion: &'a mut Criterion,
    backend: Backend,
    kunz: &'a [u32],
}

impl LanesTask for Closures<'_> {
    type Output = ();

    fn run<L: Lanes>(self, lanes: L) {
        let root = L::Vector::pack(self.kunz);
        let moves = lanes.last(&root);
        let mut group =
            self.criterion.benchmark_group(format!("closure on {} lanes", self.kunz.len()));
        group.throughput(Throughput::Elements(moves.into()));
        group.bench_function(self.backend.name(), |bencher| {
            bencher.iter(|| {
                lanes.dispatch(
                    self.backend,
                    #[inline(always)]
                    || {
                        let mut ranks = 0;
                        for index in 1..=moves {
                            ranks ^=
                                lanes.rank(&lanes.close(black_box(&root), index, moves)) as u64;
                        }
                        ranks
                    },
                )
            });
        });
    }
}

fn kunz(position: &Position) -> Vec<u32> {
    let mut counts = vec![0; position.multiplicity() as usize];
    position.gaps().for_each(|gap| counts[(gap % position.multiplicity()) as usize] += 1);
    counts
}

fn closures(criterion: &mut Criterion) {
    let [narrow, wide] =
        ["16 23 36", "17 19"].map(|text| text.parse::<Position>().expect("a position"));
    for backend in Backend::available() {
        let (narrow, wide) = (&kunz(&narrow), &kunz(&wide));
        on_byte_lanes::<16, _>(backend, narrow, Closures { criterion, backend, kunz: narrow });
        on_byte_lanes::<32, _>(backend, wide, Closures { criterion, backend, kunz: wide });
    }
    let game = Sylver::<Words<3>>::new();
    let gaps = game.start(&narrow).expect("three words suffice");
    let mut group = criterion.benchmark_group("closure on a packed set");
    group.throughput(Throughput::Elements(game.moves(&gaps).count() as u64));
    group.bench_function("three words", |bencher| {
        bencher.iter(|| {
            game.moves(&gaps).for_each(|mv| _ = black_box(game.play(black_box(&gaps), mv)))
        });
    });
}

criterion_group! { name = benches; config = common::configured(); targets = closures }
criterion_main!(benches);
