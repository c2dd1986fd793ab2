use std::fs;

use crate::common::{Json, data, row, rows, run, run_with_input, spelt};

const SOLVE_INPUT: [&str; 6] = ["sylver", "solve", "--input", "-", "--format", "json"];

#[test]
fn a_batch_keeps_its_order_and_goes_on_after_a_bad_line() {
    let positions: Vec<String> =
        (0..3000).map(|n| format!("{} {}", 2 + n % 7, 11 + n % 2 * 2)).collect();
    let file = format!("{}\n4 five\n{}\n", positions[..7].join("\n"), positions[7..].join("\n"));
    for threads in ["1", "3"] {
        let ran = run_with_input(&[&SOLVE_INPUT[..], &["--threads", threads]].concat(), &file);
        let ran = ran.expect_error(2, "standard input, line 8");
        let answered: Vec<String> =
            ran.rows().iter().map(|row| spelt(&row["generators"])).collect();
        assert!(answered == positions, "{threads} threads");
    }
}

#[test]
fn an_argument_that_starts_with_a_minus_is_a_value() {
    for (text, value) in [("-1/2", "-1/2"), ("-{1|0}", "{0|-1}"), ("-v", "^"), ("--1", "1")] {
        let ran = run(&["value", text, "--format", "json"]).expect_status(0);
        assert_eq!(ran.rows()[0]["value"], value);
    }
    run(&["value", "1", "--formt", "csv"]).expect_error(2, "--format");
}

#[test]
fn a_value_with_a_minus_is_the_same_after_a_space_as_after_an_equals_sign() {
    for (command, flag, value) in [
        ("domineering solve 2x2 --format json", "--plus", "-1/2"),
        ("domineering solve 2x2", "--plus", "-1/3"),
        ("domineering solve 2x2", "--order", "-repl"),
        ("domineering orders 2x2", "--order", "-repl"),
        ("domineering census --max-cells 3", "--where", "-cels < 0"),
        ("geography criteria --max-vertices 3", "--predict", "-x < 0"),
        ("value 1", "--cool", "-1"),
        ("value 1", "--threads", "-1"),
        ("value", "--input", "-no-such-file"),
    ] {
        let [apart, joined] = [&[flag, value][..], &[&format!("{flag}={value}")]].map(|words| {
            let ran = run(&[&Vec::from_iter(command.split(' ')), words].concat());
            (ran.rows().first().map(|row| row["plus"].clone()), ran.stderr)
        });
        assert_eq!(apart, joined, "{command} {flag} '{value}'");
    }
    // A switch takes no value, and after `--` nothing is a flag.
    assert_eq!(row(&["value", "--plain", "-1/2"])["value"], "-1/2");
    run(&["verify", "--", "-no-such-file"]).expect_error(1, "error: -no-such-file");
}

#[test]
fn bad_flags_and_missing_files_have_their_statuses() {
    for (flag, value, status, message) in [
        ("--threads", "0", 2, "--threads"),
        ("--memory", "lots", 2, "512MiB"),
        ("--timeout", "-1s", 2, "90s"),
        ("--simd", "mmx", 2, "portable"),
        ("--output", "no/such/folder/file", 1, "no/such/folder/file"),
        ("--input", "no-such-file", 1, "no-such-file"),
    ] {
        assert_eq!(run(&["value", flag, value]).expect_error(status, message).stdout, "");
    }
    run(&["value"]).expect_error(2, "give a position");
}

#[test]
fn output_takes_its_format_from_its_name_and_survives_a_refusal() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.csv");
    let path = path.to_str().unwrap();
    assert_eq!(run(&["value", "1+1", "--output", path]).expect_status(0).stdout, "");
    let written = fs::read_to_string(path).unwrap();
    assert!(written.starts_with("expression,value,"));
    assert_eq!(row(&["value", "--input", path])["value"], "2");

    run(&["value", "--input", path, "--output", path]).expect_error(2, "overwrite");
    run(&["value", "{", "--output", path]).expect_status(2);
    assert_eq!(fs::read_to_string(path).unwrap(), written);
}

#[test]
fn a_manifest_has_every_field_of_its_first_version() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.json");
    rows(&[
        "value",
        "1",
        "--threads",
        "3",
        "--simd",
        "portable",
        "--manifest",
        path.to_str().unwrap(),
    ]);
    let [manifest, sample] = [path, data("command_line/manifest-1.json")]
        .map(|path| serde_json::from_slice::<Json>(&fs::read(path).unwrap()).unwrap());
    assert!(sample.as_object().unwrap().keys().all(|field| manifest.get(field).is_some()));
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!((&manifest["threads"], &manifest["backend"]), (&3.into(), &"portable".into()));
    assert!(spelt(&manifest["command"]).starts_with("lastmove --format json value 1"));
}

#[test]
fn every_help_ends_with_an_example() {
    let mut commands = vec![Vec::new()];
    let mut seen = 0;
    while let Some(command) = commands.pop() {
        let words: Vec<&str> = command.iter().map(String::as_str).chain(["--help"]).collect();
        let help = run(&words).expect_status(0).stdout;
        let (_, examples) = help.rsplit_once("\nExample").unwrap_or_else(|| panic!("{words:?}"));
        assert!(examples.contains("lastmove "), "{words:?}");
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let listed =
            listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
        let names =
            listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
        commands.extend(names.map(|name| [&command[..], &[name.to_owned()]].concat()));
        seen += 1;
    }
    assert!(seen > 20);
}

#[test]
fn completions_and_man_pages_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(run(&["completions", shell]).expect_status(0).stdout.contains("max-genus"));
    }
    assert!(run(&["man"]).expect_status(0).stdout.contains(".TH lastmove 1"));
    let folder = tempfile::tempdir().unwrap();
    run(&["man", folder.path().to_str().unwrap()]).expect_status(0);
    assert!(
        fs::read_to_string(folder.path().join("lastmove-sylver-census.1"))
            .unwrap()
            .contains("genus")
    );
}
