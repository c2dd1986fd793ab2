//! The fields that each command declares: they are the header of its rows, and give `--where` its
//! meanings.

use std::collections::{BTreeMap, BTreeSet};

use lastmove::games::geography::Graph;
use petgraph::algo::is_isomorphic;
use petgraph::graph::DiGraph;

use crate::common::{Json, Ran, Random, run, run_with_input, spelt};

/// Every command that has `--where`, with each choice of its fields.
const LISTINGS: [&str; 27] = [
    "value --day 1",
    "value {1|-1} ^ 1/2 --plain --compare 0 --options --stats",
    "sylver census --max-genus 3 --list",
    "sylver census --max-genus 3 --count-only --list",
    "sylver orders --max-genus 3 --order smallest --by order",
    "sylver orders --max-genus 4 --order largest --by size --details --search finish,proof,shared",
    "sylver orders 4 5 --order smallest --by position --details --search finish,guided",
    "sylver orders --max-genus 9 --order smallest --order largest --by exception",
    "sylver orders 3 4 --order smallest --by move",
    "sylver orders --max-genus 4 --order largest --by size --search pn,proof,solver --against best --table-entries 4",
    "sylver orders 4 5 --order best --list --details --search dfpn,minimal --against best --table-entries 0",
    "sylver orders 3 4 --order smallest --by move --search pn --table-entries 2 --replace deeper",
    "geography census --max-vertices 3 --list",
    "geography criteria --max-vertices 3 --list",
    "geography criteria --vertices 2 --list --predict degree>1",
    "geography profiles --max-vertices 3 --list",
    "geography orders BW --order first --list",
    "geography orders BW --order first --by move",
    "domineering census --max-cells 4 --list",
    "domineering readings --max-cells 3 --values all --list",
    "domineering sweep --max-cells 4 --list",
    "domineering sweep ...|#.# --at 1,2",
    "domineering orders 2x2 --order first --by move",
    "sums bounds --days 1,1 --list",
    "sums lookup --days 1,1 --summary marked_stops+outcome+atomic_weight --summary outcome --list",
    "sums companions --day 1 --list",
    "sums companions --day 1 0 * --list",
];

fn command(words: &str, more: &[&str]) -> Ran {
    run(&Vec::from_iter(words.split(' ').chain(more.iter().copied()).chain(["--threads", "1"])))
}

fn rows(words: &str, condition: &str) -> Vec<Json> {
    command(words, &["--format", "json", "--where", condition]).expect_status(0).rows()
}

/// One field of the rows that meet `condition`.
fn column(words: &str, condition: &str, field: &str) -> Vec<String> {
    rows(words, condition).iter().map(|row| spelt(&row[field])).collect()
}

#[track_caller]
fn expect_header_alone(full: Ran, empty: Ran) {
    let (full, empty) = (full.expect_status(0), empty.expect_status(0));
    let (header, rows) = full.stdout.split_once('\n').unwrap();
    assert!(!rows.is_empty(), "{}", full.command);
    assert_eq!(empty.stdout, format!("{header}\n"), "{}", empty.command);
}

#[test]
fn a_listing_without_rows_has_the_header_of_one_with_rows() {
    for words in LISTINGS {
        let csv = |condition| command(words, &["--format", "csv", "--where", condition]);
        expect_header_alone(csv("true"), csv("false"));
    }
}

#[test]
fn an_empty_input_or_range_has_the_header_of_one_with_rows() {
    for (words, position) in [
        ("sylver solve", "4 5"),
        ("sylver solve --stats", "4 6"),
        ("sylver orders --by size --details", "4 5"),
        ("geography solve", "Bw"),
        ("geography solve --start 0 --stats", "Bw"),
        ("geography census --by vertices", "Bw"),
        ("geography census --by edges --stats", "Bw"),
        ("domineering solve --stats", "2x2"),
        ("domineering solve --first left", "2x2"),
        ("domineering value", "2x2"),
        ("domineering value --stats --without all", "2x2"),
        ("value", "1"),
    ] {
        let words = Vec::from_iter(words.split(' ').chain(["--input", "-", "--format", "csv"]));
        expect_header_alone(run_with_input(&words, position), run_with_input(&words, ""));
    }
    for (full, empty) in [
        ("sylver sweep 4 5", "sylver sweep 4 5 --from 12"),
        ("geography profiles Bw", "geography profiles ?"),
        (
            "geography census --by edges --vertices 3",
            "geography census --by edges --vertices 3 --max-edges 1",
        ),
    ] {
        let [full, empty] = [full, empty].map(|words| command(words, &["--format", "tsv"]));
        expect_header_alone(full, empty);
    }
}

