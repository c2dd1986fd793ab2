//! What a running or a stopped job says of itself.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use serde_json::json;

use crate::common::{Json, data, program, row, run, signal, spelt};

fn status(folder: &Path) -> Json {
    row(&["status", folder.to_str().unwrap()])
}

/// Runs `command` until its progress holds `words`, calls `meanwhile`, and interrupts it.
fn interrupted_at(command: &str, folder: &Path, words: &str, meanwhile: impl FnOnce()) -> String {
    let mut program = program();
    program
        .args(command.split(' '))
        .args(["--progress", "--format=json", "--checkpoint"])
        .arg(folder);
    let mut child = program.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let is_seen = log.by_ref().take(6).any(|line| line.contains(words));
    meanwhile();
    signal(&child, "INT");
    let output = child.wait_with_output().unwrap();
    assert!(is_seen && output.status.code() == Some(130), "{command}: no `{words}`");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_census_is_seen_running_and_estimates_all_its_stages() {
    let folder = tempfile::tempdir().unwrap();
    interrupted_at("sylver census --max-genus 90 --count-only", folder.path(), " left (", || {
        let now = status(folder.path());
        assert_eq!([&now["running"], &now["done"]], [true, false]);
    });
    let stopped = status(folder.path());
    assert_eq!([&stopped["running"], &stopped["done"]], [false, false]);
    assert!(spelt(&stopped["stage"]).starts_with("Frobenius number"), "{stopped}");
}

#[test]
fn a_finished_job_is_done_and_its_runs_add_up() {
    for command in [
        "sylver census --max-genus 12",
        "sylver solve 11 13",
        "sylver sweep 5 7",
        "geography solve E?ow CV",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let words = Vec::from_iter(
            command.split(' ').chain(["--checkpoint", folder.path().to_str().unwrap()]),
        );
        let [first, second] =
            [(); 2].map(|()| (run(&words).expect_status(0), status(folder.path())).1);
        assert_eq!(
            [&first["done"], &second["done"], &second["runs"]],
            [&json!(true), &json!(true), &json!(2)],
            "{command}"
        );
        assert!(second["seconds"].as_f64() > first["seconds"].as_f64());
        assert!(second["states"].as_u64() >= first["states"].as_u64());
    }
}

#[test]
fn a_hard_solve_counts_its_refuted_moves_over_all_its_runs() {
    for (command, moves) in
        [("sylver solve 16 47 70", 164), ("domineering solve 9x9 --first left", 72)]
    {
        let folder = tempfile::tempdir().unwrap();
        let rows = interrupted_at(command, folder.path(), "moves refuted", || ());
        let (row, first): (Json, _) = (serde_json::from_str(&rows).unwrap(), status(folder.path()));
        let open = row["open_moves"].as_array().unwrap().len() as u64;
        assert_eq!(
            [open + row["refuted_moves"].as_u64().unwrap(), first["moves"].as_u64().unwrap()],
            [moves; 2]
        );
        assert!(open > 0 && first["done"] == false && first["load"].is_number(), "{first}");

        interrupted_at(command, folder.path(), "; 2 runs: ", || ());
        assert!(status(folder.path())["states"].as_u64() > first["states"].as_u64());
    }
}

#[test]
fn stored_checkpoints_have_a_status_and_other_folders_are_refused() {
    let sample = status(&data("census/status-1"));
    assert_eq!(
        [&sample["job"], &sample["done"], &sample["runs"]],
        [&json!("sylver solve 16 47 70"), &json!(false), &json!(1)]
    );
    assert!(sample["states"].as_u64() > Some(0) && sample["moves"] == 164);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    run(&["status", path]).expect_error(1, "holds no checkpoint");
    run(&["sylver", "census", "--max-genus", "5", "--checkpoint", path]).expect_status(0);
    std::fs::remove_file(folder.path().join("lastmove.status")).unwrap();
    let released = status(folder.path());
    assert_eq!([&released["done"], &released["states"]], [&json!(true), &Json::Null]);
}
