//! The solver against a plain search, with each shortcut on and off.

use lastmove::bits::Backend;
use lastmove::games::geography::{
    Graph, Matching, Rule, SHORTCUTS, SolveOptions, solve, solve_from,
};
use lastmove::run::Run;
use lastmove::search::{Cutoffs, Outcome};

use crate::common::{Random, data, read_tsv};
use crate::plain::{Plain, command, random_graphs};

const RULES: [Rule; 2] = [Rule::Edge, Rule::Vertex];

fn without(rule: Rule, names: &str) -> SolveOptions {
    let mut options = SolveOptions::new(rule);
    for name in names.split_terminator(',') {
        options.shortcuts = options.shortcuts.without(name).unwrap();
    }
    options
}

/// What to switch off: nothing, everything, each shortcut, and all but each.
fn settings() -> Vec<String> {
    let names: Vec<&str> = SHORTCUTS.iter().map(|shortcut| shortcut.name()).collect();
    let all_but = |kept: &&str| {
        names.iter().copied().filter(|name| name != kept).collect::<Vec<_>>().join(",")
    };
    let singles = names.iter().copied().chain(["", "all"]).map(str::to_owned);
    singles.chain(names.iter().map(all_but)).collect()
}

/// The same game with a path of `length` edges hung from vertex 0, which makes the keys wider and
/// takes the graph to another representation. A path of even length changes no outcome.
fn with_tail(graph: &Graph, length: usize) -> Graph {
    let n = graph.vertex_count();
    let tail = (n..n + length).map(|vertex| (if vertex == n { 0 } else { vertex - 1 }, vertex));
    Graph::undirected(n + length, graph.edges().chain(tail)).unwrap()
}

fn random_simple_graph(random: &mut Random, n: usize, edges: usize) -> Graph {
    let mut pairs: Vec<_> = (0..n).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
    Graph::undirected(
        n,
        (0..edges).map(|_| pairs.swap_remove(random.below(pairs.len() as u64) as usize)),
    )
    .unwrap()
}

#[test]
fn every_start_on_six_vertices_has_its_known_winner() {
    let run = Run::new();
    for record in read_tsv(data("geography/starts-6.tsv")) {
        let (graph, start) =
            (record["graph6"].parse().unwrap(), record["start"].parse::<usize>().unwrap());
        for rule in RULES {
            let winner = solve(&graph, &SolveOptions::new(rule), &run).unwrap().winners[start];
            assert_eq!(winner.name(), record[&format!("{rule}_winner")], "{graph} {start} {rule}");
        }
    }
}

#[test]
fn each_shortcut_is_used_when_on_and_never_changes_a_winner() {
    let (run, settings, mut used) = (Run::new().with_threads(1), settings(), Cutoffs::default());
    for (graph, tail) in random_graphs(1, 35).zip([0, 0, 16, 0, 0, 0, 64].into_iter().cycle()) {
        for rule in RULES {
            let expected = Plain::new(&graph, rule).letters();
            let graph = if rule == Rule::Edge && !graph.is_directed() {
                with_tail(&graph, tail)
            } else {
                graph.clone()
            };
            for names in &settings {
                let options = without(rule, names);
                let solution = solve(&graph, &options, &run).unwrap();
                assert_eq!(
                    solution.letters()[..expected.len()],
                    expected,
                    "{}",
                    command(&graph, rule, names)
                );
                let cutoffs = &solution.effort.stats.cutoffs;
                assert!(SHORTCUTS.iter().all(
                    |shortcut| options.shortcuts.allows(shortcut) || cutoffs.get(shortcut) == 0
                ));
                used += cutoffs;
            }
        }
    }
    for shortcut in SHORTCUTS.iter() {
        assert!(used.get(shortcut) > 100, "{} is hardly tested", shortcut.name());
    }
}

