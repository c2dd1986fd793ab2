//! Real processes, stopped at seeded random moments. `LASTMOVE_KILLS=30` stops each command that often.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::common::{Random, program, signal};

fn census(command: &str, folder: &Path) -> Command {
    let mut program = program();
    let output = if command.ends_with("parquet") { "rows.parquet" } else { "rows.csv" };
    program.args(command.split(' ')).args(["--output", output, "--checkpoint", "saved"]);
    program.args(["--checkpoint-every", "5ms"]).current_dir(folder).stderr(Stdio::null());
    program
}

/// Runs the census to its end, and returns its rows.
fn finish(command: &str, folder: &Path) -> Vec<String> {
    let output = census(command, folder).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    if command.ends_with("parquet") {
        let rows = crate::common::parquet::rows(&folder.join("rows.parquet"));
        return rows.iter().map(ToString::to_string).collect();
    }
    let rows = fs::read_to_string(folder.join("rows.csv")).unwrap();
    // A solve ends with what it cost, which a checkpoint is meant to change.
    let fields = rows.split([',', '\n']).position(|name| name == "states").unwrap_or(usize::MAX);
    rows.lines().map(|row| row.split(',').take(fields).collect::<Vec<_>>().join(",")).collect()
}

fn survives_kills(command: &str, seed: u64) {
    let wanted = std::env::var("LASTMOVE_KILLS").map_or(3, |kills| kills.parse().unwrap());
    let started = Instant::now();
    let expected = finish(command, tempfile::tempdir().unwrap().path());
    let mut most_micros = started.elapsed().as_micros() as u64 / 2;
    let mut random = Random::new(seed);
    let mut kills = 0;
    while kills < wanted {
        let folder = tempfile::tempdir().unwrap();
        for _ in 0..3 {
            let threads = (1 + random.below(3)).to_string();
            let mut child =
                census(command, folder.path()).args(["--threads", &threads]).spawn().unwrap();
            std::thread::sleep(Duration::from_micros(random.below(most_micros + 1)));
            signal(&child, ["KILL", "KILL", "TERM", "INT"][random.below(4) as usize]);
            match child.wait().unwrap().code() {
                None | Some(130) => kills += 1,
                Some(0) => most_micros = most_micros / 10 * 9,
                Some(status) => panic!("{command}: status {status} after {kills} kills"),
            }
        }
        assert!(
            finish(command, folder.path()) == expected,
            "{command}: other rows after {kills} kills"
        );
    }
}

#[test]
fn sylver_outcomes_survive_kills() {
    survives_kills("sylver census --max-genus 24", 1);
}

#[test]
fn semigroup_counts_survive_kills() {
    survives_kills("sylver census --max-genus 42 --count-only", 2);
}

#[test]
fn a_listing_survives_kills_with_no_row_lost_or_repeated() {
    survives_kills("sylver census --max-genus 19 --list", 3);
}

#[test]
fn a_parquet_file_survives_kills_with_no_row_lost_or_repeated() {
    survives_kills("domineering census --max-cells 11 --list --format parquet", 7);
}

#[test]
fn a_geography_census_survives_kills() {
    survives_kills("geography census --vertices 8", 4);
}

#[test]
fn a_study_of_orders_survives_kills() {
    survives_kills("sylver orders --max-genus 13", 5);
}

#[test]
fn a_solve_survives_kills() {
    survives_kills("sylver solve 13 16 --all", 6);
}

#[test]
fn a_census_survives_a_disk_that_fills() {
    let command = "sylver census --max-genus 22";
    let folder = tempfile::tempdir().unwrap();
    let unlimited = census(command, folder.path());
    let output = Command::new("sh")
        .args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$0\" \"$@\""])
        .arg(unlimited.get_program())
        .args(command.split(' '))
        .args(["--checkpoint", "saved"])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("saved/stage-"));
    assert_eq!(
        finish(command, folder.path()),
        finish(command, tempfile::tempdir().unwrap().path())
    );
}
