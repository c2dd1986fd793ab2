//! `lastmove geography solve`.

use std::path::Path;

use serde_json::json;

use crate::common::{data, read_tsv, row, rows, run, run_with_input, spelt};

const SOLVE: [&str; 4] = ["geography", "solve", "--format", "json"];

#[test]
fn ordinary_files_give_their_known_winners() {
    for record in read_tsv(data("geography/inputs/expected.tsv")) {
        let path = data("geography/inputs").join(&record["file"]);
        for rule in ["edge", "vertex"] {
            let rows = rows(&["geography", "solve", path.to_str().unwrap(), "--rule", rule]);
            let row = &rows[record["graph"].parse::<usize>().unwrap() - 1];
            let vertices = match record["vertices"].strip_prefix("0..") {
                Some(last) => spelt(&(0..=last.parse::<u32>().unwrap()).collect()),
                None => record["vertices"].clone(),
            };
            let found = ["vertices", "edges", "winners"].map(|field| spelt(&row[field]));
            assert_eq!(
                found,
                [vertices, record["edges"].clone(), record[&format!("{rule}_winners")].clone()],
                "{record:?}"
            );
        }
    }
}

#[test]
fn a_start_is_named_by_its_label() {
    let ask =
        |start| run_with_input(&[&SOLVE[..], &["-", "--start", start]].concat(), "a b\nb c\nc d");
    let answer = ask("b").expect_status(0).rows().remove(0);
    assert_eq!(
        [&answer["outcome"], &answer["winning_moves"], &answer["play"]],
        [&json!("N"), &json!(["a"]), &json!(["b", "a"])]
    );
    ask("0").expect_error(2, "no vertex `0`");
    assert_eq!(row(&["geography", "solve", "Bw", "--start", "2"])["winning_moves"], json!([0, 1]));
}

#[test]
fn a_bad_line_spoils_only_itself() {
    let ran = run_with_input(&[&SOLVE[..], &["--input", "-"]].concat(), "Bw\nE?o\nC]\n")
        .expect_error(2, "line 2");
    assert_eq!(
        ran.rows().iter().map(|row| spelt(&row["winners"])).collect::<Vec<_>>(),
        ["NNN", "PPPP"]
    );
    run(&["geography", "solve", "missing.g6"]).expect_error(1, "missing.g6");
    run(&["geography", "solve", "Bww"]).expect_error(2, "neither a file nor a graph");
    run(&["geography", "solve", "Bw", "--directed"]).expect_error(2, "undirected");
}

#[test]
fn a_timeout_leaves_starts_unknown() {
    let hard: String = (0..23)
        .flat_map(|a| [1, 2, 5, 7, 11].map(|step| format!("{a} {}\n", (a + step) % 23)))
        .collect();
    let ask = |more: &[&str]| {
        run_with_input(&[&SOLVE[..], &["-", "--timeout", "20ms"], more].concat(), &hard)
            .expect_status(3)
            .rows()
    };
    assert_eq!(ask(&[])[0]["winners"], "?".repeat(23));
    assert_eq!(ask(&["--start", "0"])[0]["outcome"], "unknown");
}

/// The winners and the states of a small search that keeps its table in `folder`.
fn resume(folder: &Path) -> (String, u64) {
    let saving = ["--checkpoint", folder.to_str().unwrap(), "--checkpoint-every", "0s"];
    let row = row(&[&SOLVE[..2], &["GQznvs", "--threads", "1"], &saving[..]].concat());
    (spelt(&row["winners"]), row["states"].as_u64().unwrap())
}

#[test]
fn a_search_resumes_from_its_checkpoint_and_from_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = [resume(folder.path()), resume(folder.path())];
    assert_eq!([first.0, second.0], ["NPNPPNNN"; 2]);
    assert!(second.1 < first.1 / 2);
    run(&["geography", "solve", "Bw", "--checkpoint", folder.path().to_str().unwrap()])
        .expect_error(1, "another job");
}

#[test]
fn a_table_that_an_earlier_release_saved_is_resumed() {
    let [kept, empty] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for file in std::fs::read_dir(data("geography/checkpoint")).unwrap().flatten() {
        std::fs::copy(file.path(), kept.path().join(file.file_name())).unwrap();
    }
    let [resumed, fresh] = [resume(kept.path()), resume(empty.path())];
    assert!(resumed.0 == fresh.0 && resumed.1 < fresh.1 / 2, "{resumed:?} {fresh:?}");
}

#[test]
fn our_own_csv_reads_back() {
    let csv = run(&["geography", "solve", "CV", "@", ":BdV", "&AW", "--format", "csv"])
        .expect_status(0)
        .stdout;
    let again = run_with_input(&[&SOLVE[..], &["-"]].concat(), csv).expect_status(0).rows();
    assert_eq!(
        again.iter().map(|row| spelt(&row["winners"])).collect::<Vec<_>>(),
        ["NPNN", "P", "NNN", "PP"]
    );
}

#[test]
fn pictures_mark_the_winning_starts_and_keep_labels_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let plot = folder.path().join("graph.svg");
    let ran = run_with_input(
        &["geography", "solve", "-", "--plot", plot.to_str().unwrap()],
        "=x <b>\n<b> y",
    );
    let picture = ran.expect_status(0).stdout;
    assert!(picture.contains("[<b>]") && !picture.contains("[y]"), "{picture}");
    let svg = std::fs::read_to_string(plot).unwrap();
    assert!(svg.contains("&lt;b&gt;") && !svg.contains("<b>"));
}
