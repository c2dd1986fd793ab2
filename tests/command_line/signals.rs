use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use crate::common::{program, signal};

const ENDLESS: [&str; 5] = ["sylver", "census", "--count-only", "--max-genus", "90"];

fn start(arguments: &[&str]) -> Child {
    let mut program = program();
    program.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    program.spawn().unwrap()
}

fn next_line(pipe: impl Read) -> String {
    let mut line = String::new();
    BufReader::with_capacity(1, pipe).read_line(&mut line).unwrap();
    line
}

#[test]
fn a_row_comes_before_the_next_line_is_typed_and_ctrl_c_ends_the_wait() {
    let mut child = start(&["value", "--input", "-", "--format", "json"]);
    let mut keyboard = child.stdin.take().unwrap();
    for (typed, value) in [("*\n", "\"*\""), ("1+1\n", "\"2\""), ("2+1\n", "\"3\"")] {
        keyboard.write_all(typed.as_bytes()).unwrap();
        assert!(next_line(child.stdout.as_mut().unwrap()).contains(value));
    }
    signal(&child, "INT");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_long_job_logs_progress_and_stops_at_a_signal() {
    for name in ["INT", "TERM"] {
        let mut child = start(&[&ENDLESS[..], &["--progress", "--threads", "1"]].concat());
        assert!(next_line(child.stderr.as_mut().unwrap()).contains("Frobenius number"));
        signal(&child, name);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        assert!(String::from_utf8(output.stdout).unwrap().contains("37,396"));
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = start(&["sylver", "census", "--max-genus", "35", "--list", "--format", "csv"]);
    assert!(next_line(child.stdout.take().unwrap()).starts_with("generators,"));
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    crate::common::run(&["value", "1", "--output", "/dev/full"]).expect_error(1, "No space left");
}
