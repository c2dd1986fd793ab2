use lastmove::bits::Backend;
use lastmove::games::geography::Graph;
use serde_json::json;

use crate::common::{self, spelt};
use crate::{
    assert_table, column, expected, geography, graphs_up_to_six_vertices, plain, rows, rows_of,
};

#[test]
fn each_size_up_to_eight_vertices_has_its_expected_totals() {
    assert_table(&rows("census --max-vertices 8 --by vertices"), &expected("totals.tsv"));
}

#[test]
fn a_bound_pools_the_sizes_in_one_row() {
    let pooled = json!({"graphs": 143, "starts": 810, "edge_wins": 495, "vertex_wins": 648, "criterion_right": 545});
    assert_eq!(
        rows_of("census --input -", &graphs_up_to_six_vertices()),
        std::slice::from_ref(&pooled)
    );
    assert_eq!(rows("census --max-vertices 6"), [pooled]);
}

#[test]
fn the_sweep_agrees_with_a_plain_search() {
    for bounds in ["--max-vertices 6", "--vertices 8 --max-edges 9", "--vertices 11 --max-edges 11"]
    {
        for row in rows(&format!("census --list {bounds}")) {
            let graph: Graph = spelt(&row["graph6"]).parse().unwrap();
            assert_eq!(row["edge_winners"], plain::winners(&graph, true), "{graph}");
            assert_eq!(row["vertex_winners"], plain::winners(&graph, false), "{graph}");
        }
    }
}

#[test]
fn the_sweep_agrees_with_the_solver_on_every_back_end() {
    let solved = rows("census --vertices 7 --list --without sweep");
    for backend in Backend::available() {
        assert!(
            rows(&format!("census --vertices 7 --list --threads 3 --simd {backend}")) == solved,
            "{backend}"
        );
    }
}

#[test]
fn the_counter_of_the_sweep_follows_its_switch() {
    let both =
        [rows("census --vertices 5 --stats"), rows("census --vertices 5 --stats --without all")]
            .concat();
    assert!(matches!(column(&both, "cutoffs_sweep")[..], [(1..), 0]));
    assert_eq!(column(&both, "edge_wins"), [63, 63]);
}

#[test]
fn any_kind_of_graph_can_be_streamed() {
    let mut graphs = plain::random_graphs(1, 100);
    graphs.push(Graph::directed(3, [(0, 1), (1, 2), (2, 0), (1, 0)]).unwrap());
    let listed = rows_of("census --input - --list", &plain::lines(&graphs));
    assert_eq!(listed.len(), graphs.len());
    for (row, graph) in listed.iter().zip(&graphs) {
        assert_eq!(row["edge_winners"], plain::winners(graph, true), "{graph}");
        assert_eq!(row["vertex_winners"], plain::winners(graph, false), "{graph}");
    }
}

#[test]
fn a_listing_can_be_read_back() {
    let listing =
        common::run(&["geography", "census", "--vertices", "5", "--list", "--format", "csv"]);
    assert_eq!(
        rows_of("census --input - --by edges", &listing.stdout),
        rows("census --vertices 5 --by edges")
    );
}

#[test]
fn a_condition_selects_graphs() {
    let all_lost = rows("census --max-vertices 4 --where edge_wins==0");
    assert_eq!(
        (column(&all_lost, "vertices"), column(&all_lost, "edges")),
        (vec![1, 4], vec![0, 4])
    );
}

#[test]
fn a_bad_line_is_named_and_the_others_are_counted() {
    let ran = geography(&["census", "--input", "-"], "Bw\nE?o\nC]\n").expect_error(2, "line 2");
    assert_eq!(column(&ran.rows(), "starts"), [7]);
}

#[test]
fn too_few_edges_to_connect_leave_an_empty_census() {
    assert_eq!(column(&rows("census --vertices 7 --max-edges 5"), "graphs"), [0]);
}

#[test]
fn what_cannot_be_done_is_refused_at_once() {
    geography(&["census", "--vertices", "11", "--memory", "1GiB"], "")
        .expect_error(3, "needs at least 3");
    geography(&["census", "--vertices", "12"], "").expect_error(2, "limit of 11");
    geography(&["census", "--vertices", "0"], "").expect_error(2, "at least 1 vertex");
    geography(&["census"], "").expect_error(2, "--max-vertices");
    geography(&["census", "--vertices", "4", "--directed"], "").expect_error(2, "--input");
}

#[test]
fn a_checkpoint_serves_a_larger_bound() {
    let folder = tempfile::tempdir().unwrap();
    let census = |bound: &str| {
        rows(&format!(
            "census --vertices 7 --stats --checkpoint {}{bound}",
            folder.path().display()
        ))
    };
    let runs = [census(" --max-edges 10"), census(""), census("")].concat();
    assert_eq!(column(&runs[1..], "edge_wins"), [3771, 3771]);
    // There are 1,044 graphs on 7 vertices, connected or not, and half have at most 10 edges.
    assert_eq!(column(&runs, "states"), [522, 522, 0]);
}

#[test]
fn shards_merge_into_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("graphs.g6");
    std::fs::write(&input, graphs_up_to_six_vertices()).unwrap();
    let commands = [
        "census --max-vertices 6 --by vertices".to_owned(),
        "census --vertices 6 --without sweep".to_owned(),
        "census --vertices 5 --list".to_owned(),
        format!("census --input {}", input.display()),
        "criteria --max-vertices 7 --predict degree>2".to_owned(),
        format!("profiles --input {}", input.display()),
        "profiles --max-vertices 5 --list".to_owned(),
    ];
    for (index, command) in commands.iter().enumerate() {
        let shard = |number| {
            let part = format!("{}/{index}-{number}", folder.path().display());
            rows(&format!("{command} --shard {number}/2 --checkpoint {part}"));
            part
        };
        assert!(common::rows(&["merge", &shard(1), &shard(2)]) == rows(command), "{command}");
    }
}
