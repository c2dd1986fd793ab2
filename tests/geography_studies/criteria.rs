use lastmove::games::geography::Graph;
use serde_json::json;

use crate::common::spelt;
use crate::plain::{self, Tree, letter};
use crate::{assert_table, column, expected, geography, graphs_up_to_six_vertices, rows, rows_of};

#[test]
fn the_tables_by_cycle_rank_and_by_class_come_out() {
    assert_table(&rows("criteria --max-vertices 6"), &expected("by-cycle-rank-6.tsv"));
    assert_table(&rows("criteria --max-vertices 6 --by class"), &expected("by-class-6.tsv"));
    assert_table(&rows("criteria --vertices 7 --by cycle-rank"), &expected("by-cycle-rank-7.tsv"));
}

#[test]
fn every_start_up_to_six_vertices_has_its_expected_features() {
    let graphs = graphs_up_to_six_vertices();
    assert_table(
        &rows_of("criteria --input - --list", &graphs),
        &expected("../geography/starts-6.tsv"),
    );
    assert_eq!(rows_of("criteria --input -", &graphs), rows("criteria --max-vertices 6"));
}

#[test]
fn each_size_has_its_published_states_and_trails() {
    for (vertices, figures) in
        [(4, [178, 281, 160]), (5, [1505, 4611, 5886]), (6, [19_220, 148_362, 2_421_824])]
    {
        let all = rows(&format!("criteria --vertices {vertices}")).pop().unwrap();
        assert_eq!(
            ["vertex_states", "edge_states", "maximal_trails"].map(|field| &all[field]),
            figures.map(|figure| json!(figure)).each_ref()
        );
    }
}

#[test]
fn the_unicyclic_rule_is_right_on_every_unicyclic_start() {
    let ranks = rows("criteria --max-vertices 9 --max-edges 9");
    for row in &ranks {
        let has_them = row["cycle_rank"] == 1 || row["cycle_rank"] == "all";
        assert_eq!(
            row["unicyclic_right"],
            if has_them { ranks[1]["starts"].clone() } else { json!(0) }
        );
    }
}

#[test]
fn the_features_of_random_graphs_are_those_of_their_listed_trails() {
    let graphs = plain::random_graphs(2, 300);
    let (listed, starts) =
        (rows_of("criteria --input - --list", &plain::lines(&graphs)), plain::starts(&graphs));
    assert_eq!(listed.len(), starts.len());
    for (row, (graph, start)) in listed.iter().zip(starts) {
        let (tree, vertex_game) = (Tree::new(graph, start), plain::search(graph, start, false));
        let trails = tree.trails();
        let forks = |player| {
            let turns = trails.iter().flat_map(|trail| trail.iter().skip(player).step_by(2));
            turns.filter(|&&choices| choices > 1).count()
        };
        let fork_depth = trails[0].iter().position(|&choices| choices > 1);
        let reading = |says_win| {
            letter(if fork_depth.is_some() { says_win } else { trails[0].len() % 2 == 1 })
        };
        let features = json!({
            "edge_winner": letter(tree.wins()),
            "vertex_winner": letter(vertex_game.0),
            "vertex_states": vertex_game.1,
            "edge_states": plain::search(graph, start, true).1,
            "maximal_trails": trails.len(),
            "odd_trails": trails.iter().filter(|trail| trail.len() % 2 == 1).count(),
            "shortest_play": trails.iter().map(Vec::len).min(),
            "longest_play": trails.iter().map(Vec::len).max(),
            "certified": tree.is_certified(),
            "fork_depth": fork_depth,
            "first_player_forks": forks(0),
            "second_player_forks": forks(1),
            "first_fork": reading(fork_depth.is_some_and(|depth| depth % 2 == 0)),
            "forks_per_trail": reading(forks(0) > forks(1)),
        });
        for (field, value) in features.as_object().unwrap() {
            assert_eq!(&row[field], value, "{field} of {graph} from {start}");
        }
    }
}

#[test]
fn states_are_counted_at_each_width_of_set() {
    for length in [63, 64, 65, 256, 257] {
        let cycle = Graph::undirected(length, (0..length).map(|v| (v, (v + 1) % length))).unwrap();
        let all = rows_of("criteria --input -", &cycle.to_string()).pop().unwrap();
        // Each way round is a chain of states, and the edge game's two chains end in the same one.
        assert_eq!(all["edge_states"], length * 2 * length);
        assert_eq!(all["vertex_states"], length * (2 * length - 1));
    }
}

