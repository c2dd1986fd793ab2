//! Graphs at the limits, and graphs that only theory can solve.

use lastmove::games::geography::{
    Graph, MAX_SEARCHED_EDGES, MAX_VERTICES, Rule, SolveOptions, solve, solve_from,
};
use lastmove::run::Run;
use lastmove::search::Outcome;

fn letters(graph: &Graph, rule: Rule) -> String {
    solve(graph, &SolveOptions::new(rule), &Run::new()).unwrap().letters()
}

/// The outcome, the number of winning moves and the moves in the play, from vertex 0.
fn from_first(graph: &Graph, rule: Rule) -> (Outcome, usize, usize) {
    let solution = solve_from(graph, 0, &SolveOptions::new(rule), &Run::new()).unwrap();
    (solution.outcome, solution.winning_moves.len(), solution.play.len() - 1)
}

fn cycle(n: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..n).map(move |vertex| (vertex, (vertex + 1) % n))
}

#[test]
fn a_cycle_of_a_million_vertices_needs_no_search() {
    let n = MAX_VERTICES;
    for (graph, ways) in
        [(Graph::undirected(n, cycle(n)).unwrap(), 2), (Graph::directed(n, cycle(n)).unwrap(), 1)]
    {
        assert!(letters(&graph, Rule::Edge) == "P".repeat(n));
        assert_eq!(from_first(&graph, Rule::Vertex), (Outcome::N, ways, n - 1));
    }
    assert!(Graph::undirected(n + 1, []).unwrap_err().to_string().contains("1,000,000"));
}

#[test]
fn long_paths_stars_and_blossoms_need_no_recursion() {
    let n = 200_001;
    let path = cycle(n).take(n - 1);
    for graph in [Graph::undirected(n, path.clone()).unwrap(), Graph::directed(n, path).unwrap()] {
        for rule in [Rule::Edge, Rule::Vertex] {
            assert!(letters(&graph, rule) == "PN".repeat(n / 2) + "P");
            assert_eq!(from_first(&graph, rule), (Outcome::P, 0, n - 1));
        }
    }
    let star = Graph::undirected(n, (1..n).map(|leaf| (0, leaf))).unwrap();
    assert_eq!(from_first(&star, Rule::Edge), (Outcome::N, n - 1, 1));
    let odd_cycle = Graph::undirected(n, cycle(n)).unwrap();
    assert!(letters(&odd_cycle, Rule::Vertex) == "P".repeat(n));
    assert_eq!(from_first(&odd_cycle, Rule::Edge), (Outcome::N, 2, n));
}

#[test]
fn a_search_takes_4096_edges_and_no_more() {
    // Two cycles through vertex 0. The first player runs round the odd one, and if the other is
    // even the opponent then loses on it.
    let figure_of_eight = |edges: usize| {
        let n = edges - 3;
        Graph::undirected(n + 2, cycle(n).chain([(0, n), (n, n + 1), (n + 1, 0)])).unwrap()
    };
    assert_eq!(from_first(&figure_of_eight(MAX_SEARCHED_EDGES - 1), Rule::Edge).0, Outcome::N);
    assert_eq!(
        from_first(&figure_of_eight(MAX_SEARCHED_EDGES), Rule::Edge),
        (Outcome::P, 0, MAX_SEARCHED_EDGES)
    );

    let past = figure_of_eight(MAX_SEARCHED_EDGES + 1);
    let refusal = solve(&past, &SolveOptions::new(Rule::Edge), &Run::new()).unwrap_err();
    assert!(refusal.to_string().contains("4,096"), "{refusal}");
    let beside = Graph::undirected(
        past.vertex_count() + 2,
        past.edges().map(|(a, b)| (a + 2, b + 2)).chain([(0, 1)]),
    );
    assert_eq!(from_first(&beside.unwrap(), Rule::Edge), (Outcome::N, 1, 1));
}

#[test]
fn complete_graphs_fall_to_twins() {
    for n in [11, 16, 17, 40, 65] {
        let graph = Graph::undirected(n, (0..n).flat_map(|b| (0..b).map(move |a| (a, b)))).unwrap();
        assert_eq!(letters(&graph, Rule::Edge), "N".repeat(n));
        assert_eq!(from_first(&graph, Rule::Edge).1, n - 1);
    }
}

/// Fraenkel, Scheinerman and Ullman: the corner of a grid is `P` exactly when the numbers of rows
/// and of columns, each plus one, have a common factor.
#[test]
fn the_corner_of_a_grid_follows_the_published_rule() {
    for (rows, columns) in [(2, 5), (4, 6), (6, 7), (8, 11), (12, 14), (14, 20)] {
        let right =
            (0..rows * columns).filter(|cell| cell % columns > 0).map(|cell| (cell - 1, cell));
        let down = (columns..rows * columns).map(|cell| (cell - columns, cell));
        let grid = Graph::undirected(rows * columns, right.chain(down)).unwrap();
        let wins =
            (2..=rows + 1).all(|factor| (rows + 1) % factor > 0 || (columns + 1) % factor > 0);
        assert_eq!(letters(&grid, Rule::Edge).starts_with('N'), wins, "{rows}x{columns}");
        let (outcome, _, moves) = from_first(&grid, Rule::Edge);
        assert_eq!((outcome, moves % 2 == 1), (Outcome::of_mover(wins), wins), "{rows}x{columns}");
    }
}
