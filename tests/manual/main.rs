//! Runs the examples in the README and under `docs/`.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and the lines under it are what
//! it prints on standard output. `...` stands for any text in a line or, alone, for any lines; runs
//! of spaces count as one. The commands of a page run in bash, in one folder, with the program on the
//! path and `tests/` and `examples/` at hand.
//!
//! Every part of a command, in a pipe or a loop too, must exit with 0 unless the page shows why
//! not: an error message for status 1 or 2, or the word `unknown` for status 3.

#![cfg(all(feature = "cli", unix))]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const ANYTHING: &str = "...";

struct Example {
    line: usize,
    command: String,
    expected: Vec<String>,
}

fn examples(page: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    let mut is_inside = false;
    for (text, line) in page.lines().zip(1..) {
        if text.starts_with("```") {
            is_inside = text == "```console";
        } else if is_inside {
            match (text.strip_prefix("$ "), examples.last_mut()) {
                (Some(command), _) => {
                    examples.push(Example {
                        line,
                        command: command.to_owned(),
                        expected: Vec::new(),
                    });
                }
                (None, Some(last)) if last.command.ends_with('\\') => {
                    last.command.extend(["\n", text])
                }
                (None, Some(last)) => last.expected.push(text.to_owned()),
                (None, None) => panic!("line {line}: output before any command"),
            }
        }
    }
    examples
}

fn squeezed<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut lines: Vec<String> = lines.into_iter().map(squeeze).collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once(ANYTHING) else { return pattern == line };
    let Some(line) = line.strip_prefix(start) else { return false };
    (0..=line.len()).any(|skipped| line.get(skipped..).is_some_and(|end| line_matches(rest, end)))
}

fn lines_match(patterns: &[String], lines: &[String]) -> bool {
    match (patterns.split_first(), lines.split_first()) {
        (Some((first, rest)), _) if first == ANYTHING => {
            (0..=lines.len()).any(|skipped| lines_match(rest, &lines[skipped..]))
        }
        (Some((pattern, patterns)), Some((line, lines))) => {
            line_matches(pattern, line) && lines_match(patterns, lines)
        }
        (pattern, line) => pattern.is_none() && line.is_none(),
    }
}

/// Whether an example that shows these lines may end with `status`.
fn status_matches(expected: &[String], status: Option<i32>) -> bool {
    let shows = |text| expected.iter().any(|line| line.contains(text));
    match status {
        Some(0) => true,
        Some(1 | 2) => shows("lastmove: error: ") || shows("lastmove: invalid certificate: "),
        Some(3) => shows("unknown"),
        _ => false,
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// How many examples the page has, and a complaint about each that is wrong.
fn try_page(page: &Path) -> (usize, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    for name in ["tests", "examples"] {
        std::os::unix::fs::symlink(root().join(name), folder.path().join(name)).unwrap();
    }
    let programs = Path::new(env!("CARGO_BIN_EXE_lastmove")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let examples = examples(&std::fs::read_to_string(page).unwrap());
    let complaint = |Example { line, command, expected }: &Example| {
        let mut bash = Command::new("bash");
        bash.args(["-e", "-o", "pipefail", "-c", command]);
        bash.current_dir(&folder).env("PATH", &path).stdin(Stdio::null());
        let output = bash.output().unwrap();
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        let is_right =
            lines_match(&squeezed(expected.iter().map(String::as_str)), &squeezed(stdout.lines()))
                && stdout.trim().is_empty() == expected.is_empty()
                && status_matches(expected, output.status.code());
        let (page, status) = (page.display(), output.status);
        (!is_right).then(|| format!("{page}:{line}: {status}\n$ {command}\n{stdout}{stderr}"))
    };
    (examples.len(), examples.iter().filter_map(complaint).collect())
}

#[test]
fn every_example_prints_what_its_page_says() {
    let docs = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let is_page =
        |path: &PathBuf| path.is_file() && path.extension().is_some_and(|kind| kind == "md");
    let pages = docs.chain([root().join("README.md")]).filter(is_page);
    let (counts, complaints): (Vec<usize>, Vec<_>) = pages.map(|page| try_page(&page)).unzip();
    assert!(counts.iter().sum::<usize>() > 0, "no examples were found");
    assert!(complaints.concat().is_empty(), "\n{}", complaints.concat().join("\n"));
}

#[test]
fn an_example_fails_with_its_command_unless_the_page_shows_the_failure() {
    let passes = |example: &str| {
        let page = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&page, format!("```console\n$ {example}\n```\n")).unwrap();
        try_page(page.path()) == (1, Vec::new())
    };
    assert!(passes("lastmove sylver solve 5 7\n..."));
    assert!(passes("lastmove sylver solve five 2>&1\nlastmove: error: ..."));
    for example in [
        "lastmove sylver solve five\n...",
        "lastmove sylver solve five 2>&1\n...",
        "lastmove sylver solve five 2>&1 | cat\n...",
        "lastmove sylver solve five; echo done\n...",
        "lastmove sylver solve 16 --to 9\n...",
        "lastmove sylver solve 5 7 > /dev/null\n...",
    ] {
        assert!(!passes(example), "{example}");
    }
}

#[test]
fn dots_stand_for_text_and_lines_and_nothing_else_does() {
    let fits = |patterns: &str, lines: &str| {
        lines_match(&squeezed(patterns.lines()), &squeezed(lines.lines()))
    };
    assert!(fits("a  ... c\n...\nz", "a b c\nx\ny\nz\n"));
    assert!(!fits("a ... c", "a b d"));
    assert!(!fits("a\n...\nz", "a\nz\ny"));
    assert!(!fits("a", "a\nb") && !fits("a\nb", "a"));
}
