//! The measured searches on one thread, and orders written as expressions beside the same orders compiled.

mod common;

use criterion::{Criterion, criterion_group, criterion_main};
use lastmove::games::domineering::{Domineering, Player};
use lastmove::games::geography::{Geography, Graph, Rule};
use lastmove::games::sylver::{Sylver, enders};
use lastmove::report::Row;
use lastmove::run::Run;
use lastmove::search::{Measurable, Root, Search, Study};

/// Times each search under the first order, then finishing under each order and under its expression.
fn bench_game<G: Measurable>(
    criterion: &mut Criterion,
    name: &str,
    game: &G,
    roots: &[Root<G>],
    orders: [[&str; 2]; 3],
) {
    let mut group = criterion.benchmark_group(format!("measured/{name}"));
    group.sample_size(10);
    let run = Run::new().with_threads(1);
    let mut bench = |label: String, search: Search, order: &str| {
        let mut study = Study::default();
        (study.orders, study.searches) = (vec![order.to_owned()], vec![search]);
        group.bench_function(label, |bencher| {
            bencher.iter(|| study.compare(game, roots, &[], &run, &mut Vec::<Row>::new()).unwrap());
        });
    };
    for search in [Search::Proof, Search::Deepening, Search::Guided, Search::Shared] {
        bench(search.to_string(), search, orders[0][0]);
    }
    for [order, expression] in orders {
        bench(format!("finish/{order}/compiled"), Search::Finish, order);
        bench(format!("finish/{order}/expression"), Search::Finish, expression);
    }
}

const STANDARD: [[&str; 2]; 3] =
    [["first", "index"], ["last", "-index"], ["fewest-replies", "replies"]];

fn sylver(criterion: &mut Criterion) {
    let game = Sylver::<u64>::new();
    let root = |ender| Root::new(game.start(&ender).unwrap(), "ender", 20);
    let roots: Vec<_> = enders(20).unwrap().map(root).collect();
    let orders = [["smallest", "move"], ["largest", "-move"], ["gap-asc", "frobenius_left"]];
    bench_game(criterion, "sylver genus 20", &game, &roots, orders);
}

fn geography(criterion: &mut Criterion) {
    let graph: Graph = "F~~~w".parse().unwrap();
    let game = Geography::<u64>::new(&graph, Rule::Edge).unwrap();
    bench_game(criterion, "geography K7", &game, &[Root::new(game.start(0), "K7", 21)], STANDARD);
}

fn domineering(criterion: &mut Criterion) {
    let game = Domineering::<u64>::new(&"4x6".parse().unwrap()).unwrap();
    let roots = Player::BOTH.map(|first| Root::new(game.start(first), "4x6", 24));
    bench_game(criterion, "domineering 4x6", &game, &roots, STANDARD);
}

fn enumeration(criterion: &mut Criterion) {
    criterion.bench_function("sylver/enders of genus 30", |bencher| {
        bencher.iter(|| enders(30).unwrap().count())
    });
}

criterion_group! { name = benches; config = common::configured(); targets = sylver, geography, domineering, enumeration }
criterion_main!(benches);
