//! A verdict names its position exactly, and can be held to the position in a user's file.

use std::collections::BTreeSet;
use std::fs;

use lastmove::games::geography::{Graph, Rule, SolveOptions};
use lastmove::verify::ExactPosition;
use tempfile::TempDir;

use crate::common::{self, Ran, Random};
use crate::files::*;

/// Runs the program with `@name` standing for a file in `folder`.
fn run(folder: &TempDir, command: &str) -> Ran {
    let command = format!("{command} --format json");
    let word = |word: &str| match word.strip_prefix('@') {
        Some(name) => folder.path().join(name).display().to_string(),
        None => word.to_owned(),
    };
    let words: Vec<String> = command.split_whitespace().map(word).collect();
    common::run(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

/// A folder with `position` in the file `solved`, and its certificate in `proof`.
fn certified(solve: &str, position: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("solved"), position).unwrap();
    run(&folder, &format!("{solve} --certificate @proof")).expect_status(0);
    folder
}

fn verify_against(folder: &TempDir, position: &str, flags: &str) -> Ran {
    fs::write(folder.path().join("own"), position).unwrap();
    run(folder, &format!("verify @proof --position @own {flags}"))
}

#[track_caller]
fn assert_accepts(folder: &TempDir, position: &str, flags: &str) {
    assert_eq!(verify_against(folder, position, flags).expect_status(0).rows()[0]["valid"], true);
}

#[track_caller]
fn assert_differs(folder: &TempDir, position: &str, flags: &str, line: &str) {
    let message = format!("proof: it is about another position: its line `{line}` differs");
    let ran = verify_against(folder, position, flags).expect_error(1, &message);
    assert_eq!(ran.rows()[0]["valid"], false);
}

#[test]
fn graphs_that_differ_only_in_an_edge_that_is_not_shown_have_different_rows() {
    let path: String = (0..150).map(|vertex| format!("{vertex} {}\n", vertex + 1)).collect();
    let graphs = ["140 150\n", "141 150\n"].map(|last| format!("{path}{last}"));
    let folders = graphs.each_ref().map(|g| certified("geography solve @solved --rule vertex", g));
    let rows =
        folders.each_ref().map(|f| run(f, "verify @proof").expect_status(0).rows().remove(0));
    assert_eq!(rows[0]["position"], rows[1]["position"]);
    assert_ne!(rows[0]["digest"], rows[1]["digest"]);
    assert_accepts(&folders[0], &graphs[0], "--rule vertex");
    assert_differs(&folders[0], &graphs[1], "--rule vertex", "edges");
}

#[test]
fn every_part_of_a_root_changes_its_digest_and_the_order_of_edges_does_not() {
    let digest = |root: &str| {
        let text = format!("lastmove certificate 1\n{}\n", root.replace("; ", "\n"));
        check(text).root.unwrap().digest()
    };
    let graph = "game geography; rule vertex; vertices a b c; edges 0-1 1-2; starts 0 1";
    let board = "game domineering; position ..#|...; first left";
    let mut seen = BTreeSet::new();
    for (root, old, new) in [
        (graph, "", ""),
        (graph, "rule vertex", "rule edge"),
        (graph, "a b c", "a b d"),
        (graph, "a b c", "a c b"),
        (graph, "a b c", "a b c isolated"),
        (graph, "edges", "arcs"),
        (graph, "edges 0-1", "arcs 1-0"),
        (graph, "1-2", "1-2 1-2"),
        (graph, "1-2", "1-2 2-2"),
        (graph, "starts 0 1", "starts 1 0"),
        (graph, "starts 0 1", "starts 0"),
        (board, "", ""),
        (board, "left", "right"),
        (board, "left", "either"),
        (board, "..#|...", "...|..#"),
        ("game sylver; position 5 7", "", ""),
        ("game sylver; position 57", "", ""),
    ] {
        assert!(seen.insert(digest(&root.replacen(old, new, 1))), "{root}, with {new}");
    }
    assert_eq!(digest(graph), digest(&graph.replace("0-1 1-2", "2-1 00-1")));

    let lines = graph.replace("; ", "\n") + "\n";
    assert_eq!(digest(graph), format!("{:032x}", xxhash_rust::xxh3::xxh3_128(lines.as_bytes())));
}

#[test]
fn a_certificate_has_the_root_of_the_graph_that_was_solved() {
    let root = |graph: &Graph, rule| {
        let starts: Vec<usize> = (0..graph.vertex_count()).collect();
        let labels = starts.iter().map(|&vertex| graph.label(vertex));
        ExactPosition::geography(rule, labels, graph.is_directed(), graph.edges(), &starts)
    };
    let mut random = Random::new(11);
    for case in 0..100 {
        let graph = random_graph(&mut random, case % 2 == 0);
        let [rule, other] =
            if case % 4 < 2 { [Rule::Edge, Rule::Vertex] } else { [Rule::Vertex, Rule::Edge] };
        let mut verdict = check(of_geography(&graph, &SolveOptions::new(rule)));
        verdict.require_root(&root(&graph, rule));
        assert!(verdict.is_valid(), "{verdict:?}");
        verdict.require_root(&root(&graph, other));
        assert!(!verdict.is_valid(), "{verdict:?}");
    }
}

#[test]
fn a_graph_is_read_with_the_flags_of_solve() {
    let roads = "from,to\nOslo,São Paulo\nSão Paulo,100%\n100%,Oslo\n100%,a–b\n";
    let folder = certified("geography solve @solved --directed --start Oslo", roads);
    assert_accepts(&folder, roads, "--directed --start Oslo --input-format edge-list");
    assert_differs(&folder, roads, "--directed --start Oslo --rule vertex", "rule");
    assert_differs(&folder, &roads.replace("ã", "a"), "--directed --start Oslo", "vertices");
    assert_differs(&folder, roads, "--start Oslo", "arcs");
    assert_differs(&folder, roads, "--directed --start 100%", "starts");
    assert_differs(&folder, roads, "--directed", "starts");
    verify_against(&folder, roads, "--directed --start Bergen").expect_error(2, "Bergen");

    let doubled = "a b\nb a\nb c\nc b\n";
    let folder = certified("geography solve @solved --simple", doubled);
    assert_accepts(&folder, doubled, "--simple");
    assert_differs(&folder, doubled, "--multigraph", "edges");

    let folder = certified("geography solve CV", "");
    assert_accepts(&folder, "CV\n", "");
    assert_differs(&folder, "C~\n", "", "edges");
    verify_against(&folder, "CV\nCV\n", "").expect_error(2, "exactly one position");
}

#[test]
fn a_board_and_a_sylver_position_are_read_as_solve_reads_them() {
    let picture = "####\n#..#\n#...\n";
    let folder = certified("domineering solve @solved --first right", picture);
    assert_accepts(&folder, picture, "--first horizontal");
    assert_differs(&folder, picture, "", "first");
    assert_differs(&folder, "####\n#...\n#..#\n", "--first right", "position");
    assert_accepts(&certified("domineering solve 2x3", ""), "2x3\n", "");

    let folder = certified("sylver solve 5 7", "");
    assert_accepts(&folder, "id,generators\n1,\"{12, 7, 5}\"\n", "");
    assert_differs(&folder, "5 8\n", "", "position");
    verify_against(&folder, "5 7\n5 8\n", "").expect_error(2, "exactly one position");
    verify_against(&folder, "", "").expect_error(2, "exactly one position");
    verify_against(&folder, "5 7 -1\n", "").expect_error(2, "own, line 1");
    assert_ne!(run(&folder, "verify @proof --position @absent").status, 0);
    run(&folder, "verify @proof --rule vertex").expect_error(2, "--position");
}
