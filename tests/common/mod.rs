//! What the test binaries share. Each includes this file with `#[path = "../common/mod.rs"]`.

#![allow(dead_code, reason = "each test binary uses a different part")]

pub mod parquet;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
pub use serde_json::Value as Json;

/// How a run of the program ended.
#[derive(Debug)]
pub struct Ran {
    pub command: String,
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Asserts the exit status.
    #[track_caller]
    pub fn expect_status(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}\n{}", self.command, self.stderr);
        self
    }

    /// Asserts the exit status, and that standard error holds `message`.
    #[track_caller]
    pub fn expect_error(self, status: i32, message: &str) -> Self {
        assert!(
            self.stderr.contains(message),
            "{}\nno `{message}` in: {}",
            self.command,
            self.stderr
        );
        self.expect_status(status)
    }

    /// The rows of a run with `--format json`.
    #[track_caller]
    pub fn rows(&self) -> Vec<Json> {
        let parse =
            |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}"));
        self.stdout.lines().map(parse).collect()
    }
}

/// The program, for tests that need pipes or signals. `LASTMOVE_TEST_RUNNER` may name an emulator.
#[cfg(feature = "cli")]
pub fn program() -> std::process::Command {
    let (runner, program) = (std::env::var("LASTMOVE_TEST_RUNNER"), env!("CARGO_BIN_EXE_lastmove"));
    let mut command = std::process::Command::new(runner.as_deref().unwrap_or(program));
    command.args(runner.map(|_| program));
    command
}

/// Runs the program with `input` on its standard input.
#[cfg(feature = "cli")]
pub fn run_with_input(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    let mut command = assert_cmd::Command::from_std(program());
    let output = command.args(arguments).write_stdin(input.as_ref()).output().unwrap();
    Ran {
        command: format!("lastmove {}", arguments.join(" ")),
        status: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs the program.
#[cfg(feature = "cli")]
pub fn run(arguments: &[&str]) -> Ran {
    run_with_input(arguments, "")
}

/// The JSON rows of a command that must succeed.
#[cfg(feature = "cli")]
#[track_caller]
pub fn rows(arguments: &[&str]) -> Vec<Json> {
    run(&[&["--format", "json"], arguments].concat()).expect_status(0).rows()
}

/// The one JSON row of a command that must succeed.
#[cfg(feature = "cli")]
#[track_caller]
pub fn row(arguments: &[&str]) -> Json {
    let mut rows = rows(arguments);
    assert_eq!(rows.len(), 1, "lastmove {}", arguments.join(" "));
    rows.remove(0)
}

/// A JSON value as the tables of expected results spell it: lists with spaces, and `-` for none.
pub fn spelt(value: &Json) -> String {
    match value {
        Json::Null => "-".to_owned(),
        Json::String(text) => text.clone(),
        Json::Array(items) if items.is_empty() => "-".to_owned(),
        Json::Array(items) => items.iter().map(spelt).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// One line of a table, by the names in its header.
pub type Record = BTreeMap<String, String>;

/// The lines of a tab-separated table. It must have some.
#[track_caller]
pub fn read_tsv(path: impl AsRef<Path>) -> Vec<Record> {
    let path = path.as_ref();
    let text = std::fs::read_to_string(path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let header = lines.next().unwrap();
    let records: Vec<Record> = lines.map(|fields| header.clone().zip(fields).collect()).collect();
    assert!(!records.is_empty(), "{} is empty", path.display());
    records
}

/// A file under `tests/data`.
pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// A file of results from outside this project, under the folder in `LASTMOVE_OUTSIDE_CASES`.
pub fn outside(name: &str) -> PathBuf {
    let folder = std::env::var_os("LASTMOVE_OUTSIDE_CASES");
    PathBuf::from(folder.expect("LASTMOVE_OUTSIDE_CASES must name a folder")).join(name)
}

/// Settings for `proptest!` that try the same `cases` every time. `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> Config {
    let asked = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok());
    Config {
        cases: asked.unwrap_or(cases),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Random numbers that a seed fixes on every machine.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A number in `0..bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes());
        self.0 % bound
    }
}

/// Sends a signal, such as `INT`, to a process that has not been waited for.
#[cfg(unix)]
pub fn signal(child: &std::process::Child, name: &str) {
    let command = format!("kill -s {name} {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success());
}
