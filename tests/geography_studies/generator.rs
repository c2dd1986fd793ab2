use std::collections::HashSet;

use lastmove::bits::Backend;
use lastmove::games::geography::{ConnectedGraphs, SmallGraph};
use lastmove::run::Run;

fn generate(vertices: usize, run: &Run) -> Vec<SmallGraph> {
    ConnectedGraphs::new(vertices..=vertices).unwrap().generate(run).unwrap()
}

/// The least adjacency matrix over every relabelling that extends `labels`.
fn least_matrix(graph: SmallGraph, labels: &mut Vec<usize>) -> u64 {
    let vertices = graph.vertex_count();
    if labels.len() == vertices {
        let bit = |u: usize, v: usize| 1 << (8 * labels[u] + labels[v]);
        return graph.edges().map(|(u, v)| bit(u, v) | bit(v, u)).sum();
    }
    let mut least = u64::MAX;
    for label in 0..vertices {
        if !labels.contains(&label) {
            labels.push(label);
            least = least.min(least_matrix(graph, labels));
            labels.pop();
        }
    }
    least
}

/// The counts are OEIS A001349.
#[test]
fn the_connected_graphs_are_as_many_as_published() {
    let counts: Vec<usize> =
        (1..=8).map(|vertices| generate(vertices, &Run::new()).len()).collect();
    assert_eq!(counts, [1, 1, 2, 6, 21, 112, 853, 11_117]);
}

/// The counts are OEIS A000055 and A001429. Sparse graphs have the most symmetry.
#[test]
fn eleven_vertices_give_the_published_trees_and_unicyclic_graphs() {
    let family = ConnectedGraphs::new(11..=11).unwrap().with_max_edges(11);
    let graphs = family.generate(&Run::new()).unwrap();
    let with = |edges| graphs.iter().filter(|graph| graph.edge_count() == edges).count();
    assert_eq!((with(10), with(11), graphs.len()), (235, 1806, 235 + 1806));
}

#[test]
fn no_two_graphs_have_one_shape() {
    let mut shapes = HashSet::new();
    for graph in generate(6, &Run::new()) {
        assert!(shapes.insert(least_matrix(graph, &mut Vec::new())), "{graph} came twice");
    }
}

#[test]
fn back_ends_and_threads_change_neither_labels_nor_order() {
    let expected = generate(7, &Run::new().with_threads(1).with_backend(Backend::PORTABLE));
    for backend in Backend::available() {
        let run = Run::new().with_threads(16).with_backend(backend);
        assert!(generate(7, &run) == expected, "{backend} differs");
    }
}

#[test]
fn a_small_graph_survives_conversion() {
    for graph in generate(5, &Run::new()) {
        assert_eq!(SmallGraph::from_graph(&graph.to_string().parse().unwrap()), Some(graph));
    }
}

#[test]
fn sizes_past_the_generator_are_refused_with_the_limit() {
    assert!(ConnectedGraphs::new(12..=12).unwrap_err().to_string().contains("limit of 11"));
    assert!(ConnectedGraphs::new(0..=0).is_err());
}
