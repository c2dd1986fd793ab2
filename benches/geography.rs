//! Geography from every start: each representation of the search, and each method that needs none.

mod common;

use criterion::{Criterion, criterion_group, criterion_main};
use lastmove::bits::Backend;
use lastmove::games::geography::{Graph, Rule, SolveOptions, solve};
use lastmove::run::Run;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Pairs of distinct vertices, fixed by the seed. Some may repeat.
fn random_pairs(vertices: usize, seed: u64) -> impl Iterator<Item = (usize, usize)> {
    let vertex = move |index: u64| {
        (xxh3_64_with_seed(&index.to_le_bytes(), seed) % vertices as u64) as usize
    };
    (0..).map(move |index| (vertex(2 * index), vertex(2 * index + 1))).filter(|(a, b)| a != b)
}

/// Ten random simple graphs.
fn sample(vertices: usize, edges: usize) -> Vec<Graph> {
    let graph = |seed| {
        let mut seen = std::collections::HashSet::new();
        let new = random_pairs(vertices, seed).filter(|&(a, b)| seen.insert((a.min(b), a.max(b))));
        Graph::undirected(vertices, new.take(edges)).expect("a small graph")
    };
    (0..10).map(graph).collect()
}

fn time(
    criterion: &mut Criterion,
    name: &str,
    graphs: &[Graph],
    options: &SolveOptions,
    run: &Run,
) {
    criterion.benchmark_group("geography solve").sample_size(10).bench_function(name, |bencher| {
        bencher.iter(|| graphs.iter().map(|graph| solve(graph, options, run)).collect::<Vec<_>>());
    });
}

fn search(criterion: &mut Criterion) {
    let (edge, alone) = (SolveOptions::new(Rule::Edge), Run::new().with_threads(1));
    let small = sample(11, 27);
    for backend in Backend::available() {
        time(
            criterion,
            &format!("lanes, {backend}"),
            &small,
            &edge,
            &alone.clone().with_backend(backend),
        );
    }
    for name in ["leaves", "forced", "twins", "even-kernel", "order"] {
        let mut options = edge.clone();
        options.shortcuts = edge.shortcuts.without(name).expect("a shortcut");
        time(criterion, &format!("lanes, without {name}"), &small, &options, &alone);
    }
    for threads in [1, 2] {
        let run = Run::new().with_threads(threads);
        time(criterion, &format!("lanes, 12 vertices on {threads}"), &sample(12, 34), &edge, &run);
    }
    time(criterion, "matrix", &sample(24, 44), &edge, &alone);
    time(criterion, "lists", &sample(100, 125), &edge, &alone);
    let directed =
        |seed| Graph::directed(30, random_pairs(30, seed).take(90)).expect("a small graph");
    let directed: Vec<Graph> = (0..10).map(directed).collect();
    for rule in [Rule::Edge, Rule::Vertex] {
        time(
            criterion,
            &format!("lists, directed, {rule} rule"),
            &directed,
            &SolveOptions::new(rule),
            &alone,
        );
    }
}

fn without_search(criterion: &mut Criterion) {
    const N: usize = 100_000;
    let sparse = Graph::undirected(N, random_pairs(N, 1).take(3 * N / 2));
    let tree = Graph::undirected(
        N,
        random_pairs(N, 1).zip(1..N).map(|((a, _), vertex)| (a % vertex, vertex)),
    );
    let rows = (0..1600).filter(|cell| cell % 40 > 0).map(|cell| (cell - 1, cell));
    let grid = Graph::undirected(1600, rows.chain((40..1600).map(|cell| (cell - 40, cell))));
    for (name, graph, rule) in
        [("matching", sparse, Rule::Vertex), ("tree", tree, Rule::Edge), ("grid", grid, Rule::Edge)]
    {
        time(
            criterion,
            name,
            &[graph.expect("a graph within the limits")],
            &SolveOptions::new(rule),
            &Run::new(),
        );
    }
}

criterion_group! { name = benches; config = common::configured(); targets = search, without_search }
criterion_main!(benches);
