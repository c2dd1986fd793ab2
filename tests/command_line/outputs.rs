//! The files that a command writes: none is another of its files, and each is what its name says.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use tempfile::TempDir;

use crate::common::{Ran, program, run, run_with_input};

/// A folder of small inputs, in which commands run.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in
            [("numbers", "4 5"), ("graph", "Bw"), ("board", "..\n.."), ("game", "1")]
        {
            fs::write(folder.path(name), format!("{text}\n")).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs a command, in which `<FILE` and `>>FILE` redirect as in a shell.
    fn run(&self, command: &str) -> Ran {
        let mut program = program();
        program.current_dir(&self.0).stdin(Stdio::null());
        for word in command.split(' ') {
            let open =
                |name| File::options().read(true).append(true).open(self.path(name)).unwrap();
            match (word.strip_prefix('<'), word.strip_prefix(">>")) {
                (Some(name), _) => program.stdin(open(name)),
                (_, Some(name)) => program.stdout(open(name)),
                _ => program.arg(word),
            };
        }
        let output = program.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
        Ran { command: command.to_owned(), status: output.status.code().unwrap(), stdout, stderr }
    }

    /// Asserts that a command is refused, and leaves every file as it was.
    #[track_caller]
    fn expect_refusal(&self, command: &str, message: &str) {
        let before = contents(self.0.path());
        assert_eq!(self.run(command).expect_error(2, message).stdout, "", "{command}");
        assert!(contents(self.0.path()) == before, "{command} changed a file");
    }
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(contents(&path));
        }
        files.insert(path.clone(), fs::read(path).ok());
    }
    files
}

#[test]
fn no_output_overwrites_an_input() {
    let folder = Folder::new();
    folder.run("sylver solve 4 5 --certificate proof").expect_status(0);
    let (all, drawn) = ("--output --manifest --plot --certificate", "--output --manifest --plot");
    for (command, input, flags) in [
        ("sylver solve --input numbers", "numbers", all),
        ("sylver solve --input - <numbers", "numbers", all),
        ("geography solve graph", "graph", all),
        ("geography solve - <graph", "graph", all),
        ("domineering solve board", "board", all),
        ("domineering value board", "board", drawn),
        ("domineering sweep board --at 1,1", "board", drawn),
        ("geography orders Bw graph", "graph", drawn),
        ("geography criteria --input graph", "graph", drawn),
        ("geography profiles graph", "graph", "--output --manifest"),
        ("sums bounds --days 1 --pool game", "game", drawn),
        ("sums companions --input game", "game", drawn),
        ("value --input game", "game", drawn),
        ("verify proof", "proof", "--output --manifest"),
        ("verify proof --position numbers", "numbers", "--output --manifest"),
    ] {
        for flag in flags.split(' ') {
            let manifest = if flag == "--manifest" { "" } else { "--manifest run.json " };
            let message = format!("{flag} ./{input} would overwrite");
            folder.expect_refusal(&format!("{manifest}{command} {flag} ./{input}"), &message);
        }
    }
    folder.expect_refusal("value --input game >>game", "standard output would overwrite");
    // An argument that spells a position is no file, whatever the folder holds.
    for command in ["domineering solve 2x2 --output 2x2", "value 1 --output 1"].repeat(2) {
        folder.run(command).expect_status(0);
    }
}

#[test]
fn no_output_overwrites_another() {
    let folder = Folder::new();
    let flags = ["--output", "--manifest", "--plot", "--certificate"];
    for (index, one) in flags.iter().enumerate() {
        for other in &flags[..index] {
            for name in ["new", "game"] {
                let command = format!("sylver solve 4 5 {one} {name} {other} ./{name}");
                folder.expect_refusal(&command, "would overwrite");
            }
        }
    }
    folder.expect_refusal("value 1 --plot game >>game", "would overwrite standard output");
    folder.expect_refusal("sylver solve 4 5 --checkpoint new --output new", "would overwrite");
}

#[cfg(unix)]
#[test]
fn links_are_seen_through_and_devices_may_be_shared() {
    let folder = Folder::new();
    fs::hard_link(folder.path("game"), folder.path("hard")).unwrap();
    std::os::unix::fs::symlink("game", folder.path("soft")).unwrap();
    std::os::unix::fs::symlink("new", folder.path("dangling")).unwrap();
    for command in [
        "value --input game --output hard",
        "value --input game --manifest soft",
        "value --input soft --plot hard",
        "value --input /dev/stdin --output game <hard",
        "value 1 --output new --manifest dangling",
        "value 1 --output dangling --manifest new",
    ] {
        folder.expect_refusal(command, "would overwrite");
    }
    let quiet = "--output /dev/null --manifest /dev/null --plot /dev/null --certificate /dev/null";
    folder.run(&format!("sylver solve 4 5 {quiet}")).expect_status(0);
    let both = folder.run("value 1 --output /dev/stdout --manifest /dev/stdout").expect_status(0);
    assert!(both.stdout.contains("birthday") && both.stdout.contains("exit_status"));
    folder.run("value 1 --output /dev/stdout >>numbers").expect_status(0);
    assert!(folder.read("numbers").contains("birthday"));
}