#[test]
fn classes_and_ranks_allow_for_components_loops_and_parallel_edges() {
    let graph = |edges: &[_]| Graph::undirected(4, edges.iter().copied()).unwrap();
    let graphs = [graph(&[(0, 1), (2, 3)]), graph(&[(0, 1), (0, 1)]), graph(&[(0, 0), (1, 1)])];
    let firsts = rows_of("criteria --input - --where start==0", &plain::lines(&graphs));
    assert_eq!(
        firsts.iter().map(|row| spelt(&row["class"])).collect::<Vec<_>>(),
        ["tree", "even_cycle", "odd_cycle"]
    );
    assert_eq!(column(&firsts, "cycle_rank"), [0, 1, 2]);
}

#[test]
fn a_built_in_reading_scores_the_same_as_a_prediction() {
    let readings = [
        ("criterion==N", "criterion_right"),
        ("degree%2==1", "odd_degree_right"),
        ("edges%2", "odd_edges_right"),
        ("first_fork", "first_fork_right"),
        ("forks_per_trail", "forks_per_trail_right"),
    ];
    for (prediction, field) in readings {
        let scores = rows(&format!("criteria --max-vertices 6 --predict {prediction}"));
        assert_eq!(column(&scores, "predicted_right"), column(&scores, field), "{prediction}");
    }
}

#[test]
fn the_smallest_counterexamples_to_the_criterion_are_the_square_and_the_triangle() {
    let scores = rows("criteria --max-vertices 7 --predict criterion");
    assert_eq!(column(&scores, "predicted_false_wins"), column(&scores, "false_wins"));
    assert!(scores[0]["false_win_graph6"].is_null() && scores[0]["false_loss_graph6"].is_null());

    let all = &scores[scores.len() - 1];
    let graph: Graph = spelt(&all["false_win_graph6"]).parse().unwrap();
    let start = all["false_win_start"].as_u64().unwrap() as usize;
    assert_eq!((graph.edge_count(), spelt(&all["false_loss_graph6"]).as_str()), (4, "Bw"));
    assert!(plain::search(&graph, start, false).0 && !plain::search(&graph, start, true).0);
}

#[test]
fn every_counterexample_can_be_listed() {
    let wrong =
        rows("criteria --max-vertices 6 --predict criterion --where predicted!=edge_winner");
    assert_eq!(wrong.len(), 810 - 545);
}

#[test]
fn a_faulty_prediction_is_explained() {
    let predict = |text| geography(&["criteria", "--vertices", "4", "--predict", text], "");
    predict("degre > 2").expect_error(2, "`degree`");
    predict("degree >").expect_error(2, "--predict");
}

#[test]
fn the_help_names_every_field_of_a_start() {
    let help = crate::common::run(&["geography", "criteria", "--help"]).stdout;
    for field in rows("criteria --vertices 2 --list --predict 1")[0].as_object().unwrap().keys() {
        assert!(help.contains(field), "{field}");
    }
}

#[test]
fn graphs_that_no_study_takes_are_named_and_left_out() {
    let path = Graph::undirected(4098, (0..4097).map(|v| (v, v + 1))).unwrap();
    let ran = geography(&["criteria", "--input", "-"], &format!("Bw\n&AO\n{path}\n"));
    let ran = ran
        .expect_error(2, "line 2: the studies take undirected")
        .expect_error(2, "line 3: the graph is past");
    assert_eq!(column(&ran.rows(), "graphs"), [1, 1]);
}

#[test]
fn a_checkpoint_of_other_graphs_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let words = ["criteria", "--input", "-", "--checkpoint", folder.path().to_str().unwrap()];
    let first = geography(&words, "Bw\n").expect_status(0);
    assert_eq!(geography(&words, "Bw\n").stdout, first.stdout);
    geography(&words, "BW\n").expect_error(1, "another job");
}

#[test]
fn the_plot_names_each_reading() {
    let folder = tempfile::tempdir().unwrap();
    let plot = folder.path().join("criteria.svg");
    for by in ["class", "cycle-rank"] {
        rows(&format!("criteria --max-vertices 5 --by {by} --predict 1 --plot {}", plot.display()));
        let svg = std::fs::read_to_string(&plot).unwrap();
        assert!(
            ["matching criterion", "first fork", "prediction"]
                .iter()
                .all(|name| svg.contains(name))
        );
    }
}

#[test]
fn a_shortcut_changes_its_counter_and_no_feature() {
    let input = plain::lines(&plain::random_graphs(5, 100)) + &graphs_up_to_six_vertices();
    let listed = rows_of("criteria --input - --list", &input);
    for (shortcut, counters) in [("symmetry", [0, 21]), ("recurrence", [21, 0])] {
        assert!(
            rows_of(&format!("criteria --input - --list --without {shortcut}"), &input) == listed
        );
        let scores = rows(&format!("criteria --vertices 5 --stats --without {shortcut}"));
        assert_eq!(
            ["cutoffs_symmetry", "cutoffs_recurrence"].map(|field| column(&scores, field)[0]),
            counters
        );
    }
}
