//! The files of `tests/data/inputs`, each held to its duty.

use crate::common::{Json, data, read_tsv, run, run_with_input, spelt};

/// What the refusal of each file must say. Every other file is read.
const REFUSALS: [(&str, &str); 14] = [
    ("arrows.txt", "`--directed`"),
    ("counts-first.txt", "line 1: this line may be the counts"),
    ("counts-and-weights.txt", "line 1: this line may be the counts"),
    ("sizes-first.txt", "line 1: this line may be the sizes"),
    ("dimacs-edges-only.txt", "`p edge VERTICES EDGES`"),
    ("graph.dot", "DOT"),
    ("gephi-directed.csv", "`--directed`"),
    ("u-v.csv", "may be a header"),
    ("hash-labels.csv", "line 2: `#ann` may start a comment"),
    ("matrix.txt", "adjacency matrix"),
    ("listg-e.txt", "`listg`"),
    ("graph6-and-column.csv", "call its column `graph6`"),
    ("header-graphs.g6", "may be a header or a graph"),
    ("sparse6-trailing.s6", "bytes follow the end of the graph"),
];

/// Whether `rows` are what the table calls `result`.
fn agrees(rows: &[Json], result: &str) -> bool {
    let field = |name: &str| Vec::from_iter(rows.iter().map(|row| spelt(&row[name]))).join(" and ");
    if let Some(winners) = result.strip_prefix("two rows: ") {
        field("winners") == winners
    } else if result.starts_with("both N") {
        field("winners") == "NN"
    } else if result.contains(':') {
        let (labels, winners) = (field("vertices"), field("winners"));
        let pairs = labels.split(' ').zip(winners.chars());
        Vec::from_iter(pairs.map(|(label, winner)| format!("{label}:{winner}"))).join(" ") == result
    } else if result.contains(" is ") {
        result.split(';').next()
            == Some(&format!("{} is {}", field("generators"), field("outcome")))
    } else {
        field("value") == result
    }
}

#[test]
fn each_file_is_read_rightly_or_refused_with_its_cause() {
    for record in read_tsv(data("inputs/expected.tsv")) {
        let path = data("inputs").join(&record["file"]);
        let rest = [path.to_str().unwrap(), "--format", "json"];
        let ran = run(&Vec::from_iter(record["command"].split(' ').chain(rest)));
        if let Some((_, cause)) = REFUSALS.iter().find(|(file, _)| *file == record["file"]) {
            assert!(record["duty"].ends_with("refuse"), "{record:?}");
            assert!(ran.expect_error(2, cause).rows().is_empty(), "{record:?}");
        } else {
            let rows = ran.expect_status(0).rows();
            assert!(record["duty"].starts_with("read"), "{record:?}");
            assert!(agrees(&rows, &record["result"]), "{record:?}: {rows:?}");
        }
    }
}

#[test]
fn labels_are_printed_as_typed_in_every_format() {
    let path = data("inputs/combining-marks.csv");
    let text = std::fs::read_to_string(&path).unwrap();
    for format in ["table", "csv", "json"] {
        let printed =
            run(&["geography", "solve", path.to_str().unwrap(), "--format", format]).stdout;
        let mut labels = text.lines().last().unwrap().split(',');
        assert!(labels.all(|label| printed.contains(label)), "{printed}");
    }
}

#[test]
fn our_own_json_reads_back() {
    for (command, position, field) in [
        ("sylver solve", "4,6,9", "generators"),
        ("geography solve", "CV", "winners"),
        ("domineering value", "#.|..", "value"),
        ("value", "{1|-1}", "value"),
    ] {
        let with = |rest: &[&'static str]| {
            Vec::from_iter(
                command.split(' ').chain(["--format", "json"]).chain(rest.iter().copied()),
            )
        };
        let first = run(&with(&[position])).expect_status(0);
        let again = run_with_input(&with(&["--input", "-"]), &first.stdout).expect_status(0);
        assert_eq!(again.rows()[0][field], first.rows()[0][field], "{command}");
    }
}

#[test]
fn text_without_a_position_is_an_error_in_every_command() {
    for command in [
        "sylver solve",
        "sylver orders",
        "geography solve",
        "geography orders",
        "geography census",
        "geography criteria",
        "geography profiles",
        "domineering solve",
        "domineering value",
        "value",
    ] {
        let arguments = Vec::from_iter(command.split(' ').chain(["--input", "-"]));
        run_with_input(&arguments, "# nothing yet\n").expect_error(2, "this file holds no");
    }
}

#[test]
fn our_own_output_without_rows_reads_back() {
    for (listing, command) in [
        ("sylver census --max-genus 4", "sylver solve"),
        ("geography census --vertices 2", "geography solve"),
        ("geography orders Bw", "geography solve"),
        ("domineering census --max-cells 2", "domineering solve"),
        ("domineering census --max-cells 2", "domineering value"),
        ("value --day 1", "value"),
    ] {
        let reading =
            Vec::from_iter(command.split(' ').chain(["--input", "-", "--format", "json"]));
        for format in ["csv", "tsv", "spreadsheet"] {
            let flags = ["--where", "false", "--format", format];
            let header =
                run(&Vec::from_iter(listing.split(' ').chain(flags))).expect_status(0).stdout;
            for file in [header.repeat(2), header] {
                let ran = run_with_input(&reading, &file).expect_status(0);
                assert!(!file.is_empty() && ran.stdout.is_empty(), "{command}: {file:?}");
            }
        }
    }
}