#[cfg(unix)]
#[test]
fn an_output_that_names_a_redirected_stream_is_added_to_its_file() {
    let folder = Folder::new();
    // As `{ echo earlier; lastmove …; } >log 2>&1` does: one offset, and no appending.
    let mut log = File::create(folder.path("log")).unwrap();
    std::io::Write::write_all(&mut log, b"earlier\n").unwrap();
    let flags = "--format csv --manifest /dev/stderr --certificate /dev/stdout --plot /dev/fd/1";
    let mut program = program();
    program.args(["sylver", "solve", "4", "5"]).args(flags.split(' '));
    assert!(program.stdout(log.try_clone().unwrap()).stderr(log).status().unwrap().success());
    folder.run("sylver solve 4 5 --certificate proof").expect_status(0);
    let log = folder.read("log");
    assert!(log.starts_with("earlier\n"), "{log}");
    for part in [&*folder.read("proof"), "\n4 5,11,6,N,11,", "<svg", "</svg>", "\"exit_status\": 0"]
    {
        assert!(log.contains(part), "{part} in {log}");
    }
    for command in [
        "value --input game --output /dev/stdout >>game",
        "value 1 --output game --manifest /dev/stdout >>game",
    ] {
        folder.expect_refusal(command, "would overwrite");
    }
}

#[test]
fn no_output_overwrites_a_file_of_a_checkpoint_or_a_shard() {
    let folder = Folder::new();
    for (name, command) in [
        ("solve", "sylver solve --input numbers"),
        ("table", "domineering solve 5x5"),
        ("sweep", "sylver sweep 4 5"),
        ("shard", "geography criteria --input graph"),
    ] {
        let command = format!("{command} --checkpoint {name}");
        folder.run(&command).expect_status(0);
        let stored = contents(&folder.path(name));
        assert!(stored.len() > 1, "{command}");
        for file in stored.keys().map(|path| path.file_name().unwrap().to_str().unwrap()) {
            folder.expect_refusal(&format!("{command} --output {name}/{file}"), "would overwrite");
        }
        for _ in 0..2 {
            folder.run(&format!("{command} --output {name}/table-1.csv")).expect_status(0);
        }
    }
    for output in ["--output shard/census.state", "--plot shard/lastmove.job", "--manifest graph"] {
        folder.expect_refusal(&format!("merge shard {output}"), "would overwrite");
    }
    folder.run("merge shard --output shard/table-1.csv").expect_status(0);
}

#[test]
fn an_extension_is_honoured_or_refused() {
    let folder = Folder::new();
    for (flags, advice) in [
        ("--plot v.pdf", "SVG"),
        ("--plot v.PNG", "SVG"),
        ("--plot v.svgz", "compress"),
        ("--plot v.csv", "SVG"),
        ("--output x.csv.gz", "compress"),
        ("--output x.csv.gz --format csv", "compress"),
        ("--output x.xlsx", "--format spreadsheet"),
        ("--output x.feather", ".parquet"),
        ("--output x.rtf", ".tsv"),
        ("--output x.svg --format csv", ".tsv"),
        ("--output x.html --format table", ".tsv"),
        ("--certificate proof.json", "plain text"),
        ("--certificate proof.cert.xz", "compress"),
        ("--manifest run.csv", "JSON"),
    ] {
        folder.expect_refusal(&format!("sylver solve 4 5 {flags}"), advice);
    }
    for (flags, start) in [
        ("--output x.CSV", "generators,frobenius,"),
        ("--output x.tsv", "generators\tfrobenius\t"),
        ("--output x.Jsonl", "{\"generators\""),
        ("--output x", "generators "),
        ("--output x.txt", "generators "),
        ("--output x.out", "generators "),
        ("--output x.1 --format csv", "generators,"),
        ("--output x.csv --format json", "{"),
        ("--plot v.SVG", "<svg"),
        ("--plot v", "<svg"),
        ("--manifest run.log", "{"),
        ("--certificate proof.txt", "lastmove"),
    ] {
        folder.run(&format!("sylver solve 4 5 {flags}")).expect_status(0);
        assert!(folder.read(flags.split(' ').nth(1).unwrap()).starts_with(start), "{flags}");
    }
}

#[test]
fn a_spreadsheet_gets_its_text_marked_and_the_file_reads_back() {
    let values = ["value", "--input", "-", "--format"];
    let print = |format, input| run_with_input(&[&values[..], &[format]].concat(), input).stdout;
    let (sheet, csv) = (print("spreadsheet", "{1|-1}\n1/2"), print("csv", "{1|-1}\n1/2"));
    assert!(sheet.starts_with("\u{feff}expression,value,"));
    assert!(
        sheet.ends_with("'{1|-1},'+-1,N,'1,'-1,'0,'1,,2\n'1/2,'1/2,L,'1/2,'1/2,'1/2,'-1/2,,2\n")
    );
    assert!(csv.ends_with("\n{1|-1},+-1,N,1,-1,0,1,,2\n1/2,1/2,L,1/2,1/2,1/2,-1/2,,2\n"));
    assert_eq!(print("csv", &sheet), csv);
    assert_eq!(print("csv", &print("tsv", "{1|-1}\n1/2")), csv);

    let profiles = ["geography", "profiles", "-", "--format", "spreadsheet"];
    let labels = run_with_input(&profiles, "=1+1 007\n007 TRUE\n").expect_status(0).stdout;
    let starts = labels.lines().skip(1).map(|line| line.split(',').nth(1).unwrap());
    assert_eq!(Vec::from_iter(starts), ["'007", "'=1+1", "'TRUE"]);

    let solve = ["sylver", "solve", "4", "5", "--format", "spreadsheet"];
    let solved = run(&solve).expect_status(0).stdout;
    let again = run_with_input(&["sylver", "solve", "--input", "-", "--format", "csv"], solved);
    assert!(again.expect_status(0).stdout.contains("\n4 5,11,6,N,11,"));
}