#[test]
fn a_bad_line_does_not_cost_a_condition_its_header() {
    for (words, lines) in [("value", "1\n{"), ("sylver orders", "4 5\n4 five")] {
        let flags = ["--input", "-", "--where", "outcome == P", "--format", "csv"];
        let ran = run_with_input(&Vec::from_iter(words.split(' ').chain(flags)), lines);
        let printed = ran.expect_error(2, "line 2").stdout;
        assert!(printed.contains(",outcome,") && printed.lines().count() == 1, "{words}");
    }
}

#[test]
fn a_merge_without_rows_has_its_header_too() {
    for words in ["sylver census --max-genus 3", "geography orders Bw --list"] {
        let folder = tempfile::tempdir().unwrap();
        let [shard, file] = ["shard", "rows.csv"].map(|name| folder.path().join(name));
        let [shard, file] = [&shard, &file].map(|path| path.to_str().unwrap());
        let flags = ["--where", "outcome == p and false", "--format", "csv", "--checkpoint", shard];
        let header = command(words, &flags).expect_status(0).stdout;
        run(&["merge", shard, "--output", file]).expect_status(0);
        assert!(header.contains(",outcome,"));
        assert_eq!(std::fs::read_to_string(file).unwrap(), header);
    }
}

/// So no field is declared to hold less than it does.
#[test]
fn every_field_equals_its_own_text() {
    for words in LISTINGS {
        let all = rows(words, "true");
        let mut texts = BTreeMap::<&str, BTreeSet<String>>::new();
        for (name, cell) in all.iter().flat_map(|row| row.as_object().unwrap()) {
            let text = match cell {
                _ if name.contains("seconds") || name == "bytes" => continue,
                Json::Null => "null".to_owned(),
                Json::Array(items) if items.is_empty() => "''".to_owned(),
                _ => format!("'{}'", spelt(cell)),
            };
            texts.entry(name).or_default().insert(format!("{name} == {text}"));
        }
        let choices = texts.into_values().map(|texts| Vec::from_iter(texts).join(" or "));
        let condition = format!("({})", Vec::from_iter(choices).join(") and ("));
        assert_eq!(rows(words, &condition).len(), all.len(), "{words}");
    }
}