#[test]
fn a_start_gets_all_its_winning_moves_and_a_perfect_play() {
    let run = Run::new().with_threads(1);
    for graph in random_graphs(2, 30) {
        for rule in RULES {
            let mut plain = Plain::new(&graph, rule);
            for (start, names) in (0..graph.vertex_count())
                .flat_map(|start| ["", "pairs,matching", "all"].map(|names| (start, names)))
            {
                let solution = solve_from(&graph, start, &without(rule, names), &run).unwrap();
                let case = format!("{} --start {start}", command(&graph, rule, names));
                assert_eq!(solution.winning_moves, plain.winning_moves(start), "{case}");
                assert_eq!(
                    solution.outcome,
                    Outcome::of_mover(!solution.winning_moves.is_empty()),
                    "{case}"
                );
                assert!(
                    solution.complete
                        && solution.play[0] == start
                        && plain.is_perfect(&solution.play),
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn keys_of_every_width_give_the_same_winners() {
    let (run, mut random) = (Run::new().with_threads(1), Random::new(3));
    for graph in random_graphs(3, 8).filter(|graph| !graph.is_directed()) {
        let expected = Plain::new(&graph, Rule::Edge).letters();
        for (near, names) in [16, 36, 50, 104, 356]
            .into_iter()
            .flat_map(|near| [(near, "unicyclic,bipartite"), (near, "leaves,bipartite")])
        {
            let longer = with_tail(&graph, near + 2 * random.below(10) as usize);
            for start in 0..graph.vertex_count().min(3) {
                let outcome =
                    solve_from(&longer, start, &without(Rule::Edge, names), &run).unwrap().outcome;
                assert_eq!(
                    outcome.name(),
                    &expected[start..=start],
                    "{} --start {start}",
                    command(&longer, Rule::Edge, names)
                );
            }
        }
    }
}

#[test]
fn a_vertex_with_more_moves_than_lanes_has_the_same_winner() {
    let (run, mut random) = (Run::new().with_threads(1), Random::new(8));
    for n in (10..=16).cycle().take(28) {
        // Every vertex has a second edge, so that the hub has no move to a leaf.
        let hub = random.below(n as u64) as usize;
        let rim: Vec<usize> = (0..n).filter(|&vertex| vertex != hub).collect();
        let chords = (1..n - 1).filter(|at| at % 2 == 1 || *at == n - 2 || random.below(4) == 0);
        let edges = chords.map(|at| (rim[at - 1], rim[at])).chain(rim.iter().map(|&v| (hub, v)));
        let graph = Graph::undirected(n, edges).unwrap();
        let solution = solve(&graph, &SolveOptions::new(Rule::Edge), &run).unwrap();
        assert_eq!(solution.letters(), Plain::new(&graph, Rule::Edge).letters(), "{graph}");
    }
}

#[test]
fn back_ends_threads_and_a_tiny_table_change_no_winner() {
    let (options, mut random) = (SolveOptions::new(Rule::Edge), Random::new(4));
    for _ in 0..4 {
        let graph = random_simple_graph(&mut random, 10, 22);
        let expected = Plain::new(&graph, Rule::Edge).letters();
        for backend in Backend::available() {
            let solution = solve(&graph, &options, &Run::new().with_backend(backend)).unwrap();
            assert_eq!(solution.letters(), expected, "{graph} --simd {backend}");
        }
    }
    let graph = random_simple_graph(&mut random, 12, 33);
    let alone = solve(&graph, &options, &Run::new().with_threads(1)).unwrap();
    let cramped =
        solve(&graph, &options, &Run::new().with_threads(3).with_memory(1 << 19)).unwrap();
    assert!(cramped.effort.stats.evictions > 0, "{graph} is too easy");
    assert_eq!(cramped.letters(), alone.letters(), "{graph}");
    let on_lists = solve(&with_tail(&graph, 60), &options, &Run::new().with_threads(16)).unwrap();
    assert_eq!(on_lists.letters()[..12], alone.letters(), "{graph}");
}

#[test]
fn essential_vertices_are_those_whose_deletion_shrinks_the_matching() {
    let size_without = |graph: &Graph, absent: usize| {
        let edges = graph
            .edges()
            .filter(|&(a, b)| a != absent && b != absent)
            .map(|(a, b)| (a as u32, b as u32));
        petgraph::algo::maximum_matching(&petgraph::graph::UnGraph::<(), ()>::from_edges(edges))
            .len()
    };
    let mut random = Random::new(5);
    for n in (5..60).cycle().take(crate::common::seeded(330).cases as usize) {
        let edges = n / 2 + random.below(n as u64 * 3 / 2) as usize;
        let graph = random_simple_graph(&mut random, n, edges);
        let matching = Matching::maximum(&graph);
        assert_eq!(matching.size(), size_without(&graph, n), "{graph}");
        for vertex in 0..n {
            assert_eq!(
                matching.is_essential(vertex),
                size_without(&graph, vertex) < matching.size(),
                "{graph} {vertex}"
            );
            if let Some(mate) = matching.mate(vertex) {
                assert!(
                    matching.mate(mate) == Some(vertex)
                        && graph.neighbours(vertex).any(|other| other == mate)
                );
            }
        }
    }
}
