use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::common::{program, signal};

const ENDLESS: [&str; 5] = ["sylver", "census", "--count-only", "--max-genus", "90"];

fn start(arguments: &[&str]) -> Child {
    start_with(program(), arguments)
}

fn start_with(mut program: Command, arguments: &[&str]) -> Child {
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

/// Starts each command, and waits until it has logged its progress, and so hears signals.
#[cfg(target_os = "linux")]
fn start_all(commands: impl IntoIterator<Item = (Command, String)>) -> Vec<Child> {
    let mut children = Vec::from_iter(commands.into_iter().map(|(program, command)| {
        let words = command.split(' ').chain(["--progress", "--threads", "2"]);
        start_with(program, &Vec::from_iter(words))
    }));
    for child in &mut children {
        assert!(next_line(child.stderr.as_mut().unwrap()).ends_with(" s)\n"));
    }
    children
}

/// Asserts that a signal was all that ended `child`, whose pipes stay open and unread until then.
#[track_caller]
fn expect_interrupted(mut child: Child, what: &str) {
    let (_input, mut notes) = (child.stdin.take(), String::new());
    let status = child.wait().unwrap();
    child.stderr.unwrap().read_to_string(&mut notes).unwrap();
    assert_eq!(status.code(), Some(130), "{what}: {notes}");
    let is_expected = |note: &str| note.ends_with(" s)") || note.ends_with(": interrupted");
    assert!(notes.contains("interrupted") && notes.lines().all(is_expected), "{what}: {notes}");
}

fn has_file(folder: &Path, start: &str) -> bool {
    let mut files = std::fs::read_dir(folder).unwrap();
    files.any(|file| file.unwrap().file_name().to_str().unwrap().starts_with(start))
}

#[cfg(target_os = "linux")]
#[test]
fn the_signals_of_schedulers_and_terminals_save_the_search() {
    let names = ["HUP", "USR1", "USR2", "XCPU"];
    let folders = names.map(|_| tempfile::tempdir().unwrap());
    let children = start_all(folders.iter().map(|folder| {
        // The tests themselves may run under `nohup`.
        let mut env = Command::new("env");
        env.arg("--default-signal=HUP").arg(program().get_program()).current_dir(folder);
        (env, "domineering solve 13x13 --first left --checkpoint . --memory 32MiB".to_owned())
    }));
    children.iter().zip(names).for_each(|(child, name)| signal(child, name));
    for ((child, name), folder) in children.into_iter().zip(names).zip(&folders) {
        expect_interrupted(child, name);
        assert!(has_file(folder.path(), "table-"), "{name}");
    }
}

#[test]
fn a_hangup_stays_ignored_under_nohup() {
    let mut nohup = Command::new("nohup");
    nohup.arg(program().get_program());
    let mut child = start_with(nohup, &["value", "--input", "-", "--format", "json"]);
    for typed in ["1\n", "2\n"] {
        child.stdin.as_ref().unwrap().write_all(typed.as_bytes()).unwrap();
        assert!(next_line(child.stdout.as_mut().unwrap()).contains("value"));
        signal(&child, "HUP");
    }
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

/// Waits until `child` has a second thread, which it starts once it hears signals.
#[cfg(target_os = "linux")]
fn wait_for_handlers(child: &Child) {
    while std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() < 2 {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn one_ctrl_c_ends_the_wait_on_any_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let mut mkfifo = Command::new("mkfifo");
    assert!(mkfifo.args(["in", "out"]).current_dir(&folder).status().unwrap().success());
    let commands = [
        "verify -",
        "verify in",
        "geography census --input -",
        "geography criteria --input in",
        "geography solve - --plot graph.svg",
        "domineering value -",
        "sylver orders --input -",
        "sums bounds --pool -",
        "sylver solve 4 5 --plot out",
        "sylver solve 4 5 --certificate out",
    ];
    let in_folder = || {
        let mut program = program();
        program.current_dir(&folder);
        program
    };
    // These log no progress while their rows wait, and are blocked by the time that the others have.
    let writers = ["value 1 --output out", "sylver census --max-genus 30 --list --format csv"];
    let blocked =
        writers.map(|command| start_with(in_folder(), &Vec::from_iter(command.split(' '))));
    blocked.iter().for_each(wait_for_handlers);
    let mut children = start_all(commands.map(|command| (in_folder(), command.to_owned())));
    children.extend(blocked);
    children.iter().for_each(|child| signal(child, "INT"));
    for (child, command) in children.into_iter().zip(commands.iter().chain(&writers)) {
        expect_interrupted(child, command);
    }
}

#[test]
fn a_census_that_waits_for_input_saves_what_it_has_done() {
    let folder = tempfile::tempdir().unwrap();
    let census = ["geography", "census", "--input", "-", "--list", "--format=csv", "--checkpoint"];
    let mut child = start(&[&census[..], &[folder.path().to_str().unwrap()]].concat());
    child.stdin.as_ref().unwrap().write_all("Bw\n".repeat(2000).as_bytes()).unwrap();
    next_line(child.stdout.as_mut().unwrap());
    signal(&child, "INT");
    expect_interrupted(child, "a census");
    assert!(has_file(folder.path(), "stage-000.part-"));
}

#[test]
fn a_batch_that_is_killed_keeps_every_row_that_it_printed() {
    let folder = tempfile::tempdir().unwrap();
    let solve = ["sylver", "solve", "--input", "-", "--format=json", "--checkpoint"];
    let solve = [&solve[..], &[folder.path().to_str().unwrap()]].concat();
    let (mut child, input) = (start(&solve), "11 13\n7 9\n10 13\n");
    child.stdin.as_ref().unwrap().write_all(input.as_bytes()).unwrap();
    let printed = [(); 3].map(|()| next_line(child.stdout.as_mut().unwrap())).concat();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(crate::common::run_with_input(&solve, input).expect_status(0).stdout, printed);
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