#[test]
fn other_spellings_choose_the_same_rows() {
    let (regions, semigroups) = ("domineering census --max-cells 5", "sylver census --max-genus 6");
    let (starts, sums) = ("geography criteria --max-vertices 4", "sums bounds --days 1,2");
    let (moves, lookup) = ("domineering orders 2x3 2x2 --by move", "sums lookup --days 1,1");
    let (readings, sweeps) =
        ("domineering readings --max-cells 5", "domineering sweep --max-cells 5");
    let ratios = "sylver orders --max-genus 7 --order smallest --details";
    for (words, typed, plain) in [
        (regions, "value == '{1|-1}'", "value == '+-1'"),
        (regions, "'{0|1}' != value", "value != 1/2"),
        (regions, "value in '{0|0}, ±1'", "value == '*' or value == '+-1'"),
        (regions, "value > 0", "outcome == L"),
        (regions, "not (value <= '*+*' or value >= 0)", "outcome == N"),
        (regions, "value < 1/3", "left_stop < 1/3"),
        (regions, "temperature == '−0.5'", "temperature == -1/2"),
        (regions, "grid == '#.|..'", "cells == 3 and outcome == N"),
        (regions, "grid == 2x2 or grid == '##|.#|.#'", "grid == '..|..' or grid == '.|.'"),
        (regions, "outcome == p", "outcome == 'P'"),
        (regions, "outcome in 'lr'", "outcome == L or outcome == R"),
        (regions, "outcome == if(cells > 3, n, p)", "if(cells > 3, outcome == N, outcome == P)"),
        (readings, "vertical_runs == '[2, 1, 1]'", "vertical_runs == '1 1 2'"),
        (readings, "'(0, 1, 0, 2)' in junctions", "'(0,1,0,2)' in junctions"),
        (sweeps, "'{0|0}' in values and at == '1, 1'", "'*' in values and at == '1,1'"),
        ("value --day 2 --plain", "value == '+-1'", "value == '{1|-1}'"),
        (
            "value --day 2 --options",
            "left_options == '*, 1-1'",
            "'*' in left_options and 0 in left_options",
        ),
        ("value --day 1 --compare 0", "comparison == Confused", "value == '*'"),
        (semigroups, "generators == '<9, 5, 4>'", "generators == '4 5'"),
        (semigroups, "generators in '4 5'", "generators == '4 5'"),
        (semigroups, "generators in '{5,4} {2,3}'", "generators == '4 5' or genus == 1"),
        (
            readings,
            "vertical_runs in '2 1 1' and length(vertical_runs) > 1",
            "vertical_runs == '1 1 2'",
        ),
        (semigroups, "irreducible == yes", "irreducible"),
        (semigroups, "winning_moves == '{11}'", "winning_moves == 11"),
        (starts, "graph6 == 'Bg'", "vertices == 3 and edges == 2"),
        (starts, "class == 'Odd-Cycle'", "class == odd_cycle"),
        ("geography census --vertices 4", "edge_winners == pppp", "edge_wins == 0"),
        (
            "geography profiles --vertices 4",
            "profile_0 == '{2:1,1:1}'",
            "profile_0 == '{1:1, 2:1}'",
        ),
        (moves, "board == '..|..' and first == V", "board == '2x2' and first == left"),
        (moves, "order == first and move == '1, 1H'", "order == 'first' and move == '1,1h'"),
        (ratios, "chance == 1/3", "chance > 0.333 and chance < 0.334"),
        (ratios, "chance == 0.3333333333333333", "chance == 1/3"),
        (sums, "first == -second", "outcome == P"),
        (sums, "first + second - '*' == 0", "value == '*'"),
        (sums, "entry == 'n + l' and second == '{0|1}'", "entry == 'L+N' and second == 1/2"),
        (
            lookup,
            "summary == outcome and first_class == n",
            "summary == 'outcome' and first == '*'",
        ),
        (lookup, "'(0, 0)' in first_class", "'(0,0)' in first_class"),
        ("sums companions --day 1 0 *", "word == np", "value == '*'"),
    ] {
        let timeless = |condition| {
            let mut rows = rows(words, condition);
            let objects = rows.iter_mut().filter_map(Json::as_object_mut);
            objects.for_each(|row| row.retain(|name, _| !name.ends_with("seconds")));
            rows
        };
        let chosen = timeless(typed);
        assert!(!chosen.is_empty() && chosen == timeless(plain), "{words}: {typed}");
    }
}

#[test]
fn what_a_field_never_holds_is_refused_before_the_work() {
    let (regions, semigroups) =
        ("domineering census --max-cells 4", "sylver census --max-genus 60");
    let (starts, empty) = ("geography criteria --vertices 11", "value --input -");
    for (words, condition, message) in [
        (semigroups, "outcome == L", "column 1: `outcome` is never `L`: it holds N or P"),
        (semigroups, "outcome == 1", "it holds N or P"),
        (semigroups, "outcome == irreducible", "which holds"),
        (semigroups, "outcome > 1", "`outcome` is no number"),
        (semigroups, "genus == 'five'", "it holds a number"),
        (semigroups, "irreducible == maybe", "it holds true or false"),
        (semigroups, "x in winning_moves", "it holds a number"),
        (semigroups, "generators == '4 five'", "`five` is not a whole number"),
        (semigroups, "generators == '4 6'", "the gcd is 2"),
        (semigroups, "generators in '4 6'", "the gcd is 2"),
        (semigroups, "generators == '1 4'", "the game is over"),
        (semigroups, "genus == frobenis", "did you mean `frobenius`?"),
        (semigroups, "false and winner == 'P'", "unknown field `winner`"),
        (regions, "grid == '.#.'", "this board has 2 regions"),
        (regions, "value == '{1|'", "it holds a game value"),
        (empty, "outcome == win", "it holds L, R, N, P or unknown"),
        (empty, "comparison == less", "unknown field `comparison`"),
        (starts, "class == forest", "it holds tree, even_cycle or odd_cycle"),
        (starts, "graph6 == 'B'", "it holds a graph"),
        ("geography profiles --vertices 11", "edge_winner == L", "it holds N or P"),
        ("geography orders --vertices 11 --order first", "order == best", "it holds only first"),
        ("sylver orders 4 5 --by size", "outcome == P", "unknown field `outcome`"),
    ] {
        let ran = command(words, &["--format", "csv", "--where", condition]);
        assert_eq!(ran.expect_error(2, message).expect_error(2, "--where").stdout, "");
    }
    command(starts, &["--predict", "class == forest"]).expect_error(2, "--predict, column 1");
}

