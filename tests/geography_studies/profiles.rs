use std::collections::BTreeMap;

use lastmove::games::geography::{Graph, Profile};
use lastmove::run::Run;
use lastmove::search::Outcome;
use num_bigint::BigUint;

use crate::common::{Json, spelt};
use crate::plain::{self, Tree};
use crate::{assert_table, column, expected, geography, rows, rows_of};

fn profile(graph6: &str, start: usize, level: usize) -> Profile {
    Profile::of_starts(&graph6.parse().unwrap(), &[start], level, &Run::new()).unwrap().remove(0)
}

/// The `n` or the `p` start that a row names.
fn witness(row: &Json, side: &str) -> (Graph, usize) {
    let graph = spelt(&row[format!("{side}_graph6")]).parse().unwrap();
    (graph, row[format!("{side}_start")].as_u64().unwrap() as usize)
}

#[test]
fn the_pooled_levels_come_out() {
    for bound in ["6", "7"] {
        let mut levels = expected("levels.tsv");
        levels.retain_mut(|level| level.remove("max_vertices").unwrap() == bound);
        assert_table(&rows(&format!("profiles --max-vertices {bound}")), &levels);
    }
}

#[test]
fn seven_vertices_need_level_four_and_eight_need_level_five() {
    assert_eq!(column(&rows("profiles --vertices 7"), "mixed"), [94, 36, 15, 1, 0]);
    assert_eq!(column(&rows("profiles --vertices 8"), "level"), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn level_one_decides_the_trees_up_to_six_vertices() {
    let trees = rows("census --max-vertices 6 --where edges<vertices");
    let lines: String = trees.iter().map(|tree| spelt(&tree["graph6"]) + "\n").collect();
    assert_eq!(column(&rows_of("profiles --input -", &lines), "mixed"), [1, 0]);
}

#[test]
fn the_published_pairs_are_alike_at_their_level_and_apart_at_the_next() {
    let pairs = [
        (0, ("ECZ?", 1), ("DCw", 1)),
        (0, ("DQw", 4), ("DC{", 1)),
        (1, ("ECqg", 1), ("E?qw", 1)),
        (2, ("EEjo", 3), ("ECzo", 0)),
        (3, ("F?o|o", 1), ("F?qvG", 3)),
        (4, ("G?`bec", 4), ("G?`cjc", 4)),
        (5, ("H?B@`ZH", 3), ("H?B@eQh", 3)),
    ];
    for (level, n, p) in pairs {
        let both = |level| [n, p].map(|(graph, start)| profile(graph, start, level));
        let ([n, p], [n_above, p_above]) = (both(level), both(level + 1));
        assert_eq!((n.outcome, p.outcome, n.text), (Outcome::N, Outcome::P, p.text));
        assert_ne!(n_above.text, p_above.text, "level {level}");
    }
    let lengths =
        [("ECZ?", 1), ("ECqg", 1), ("EEjo", 3)].map(|(graph, start)| profile(graph, start, 0).text);
    assert_eq!(lengths, ["{2:1, 3:1}", "{3:2, 4:4}", "{5:2, 8:16}"]);
}

#[test]
fn the_smallest_pairs_are_as_small_as_the_published_ones() {
    let edges = |graphs: [&str; 2]| {
        graphs.iter().map(|graph| graph.parse::<Graph>().unwrap().edge_count() as u64).sum()
    };
    let published: [u64; 3] = [["ECZ?", "DCw"], ["ECqg", "E?qw"], ["EEjo", "ECzo"]].map(edges);
    assert_eq!(column(&rows("profiles --max-vertices 6")[..3], "pair_edges"), published);
}

#[test]
fn the_levels_of_random_graphs_are_those_of_their_listed_trails() {
    let graphs = plain::random_graphs(3, 300);
    let (input, starts) = (plain::lines(&graphs), plain::starts(&graphs));
    let trees: Vec<Tree> = starts.iter().map(|&(graph, start)| Tree::new(graph, start)).collect();
    let (levels, mut deciding_levels) =
        (rows_of("profiles --input -", &input), vec![0; starts.len()]);
    assert!(levels.len() > 2);
    for (level, row) in levels.iter().enumerate() {
        // For each profile, its `P` starts and its `N` starts.
        let mut sharing = BTreeMap::<String, [Vec<usize>; 2]>::new();
        for (index, tree) in trees.iter().enumerate() {
            sharing.entry(tree.profile(level)).or_default()[usize::from(tree.wins())].push(index);
        }
        let mixed: Vec<_> =
            sharing.values().filter(|[p, n]| !p.is_empty() && !n.is_empty()).collect();
        mixed.iter().flat_map(|sides| sides.concat()).for_each(|index| deciding_levels[index] += 1);
        let fewest = |side: &Vec<usize>| {
            side.iter().map(|&index| starts[index].0.edge_count() as u64).min().unwrap()
        };
        assert_eq!(row["profiles"], sharing.len());
        assert_eq!(row["mixed"], mixed.len());
        assert_eq!(
            row["best_rule"],
            sharing.values().map(|[p, n]| p.len().max(n.len())).sum::<usize>()
        );
        assert_eq!(
            row["pair_edges"].as_u64(),
            mixed.iter().map(|[p, n]| fewest(p) + fewest(n)).min()
        );
        if !mixed.is_empty() {
            let [n, p] = ["n", "p"]
                .map(|side| witness(row, side))
                .map(|(graph, start)| Tree::new(&graph, start));
            assert_eq!((n.wins(), p.wins(), n.profile(level)), (true, false, p.profile(level)));
        }
    }
    assert_eq!(
        column(&rows_of("profiles --input - --list", &input), "deciding_level"),
        deciding_levels
    );
}

#[test]
fn a_written_profile_is_that_of_the_listed_trails() {
    let graphs = plain::random_graphs(4, 60);
    for (index, (graph, start)) in plain::starts(&graphs).into_iter().enumerate() {
        let (level, name) = (index % 4, graph.to_string());
        assert_eq!(
            profile(&name, start, level).text,
            Tree::new(graph, start).profile(level),
            "{name} from {start}"
        );
    }
}

#[test]
fn one_start_prints_its_profile() {
    let k6 = rows("profiles E~~w --start 0");
    assert_eq!((k6.len(), column(&k6, "maximal_trails")[0]), (1, 289_920));
    assert_eq!(rows("profiles BW --level 1")[2]["profile"], "{{0:1}:2}");
    geography(&["profiles", "Bw", "--start", "3"], "").expect_error(2, "no vertex");
    let ran = geography(&["profiles", "-"], "A_\nB\n@\n").expect_error(2, "line 2");
    assert_eq!(column(&ran.rows(), "start"), [0, 1, 0]);
    geography(&["profiles", "F~~~w", "--level", "99999999999"], "").expect_error(2, "1 MiB");
}

#[test]
fn counts_go_past_128_bits() {
    // Each square can be crossed to the next in two ways. A trail that goes on round it ends there.
    let squares = 140;
    let links = (0..squares).flat_map(|square| {
        [(0, 1), (0, 2), (1, 3), (2, 3), (3, 4)].map(|(u, v)| (4 * square + u, 4 * square + v))
    });
    let chain = Graph::undirected(4 * squares + 1, links).unwrap();
    let trails = (BigUint::from(3_u8) << squares) - 2_u8;
    let ran = geography(&["profiles", &chain.to_string(), "--start", "0"], "").expect_status(0);
    assert!(ran.stdout.contains(&format!("\"maximal_trails\":{trails},")), "{}", ran.stdout);
}

#[test]
fn a_study_that_outgrows_its_memory_says_so() {
    geography(&["profiles", "--vertices", "8", "--memory", "24MiB"], "")
        .expect_error(3, "memory budget");
    // This is known before any graph is made, which would take an hour.
    geography(&["profiles", "--vertices", "11", "--memory", "20GiB"], "")
        .expect_error(3, "memory budget");
}

#[test]
fn a_resumed_study_gives_the_same_rows() {
    let folder = tempfile::tempdir().unwrap();
    for bound in [5, 6, 6] {
        let command = format!("profiles --max-vertices {bound}");
        assert_eq!(
            rows(&format!("{command} --checkpoint {}", folder.path().display())),
            rows(&command)
        );
    }
}

#[test]
fn the_plot_draws_the_pair_of_each_mixed_level() {
    let folder = tempfile::tempdir().unwrap();
    let plot = folder.path().join("pairs.svg");
    for (bound, pairs) in [(3, 0), (6, 3)] {
        rows(&format!("profiles --max-vertices {bound} --plot {}", plot.display()));
        assert_eq!(
            std::fs::read_to_string(&plot).unwrap().matches("Alike at level").count(),
            pairs
        );
    }
}

#[test]
fn symmetry_saves_states_and_changes_no_level() {
    assert_eq!(
        rows("profiles --max-vertices 6 --without symmetry"),
        rows("profiles --max-vertices 6")
    );
    let states =
        |flags| column(&rows(&format!("profiles --vertices 5 --stats{flags}")), "states")[0];
    assert!(5 * states("") < states(" --without all"));
}