#[test]
fn a_condition_chooses_among_the_rows_of_by() {
    let study = "sylver orders --max-genus 6 --order smallest --order largest";
    let by_size = command(study, &["--by", "size", "--format", "json"]).rows();
    let large = Vec::from_iter(by_size.into_iter().filter(|row| row["size"].as_u64() > Some(4)));
    assert_eq!(large.len(), 4);
    assert_eq!(rows(&format!("{study} --by size"), "size > 4"), large);
    assert_eq!(column(&format!("{study} --by order"), "order != smallest", "order"), ["largest"]);
    assert_eq!(column(study, "generators == '4 5'", "order"), ["smallest", "largest"]);

    let folder = tempfile::tempdir().unwrap();
    let shards = ["1", "2"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    for (shard, path) in ["1/2", "2/2"].into_iter().zip(&shards) {
        let flags = ["--by", "size", "--where", "size > 4", "--shard", shard, "--checkpoint", path];
        command(study, &flags).expect_status(0);
    }
    assert_eq!(crate::common::rows(&["merge", &shards[0], &shards[1]]), large);
}

#[test]
fn graphs_are_equal_just_where_an_independent_library_finds_them_isomorphic() {
    let mut random = Random::new(1);
    // Unions of cycles, which refinement alone cannot tell apart, with a chord in some.
    let mut arcs = |vertices: usize| {
        let mut heads = Vec::from_iter(0..vertices);
        (1..vertices).for_each(|last| heads.swap(last, random.below(last as u64 + 1) as usize));
        let chord = (random.below(4) == 0).then_some((0, 1));
        BTreeSet::from_iter(heads.into_iter().enumerate().chain(chord))
    };
    let lists = Vec::from_iter((0..120).map(|index| arcs(if index % 2 == 0 { 6 } else { 12 })));
    let text = |arcs: &BTreeSet<(usize, usize)>| {
        Graph::directed(arcs.last().unwrap().0 + 1, arcs.clone()).unwrap().to_string()
    };
    let oracle = |arcs: &BTreeSet<_>| DiGraph::<(), (), usize>::from_edges(arcs.iter().copied());
    let file = Vec::from_iter(lists.iter().map(text)).join("\n");
    let mut found = 0;
    for wanted in &lists[..10] {
        let condition = format!("graph6 == '{}'", text(wanted));
        let words =
            ["geography", "census", "--input", "-", "--format", "json", "--where", &condition];
        let listed = run_with_input(&words, &file).expect_status(0).rows();
        let alike = lists.iter().filter(|arcs| is_isomorphic(&oracle(arcs), &oracle(wanted)));
        let names = listed.iter().map(|row| spelt(&row["graph6"]));
        assert!(names.eq(alike.map(text)), "{condition}");
        found += listed.len();
    }
    assert!(found > 20);
}

#[test]
fn a_simple_graph_is_found_under_any_numbering_of_its_vertices() {
    let mut random = Random::new(2);
    for _ in 0..12 {
        // A random tree keeps it connected.
        let mut edges = BTreeSet::from_iter((1..6).map(|to| (random.below(to), to)));
        let pairs = (0..6).flat_map(|to| (0..to).map(move |from| (from, to)));
        edges.extend(pairs.filter(|_| random.below(3) == 0));
        let shift = random.below(6);
        let renumbered = |vertex| ((vertex + shift) % 6) as usize;
        let graph = Graph::undirected(
            6,
            edges.iter().map(|&(from, to)| (renumbered(from), renumbered(to))),
        );
        let condition = format!("graph6 == '{}'", graph.unwrap());
        let found =
            crate::common::rows(&["geography", "census", "--vertices=6", "--where", &condition]);
        assert!(found.len() == 1 && found[0]["edges"] == edges.len(), "{condition}");
    }
}
